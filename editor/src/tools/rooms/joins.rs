//! Snapping the side of a room to its neighbours.
//!
//! ```text
//!     one space         shared wall
//!    +-----+-----+     +-----+-+-----+
//!    |  A  :  B  |     |  A  | |  B  |     the gap is as wide as the thicker wall
//!    +-----+-----+     +-----+-+-----+
//! ```

use bevy::math::FloatOrd;
use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, Stroke};
use parapet_runtime::level::{Level, ObjectId};
use parapet_runtime::math::TOLERANCE;
use parapet_runtime::world::Bounds;

use crate::document::{RoomPlan, RoomSide, at_height};
use crate::tools::context::ToolContext;
use crate::tools::magnet::REACH;
use crate::viewport::Canvas;

/// However near or far the view is, a wall attracts from within these metres.
const LEAST_REACH: f32 = 0.2;
const MOST_REACH: f32 = 1.5;
/// Sides within this cosine of each other, about 0.1°, are parallel.
const PARALLEL_COSINE: f32 = 0.999_998;
/// Rooms that face each other over fewer metres than this meet only at a corner.
const LEAST_OVERLAP: f32 = 0.1;
/// A room stands on another if its floor is within this many metres of that one's roof.
const ON_ROOF: f32 = 0.05;

const ONE_SPACE_COLOR: Color32 = Color32::from_rgb(90, 235, 130);
const SHARED_WALL_COLOR: Color32 = Color32::from_rgb(255, 130, 235);
/// From a joint to its label, in points. Labels of lengths are below and beside it.
const ABOVE: egui::Vec2 = egui::vec2(0.0, -22.0);

/// How a side meets a neighbour's.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Join {
    /// The insides touch, so there is no wall between them.
    OneSpace,
    SharedWall,
    /// It carries on the neighbour's wall, or stands over it.
    InLine,
}

/// A line on a neighbour's floor that something snaps to.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Guide {
    pub line: RoomSide,
    pub join: Join,
    /// The height of the floor that it gives.
    pub floor: f32,
}

/// A guide that a side is near. Its line is the stretch where the two meet.
#[derive(Debug, Clone, Copy)]
pub(super) struct Joint {
    pub guide: Guide,
    /// How many metres outward the side must go to be on it.
    pub shift: f32,
}

/// The rooms round something that is being drawn or moved.
pub(super) struct Neighbours {
    /// On its own storey.
    pub beside: Vec<RoomPlan>,
    /// Those whose roofs it is level with.
    pub below: Vec<RoomPlan>,
    /// How thick its own walls are.
    walls: f32,
    /// From how many metres away they attract.
    pub reach: f32,
}

/// Whether a floor is nearer to a room's own than to the one over it or under it.
pub(super) fn is_on_storey(room: &RoomPlan, floor: f32) -> bool {
    (floor - room.floor).abs() < (room.ceiling - room.floor) / 2.0
}

impl Neighbours {
    pub const NONE: Self = Self {
        beside: Vec::new(),
        below: Vec::new(),
        walls: 0.0,
        reach: LEAST_REACH,
    };

    /// Those of something that lies within `radius` metres of a point on its floor.
    pub fn new(level: &Level, center: Vec3, radius: f32, own: Option<ObjectId>) -> Self {
        let mut neighbours = Self::NONE;
        let radius = radius + 2.0 * MOST_REACH;
        for room in RoomPlan::near(level, center.xz(), radius, |id| Some(id) != own) {
            if is_on_storey(&room, center.y) {
                neighbours.beside.push(room);
            } else if (room.roof - center.y).abs() < ON_ROOF {
                neighbours.below.push(room);
            }
        }
        neighbours
    }

    /// The same as they attract the mouse, which they don't while snapping is off.
    pub fn attracting(
        context: &ToolContext,
        center: Vec3,
        radius: f32,
        own: Option<ObjectId>,
    ) -> Self {
        if context.snap.is_ignored {
            return Self::NONE;
        }
        let on_screen = REACH * context.mouse_camera().scale_at(center);
        Self {
            reach: on_screen.clamp(LEAST_REACH, MOST_REACH),
            ..Self::new(context.document.level(), center, radius, own)
        }
    }

