//! Putting down markers, models and ready-made blocks, each with one click.

use bevy::math::Affine3A;
use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, Stroke};

use super::context::ToolContext;
use super::cursor::{Cursor, SurfacePoint};
use super::pointer::PointerState;
use super::stamp::Stamp;
use super::targets::{Aiming, is_near_handle};
use super::tool::{Outcome, Tool};
use crate::one_shot::run;

pub(crate) static TOOL: Tool = Tool {
    name: "Place tool",
    hint: "Click to place one  ·  T turns it by 90°  ·  Esc ends",
    is_temporary: true,
    update: |world| run(world, update),
    every_frame: |world| run(world, end_drag),
    reset: |world| world.insert_resource(Held::default()),
    ..Tool::BLANK
};

/// The arrow that shows which way the stamp faces, in points.
const ARROW_LENGTH: f32 = 45.0;
/// A selection within this many metres of the stamp is the copy that was just put down.
const SAME_PLACE: f32 = 0.01;

/// What the tool puts down.
#[derive(Resource, Default)]
pub(crate) struct Held {
    pub stamp: Option<Stamp>,
    /// Whether it is being dragged in from a panel, so that letting go puts it down.
    pub is_dragged_in: bool,
}

fn update(mut context: ToolContext, cursor: Res<Cursor>, held: Res<Held>) -> Outcome {
    let is_dropped = context.pointer.released_anywhere && held.is_dragged_in;
    let point = cursor.point.filter(|_| context.pointer.is_over);
    let Some(stamp) = &held.stamp else {
        return Outcome::Used;
    };
    let Some((point, transform)) = destination(&context, stamp, point) else {
        return Outcome::Used;
    };
    paint_preview(&context, stamp, point, transform);
    if context.pointer.released || is_dropped {
        stamp.put_by(transform, &mut context.document);
        if let Some(aiming) = Aiming::after_placing(&context.document) {
            return Outcome::began(aiming);
        }
        // A drop means one copy, and most levels want one start.
        if is_dropped || stamp.is_start() {
            return Outcome::Finished;
        }
    }
    Outcome::Used
}

/// The point that a stamp is put at, and the transform that takes it there. A vertex or an edge
/// near the mouse is marked, and gets a corner of the stamp.
fn destination(
    context: &ToolContext,
    stamp: &Stamp,
    pointed: Option<SurfacePoint>,
) -> Option<(Vec3, Affine3A)> {
    let mouse = context.pointer.position;
    if context.pointer.is_over
        && let Some(snapped) = context.vertex_or_edge(mouse)
    {
        snapped.paint(&context.canvas);
        let point = snapped.position;
        // The stamp stands on the side that the mouse is on.
        let beside = context.on_plane(mouse, point, context.grid_normal());
        let toward = beside.map_or(snapped.normal, |beside| beside - point);
        return Some((point, stamp.cornered(point, toward, &context.magnet)));
    }
    let surface = pointed?;
    let transform = stamp.transform(surface, context.snap.grid, &context.document);
    Some((surface.position, transform))
}

/// The button may come up while the model is still being read, before the tool is in hand.
fn end_drag(pointer: Res<PointerState>, mut held: ResMut<Held>) {
    if pointer.released_anywhere {
        held.is_dragged_in = false;
    }
}

fn paint_preview(context: &ToolContext, stamp: &Stamp, point: Vec3, transform: Affine3A) {
    let canvas = &context.canvas;
    let frame = stamp.transformed_frame(transform);
    let origin = Vec3::from(frame.space.translation);
    let stroke = Stroke::new(1.5, Color32::WHITE);
    canvas.outline(frame.corners(), stroke);
    canvas.line(point, origin, Stroke::new(1.0, Color32::GRAY));
    let forward = Vec3::NEG_Z * ARROW_LENGTH * context.camera().scale_at(origin);
    canvas.arrow(origin, frame.space.transform_point3(forward), stroke);

    // One that has just been put here may have a label of its own.
    let selected = context.document.frame();
    let is_just_placed =
        selected.is_some_and(|placed| placed.center().distance(frame.center()) <= SAME_PLACE);
    if !is_just_placed && !is_near_handle(context) {
        let text = format!("Click to place: {}", stamp.name());
        canvas.label(point, egui::vec2(0.0, 34.0), &text);
    }
}
