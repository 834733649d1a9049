//! In a fight: the player's health, who sees them and from where, and how it stands.

use bevy::prelude::Vec3;
use bevy_egui::egui::{self, Align2, Color32, Pos2, Rect, Stroke, vec2};
use parapet_runtime::math::{turn_between, yaw_of};

use super::context::{Column, Hud};
use crate::play::colors::{ALERT, DARK_EDGE, QUIET, READY};
use crate::play::combat::Duel;
use crate::settings::Control;

/// In points.
const HEALTH_BAR: egui::Vec2 = vec2(150.0, 8.0);
/// The arcs toward those who see the player have this share of the picture's height as radius.
const ARC_RADIUS: f32 = 0.3;
/// Each spans this many degrees to either side, in this many parts.
const ARC_HALF_ANGLE: i8 = 7;
/// The picture's rim is red for this many seconds after a hit, and this many points wide.
const HURT_SECONDS: f32 = 0.35;
const HURT_RIM: f32 = 14.0;

pub(super) fn draw(hud: &Hud) {
    let Some(duel) = &hud.combat.duel else {
        if let Some(note) = &hud.combat.note {
            draw_banner(hud, note, Color32::WHITE);
        }
        return;
    };
    duel.bout.paint(&hud.canvas, hud.world, hud.play.debug);
    let watchers: Vec<Vec3> = duel.watchers().collect();
    for watcher in &watchers {
        draw_bearing(hud, *watcher);
    }
    draw_hurt(hud, duel);
    draw_standing(hud, duel, watchers.len());
    if duel.opponents_left() == 0 {
        let again = hud.keys.control(Control::Respawn);
        let text = format!(
            "All down in {:.0} s. {again} fights again.",
            duel.seconds_fought()
        );
        draw_banner(hud, &text, READY);
    } else if duel.is_waiting() {
        let text = match duel.last_death {
            Some(metres) => format!("Shot from {metres:.0} m. Get ready…"),
            None => "Get ready…".into(),
        };
        draw_banner(hud, &text, Color32::WHITE);
    }
}

fn draw_banner(hud: &Hud, text: &str, color: Color32) {
    let area = hud.area();
    let at = area.center_top() + vec2(0.0, area.height() / 6.0);
    hud.canvas.plate(at, Align2::CENTER_TOP, text, 18.0, color);
}

/// The column at the top right.
fn draw_standing(hud: &Hud, duel: &Duel, watchers: usize) {
    let mut column = Column::new(hud, Align2::RIGHT_TOP);
    match watchers {
        0 => column.add("Hidden", 20.0, READY),
        _ => column.add(&format!("Seen by {watchers}"), 20.0, ALERT),
    };
    let left = format!("{} of {} left", duel.opponents_left(), duel.opponents());
    column.add(&left, 13.0, QUIET);
    let share = duel.health();
    let plate = column.add(
        &format!("Health {:.0} %", 100.0 * share),
        13.0,
        Color32::WHITE,
    );

    let bar = Align2::RIGHT_TOP.anchor_size(plate.right_bottom() + vec2(0.0, 4.0), HEALTH_BAR);
    let filled = Rect::from_min_size(bar.min, HEALTH_BAR * vec2(share, 1.0));
    let painter = &hud.canvas.painter;
    painter.rect_filled(bar.expand(1.5), 2.0, DARK_EDGE);
    painter.rect_filled(filled, 1.0, ALERT.lerp_to_gamma(Color32::WHITE, share));
}

/// An arc round the middle of the picture, at the top for someone ahead and at the bottom for
/// someone behind.
fn draw_bearing(hud: &Hud, watcher: Vec3) {
    let ahead = yaw_of(hud.canvas.camera.eye.forward().into());
    let to_left = turn_between(ahead, yaw_of(watcher - hud.state.position));
    let area = hud.area();
    let on_arc = |offset: i8| {
        let (sin, cos) = (to_left + f32::from(offset)).to_radians().sin_cos();
        area.center() - vec2(sin, cos) * ARC_RADIUS * area.height()
    };
    let points: Vec<Pos2> = (-ARC_HALF_ANGLE..=ARC_HALF_ANGLE).map(on_arc).collect();
    for stroke in [Stroke::new(8.0, DARK_EDGE), Stroke::new(5.0, ALERT)] {
        hud.canvas.painter.line(points.clone(), stroke);
    }
}

fn draw_hurt(hud: &Hud, duel: &Duel) {
    let Some(seconds) = duel.seconds_since_hit().filter(|it| *it < HURT_SECONDS) else {
        return;
    };
    let color = ALERT.gamma_multiply(0.6 * (1.0 - seconds / HURT_SECONDS));
    let painter = &hud.canvas.painter;
    let stroke = Stroke::new(HURT_RIM, color);
    painter.rect_stroke(painter.clip_rect(), 0.0, stroke, egui::StrokeKind::Inside);
}
