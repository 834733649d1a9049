//! Flats: steep triangles that lie in one plane and touch. How a face was cut into triangles then no longer matters.

use std::ops::Range;

use glam::{Vec3, Vec3Swizzles};

use crate::level::Tags;
use crate::rules::{Criteria, FLATTEST_FACET, FLUSH, Polygon, Span, TileKey};
use crate::world::{Bounds, FaceId, World};

/// Pieces with less area than this, in square metres, show nothing.
const SPECK: f32 = 1e-6;
/// Normals are told apart by this many steps to the unit, which is about half a degree.
const NORMAL_STEPS: f32 = 128.0;
/// A flat is broad if it is this many body radii across, whichever way that is measured.
const BROAD: f32 = 0.6;

/// An upright strip is a face from this many body radii of width, and this many square radii of area.
pub(super) const STRIP_WIDTH: f32 = 0.25;
const STRIP_AREA: f32 = 1.0;

/// One side of a triangle, cut to a tile and its margin, and relative to the tile.
pub(super) struct Piece {
    pub face: FaceId,
    pub outline: Polygon,
    pub normal: Vec3,
    pub error: f32,
    tags: Tags,
    area: f32,
    /// The area and the lowest height of the whole triangle, which don't depend on where the tile's borders fall.
    whole_area: f32,
    bottom: f32,
}

pub(super) struct Flat {
    pub normal: Vec3,
    pub center: Vec3,
    pub area: f32,
    pub bounds: Bounds,
    pub tags: Tags,
    /// The same as for its pieces.
    whole_area: f32,
    pub bottom: f32,
    /// Whether it is flat at the body's scale by itself.
    pub is_broad: bool,
    /// Whether it is broad, or at least a facet of a column or a curved wall. It then faces its own way.
    pub is_face: bool,
    /// Its range of [`Flats::order`].
    pieces: Range<usize>,
}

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
        let mut by_plane: Vec<(u64, u32)> =
            flats.pieces.iter().map(Piece::plane_key).zip(0..).collect();
        by_plane.sort_unstable();
        let mut placed: Vec<Placed> = Vec::new();
        for coplanar in by_plane.chunk_by(|a, b| a.0 == b.0) {
            let right = flats.pieces[coplanar[0].1 as usize]
                .normal
                .xz()
                .perp()
                .normalize();
            placed.clear();
            placed.extend(coplanar.iter().map(|&(_, piece)| {
                let outline = &flats.pieces[piece as usize].outline;
                Placed {
                    piece,
                    along: outline.span(|corner| right.dot(corner.xz())),
                    heights: outline.span(|corner| corner.y),
                }
            }));
            flats.add_connected(&mut placed, criteria);
        }
        flats.all.sort_by_cached_key(Flat::precedence);
        flats
    }

    pub fn pieces_of(&self, flat: u32) -> impl Iterator<Item = &Piece> {
        let indices = &self.order[self.all[flat as usize].pieces.clone()];
        indices.iter().map(|index| &self.pieces[*index as usize])
    }

    /// Adds coplanar pieces as one flat for each part that no gap wider than a slit runs through.
    fn add_connected(&mut self, placed: &mut [Placed], criteria: &Criteria) {
        let slit = criteria.wall.slit;
        split_at_gaps(
            placed,
            slit,
            |piece| piece.along,
            |strip| {
                split_at_gaps(
                    strip,
                    slit,
                    |piece| piece.heights,
                    |storey| {
                        split_at_gaps(
                            storey,
                            slit,
                            |piece| piece.along,
                            |part| self.add(part, criteria),
                        );
                    },
                );
            },
        );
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
            bounds = bounds.union(Bounds::around(piece.outline.0.iter().copied()));
            along = along.union(place.along);
            self.order.push(place.piece);
        }
        let length = along.length().max(bounds.size().y);
        let radius = criteria.body.radius;
        let is_broad = area / length >= BROAD * radius;
        let is_tall_strip =
            area >= STRIP_AREA * radius * radius && area >= along.length() * 2.0 * radius;
        self.all.push(Flat {
            normal: normal.normalize(),
            center: center / area,
            whole_area,
            bottom,
            area,
            bounds,
            tags: self.pieces[placed[0].piece as usize].tags,
            is_broad,
            is_face: is_broad || (is_tall_strip && along.length() >= STRIP_WIDTH * radius),
            pieces: first..self.order.len(),
        });
    }
}

fn steep_pieces(world: &World, criteria: &Criteria, key: TileKey) -> Vec<Piece> {
    let mut pieces = Vec::new();
    if world.bounds().is_empty() {
        return pieces;
    }
    let margin = super::margin(criteria);
    let region = key.column(world.bounds()).grown(Vec3::splat(margin));
    world.for_each_side(
        key.origin(),
        region.moved(-key.origin()),
        |side, face, error| {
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
        },
    );
    pieces
}

impl Flat {
    /// The larger first, and of those that are about as large, such as the risers of a stair, the lower.
    ///
    /// Rounding must not decide, or turning a level would change which flats go together.
    fn precedence(&self) -> impl Ord + use<> {
        // The float's exponent and first four bits, for steps of about 5 %. The factor keeps round areas off their borders.
        let size_class = (self.whole_area * 1.013).to_bits() >> 19;
        (
            std::cmp::Reverse(size_class),
            (self.bottom / FLUSH).round() as i32,
        )
    }
}

impl Piece {
    /// Equal for pieces with the same plane and tags. Rounding may part two such, which then meet again in one wall.
    fn plane_key(&self) -> u64 {
        let steps = |part: f32| ((part + 1.0) * NORMAL_STEPS + 0.5) as u64;
        let distance = self.normal.dot(self.outline.0[0]) / (2.0 * FLUSH);
        // 9 bits for each part of the normal, 16 for the tags, and the low 21 of the distance.
        let normal = steps(self.normal.x) << 18 | steps(self.normal.y) << 9 | steps(self.normal.z);
        let distance = (distance + 0.5f32.copysign(distance)) as i64 as u64 & 0x1f_ffff;
        normal << 37 | u64::from(self.tags.bits()) << 21 | distance
    }
}

/// Sorts pieces along one axis, and visits each run of them that has no gap as wide as `gap`.
fn split_at_gaps(
    placed: &mut [Placed],
    gap: f32,
    axis: impl Fn(&Placed) -> Span,
    mut visit: impl FnMut(&mut [Placed]),
) {
    placed.sort_by(|a, b| axis(a).low.total_cmp(&axis(b).low));
    let mut rest = placed;
    while let Some(first) = rest.first() {
        let mut reached = axis(first).high;
        let mut count = 1;
        while count < rest.len() && axis(&rest[count]).low - reached < gap {
            reached = reached.max(axis(&rest[count]).high);
            count += 1;
        }
        let (run, later) = rest.split_at_mut(count);
        visit(run);
        rest = later;
    }
}
