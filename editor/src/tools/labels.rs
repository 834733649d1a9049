//! Lengths, written in the viewport.

use bevy::prelude::*;
use bevy_egui::egui;

use super::context::ToolContext;
use crate::document::Frame;
use crate::text::metres;

/// A length under this many metres would be written as 0.
pub(super) const NEGLIGIBLE: f32 = 5e-4;
/// Where a label goes that is about the point above it, in points.
pub(super) const BELOW: egui::Vec2 = egui::vec2(0.0, 26.0);
/// The bottom corners among [`Frame::corners`], whose index has a bit for each axis.
const BOTTOM_CORNERS: [usize; 4] = [0b000, 0b001, 0b100, 0b101];
/// Half the width of a letter, in points.
const HALF_LETTER: f32 = 3.2;

/// Writes a box's three lengths on the edges at its nearest bottom corner.
pub(super) fn paint_size(context: &ToolContext, frame: Frame) {
    let corners = frame.corners();
    let sight = context.camera().direction_to(frame.center());
    let nearest = BOTTOM_CORNERS
        .into_iter()
        .min_by(|a, b| corners[*a].dot(sight).total_cmp(&corners[*b].dot(sight)))
        .unwrap_or_default();
    paint_edge_length(context, frame, 0, nearest);
    paint_edge_length(context, frame, 2, nearest);
    // The height goes on the next edge along, where it hides neither the others nor the faces.
    paint_edge_length(context, frame, 1, nearest ^ 0b001);
}

/// Labels the edge that runs along an axis from a corner.
fn paint_edge_length(context: &ToolContext, frame: Frame, axis: usize, corner: usize) {
    let length = frame.bounds.size()[axis];
    let corners = frame.corners();
    let middle = corners[corner].midpoint(corners[corner ^ (1 << axis)]);
    let direction = frame.space.transform_vector3(Vec3::AXES[axis]);
    if length <= NEGLIGIBLE || context.is_end_on(middle, direction) {
        return;
    }
    let mut text = metres(length);
    if axis == 1
        && let Some(name) = context.snap.name_of_height(length)
    {
        text += &format!(", {name}");
    }
    let canvas = &context.canvas;
    let outward = match (canvas.project(middle), canvas.project(frame.center())) {
        (Some(edge), Some(center)) => (edge - center).normalized(),
        _ => egui::Vec2::ZERO,
    };
    let clearance = egui::vec2(14.0 + HALF_LETTER * text.len() as f32, 20.0);
    canvas.label(middle, outward * clearance, &text);
}