    /// For something whose own walls are this thick.
    pub fn with_walls(self, walls: f32) -> Self {
        Self { walls, ..self }
    }

    /// The guides that are within reach of a point, nearest first.
    pub fn guides_at(&self, point: Vec2) -> Vec<Guide> {
        let mut guides = self.guides();
        guides.retain(|guide| {
            let line = guide.line;
            // Past its end a line goes on for as long as the wall round the corner is thick.
            let margin = self.walls + self.reach;
            let is_near = line.offset_of(point).abs() <= self.reach;
            is_near && line.is_within(point, margin) && !self.is_buried(line)
        });
        let distance = |guide: &Guide| guide.line.offset_of(point).abs();
        guides.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        guides
    }

    /// What a side of a room snaps to. Meeting a neighbour comes before lining up with one.
    pub fn joint_for(&self, side: RoomSide) -> Option<Joint> {
        let guides = self.guides().into_iter();
        let joints = guides.filter_map(|guide| {
            let joint = self.joint_with(guide, side)?;
            (!self.is_buried(guide.line)).then_some(joint)
        });
        joints.min_by_key(|joint| {
            (
                joint.guide.join == Join::InLine,
                FloatOrd(joint.shift.abs()),
            )
        })
    }

    /// Whether a line looks wholly into one room, as the end of a corridor does. No wall is there.
    fn is_buried(&self, line: RoomSide) -> bool {
        let outside = line.moved_out(2.0 * TOLERANCE);
        let mut rooms = self.beside.iter();
        rooms.any(|room| room.contains(outside.from) && room.contains(outside.to))
    }

    fn joint_with(&self, mut guide: Guide, side: RoomSide) -> Option<Joint> {
        let cosine = guide.line.outward.dot(side.outward);
        let ends = [guide.line.from, guide.line.to].map(|end| side.travel_to(end));
        let low = ends[0].min(ends[1]).max(0.0);
        let high = ends[0].max(ends[1]).min(side.length());
        let shift = side.offset_of(guide.line.from);
        if cosine.abs() < PARALLEL_COSINE || shift.abs() > self.reach {
            return None;
        }
        if cosine > 0.0 {
            let is_near = low - high <= self.walls + self.reach;
            let is_inner_line = guide.join != Join::SharedWall;
            guide.join = Join::InLine;
            return (is_near && is_inner_line).then_some(Joint { guide, shift });
        }
        let start = side.from + side.outward * shift;
        guide.line.from = start + side.direction() * low;
        guide.line.to = start + side.direction() * high;
        let do_meet = guide.join != Join::InLine && high - low >= LEAST_OVERLAP;
        do_meet.then_some(Joint { guide, shift })
    }

    fn guides(&self) -> Vec<Guide> {
        let mut guides = Vec::new();
        for room in &self.beside {
            let gap = room.walls.max(self.walls);
            for &side in &room.sides {
                guides.push(Guide::new(side, Join::OneSpace, room.floor));
                guides.push(Guide::new(
                    side.moved_out(gap),
                    Join::SharedWall,
                    room.floor,
                ));
            }
        }
        for room in &self.below {
            let sides = room.sides.iter();
            guides.extend(sides.map(|&side| Guide::new(side, Join::InLine, room.roof)));
        }
        guides
    }
}

impl Guide {
    pub fn new(line: RoomSide, join: Join, floor: f32) -> Self {
        Self { line, join, floor }
    }

    /// Draws its line in the colour of its join.
    pub fn paint(&self, canvas: &Canvas) {
        let stroke = match self.join {
            Join::OneSpace => Stroke::new(3.5, ONE_SPACE_COLOR),
            Join::SharedWall => Stroke::new(3.5, SHARED_WALL_COLOR),
            Join::InLine => Stroke::new(1.5, Color32::WHITE),
        };
        let [from, to] = [self.line.from, self.line.to].map(|end| at_height(end, self.floor));
        canvas.line(from, to, stroke);
    }

