//! The menus, with an item for each action.

use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, Ui};

use crate::actions::{ActionId, MenuEntry};
use crate::document::Opening;
use crate::settings::Settings;
use crate::shell::buttons::Buttons;
use crate::shell::dock::Dock;
use crate::workflows::leaving::Leaving;

/// A menu scrolls once it comes within this many points of the window's height.
const MARGIN: f32 = 60.0;
const ITEM_SIZE: egui::Vec2 = egui::vec2(230.0, 20.0);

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
                    MenuEntry::Action(action) => show_item(ui, &mut buttons, *action),
                    MenuEntry::Separator => {
                        ui.separator();
                    }
                    MenuEntry::Submenu { title, .. } => {
                        ui.menu_button(*title, |ui| {
                            ui.spacing_mut().item_spacing.y = 1.0;
                            for action in entry.actions() {
                                show_item(ui, &mut buttons, action);
                            }
                        });
                    }
                    MenuEntry::RecentFiles => {
                        let can_open = buttons.state(actions.file.open).is_possible;
                        ui.add_enabled_ui(can_open, |ui| show_recent(ui, &settings, &mut leaving));
                    }
                    MenuEntry::Panels => {
                        ui.menu_button("Panels", |ui| dock.show_menu(ui));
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

fn show_item(ui: &mut Ui, buttons: &mut Buttons, action: ActionId) {
    let state = buttons.state(action);
    let tick = if state.is_on { "  ✔" } else { "" };
    let item = egui::Button::new(format!("{}{tick}", buttons.name(action)))
        .shortcut_text(&state.key)
        .min_size(ITEM_SIZE);
    if ui.add_enabled(state.is_possible, item).clicked() {
        buttons.take(action);
    }
}

fn show_recent(ui: &mut Ui, settings: &Settings, leaving: &mut Leaving) {
    ui.menu_button("Open recent", |ui| {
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
