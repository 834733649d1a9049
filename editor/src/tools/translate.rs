//! Moving the selection: along an arrow, or by dragging the thing itself.

use bevy::math::Affine3A;
use bevy::prelude::*;
use bevy_egui::egui::{Color32, Key, Stroke};

use super::context::ToolContext;
use super::handles::{GRIP, axis_stroke, nearest_in_reach};
use super::labels::{BELOW, NEGLIGIBLE};
use super::stamp::rest_on;
use super::tool::{Gesture, Outcome, Tool, ToolMenu};
use crate::document::Frame;
use crate::one_shot::run;
use crate::text::metres;

pub(super) static TOOL: Tool = Tool {
    name: "Move tool",
    label: "Move",
    key: Some(Key::W),
    menu: Some(ToolMenu::Arrange),
    hint: "Right-drag and {fly} to fly  ·  Middle-drag to orbit, with Shift to pan  ·  \
           B draws  ·  F1 for all keys",
    explains_surfaces: true,
    update: |world| run(world, update),
    ..Tool::BLANK
};

/// From the pivot to an arrow's tail, in points. It leaves room to grab the pivot's dot.
const ARROW_TAIL: f32 = 2.0 * GRIP;
/// From the pivot to an arrow's tip, in points.
const ARROW_TIP: f32 = 80.0;

struct Arrow {
    axis: usize,
    tail: Vec3,
    tip: Vec3,
}

struct Translation {
    /// The selection's box before the drag.
    frame: Frame,
    /// The arrow, or `None` for the thing itself.
    axis: Option<usize>,
    grabbed: Vec3,
    offset: Vec3,
}

fn update(context: ToolContext) -> Outcome {
    if let Some(pixel) = context.pointer.drag_start
        && let Some(translation) = Translation::begin(&context, pixel)
    {
        return Outcome::began(translation);
    }
    let hovered = arrow_at(&context, context.pointer.position).filter(|_| context.pointer.is_over);
    paint_arrows(&context, hovered);
    Outcome::used_if(hovered.is_some())
}

/// Those that can be dragged from this point of view.
fn arrows(context: &ToolContext) -> Vec<Arrow> {
    let Some(frame) = context.editable_frame() else {
        return Vec::new();
    };
    let pivot = frame.center();
    let metres_per_point = context.camera().scale_at(pivot);
    let mut arrows = Vec::new();
    for (axis, direction) in Vec3::AXES.into_iter().enumerate() {
        if !context.is_end_on(pivot, direction) {
            arrows.push(Arrow {
                axis,
                tail: pivot + direction * metres_per_point * ARROW_TAIL,
                tip: pivot + direction * metres_per_point * ARROW_TIP,
            });
        }
    }
    arrows
}

/// The axis of the arrow at a pixel.
fn arrow_at(context: &ToolContext, pixel: Vec2) -> Option<usize> {
    nearest_in_reach(arrows(context).iter().map(|arrow| {
        let distance = context.distance_to_line(pixel, arrow.tail, arrow.tip);
        (arrow.axis, distance)
    }))
}

fn paint_arrows(context: &ToolContext, hovered_axis: Option<usize>) {
    for arrow in arrows(context) {
        let stroke = axis_stroke(arrow.axis, hovered_axis);
        context.canvas.arrow(arrow.tail, arrow.tip, stroke);
    }
    if let Some(frame) = context.editable_frame() {
        context.canvas.dot(frame.center(), 3.5, Color32::WHITE);
    }
}

impl Translation {
    /// Grabs an arrow, the dot at the pivot, or a selected surface.
    fn begin(context: &ToolContext, pixel: Vec2) -> Option<Self> {
        let frame = context.editable_frame()?;
        let pivot = frame.center();
        let axis = arrow_at(context, pixel);
        let dot = context.camera().project(pivot);
        let grabbed = if let Some(axis) = axis {
            let direction = Vec3::AXES[axis];
            pivot + direction * context.along_axis(pixel, pivot, direction)?
        } else if dot.is_some_and(|dot| dot.distance(pixel) <= GRIP) {
            context.on_plane(pixel, pivot, context.grid_normal())?
        } else {
            let hit = context.pick(pixel)?;
            if !context.document.is_selected(hit.node) {
                return None;
            }
            hit.point
        };
        Some(Self {
            frame,
            axis,
            grabbed,
            offset: Vec3::ZERO,
        })
    }

    /// The offset that the mouse or the keys ask for.
    fn wanted_offset(&self, context: &ToolContext) -> Option<Vec3> {
        let mouse = context.pointer.position;
        if let Some(axis) = self.axis {
            let direction = Vec3::AXES[axis];
            if let Some(typed) = context.pointer.typed {
                return Some(direction * typed);
            }
            let distance = context.along_axis(mouse, self.grabbed, direction)?;
            return Some(direction * context.snap.length(distance));
        }
        if context.snap.to_surfaces {
            let document = &context.document;
            let is_other = |node| !document.is_selected(node);
            let camera = context.mouse_camera();
            if let Some(hit) = camera.pick_among(document.world(), mouse, is_other) {
                return Some(rest_on(self.frame, hit.into(), context.snap.grid));
            }
        }
        let target = context.on_plane(mouse, self.grabbed, context.grid_normal())?;
        Some(context.snap.vector(target - self.grabbed))
    }
}

impl Gesture for Translation {
    fn update(&mut self, context: &mut ToolContext) -> bool {
        let offset = self.wanted_offset(context).unwrap_or(self.offset);
        let transform = Affine3A::from_translation(offset);
        let document = &mut context.document;
        if offset != self.offset {
            self.offset = offset;
            document.preview("moving", |edit| edit.transform(transform));
        }
        if !context.pointer.is_dragging {
            document.commit_transform(transform);
        }
        context.pointer.is_dragging
    }

    fn paint(&self, context: &ToolContext) {
        paint_arrows(context, self.axis);
        let from = self.frame.center();
        let to = from + self.offset;
        let stroke = Stroke::new(1.0, Color32::WHITE);
        context.canvas.line(from, to, stroke);

        let mut distances = Vec::new();
        for (name, distance) in ["X", "Y", "Z"].into_iter().zip(self.offset.to_array()) {
            if distance.abs() > NEGLIGIBLE {
                distances.push(format!("{name} {}", metres(distance)));
            }
        }
        if !distances.is_empty() {
            context.canvas.label(to, BELOW, &distances.join("   "));
        }
    }

    fn hint(&self) -> &'static str {
        "Ctrl ignores the snap  ·  On an arrow, type a distance and Enter  ·  Esc cancels"
    }
}
