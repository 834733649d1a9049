//! A tile's floors as square patches on which the body fits: one cell in clutter, and up to the whole tile in the open.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use parapet_runtime::level::Tag;
use parapet_runtime::math::TOLERANCE;
use parapet_runtime::movement::{Button, Input, State, step};
use parapet_runtime::rules::Rules;
use parapet_runtime::rules::bulk::{Polygon, Span};
use parapet_runtime::world::Triangle;
use smallvec::SmallVec;

use crate::tints::TileKey;

/// A cell's side, in metres.
pub(crate) const CELL: f32 = 0.5;
const CELLS: i32 = (TileKey::SIZE / CELL) as i32;
/// A cell is covered by its floor from this share of its area, and has none under that.
const COVERED: (f32, f32) = (0.9, 0.01);
/// The floor of a patch strays at most this many metres from one plane.
const FLAT: f32 = 0.1;
/// A body that is put on a cell may be pushed this many cells aside, by a wall or a door's frame.
const NUDGE: f32 = 0.7;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Patch {
    /// The feet, in its middle.
    pub at: Vec3,
    /// How far from there the body surely fits, along both axes.
    pub half: f32,
    /// The rise for each metre along X and Z.
    slope: Vec2,
    pub can_stand: bool,
    /// Whether its floor is level.
    pub is_level: bool,
    /// The middle of its first cell, and its side in cells.
    pub corner: Vec2,
    pub cells: i32,
}

#[derive(Debug, Default)]
pub(crate) struct FloorTile {
    pub patches: Vec<Patch>,
    /// For each cell, the patches over it.
    cells: Vec<SmallVec<[u32; 2]>>,
    /// The floor in the world, each piece with its patch. One with none is too near a wall, or under something.
    pub pieces: Vec<(Option<u32>, Polygon)>,
    /// Places where the hook holds.
    pub hooks: Vec<Vec3>,
}

/// One floor of one cell.
struct Layer {
    /// Each with the index of its triangle, relative to the tile.
    pieces: Vec<(usize, Polygon)>,
    /// Where the body stands, if it does, and whether that is in the open: upright, in the middle of a covered cell.
    patch: Option<(Patch, bool)>,
    merged: bool,
}

impl Patch {
    /// The place on it that is nearest to a point, seen from above.
    pub fn nearest(&self, point: Vec3) -> Vec3 {
        let offset = (point - self.at)
            .xz()
            .clamp(Vec2::splat(-self.half), Vec2::splat(self.half));
        self.at + Vec3::new(offset.x, offset.dot(self.slope), offset.y)
    }

    /// Whether both are level, and at one height.
    pub fn is_level_with(&self, other: &Self) -> bool {
        self.is_level && other.is_level && (self.at.y - other.at.y).abs() <= 3.0 * TOLERANCE
    }

    pub fn area(&self) -> f32 {
        (self.cells as f32 * CELL).powi(2)
    }
}

fn cell_of(local: Vec2) -> IVec2 {
    ((local + TileKey::SIZE / 2.0) / CELL)
        .floor()
        .as_ivec2()
        .clamp(IVec2::ZERO, IVec2::splat(CELLS - 1))
}

fn index(cell: IVec2) -> usize {
    (cell.x * CELLS + cell.y) as usize
}

fn square(first: IVec2, side: i32) -> impl Iterator<Item = IVec2> {
    (0..side * side).map(move |at| first + IVec2::new(at / side, at % side))
}

/// The places that some cells in a row cover.
fn span(first: i32, count: i32) -> Span {
    Span::new(
        first as f32 * CELL - TileKey::SIZE / 2.0,
        (first + count) as f32 * CELL - TileKey::SIZE / 2.0,
    )
}

fn clipped(triangle: &Triangle, first: IVec2, side: i32) -> Polygon {
    let mut piece = Polygon::new(&triangle.corners);
    piece.clip_to(span(first.x, side), |corner| corner.x);
    piece.clip_to(span(first.y, side), |corner| corner.z);
    piece
}

