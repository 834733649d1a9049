//! The toggles of the tints, which double as their legend, and their settings.

use crate::model::Model;
use crate::palette::SWATCHES;
use crate::settings::Overlay;
use crate::widgets::swatch::paint_swatch;
use crate::widgets::theme;
use bevy_egui::egui::{self, Color32, Ui};

/// One toggle, showing the swatches of its overlay.
pub(super) fn toggle(ui: &mut Ui, model: &mut Model, overlay: Overlay) {
    let (shown, font) = (
        model.settings.overlays.shows(overlay),
        egui::TextStyle::Button.resolve(ui.style()),
    );
    let text = if shown {
        Color32::from_gray(225)
    } else {
        Color32::from_gray(120)
    };
    let swatches = SWATCHES.iter().filter(|swatch| swatch.overlay == overlay);
    let entries: Vec<_> = swatches
        .map(|swatch| {
            (
                swatch,
                ui.painter()
                    .layout_no_wrap(swatch.name.into(), font.clone(), text),
            )
        })
        .collect();
    let (chip, gap) = (12.0, 6.0);
    let width = entries
        .iter()
        .map(|(_, name)| chip + name.size().x + 2.0 * gap)
        .sum::<f32>()
        + gap;
    let (rect, response) = ui.allocate_exact_size(
        egui::vec2(width, ui.spacing().interact_size.y + 2.0),
        egui::Sense::click(),
    );
    let fill = if shown || response.hovered() {
        ui.style().interact(&response).weak_bg_fill
    } else {
        theme::PANEL
    };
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
        ui.painter().galley(
            at - egui::vec2(0.0, name.size().y / 2.0),
            name.clone(),
            text,
        );
        at.x += name.size().x + gap * 1.3;
    }
    let number = overlay as usize + 1;
    if response
        .on_hover_text(format!(
            "Show or hide these tints  {number}\nGrey hatching marks what a tag rules out."
        ))
        .clicked()
    {
        model.settings.overlays.toggle(overlay);
    }
}

pub(super) fn settings(ui: &mut Ui, model: &mut Model) {
    let overlays = &mut model.settings.overlays;
    ui.add(egui::Slider::new(&mut overlays.opacity, 0.05..=1.0).text("Opacity"));
    let fade = egui::Slider::new(&mut overlays.fade_height, 1.0..=2000.0)
        .logarithmic(true)
        .max_decimals(1)
        .suffix(" m")
        .text("Fade above");
    ui.add(fade).on_hover_text(
        "Wall-run and ledge tints are faint this far above the floor below them, and over a void.",
    );
    ui.checkbox(&mut overlays.colour_blind, "Colour-blind palette");
    ui.checkbox(&mut overlays.grey_level, "Grey level under tints");
    ui.checkbox(&mut overlays.only_reached, "Only tints that are reached")
        .on_hover_text("The others are left out of the totals and of exports too.");
}
