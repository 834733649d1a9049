//! The boxes around what is selected.

use bevy::prelude::*;
use bevy_egui::egui::{Color32, Stroke};
use parapet_runtime::level::edges_between_faces;

use super::context::ToolCanvas;
use crate::colors::SELECTED;
use crate::document::{Document, Frame, Target};
use crate::viewport::Canvas;

/// No more things than this get a box of their own, so that a large selection stays quick.
const MOST_BOXES: usize = 300;

#[derive(Resource, Default)]
pub(crate) struct ObjectBoxes {
    /// Whether every object has a box, selected or not.
    pub are_shown: bool,
}

pub(super) fn paint(canvas: Res<ToolCanvas>, document: Res<Document>, boxes: Res<ObjectBoxes>) {
    if boxes.are_shown {
        let faint = Stroke::new(1.0, Color32::from_white_alpha(110));
        for &id in document.level().objects.keys().take(MOST_BOXES) {
            canvas.outline(document.own_frame(id.into()).corners(), faint);
        }
    }
    let Some(whole) = document.frame() else {
        return;
    };
    let color = if document.can_change() {
        SELECTED
    } else {
        Color32::GRAY
    };
    // The picture outlines the meshes themselves, so their boxes keep quiet.
    let stroke = Stroke::new(1.0, color.gamma_multiply(0.55));
    if let Some(target) = document.selected() {
        paint_shape(&canvas, &document, target, stroke);
        paint_platform_path(&canvas, &document, target, whole);
        return;
    }
    canvas.outline(whole.corners(), Stroke::new(1.0, color.gamma_multiply(0.3)));
    for &target in document.selection().iter().take(MOST_BOXES) {
        let frame = document.own_frame(target);
        paint_shape(&canvas, &document, target, stroke);
        paint_platform_path(&canvas, &document, target, frame);
    }
}

/// Outlines a room or a shape with points by its own edges, and anything else by its box.
fn paint_shape(canvas: &Canvas, document: &Document, target: Target, stroke: Stroke) {
    let level = document.level();
    let object = level.objects.get(&target.object);
    let is_room = target.room(level).is_some();
    let Some(object) = object.filter(|object| is_room || !object.points().is_empty()) else {
        canvas.outline(document.own_frame(target).corners(), stroke);
        return;
    };
    let to_world = object.placement.transform();
    for ends in edges_between_faces(&object.shape_triangles()) {
        let [from, to] = ends.map(|end| to_world.transform_point3(end));
        canvas.line(from, to, stroke);
    }
}

/// Shows where a moving platform goes.
fn paint_platform_path(canvas: &Canvas, document: &Document, target: Target, frame: Frame) {
    let object = document.level().objects.get(&target.object);
    let Some(shuttle) = object.and_then(|object| object.motion.shuttle()) else {
        return;
    };
    let far_end = frame.corners().map(|corner| corner + shuttle.by);
    canvas.outline(far_end, Stroke::new(1.0, Color32::WHITE));
    let center = frame.center();
    let stroke = Stroke::new(1.5, Color32::WHITE);
    canvas.arrow(center, center + shuttle.by, stroke);
}
