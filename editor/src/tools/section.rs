//! The lines where the section plane cuts the level, which make a floor plan of it.

use bevy::prelude::*;
use bevy_egui::egui::{Color32, Stroke};

use crate::document::Document;
use crate::viewport::{Canvas, Orbit};

/// More lines than this would slow the editor down, and the shortest are left out.
const MOST_LINES: usize = 8000;

#[derive(Default)]
pub(super) struct Outline {
    /// The document's revision, and the plane's axis and place.
    made_for: Option<(u64, usize, f32)>,
    lines: Vec<[Vec3; 2]>,
}

impl Outline {
    pub fn show(&mut self, canvas: &Canvas, document: &Document, orbit: &Orbit) {
        let axis = orbit.section_axis();
        let Some(at) = orbit
            .section
            .map(|point| point[axis])
            .filter(|_| canvas.lens.flat.or(canvas.lens.ceiling).is_some())
        else {
            return;
        };
        let wanted = (document.revision(), axis, at);
        if self.made_for.replace(wanted) != Some(wanted) {
            self.cut(document, axis, at);
        }
        self.lines.iter().for_each(|[from, to]| {
            canvas.line(*from, *to, Stroke::new(1.5, Color32::from_gray(245)))
        });
    }

    fn cut(&mut self, document: &Document, axis: usize, at: f32) {
        let mut plane = document.world().bounds();
        self.lines.clear();
        if plane.is_empty() {
            return;
        }
        (plane.min[axis], plane.max[axis]) = (at, at);
        document
            .world()
            .for_each_triangle(Vec3::ZERO, plane, |triangle| {
                let [a, b, c] = triangle.corners;
                let crossing = [(a, b), (b, c), (c, a)]
                    .into_iter()
                    .filter(|(from, to)| (from[axis] > at) != (to[axis] > at));
                let mut ends = crossing
                    .map(|(from, to)| from.lerp(to, (at - from[axis]) / (to[axis] - from[axis])));
                self.lines
                    .extend(ends.next().zip(ends.next()).map(<[Vec3; 2]>::from));
            });
        self.lines.sort_by(|a, b| {
            b[0].distance_squared(b[1])
                .total_cmp(&a[0].distance_squared(a[1]))
        });
        self.lines.truncate(MOST_LINES);
    }
}
