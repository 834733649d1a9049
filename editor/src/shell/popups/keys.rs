//! The page of keys.

use bevy::prelude::*;
use bevy_egui::egui::{self, Context, Key, Ui};

use crate::actions::{KeysColumn, Menu};
use crate::settings::{Control, Preferences, Settings};
use crate::shell::buttons::Buttons;
use crate::text::sentence;
use crate::tools::FLYING_KEYS;

const MOUSE: [(&str, &str); 9] = [
    ("Orbit", "Middle-drag or Alt-drag"),
    ("Pan", "The same with Shift"),
    ("Zoom", "Wheel"),
    ("Select more", "Shift-click, or drag a box"),
    ("Select within", "Double-click"),
    ("Move", "Drag it, or an arrow"),
    ("Push or pull", "Shift-drag a selected face"),
    ("Exact amount", "Type while dragging"),
    ("No snapping", "Hold Ctrl"),
];
const COLUMNS: [KeysColumn; 4] = [
    KeysColumn::Files,
    KeysColumn::Editing,
    KeysColumn::Tools,
    KeysColumn::Play,
];
/// The page keeps this many points of the window free, each way.
const MARGIN: f32 = 60.0;

#[derive(Resource, Default)]
pub(in crate::shell) struct KeysPage {
    pub is_open: bool,
}

struct Section {
    title: &'static str,
    /// What is done, and how.
    rows: Vec<(String, String)>,
}

pub(super) fn show(
    InRef(context): InRef<Context>,
    buttons: Buttons,
    settings: Res<Settings>,
    mut page: ResMut<KeysPage>,
    mut was_open: Local<bool>,
) {
    if page.is_open {
        let columns = COLUMNS.map(|column| sections_in(column, &buttons, &settings.play));
        let modal = egui::Modal::new("keys".into()).show(context, |ui| show_page(ui, columns));
        // The press that opened the page must not close it.
        let is_toggled = *was_open && context.input(|input| input.key_pressed(Key::F1));
        page.is_open = !modal.should_close() && !is_toggled;
    }
    *was_open = page.is_open;
}

fn sections_in(column: KeysColumn, buttons: &Buttons, preferences: &Preferences) -> Vec<Section> {
    let mut sections = Vec::new();
    if column == KeysColumn::Files {
        sections.push(mouse_section(preferences));
    }
    for menu in &buttons.actions.menus {
        if menu.keys_column == column {
            sections.push(menu_section(menu, buttons));
        }
    }
    if column == KeysColumn::Play {
        sections.push(character_section(preferences));
    }
    sections
}

fn mouse_section(preferences: &Preferences) -> Section {
    let flying_keys = FLYING_KEYS.map(|(key, _)| preferences.label(key)).join(" ");
    let mut rows = vec![("Fly".into(), format!("Right-drag, {flying_keys}"))];
    rows.extend(MOUSE.map(|(what, how)| (what.into(), how.into())));
    Section {
        title: "Mouse",
        rows,
    }
}

fn menu_section(menu: &Menu, buttons: &Buttons) -> Section {
    let mut rows = Vec::new();
    for action in menu.actions() {
        let key = &buttons.state(action).key;
        if !key.is_empty() {
            rows.push((buttons.name(action).into(), key.clone()));
        }
    }
    Section {
        title: menu.title,
        rows,
    }
}

fn character_section(preferences: &Preferences) -> Section {
    let walking_keys = Control::WALKING.map(|control| preferences.key_name(control));
    let mut rows = vec![("Move".into(), walking_keys.join(" "))];
    for control in Control::all() {
        if matches!(control, Control::Button(_)) {
            rows.push((sentence(control.name()), preferences.key_name(control)));
        }
    }
    Section {
        title: "Character",
        rows,
    }
}

fn show_page(ui: &mut Ui, columns: [Vec<Section>; COLUMNS.len()]) {
    let room = ui.ctx().content_rect().size() - egui::Vec2::splat(MARGIN);
    let area = egui::ScrollArea::both()
        .min_scrolled_width(room.x)
        .max_width(room.x)
        .min_scrolled_height(room.y)
        .max_height(room.y);
    area.show(ui, |ui| {
        ui.horizontal_top(|ui| {
            for (index, column) in columns.into_iter().enumerate() {
                let grid = egui::Grid::new(index).min_row_height(15.0);
                grid.show(ui, |ui| show_column(ui, column));
                ui.add_space(16.0);
            }
        });
    });
}

fn show_column(ui: &mut Ui, sections: Vec<Section>) {
    for section in sections {
        ui.heading(section.title);
        ui.end_row();
        for (what, how) in section.rows {
            ui.label(what);
            ui.strong(how);
            ui.end_row();
        }
    }
}
