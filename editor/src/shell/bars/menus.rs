//! The menus, with an item for each action.

use bevy::prelude::*;
use bevy_egui::egui::{self, AtomExt, Color32, Ui};

use crate::actions::MenuEntry;
use crate::document::Opening;
use crate::settings::Settings;
use crate::shell::buttons::{Buttons, MENU_ICON_SIZE};
use crate::shell::dock::Dock;
use crate::workflows::leaving::Leaving;

/// A menu scrolls once it comes within this many points of the window's height.
const MARGIN: f32 = 60.0;

pub(super) fn show(
    InMut(ui): InMut<Ui>,
    mut buttons: Buttons,
    settings: Res<Settings>,
    mut dock: ResMut<Dock>,
    mut leaving: ResMut<Leaving>,
) {
    ui.visuals_mut().widgets.inactive.weak_bg_fill = Color32::TRANSPARENT;
    ui.spacing_mut().item_spacing.x = 0.0;
    let actions = Res::clone(&buttons.actions);
    let mut titles = Vec::new();
    for menu in &actions.menus {
        let title = scrolling_menu(ui, menu.title, |ui| {
            for entry in &menu.entries {
                match entry {
                    MenuEntry::Action(action) => buttons.show_menu_item(ui, *action),
                    MenuEntry::Separator => {
                        ui.separator();
                    }
                    MenuEntry::Submenu { title, .. } => {
                        submenu(ui, title, |ui| {
                            for action in entry.actions() {
                                buttons.show_menu_item(ui, action);
                            }
                        });
                    }
                    MenuEntry::RecentFiles => {
                        let can_open = buttons.state(actions.file.open).is_possible;
                        ui.add_enabled_ui(can_open, |ui| show_recent(ui, &settings, &mut leaving));
                    }
                    MenuEntry::Panels => {
                        submenu(ui, "Panels", |ui| dock.show_menu(ui));
                    }
                }
            }
        });
        titles.push(title);
    }
    follow_mouse(ui.ctx(), &titles);
}

/// Returns the response of its title.
fn scrolling_menu(ui: &mut Ui, title: &str, items: impl FnOnce(&mut Ui)) -> egui::Response {
    let menu = ui.menu_button(title, |ui| {
        let height = ui.ctx().content_rect().height() - MARGIN;
        let area = egui::ScrollArea::vertical().min_scrolled_height(height);
        area.show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            items(ui);
        });
    });
    menu.response
}

/// Once one menu is open, the others open under the mouse.
fn follow_mouse(context: &egui::Context, titles: &[egui::Response]) {
    let Some(hovered) = titles.iter().find(|title| title.contains_pointer()) else {
        return;
    };
    let wanted = egui::Popup::default_response_id(hovered);
    let mut menus = titles.iter().map(egui::Popup::default_response_id);
    if menus.any(|menu| menu != wanted && egui::Popup::is_id_open(context, menu)) {
        egui::Popup::open_id(context, wanted);
    }
}

/// Its title lines up with the names of actions, which come after their icons.
fn submenu(ui: &mut Ui, title: &str, items: impl FnOnce(&mut Ui)) {
    ui.menu_button(("".atom_size(MENU_ICON_SIZE), title), |ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        items(ui);
    });
}

fn show_recent(ui: &mut Ui, settings: &Settings, leaving: &mut Leaving) {
    submenu(ui, "Open recent", |ui| {
        if settings.recent.is_empty() {
            ui.weak("Nothing has been opened yet");
        }
        for path in &settings.recent {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let button = ui.button(name).on_hover_text(path.display().to_string());
            if button.clicked() {
                *leaving = Leaving::Open(Opening::File(path.clone()));
            }
        }
    });
}
