//! The control for each type of an entity's field.

use std::ops::RangeInclusive;

use bevy_egui::egui::{self, DragValue, Ui};
use parapet_runtime::level::{Class, FieldType, FieldValue, limits};

use super::rows::LENGTH_STEP;
use crate::widgets::fields::{FIELD_HEIGHT, number_fields, typed_number};

/// Stands for the values of several objects, if they differ.
pub(super) const MIXED: &str = "Mixed";

/// Dragging a number for this many points takes it through its whole range, unless that is large.
const POINTS_ACROSS_RANGE: f64 = 400.0;
/// The most that a whole number, and any other, changes for each point that it is dragged.
const WHOLE_STEP: f64 = 0.5;
const FLOAT_STEP: f64 = 0.05;

/// Returns the new value, if the user has given one. `value` is one that the type accepts.
pub(super) fn show(
    ui: &mut Ui,
    field_type: &FieldType,
    value: &FieldValue,
    is_mixed: bool,
) -> Option<FieldValue> {
    match (field_type, value) {
        (_, &FieldValue::Bool(mut is_on)) => {
            let checkbox = egui::Checkbox::without_text(&mut is_on).indeterminate(is_mixed);
            let has_changed = ui.add(checkbox).changed();
            has_changed.then_some(FieldValue::Bool(is_on))
        }
        (FieldType::Int(range), &FieldValue::Int(whole)) => {
            show_number(ui, whole, range.as_ref(), WHOLE_STEP, is_mixed).map(FieldValue::Int)
        }
        (FieldType::Float(range), &FieldValue::Float(number)) => {
            show_number(ui, number, range.as_ref(), FLOAT_STEP, is_mixed).map(FieldValue::Float)
        }
        (FieldType::Choice(names), FieldValue::Text(chosen)) => {
            show_choice(ui, names, (!is_mixed).then_some(chosen))
        }
        (FieldType::Color, _) => {
            let mut color = value.as_color()?;
            let has_changed = ui.color_edit_button_srgb(&mut color).changed();
            if is_mixed {
                ui.weak(MIXED);
            }
            has_changed.then(|| FieldValue::color(color))
        }
        (FieldType::Vec3, _) => {
            let before = value.as_vec3()?;
            let mut vector = before;
            if is_mixed {
                ui.weak("≠").on_hover_text(MIXED);
            }
            number_fields(ui, vector.as_mut(), limits::LOCAL_PLACE, LENGTH_STEP, "");
            (vector != before).then(|| vector.into())
        }
        (_, FieldValue::Text(text)) => {
            let mut text = if is_mixed { "" } else { text }.to_owned();
            let field = egui::TextEdit::singleline(&mut text)
                .hint_text(if is_mixed { MIXED } else { "" })
                .desired_width(f32::INFINITY);
            ui.add(field).changed().then_some(FieldValue::Text(text))
        }
        _ => None,
    }
}

fn show_number<N: egui::emath::Numeric>(
    ui: &mut Ui,
    mut number: N,
    range: Option<&RangeInclusive<f64>>,
    largest_step: f64,
    is_mixed: bool,
) -> Option<N> {
    let range = range.cloned().unwrap_or(f64::MIN..=f64::MAX);
    let step = (range.end() - range.start()) / POINTS_ACROSS_RANGE;
    let was_typed = std::cell::Cell::new(false);
    let mut field = DragValue::new(&mut number)
        .range(range)
        .speed(step.min(largest_step))
        .update_while_editing(false)
        .custom_parser(|text| {
            let typed = typed_number(text);
            was_typed.set(typed.is_some());
            typed
        });
    if is_mixed {
        field = field.custom_formatter(|_, _| MIXED.into());
    }
    let response = ui.add_sized([ui.available_width(), FIELD_HEIGHT], field);
    // The number that is typed for all may be the one that the first has already.
    let is_typed_for_all = is_mixed && was_typed.get() && response.lost_focus();
    (response.changed() || is_typed_for_all).then_some(number)
}

fn show_choice(ui: &mut Ui, names: &[String], current: Option<&String>) -> Option<FieldValue> {
    let text = current.map_or(MIXED.into(), |name| Class::label_for(name));
    let menu = egui::ComboBox::from_id_salt("choice").width(ui.available_width());
    let mut chosen = None;
    menu.selected_text(text).truncate().show_ui(ui, |ui| {
        for name in names {
            let label = ui.selectable_label(current == Some(name), Class::label_for(name));
            if label.clicked() {
                chosen = Some(FieldValue::Text(name.clone()));
            }
        }
    });
    chosen
}
