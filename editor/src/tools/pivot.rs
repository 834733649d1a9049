//! Moving the point that the selection is turned, scaled and mirrored about.

use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, Stroke};

use super::context::{ToolCanvas, ToolContext};
use super::tool::{Outcome, Tool};
use crate::colors::SELECTED;
use crate::document::Document;
use crate::one_shot::run;
use crate::viewport::Canvas;

pub(crate) static TOOL: Tool = Tool {
    name: "Move the pivot",
    hint: "Click where the selection is to turn and scale about  ·  Shift+U snaps to vertices  ·  \
           Esc ends",
    is_temporary: true,
    update: |world| run(world, update),
    every_frame: |world| run(world, paint_moved_pivot),
    ..Tool::BLANK
};

/// Of the ring that marks a pivot, in points.
const RING_RADIUS: f32 = 8.0;
/// The four ticks of the mark reach from the ring to this many points from its middle.
const TICK_END: f32 = 13.0;

fn update(mut context: ToolContext) -> Outcome {
    let Some(pivot) = context.document.pivot() else {
        return Outcome::Finished;
    };
    let pointed = context.snapped_point(context.pointer.position);
    let Some(mut point) = pointed.filter(|_| context.pointer.is_over) else {
        return Outcome::Used;
    };
    if context.is_view_flat() {
        // Depth can't be seen there, so it is kept.
        point.position += (pivot - point.position).project_onto(context.grid_normal());
    }
    paint_mark(&context.canvas, point.position, Color32::WHITE);
    point.paint(&context.canvas);
    if !context.pointer.released {
        return Outcome::Used;
    }
    context.document.move_pivot(Some(point.position));
    Outcome::Finished
}

fn paint_moved_pivot(canvas: Res<ToolCanvas>, document: Res<Document>) {
    if let Some(pivot) = document.moved_pivot() {
        paint_mark(&canvas, pivot, SELECTED);
    }
}

fn paint_mark(canvas: &Canvas, at: Vec3, color: Color32) {
    let Some(center) = canvas.project(at) else {
        return;
    };
    let shadow = Stroke::new(3.5, Color32::from_black_alpha(150));
    for stroke in [shadow, Stroke::new(1.5, color)] {
        canvas.painter.circle_stroke(center, RING_RADIUS, stroke);
        for way in [egui::Vec2::X, egui::Vec2::Y, -egui::Vec2::X, -egui::Vec2::Y] {
            let tick = [center + way * RING_RADIUS, center + way * TICK_END];
            canvas.painter.line_segment(tick, stroke);
        }
    }
}
