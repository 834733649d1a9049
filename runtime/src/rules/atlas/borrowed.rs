//! Cover that one wall borrows from another.
//!
//! A body in cover hides behind all that is in front of it and within its reach, whichever wall
//! that was sorted into: the cornice over the face that it leans on, or the cushions on a sofa's
//! frame. Measured by themselves, those would often be no cover, and leave holes in the tint.

use glam::Vec3;

use super::{Atlas, Wall};
use crate::level::Tag;
use crate::rules::regions::{Band, CoverRegions, HAIRLINE, Region, Shadow, Trapezoid};
use crate::rules::walls::WallShape;
use crate::rules::{CoverSpot, Criteria};
use crate::world::World;

/// A wall lends to another only if the cosine between them is above this, which is 37°.
const FACING_COSINE: f32 = 0.8;

/// The cover that a wall borrows, and what that leaves of its own.
#[derive(Debug, Default)]
pub struct Borrowed {
    /// Where it has no cover of its own that hides the body.
    regions: Vec<BorrowedRegion>,
    /// What is left of its own regions that are too low.
    too_low: Vec<Region>,
}

#[derive(Debug)]
struct BorrowedRegion {
    region: Region,
    /// The index of the wall that lends it in their tile, and of that wall's cover region.
    lender: usize,
    lender_region: usize,
}

impl Borrowed {
    /// `walls` are those of its tile.
    pub fn new(world: &World, atlas: &Atlas, wall: &Wall, walls: &[Wall]) -> Self {
        let own = &wall.classes(world, atlas).cover;
        let shape = wall.shape();
        let mut regions = Vec::new();
        let mut taken: Vec<Trapezoid> = own.hiding().map(|region| region.trapezoid).collect();
        for (index, lender) in walls.iter().enumerate() {
            if std::ptr::eq(lender, wall) || !may_lend(lender.shape(), shape, &atlas.criteria) {
                continue;
            }
            for shadow in &lender.classes(world, atlas).cover.shadows {
                let Some(cast) = cast(shadow, lender.shape(), shape) else {
                    continue;
                };
                for part in without_all(cast, taken.iter()) {
                    taken.push(part);
                    regions.push(BorrowedRegion {
                        region: Region {
                            is_borrowed: true,
                            ..Region::whole(part)
                        },
                        lender: index,
                        lender_region: shadow.region,
                    });
                }
            }
        }

        let mut too_low = Vec::new();
        for low in own.too_low() {
            let holes = regions.iter().map(|borrowed| &borrowed.region.trapezoid);
            for trapezoid in without_all(low.trapezoid, holes) {
                too_low.push(Region { trapezoid, ..*low });
            }
        }
        Self { regions, too_low }
    }

    /// All the cover regions of the wall, given its own.
    pub fn with_own<'a>(&'a self, own: &'a CoverRegions) -> impl Iterator<Item = &'a Region> {
        let borrowed = self.regions.iter().map(|borrowed| &borrowed.region);
        own.hiding().chain(borrowed).chain(&self.too_low)
    }

    /// The borrowed cover at a point of the wall's frame. `walls` are those of its tile.
    pub fn spot_at(
        &self,
        point: Vec3,
        shape: &WallShape,
        world: &World,
        atlas: &Atlas,
        walls: &[Wall],
    ) -> Option<CoverSpot> {
        let mut regions = self.regions.iter();
        let borrowed = regions.find(|it| it.region.contains(point, &shape.plane))?;
        let lender = &walls[borrowed.lender];
        let on_lender = lender.shape().plane.locate(shape.plane.to_world(point));
        let cover = &lender.classes(world, atlas).cover;
        cover.spot_in(
            borrowed.lender_region,
            on_lender.x,
            lender.shape(),
            &atlas.criteria,
        )
    }
}

/// Whether a body that leans on one wall may have another in front of it too.
fn may_lend(lender: &WallShape, borrower: &WallShape, criteria: &Criteria) -> bool {
    let reach = criteria.body.radius + criteria.wall.set_back;
    let around = borrower
        .bounds
        .grown(Vec3::new(reach, criteria.body.height, reach));
    let faces_same_way = lender.plane.out.dot(borrower.plane.out) > FACING_COSINE;
    // Cover that a tag rules out must not come back on an untagged wall.
    let is_ruled_out = lender.tags.has(Tag::NoCover) && !borrower.tags.has(Tag::NoCover);
    lender.bounds.touches(around) && faces_same_way && !is_ruled_out
}

/// The part of a wall's plane that is within another's shadow.
fn cast(shadow: &Shadow, lender: &WallShape, borrower: &WallShape) -> Option<Trapezoid> {
    // Turns a height in the lender's frame into one in the borrower's.
    let rise = lender.plane.origin.y - borrower.plane.origin.y;
    let heights = shadow
        .trapezoid
        .heights()
        .moved(rise)
        .within(borrower.heights);
    if heights.length() <= HAIRLINE {
        return None;
    }
    let in_lender = |along: f32| in_frame_of(lender, borrower, along, heights.middle());
    let ends = borrower.along;
    let left = in_lender(ends.low);
    let right = in_lender(ends.high);
    let within_width = ends.where_within(left.x, right.x, shadow.trapezoid.along);
    let within_depth = ends.where_within(left.z, right.z, shadow.depths);
    let along = within_width.within(within_depth);
    let has_width = along.length() > HAIRLINE;
    if !has_width {
        return None;
    }
    let band_at = |along: f32| -> Band { shadow.trapezoid.at(in_lender(along).x).raised(rise) };
    let whole = Trapezoid {
        along,
        left: band_at(along.low),
        right: band_at(along.high),
    };
    Some(whole.cut_to(borrower.heights))
}

/// A point of the borrower's plane, in the lender's frame. It goes by offsets and not through the
/// world, which keeps the precision far from the origin.
fn in_frame_of(lender: &WallShape, borrower: &WallShape, along: f32, height: f32) -> Vec3 {
    let plane = &borrower.plane;
    let offset = plane.rotate_to_world(plane.in_front(along, height, 0.0));
    let between_origins = plane.origin - lender.plane.origin;
    lender.plane.to_frame(offset + between_origins)
}

fn without_all<'a>(whole: Trapezoid, holes: impl Iterator<Item = &'a Trapezoid>) -> Vec<Trapezoid> {
    let mut parts = vec![whole];
    for hole in holes {
        if parts.iter().any(|part| part.overlaps(hole)) {
            parts = parts.iter().flat_map(|part| part.without(hole)).collect();
        }
    }
    parts
}
