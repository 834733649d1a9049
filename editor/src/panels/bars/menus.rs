//! The menus, with an item for each action.

use crate::actions::{Action, MENUS};
use crate::document::Opening;
use crate::model::{Leaving, Model};
use crate::panels::buttons::key_text;
use crate::panels::dock::Dock;
use bevy_egui::egui::{self, Color32, Ui};
use std::collections::BTreeMap;

pub(super) fn show(ui: &mut Ui, model: &mut Model, mut dock: Option<&mut Dock>) {
    ui.visuals_mut().widgets.inactive.weak_bg_fill = Color32::TRANSPARENT;
    ui.spacing_mut().item_spacing.x = 0.0;
    for (menu, actions) in MENUS {
        let button = ui.menu_button(menu, |ui| {
            egui::ScrollArea::vertical()
                .min_scrolled_height(ui.ctx().content_rect().height() - 60.0)
                .show(ui, |ui| {
                    ui.spacing_mut().item_spacing.y = 1.0;
                    for action in actions {
                        menu_item(ui, model, action);
                        if action.name == "Open…" {
                            ui.add_enabled_ui(action.is_possible(model), |ui| {
                                ui.menu_button("Open recent", |ui| recent(ui, model))
                            });
                        }
                    }
                    if let Some(dock) = dock.as_mut().filter(|_| menu == "View") {
                        ui.menu_button("Panels", |ui| dock.menu(ui));
                    }
                });
        });
        // Once one menu is open, the others open under the mouse.
        let ids = ui.data_mut(|data| {
            data.get_temp_mut_or_default::<BTreeMap<&str, egui::Id>>("menus".into())
                .clone()
        });
        let own = egui::Popup::default_response_id(&button.response);
        if button.response.contains_pointer()
            && ids
                .values()
                .any(|id| *id != own && egui::Popup::is_id_open(ui.ctx(), *id))
        {
            egui::Popup::open_id(ui.ctx(), own);
        }
        ui.data_mut(|data| {
            data.get_temp_mut_or_default::<BTreeMap<&str, egui::Id>>("menus".into())
                .insert(menu, own)
        });
    }
}

fn recent(ui: &mut Ui, model: &mut Model) {
    if model.settings.recent.is_empty() {
        ui.weak("Nothing has been opened yet");
    }
    for path in &model.settings.recent {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if ui
            .button(name)
            .on_hover_text(path.display().to_string())
            .clicked()
        {
            model.session.leaving = Some(Leaving::Open(Opening::File(path.clone())));
        }
    }
}

fn menu_item(ui: &mut Ui, model: &mut Model, action: &Action) {
    if action.starts_group {
        ui.separator();
    }
    let tick = if action.is_on.is_some_and(|is_on| is_on(model)) {
        "  ✔"
    } else {
        ""
    };
    let item = egui::Button::new(format!("{}{tick}", action.name))
        .shortcut_text(key_text(ui, action, &model.settings.play))
        .min_size(egui::vec2(230.0, 20.0));
    if ui.add_enabled(action.is_possible(model), item).clicked() {
        action.take(model);
    }
}
