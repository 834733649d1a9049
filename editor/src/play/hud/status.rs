//! The character's mode, speed and cooldowns, and notes on pause, slow motion and replays.

use bevy::prelude::Vec3Swizzles;
use bevy_egui::egui::{Align2, Color32, Rect, vec2};
use parapet_runtime::movement::Mode;

use super::context::{Column, Hud};
use crate::play::colors::{ALERT, COVER, READY, mode_color};

/// The thickness of a meter's bar, in points.
const BAR_HEIGHT: f32 = 2.0;
/// In seconds. A profile may give the dash no cooldown, and the meter divides by it.
const LEAST_COOLDOWN: f32 = 1e-3;

/// The column at the top left.
pub(super) fn draw_character(hud: &Hud) {
    let state = &hud.state;
    let profile = hud.profile();
    let mut column = Column::new(hud, Align2::LEFT_TOP);
    let color = match state.mode {
        Mode::Cover(_) => COVER,
        mode => mode_color(mode.info()),
    };
    column.add(&state.mode_label(), 20.0, color);
    let speed = match state.mode {
        Mode::Ladder(_) | Mode::Zipline(_) => state.velocity.length(),
        _ => state.velocity.xz().length(),
    };
    column.add(&format!("{speed:.1} m/s"), 14.0, Color32::WHITE);

    if profile.dash.enabled {
        let charge = if state.air_dash_spent {
            0.0
        } else {
            1.0 - state.dash_cooldown / profile.dash.cooldown.max(LEAST_COOLDOWN)
        };
        meter(hud, &mut column, "Dash", charge);
    }
    if profile.jump.enabled && profile.jump.double_jump {
        let charge = f32::from(!state.double_jump_spent);
        meter(hud, &mut column, "Double jump", charge);
    }
    if profile.bounce.enabled {
        let charge = 1.0 - state.bounce_cooldown / profile.bounce.cooldown;
        meter(hud, &mut column, "Bounce", charge);
    }
    if let Mode::Grapple(rope) = state.mode {
        meter(hud, &mut column, "Rope tension", rope.tension);
    }
}

/// A name with a bar under it. `fill` is from 0 to 1, and the name is grey until it is full.
fn meter(hud: &Hud, column: &mut Column, name: &str, fill: f32) {
    let color = if fill >= 1.0 {
        Color32::WHITE
    } else {
        Color32::GRAY
    };
    let plate = column.add(name, 12.0, color);
    let corner = plate.left_bottom() - vec2(0.0, BAR_HEIGHT);
    let size = vec2(plate.width() * fill.clamp(0.0, 1.0), BAR_HEIGHT);
    let bar = Rect::from_min_size(corner, size);
    hud.canvas.painter.rect_filled(bar, 1.0, READY);
}

/// Says which of the editor's switches are on, and marks the spot that a replay tests.
pub(super) fn draw_switches(hud: &Hud) {
    let play = hud.play;
    let canvas = &hud.canvas;
    let mut notes = Vec::new();
    if play.paused && !play.standalone {
        notes.push("Paused: P goes on, full stop steps");
    }
    if play.slow {
        notes.push("Slow motion");
    }
    if let Some(replay) = &play.replay {
        canvas.dot(replay.spot, 5.0, ALERT);
        canvas.label(replay.spot, vec2(0.0, -20.0), "The spot");
        notes.push("Replaying a trial: M for full speed, F3 for its probes, Esc stops");
    } else if play.mouse_free && !play.standalone {
        notes.push("The mouse is free: T or a click here takes it back");
    }
    notes.extend(play.figure_faults.iter().map(String::as_str));
    if !notes.is_empty() {
        // This leaves room above for the state of the connection.
        let at = hud.area().center_top() + vec2(0.0, 30.0);
        let text = notes.join("\n");
        canvas.plate(at, Align2::CENTER_TOP, &text, 14.0, Color32::WHITE);
    }
}
