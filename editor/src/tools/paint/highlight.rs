//! Showing which face a click would paint.

use std::collections::HashMap;

use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, Stroke};
use parapet_runtime::level::{Object, ObjectId, PlacedNode, Side};

use crate::colors::SELECTED;
use crate::document::{Document, PaintTarget, PointOnPrimitive, triangles_in_world};
use crate::tools::context::ToolContext;
use crate::viewport::{Canvas, position};

const FILL: Color32 = Color32::from_rgba_premultiplied(34, 34, 34, 34);
/// Wider than the outlines of rooms and of the selection, which it often lies on. In points.
const OUTLINE_WIDTH: f32 = 3.0;
/// Corners are matched to this many steps in a metre, since those of two blocks differ by rounding.
const CORNER_STEPS: f32 = 500.0;

/// The triangles of the target that was last pointed at.
#[derive(Default)]
pub(super) struct Highlight {
    made_for: Option<Subject>,
    triangles: Vec<[Vec3; 3]>,
}

#[derive(Clone, Copy, PartialEq)]
struct Subject {
    target: PaintTarget,
    /// The object whose model the mouse is on. For a cut that is the block that it cuts.
    pointed: ObjectId,
    revision: u64,
}

impl Highlight {
    pub fn paint(&mut self, context: &ToolContext, target: PaintTarget, pointed: ObjectId) {
        let subject = Subject {
            target,
            pointed,
            revision: context.document.revision(),
        };
        if self.made_for != Some(subject) {
            self.made_for = Some(subject);
            self.triangles = triangles_of(&context.document, subject);
        }
        let faces_eye = |triangle: &[Vec3; 3]| {
            let sight = context.camera().direction_to(triangle[0]);
            sight.dot(normal_of(*triangle)) < 0.0
        };
        let seen: Vec<[Vec3; 3]> = self.triangles.iter().copied().filter(faces_eye).collect();
        fill(&context.canvas, &seen);
        for [from, to] in border(&seen) {
            let stroke = Stroke::new(OUTLINE_WIDTH, SELECTED);
            context.canvas.line(from, to, stroke);
        }
    }
}

/// In the world, counter-clockwise from the front.
fn triangles_of(document: &Document, subject: Subject) -> Vec<[Vec3; 3]> {
    let level = document.level();
    let block = subject.target.block;
    let mut triangles = Vec::new();
    for (&id, object) in &level.objects {
        if id == block || id == subject.pointed || has_face_of(object, block) {
            for placed in level.placed_nodes_of(id) {
                add_triangles(document, &placed, subject.target, &mut triangles);
            }
        }
    }
    triangles
}

/// A wall between two rooms is in the model of only one.
fn has_face_of(object: &Object, owner: ObjectId) -> bool {
    let nodes = object.model().nodes.iter().take(1);
    let meshes = nodes.filter_map(|node| node.mesh.as_ref());
    let mut primitives = meshes.flat_map(|mesh| &mesh.primitives);
    primitives.any(|part| {
        part.face()
            .is_some_and(|face| object.owner_of(face) == Some(owner))
    })
}

fn add_triangles(
    document: &Document,
    placed: &PlacedNode,
    target: PaintTarget,
    triangles: &mut Vec<[Vec3; 3]>,
) {
    let block = document.level().objects.get(&target.block);
    let is_cut = block
        .and_then(Object::as_block)
        .is_some_and(|it| it.is_cut());
    for (primitive, part) in placed.primitives().iter().enumerate() {
        // Finding the cut that made a face is slow, and needless unless the target is a cut.
        if part.face().is_some_and(|face| face.side == Side::Reveal) != is_cut {
            continue;
        }
        for corners in triangles_in_world(part, placed.transform) {
            let middle = PointOnPrimitive {
                node: placed.id,
                primitive,
                point: corners.iter().sum::<Vec3>() / 3.0,
                normal: normal_of(corners),
            };
            let is_painted = document
                .paint_target_at(middle)
                .is_some_and(|found| found == target || PaintTarget::whole(found.block) == target);
            if is_painted {
                triangles.push(corners);
            }
        }
    }
}

fn normal_of([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a).normalize_or_zero()
}

fn edges_of([a, b, c]: [Vec3; 3]) -> [[Vec3; 2]; 3] {
    [[a, b], [b, c], [c, a]]
}

fn fill(canvas: &Canvas, triangles: &[[Vec3; 3]]) {
    let mut mesh = egui::Mesh::default();
    for triangle in triangles {
        // What is left of its edges in front of the eye goes round what is left of it.
        let first = mesh.vertices.len() as u32;
        for [from, to] in edges_of(*triangle) {
            for end in canvas.camera.project_line(from, to).into_iter().flatten() {
                mesh.colored_vertex(position(end), FILL);
            }
        }
        for last in first + 2..mesh.vertices.len() as u32 {
            mesh.add_triangle(first, last - 1, last);
        }
    }
    canvas.painter.add(mesh);
}

/// The edges that only one of the triangles has.
fn border(triangles: &[[Vec3; 3]]) -> impl Iterator<Item = [Vec3; 2]> {
    let mut unmatched = HashMap::new();
    for edge in triangles.iter().copied().flat_map(edges_of) {
        let [from, to] = edge.map(|corner| (corner * CORNER_STEPS).round().as_ivec3());
        if unmatched.remove(&[to, from]).is_none() {
            unmatched.insert([from, to], edge);
        }
    }
    unmatched.into_values()
}
