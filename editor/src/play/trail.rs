//! The line that a character leaves.

use bevy::prelude::Vec3;
use bevy_egui::egui::{Color32, Stroke};
use parapet_runtime::movement::State;
use parapet_runtime::world::World;

use super::colors::mode_color;
use crate::viewport::Canvas;

/// A longer trail skips states, since each segment costs a raycast on each frame.
const MOST_SEGMENTS: usize = 1500;
/// The opacity of a segment that the level hides.
const HIDDEN_OPACITY: f32 = 0.4;
/// A visible segment has a dark edge of this many points on each side.
const OUTLINE_WIDTH: f32 = 1.0;
const OUTLINE_COLOR: Color32 = Color32::from_black_alpha(150);

struct Segment {
    from: Vec3,
    to: Vec3,
    color: Color32,
}

/// Draws the path of the feet, `width` points wide and coloured by mode.
pub(crate) fn trail(canvas: &Canvas, world: &World, states: &[State], width: f32) {
    let step = states.len() / MOST_SEGMENTS + 1;
    let samples: Vec<&State> = states.iter().step_by(step).chain(states.last()).collect();

    let mut visible = Vec::new();
    for pair in samples.windows(2) {
        let from = pair[0].position;
        let to = pair[1].position;
        if from == to {
            continue;
        }
        let color = mode_color(pair[1].mode.info());
        if canvas.camera.sees(world, to) {
            visible.push(Segment { from, to, color });
        } else {
            let faint = color.gamma_multiply(HIDDEN_OPACITY);
            canvas.line(from, to, Stroke::new(width / 2.0, faint));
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
