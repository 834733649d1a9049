//! A level slice through a wall and what stands against it, which says where an opening can go.
//!
//! ```text
//!    | |          | |
//!    | |__________| |_______       back       depth
//!    |______________________|      front        ^
//!       <-------->   <----->       stretches    +--> along
//! ```
//!
//! The slice is divided at each corner into *pieces*, in which the wall's front and back are both
//! straight. A side wall makes a piece far deeper than its neighbours, and so ends a *stretch*.

use std::ops::Range;

use bevy::math::{Vec2, Vec3};
use parapet_runtime::level::{Block, Motion, NodeId, Object, ObjectId, Shape};
use parapet_runtime::math::TOLERANCE;
use parapet_runtime::world::Bounds;

use super::fit::WallPoint;
use crate::document::{Document, block_triangles};

/// Two walls with at most this many metres between them are gone through as one.
const WIDEST_CAVITY: f32 = 0.3;
/// A face is part of the wall if it is within this many metres of the plane that was pointed at.
const FARTHEST_FACE: f32 = 1.0;
/// Other blocks are looked for within this many metres of the point.
const SEARCH_RADIUS: f32 = 30.0;
/// A block that is over this many times as long as it is thick is a wall, and not furniture.
const WALL_ASPECT: f32 = 2.0;
/// Faces meet if their ends are within this many metres. Pieces under a tolerance long are left out.
const JOINT: f32 = 5.0 * TOLERANCE;
/// A straight wall turns by less than this many radians, half a degree, from one piece to the next.
pub(super) const STRAIGHT: f32 = 0.009;
/// A curved wall turns by less than this many radians, 50°. More is a corner.
pub(super) const CURVED: f32 = 0.87;

/// A stretch of wall with no corner in it. Its ends are in metres along the wall.
#[derive(Debug, Clone, Copy)]
struct Piece {
    from: f32,
    to: f32,
    front: Edge,
    back: Edge,
}

/// Where a face crosses the slice, as metres along the wall and into it.
#[derive(Debug, Clone, Copy)]
struct Edge {
    /// The end that is less far along.
    from: Vec2,
    to: Vec2,
    /// Whether matter lies behind it, and not in front.
    is_front: bool,
}

pub(super) struct Section {
    /// In order along the wall.
    pieces: Vec<Piece>,
}

/// What a slice is for. Heights are in the world.
#[derive(Clone, Copy)]
pub(super) struct Slice {
    pub height: f32,
    /// The opening's width, in metres.
    pub width: f32,
    /// A plain block that doesn't reach this height is furniture, and is left out.
    pub top: f32,
}

/// The block of an object that cuts take something out of.
pub(super) fn cuttable(object: &Object) -> Option<&Block> {
    let block = object.as_block()?;
    (object.motion == Motion::Fixed && !block.uncut).then_some(block)
}

/// The box around what stands of a block.
pub(super) fn standing_bounds(document: &Document, object: ObjectId) -> Option<Bounds> {
    document.world().bounds_of(NodeId { object, node: 0 })
}

impl Edge {
    fn depth_at(&self, along: f32) -> f32 {
        let share = (along - self.from.x) / (self.to.x - self.from.x);
        self.from.y + (self.to.y - self.from.y) * share
    }

    /// Whether the next piece's edge carries it on, turning by at most so many radians.
    fn runs_into(&self, next: &Self, along: f32, turn: f32) -> bool {
        let angle = (self.to - self.from).angle_to(next.to - next.from);
        (self.depth_at(along) - next.depth_at(along)).abs() <= JOINT && angle.abs() <= turn
    }
}

impl Section {
    pub fn new(document: &Document, wall: WallPoint, slice: Slice) -> Self {
        let mut walls = Vec::new();
        let mut obstacles = Vec::new();
        for (id, object) in blocks_near(document, wall, slice) {
            let edges = edges_of(object, wall, slice.height);
            if id == wall.object || is_wall(object, &edges, slice.width) {
                walls.extend(edges);
            } else {
                obstacles.extend(edges);
            }
        }
        Self::from_edges(&walls, &obstacles)
    }

    /// Of only the block that was pointed at.
    pub fn of_one_block(document: &Document, wall: WallPoint, height: f32) -> Self {
        let object = document.level().objects.get(&wall.object);
        let edges = object.map(|object| edges_of(object, wall, height));
        Self::from_edges(&edges.unwrap_or_default(), &[])
    }

    fn from_edges(walls: &[Edge], obstacles: &[Edge]) -> Self {
        let edges = walls.iter().chain(obstacles);
        let mut corners: Vec<f32> = edges.flat_map(|it| [it.from.x, it.to.x]).collect();
        corners.sort_by(f32::total_cmp);
        let mut pieces = Vec::new();
        for (&from, &to) in corners.iter().zip(corners.iter().skip(1)) {
            if to - from < TOLERANCE {
                continue;
            }
            let middle = from.midpoint(to);
            let Some([front, back]) = layer_nearest_plane(walls, middle) else {
                continue;
            };
            let is_obstructed = layers(obstacles, middle).iter().any(|[near, far]| {
                near.depth_at(middle) <= back.depth_at(middle) + JOINT
                    && far.depth_at(middle) >= front.depth_at(middle) - JOINT
            });
            if !is_obstructed {
                pieces.push(Piece {
                    from,
                    to,
                    front,
                    back,
                });
            }
        }
        Self { pieces }
    }

