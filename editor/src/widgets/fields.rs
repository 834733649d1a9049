//! Rows of a label and some numbers, all lined up.

use std::ops::RangeInclusive;

use bevy::prelude::Vec3;
use bevy_egui::egui::{self, Ui};

use crate::palette::AXIS_COLORS;

const LABEL_WIDTH: f32 = 58.0;

pub(crate) fn row<T>(ui: &mut Ui, label: &str, content: impl FnOnce(&mut Ui) -> T) -> T {
    let row = ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        let (_, place) = ui.allocate_space(egui::vec2(LABEL_WIDTH, ui.spacing().interact_size.y));
        let font = egui::TextStyle::Body.resolve(ui.style());
        ui.painter().text(
            place.left_center(),
            egui::Align2::LEFT_CENTER,
            label,
            font,
            ui.visuals().text_color(),
        );
        content(ui)
    });
    row.inner
}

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
        ui.spacing_mut().button_padding.x = 2.0;
        let size = egui::vec2(
            (ui.available_width() - 6.0) / if values.len() == 1 { 2.0 } else { 3.0 },
            21.0,
        );
        let is_vector = values.len() == 3;
        for (axis, value) in values.iter_mut().enumerate() {
            let before = *value;
            // Text that is left as it was shown must not round the number.
            let read = |text: &str| {
                if text == shown(before) {
                    Some(before.into())
                } else {
                    sum(&text.replace(',', "."))
                }
            };
            let field = egui::DragValue::new(value)
                .range(range.clone())
                .clamp_existing_to_range(false)
                .speed(speed)
                .suffix(unit);
            let field = field
                .custom_formatter(|value, _| shown(value as f32))
                .custom_parser(read);
            let response = ui.add_sized(size, field.update_while_editing(false));
            if is_vector {
                let edge = response
                    .on_hover_text(["X", "Y, which is up", "Z"][axis])
                    .rect
                    .shrink2(egui::vec2(1.0, 4.0));
                ui.painter()
                    .vline(edge.left(), edge.y_range(), (2.0, AXIS_COLORS[axis]));
            }
        }
    });
}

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

pub(crate) fn vector(
    ui: &mut Ui,
    label: &str,
    value: &mut Vec3,
    range: RangeInclusive<f32>,
    speed: f32,
) {
    numbers(ui, label, value.as_mut(), range, speed, "");
}

/// Without trailing zeros, which would crowd the row.
fn shown(value: f32) -> String {
    crate::document::tidy(Vec3::splat(value)).x.to_string()
}

/// A number, or arithmetic such as `1.15 * 2 + 0.5`.
fn sum(text: &str) -> Option<f64> {
    let is_operator = |at: &usize| {
        text[..*at]
            .trim_end()
            .ends_with(|last: char| last.is_ascii_digit() || last == '.')
    };
    let split = |signs: [char; 2]| {
        text.rmatch_indices(signs)
            .map(|(at, _)| at)
            .find(is_operator)
    };
    let Some(at) = split(['+', '-'])
        .or_else(|| split(['*', '/']))
        .filter(|_| text.len() < 200)
    else {
        return text
            .trim()
            .trim_end_matches(['m', ' '])
            .parse()
            .ok()
            .filter(|number: &f64| number.is_finite());
    };
    let (left, right) = (sum(&text[..at])?, sum(&text[at + 1..])?);
    let results = [
        ('+', left + right),
        ('-', left - right),
        ('*', left * right),
        ('/', left / right),
    ];
    results
        .into_iter()
        .find(|(sign, result)| text[at..].starts_with(*sign) && result.is_finite())
        .map(|(_, result)| result)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fields_take_arithmetic_and_refuse_nonsense() {
        let typed = [
            "-2.5",
            "1+1",
            "8 - 2 - 1",
            "1 + 2 * -3",
            "1e-3",
            "3 m",
            "1/0",
            "nan",
            "2 +",
            "é",
        ];
        assert_eq!(
            typed.map(sum),
            [
                Some(-2.5),
                Some(2.0),
                Some(5.0),
                Some(-5.0),
                Some(0.001),
                Some(3.0),
                None,
                None,
                None,
                None
            ]
        );
    }
}