impl FloorTile {
    pub fn new(rules: Rules, key: TileKey) -> Self {
        let (origin, mut tile, mut floors) = (key.origin(), Self::default(), Vec::new());
        rules.world.for_each_triangle(
            origin,
            key.column(rules.world.bounds()).moved(-origin),
            |triangle| {
                let hold = triangle
                    .tags
                    .has(Tag::Grapple)
                    .then(|| clipped(&triangle, IVec2::ZERO, CELLS));
                if let Some(hook) = hold
                    .filter(|hold| hold.area() > CELL * CELL)
                    .map(|hold| hold.center() + origin)
                {
                    tile.hooks.extend(
                        tile.hooks
                            .iter()
                            .all(|other| other.distance(hook) > TileKey::SIZE / 4.0)
                            .then_some(hook),
                    );
                }
                floors.extend(triangle.sides().filter(|side| {
                    rules.profile.body.is_floor(side.normal.y) && !side.tags.has(Tag::Hazard)
                }));
            },
        );
        let mut layers: Vec<Vec<Layer>> = square(IVec2::ZERO, CELLS)
            .zip(cut(&floors))
            .map(|(cell, pieces)| layers(rules, origin, cell, &floors, pieces))
            .collect();
        tile.cells = vec![SmallVec::new(); layers.len()];
        for side in std::iter::successors(Some(CELLS), |side| (*side > 1).then_some(side / 2)) {
            for first in square(IVec2::ZERO, CELLS / side).map(|block| block * side) {
                (0..layers[index(first)].len())
                    .for_each(|layer| _ = tile.merge(&mut layers, &floors, (first, side), layer));
            }
        }
        let scraps = layers
            .into_iter()
            .flatten()
            .filter(|layer| !layer.merged)
            .flat_map(|layer| layer.pieces);
        tile.pieces.extend(scraps.map(|(_, piece)| (None, piece)));
        tile.pieces
            .iter_mut()
            .flat_map(|(_, piece)| &mut piece.0)
            .for_each(|corner| *corner += origin);
        tile
    }

    /// Makes a patch of a square of cells, if each has an open floor in the plane of one layer of the first.
    fn merge(
        &mut self,
        layers: &mut [Vec<Layer>],
        floors: &[Triangle],
        (first, side): (IVec2, i32),
        layer: usize,
    ) -> Option<()> {
        let (own, _) = layers[index(first)][layer]
            .patch
            .filter(|_| !layers[index(first)][layer].merged)?;
        let in_plane = |at: Vec3| {
            Patch {
                half: TileKey::SIZE,
                ..own
            }
            .nearest(at)
        };
        let fits = |other: &Layer| {
            !other.merged
                && other
                    .patch
                    .is_some_and(|(it, open)| open && (in_plane(it.at).y - it.at.y).abs() <= FLAT)
        };
        let member = |cell: IVec2| {
            Some((
                index(cell),
                if side == 1 {
                    layer
                } else {
                    layers[index(cell)].iter().position(fits)?
                },
            ))
        };
        let members: Vec<(usize, usize)> =
            square(first, side).map(member).collect::<Option<_>>()?;
        let is_level = members.iter().all(|&(cell, layer)| {
            layers[cell][layer]
                .patch
                .is_some_and(|(member, _)| member.is_level_with(&own))
        });
        let (id, half, mut triangles) = (
            self.patches.len() as u32,
            (side - 1) as f32 * CELL / 2.0,
            Vec::new(),
        );
        self.patches.push(Patch {
            at: in_plane(own.at + Vec3::new(half, 0.0, half)),
            half,
            cells: side,
            is_level,
            ..own
        });
        for (cell, layer) in members {
            layers[cell][layer].merged = true;
            triangles.extend(
                layers[cell][layer]
                    .pieces
                    .iter()
                    .map(|(triangle, _)| *triangle),
            );
            self.cells[cell].push(id);
        }
        triangles.sort_unstable();
        triangles.dedup();
        self.pieces.extend(
            triangles
                .into_iter()
                .map(|triangle| (Some(id), clipped(&floors[triangle], first, side))),
        );
        Some(())
    }

    /// The patches over a point, which is relative to the tile.
    pub fn over(&self, local: Vec3) -> &[u32] {
        &self.cells[index(cell_of(local.xz()))]
    }
}