    /// The parts of the wall that are unbroken, and turn by at most so many radians at a time.
    pub fn stretches(&self, turn: f32) -> impl Iterator<Item = Range<f32>> {
        let is_continued = move |piece: &Piece, next: &Piece| {
            next.from - piece.to <= JOINT
                && piece.front.runs_into(&next.front, piece.to, turn)
                && piece.back.runs_into(&next.back, piece.to, turn)
        };
        let runs = self.pieces.chunk_by(is_continued);
        runs.filter_map(|run| Some(run.first()?.from..run.last()?.to))
    }

    /// The depth of the wall's front, in the piece that is nearest to a place along it.
    pub fn front_at(&self, along: f32) -> Option<f32> {
        let distance = |piece: &Piece| (along.clamp(piece.from, piece.to) - along).abs();
        let pieces = self.pieces.iter();
        let piece = pieces.min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
        Some(piece.front.depth_at(along))
    }

    /// From the foremost to the hindmost depth of the wall, over a part of its length.
    pub fn depths(&self, span: Range<f32>) -> Option<Range<f32>> {
        let mut foremost = f32::MAX;
        let mut hindmost = f32::MIN;
        for piece in &self.pieces {
            let from = piece.from.max(span.start);
            let to = piece.to.min(span.end);
            if to - from < JOINT {
                continue;
            }
            for along in [from, to] {
                foremost = foremost.min(piece.front.depth_at(along));
                hindmost = hindmost.max(piece.back.depth_at(along));
            }
        }
        (foremost < hindmost).then_some(foremost..hindmost)
    }
}

/// The block that was pointed at, and the rooms and tall blocks that may stand against it.
fn blocks_near(
    document: &Document,
    wall: WallPoint,
    slice: Slice,
) -> impl Iterator<Item = (ObjectId, &Object)> {
    let own = standing_bounds(document, wall.object).unwrap_or(Bounds::around([wall.position]));
    let beside = own.grown(Vec3::splat(WIDEST_CAVITY + TOLERANCE));
    let top = slice.top.min(own.max.y) - TOLERANCE;
    let objects = document.level().objects.iter();
    objects.filter_map(move |(&id, object)| {
        let block = cuttable(object)?;
        let bounds = standing_bounds(document, id)?;
        let distance = wall.position.clamp(bounds.min, bounds.max) - wall.position;
        let is_near = bounds.touches(beside) && distance.length() < SEARCH_RADIUS;
        let is_tall = block.room().is_some() || bounds.max.y >= top;
        (is_near && is_tall).then_some((id, object))
    })
}

/// Whether a block is a wall that runs the same way, such as a second skin, and not a cupboard or a
/// partition.
fn is_wall(object: &Object, edges: &[Edge], width: f32) -> bool {
    let Some(block) = object.as_block() else {
        return false;
    };
    let ends = edges.iter().flat_map(|edge| [edge.from, edge.to]);
    let size = Bounds::around(ends.map(|end| end.extend(0.0))).size();
    block.room().is_some()
        || matches!(block.shape, Shape::Wall { .. } | Shape::CurvedWall(_))
        || size.x > WALL_ASPECT * size.y.max(width)
}

/// Where the faces of a block cross a height. Those that run straight into the wall are left out.
fn edges_of(object: &Object, wall: WallPoint, height: f32) -> Vec<Edge> {
    let mut edges = Vec::new();
    for [a, b, c] in block_triangles(object, |_| true) {
        let mut crossings = [(a, b), (b, c), (c, a)]
            .into_iter()
            .filter(|(from, to)| (from.y < height) != (to.y < height))
            .map(|(from, to)| from.lerp(to, (height - from.y) / (to.y - from.y)))
            .map(|point| wall.flatten(point));
        let (Some(mut from), Some(mut to)) = (crossings.next(), crossings.next()) else {
            continue;
        };
        if from.x > to.x {
            std::mem::swap(&mut from, &mut to);
        }
        if to.x - from.x >= TOLERANCE {
            let normal = (b - a).cross(c - a);
            let is_front = normal.dot(wall.normal) > 0.0;
            edges.push(Edge { from, to, is_front });
        }
    }
    edges
}

/// The front and back of each layer of matter on a line into the wall, from the front.
fn layers(edges: &[Edge], along: f32) -> Vec<[Edge; 2]> {
    let is_crossed = |edge: &&Edge| (edge.from.x..edge.to.x).contains(&along);
    let mut crossed: Vec<Edge> = edges.iter().filter(is_crossed).copied().collect();
    crossed.sort_by(|a, b| a.depth_at(along).total_cmp(&b.depth_at(along)));
    let mut layers = Vec::new();
    let mut front = None;
    // Blocks may overlap, so this counts how many the line is inside.
    let mut inside = 0_u32;
    for edge in crossed {
        if edge.is_front {
            inside += 1;
            front.get_or_insert(edge);
            continue;
        }
        inside = inside.saturating_sub(1);
        if inside == 0 {
            layers.extend(front.take().map(|front| [front, edge]));
        }
    }
    layers
}

/// The layer whose front is nearest to the plane that was pointed at, with those close behind it.
fn layer_nearest_plane(edges: &[Edge], along: f32) -> Option<[Edge; 2]> {
    let layers = layers(edges, along);
    let offset = |index: &usize| layers[*index][0].depth_at(along).abs();
    let first = (0..layers.len())
        .filter(|index| offset(index) <= FARTHEST_FACE)
        .min_by(|a, b| offset(a).total_cmp(&offset(b)))?;
    let [front, mut back] = layers[first];
    for [next_front, next_back] in &layers[first + 1..] {
        if next_front.depth_at(along) - back.depth_at(along) > WIDEST_CAVITY {
            break;
        }
        back = *next_back;
    }
    Some([front, back])
}
