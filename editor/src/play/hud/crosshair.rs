//! The crosshair of a character that peeks out of cover.

use bevy_egui::egui::{Color32, Stroke, Vec2};
use parapet_runtime::movement::Mode;

use super::context::Hud;
use crate::play::colors::DARK_EDGE;

/// It marks what is aimed at within this many metres.
const RANGE: f32 = 100.0;
/// Each of its four strokes begins and ends this many points from its middle.
const INNER: f32 = 4.0;
const OUTER: f32 = 13.0;

pub(super) fn draw(hud: &Hud) {
    if !matches!(hud.state.mode, Mode::Cover(cover) if cover.peek.is_some()) {
        return;
    }
    let Some(at) = hud.canvas.project(hud.aimed_at(RANGE)) else {
        return;
    };
    for stroke in [
        Stroke::new(5.0, DARK_EDGE),
        Stroke::new(2.0, Color32::WHITE),
    ] {
        for direction in [Vec2::UP, Vec2::DOWN, Vec2::LEFT, Vec2::RIGHT] {
            let ends = [INNER, OUTER].map(|radius| at + direction * radius);
            hud.canvas.painter.line_segment(ends, stroke);
        }
    }
}
