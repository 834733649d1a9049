//! The Verify panel, and the markers for what it finds.

use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, RichText, Stroke, Ui};
use parapet_survey::verify::{Miss, Tally, Verdict};

use crate::background::Verification;
use crate::play::Play;
use crate::shell::buttons::Buttons;
use crate::text::sentence;
use crate::tools::PaneView;
use crate::viewport::Orbit;
use crate::widgets::theme;

const MISS_COLOR: Color32 = Color32::from_rgb(255, 70, 60);
/// No more disagreements than this are listed and marked.
const MOST_SHOWN: usize = 200;
/// After a replay, the camera is this many metres out from its spot.
const VIEW_DISTANCE: f32 = 4.0;
/// And it is this many metres above it.
const VIEW_HEIGHT: f32 = 1.6;

pub(super) fn show(
    InMut(ui): InMut<Ui>,
    mut commands: Commands,
    mut buttons: Buttons,
    mut verification: ResMut<Verification>,
) {
    if let Some(share) = verification.progress() {
        ui.add(egui::ProgressBar::new(share).text("The character is trying the tints"));
        if ui.button("Stop").clicked() {
            verification.stop();
        }
        return;
    }
    buttons.show_named(ui, buttons.actions.analyse.verify);
    let Some(verdict) = &verification.verdict else {
        ui.weak(
            "Has the real character try spots all over the level, tinted and not, \
             and marks where the two disagree.",
        );
        return;
    };
    egui::Grid::new("tallies").show(ui, |ui| show_tallies(ui, verdict));
    ui.separator();
    ui.weak(if !verdict.proves_anything() {
        "The level has no wall to try."
    } else if verdict.misses.is_empty() {
        "They agree on every spot."
    } else {
        "Click one, here or in the viewport, to watch it."
    });
    for miss in verdict.misses.iter().take(MOST_SHOWN) {
        let row = egui::Button::new(sentence(miss.description));
        if ui.add(row.frame(false).wrap()).clicked() {
            commands.run_system_cached_with(replay, miss.clone());
        }
    }
}

fn show_tallies(ui: &mut Ui, verdict: &Verdict) {
    for title in ["Agreed", "Tinted", "Untinted"] {
        ui.weak(title);
    }
    ui.end_row();
    for tallies in &verdict.tallies {
        ui.label(sentence(tallies.name));
        let tinted = ui.label(agreement(&tallies.tinted));
        if let Some(share) = tallies.tinted.first_try() {
            tinted.on_hover_text(format!("{:.0} % worked at the first try", 100.0 * share));
        }
        ui.label(agreement(&tallies.untinted));
        ui.end_row();
    }
}

fn agreement(tally: &Tally) -> RichText {
    let text = match tally.tried {
        0 => RichText::new("None to try").weak(),
        tried => RichText::new(format!("{} of {tried}", tally.agreed)),
    };
    if tally.falls_short() {
        text.color(theme::WARNING)
    } else {
        text
    }
}

/// Paints a marker on each disagreement, which replays it when clicked.
pub(super) fn paint_markers(
    (InRef(ui), InRef(view)): (InRef<Ui>, InRef<PaneView>),
    mut commands: Commands,
    verification: Res<Verification>,
) {
    let Some(verdict) = &verification.verdict else {
        return;
    };
    let canvas = &view.canvas;
    let painter = &canvas.painter;
    for (index, miss) in verdict.misses.iter().take(MOST_SHOWN).enumerate() {
        let projected = canvas.project(miss.point);
        let Some(center) = projected.filter(|center| painter.clip_rect().contains(*center)) else {
            continue;
        };
        let area = egui::Rect::from_center_size(center, egui::Vec2::splat(18.0));
        let marker = ui.interact(area, view.response.id.with(index), egui::Sense::CLICK);
        let radius = if marker.hovered() { 10.0 } else { 8.0 };
        painter.circle(center, radius, MISS_COLOR, Stroke::new(1.5, Color32::WHITE));
        let font = egui::FontId::proportional(13.0);
        let anchor = egui::Align2::CENTER_CENTER;
        painter.text(center, anchor, "!", font, Color32::WHITE);

        let tip = format!("{}. Click to watch.", sentence(miss.description));
        if marker.on_hover_text(tip).clicked() {
            commands.run_system_cached_with(replay, miss.clone());
        }
    }
}

/// Replays a trial, and leaves the camera looking at its spot for afterwards.
fn replay(In(miss): In<Miss>, mut orbit: ResMut<Orbit>, mut play: ResMut<Play>) {
    let eye = miss.point + miss.normal * VIEW_DISTANCE + Vec3::Y * VIEW_HEIGHT;
    *orbit = Orbit::looking(eye, miss.point);
    play.replay(miss.script, miss.point);
}
