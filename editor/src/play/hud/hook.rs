//! The grappling hook: its rope, or a crosshair where it would go.

use bevy::prelude::Vec3;
use bevy_egui::egui::{Color32, Stroke};
use parapet_runtime::movement::{Grapple, Mode, Posture, hook_target};

use super::context::Hud;
use crate::play::colors::{ALERT, DARK_EDGE};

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
    let hand = hud.rope_hand(&Posture::from(&hud.state));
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
    hud.canvas.dot(rope.anchor, 6.5, DARK_EDGE);
    hud.canvas.dot(rope.anchor, 4.5, Color32::WHITE);
}

/// A large ring where the hook would hold, or else a small one at what is aimed at. Both are white
/// on black, since what holds the hook is tinted cyan.
fn draw_crosshair(hud: &Hud) {
    let target = hook_target(&hud.state, &hud.character.input, hud.profile(), hud.world);
    // In a fight the rifle has a crosshair of its own.
    if target.is_none() && hud.combat.duel.is_some() {
        return;
    }
    let point = target.unwrap_or_else(|| hud.aimed_at(hud.profile().grapple.range()));
    let Some(at) = hud.canvas.project(point) else {
        return;
    };
    let (radius, width) = if target.is_some() {
        (12.0, 2.5)
    } else {
        (2.5, 1.5)
    };
    let painter = &hud.canvas.painter;
    painter.circle_stroke(at, radius, Stroke::new(width + 2.5, DARK_EDGE));
    painter.circle_stroke(at, radius, Stroke::new(width, Color32::WHITE));
}
