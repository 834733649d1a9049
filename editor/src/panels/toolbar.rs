//! The top bar: menus, tools, the overlay toggles that double as the legend, and Play.

use bevy_egui::egui::{self, Color32, Stroke, Ui};
use parapet_survey::Class;

use super::theme;
use crate::actions::{ACTIONS, Action, MENUS};
use crate::model::Model;
use crate::palette::{SWATCHES, Swatch};
use crate::settings::Overlay;

pub(super) fn show(ui: &mut Ui, model: &mut Model) {
    ui.horizontal_wrapped(|ui| {
        ui.scope(|ui| {
            ui.visuals_mut().widgets.inactive.weak_bg_fill = Color32::TRANSPARENT;
            ui.spacing_mut().item_spacing.x = 0.0;
            for menu in MENUS {
                ui.menu_button(menu, |ui| {
                    ACTIONS.iter().filter(|action| action.menu == menu).for_each(|action| menu_item(ui, model, action))
                });
            }
        });
        ui.separator();
        button(ui, model, "Select tool", "Select");
        button(ui, model, "Move tool", "Move");
        let snap =
            egui::DragValue::new(&mut model.settings.snap).range(0.0..=10.0).speed(0.01).prefix("Snap ").suffix(" m");
        ui.add(snap).on_hover_text("Moves go in steps of this size. Hold Ctrl, or set 0, to move freely.");
        ui.separator();
        for overlay in Overlay::ALL {
            legend(ui, model, overlay);
        }
        ui.menu_button("Tints", |ui| tint_settings(ui, model));
        ui.separator();
        button(ui, model, "Lit shading", "Lit");
        let (name, label, fill) = match model.play.is_on() {
            true => ("Stop", "⏹ Stop", Color32::from_rgb(170, 62, 56)),
            false => ("Play from the start", "▶ Play", Color32::from_rgb(38, 130, 78)),
        };
        ui.visuals_mut().widgets.inactive.weak_bg_fill = fill;
        ui.add_space((ui.available_size_before_wrap().x - 66.0).max(0.0));
        button(ui, model, name, label);
    });
}

pub(super) fn key_text(ui: &Ui, action: &Action) -> String {
    action.key.map(|key| ui.ctx().format_shortcut(&key)).unwrap_or_default()
}

fn menu_item(ui: &mut Ui, model: &mut Model, action: &Action) {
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
    for action in ACTIONS.iter().filter(|action| action.name == name) {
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
}
