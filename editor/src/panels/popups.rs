//! What floats over the shell: progress, errors, typed paths and the command palette.

use bevy_egui::egui::{self, Context, Key};

use super::toolbar::key_text;
use super::{help, questions};
use crate::actions;
use crate::dialogs::typed_path;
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
        let shield = egui::Area::new("shield".into()).order(egui::Order::Foreground).fixed_pos(egui::Pos2::ZERO);
        shield.show(context, |ui| {
            ui.allocate_exact_size(context.viewport_rect().size(), egui::Sense::CLICK | egui::Sense::DRAG)
        });
        context.memory_mut(|memory| memory.stop_text_input());
    }
    if let Some(progress) = model.loading.progress() {
        // Modal, since an edit to the old level would be lost when the new one arrives.
        model.tools.abandon(&mut model.document);
        egui::Modal::new("loading".into()).backdrop_color(egui::Color32::TRANSPARENT).show(context, |ui| {
            ui.label(progress.stage);
            ui.add(egui::ProgressBar::new(progress.share).desired_width(280.0).animate(true));
        });
    }
    message(context, "That file did not open", &mut model.loading.error);
    message(context, "That did not work", &mut model.session.error);
    questions::ask(context, model);
    type_path(context, model);
    palette(context, model);
    // The press that opened the page must not close it.
    let was_helping = context.memory(|memory| {
        memory.areas().visible_last_frame(&egui::LayerId::new(egui::Order::Foreground, "keys".into()))
    });
    if model.session.help {
        let page = egui::Modal::new("keys".into()).show(context, |ui| help::show(ui, &model.settings.play));
        model.session.help =
            !(page.should_close() || (was_helping && context.input(|input| input.key_pressed(Key::F1))));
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

fn type_path(context: &Context, model: &mut Model) {
    let Some((purpose, text)) = &mut model.dialogs.typing else {
        return;
    };
    let (purpose, mut path) = (*purpose, typed_path(text));
    let modal = egui::Modal::new("path".into()).show(context, |ui| {
        ui.set_width(WIDTH);
        ui.heading(purpose.title());
        ui.weak(format!("Type its path, whole or from {}", std::env::current_dir().unwrap_or_default().display()));
        let entered = ui.input(|input| input.key_pressed(Key::Enter));
        ui.add(egui::TextEdit::singleline(text).desired_width(f32::INFINITY)).request_focus();
        path = typed_path(text);
        // Replacing a file takes a click on a button that says so.
        let replaces = purpose.written(&path).is_some_and(|file| file.exists());
        let [accept, cancel] = ui
            .horizontal(|ui| {
                [if replaces { "Replace that file" } else { "OK" }, "Cancel"].map(|label| ui.button(label).clicked())
            })
            .inner;
        if cancel {
            ui.close();
        }
        (accept || (entered && !replaces)) && !text.trim().is_empty()
    });
    if modal.inner || modal.should_close() {
        model.dialogs.typing = None;
    }
    if modal.inner {
        model.use_file(purpose, &path);
    }
}

fn palette(context: &Context, model: &mut Model) {
    let Some(mut search) = model.session.palette.take() else {
        return;
    };
    let area = egui::Modal::default_area("palette".into()).anchor(egui::Align2::CENTER_TOP, [0.0, 70.0]);
    let modal = egui::Modal::new("palette".into()).area(area).show(context, |ui| {
        ui.set_width(WIDTH);
        let entered = ui.input(|input| input.key_pressed(Key::Enter));
        ui.add(egui::TextEdit::singleline(&mut search).hint_text("Type a command").desired_width(f32::INFINITY))
            .request_focus();
        let matches =
            |name: &str| search.to_lowercase().split_whitespace().all(|word| name.to_lowercase().contains(word));
        let found: Vec<_> =
            actions::all().filter(|action| action.is_possible(model) && matches(action.name)).take(12).collect();
        let [down, up] = [Key::ArrowDown, Key::ArrowUp].map(|key| ui.input(|input| input.num_presses(key)));
        let marked = ui.data(|data| data.get_temp::<(String, usize)>(ui.id())).filter(|(then, _)| *then == search);
        let marked =
            (marked.map_or(0, |(_, index)| index) + down).saturating_sub(up).min(found.len().saturating_sub(1));
        ui.data_mut(|data| data.insert_temp(ui.id(), (search.clone(), marked)));
        found.into_iter().enumerate().fold(None, |chosen, (index, action)| {
            let row = egui::Button::new(action.name)
                .frame_when_inactive(index == marked)
                .shortcut_text(key_text(ui, action))
                .min_size(egui::vec2(WIDTH, 0.0));
            chosen.or((ui.add(row).clicked() || (entered && index == marked)).then_some(action))
        })
    });
    match modal.inner {
        Some(action) => action.take(model),
        None => model.session.palette = (!modal.should_close()).then_some(search),
    }
}
