//! A control for each parameter that a kind of marker or a shape declares.

use bevy_egui::egui::{self, Ui};
use parapet_runtime::level::{Parameter, ParameterValue};

use crate::text::unit_suffix;
use crate::widgets::fields::{number, numbers, row};

pub(super) fn show<'a>(
    ui: &mut Ui,
    parameters: impl Iterator<Item = (&'static Parameter, ParameterValue<'a>)>,
) {
    for (parameter, value) in parameters {
        let control = ui.scope(|ui| show_one(ui, parameter, value));
        control.response.on_hover_text(parameter.help);
    }
}

fn show_one(ui: &mut Ui, parameter: &Parameter, value: ParameterValue) {
    let label = parameter.label;
    let range = parameter.range.clone();
    let step = parameter.drag_step;
    match value {
        ParameterValue::Number(value) => {
            number(ui, label, value, range, step, &unit_suffix(parameter.unit));
        }
        // Several numbers in a row leave no room for a unit.
        ParameterValue::Pair(pair) => numbers(ui, label, pair.as_mut(), range, step, ""),
        ParameterValue::Vector(vector) => numbers(ui, label, vector.as_mut(), range, step, ""),
        ParameterValue::Whole(value) => {
            let field = egui::DragValue::new(value)
                .speed(step)
                .range(range)
                .update_while_editing(false);
            row(ui, label, |ui| ui.add(field));
        }
        ParameterValue::Switch(is_on) => {
            row(ui, label, |ui| ui.checkbox(is_on, ""));
        }
        ParameterValue::Color(color) => {
            row(ui, label, |ui| ui.color_edit_button_srgb(color));
        }
    }
}
