//! Rows of a label and some numbers, all lined up. Sizes are in points.

use std::ops::RangeInclusive;

use bevy::prelude::Vec3;
use bevy_egui::egui::{self, Align2, DragValue, Response, Ui};

use super::arithmetic::evaluate;
use crate::colors::AXIS_COLORS;
use crate::document::round_off;

const LABEL_WIDTH: f32 = 58.0;
pub(crate) const FIELD_HEIGHT: f32 = 21.0;
/// Between the fields of a row.
pub(crate) const FIELD_GAP: f32 = 3.0;
const AXIS_NAMES: [&str; 3] = ["X", "Y, which is up", "Z"];

/// A label of the usual width, with anything beside it.
pub(crate) fn row<T>(ui: &mut Ui, label: &str, content: impl FnOnce(&mut Ui) -> T) -> T {
    let row = ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = FIELD_GAP;
        let size = egui::vec2(LABEL_WIDTH, ui.spacing().interact_size.y);
        let (_, place) = ui.allocate_space(size);
        let font = egui::TextStyle::Body.resolve(ui.style());
        let color = ui.visuals().text_color();
        ui.painter()
            .text(place.left_center(), Align2::LEFT_CENTER, label, font, color);
        content(ui)
    });
    row.inner
}

/// A row of up to three numbers. Three are marked as X, Y and Z.
///
/// `speed` is the change for each point that the mouse is dragged.
pub(crate) fn numbers(
    ui: &mut Ui,
    label: &str,
    values: &mut [f32],
    range: RangeInclusive<f32>,
    speed: f32,
    unit: &str,
) {
    row(ui, label, |ui| {
        number_fields(ui, values, range, speed, unit)
    });
}

/// The same with no label.
pub(crate) fn number_fields(
    ui: &mut Ui,
    values: &mut [f32],
    range: RangeInclusive<f32>,
    speed: f32,
    unit: &str,
) {
    ui.spacing_mut().button_padding.x = 2.0;
    // A number on its own takes half of the row, and any other a third.
    let columns = if values.len() == 1 { 2.0 } else { 3.0 };
    let width = (ui.available_width() - 2.0 * FIELD_GAP) / columns;
    let is_vector = values.len() == 3;
    for (axis, value) in values.iter_mut().enumerate() {
        let field = number_field(value)
            .range(range.clone())
            .speed(speed)
            .suffix(unit);
        let response = ui.add_sized([width, FIELD_HEIGHT], field);
        if is_vector {
            mark_axis(ui, response, axis);
        }
    }
}

/// A row of one number.
pub(crate) fn number(
    ui: &mut Ui,
    label: &str,
    value: &mut f32,
    range: RangeInclusive<f32>,
    speed: f32,
    unit: &str,
) {
    numbers(ui, label, std::slice::from_mut(value), range, speed, unit);
}

/// A row of X, Y and Z.
pub(crate) fn vector(
    ui: &mut Ui,
    label: &str,
    value: &mut Vec3,
    range: RangeInclusive<f32>,
    speed: f32,
) {
    numbers(ui, label, value.as_mut(), range, speed, "");
}

/// A field that takes arithmetic, and changes its number only when the user does.
fn number_field(value: &mut f32) -> DragValue<'_> {
    let before = *value;
    DragValue::new(value)
        .clamp_existing_to_range(false)
        .update_while_editing(false)
        .custom_formatter(|value, _| number_text(value as f32))
        .custom_parser(move |text| parse(text, before))
}

/// Rounded, and without trailing zeros, which would crowd the row.
fn number_text(value: f32) -> String {
    round_off(Vec3::splat(value)).x.to_string()
}

fn parse(text: &str, before: f32) -> Option<f64> {
    // Text that is left as it was shown must not round the number.
    if text == number_text(before) {
        return Some(before.into());
    }
    typed_number(text)
}

/// The number that the user has typed, which may be a sum.
pub(crate) fn typed_number(text: &str) -> Option<f64> {
    // Many keyboards have a decimal comma.
    evaluate(&text.replace(',', "."))
}

/// Gives a field its axis's name as a tooltip, and its colour along the left edge.
fn mark_axis(ui: &Ui, field: Response, axis: usize) {
    let inside = field.rect.shrink2(egui::vec2(1.0, 4.0));
    field.on_hover_text(AXIS_NAMES[axis]);
    let stroke = egui::Stroke::new(2.0, AXIS_COLORS[axis]);
    ui.painter().vline(inside.left(), inside.y_range(), stroke);
}
