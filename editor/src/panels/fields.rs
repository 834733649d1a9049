//! Rows of a label and some numbers, all lined up.

use std::ops::RangeInclusive;

use bevy::prelude::Vec3;
use bevy_egui::egui::{self, Ui};

const LABEL_WIDTH: f32 = 58.0;

pub(super) fn row<T>(ui: &mut Ui, label: &str, content: impl FnOnce(&mut Ui) -> T) -> T {
    let row = ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        let (_, place) = ui.allocate_space(egui::vec2(LABEL_WIDTH, ui.spacing().interact_size.y));
        let font = egui::TextStyle::Body.resolve(ui.style());
        ui.painter().text(place.left_center(), egui::Align2::LEFT_CENTER, label, font, ui.visuals().text_color());
        content(ui)
    });
    row.inner
}

/// `speed` is the change for each point that the mouse is dragged.
pub(super) fn numbers(
    ui: &mut Ui,
    label: &str,
    values: &mut [f32],
    range: RangeInclusive<f32>,
    speed: f32,
    unit: &str,
) {
    row(ui, label, |ui| {
        ui.spacing_mut().button_padding.x = 2.0;
        let size = egui::vec2((ui.available_width() - 6.0) / if values.len() == 1 { 2.0 } else { 3.0 }, 21.0);
        for value in values {
            // Trailing zeros would crowd the row, and a fixed count would hide a small scale.
            let shown = |value: f64, _| (crate::document::tidy(Vec3::splat(value as f32)).x).to_string();
            let field = egui::DragValue::new(value)
                .range(range.clone())
                .clamp_existing_to_range(false)
                .speed(speed)
                .suffix(unit);
            ui.add_sized(size, field.max_decimals(4).custom_formatter(shown).update_while_editing(false));
        }
    });
}

pub(super) fn number(ui: &mut Ui, label: &str, value: &mut f32, range: RangeInclusive<f32>, speed: f32, unit: &str) {
    numbers(ui, label, std::slice::from_mut(value), range, speed, unit);
}

pub(super) fn vector(ui: &mut Ui, label: &str, value: &mut Vec3, range: RangeInclusive<f32>, speed: f32) {
    numbers(ui, label, value.as_mut(), range, speed, "");
}
