//! The line that a character leaves.

use bevy_egui::egui::{Color32, Stroke};
use parapet_runtime::movement::State;
use parapet_runtime::world::World;

use super::hud::mode_color;
use crate::viewport::Canvas;

/// A trail has at most about this many pieces.
const PIECES: usize = 1500;
/// How strongly a piece shows when the level hides it.
const HIDDEN: f32 = 0.4;

/// The way of the feet, coloured by mode.
pub(crate) fn trail(canvas: &Canvas, world: &World, states: &[State], width: f32) {
    let points = Vec::from_iter(
        states
            .iter()
            .step_by(states.len() / PIECES + 1)
            .chain(states.last()),
    );
    let pieces = points.windows(2).map(|pair| {
        (
            pair[0].position,
            pair[1].position,
            mode_color(pair[1].mode.name()),
        )
    });
    let (seen, hidden): (Vec<_>, Vec<_>) = pieces
        .filter(|(from, to, _)| from != to)
        .partition(|(_, to, _)| canvas.lens.sees(world, *to));
    for (from, to, color) in hidden {
        canvas.line(
            from,
            to,
            Stroke::new(width / 2.0, color.gamma_multiply(HIDDEN)),
        );
    }
    seen.iter().for_each(|(from, to, _)| {
        canvas.line(
            *from,
            *to,
            Stroke::new(width + 2.0, Color32::from_black_alpha(150)),
        )
    });
    seen.iter()
        .for_each(|(from, to, color)| canvas.line(*from, *to, Stroke::new(width, *color)));
}
