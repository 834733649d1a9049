//! The status line, and the list of what was wrong with the level's file.

use bevy_egui::egui::{self, Ui};

use super::theme;
use crate::model::Model;

const HINT: &str =
    "Right-drag and WASD to fly  ·  Middle-drag or Alt-drag to orbit, with Shift to pan  ·  F1 for all keys";

pub(super) fn show(ui: &mut Ui, model: &mut Model) {
    ui.horizontal(|ui| {
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            match model.tints.progress(&model.document) {
                Some(share) => {
                    ui.add(egui::ProgressBar::new(share).desired_width(140.0).desired_height(8.0));
                    ui.label("Tinting");
                }
                None => {
                    let totals = model.tints.survey.totals();
                    let (full, half, run, ledge) =
                        (totals.full_cover, totals.half_cover, totals.wall_run, totals.ledge);
                    ui.weak(format!(
                        "Cover {full:.0} m full, {half:.0} m half  ·  Runnable {run:.0} m²  ·  Ledges {ledge:.0} m"
                    ));
                }
            }
            if !model.loading.warnings.is_empty() {
                ui.colored_label(theme::WARNING, format!("⚠ {} in Problems", model.loading.warnings.len()));
            }
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                let text = match model.session.notice.as_str() {
                    "" => egui::RichText::new(if model.play.is_on() {
                        "Playing. Esc stops, and leaves the level as it was."
                    } else {
                        HINT
                    })
                    .weak(),
                    notice => egui::RichText::new(notice).color(theme::WARNING),
                };
                ui.add(egui::Label::new(text).truncate());
            });
        });
    });
}

pub(super) fn problems(ui: &mut Ui, model: &mut Model) {
    if model.loading.warnings.is_empty() {
        ui.weak("The level opened without problems.");
    }
    for warning in &model.loading.warnings {
        ui.colored_label(theme::WARNING, warning.place.as_deref().unwrap_or(&warning.file));
        ui.label(&warning.cause);
    }
}
