//! The toggles of the tints, which double as their legend, and their settings.

use bevy::prelude::{InMut, ResMut};
use bevy_egui::egui::{self, Color32, Ui};
use parapet_survey::Overlay;

use crate::icons;
use crate::settings::{Overlays, Settings};
use crate::widgets::swatch::paint_swatch;
use crate::widgets::theme;

/// The side of a swatch, in points.
const SWATCH: f32 = 12.0;
/// In points.
const BEFORE_FIRST_SWATCH: f32 = 6.0;
const AFTER_SWATCH: f32 = 4.2;
const AFTER_LABEL: f32 = 7.8;

pub(super) fn show(InMut(ui): InMut<Ui>, mut settings: ResMut<Settings>) {
    for overlay in Overlay::ALL {
        let toggle = show_toggle(ui, &settings.overlays, overlay);
        if toggle.on_hover_text(tooltip(overlay)).clicked() {
            settings.overlays.toggle(overlay);
        }
    }
    ui.menu_button((icons::SLIDERS_HORIZONTAL, "Tints"), |ui| {
        show_settings(ui, &mut settings.overlays)
    });
}

/// One button, with a swatch and a label for each class of its overlay.
fn show_toggle(ui: &mut Ui, overlays: &Overlays, overlay: Overlay) -> egui::Response {
    let is_shown = overlays.shows(overlay);
    let text_color = Color32::from_gray(if is_shown { 225 } else { 120 });
    let font = egui::TextStyle::Button.resolve(ui.style());
    let mut labels = Vec::new();
    let mut width = BEFORE_FIRST_SWATCH;
    for class in overlay.classes() {
        let text = class.spec().label.into();
        let label = ui.painter().layout_no_wrap(text, font.clone(), text_color);
        width += SWATCH + AFTER_SWATCH + label.size().x + AFTER_LABEL;
        labels.push(label);
    }

    let size = egui::vec2(width, ui.spacing().interact_size.y + 2.0);
    let (rect, response) = ui.allocate_exact_size(size, egui::Sense::click());
    let fill = if response.hovered() {
        ui.style().interact(&response).weak_bg_fill
    } else {
        theme::PANEL
    };
    let painter = ui.painter();
    painter.rect_filled(rect, 4.0, fill);

    let strength = if is_shown { 1.0 } else { 0.25 };
    let mut left = rect.left_center() + egui::vec2(BEFORE_FIRST_SWATCH, 0.0);
    for (class, label) in overlay.classes().iter().zip(labels) {
        let swatch = egui::Align2::LEFT_CENTER.anchor_size(left, egui::Vec2::splat(SWATCH));
        paint_swatch(painter, swatch, *class, overlays.colour_blind, strength);
        left.x += SWATCH + AFTER_SWATCH;
        let size = label.size();
        painter.galley(left - egui::vec2(0.0, size.y / 2.0), label, text_color);
        left.x += size.x + AFTER_LABEL;
    }
    response
}

fn tooltip(overlay: Overlay) -> String {
    let mut text = String::from("Show or hide these tints");
    if let Some(digit) = overlay.spec().shortcut {
        text += &format!("  {digit}");
    }
    for class in overlay.classes() {
        text += &format!("\n{}: {}", class.spec().label, class.spec().help);
    }
    text + "\nGrey hatching marks what a tag rules out."
}

fn show_settings(ui: &mut Ui, overlays: &mut Overlays) {
    ui.add(egui::Slider::new(&mut overlays.opacity, 0.05..=1.0).text("Opacity"));
    let fade = egui::Slider::new(&mut overlays.fade_height, 1.0..=100.0)
        .logarithmic(true)
        .clamping(egui::SliderClamping::Edits)
        .max_decimals(1)
        .suffix(" m")
        .text("Fade above");
    ui.add(fade).on_hover_text(
        "Wall-run and ledge tints are faint this far above any place to leap at them from.",
    );
    ui.checkbox(&mut overlays.colour_blind, "Colour-blind palette");
    ui.checkbox(&mut overlays.mute_level, "Mute the level under tints");
    ui.checkbox(&mut overlays.grey_level, "Grey level under tints");
    ui.checkbox(&mut overlays.only_reached, "Only tints that are reached")
        .on_hover_text("The others are left out of the totals and of exports too.");
}
