//! The floor plans of rooms, in the world's x and z, which tools join other rooms to.

use bevy::math::{Vec2, Vec3, Vec3Swizzles};
use parapet_runtime::level::{Block, Level, Object, ObjectId, Shape};
use parapet_runtime::math::TOLERANCE;

/// The index in [`Block::FACES`] of the floor.
pub(crate) const BOTTOM_FACE: usize = 2;
/// The same for the ceiling.
const TOP_FACE: usize = 3;
/// A sample keeps this many metres from a corner, so that it misses what is flush with the room.
const SAMPLE_INSET: f32 = 0.02;
/// Of a floor with more triangles, only this many are sampled.
const MOST_SAMPLED_TRIANGLES: usize = 32;

/// The inside of an upright room. Heights and lengths are in metres.
#[derive(Debug, Clone)]
pub(crate) struct RoomPlan {
    pub floor: f32,
    pub ceiling: f32,
    /// The top of its ceiling's slab, which is the floor of a room that stands on it.
    pub roof: f32,
    /// How thick its walls are.
    pub walls: f32,
    pub sides: Vec<RoomSide>,
    /// The triangles of its floor.
    pub triangles: Vec<[Vec2; 3]>,
}

/// The foot of one wall of a room, on the inside.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct RoomSide {
    pub from: Vec2,
    pub to: Vec2,
    /// The unit normal that points out of the room.
    pub outward: Vec2,
}

/// The point of the world over a point of a plan.
pub(crate) fn at_height(point: Vec2, height: f32) -> Vec3 {
    Vec3::new(point.x, height, point.y)
}

impl RoomPlan {
    /// The plan of an object, if it is a room with a level floor.
    pub fn of(object: &Object) -> Option<Self> {
        let block = object.as_block()?;
        let room = block.room()?;
        let to_world = object.placement.transform();
        let up = to_world.transform_vector3(Vec3::Y);
        if up.y <= 0.0 || up.xz().length() > TOLERANCE {
            return None;
        }
        let floor = object.placement.at.y;
        let ceiling = floor + block.size.y * up.y;
        let slab = if room.open[TOP_FACE] { 0.0 } else { room.walls };
        let mut plan = Self {
            floor,
            ceiling,
            roof: ceiling + slab * up.y,
            // A level that was opened with a scale has that on each room, evenly.
            walls: room.walls * object.placement.scale.x.abs(),
            sides: Vec::new(),
            triangles: Vec::new(),
        };
        // A mirror reverses the order of each triangle's corners.
        let handedness = to_world.matrix3.determinant().signum();
        for triangle in object.shape_triangles() {
            let corners = triangle.map(|corner| to_world.transform_point3(corner));
            plan.add(corners, handedness);
        }
        Some(plan)
    }

    /// The plans of all rooms that may come within `reach` metres of a point, on any storey.
    pub fn near(
        level: &Level,
        point: Vec2,
        reach: f32,
        counts: impl Fn(ObjectId) -> bool,
    ) -> Vec<Self> {
        let mut plans = Vec::new();
        for (&id, object) in &level.objects {
            if let Some(block) = object.as_block()
                && let Some(room) = block.room()
                && !object.hidden
                && object.placement.at.xz().distance(point)
                    <= radius(object, block) + room.walls + reach
                && counts(id)
            {
                plans.extend(Self::of(object));
            }
        }
        plans
    }

    /// Whether a point is over or under its floor.
    pub fn contains(&self, point: Vec2) -> bool {
        self.triangles.iter().any(|&[a, b, c]| {
            let turns =
                [(a, b), (b, c), (c, a)].map(|(from, to)| (to - from).perp_dot(point - from));
            turns.iter().all(|turn| *turn >= 0.0) || turns.iter().all(|turn| *turn <= 0.0)
        })
    }

    /// Whether a point is over its floor or its walls, or within `reach` metres of those.
    pub fn is_within(&self, point: Vec2, reach: f32) -> bool {
        let is_near = |side: &RoomSide| side.is_within(point, self.walls + reach);
        self.contains(point) || self.sides.iter().any(is_near)
    }

