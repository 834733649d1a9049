//! The Verify panel, and the markers for what it finds.

use bevy_egui::egui::{self, Color32, Stroke, Ui};
use parapet_survey::verify::{Miss, Tally};

use crate::background::describe;
use crate::model::Model;
use crate::palette::sentence;
use crate::panels::buttons::button;
use crate::viewport::{Canvas, Orbit};
use crate::widgets::theme;

const MISS: Color32 = Color32::from_rgb(255, 70, 60);
/// No more disagreements than this are listed and marked.
const SHOWN: usize = 200;

fn misses(model: &Model) -> Vec<Miss> {
    model
        .proof
        .verdict
        .iter()
        .flat_map(|verdict| &verdict.misses)
        .take(SHOWN)
        .cloned()
        .collect()
}

pub(in crate::panels) fn show(ui: &mut Ui, model: &mut Model) {
    if let Some(share) = model.proof.progress() {
        ui.add(egui::ProgressBar::new(share).text("The character is trying the tints"));
        if ui.button("Stop").clicked() {
            model.proof.stop();
        }
        return;
    }
    button(ui, model, "Verify the tints", "Verify the tints");
    let Some(verdict) = &model.proof.verdict else {
        ui.weak(
            "Has the real character try spots all over the level, tinted and not, and marks where the two disagree.",
        );
        return;
    };
    egui::Grid::new("tallies").show(ui, |ui| {
        for title in ["Agreed", "Tinted", "Untinted"] {
            ui.weak(title);
        }
        ui.end_row();
        for (tried, [tinted, untinted]) in &verdict.tallies {
            ui.label(sentence(tried.name()));
            let label = ui.label(agreement(tinted));
            if let Some(share) = tinted.first_try() {
                label.on_hover_text(format!("{:.0} % worked at the first try", 100.0 * share));
            }
            ui.label(agreement(untinted));
            ui.end_row();
        }
    });
    ui.separator();
    ui.weak(if !verdict.proves_anything() {
        "The level has no wall to try."
    } else if verdict.misses.is_empty() {
        "They agree on every spot."
    } else {
        "Click one, here or in the viewport, to watch it."
    });
    for miss in misses(model) {
        if ui
            .add(
                egui::Button::new(sentence(describe(&miss)))
                    .frame(false)
                    .wrap(),
            )
            .clicked()
        {
            watch(model, miss);
        }
    }
}

fn agreement(tally: &Tally) -> egui::RichText {
    let text = match tally.tried {
        0 => egui::RichText::new("None to try").weak(),
        tried => egui::RichText::new(format!("{} of {tried}", tally.agreed)),
    };
    if tally.falls_short() {
        text.color(theme::WARNING)
    } else {
        text
    }
}

/// Paints a marker on each disagreement.
pub(in crate::panels) fn markers(ui: &mut Ui, canvas: &Canvas, model: &mut Model) {
    for (index, miss) in misses(model).into_iter().enumerate() {
        let Some(at) = canvas
            .project(miss.point)
            .filter(|at| canvas.painter.clip_rect().contains(*at))
        else {
            continue;
        };
        let response = ui.interact(
            egui::Rect::from_center_size(at, egui::Vec2::splat(18.0)),
            ui.id().with(index),
            egui::Sense::CLICK,
        );
        canvas.painter.circle(
            at,
            if response.hovered() { 10.0 } else { 8.0 },
            MISS,
            Stroke::new(1.5, Color32::WHITE),
        );
        canvas.painter.text(
            at,
            egui::Align2::CENTER_CENTER,
            "!",
            egui::FontId::proportional(13.0),
            Color32::WHITE,
        );
        if response
            .on_hover_text(format!("{}. Click to watch.", sentence(describe(&miss))))
            .clicked()
        {
            watch(model, miss);
        }
    }
}

/// Replays the trial, and leaves the camera looking at its spot for afterwards.
fn watch(model: &mut Model, miss: Miss) {
    *model.orbit = Orbit::looking(
        miss.point + (miss.normal + bevy::math::Vec3::Y * 0.4) * 4.0,
        miss.point,
    );
    model.play.replay(miss.script, miss.point);
}
