//! The grappling hook: its rope, or a crosshair where it would go.

use bevy::prelude::Vec3;
use bevy_egui::egui::{Color32, Stroke};
use parapet_runtime::movement::{Grapple, Mode, hook_target};

use super::context::Hud;
use crate::play::colors::{ALERT, READY};

const ROPE_SEGMENTS: u32 = 16;
/// The middle of the rope hangs down by its slack, but by at most this many metres.
const MOST_SAG: f32 = 2.0;

pub(super) fn draw(hud: &Hud) {
    match &hud.state.mode {
        Mode::Grapple(rope) => draw_rope(hud, rope),
        Mode::Cover(_) => {}
        _ if hud.profile().grapple.enabled => draw_crosshair(hud),
        _ => {}
    }
}

fn draw_rope(hud: &Hud, rope: &Grapple) {
    let hand = hud.overhead(hud.state.position);
    let slack = rope.length - rope.anchor.distance(hud.state.center(hud.profile()));
    let sag = Vec3::NEG_Y * slack.clamp(0.0, MOST_SAG);
    let stroke = Stroke::new(2.5, Color32::WHITE.lerp_to_gamma(ALERT, rope.tension));
    let mut from = hand;
    for segment in 1..=ROPE_SEGMENTS {
        let share = segment as f32 / ROPE_SEGMENTS as f32;
        // A parabola, with no sag at the ends and all of it in the middle.
        let to = hand.lerp(rope.anchor, share) + sag * 4.0 * share * (1.0 - share);
        hud.canvas.line(from, to, stroke);
        from = to;
    }
    hud.canvas.dot(rope.anchor, 5.0, READY);
}

/// A large ring where the hook would hold, or else a small one at what is aimed at.
fn draw_crosshair(hud: &Hud) {
    let target = hook_target(&hud.state, &hud.character.input, hud.profile(), hud.world);
    match target {
        Some(target) => draw_ring(hud, target, 9.0, READY),
        None => draw_ring(hud, aimed_at(hud), 2.5, Color32::WHITE),
    }
}

/// The aim is from the character's eye, not the camera's, so it need not be the picture's middle.
fn aimed_at(hud: &Hud) -> Vec3 {
    let eye = hud.state.eye(hud.profile());
    let look = hud.character.input.look();
    let range = hud.profile().grapple.range();
    match hud.world.ray(eye, look, range) {
        Some(hit) => hit.point,
        None => eye + look * range,
    }
}

fn draw_ring(hud: &Hud, point: Vec3, radius: f32, color: Color32) {
    let Some(at) = hud.canvas.project(point) else {
        return;
    };
    let painter = &hud.canvas.painter;
    let outline = Stroke::new(3.5, Color32::from_black_alpha(110));
    painter.circle_stroke(at, radius, outline);
    painter.circle_stroke(at, radius, Stroke::new(1.8, color));
}
