//! What floats over the shell: progress, errors, typed paths and the command palette.

mod commands;
mod help;
mod path;
mod questions;

use bevy_egui::egui::{self, Context, Key};

use crate::model::Model;

const WIDTH: f32 = 460.0;

/// Whether something is up that takes the keyboard.
pub(super) fn is_modal(model: &Model) -> bool {
    let session = &model.session;
    session.leaving.is_some()
        || session.error.is_some()
        || session.palette.is_some()
        || session.help
        || model.rebinding.asked.is_some()
        || model.loading.progress().is_some()
        || session.conflict
        || !model.recovery.found.is_empty()
        || model.loading.error.is_some()
        || model.dialogs.typing.is_some()
}

pub(super) fn show(context: &Context, model: &mut Model) {
    if let Some((purpose, path)) = model.dialogs.chosen() {
        model.use_file(purpose, &path);
    }
    model.play.mouse_free |= is_modal(model) || model.dialogs.is_waiting();
    if model.play.has_mouse() {
        // The hidden pointer may be anywhere, and its clicks are the game's.
        let shield = egui::Area::new("shield".into())
            .order(egui::Order::Foreground)
            .fixed_pos(egui::Pos2::ZERO);
        shield.show(context, |ui| {
            ui.allocate_exact_size(
                context.viewport_rect().size(),
                egui::Sense::CLICK | egui::Sense::DRAG,
            )
        });
        context.memory_mut(|memory| memory.stop_text_input());
    }
    if let Some(progress) = model.loading.progress() {
        // Modal, since an edit to the old level would be lost when the new one arrives.
        model.tools.abandon(&mut model.document);
        egui::Modal::new("loading".into())
            .backdrop_color(egui::Color32::TRANSPARENT)
            .show(context, |ui| {
                ui.label(progress.stage);
                ui.add(
                    egui::ProgressBar::new(progress.share)
                        .desired_width(280.0)
                        .animate(true),
                );
            });
    }
    message(context, "That file did not open", &mut model.loading.error);
    message(context, "That did not work", &mut model.session.error);
    questions::ask(context, model);
    path::show(context, model);
    commands::show(context, model);
    // The press that opened the page must not close it.
    let was_helping = context.memory(|memory| {
        memory
            .areas()
            .visible_last_frame(&egui::LayerId::new(egui::Order::Foreground, "keys".into()))
    });
    if model.session.help {
        let page = egui::Modal::new("keys".into())
            .show(context, |ui| help::show(ui, &model.settings.play));
        model.session.help = !(page.should_close()
            || (was_helping && context.input(|input| input.key_pressed(Key::F1))));
    }
}

fn message(context: &Context, title: &str, text: &mut Option<String>) {
    let read = |text: &mut String| {
        let modal = egui::Modal::new(egui::Id::new(title)).show(context, |ui| {
            ui.set_width(WIDTH);
            ui.heading(title);
            ui.add(egui::Label::new(text.as_str()).selectable(true));
            ui.button("OK").clicked() || ui.input(|input| input.key_pressed(Key::Enter))
        });
        modal.inner || modal.should_close()
    };
    text.take_if(read);
}