    /// Whether a point is in its walls, its floor or its ceiling, and not only on their faces.
    pub fn is_in_walls(&self, point: Vec3) -> bool {
        let outside_heights = self.floor - self.walls + TOLERANCE..self.roof - TOLERANCE;
        let inside_heights = self.floor - TOLERANCE..self.ceiling + TOLERANCE;
        let is_inside = inside_heights.contains(&point.y) && self.contains(point.xz());
        outside_heights.contains(&point.y) && self.is_within(point.xz(), -TOLERANCE) && !is_inside
    }

    /// Points all over its floor: the middle of each triangle, and one just inside each corner.
    pub fn sample_points(&self) -> impl Iterator<Item = Vec2> {
        let stride = self.triangles.len().div_ceil(MOST_SAMPLED_TRIANGLES).max(1);
        self.triangles
            .iter()
            .step_by(stride)
            .flat_map(|&[a, b, c]| {
                let middle = (a + b + c) / 3.0;
                [a, b, c, middle].map(|corner| corner.move_towards(middle, SAMPLE_INSET))
            })
    }

    /// Takes in a triangle of the shape, if it lies on the floor or stands on it.
    fn add(&mut self, [a, b, c]: [Vec3; 3], handedness: f32) {
        let is_low = |corner: &Vec3| corner.y - self.floor < TOLERANCE / 2.0;
        let low_corners: Vec<Vec2> = [a, b, c].into_iter().filter(is_low).map(Vec3::xz).collect();
        match low_corners[..] {
            [a, b, c] if (b - a).perp_dot(c - a) != 0.0 => self.triangles.push([a, b, c]),
            [from, to] if from.distance(to) > TOLERANCE => {
                let normal = (b - a).cross(c - a) * handedness;
                let across = (to - from).normalize().perp();
                let outward = across * across.dot(normal.xz()).signum();
                self.sides.push(RoomSide { from, to, outward });
            }
            _ => {}
        }
    }
}

/// No point of a block's plan is farther than this from its origin.
fn radius(object: &Object, block: &Block) -> f32 {
    let lengths = object.points().iter().map(|point| point.length());
    let farthest = lengths.reduce(f32::max);
    let mut radius = farthest.unwrap_or(block.size.xz().length() / 2.0);
    if let Shape::Wall { thickness, .. } = block.shape {
        // A mitre reaches out by at most twice the thickness.
        radius += 2.0 * thickness;
    }
    radius * object.placement.scale.abs().max_element()
}

impl RoomSide {
    pub fn length(&self) -> f32 {
        self.from.distance(self.to)
    }

    /// The unit direction from its first end to its second.
    pub fn direction(&self) -> Vec2 {
        (self.to - self.from).normalize_or(self.outward.perp())
    }

    /// How far a point is outside its line. That is negative on the room's side.
    pub fn offset_of(&self, point: Vec2) -> f32 {
        (point - self.from).dot(self.outward)
    }

    /// How far a point is along its line, from its first end.
    pub fn travel_to(&self, point: Vec2) -> f32 {
        (point - self.from).dot(self.direction())
    }

    /// How far a point is from the nearest part of it.
    pub fn distance_to(&self, point: Vec2) -> f32 {
        let travel = self.travel_to(point).clamp(0.0, self.length());
        point.distance(self.from + self.direction() * travel)
    }

    /// Whether a point is in the rectangle that reaches this far from it on all sides.
    pub fn is_within(&self, point: Vec2, reach: f32) -> bool {
        let span = -reach..=self.length() + reach;
        self.offset_of(point).abs() <= reach && span.contains(&self.travel_to(point))
    }

    /// The same side, farther out.
    pub fn moved_out(self, by: f32) -> Self {
        self.moved(self.outward * by)
    }

    pub fn moved(self, by: Vec2) -> Self {
        Self {
            from: self.from + by,
            to: self.to + by,
            ..self
        }
    }

    /// How far along a unit direction from a point its line is met, unless the two are parallel.
    pub fn distance_along(&self, origin: Vec2, direction: Vec2) -> Option<f32> {
        let approach = direction.dot(self.outward);
        (approach.abs() > TOLERANCE).then(|| -self.offset_of(origin) / approach)
    }
}
