//! Flats: steep triangles that lie in one plane and touch. How a face was cut into triangles then
//! no longer matters.

use std::cmp::Reverse;
use std::ops::Range;

use glam::{Vec3, Vec3Swizzles};

use crate::level::Tags;
use crate::rules::{Criteria, FLATTEST_FACET, FLUSH, Polygon, Span, TileKey};
use crate::world::{Bounds, FaceId, World};

/// Pieces with less area than this, in square metres, are dropped, as too small to see.
const SPECK: f32 = 1e-6;
/// Normals are told apart by this many steps to the unit, which is about half a degree.
const NORMAL_STEPS: f32 = 128.0;
/// A flat is broad if it is this many body radii across, whichever way that is measured.
const BROAD: f32 = 0.6;
/// An upright strip is a face from this many body radii of width, if it is also as tall as the body
/// is wide and has [`STRIP_AREA`].
pub(super) const STRIP_WIDTH: f32 = 0.25;
/// In square body radii.
const STRIP_AREA: f32 = 1.0;
/// Scales an area before it is put in a size class. Round areas, which levels are full of, would
/// otherwise lie just on the borders between classes.
const OFF_ROUND: f32 = 1.013;
/// Dropping this many bits of a float leaves its exponent and four more: steps of about 5 %.
const SIZE_CLASS_SHIFT: u32 = 19;

/// One side of a triangle, cut to a tile and its margin, and relative to the tile.
pub(super) struct Piece {
    pub face: FaceId,
    pub outline: Polygon,
    pub normal: Vec3,
    /// How far it may be from the mesh that is drawn, in metres.
    pub error: f32,
    tags: Tags,
    area: f32,
    /// The area and the lowest height of the whole triangle, which don't depend on where the tile's
    /// borders fall.
    whole_area: f32,
    bottom: f32,
}

/// Pieces that lie in one plane and touch.
pub(super) struct Flat {
    pub normal: Vec3,
    pub center: Vec3,
    pub area: f32,
    pub bounds: Bounds,
    pub tags: Tags,
    /// As for a piece: of the whole triangles, before they were cut to the tile.
    whole_area: f32,
    pub bottom: f32,
    /// Whether it is flat at the body's scale by itself.
    pub is_broad: bool,
    /// Whether it is broad, or a tall strip such as one side of a pillar. Its own normal is then
    /// used, rather than the mean of its surroundings.
    pub is_face: bool,
    /// Its range of [`Flats::order`].
    pieces: Range<usize>,
}

/// The flats of one tile.
#[derive(Default)]
pub(super) struct Flats {
    /// The largest first.
    pub all: Vec<Flat>,
    pub pieces: Vec<Piece>,
    /// Indices of pieces, flat by flat.
    order: Vec<u32>,
}

/// A piece as it lies in its plane.
#[derive(Clone, Copy)]
struct Placed {
    piece: u32,
    along: Span,
    heights: Span,
}

impl Flats {
    pub fn gather(world: &World, criteria: &Criteria, key: TileKey) -> Self {
        let mut flats = Self {
            pieces: steep_pieces(world, criteria, key),
            ..Self::default()
        };
        let keys = flats.pieces.iter().map(Piece::plane_key);
        let mut by_plane: Vec<(u64, u32)> = keys.zip(0..).collect();
        by_plane.sort_unstable();
        let mut placed: Vec<Placed> = Vec::new();
        for coplanar in by_plane.chunk_by(|(a, _), (b, _)| a == b) {
            let (_, first) = coplanar[0];
            let normal = flats.pieces[first as usize].normal;
            let sideways = normal.xz().perp().normalize();
            placed.clear();
            for &(_, piece) in coplanar {
                let outline = &flats.pieces[piece as usize].outline;
                placed.push(Placed {
                    piece,
                    along: outline.span(|corner| sideways.dot(corner.xz())),
                    heights: outline.span(|corner| corner.y),
                });
            }
            flats.add_connected(&mut placed, criteria);
        }
        flats.all.sort_by_cached_key(Flat::precedence);
        flats
    }

    pub fn get(&self, flat: u32) -> &Flat {
        &self.all[flat as usize]
    }

    pub fn pieces_of(&self, flat: u32) -> impl Iterator<Item = &Piece> {
        let indices = &self.order[self.get(flat).pieces.clone()];
        indices.iter().map(|index| &self.pieces[*index as usize])
    }

    /// Adds coplanar pieces as one flat for each part that no gap wider than a slit runs through.
    ///
    /// It splits along the wall, then by height, and then along the wall again. That is cheaper
    /// than finding what touches what.
    fn add_connected(&mut self, placed: &mut [Placed], criteria: &Criteria) {
        let slit = criteria.wall.slit;
        for strip in split_at_gaps(placed, slit, |piece| piece.along) {
            for storey in split_at_gaps(strip, slit, |piece| piece.heights) {
                for part in split_at_gaps(storey, slit, |piece| piece.along) {
                    self.add(part, criteria);
                }
            }
        }
    }

