//! Selecting by a click or by a box. Every tool does that where it has no other use for the mouse.

use bevy::prelude::*;
use bevy_egui::egui::{self, Key, Stroke};
use parapet_runtime::level::NodeId;
use parapet_runtime::world::{Bounds, Hit};

use super::context::ToolContext;
use super::cursor::Cursor;
use super::cut_outlines::cut_at;
use super::pins::Pins;
use super::rooms::with_point_handles;
use super::tool::{Gesture, Outcome, Tool, ToolMenu};
use crate::colors::SELECTED;
use crate::document::{Selection, Target};
use crate::icons;
use crate::viewport::position;

pub(super) static TOOL: Tool = Tool {
    name: "Select tool",
    label: "Select",
    icon: icons::CURSOR,
    key: Some(Key::Q),
    menu: Some(ToolMenu::Arrange),
    hint: "Click to select, with Shift to add  ·  Drag a box around things  ·  \
           Double-click to go into a group",
    explains_surfaces: true,
    update: |world| with_point_handles(world, |_| Outcome::Ignored),
    ..Tool::BLANK
};

/// A box that is being dragged.
pub(super) struct Marquee {
    /// The pixel where the drag began.
    pub corner: Vec2,
}

/// On a click, selects what is under the mouse and notes the face or material there.
pub(super) fn select_under_mouse(
    mut context: ToolContext,
    pins: Res<Pins>,
    mut cursor: ResMut<Cursor>,
) {
    if !context.pointer.clicked {
        return;
    }
    let level = context.document.level();
    let (pointed, hit) = under_mouse(&context, &pins, |target| !target.is_locked(level));
    let pointer = &context.pointer;
    let document = &mut context.document;
    let picked = match pointed {
        None => Selection::new(),
        Some(target) if pointer.double_clicked && !pointer.shift => document.picked_within(target),
        Some(target) => document.picked_with(target),
    };
    if pointer.shift {
        document.toggle(picked);
    } else {
        document.select(picked);
    }
    cursor.clicked_part = hit.and_then(|hit| document.part_at(&hit));
}

/// A right click is about the selection if it is on that, and otherwise selects as a click does.
pub(super) fn select_for_menu(
    mut context: ToolContext,
    pins: Res<Pins>,
    mut cursor: ResMut<Cursor>,
) {
    let level = context.document.level();
    let (pointed, _) = under_mouse(&context, &pins, |target| !target.is_locked(level));
    let document = &mut context.document;
    let picked = pointed.map(|target| document.picked_with(target));
    let picked = picked.unwrap_or_default();
    if picked.is_empty() || !picked.is_subset(document.selection()) {
        document.select(picked);
    }
    cursor.asks_for_menu = true;
}

/// The topmost thing under the mouse that is `wanted`, with the surface there unless it is a pin or
/// a cut.
pub(super) fn under_mouse(
    context: &ToolContext,
    pins: &Pins,
    is_wanted: impl Fn(Target) -> bool,
) -> (Option<Target>, Option<Hit>) {
    let pixel = context.pointer.position;
    let camera = context.camera();
    let cut = cut_at(context, pixel).map(Target::from);
    let pin = pins
        .under(pixel)
        .chain(cut)
        .find(|target| is_wanted(*target));
    if pin.is_some() {
        return (pin, None);
    }
    let world = context.document.world();
    let hit = camera.pick_among(world, pixel, |node: NodeId| is_wanted(node.into()));
    let ray = camera.ray(pixel);
    let reach = hit.map_or(f32::MAX, |hit| hit.point.distance(ray.origin));
    if let Some(entity) = pins.body_along(ray, reach).filter(|it| is_wanted(*it)) {
        return (Some(entity), None);
    }
    let seen = hit.map(|hit| context.document.target_at(&hit));
    (seen.filter(|target| is_wanted(*target)), hit)
}

impl Marquee {
    /// What lies wholly within the box, so that the floor behind it is left alone.
    fn contents(&self, context: &ToolContext) -> Selection {
        let document = &context.document;
        let mut found = Selection::new();
        for (id, object) in document.scope().objects(document.level()) {
            if object.hidden || object.locked {
                continue;
            }
            if self.encloses(context, id.into()) {
                found.insert(id.into());
                continue;
            }
            // An import that is the whole level is selected piece by piece.
            if !document.is_scenery(id.into()) {
                continue;
            }
            for placed in document.level().placed_nodes_of(id) {
                if placed.node.mesh.is_some() && self.encloses(context, placed.id.into()) {
                    found.insert(placed.id.into());
                }
            }
        }
        document.with_groups(found)
    }

    fn encloses(&self, context: &ToolContext, target: Target) -> bool {
        let area = Rect::from_corners(self.corner, context.pointer.position);
        let corners = context.document.own_frame(target).corners();
        let camera = context.camera();
        let is_inside = corners.into_iter().all(|corner| {
            let pixel = camera.project(corner);
            pixel.is_some_and(|pixel| area.contains(pixel))
        });
        is_inside && camera.is_worked_on(Bounds::around(corners))
    }
}

impl Gesture for Marquee {
    fn update(&mut self, context: &mut ToolContext) -> bool {
        if context.pointer.is_dragging {
            return true;
        }
        let mut selection = self.contents(context);
        if context.pointer.shift {
            selection.extend(context.document.selection());
        }
        context.document.select(selection);
        false
    }

    fn paint(&self, context: &ToolContext) {
        if context.pointer.elsewhere.is_some() {
            return;
        }
        let mouse = position(context.pointer.position);
        context.canvas.painter.rect(
            egui::Rect::from_two_pos(position(self.corner), mouse),
            0.0,
            SELECTED.gamma_multiply(0.12),
            Stroke::new(1.0, SELECTED),
            egui::StrokeKind::Inside,
        );
    }

    fn hint(&self) -> &'static str {
        "Selects what is wholly inside  ·  Shift adds  ·  Esc cancels"
    }
}
