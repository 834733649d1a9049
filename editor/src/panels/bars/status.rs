//! The status line.

use bevy_egui::egui::{self, Ui};
use parapet_survey::problems::Severity;

use crate::model::Model;
use crate::panels::tabs::problems;
use crate::widgets::theme;

pub(in crate::panels) fn show(ui: &mut Ui, model: &mut Model) {
    if let Some(notice) = model.document.refusal.take() {
        model.session.notice = notice;
    } else if model.tools.is_dragging()
        && ui.input(|input| input.pointer.delta() != egui::Vec2::ZERO)
    {
        model.session.notice.clear();
    }
    ui.horizontal(|ui| {
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            match model.tints.progress(&model.document) {
                Some(share) => {
                    ui.add(egui::ProgressBar::new(share).desired_width(140.0).desired_height(8.0));
                    ui.label("Tinting");
                }
                None => {
                    let totals = model.analysis.totals.unwrap_or_else(|| model.tints.survey.totals());
                    let (full, half, run, ledge) =
                        (totals.full_cover, totals.half_cover, totals.wall_run, totals.ledge);
                    let only = if model.analysis.totals.is_some() { "Only what is reached:  " } else { "" };
                    ui.weak(format!(
                        "{only}Cover {full:.0} m full, {half:.0} m half  ·  Runnable {run:.0} m²  ·  Ledges {ledge:.0} m"
                    ));
                }
            }
            if let Some(share) = model.analysis.progress().filter(|_| model.tints.progress(&model.document).is_none()) {
                ui.add(egui::ProgressBar::new(share).desired_width(60.0).desired_height(8.0));
                ui.weak("Routes");
            }
            let open = || model.analysis.problems.iter().filter(|it| !it.dismissed && it.severity != Severity::Hint);
            if let count @ 1.. = open().count() + model.loading.warnings.len() {
                let color = problems::color(open().map(|it| it.severity).min().unwrap_or(Severity::Warning));
                if ui
                    .add(
                        egui::Button::new(egui::RichText::new(format!("⚠ {count} in Problems")).color(color))
                            .frame(false),
                    )
                    .clicked()
                {
                    model.session.reveal = Some("Problems");
                }
            }
            if let hidden @ 1.. = model.document.hidden() {
                ui.colored_label(theme::WARNING, format!("{hidden} hidden, and left out of play"))
                    .on_hover_text("What is hidden is left out of the tints and of play. Shift+H shows all.");
            }
            if let Some(error) = &model.recovery.error {
                ui.colored_label(theme::WARNING, "⚠ Autosave is failing").on_hover_text(error.to_string());
            }
            if model.imports.awaited > 0 {
                ui.label("Reading a model…");
            }
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                let text = match model.session.notice.as_str() {
                    "" => egui::RichText::new(if model.play.is_on() {
                        "Playing. Esc stops, and leaves the level as it was.".to_owned()
                    } else {
                        model.tools.hint(&model.settings.play)
                    })
                    .weak(),
                    notice => egui::RichText::new(notice).color(theme::CHANGED),
                };
                ui.add(egui::Label::new(text).truncate());
            });
        });
    });
}
