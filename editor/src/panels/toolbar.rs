//! The top bar: menus, tools, the overlay toggles that double as the legend, and Play.

use std::collections::BTreeMap;

use bevy_egui::egui::{self, Color32, Stroke, Ui};
use parapet_survey::Class;

use super::dock::Dock;
use super::{cameras, theme};
use crate::actions::{self, Action, MENUS};
use crate::document::Opening;
use crate::model::{Leaving, Model};
use crate::palette::{SWATCHES, Swatch};
use crate::settings::Overlay;

pub(super) fn show(ui: &mut Ui, model: &mut Model, dock: Option<&mut Dock>) {
    ui.horizontal_wrapped(|ui| {
        ui.scope(|ui| menus(ui, model, dock));
        ui.separator();
        for overlay in Overlay::ALL {
            legend(ui, model, overlay);
        }
        ui.menu_button("Tints", |ui| tint_settings(ui, model));
        ui.separator();
        button(ui, model, "Lit shading", "Lit");
        button(ui, model, "Verify the tints", "Verify");
        let (name, label, fill) = match model.play.is_on() {
            true => ("Stop", "⏹ Stop", Color32::from_rgb(170, 62, 56)),
            false => ("Play from the start", "▶ Play", Color32::from_rgb(38, 130, 78)),
        };
        ui.visuals_mut().widgets.inactive.weak_bg_fill = fill;
        ui.add_space((ui.available_size_before_wrap().x - 66.0).max(0.0));
        button(ui, model, name, label);
    });
    ui.horizontal_wrapped(|ui| tools(ui, model));
}