/// The pieces of the triangles in each cell.
fn cut(floors: &[Triangle]) -> Vec<Vec<(usize, Polygon)>> {
    let mut cells = vec![Vec::new(); (CELLS * CELLS) as usize];
    for (number, triangle) in floors.iter().enumerate() {
        let [a, b, c] = triangle.corners.map(|corner| cell_of(corner.xz()));
        let (low, high) = (a.min(b).min(c), a.max(b).max(c));
        for cell in (low.x..=high.x).flat_map(|x| (low.y..=high.y).map(move |z| IVec2::new(x, z))) {
            cells[index(cell)].extend(
                Some((number, clipped(triangle, cell, 1)))
                    .filter(|(_, piece)| piece.area() > TOLERANCE * TOLERANCE),
            );
        }
    }
    cells
}

/// Sorts a cell's pieces into floors, and puts the body on each.
fn layers(
    rules: Rules,
    origin: Vec3,
    cell: IVec2,
    floors: &[Triangle],
    mut pieces: Vec<(usize, Polygon)>,
) -> Vec<Layer> {
    pieces.sort_by(|a, b| a.1.center().y.total_cmp(&b.1.center().y));
    let (middle, mut layers) = (
        Vec2::new(span(cell.x, 1).middle(), span(cell.y, 1).middle()),
        Vec::new(),
    );
    while let Some(top) = pieces.last().map(|(_, piece)| piece.center().y) {
        let own =
            pieces.split_off(pieces.partition_point(|(_, piece)| {
                piece.center().y < top - rules.profile.body.step_height
            }));
        let share = own.iter().map(|(_, piece)| piece.area()).sum::<f32>() / (CELL * CELL);
        let largest_above = |height: f32| {
            own.iter()
                .filter(|(_, piece)| piece.center().y > height)
                .max_by(|a, b| a.1.area().total_cmp(&b.1.area()))
        };
        let largest = largest_above(f32::MIN).filter(|_| share >= COVERED.1);
        // The largest piece may be buried, as the ground is under the first steps of a stair.
        let mut candidates =
            std::iter::successors(largest, |(_, piece)| largest_above(piece.center().y + FLAT));
        let patch = candidates.find_map(|(triangle, piece)| {
            let (normal, covered) = (floors[*triangle].normal, share >= COVERED.0);
            let (slope, corner) = (-normal.xz() / normal.y, middle + origin.xz());
            let whole = Patch {
                at: piece.center() + origin,
                half: if covered { CELL } else { 0.0 },
                slope,
                can_stand: true,
                is_level: is_level(&own),
                corner,
                cells: 1,
            };
            let lift = rules.profile.body.radius * (normal.y.recip() - 1.0) + TOLERANCE;
            let (at, can_stand, unmoved) = stand(
                rules,
                whole.nearest(Vec3::new(corner.x, 0.0, corner.y)) + Vec3::Y * lift,
            )?;
            Some((
                Patch {
                    at,
                    half: 0.0,
                    can_stand,
                    ..whole
                },
                covered && unmoved,
            ))
        });
        layers.push(Layer {
            pieces: own,
            patch,
            merged: false,
        });
    }
    layers
}

fn is_level(pieces: &[(usize, Polygon)]) -> bool {
    let heights = pieces
        .iter()
        .flat_map(|(_, piece)| &piece.0)
        .map(|corner| corner.y);
    Span::over(heights).length() <= TOLERANCE
}

/// Where the body comes to stand when it is put at a point, whether upright, and whether it is upright just there.
fn stand(rules: Rules, feet: Vec3) -> Option<(Vec3, bool, bool)> {
    let (world, body) = (rules.world, &rules.profile.body);
    if world.is_in_hazard(feet, body) {
        return None;
    }
    if world.has_room(feet, body, false) {
        return Some((feet, true, true));
    }
    let mut core = body.clone();
    (core.radius, core.crouch_height) = (
        (body.radius - NUDGE * CELL).max(body.radius / 8.0),
        body.crouch_height / 2.0,
    );
    world
        .has_room(feet + Vec3::Y * body.step_height, &core, true)
        .then_some(())?;
    let (state, _) = step(
        &State::new(feet, 0.0),
        &Input::new(Vec2::ZERO, 0.0, [Button::Crouch]),
        rules.profile,
        world,
    );
    let moved = state.position - feet;
    let is_near = moved.xz().length() <= NUDGE * CELL && moved.y.abs() <= body.step_height;
    (is_near && state.is_grounded()).then(|| {
        (
            state.position,
            world.has_room(state.position, body, false),
            false,
        )
    })
}
