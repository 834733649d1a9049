//! What the latest tick saw: its probes and their hits, with the velocity and the trail.

use bevy::prelude::Vec3;
use bevy_egui::egui::{Align2, Color32, Stroke};
use parapet_runtime::plugin::Character;

use super::Play;
use super::hud::mode_color;
use crate::viewport::Canvas;

/// The velocity is drawn as the way that it covers in this many seconds.
const VELOCITY_SECONDS: f32 = 0.25;
const NORMAL_LENGTH: f32 = 0.3;
const HIT: Color32 = Color32::from_rgb(255, 80, 80);

pub(super) fn draw(canvas: &Canvas, play: &Play, character: &Character) {
    let (state, probes) = (
        &character.state,
        character.probes.as_deref().unwrap_or_default(),
    );
    for ((from, _), (to, mode)) in play.trail.iter().zip(play.trail.iter().skip(1)) {
        canvas.line(*from, *to, Stroke::new(2.5, mode_color(mode)));
    }
    for probe in probes {
        canvas.line(
            probe.from,
            probe.to,
            Stroke::new(1.0, Color32::from_white_alpha(170)),
        );
        if let Some((point, normal)) = probe.hit {
            canvas.dot(point, 3.0, HIT);
            canvas.arrow(point, point + normal * NORMAL_LENGTH, Stroke::new(1.2, HIT));
        }
    }
    let center = state.center(&character.profile);
    if state.velocity != Vec3::ZERO {
        canvas.arrow(
            center,
            center + state.velocity * VELOCITY_SECONDS,
            Stroke::new(2.0, Color32::YELLOW),
        );
    }
    let facts = format!(
        "tick {}\nposition {:.2}\nvelocity {:.2}\n{} probes",
        state.tick,
        state.position,
        state.velocity,
        probes.len()
    );
    canvas.plate(
        canvas.painter.clip_rect().shrink(10.0).right_top(),
        Align2::RIGHT_TOP,
        &facts,
        12.0,
        Color32::WHITE,
    );
}
