//! The start screen: the built-in levels and the recent files. Anything done elsewhere closes it.

use bevy_egui::egui::{self, Context, Ui};

use crate::document::Opening;
use crate::levels;
use crate::model::{Leaving, Model};
use crate::panels::buttons::button;
use crate::widgets::theme;

const COLUMN: f32 = 290.0;
const GUTTER: f32 = 20.0;

pub(super) fn show(context: &Context, model: &mut Model, viewport: egui::Rect) {
    let was_shown = context.data_mut(|data| {
        std::mem::replace(
            data.get_temp_mut_or_default("start".into()),
            model.session.start_screen,
        )
    });
    if !model.session.start_screen {
        return;
    }
    let area = egui::Area::new("start".into())
        .order(egui::Order::Foreground)
        .pivot(egui::Align2::CENTER_CENTER);
    let card = area.fixed_pos(viewport.center()).fade_in(false).show(context, |ui| {
        egui::Frame::window(ui.style()).inner_margin(16).show(ui, |ui| {
            ui.set_width(2.0 * COLUMN + GUTTER);
            ui.label(egui::RichText::new("Parapet").size(26.0).strong());
            ui.label("What is tinted is what the character can do. Point at a wall to see why, and press F5 to play.");
            ui.add_space(8.0);
            theme::two_columns(ui, GUTTER, |built_in, own| {
                built_in.strong("Levels");
                for level in levels::ALL {
                    if built_in.add(theme::entry(level.title, level.about, COLUMN)).clicked() {
                        model.open_built_in(level);
                    }
                }
                own_files(own, model);
            });
            ui.add_space(8.0);
            ui.checkbox(&mut model.settings.start_screen, "Show this when Parapet starts");
        });
    });
    let is_elsewhere = context.input(|input| {
        let is_key = |event: &egui::Event| matches!(event, egui::Event::Key { pressed: true, .. });
        let is_outside = input
            .pointer
            .interact_pos()
            .is_some_and(|at| !card.response.rect.contains(at));
        input.events.iter().any(is_key) || (input.pointer.any_pressed() && is_outside)
    });
    let has_chosen = model.session.leaving.is_some()
        || model.dialogs.is_waiting()
        || model.dialogs.typing.is_some();
    model.session.start_screen = !(has_chosen || (was_shown && is_elsewhere));
}

fn own_files(ui: &mut Ui, model: &mut Model) {
    ui.strong("Your own");
    ui.horizontal(|ui| {
        button(ui, model, "Open…", "Open a level or a glTF…");
        button(ui, model, "New", "New level");
    });
    if model.settings.recent.is_empty() {
        ui.weak(if crate::graphics::takes_dropped_files() {
            "Or drop a file on the window. Recent files will be listed here."
        } else {
            "Recent files will be listed here."
        });
    }
    for file in model.settings.recent.iter().take(4) {
        let [name, folder] = [
            file.file_name(),
            file.parent().and_then(|it| it.file_name()),
        ]
        .map(|it| it.unwrap_or_default().to_string_lossy());
        if ui
            .add(theme::entry(&name, &folder, COLUMN))
            .on_hover_text(file.display().to_string())
            .clicked()
        {
            model.session.leaving = Some(Leaving::Open(Opening::File(file.clone())));
        }
    }
}
