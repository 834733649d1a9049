//! What the latest tick saw: its probes and their hits, with the velocity and the trail.

use bevy::prelude::Vec3;
use bevy_egui::egui::{Align2, Color32, Stroke};
use parapet_runtime::movement::Probe;

use super::context::{Column, Hud};
use crate::play::colors::mode_color;
use crate::viewport::Canvas;

/// The velocity's arrow is as long as the distance covered in this many seconds.
const VELOCITY_SECONDS: f32 = 0.25;
/// The length of the arrow for a hit's normal, in metres.
const NORMAL_LENGTH: f32 = 0.3;
const HIT_COLOR: Color32 = Color32::from_rgb(255, 80, 80);

pub(super) fn draw(hud: &Hud) {
    let canvas = &hud.canvas;
    let trail = &hud.play.trail;
    for (from, to) in trail.iter().zip(trail.iter().skip(1)) {
        canvas.line(from.feet, to.feet, Stroke::new(2.5, mode_color(to.mode)));
    }

    let probes = hud.character.probes.as_deref().unwrap_or_default();
    for probe in probes {
        draw_probe(canvas, probe);
    }

    // The latest tick's own state, which the probes belong to, and not the interpolated one.
    let state = &hud.character.state;
    if state.velocity != Vec3::ZERO {
        let center = state.center(hud.profile());
        let tip = center + state.velocity * VELOCITY_SECONDS;
        canvas.arrow(center, tip, Stroke::new(2.0, Color32::YELLOW));
    }

    let readout = format!(
        "tick {}\nposition {:.2}\nvelocity {:.2}\n{} probes",
        state.tick,
        state.position,
        state.velocity,
        probes.len()
    );
    // A fight has the top corner.
    let anchor = match hud.combat.duel {
        Some(_) => Align2::RIGHT_CENTER,
        None => Align2::RIGHT_TOP,
    };
    Column::new(hud, anchor).add(&readout, 12.0, Color32::WHITE);
}

fn draw_probe(canvas: &Canvas, probe: &Probe) {
    let stroke = Stroke::new(1.0, Color32::from_white_alpha(170));
    canvas.line(probe.from, probe.to, stroke);
    if let Some((point, normal)) = probe.hit {
        let tip = point + normal * NORMAL_LENGTH;
        canvas.dot(point, 3.0, HIT_COLOR);
        canvas.arrow(point, tip, Stroke::new(1.2, HIT_COLOR));
    }
}