    fn add(&mut self, placed: &[Placed], criteria: &Criteria) {
        let first = self.order.len();
        let mut normal = Vec3::ZERO;
        let mut center = Vec3::ZERO;
        let mut area = 0.0;
        let mut whole_area = 0.0;
        let mut bottom = f32::INFINITY;
        let mut bounds = Bounds::EMPTY;
        let mut along = Span::EMPTY;
        for place in placed {
            let piece = &self.pieces[place.piece as usize];
            normal += piece.normal * piece.area;
            center += piece.outline.center() * piece.area;
            area += piece.area;
            whole_area += piece.whole_area;
            bottom = bottom.min(piece.bottom);
            bounds = bounds.union(Bounds::around(piece.outline.corners.iter().copied()));
            along = along.union(place.along);
            self.order.push(place.piece);
        }
        let length = along.length().max(bounds.size().y);
        let radius = criteria.body.radius;
        let mean_width = area / length;
        let is_broad = mean_width >= BROAD * radius;
        let is_tall_strip = area >= STRIP_AREA * radius * radius
            && area >= along.length() * 2.0 * radius
            && along.length() >= STRIP_WIDTH * radius;
        self.all.push(Flat {
            normal: normal.normalize(),
            center: center / area,
            whole_area,
            bottom,
            area,
            bounds,
            tags: self.pieces[placed[0].piece as usize].tags,
            is_broad,
            is_face: is_broad || is_tall_strip,
            pieces: first..self.order.len(),
        });
    }
}

/// The sides in a tile and its margin that are steep enough to be part of a wall.
fn steep_pieces(world: &World, criteria: &Criteria, key: TileKey) -> Vec<Piece> {
    let mut pieces = Vec::new();
    if world.bounds().is_empty() {
        return pieces;
    }
    let margin = super::margin(criteria);
    let in_world = key.column(world.bounds()).grown(Vec3::splat(margin));
    let region = in_world.moved(-key.origin());
    world.for_each_side(key.origin(), region, |side, face, error| {
        if side.normal.y.abs() > FLATTEST_FACET {
            return;
        }
        let mut outline = Polygon::new(&side.corners);
        let whole_area = outline.area();
        let bottom = outline.span(|corner| corner.y).low;
        TileKey::clip(&mut outline, margin);
        let area = outline.area();
        if area > SPECK {
            pieces.push(Piece {
                face,
                outline,
                normal: side.normal,
                error,
                tags: side.tags,
                area,
                whole_area,
                bottom,
            });
        }
    });
    pieces
}

impl Flat {
    /// Sorts the larger first. Of those that are about as large, such as the risers of a stair, the
    /// lower is first.
    ///
    /// Rounding must not decide, or rotating a level would change which flats go together.
    fn precedence(&self) -> impl Ord + use<> {
        let size_class = (self.whole_area * OFF_ROUND).to_bits() >> SIZE_CLASS_SHIFT;
        let height_class = (self.bottom / FLUSH).round() as i32;
        (Reverse(size_class), height_class)
    }
}

impl Piece {
    /// A number that is equal for pieces with the same plane and tags. Rounding may part two such
    /// pieces, which then meet again in one wall.
    ///
    /// From the top it has 9 bits for each part of the normal, 16 for the tags, and the low 21 of
    /// the plane's distance from the tile's origin.
    fn plane_key(&self) -> u64 {
        let steps = |part: f32| ((part + 1.0) * NORMAL_STEPS + 0.5) as u64;
        let normal = steps(self.normal.x) << 18 | steps(self.normal.y) << 9 | steps(self.normal.z);
        let distance = self.normal.dot(self.outline.corners[0]) / (2.0 * FLUSH);
        let rounded = (distance + 0.5f32.copysign(distance)) as i64;
        let distance = rounded as u64 & 0x1f_ffff;
        normal << 37 | u64::from(self.tags.bits()) << 21 | distance
    }
}

/// Sorts pieces along one axis, and yields each run of them that has no gap as wide as `gap`.
fn split_at_gaps(
    placed: &mut [Placed],
    gap: f32,
    axis: impl Fn(&Placed) -> Span,
) -> impl Iterator<Item = &mut [Placed]> {
    placed.sort_by(|a, b| axis(a).low.total_cmp(&axis(b).low));
    let mut rest = placed;
    std::iter::from_fn(move || {
        let mut reached = axis(rest.first()?).high;
        let mut count = 1;
        while count < rest.len() && axis(&rest[count]).low - reached < gap {
            reached = reached.max(axis(&rest[count]).high);
            count += 1;
        }
        rest.split_off_mut(..count)
    })
}