    /// Names its join, above a point of it.
    pub fn paint_name(&self, canvas: &Canvas, point: Vec2) {
        let (name, color) = match self.join {
            Join::OneSpace => ("One space", ONE_SPACE_COLOR),
            Join::SharedWall => ("Shared wall", SHARED_WALL_COLOR),
            Join::InLine => return,
        };
        canvas.colored_label(at_height(point, self.floor), ABOVE, name, color);
    }
}

/// The selected room with its id, if it alone is selected and is no corridor.
fn selected_room(context: &ToolContext) -> Option<(ObjectId, RoomPlan)> {
    let id = context.document.selected()?.object;
    let object = context.document.level().objects.get(&id)?;
    let room = RoomPlan::of(object)?;
    (!object.as_block()?.is_corridor()).then_some((id, room))
}

fn neighbours_of(context: &ToolContext, id: ObjectId, room: &RoomPlan, by: Vec3) -> Neighbours {
    let corners = room
        .sides
        .iter()
        .map(|side| at_height(side.from, room.floor));
    let bounds = Bounds::around(corners).moved(by);
    let radius = bounds.size().length() / 2.0;
    Neighbours::attracting(context, bounds.center(), radius, Some(id)).with_walls(room.walls)
}

/// Shows how the selected room meets its neighbours.
pub(in crate::tools) fn paint_joints(context: &ToolContext) {
    let Some((id, room)) = selected_room(context) else {
        return;
    };
    let mut neighbours = neighbours_of(context, id, &room, Vec3::ZERO);
    neighbours.reach = TOLERANCE;
    for &side in &room.sides {
        if let Some(Joint { guide, .. }) = neighbours.joint_for(side) {
            guide.paint(&context.canvas);
            guide.paint_name(&context.canvas, guide.line.from.midpoint(guide.line.to));
        }
    }
}

/// The offset near `wanted` that joins the selected room to its neighbours. It has been moved by
/// `so_far` already, and keeps to `axis` if that is given.
pub(in crate::tools) fn joined_offset(
    context: &ToolContext,
    so_far: Vec3,
    wanted: Vec3,
    axis: Option<usize>,
) -> Vec3 {
    let Some((id, room)) = selected_room(context) else {
        return wanted;
    };
    let step = wanted - so_far;
    let neighbours = neighbours_of(context, id, &room, step);
    let mut joints = Vec::new();
    for side in &room.sides {
        let outward = at_height(side.outward, 0.0);
        if axis.is_none_or(|axis| outward[axis].abs() > PARALLEL_COSINE)
            && let Some(joint) = neighbours.joint_for(side.moved(step.xz()))
        {
            joints.push((outward, joint));
        }
    }
    joints.sort_by_key(|(_, joint)| joint.guide.join == Join::InLine);
    let Some(&(first, joint)) = joints.first() else {
        return wanted;
    };
    // A second joint is taken only if it leaves the first as it is.
    let mut others = joints.iter();
    let second = others.find(|(outward, _)| outward.dot(first).abs() < TOLERANCE);
    let across = second.map_or(Vec3::ZERO, |(outward, joint)| outward * joint.shift);
    wanted + first * joint.shift + across
}

/// The length near `wanted` at which a pulled side of the selected room joins a neighbour. Lengths
/// are measured from `anchor` along a unit `direction`.
pub(in crate::tools) fn joined_length(
    context: &ToolContext,
    anchor: Vec3,
    direction: Vec3,
    wanted: f32,
) -> Option<f32> {
    let (id, room) = selected_room(context)?;
    let facing = room
        .sides
        .iter()
        .filter(|side| side.outward.dot(direction.xz()) > PARALLEL_COSINE);
    let length_of = |side: &RoomSide| -side.offset_of(anchor.xz());
    let side = facing.max_by(|a, b| length_of(a).total_cmp(&length_of(b)))?;
    let step = wanted - length_of(side);
    let neighbours = neighbours_of(context, id, &room, direction * step);
    let joint = neighbours.joint_for(side.moved_out(step))?;
    Some(wanted + joint.shift)
}
