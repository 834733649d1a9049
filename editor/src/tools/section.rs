//! The lines where the section plane cuts the level, which make a floor plan of it.

use std::collections::HashMap;

use bevy::prelude::*;
use bevy_egui::egui::{Color32, Stroke};
use parapet_runtime::world::World;

use super::context::ToolCanvas;
use crate::document::Document;
use crate::viewport::{Pane, ViewCamera};

/// More lines than this would slow the editor down, and the shortest are left out.
const MOST_LINES: usize = 8000;

/// The lines of the last frame, which are kept until the level or the plane moves.
#[derive(Default)]
pub(super) struct Outline {
    plane: Option<Plane>,
    revision: u64,
    lines: Vec<Segment3d>,
}

/// A plane that is square to an axis.
#[derive(Clone, Copy, PartialEq)]
struct Plane {
    axis: usize,
    /// In metres from the origin.
    offset: f32,
}

pub(super) fn paint(
    In(pane): In<Pane>,
    canvas: Res<ToolCanvas>,
    document: Res<Document>,
    mut outlines: Local<HashMap<Pane, Outline>>,
) {
    let Some(plane) = Plane::seen_by(&canvas.camera) else {
        return;
    };
    let outline = outlines.entry(pane).or_default();
    if outline.plane != Some(plane) || outline.revision != document.revision() {
        *outline = Outline {
            plane: Some(plane),
            revision: document.revision(),
            lines: plane.cut(document.world()),
        };
    }
    // In perspective a storey's cut only tops its walls, and should not draw the eye.
    let camera = &canvas.camera;
    let is_top_of_storey = camera.storey.is_some_and(|it| it.top == Some(plane.offset));
    let stroke = if is_top_of_storey && camera.ceiling.is_some() {
        Stroke::new(1.0, Color32::from_white_alpha(110))
    } else {
        Stroke::new(1.5, Color32::from_gray(245))
    };
    for line in &outline.lines {
        canvas.line(line.point1(), line.point2(), stroke);
    }
}

impl Plane {
    /// The cut that a camera looks through. From under a section, its lines would show through walls.
    fn seen_by(camera: &ViewCamera) -> Option<Self> {
        if camera.orthographic_height.is_none() {
            let offset = camera.ceiling_below_eye()?;
            return Some(Self { axis: 1, offset });
        }
        // An orthographic eye is on the cut, or else outside the level, where there are no lines.
        let axis = camera.eye.forward().abs().max_position();
        let offset = camera.eye.translation[axis];
        Some(Self { axis, offset })
    }

    fn cut(self, world: &World) -> Vec<Segment3d> {
        let mut lines = Vec::new();
        let mut slice = world.bounds();
        if slice.is_empty() {
            return lines;
        }
        slice.min[self.axis] = self.offset;
        slice.max[self.axis] = self.offset;
        world.for_each_triangle(Vec3::ZERO, slice, |triangle| {
            let [a, b, c] = triangle.corners;
            let edges = [(a, b), (b, c), (c, a)].into_iter();
            let mut ends = edges.filter_map(|(from, to)| self.crossing(from, to));
            if let (Some(first), Some(second)) = (ends.next(), ends.next()) {
                lines.push(Segment3d::new(first, second));
            }
        });
        lines.sort_by(|a, b| b.length_squared().total_cmp(&a.length_squared()));
        lines.truncate(MOST_LINES);
        lines
    }

    /// Where an edge passes through the plane.
    fn crossing(self, from: Vec3, to: Vec3) -> Option<Vec3> {
        let start = from[self.axis];
        let end = to[self.axis];
        if (start > self.offset) == (end > self.offset) {
            return None;
        }
        Some(from.lerp(to, (self.offset - start) / (end - start)))
    }
}
