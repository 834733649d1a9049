//! Cover that one wall has from another.
//!
//! A body in cover hides behind all that is before it and within its reach, whichever wall that was
//! sorted into: the cornice over the face that it leans on, or the cushions on a sofa's frame. Measured
//! by themselves, those would often be no cover, and leave holes in the tint.

use glam::Vec3;

use super::{Band, HAIRLINE, Region, Trapezoid, WallClass};
use crate::level::Tag;
use crate::rules::atlas::{Atlas, Wall};
use crate::rules::walls::WallShape;
use crate::rules::{CoverSpot, Span};
use crate::world::World;

/// A wall lends to another only if the cosine between them is above this.
const FACING: f32 = 0.8;

/// A wall's cover together with what it borrows.
#[derive(Debug, Default)]
pub(in crate::rules) struct Borrowed {
    /// Where it has no cover of its own that hides the body. Each has an entry in `sources`.
    pub(super) regions: Vec<Region>,
    sources: Vec<Source>,
    /// What is left of its own regions that are too low.
    pub(super) too_low: Vec<Region>,
}

/// The index of a wall in its tile, and of one of its cover regions.
#[derive(Debug, Clone, Copy)]
struct Source {
    wall: usize,
    region: usize,
}

impl Borrowed {
    /// `walls` are those of its tile.
    pub fn new(world: &World, atlas: &Atlas, wall: &Wall, walls: &[Wall]) -> Self {
        let classes = wall.classes(world, atlas);
        let mut borrowed = Self::default();
        let shape = wall.shape();
        let own = classes.cover.regions.iter();
        let mut taken: Vec<Trapezoid> = own
            .clone()
            .filter(|own| own.hides())
            .map(|own| own.trapezoid)
            .collect();
        let reach = atlas.criteria.body.radius + atlas.criteria.wall.set_back;
        let around = shape
            .bounds
            .grown(Vec3::new(reach, atlas.criteria.body.height, reach));
        for (index, lender) in walls.iter().enumerate() {
            let is_near = lender.shape().bounds.touches(around)
                && lender.shape().plane.out.dot(shape.plane.out) > FACING;
            let is_ruled_out =
                lender.shape().tags.has(Tag::NoCover) && !shape.tags.has(Tag::NoCover);
            if !is_near || is_ruled_out || std::ptr::eq(lender, wall) {
                continue;
            }
            for shadow in &lender.classes(world, atlas).cover.shadows {
                let Some(cast) = cast(shadow, lender.shape(), shape) else {
                    continue;
                };
                for part in without_all(cast, taken.iter()) {
                    taken.push(part);
                    borrowed.regions.push(Region {
                        is_borrowed: true,
                        ..Region::whole(part)
                    });
                    borrowed.sources.push(Source {
                        wall: index,
                        region: shadow.region,
                    });
                }
            }
        }
        for low in own.filter(|own| !own.hides()) {
            let left = without_all(
                low.trapezoid,
                borrowed.regions.iter().map(|region| &region.trapezoid),
            );
            borrowed.too_low.extend(
                left.into_iter()
                    .map(|trapezoid| Region { trapezoid, ..*low }),
            );
        }
        borrowed
    }

    /// The borrowed cover at a point of the wall's frame.
    pub fn at(
        &self,
        point: Vec3,
        shape: &WallShape,
        world: &World,
        atlas: &Atlas,
        walls: &[Wall],
    ) -> Option<CoverSpot> {
        let index = self
            .regions
            .iter()
            .position(|region| region.contains(point, &shape.plane))?;
        let source = self.sources[index];
        let lender = &walls[source.wall];
        let plane = &lender.shape().plane;
        let along = plane.to_frame(shape.plane.to_world(point) - plane.origin).x;
        lender.classes(world, atlas).cover.spot(
            source.region,
            along,
            lender.shape(),
            &atlas.criteria,
        )
    }
}

/// The space before the body for one of a wall's cover regions, in that wall's frame.
#[derive(Debug)]
pub(super) struct Shadow {
    /// The index of the region.
    pub region: usize,
    /// From the floor to the top of the cover, even where that is not this wall's own surface.
    pub trapezoid: Trapezoid,
    /// From as far as the body reaches to its axis. Unlike a region's, these don't lean with the wall.
    pub depths: Span,
}

/// The part of a wall's plane that is within another's shadow.
fn cast(shadow: &Shadow, lender: &WallShape, shape: &WallShape) -> Option<Trapezoid> {
    let rise = lender.plane.origin.y - shape.plane.origin.y;
    let heights = shadow.trapezoid.heights().moved(rise).within(shape.heights);
    if heights.length() <= HAIRLINE {
        return None;
    }
    let in_lender = |along: f32| {
        let offset = shape
            .plane
            .turn_to_world(shape.plane.in_front(along, heights.middle(), 0.0));
        lender
            .plane
            .to_frame(offset + (shape.plane.origin - lender.plane.origin))
    };
    let left = in_lender(shape.along.low);
    let right = in_lender(shape.along.high);
    let abreast = shape
        .along
        .where_within(left.x, right.x, shadow.trapezoid.along);
    let along = abreast.within(shape.along.where_within(left.z, right.z, shadow.depths));
    let band_at = |along: f32| {
        let band = shadow.trapezoid.at(in_lender(along).x);
        Band {
            heights: band.heights.moved(rise),
            floor: band.floor + rise,
            ..band
        }
    };
    (along.length() > HAIRLINE)
        .then(|| Trapezoid {
            along,
            left: band_at(along.low),
            right: band_at(along.high),
        })
        .map(|whole| whole.cut_to(shape.heights))
}

fn without_all<'a>(whole: Trapezoid, holes: impl Iterator<Item = &'a Trapezoid>) -> Vec<Trapezoid> {
    let mut parts = vec![whole];
    for hole in holes {
        if parts.iter().any(|part| part.overlaps(hole)) {
            parts = parts
                .into_iter()
                .flat_map(|part| part.without(hole))
                .collect();
        }
    }
    parts
}

impl Region {
    /// Whether it is cover that hides the body.
    pub(super) fn hides(&self) -> bool {
        matches!(self.trapezoid.class(), WallClass::Cover(class) if class.hides())
    }
}
