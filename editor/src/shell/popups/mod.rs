//! What floats over the shell: progress, errors, questions, typed paths and the command palette.

pub(super) mod commands;
pub(super) mod keys;
mod path;
mod questions;

use bevy::prelude::*;
use bevy_egui::egui::{self, Context, Key};

use crate::dialogs::Dialogs;
use crate::document::{Document, Loading, Recovery};
use crate::notices::Notices;
use crate::one_shot::run_with;
use crate::play::{Play, Rebinding};
use crate::tools::Toolbox;
use crate::widgets::theme::POPUP_WIDTH;
use crate::workflows::leaving::Leaving;
use crate::workflows::saving::SaveConflict;

/// Whether something is up that takes the keyboard.
pub(super) fn is_modal(world: &World) -> bool {
    let loading = world.resource::<Loading>();
    loading.progress().is_some()
        || loading.error.is_some()
        || world.resource::<Notices>().error.is_some()
        || world.resource::<Leaving>().is_pending()
        || world.resource::<SaveConflict>().is_open
        || !world.resource::<Recovery>().found.is_empty()
        || world.resource::<Dialogs>().typing.is_some()
        || world.resource::<commands::CommandPalette>().is_open()
        || world.resource::<keys::KeysPage>().is_open
        || world.resource::<Rebinding>().asked.is_some()
}

pub(super) fn show(context: &Context, world: &mut World) {
    if is_modal(world) || world.resource::<Dialogs>().is_waiting() {
        world.resource_mut::<Play>().mouse_free = true;
    }
    if world.resource::<Play>().has_mouse() {
        shield_panels(context);
    }
    run_with(world, show_loading, context);
    run_with(world, show_errors, context);
    questions::ask(context, world);
    run_with(world, path::show, context);
    run_with(world, commands::show, context);
    run_with(world, keys::show, context);
}

/// In play the hidden pointer may be anywhere, and its clicks and keys are the game's.
fn shield_panels(context: &Context) {
    let shield = egui::Area::new("shield".into())
        .order(egui::Order::Foreground)
        .fixed_pos(egui::Pos2::ZERO);
    shield.show(context, |ui| {
        let whole_window = context.viewport_rect().size();
        ui.allocate_exact_size(whole_window, egui::Sense::CLICK | egui::Sense::DRAG);
    });
    context.memory_mut(|memory| memory.stop_text_input());
}

/// It is modal, since an edit to the old level would be lost when the new one arrives.
fn show_loading(
    InRef(context): InRef<Context>,
    loading: Res<Loading>,
    mut toolbox: ResMut<Toolbox>,
    mut document: ResMut<Document>,
) {
    let Some(progress) = loading.progress() else {
        return;
    };
    toolbox.abandon(&mut document);
    let modal = egui::Modal::new("loading".into()).backdrop_color(egui::Color32::TRANSPARENT);
    modal.show(context, |ui| {
        ui.label(progress.stage);
        let bar = egui::ProgressBar::new(progress.share);
        ui.add(bar.desired_width(280.0).animate(true));
    });
}

fn show_errors(
    InRef(context): InRef<Context>,
    mut loading: ResMut<Loading>,
    mut notices: ResMut<Notices>,
) {
    show_until_read(context, "That file did not open", &mut loading.error);
    show_until_read(context, "That did not work", &mut notices.error);
}

fn show_until_read(context: &Context, title: &str, message: &mut Option<String>) {
    let Some(text) = message.as_deref() else {
        return;
    };
    let modal = egui::Modal::new(egui::Id::new(title)).show(context, |ui| {
        ui.set_width(POPUP_WIDTH);
        ui.heading(title);
        ui.add(egui::Label::new(text).selectable(true));
        ui.button("OK").clicked() || ui.input(|input| input.key_pressed(Key::Enter))
    });
    if modal.inner || modal.should_close() {
        *message = None;
    }
}