fn menus(ui: &mut Ui, model: &mut Model, mut dock: Option<&mut Dock>) {
    ui.visuals_mut().widgets.inactive.weak_bg_fill = Color32::TRANSPARENT;
    ui.spacing_mut().item_spacing.x = 0.0;
    for (menu, actions) in MENUS {
        let button = ui.menu_button(menu, |ui| {
            egui::ScrollArea::vertical().min_scrolled_height(ui.ctx().content_rect().height() - 60.0).show(ui, |ui| {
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
        let ids = ui.data_mut(|data| data.get_temp_mut_or_default::<BTreeMap<&str, egui::Id>>("menus".into()).clone());
        let own = egui::Popup::default_response_id(&button.response);
        if button.response.contains_pointer()
            && ids.values().any(|id| *id != own && egui::Popup::is_id_open(ui.ctx(), *id))
        {
            egui::Popup::open_id(ui.ctx(), own);
        }
        ui.data_mut(|data| data.get_temp_mut_or_default::<BTreeMap<&str, egui::Id>>("menus".into()).insert(menu, own));
    }
}

fn recent(ui: &mut Ui, model: &mut Model) {
    if model.settings.recent.is_empty() {
        ui.weak("Nothing has been opened yet");
    }
    for path in &model.settings.recent {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if ui.button(name).on_hover_text(path.display().to_string()).clicked() {
            model.session.leaving = Some(Leaving::Open(Opening::File(path.clone())));
        }
    }
}

fn tools(ui: &mut Ui, model: &mut Model) {
    for name in
        ["Select tool", "Move tool", "Rotate tool", "Scale tool", "Draw tool", "Ruler", "Route tool", "Arc tool"]
    {
        button(ui, model, name, name.trim_end_matches(" tool"));
    }
    ui.separator();
    let free = "Hold Ctrl, or set 0, to go without.";
    let grid =
        egui::DragValue::new(&mut model.settings.snap).range(0.0..=100.0).speed(0.01).prefix("Grid ").suffix(" m");
    ui.add(grid).on_hover_text(format!("Moves and sizes go in steps of this. [ and ] change it. {free}"));
    let angle = egui::DragValue::new(&mut model.settings.snap_angle)
        .range(0.0..=90.0)
        .max_decimals(1)
        .prefix("Angle ")
        .suffix("°");
    ui.add(angle).on_hover_text(format!("Turns go in steps of this. {free}"));
    button(ui, model, "Snap to surfaces", "Surfaces");
    ui.separator();
    cameras::views(ui, model);
    ui.separator();
    ["Reach", "Exposure"].into_iter().for_each(|name| button(ui, model, name, name));
}

pub(super) fn key_text(ui: &Ui, action: &Action) -> String {
    let text = action.key.map(|key| ui.ctx().format_shortcut(&key)).unwrap_or_default();
    text.replace("OpenBracket", "[").replace("CloseBracket", "]")
}

fn menu_item(ui: &mut Ui, model: &mut Model, action: &Action) {
    if action.starts_group {
        ui.separator();
    }
    let tick = if action.is_on.is_some_and(|is_on| is_on(model)) { "  ✔" } else { "" };
    let item = egui::Button::new(format!("{}{tick}", action.name))
        .shortcut_text(key_text(ui, action))
        .min_size(egui::vec2(230.0, 20.0));
    if ui.add_enabled(action.is_possible(model), item).clicked() {
        action.take(model);
    }
}

/// A button for the action of this name.
pub(super) fn button(ui: &mut Ui, model: &mut Model, name: &str, label: &str) {
    for action in actions::all().filter(|action| action.name == name) {
        let button = egui::Button::new(label).selected(action.is_on.is_some_and(|is_on| is_on(model)));
        if ui
            .add_enabled(action.is_possible(model), button)
            .on_hover_text(format!("{name}  {}", key_text(ui, action)))
            .clicked()
        {
            action.take(model);
        }
    }
}

/// One toggle, showing the swatches of its overlay.
fn legend(ui: &mut Ui, model: &mut Model, overlay: Overlay) {
    let (shown, font) = (model.settings.overlays.shows(overlay), egui::TextStyle::Button.resolve(ui.style()));
    let text = if shown { Color32::from_gray(225) } else { Color32::from_gray(120) };
    let swatches = SWATCHES.iter().filter(|swatch| swatch.overlay == overlay);
    let entries: Vec<_> =
        swatches.map(|swatch| (swatch, ui.painter().layout_no_wrap(swatch.name.into(), font.clone(), text))).collect();
    let (chip, gap) = (12.0, 6.0);
    let width = entries.iter().map(|(_, name)| chip + name.size().x + 2.0 * gap).sum::<f32>() + gap;
    let (rect, response) =
        ui.allocate_exact_size(egui::vec2(width, ui.spacing().interact_size.y + 2.0), egui::Sense::click());
    let fill = if shown || response.hovered() { ui.style().interact(&response).weak_bg_fill } else { theme::PANEL };
    ui.painter().rect_filled(rect, 4.0, fill);
    let mut at = rect.left_center() + egui::vec2(gap, 0.0);
    for (swatch, name) in entries {
        let chip_rect = egui::Align2::LEFT_CENTER.anchor_size(at, egui::Vec2::splat(chip));
        paint_swatch(
            ui.painter(),
            chip_rect,
            swatch,
            model.settings.overlays.colour_blind,
            if shown { 1.0 } else { 0.25 },
        );
        at.x += chip + gap * 0.7;
        ui.painter().galley(at - egui::vec2(0.0, name.size().y / 2.0), name.clone(), text);
        at.x += name.size().x + gap * 1.3;
    }
    let number = overlay as usize + 1;
    if response
        .on_hover_text(format!("Show or hide these tints  {number}\nGrey hatching marks what a tag rules out."))
        .clicked()
    {
        model.settings.overlays.toggle(overlay);
    }
}

pub(super) fn paint_swatch(
    painter: &egui::Painter,
    rect: egui::Rect,
    swatch: &Swatch,
    colour_blind: bool,
    strength: f32,
) {
    let [red, green, blue] = swatch.color(colour_blind);
    let color = Color32::from_rgb(red, green, blue).gamma_multiply(strength);
    if swatch.class != Class::WallRun {
        painter.rect_filled(rect, 2.0, color);
        return;
    }
    painter.rect_filled(rect, 1.0, Color32::from_rgb(190, 210, 245).gamma_multiply(strength));
    for shift in [-0.6, 0.0, 0.6].map(|shift| egui::vec2(rect.width() * shift, 0.0)) {
        let reach = rect.expand(3.0);
        painter
            .with_clip_rect(rect)
            .line_segment([reach.left_bottom() + shift, reach.right_top() + shift], Stroke::new(3.0, color));
    }
}

fn tint_settings(ui: &mut Ui, model: &mut Model) {
    let overlays = &mut model.settings.overlays;
    ui.add(egui::Slider::new(&mut overlays.opacity, 0.05..=1.0).text("Opacity"));
    let fade = egui::Slider::new(&mut overlays.fade_height, 1.0..=2000.0)
        .logarithmic(true)
        .max_decimals(1)
        .suffix(" m")
        .text("Fade above");
    ui.add(fade)
        .on_hover_text("Wall-run and ledge tints are faint this far above the floor below them, and over a void.");
    ui.checkbox(&mut overlays.colour_blind, "Colour-blind palette");
    ui.checkbox(&mut overlays.grey_level, "Grey level under tints");
    ui.checkbox(&mut overlays.only_reached, "Only tints that are reached")
        .on_hover_text("The others are left out of the totals and of exports too.");
}
