//! Picking cuts, and painting those that are selected or pointed at.
//!
//! A cut is picked by its outline or by the faces that it has made, so a click through a doorway
//! takes what is seen there. Only one that is selected is dragged by its whole body.

use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, Stroke};
use parapet_runtime::level::ObjectId;

use super::context::ToolContext;
use super::toolbox::Toolbox;
use crate::colors::SELECTED;
use crate::document::{BlockShape, Target};
use crate::viewport::Canvas;

pub(super) const HOVERED: Color32 = Color32::WHITE;
/// How near the mouse must be to an outline, in points. It is less than a handle's grip, so that
/// little of what is seen through an opening is lost.
const OUTLINE_GRIP: f32 = 4.0;
/// A cut is met even this many metres behind a surface, since its own face is flush with a wall.
const FLUSH: f32 = 0.02;
/// How opaque one face of a ghost is.
const GHOST_OPACITY: f32 = 0.25;
/// No more selected cuts than this are painted, so that a large selection stays quick.
const MOST_PAINTED: usize = 100;

/// The unlocked cut that a click at a pixel selects.
pub(super) fn cut_at(context: &ToolContext, pixel: Vec2) -> Option<ObjectId> {
    let document = &context.document;
    let by_reveal = || document.cut_that_made(&context.pick(pixel)?);
    let cut = outline_at(context, pixel).or_else(by_reveal)?;
    (!Target::from(cut).is_locked(document.level())).then_some(cut)
}

/// The cut with the nearest outline that is seen near a pixel.
fn outline_at(context: &ToolContext, pixel: Vec2) -> Option<ObjectId> {
    let camera = context.mouse_camera();
    let ray = camera.ray(pixel);
    let mut nearest = None;
    let mut least_distance = OUTLINE_GRIP;
    for (id, shape) in context.document.cuts() {
        let scale = camera.scale_at(shape.bounds.center());
        if !shape.is_near(ray, OUTLINE_GRIP * scale) {
            continue;
        }
        for &[from, to] in &shape.edges {
            let (direction, length) = (to - from).normalize_and_length();
            let along = context.along_axis(pixel, from, direction);
            let point = from + direction * along.unwrap_or(0.0).clamp(0.0, length);
            if let Some(drawn_at) = camera.project(point)
                && drawn_at.distance(pixel) < least_distance
                && camera.sees(context.document.world(), point)
            {
                least_distance = drawn_at.distance(pixel);
                nearest = Some(id);
            }
        }
    }
    nearest
}

/// Of the cuts that `counts` accepts, the first that the line of sight enters before it meets a
/// surface, with the point where it does.
fn body_at(
    context: &ToolContext,
    pixel: Vec2,
    counts: impl Fn(ObjectId) -> bool,
) -> Option<(ObjectId, Vec3)> {
    let camera = context.mouse_camera();
    let mut ray = camera.ray(pixel);
    let reach = context.pick(pixel).map_or(f32::MAX, |hit| hit.distance);
    // A section may pass through a cut, so the ray starts before that.
    let lead = camera.rect.height() * camera.scale_at(ray.origin);
    ray.origin -= ray.direction * lead;
    let (id, distance) = context
        .document
        .cuts()
        .filter(|(_, shape)| camera.is_worked_on(shape.bounds))
        .filter_map(|(id, shape)| Some((id, shape.entry(ray)?)))
        .filter(|(id, distance)| distance - lead <= reach + FLUSH && counts(*id))
        .min_by(|a, b| a.1.total_cmp(&b.1))?;
    Some((id, ray.get_point(distance)))
}

/// The door, window or other thin cut at a pixel, and where it is met.
pub(super) fn opening_at(context: &ToolContext, pixel: Vec2) -> Option<(ObjectId, Vec3)> {
    body_at(context, pixel, |id| context.document.is_opening(id))
}

/// The point of a selected cut at a pixel.
pub(super) fn selected_cut_at(context: &ToolContext, pixel: Vec2) -> Option<Vec3> {
    let is_selected = |id: ObjectId| context.document.selection().contains(&id.into());
    if let Some((_, point)) = body_at(context, pixel, is_selected) {
        return Some(point);
    }
    // The outline can be gripped from just outside the body.
    let id = cut_at(context, pixel).filter(|id| is_selected(*id))?;
    let center = context.document.cut(id)?.bounds.center();
    context.on_plane(pixel, center, context.mouse_camera().direction_to(center))
}

/// Fills the selected cuts, to show that they can be dragged, and lights up one that a click would
/// select.
pub(super) fn paint(context: ToolContext, toolbox: Res<Toolbox>) {
    let document = &context.document;
    let selected = document.selection().iter();
    let shapes = selected.filter_map(|target| document.cut(target.object));
    for shape in shapes.take(MOST_PAINTED) {
        paint_ghost(&context.canvas, shape, SELECTED.gamma_multiply(0.4));
    }
    let would_select = !toolbox.in_hand().is_temporary && !toolbox.is_dragging();
    if would_select
        && context.pointer.is_over
        && let Some(id) = cut_at(&context, context.pointer.position)
        && let Some(shape) = document.cut(id)
    {
        paint_edges(&context.canvas, shape, HOVERED);
    }
}

pub(super) fn paint_edges(canvas: &Canvas, shape: &BlockShape, color: Color32) {
    for &[from, to] in &shape.edges {
        canvas.line(from, to, Stroke::new(1.5, color));
    }
}

/// A shape as tinted glass, over everything.
pub(super) fn paint_ghost(canvas: &Canvas, shape: &BlockShape, color: Color32) {
    let fill = color.gamma_multiply(GHOST_OPACITY);
    // A mesh has no soft edges, which would show as seams between the triangles.
    let mut mesh = egui::Mesh::default();
    for triangle in &shape.triangles {
        if let [Some(a), Some(b), Some(c)] = triangle.map(|corner| canvas.project(corner)) {
            let first = mesh.vertices.len() as u32;
            for corner in [a, b, c] {
                mesh.colored_vertex(corner, fill);
            }
            mesh.add_triangle(first, first + 1, first + 2);
        }
    }
    canvas.painter.add(mesh);
    paint_edges(canvas, shape, color);
}
