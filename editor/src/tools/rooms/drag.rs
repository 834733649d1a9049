//! The room tool: one drag gives the inside of a room.

use bevy::prelude::*;
use bevy_egui::egui::Key;
use parapet_runtime::level::{Block, Object, Placement, Shape, limits};

use super::aim::{Aiming, paint_start};
use super::draft::Draft;
use super::joins::{Join, Neighbours, paint_joints};
use super::site::{Footing, NO_FLOOR_IN_VIEW, is_floor_edge_on};
use super::sizes::{Kind, LastSizes, Sizes, remember_selected};
use crate::document::{RoomSide, at_height, round_off};
use crate::icons;
use crate::one_shot::run;
use crate::tools::context::ToolContext;
use crate::tools::draw::round_to_thousandths;
use crate::tools::labels::{BELOW, paint_size};
use crate::tools::scale::{Resize, paint_handles};
use crate::tools::snap::Snap;
use crate::tools::tool::{Gesture, Outcome, Shelf, Tool, ToolMenu};

pub(crate) static TOOL: Tool = Tool {
    name: "Room tool",
    label: "Room",
    icon: icons::HOUSE_LINE,
    key: Some(Key::V),
    menu: Some(ToolMenu::Add),
    shelf: Some(Shelf::Rooms),
    hint: "Drag the floor of a room  ·  Begin or end at another room's wall to join it  ·  Esc ends",
    is_temporary: true,
    update: |world| run(world, update),
    every_frame: |world| run(world, remember_selected),
    reset: |world| world.insert_resource(LastSizes::default()),
    ..Tool::BLANK
};

/// A room's floor, square to axes that may be turned.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Rectangle {
    /// How far its axes are turned, in degrees.
    pub yaw: f32,
    /// Where the drag began and where it is, along those axes.
    pub corners: [Vec2; 2],
    pub floor: f32,
}

struct RoomDrag {
    start: Footing,
    end: Footing,
    /// That of the wall that the drag began at.
    yaw: f32,
    /// Before anything is typed.
    sizes: Sizes,
    draft: Draft,
}

/// The selected block keeps its handles, so that what was just drawn can be resized at once.
fn update(context: ToolContext, last: Res<LastSizes>) -> Outcome {
    let sizes = last.for_new(Kind::Room, context.document.profile());
    if let Some(pixel) = context.pointer.drag_start {
        if let Some(resize) = Resize::by_handle(&context, pixel) {
            return Outcome::began(resize);
        }
        return RoomDrag::begin(&context, pixel, sizes).map_or(Outcome::Used, Outcome::began);
    }
    let is_on_handle = paint_handles(&context);
    if !is_on_handle && context.pointer.is_over {
        paint_first_point(&context, Kind::Room, sizes);
    }
    Outcome::used_if(is_on_handle)
}

/// Marks where a room or an outline would begin.
pub(super) fn paint_first_point(context: &ToolContext, kind: Kind, sizes: Sizes) {
    let pixel = context.pointer.position;
    if let Some(footing) = Footing::first(context, pixel) {
        let aim = Aiming::new(context, kind, sizes, footing, None).aim();
        paint_start(context, &aim, kind);
    } else if is_floor_edge_on(context)
        && let Some(surface) = context.surface_or_grid(pixel)
    {
        let canvas = &context.canvas;
        canvas.label(surface.position, BELOW, NO_FLOOR_IN_VIEW);
    }
}

/// The smallest turn, in degrees, that makes the axes square to a side.
pub(super) fn yaw_along(side: RoomSide) -> f32 {
    let degrees = -side.direction().to_angle().to_degrees();
    // Adding zero turns −0 into 0.
    round_to_thousandths((degrees + 45.0).rem_euclid(90.0) - 45.0) + 0.0
}

impl Rectangle {
    pub fn between(from: Vec2, to: Vec2, yaw: f32, floor: f32) -> Self {
        let from_world = Vec2::from_angle(yaw.to_radians());
        Self {
            yaw,
            corners: [from, to].map(|corner| from_world.rotate(corner)),
            floor,
        }
    }

