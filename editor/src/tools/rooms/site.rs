//! Where the mouse points, as a place on a floor.

use bevy::prelude::*;
use parapet_runtime::level::{Level, ObjectId};
use parapet_runtime::math::TOLERANCE;

use super::joins::{Neighbours, is_on_storey};
use crate::document::{RoomPlan, at_height};
use crate::tools::context::ToolContext;
use crate::tools::cursor::SurfacePoint;
use crate::tools::draw::{WALL_CLEARANCE, round_to_thousandths};

/// A hit is on a room's wall if it is within this many metres of that.
const ON_WALL: f32 = 0.05;
/// What a view from the front or a side says in place of a tool's hint.
pub(super) const NO_FLOOR_IN_VIEW: &str = "Draw this from the top or in perspective";

/// A place that is pointed at, before it is snapped.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Footing {
    pub point: Vec2,
    /// The height of the floor there.
    pub floor: f32,
    /// Whether it is on a vertex or an edge, and so must not be taken to the grid.
    pub is_exact: bool,
}

/// Whether the view is from the front or a side, where a floor is seen edge-on.
pub(super) fn is_floor_edge_on(context: &ToolContext) -> bool {
    context.grid_normal().y == 0.0
}

impl Footing {
    /// Where something begins. On a wall that is the wall's foot.
    pub fn first(context: &ToolContext, pixel: Vec2) -> Option<Self> {
        if is_floor_edge_on(context) {
            return None;
        }
        let surface = context.surface_or_grid(pixel)?;
        let mut floor = surface.position.y;
        if surface.is_wall() || surface.normal.y < 0.0 {
            floor = floor_under(context, surface);
        }
        let exact = context.vertex_or_edge(pixel).map(|it| it.position);
        let position = exact
            .or_else(|| on_outline_below(context, pixel, floor))
            .unwrap_or(surface.position);
        Some(Self {
            point: position.xz(),
            floor: round_to_thousandths(floor),
            is_exact: exact.is_some(),
        })
    }

    /// Where it goes on: in the plane of its floor, or at the foot of a room's wall that hides that.
    /// `own` is the block that is being made or changed.
    pub fn next(context: &ToolContext, floor: f32, own: Option<ObjectId>) -> Option<Self> {
        let pixel = context.pointer.position;
        let exact = context.vertex_or_edge(pixel).map(|it| it.position);
        let position = exact
            .or_else(|| on_wall_of_storey(context, floor, own))
            .or_else(|| on_outline_below(context, pixel, floor))
            .or_else(|| context.on_plane(pixel, Vec3::Y * floor, Vec3::Y))?;
        Some(Self {
            point: position.xz(),
            floor,
            is_exact: exact.is_some(),
        })
    }

    pub fn position(&self) -> Vec3 {
        at_height(self.point, self.floor)
    }
}

/// The cutaway draws a room up to its ceiling, which is lower than the floor that is built on it. A
/// designer who traces those lines means the walls under them.
fn on_outline_below(context: &ToolContext, pixel: Vec2, floor: f32) -> Option<Vec3> {
    if !context.mouse_camera().is_cutaway {
        return None;
    }
    let on_floor = context.on_plane(pixel, Vec3::Y * floor, Vec3::Y)?;
    let neighbours = Neighbours::attracting(context, on_floor, 0.0, None);
    neighbours.below.iter().find_map(|room| {
        let seen = context.on_plane(pixel, Vec3::Y * room.ceiling, Vec3::Y)?;
        let mut sides = room.sides.iter();
        let is_traced = sides.any(|side| side.is_within(seen.xz(), neighbours.reach));
        is_traced.then_some(seen)
    })
}

fn on_wall_of_storey(context: &ToolContext, floor: f32, own: Option<ObjectId>) -> Option<Vec3> {
    let world = context.magnet.world();
    let hit = context
        .mouse_camera()
        .pick(world, context.pointer.position)?;
    if !SurfacePoint::from(hit).is_wall() {
        return None;
    }
    let room = room_with_wall_at(context.document.level(), hit.point, own)?;
    is_on_storey(&room, floor).then_some(hit.point)
}

/// The room that a point is on a wall of, inside or outside. Of two that are stacked, the upper one
/// has the slab between them.
fn room_with_wall_at(level: &Level, position: Vec3, own: Option<ObjectId>) -> Option<RoomPlan> {
    let point = position.xz();
    let rooms = RoomPlan::near(level, point, ON_WALL, |id| Some(id) != own);
    rooms
        .into_iter()
        .filter(|room| (room.floor - room.walls..=room.roof).contains(&position.y))
        .filter(|room| {
            let reach = room.walls + ON_WALL;
            room.sides.iter().any(|side| side.is_within(point, reach))
        })
        .max_by(|a, b| a.floor.total_cmp(&b.floor))
}

/// The height of the floor that a wall stands on, or that a ceiling is over.
fn floor_under(context: &ToolContext, surface: SurfacePoint) -> f32 {
    if let Some(room) = room_with_wall_at(context.document.level(), surface.position, None) {
        return room.floor;
    }
    let origin = surface.position + surface.normal * WALL_CLEARANCE;
    let below = context.document.world().pick(origin, Vec3::NEG_Y);
    let grid = context.camera().storey.map_or(0.0, |storey| storey.floor);
    below.map_or(grid, |hit| hit.point.y)
}

/// How far above a point on a room's floor its ceiling is, and the floor of the storey over it.
pub(in crate::tools) fn storey_heights(level: &Level, position: Vec3) -> Vec<f32> {
    let mut heights = Vec::new();
    for room in RoomPlan::near(level, position.xz(), 0.0, |_| true) {
        let is_inside = (room.floor - TOLERANCE..room.ceiling).contains(&position.y);
        if is_inside && room.is_within(position.xz(), 0.0) {
            heights.extend([room.ceiling - position.y, room.roof - position.y]);
        }
    }
    heights
}

/// Whether the camera is inside the selected room. All that it sees is then selected, so a drag
/// there is meant as a box round furniture, and not as a move.
pub(in crate::tools) fn is_eye_in_selection(context: &ToolContext) -> bool {
    let eye = context.mouse_camera().eye.translation;
    let room = context.document.selected_room().and_then(RoomPlan::of);
    let holds_eye =
        |room: RoomPlan| (room.floor..room.ceiling).contains(&eye.y) && room.contains(eye.xz());
    !context.is_view_flat() && room.is_some_and(holds_eye)
}
