//! Measuring between two points.

use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, Key, Stroke};
use parapet_runtime::world::{Bounds, World};

use super::context::ToolContext;
use super::tool::{Outcome, Tool, ToolMenu};
use crate::one_shot::run;
use crate::text::metres;
use crate::viewport::Canvas;

pub(super) static TOOL: Tool = Tool {
    name: "Ruler",
    label: "Ruler",
    key: Some(Key::M),
    menu: Some(ToolMenu::Arrange),
    hint: "Drag from one point to another  ·  The ends cling to corners and edges, \
           unless Ctrl is held  ·  Esc ends",
    is_temporary: true,
    update: |world| run(world, update),
    ..Tool::BLANK
};

/// An end goes to a corner or an edge of the level that is within this many points.
const MAGNET: f32 = 8.0;
/// Triangles whose normals agree within this cosine are one face, with no edge between them.
const SAME_FACE_COSINE: f32 = 0.999;
/// A line that is level or upright within this many metres is not split into its two parts.
const STRAIGHT: f32 = 0.005;

struct Measurement {
    from: Vec3,
    to: Vec3,
    /// Whether `to` still follows the mouse.
    is_dragged: bool,
}

/// An edge of a triangle.
struct Edge {
    segment: Segment3d,
    face_normal: Vec3,
}

fn update(context: ToolContext, mut measurement: Local<Option<Measurement>>) -> Outcome {
    let pointer = &context.pointer;
    if pointer.is_first_frame {
        *measurement = None;
    }
    if let Some(pixel) = pointer.drag_start {
        *measurement = end_at(&context, pixel).map(|from| Measurement {
            from,
            to: from,
            is_dragged: true,
        });
    }
    let Some(measurement) = measurement.as_mut() else {
        return Outcome::Used;
    };
    if measurement.is_dragged
        && let Some(end) = end_at(&context, pointer.position)
    {
        measurement.to = end;
    }
    measurement.is_dragged &= pointer.is_dragging;
    measurement.paint(&context.canvas);
    Outcome::Used
}

/// The point at a pixel, or a corner near it, or else an edge near it.
fn end_at(context: &ToolContext, pixel: Vec2) -> Option<Vec3> {
    let point = context.surface_or_grid(pixel)?.position;
    if context.snap.grid == 0.0 {
        return Some(point);
    }
    let reach = MAGNET * context.mouse_camera().scale_at(point);
    let creases = creases_near(context.document.world(), point, reach);
    let corners = creases.iter().flat_map(|crease| crease.vertices);
    let on_edges = creases.iter().map(|edge| edge.closest_point(Vec3::ZERO));
    let offset = shortest(corners, reach).or_else(|| shortest(on_edges, reach));
    Some(point + offset.unwrap_or_default())
}

fn shortest(offsets: impl Iterator<Item = Vec3>, limit: f32) -> Option<Vec3> {
    offsets
        .filter(|offset| offset.length() < limit)
        .min_by(|a, b| a.length().total_cmp(&b.length()))
}

/// The edges within reach of a point where the surface bends or ends, relative to that point.
fn creases_near(world: &World, point: Vec3, reach: f32) -> Vec<Segment3d> {
    let nearby = Bounds::around([Vec3::splat(-reach), Vec3::splat(reach)]);
    let mut edges = Vec::new();
    world.for_each_triangle(point, nearby, |triangle| {
        let [a, b, c] = triangle.corners;
        for (from, to) in [(a, b), (b, c), (c, a)] {
            let segment = Segment3d::new(from, to);
            if segment.closest_point(Vec3::ZERO).length() < reach {
                edges.push(Edge {
                    segment,
                    face_normal: triangle.normal,
                });
            }
        }
    });
    let creases = edges
        .iter()
        .filter(|edge| !edges.iter().any(|other| edge.joins_flush(other)));
    creases.map(|edge| edge.segment).collect()
}

impl Edge {
    /// Whether the two are the same seam across a flat face.
    fn joins_flush(&self, other: &Self) -> bool {
        other.segment == self.segment.reversed()
            && self.face_normal.dot(other.face_normal) > SAME_FACE_COSINE
    }
}

impl Measurement {
    fn paint(&self, canvas: &Canvas) {
        let Self { from, to, .. } = *self;
        let rise = (to.y - from.y).abs();
        let run = (to - from).xz().length();
        let mut text = metres(from.distance(to));
        if rise.min(run) > STRAIGHT {
            let below_the_higher = if from.y < to.y {
                to.with_y(from.y)
            } else {
                from.with_y(to.y)
            };
            let faint = Stroke::new(1.0, Color32::from_gray(200));
            canvas.line(from, below_the_higher, faint);
            canvas.line(to, below_the_higher, faint);
            text += &format!("   ({} across, {} up)", metres(run), metres(rise));
        }
        canvas.line(from, to, Stroke::new(4.0, Color32::from_black_alpha(140)));
        canvas.line(from, to, Stroke::new(2.0, Color32::WHITE));
        canvas.dot(from, 4.0, Color32::WHITE);
        canvas.dot(to, 4.0, Color32::WHITE);
        canvas.label(from.midpoint(to), egui::vec2(0.0, -28.0), &text);
    }
}