    /// Takes each side to a neighbour, and any other to the grid, unless its corner `is_exact`. The
    /// floor becomes that of the first neighbour that it meets.
    pub fn snapped(self, neighbours: &Neighbours, snap: &Snap, is_exact: [bool; 2]) -> Self {
        let mut snapped = self;
        let mut floor = None;
        for (corner, is_exact) in is_exact.into_iter().enumerate() {
            for axis in 0..2 {
                let value = &mut snapped.corners[corner][axis];
                if let Some(joint) = neighbours.joint_for(self.side(corner, axis)) {
                    *value += joint.shift * self.outward_sign(corner, axis);
                    if joint.guide.join != Join::InLine {
                        floor.get_or_insert(joint.guide.floor);
                    }
                } else if !is_exact {
                    *value = snap.length(*value);
                }
            }
        }
        snapped.floor = floor.unwrap_or(self.floor);
        snapped
    }

    pub fn size(&self) -> Vec2 {
        (self.corners[1] - self.corners[0]).abs()
    }

    pub fn room(&self, sizes: Sizes) -> Object {
        let size = round_off(at_height(self.size(), sizes.height));
        let mut block = Block::new(Shape::Box, size.min(Vec3::splat(*limits::SIZE.end())));
        block.purpose = Kind::Room.purpose(sizes);
        let center = self.in_world(self.corners[0].midpoint(self.corners[1]));
        let mut object = Object::block(block.label(), block);
        object.placement = Placement::at(round_off(at_height(center, self.floor)));
        object.placement.turn.y = self.yaw;
        object
    }

    fn in_world(&self, point: Vec2) -> Vec2 {
        Vec2::from_angle(-self.yaw.to_radians()).rotate(point)
    }

    fn outward_sign(&self, corner: usize, axis: usize) -> f32 {
        (self.corners[corner][axis] - self.corners[1 - corner][axis]).signum()
    }

    /// The side through a corner that faces along an axis, in the world.
    fn side(&self, corner: usize, axis: usize) -> RoomSide {
        let from = self.corners[corner];
        let mut to = self.corners[1 - corner];
        to[axis] = from[axis];
        RoomSide {
            from: self.in_world(from),
            to: self.in_world(to),
            outward: self.in_world(Vec2::AXES[axis] * self.outward_sign(corner, axis)),
        }
    }
}

impl RoomDrag {
    fn begin(context: &ToolContext, pixel: Vec2, sizes: Sizes) -> Option<Self> {
        let start = Footing::first(context, pixel)?;
        let aim = Aiming::new(context, Kind::Room, sizes, start, None).aim();
        Some(Self {
            start,
            end: start,
            yaw: aim.guide.map_or(0.0, |guide| yaw_along(guide.line)),
            sizes,
            draft: Draft::default(),
        })
    }

    /// None while the drag is along a line.
    fn room(&self, context: &ToolContext) -> Option<Object> {
        let Self { start, end, .. } = *self;
        let center = start.position().midpoint(end.position());
        let radius = center.distance(start.position());
        let neighbours = Neighbours::attracting(context, center, radius, self.draft.id)
            .with_walls(self.sizes.walls);
        let dragged = Rectangle::between(start.point, end.point, self.yaw, start.floor);
        let rectangle = dragged.snapped(&neighbours, &context.snap, [start.is_exact, end.is_exact]);

        let mut sizes = self.sizes;
        let typed = context.pointer.typed;
        if let Some(height) = typed.filter(|height| limits::SIZE.contains(height)) {
            sizes.height = height;
        }
        let has_area = rectangle.size().min_element() > context.snap.shortest_side() / 2.0;
        has_area.then(|| rectangle.room(sizes))
    }
}

impl Gesture for RoomDrag {
    fn update(&mut self, context: &mut ToolContext) -> bool {
        if self.draft.is_overtaken(&context.document) {
            return false;
        }
        if let Some(end) = Footing::next(context, self.start.floor, self.draft.id) {
            self.end = end;
        }
        let room = self.room(context);
        self.draft.show(context, room);
        if !context.pointer.is_dragging {
            context.document.commit();
        }
        context.pointer.is_dragging
    }

    fn paint(&self, context: &ToolContext) {
        if let Some(frame) = context.document.frame()
            && self.draft.id.is_some()
        {
            paint_joints(context);
            paint_size(context, frame);
        }
    }

    fn hint(&self) -> &'static str {
        "Let go to make the room  ·  Type its height  ·  Ctrl ignores the snap  ·  Esc cancels"
    }
}
