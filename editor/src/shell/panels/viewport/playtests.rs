//! A recorded play in the viewport: its trail, its falls and deaths, and a bar to scrub it.

use bevy::prelude::{InRef, Local, Res, ResMut, Vec3};
use bevy_egui::egui::{self, Align2, Pos2, Stroke, Ui};
use parapet_runtime::movement::{State, TICK_RATE};

use crate::document::Document;
use crate::play::{PlaybackGhost, Playtest, PlaytestCursor, Playtests, Trails};
use crate::shell::buttons::Buttons;
use crate::viewport::Canvas;
use crate::widgets::theme;

pub(super) fn paint(
    InRef(canvas): InRef<Canvas>,
    document: Res<Document>,
    playtests: Res<Playtests>,
    mut trails: Local<Trails>,
) {
    let Some((playtest, _)) = playtests.current() else {
        return;
    };
    trails.draw(canvas, &document, &Vec::from_iter(playtest.lives()), 2.0);
    paint_mishaps(canvas, playtest);
}

pub(super) fn show_bar(
    InRef(canvas): InRef<Canvas>,
    mut buttons: Buttons,
    mut playtests: ResMut<Playtests>,
    mut playback: ResMut<PlaybackGhost>,
) {
    let (Some((playtest, tick)), Some(shown)) = (playtests.current(), playtests.shown) else {
        return;
    };
    // A route's ghost comes first.
    playback.state.get_or_insert(playtest.states[tick]);

    let viewport = canvas.painter.clip_rect();
    let area = egui::Area::new("playtests".into())
        .fade_in(false)
        .pivot(Align2::CENTER_BOTTOM)
        .constrain_to(viewport)
        .fixed_pos(viewport.center_bottom() - egui::vec2(0.0, 8.0));
    let mut cursor = PlaytestCursor { tick, ..shown };
    let mut is_closed = false;
    area.show(canvas.painter.ctx(), |ui| {
        theme::bar().corner_radius(5).show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.spacing_mut().slider_width = viewport.width() / 3.0;
                show_choice(ui, &mut cursor.index, playtests.all.len());
                show_scrubber(ui, &mut cursor.tick, playtest);
                buttons.show(ui, buttons.actions.play.resume, "Resume here");
                is_closed = ui.button("×").on_hover_text("Hide the trail").clicked();
            });
        });
    });
    playtests.shown = (!is_closed).then_some(cursor);
}

fn show_choice(ui: &mut Ui, shown: &mut usize, count: usize) {
    ui.menu_button(format!("Play {}", *shown + 1), |ui| {
        for index in 0..count {
            ui.selectable_value(shown, index, format!("Play {}", index + 1));
        }
    });
}

fn show_scrubber(ui: &mut Ui, tick: &mut usize, playtest: &Playtest) {
    let slider = egui::Slider::new(tick, 0..=playtest.states.len() - 1)
        .show_value(false)
        .smart_aim(false);
    let falls = playtest.falls.len();
    let deaths = playtest.deaths.len();
    ui.add(slider)
        .on_hover_text(format!("Hard landings: {falls}. Respawns: {deaths}."));
    ui.monospace(format!("{:5.1} s", *tick as f32 / TICK_RATE as f32));
}

fn paint_mishaps(canvas: &Canvas, playtest: &Playtest) {
    for &tick in &playtest.falls {
        if let Some(landing) = canvas.project(playtest.states[tick].position) {
            paint_fall(&canvas.painter, landing);
        }
    }
    for &tick in &playtest.deaths {
        let stood = last_stand(&playtest.states[..=tick]);
        if let Some(center) = stood.and_then(|feet| canvas.project(feet)) {
            paint_death(&canvas.painter, center);
        }
    }
}

/// Where it last stood says more than where the abyss took it.
fn last_stand(states: &[State]) -> Option<Vec3> {
    let grounded = states.iter().rfind(|state| state.is_grounded());
    Some(grounded.or(states.last())?.position)
}

/// A triangle that points down at the landing.
fn paint_fall(painter: &egui::Painter, tip: Pos2) {
    let left = tip + egui::vec2(-6.0, -10.0);
    let right = tip + egui::vec2(6.0, -10.0);
    let rim = Stroke::new(1.0, theme::BAR);
    let triangle = egui::Shape::convex_polygon(vec![left, right, tip], theme::WARNING, rim);
    painter.add(triangle);
}

fn paint_death(painter: &egui::Painter, center: Pos2) {
    painter.circle(center, 8.0, theme::ERROR, Stroke::new(1.0, theme::BAR));
    let font = egui::FontId::proportional(15.0);
    painter.text(center, Align2::CENTER_CENTER, "×", font, theme::BAR);
}
