//! The crosshair of a character that peeks out of cover, or that has opponents to fire at.

use bevy::prelude::Vec3;
use bevy_egui::egui::{Color32, Stroke, Vec2};
use parapet_runtime::movement::Mode;
use parapet_runtime::rules::Rules;
use parapet_survey::skirmish::Struck;

use super::context::Hud;
use crate::play::colors::{ALERT, DARK_EDGE};

/// It marks what is aimed at within this many metres.
const RANGE: f32 = 100.0;
/// Each of its four strokes begins and ends this many points from its middle.
const INNER: f32 = 4.0;
const OUTER: f32 = 13.0;

pub(super) fn draw(hud: &Hud) {
    let Some((point, color)) = aim(hud) else {
        return;
    };
    let Some(at) = hud.canvas.project(point) else {
        return;
    };
    for stroke in [Stroke::new(5.0, DARK_EDGE), Stroke::new(2.0, color)] {
        for direction in [Vec2::UP, Vec2::DOWN, Vec2::LEFT, Vec2::RIGHT] {
            let ends = [INNER, OUTER].map(|radius| at + direction * radius);
            hud.canvas.painter.line_segment(ends, stroke);
        }
    }
}

/// What is aimed at, with the crosshair's colour, which is red on an opponent.
fn aim(hud: &Hud) -> Option<(Vec3, Color32)> {
    let Some(duel) = &hud.combat.duel else {
        let is_peeking = matches!(hud.state.mode, Mode::Cover(cover) if cover.peek.is_some());
        return is_peeking.then(|| (hud.aimed_at(RANGE), Color32::WHITE));
    };
    let look = hud.character.input.look();
    let shot = duel.line_of_fire(look, Rules::new(hud.world, hud.profile()))?;
    // From the eye as it is drawn, so that the crosshair doesn't jitter between ticks.
    let point = hud.state.eye(hud.profile()) + (shot.to - shot.from);
    let is_on_target = matches!(shot.struck, Struck::Fighter(_));
    Some((point, if is_on_target { ALERT } else { Color32::WHITE }))
}
