//! The Problems panel: what the checks found, and what was wrong with the level's files.

use std::path::Path;

use bevy::prelude::*;
use bevy_egui::egui::collapsing_header::CollapsingState;
use bevy_egui::egui::{self, Color32, RichText, Ui};
use parapet_runtime::FileError;
use parapet_survey::problems::{Problem, Severity};

use super::spotlight::show_problem;
use crate::background::{Analysis, RouteQuery};
use crate::document::{Document, Loading};
use crate::icons;
use crate::play::Play;
use crate::widgets::theme;

/// No more problems than this are listed under one heading.
const MOST_LISTED: usize = 50;

/// The problems under one heading.
struct Group<'a> {
    title: &'static str,
    /// The group of dismissed problems has none.
    severity: Option<Severity>,
    problems: &'a [&'a Problem],
}

pub(in crate::shell) fn severity_color(severity: Severity) -> Color32 {
    match severity {
        Severity::Error => theme::ERROR,
        Severity::Warning => theme::WARNING,
        _ => theme::CHANGED,
    }
}

pub(super) fn show(
    InMut(ui): InMut<Ui>,
    mut commands: Commands,
    analysis: Res<Analysis>,
    query: Res<RouteQuery>,
    play: Res<Play>,
    mut document: ResMut<Document>,
    mut loading: ResMut<Loading>,
) {
    loading
        .warnings
        .retain(|warning| !show_warning(ui, warning));
    if !query.without.is_empty() {
        let text = "Some abilities are switched off in the Routes panel.";
        ui.colored_label(theme::WARNING, text);
    }
    let problems = analysis.problems.iter();
    let (dismissed, open): (Vec<_>, Vec<_>) = problems.partition(|problem| problem.dismissed);
    if open.is_empty() {
        ui.weak(match analysis.progress() {
            Some(_) => "Looking…",
            None => "No problems were found.",
        });
    }

    // A fix replaces its object, so it must be of the level as it is.
    let is_current = analysis.problems_revision == document.revision() && !play.is_on();
    for group in groups(&open, &dismissed) {
        group.show(ui, |ui, problem| {
            if group.severity.is_some() && std::ptr::eq(problem, group.problems[0]) {
                ui.add_enabled_ui(is_current, |ui| {
                    offer_dismissing_all(ui, problem, &mut document)
                });
            }
            ui.label(&problem.reason);
            ui.add_enabled_ui(is_current, |ui| {
                ui.horizontal_wrapped(|ui| show_buttons(ui, problem, &mut commands, &mut document));
            });
            ui.add_space(4.0);
        });
    }
}

/// Returns whether the user has dismissed it.
fn show_warning(ui: &mut Ui, warning: &FileError) -> bool {
    let name = Path::new(&warning.file).file_name().unwrap_or_default();
    let mut heading = name.to_string_lossy().into_owned();
    if let Some(place) = &warning.place {
        heading += &format!(", {place}");
    }
    ui.colored_label(theme::WARNING, heading)
        .on_hover_text(&warning.file);
    ui.label(&warning.cause);
    let dismiss = ui
        .small_button("Dismiss")
        .on_hover_text("Until the file is next read.");
    ui.separator();
    dismiss.clicked()
}

/// One for each check and severity, by which the problems are sorted, and one for the dismissed.
fn groups<'a>(open: &'a [&'a Problem], dismissed: &'a [&'a Problem]) -> Vec<Group<'a>> {
    let mut groups = Vec::new();
    for problems in open.chunk_by(|a, b| a.check == b.check && a.severity == b.severity) {
        groups.push(Group {
            title: problems[0].check.title,
            severity: Some(problems[0].severity),
            problems,
        });
    }
    if !dismissed.is_empty() {
        groups.push(Group {
            title: "Dismissed",
            severity: None,
            problems: dismissed,
        });
    }
    groups
}

impl Group<'_> {
    /// egui's own collapsing header would not wrap a long title.
    fn show(&self, ui: &mut Ui, mut show_row: impl FnMut(&mut Ui, &Problem)) {
        let color = self.severity.map_or(Color32::GRAY, severity_color);
        let heading = RichText::new(format!("{} ({})", self.title, self.problems.len()));
        let label = egui::Label::new(heading.color(color)).wrap();
        let id = ui
            .id()
            .with((self.title, self.severity.map(Severity::name)));
        let starts_open = self.severity.is_some_and(|it| it != Severity::Hint);

        let state = CollapsingState::load_with_default_open(ui.ctx(), id, starts_open);
        let mut is_clicked = false;
        let mut header = state.show_header(ui, |ui| {
            is_clicked = ui.add(label.sense(egui::Sense::CLICK)).clicked();
        });
        if is_clicked {
            header.toggle();
        }
        header.body(|ui| {
            for problem in self.problems.iter().take(MOST_LISTED) {
                show_row(ui, problem);
            }
        });
    }
}

fn show_buttons(ui: &mut Ui, problem: &Problem, commands: &mut Commands, document: &mut Document) {
    if ui.small_button("Show").clicked() {
        commands.run_system_cached_with(show_problem, problem.clone());
    }
    if let Some(fix) = &problem.fix
        && ui.small_button(&fix.name).clicked()
    {
        let fixed = Some(fix.object.clone());
        document.apply("the fix", |edit| edit.put(problem.object, fixed));
    }
    let is_kind_dismissed = document
        .level()
        .dismissed_checks
        .contains(problem.check.name);
    let label = if is_kind_dismissed {
        "Bring back this kind"
    } else if problem.dismissed {
        "Bring back"
    } else {
        "Dismiss"
    };
    let button = ui.small_button(label);
    if !button
        .on_hover_text("This is saved in the level.")
        .clicked()
    {
        return;
    }
    if is_kind_dismissed {
        switch_kind_dismissed(document, problem);
    } else {
        switch_dismissed(document, problem);
    }
}

fn offer_dismissing_all(ui: &mut Ui, problem: &Problem, document: &mut Document) {
    let text = RichText::new(format!("{} Dismiss this kind", icons::BELL_SLASH)).weak();
    let button = ui.add(egui::Button::new(text).frame(false));
    if button
        .on_hover_text("Now and in future. This is saved in the level.")
        .clicked()
    {
        switch_kind_dismissed(document, problem);
    }
}

fn switch_kind_dismissed(document: &mut Document, problem: &Problem) {
    let mut checks = document.level().dismissed_checks.clone();
    if !checks.remove(problem.check.name) {
        checks.insert(problem.check.name.into());
    }
    document.apply("dismissing", |edit| edit.set_dismissed_checks(checks));
}

fn switch_dismissed(document: &mut Document, problem: &Problem) {
    document.apply("dismissing", |edit| {
        let Some(object) = edit.object(problem.object) else {
            return;
        };
        let was_dismissed = object.dismissed.remove(&problem.key);
        if !was_dismissed {
            object.dismissed.insert(problem.key.clone());
        }
    });
}
