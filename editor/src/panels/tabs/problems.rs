//! The Problems panel: what the checks found, and what was wrong with the level's files.

use bevy::math::{Quat, Vec3};
use bevy_egui::egui::{self, Color32, Ui};
use parapet_runtime::level::NodeId;
use parapet_runtime::world::World;
use parapet_survey::problems::{Problem, Severity};

use crate::model::Model;
use crate::settings::Floors;
use crate::viewport::{Canvas, Orbit};
use crate::widgets::theme;

/// No more of one kind than this are listed.
const LISTED: usize = 50;
/// A problem is seen from the first of these many metres that gives a clear view.
const DISTANCES: [f32; 3] = [10.0, 6.0, 3.0];

pub(in crate::panels) fn color(severity: Severity) -> Color32 {
    match severity {
        Severity::Error => theme::ERROR,
        Severity::Warning => theme::WARNING,
        _ => theme::CHANGED,
    }
}

pub(in crate::panels) fn show(ui: &mut Ui, model: &mut Model) {
    model.loading.warnings.retain(|warning| {
        let name = std::path::Path::new(&warning.file)
            .file_name()
            .unwrap_or_default()
            .to_string_lossy();
        let place = warning
            .place
            .as_ref()
            .map(|place| format!(", {place}"))
            .unwrap_or_default();
        ui.colored_label(theme::WARNING, format!("{name}{place}"))
            .on_hover_text(&warning.file);
        ui.label(&warning.cause);
        let is_read = ui
            .small_button("Dismiss")
            .on_hover_text("Until the file is next read.")
            .clicked();
        ui.separator();
        !is_read
    });
    if !model.analysis.without.is_empty() {
        ui.colored_label(
            theme::WARNING,
            "Some abilities are switched off in the Routes panel.",
        );
    }
    let problems = std::mem::take(&mut model.analysis.problems);
    let (dismissed, open): (Vec<&Problem>, Vec<&Problem>) =
        problems.iter().partition(|problem| problem.dismissed);
    if open.is_empty() {
        ui.weak(if model.analysis.progress().is_some() {
            "Looking…"
        } else {
            "No problems were found."
        });
    }
    let groups = open.chunk_by(|a, b| (a.check, a.severity) == (b.check, b.severity));
    let headed = groups.map(|group| (group[0].check.title, Some(group[0].severity), group));
    for (title, severity, group) in
        headed.chain((!dismissed.is_empty()).then_some(("Dismissed", None, &dismissed[..])))
    {
        let heading = egui::RichText::new(format!("{title} ({})", group.len()))
            .color(severity.map_or(Color32::GRAY, color));
        let id = ui.id().with((title, severity.map(Severity::name)));
        let state = egui::collapsing_header::CollapsingState::load_with_default_open(
            ui.ctx(),
            id,
            severity.is_some_and(|it| it != Severity::Hint),
        );
        let mut clicked = false;
        let mut header = state.show_header(ui, |ui| {
            clicked = ui
                .add(egui::Label::new(heading).wrap().sense(egui::Sense::CLICK))
                .clicked()
        });
        clicked.then(|| header.toggle());
        header.body(|ui| {
            group
                .iter()
                .take(LISTED)
                .for_each(|problem| row(ui, model, problem))
        });
    }
    model.analysis.problems = problems;
}

fn row(ui: &mut Ui, model: &mut Model, problem: &Problem) {
    ui.label(&problem.reason);
    // A fix replaces its object, so it must be of the level as it is.
    let is_current =
        model.analysis.problems_revision == model.document.revision() && !model.play.is_on();
    ui.add_enabled_ui(is_current, |ui| {
        ui.horizontal_wrapped(|ui| {
            if ui.small_button("Show").clicked() {
                *model.orbit = view_of(
                    problem.at,
                    model.document.world(),
                    *model.orbit.transform().back(),
                );
                let target = problem.node.map_or(problem.object.into(), |node| {
                    model.document.target_of(NodeId {
                        object: problem.object,
                        node,
                    })
                });
                model.session.spotlight = Some((problem.at, target));
                model.document.select([target]);
                if problem.is_of_reach() {
                    model.settings.overlays.floors = Some(Floors::Reach);
                }
            }
            if let Some(fix) = problem
                .fix
                .as_ref()
                .filter(|fix| ui.small_button(&fix.name).clicked())
            {
                model.document.apply("the fix", |edit| {
                    edit.put(problem.object, Some(fix.object.clone()))
                });
            }
            if ui
                .small_button(if problem.dismissed {
                    "Bring back"
                } else {
                    "Dismiss"
                })
                .on_hover_text("This is saved in the level.")
                .clicked()
            {
                model.document.apply("dismissing", |edit| {
                    if let Some(object) = edit.object(problem.object) {
                        _ = object.dismissed.remove(&problem.key)
                            || object.dismissed.insert(problem.key.clone());
                    }
                });
            }
        });
    });
    ui.add_space(4.0);
}

/// A view in which nothing hides a point: squarely if it is on a wall, and otherwise from near `usual`.
fn view_of(point: Vec3, world: &World, usual: Vec3) -> Orbit {
    let ways = || {
        (0..12).map(|turn| {
            Quat::from_rotation_y((turn as f32 * 30.0).to_radians())
                * Vec3::new(0.0, 0.4, 0.9).normalize()
        })
    };
    let merit = |way: Vec3, distance: f32| match world
        .pick(point + way * distance, -way)
        .filter(|hit| hit.distance < distance + 0.05)
    {
        Some(hit) if hit.distance < distance - 0.2 => None,
        hit => Some(hit.map_or(0.0, |hit| 4.0 * hit.normal.dot(way)) + way.dot(usual)),
    };
    let best = |distance: f32| {
        let clear = ways().filter_map(|way| Some((merit(way, distance)?, way * distance)));
        clear.max_by(|a, b| a.0.total_cmp(&b.0))
    };
    Orbit::looking(
        point
            + DISTANCES
                .into_iter()
                .find_map(best)
                .map_or(usual * DISTANCES[0], |(_, offset)| offset),
        point,
    )
}

/// Rings the problem that was last shown, while its object is selected.
pub(in crate::panels) fn paint(canvas: &Canvas, model: &mut Model) {
    let spotlight = &mut model.session.spotlight;
    spotlight.take_if(|(_, target)| !model.document.selection().contains(target));
    if let Some(at) = spotlight.and_then(|(at, _)| canvas.project(at)) {
        canvas
            .painter
            .circle_stroke(at, 22.0, (6.0, Color32::from_black_alpha(150)));
        canvas
            .painter
            .circle_stroke(at, 22.0, (3.0, theme::WARNING));
    }
}
