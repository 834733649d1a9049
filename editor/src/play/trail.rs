//! The line that a character leaves.

use bevy::prelude::{Transform, Vec3};
use bevy_egui::egui::{Color32, Stroke};
use parapet_runtime::movement::State;

use super::colors::mode_color;
use crate::document::Document;
use crate::viewport::{Canvas, ViewCamera};

/// A longer trail skips states.
const MOST_SEGMENTS: usize = 1500;
/// Whether the level hides a segment takes a raycast. So many are cast on one frame.
const RAYS_PER_FRAME: usize = 96;
/// The opacity of a segment that the level hides.
const HIDDEN_OPACITY: f32 = 0.4;
/// A visible segment has a dark edge of this many points on each side.
const OUTLINE_WIDTH: f32 = 1.0;
const OUTLINE_COLOR: Color32 = Color32::from_black_alpha(150);

/// Draws trails, and remembers which of their segments are in sight. Keep one for each set of them.
#[derive(Default)]
pub(crate) struct Trails {
    /// For a view with perspective, and for one without, since a split viewport has both.
    sights: [Sight; 2],
}

/// What is known of which points a camera sees. It casts no ray while nothing changes, and after a
/// change catches up over a few frames.
#[derive(Default)]
struct Sight {
    question: Option<Question>,
    is_seen: Vec<bool>,
    /// The next point to look at, and how many have not been looked at since the last change.
    next: usize,
    stale: usize,
}

/// All that the answers depend on.
#[derive(Clone, Copy, PartialEq)]
struct Question {
    revision: u64,
    eye: Transform,
    ceiling: Option<f32>,
    is_cutaway: bool,
    /// Tells one set of points from another.
    sum_of_points: Vec3,
}

struct Segment {
    from: Vec3,
    to: Vec3,
    color: Color32,
}

impl Sight {
    fn update(&mut self, question: Question, points: &[Vec3], mut sees: impl FnMut(Vec3) -> bool) {
        if self.question.replace(question) != Some(question) {
            self.stale = points.len();
        }
        self.is_seen.resize(points.len(), true);
        for _ in 0..self.stale.min(points.len()).min(RAYS_PER_FRAME) {
            self.next = (self.next + 1) % points.len();
            self.is_seen[self.next] = sees(points[self.next]);
            self.stale -= 1;
        }
    }
}

impl Question {
    fn new(camera: &ViewCamera, revision: u64, points: &[Vec3]) -> Self {
        Self {
            revision,
            eye: camera.eye,
            ceiling: camera.ceiling,
            is_cutaway: camera.is_cutaway,
            sum_of_points: points.iter().sum(),
        }
    }
}

impl Trails {
    /// Draws the paths of the feet, `width` points wide and coloured by mode.
    pub fn draw(&mut self, canvas: &Canvas, document: &Document, paths: &[&[State]], width: f32) {
        let segments = segments_of(paths);
        let ends: Vec<Vec3> = segments.iter().map(|segment| segment.to).collect();
        let camera = &canvas.camera;
        let sight = &mut self.sights[usize::from(camera.orthographic_height.is_some())];
        let question = Question::new(camera, document.revision(), &ends);
        sight.update(question, &ends, |point| {
            camera.sees(document.world(), point)
        });
        if sight.stale > 0 {
            canvas.painter.ctx().request_repaint();
        }

        let mut visible = Vec::new();
        for (segment, is_seen) in segments.iter().zip(&sight.is_seen) {
            if *is_seen {
                visible.push(segment);
            } else {
                let faint = segment.color.gamma_multiply(HIDDEN_OPACITY);
                canvas.line(segment.from, segment.to, Stroke::new(width / 2.0, faint));
            }
        }
        // All the outlines go first, so that none covers the end of its neighbour.
        let outline = Stroke::new(width + 2.0 * OUTLINE_WIDTH, OUTLINE_COLOR);
        for segment in &visible {
            canvas.line(segment.from, segment.to, outline);
        }
        for segment in &visible {
            canvas.line(segment.from, segment.to, Stroke::new(width, segment.color));
        }
    }
}

fn segments_of(paths: &[&[State]]) -> Vec<Segment> {
    let step = paths.iter().map(|path| path.len()).sum::<usize>() / MOST_SEGMENTS + 1;
    let mut segments = Vec::new();
    for states in paths {
        let samples: Vec<&State> = states.iter().step_by(step).chain(states.last()).collect();
        for pair in samples
            .windows(2)
            .filter(|it| it[0].position != it[1].position)
        {
            segments.push(Segment {
                from: pair[0].position,
                to: pair[1].position,
                color: mode_color(pair[1].mode.info()),
            });
        }
    }
    segments
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_is_caught_up_with_a_few_rays_a_frame_and_then_none_are_cast() {
        let points: Vec<Vec3> = (0..MOST_SEGMENTS).map(|it| Vec3::X * it as f32).collect();
        let question = Question {
            revision: 1,
            eye: Transform::IDENTITY,
            ceiling: None,
            is_cutaway: false,
            sum_of_points: Vec3::ZERO,
        };
        let mut sight = Sight::default();
        let mut rays_by_frame = Vec::new();
        for _ in 0..20 {
            let mut rays = 0;
            sight.update(question, &points, |point| {
                rays += 1;
                point.x < 700.0
            });
            rays_by_frame.push(rays);
        }
        assert_eq!(rays_by_frame.iter().sum::<usize>(), points.len());
        assert_eq!(rays_by_frame.iter().max(), Some(&RAYS_PER_FRAME));
        assert_eq!(sight.is_seen.iter().filter(|it| **it).count(), 700);
    }
}
