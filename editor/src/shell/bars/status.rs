//! The status line: a hint or a remark on the left, and the state of the level on the right.

use bevy::prelude::*;
use bevy_egui::egui::{self, Align, Layout, RichText, Ui};
use parapet_survey::problems::Severity;

use crate::background::{Analysis, LiveTactics, Tints};
use crate::document::{Document, ImportWatcher, Loading, Recovery};
use crate::icons;
use crate::notices::Notices;
use crate::one_shot::run_with;
use crate::play::Play;
use crate::settings::Settings;
use crate::shell::buttons::Buttons;
use crate::shell::panels::problems::severity_color;
use crate::tools::{Cursor, Toolbox};
use crate::viewport::{Orbit, Pane};
use crate::widgets::theme;

pub(in crate::shell) fn show(ui: &mut Ui, world: &mut World) {
    let is_mouse_moving = ui.input(|input| input.pointer.delta() != egui::Vec2::ZERO);
    run_with(world, update_remark, is_mouse_moving);
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            run_with(world, show_totals, &mut *ui);
            run_with(world, show_problem_count, &mut *ui);
            run_with(world, show_warnings, &mut *ui);
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                run_with(world, show_hint, ui);
            });
        });
    });
}

/// A refused edit is a remark, which goes when the drag moves on to one that is allowed.
fn update_remark(
    In(is_mouse_moving): In<bool>,
    toolbox: Res<Toolbox>,
    mut document: ResMut<Document>,
    mut notices: ResMut<Notices>,
) {
    if let Some(refusal) = document.refusal.take() {
        notices.show_remark(refusal);
    } else if toolbox.is_dragging() && is_mouse_moving {
        notices.remark = None;
    }
}

fn progress_bar(share: f32, width: f32) -> egui::ProgressBar {
    egui::ProgressBar::new(share)
        .desired_width(width)
        .desired_height(8.0)
}

fn show_totals(
    InMut(ui): InMut<Ui>,
    document: Res<Document>,
    tints: Res<Tints>,
    analysis: Res<Analysis>,
    tactics: Res<LiveTactics>,
) {
    if let Some(share) = tints.progress(&document) {
        ui.add(progress_bar(share, 140.0));
        ui.label("Tinting");
        return;
    }
    ui.weak(match analysis.totals {
        Some(reached) => format!("Only what is reached:  {}", reached.summary()),
        None => tints.survey.totals().summary(),
    });
    if let Some(share) = tactics.progress(&document) {
        ui.add(progress_bar(share, 60.0));
        ui.weak("Tactics");
    } else if let Some(share) = analysis.progress() {
        ui.add(progress_bar(share, 60.0));
        ui.weak("Routes");
    }
}

fn show_problem_count(
    InMut(ui): InMut<Ui>,
    mut buttons: Buttons,
    analysis: Res<Analysis>,
    loading: Res<Loading>,
) {
    let severities: Vec<Severity> = analysis
        .problems
        .iter()
        .filter(|problem| !problem.dismissed && problem.severity != Severity::Hint)
        .map(|problem| problem.severity)
        .collect();
    let count = severities.len() + loading.warnings.len();
    if count == 0 {
        return;
    }
    let worst = severities.into_iter().min().unwrap_or(Severity::Warning);
    let text = RichText::new(format!("{} {count} in Problems", icons::WARNING))
        .color(severity_color(worst));
    let button = egui::Button::new(text).frame(false);
    buttons.show_styled(ui, buttons.actions.analyse.problems, button);
}

fn show_warnings(
    InMut(ui): InMut<Ui>,
    document: Res<Document>,
    recovery: Res<Recovery>,
    imports: Res<ImportWatcher>,
) {
    let hidden = document.hidden_count();
    if hidden > 0 {
        let tip = "What is hidden is left out of the tints and of play. Shift+H shows all.";
        let text = format!("{hidden} hidden, and left out of play");
        ui.colored_label(theme::WARNING, text).on_hover_text(tip);
    }
    if let Some(error) = &recovery.error {
        ui.colored_label(theme::WARNING, "⚠ Autosave is failing")
            .on_hover_text(error.to_string());
    }
    if imports.awaited > 0 {
        ui.label("Reading a model…");
    }
}

fn show_hint(
    InMut(ui): InMut<Ui>,
    notices: Res<Notices>,
    play: Res<Play>,
    toolbox: Res<Toolbox>,
    orbit: Res<Orbit>,
    cursor: Res<Cursor>,
    settings: Res<Settings>,
) {
    let text = if let Some(remark) = &notices.remark {
        RichText::new(remark).color(theme::CHANGED)
    } else if play.is_on() {
        RichText::new("Playing. Esc stops, and leaves the level as it was.").weak()
    } else {
        let is_view_flat = orbit.side.is_some() || cursor.pane == Pane::Plan;
        RichText::new(toolbox.hint(is_view_flat, &settings.play)).weak()
    };
    ui.add(egui::Label::new(text).truncate());
}
