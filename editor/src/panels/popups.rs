//! What floats over the shell: progress, errors, typed paths, the command palette and the page of keys.

use bevy_egui::egui::{self, Context, Key};
use parapet_runtime::movement::Button;

use super::toolbar::key_text;
use crate::actions::{ACTIONS, MENUS};
use crate::dialogs::typed_path;
use crate::model::Model;
use crate::play::key_name;

const WIDTH: f32 = 460.0;
const MOUSE: [(&str, &str); 6] = [
    ("Fly", "Right-drag, W A S D, Q E"),
    ("Orbit", "Middle-drag or Alt-drag"),
    ("Pan", "The same with Shift"),
    ("Zoom", "Wheel"),
    ("Move along an axis", "Drag an arrow"),
    ("Move over the ground", "Drag the selection"),
];

/// Whether something is up that takes the keyboard.
pub(super) fn is_modal(model: &Model) -> bool {
    let session = &model.session;
    session.leaving.is_some()
        || session.error.is_some()
        || session.palette.is_some()
        || session.help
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
        egui::Window::new("Loading")
            .title_bar(false)
            .resizable(false)
            .anchor(egui::Align2::CENTER_CENTER, [0.0, 0.0])
            .show(context, |ui| {
                ui.label(progress.stage);
                ui.add(egui::ProgressBar::new(progress.share).desired_width(280.0).animate(true));
            });
    }
    message(context, "That file did not open", &mut model.loading.error);
    message(context, "That did not work", &mut model.session.error);
    confirm_leaving(context, model);
    type_path(context, model);
    palette(context, model);
    if model.session.help {
        model.session.help = !egui::Modal::new("keys".into()).show(context, keys).should_close();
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

fn confirm_leaving(context: &Context, model: &mut Model) {
    if !model.document.has_unsaved_changes() {
        return model.leave();
    }
    let is_saving = model.dialogs.is_waiting() || model.dialogs.typing.is_some() || model.session.error.is_some();
    if model.session.leaving.is_none() || is_saving {
        return;
    }
    let modal = egui::Modal::new("leaving".into()).show(context, |ui| {
        ui.heading(format!("Save the changes to {}?", model.document.name));
        ui.add_space(6.0);
        ui.horizontal(|ui| ["Save", "Discard them", "Cancel"].map(|label| ui.button(label).clicked())).inner
    });
    match modal.inner {
        [true, ..] => model.save(),
        [_, true, _] => model.leave(),
        [.., cancel] => _ = model.session.leaving.take_if(|_| cancel || modal.should_close()),
    }
}

fn type_path(context: &Context, model: &mut Model) {
    let Some((purpose, text)) = &mut model.dialogs.typing else {
        return;
    };
    let (purpose, mut path) = (*purpose, typed_path(text));
    let modal = egui::Modal::new("path".into()).show(context, |ui| {
        ui.set_width(WIDTH);
        ui.heading(purpose.title());
        ui.weak("Type the file's path.");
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
        let found = ACTIONS.iter().filter(|action| action.is_possible(model) && matches(action.name)).take(12);
        found.enumerate().fold(None, |chosen, (index, action)| {
            let row = egui::Button::new(action.name)
                .frame_when_inactive(index == 0)
                .shortcut_text(key_text(ui, action))
                .min_size(egui::vec2(WIDTH, 0.0));
            chosen.or((ui.add(row).clicked() || (entered && index == 0)).then_some(action))
        })
    });
    match modal.inner {
        Some(action) => action.take(model),
        None => model.session.palette = (!modal.should_close()).then_some(search),
    }
}

fn keys(ui: &mut egui::Ui) {
    let keyed = |ui: &egui::Ui, menus: &[&str]| -> Vec<(String, String)> {
        let actions = ACTIONS.iter().filter(|action| menus.contains(&action.menu) && action.key.is_some());
        actions.map(|action| (action.name.into(), key_text(ui, action))).collect()
    };
    let mouse = MOUSE.into_iter().map(|(does, how)| (does.into(), how.into())).collect();
    let buttons = Button::all().map(|button| (button.name().replace('_', "-"), key_name(button)));
    let character = [("move".into(), "W A S D".into())].into_iter().chain(buttons).collect();
    let pages = [
        vec![("Editor", keyed(ui, &[MENUS[0], MENUS[1], MENUS[2], MENUS[4]]))],
        vec![("Mouse", mouse), ("Play", keyed(ui, &["Play"]))],
        vec![("Character", character)],
    ];
    ui.horizontal_top(|ui| {
        for page in pages {
            egui::Grid::new(page[0].0).min_row_height(15.0).show(ui, |ui| {
                for (title, rows) in page {
                    ui.heading(title);
                    ui.end_row();
                    for (does, key) in rows {
                        ui.label(does);
                        ui.strong(key);
                        ui.end_row();
                    }
                }
            });
            ui.add_space(16.0);
        }
    });
}
