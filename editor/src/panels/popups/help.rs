//! The page of keys.

use bevy_egui::egui::{self, Ui};

use crate::actions::MENUS;
use crate::palette::sentence;
use crate::panels::buttons::key_text;
use crate::settings::{Control, Preferences};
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
const COLUMNS: [&[&str]; 4] = [
    &["Mouse", "File", "Add", "Help"],
    &["Edit", "View"],
    &["Arrange", "Analyse"],
    &["Play", "Character"],
];

fn rows(ui: &Ui, title: &str, preferences: &Preferences) -> Vec<(String, String)> {
    let actions = MENUS
        .iter()
        .filter(|(menu, _)| *menu == title)
        .flat_map(|(_, actions)| *actions);
    let key = |control: Control| preferences.key_name(control);
    let buttons = Control::all()
        .filter(|it| matches!(it, Control::Button(_)))
        .map(|it| (sentence(it.name()), key(it)));
    match title {
        "Mouse" => {
            let flying = FLYING_KEYS.map(|(key, _)| preferences.label(key)).join(" ");
            let fly = ("Fly".into(), format!("Right-drag, {flying}"));
            let others = MOUSE.map(|(does, how)| (does.into(), how.into()));
            [fly].into_iter().chain(others).collect()
        }
        "Character" => [("Move".into(), Control::WALKING.map(key).join(" "))]
            .into_iter()
            .chain(buttons)
            .collect(),
        _ => actions
            .filter(|action| action.key.is_some() || action.control.is_some())
            .map(|action| (action.name.into(), key_text(ui, action, preferences)))
            .collect(),
    }
}

pub(super) fn show(ui: &mut Ui, preferences: &Preferences) {
    let room = ui.ctx().content_rect().size() - egui::Vec2::splat(60.0);
    egui::ScrollArea::both()
        .min_scrolled_width(room.x)
        .max_width(room.x)
        .min_scrolled_height(room.y)
        .max_height(room.y)
        .show(ui, |ui| {
            ui.horizontal_top(|ui| {
                for titles in COLUMNS {
                    egui::Grid::new(titles[0])
                        .min_row_height(15.0)
                        .show(ui, |ui| {
                            for title in titles {
                                ui.heading(*title);
                                ui.end_row();
                                for (does, key) in rows(ui, title, preferences) {
                                    ui.label(does);
                                    ui.strong(key);
                                    ui.end_row();
                                }
                            }
                        });
                    ui.add_space(16.0);
                }
            });
        });
}
