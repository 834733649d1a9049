//! The top bar: menus, the tints, Play, and the tools.

use bevy_egui::egui::{self, Color32, Ui};

use super::{menus, tints};
use crate::model::Model;
use crate::panels::buttons::button;
use crate::panels::dock::Dock;
use crate::panels::tabs::cameras;
use crate::settings::Overlay;

pub(in crate::panels) fn show(ui: &mut Ui, model: &mut Model, dock: Option<&mut Dock>) {
    ui.horizontal_wrapped(|ui| {
        ui.scope(|ui| menus::show(ui, model, dock));
        ui.separator();
        for overlay in Overlay::ALL {
            tints::toggle(ui, model, overlay);
        }
        ui.menu_button("Tints", |ui| tints::settings(ui, model));
        ui.separator();
        button(ui, model, "Lit shading", "Lit");
        button(ui, model, "Verify the tints", "Verify");
        let (name, label, fill) = match model.play.is_on() {
            true => ("Stop", "⏹ Stop", Color32::from_rgb(170, 62, 56)),
            false => (
                "Play from the start",
                "▶ Play",
                Color32::from_rgb(38, 130, 78),
            ),
        };
        ui.visuals_mut().widgets.inactive.weak_bg_fill = fill;
        ui.add_space((ui.available_size_before_wrap().x - 66.0).max(0.0));
        button(ui, model, name, label);
    });
    ui.horizontal_wrapped(|ui| tools(ui, model));
}

fn tools(ui: &mut Ui, model: &mut Model) {
    for name in [
        "Select tool",
        "Move tool",
        "Rotate tool",
        "Scale tool",
        "Draw tool",
        "Ruler",
        "Route tool",
        "Arc tool",
    ] {
        button(ui, model, name, name.trim_end_matches(" tool"));
    }
    ui.separator();
    let free = "Hold Ctrl, or set 0, to go without.";
    let grid = egui::DragValue::new(&mut model.settings.snap)
        .range(0.0..=100.0)
        .speed(0.01)
        .prefix("Grid ")
        .suffix(" m");
    ui.add(grid).on_hover_text(format!(
        "Moves and sizes go in steps of this. [ and ] change it. {free}"
    ));
    let angle = egui::DragValue::new(&mut model.settings.snap_angle)
        .range(0.0..=90.0)
        .max_decimals(1)
        .prefix("Angle ")
        .suffix("°");
    ui.add(angle)
        .on_hover_text(format!("Turns go in steps of this. {free}"));
    button(ui, model, "Snap to surfaces", "Snap to surfaces");
    ui.separator();
    cameras::views(ui, model);
    ui.separator();
    ["Reach", "Exposure"]
        .into_iter()
        .for_each(|name| button(ui, model, name, name));
}
