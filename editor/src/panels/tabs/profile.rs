//! The character's numbers. A change retints the level, and reaches a character that is being played.

use std::path::Path;

use bevy_egui::egui::{self, Ui};
use parapet_runtime::profile::{Field, FieldValue, Profile};

use crate::model::Model;
use crate::palette::sentence;
use crate::panels::buttons::button;
use crate::widgets::theme;

pub(in crate::panels) fn show(ui: &mut Ui, model: &mut Model) {
    let current = model.document.profile_name();
    let is_changed = model.document.has_unsaved_profile();
    ui.horizontal(|ui| {
        let names = egui::ComboBox::from_id_salt("profile")
            .width(ui.available_width() - 110.0)
            .truncate()
            .selected_text(format!(
                "{}{}",
                current,
                if is_changed { " (changed)" } else { "" }
            ));
        names.show_ui(ui, |ui| {
            for name in Profile::built_in_names() {
                if ui.selectable_label(current == name, name).clicked() {
                    model.load_profile(Path::new(name));
                }
            }
        });
        button(ui, model, "Open a profile…", "Open");
        button(ui, model, "Save the profile as…", "Save");
    });
    let had_conflict = model.session.draft.is_some();
    let mut draft = model
        .session
        .draft
        .take()
        .unwrap_or_else(|| (**model.document.profile()).clone());
    egui::ScrollArea::vertical()
        .auto_shrink(false)
        .max_height(ui.available_height() - if had_conflict { 50.0 } else { 0.0 })
        .show(ui, |ui| {
            for (section, defaults) in draft
                .sections()
                .into_iter()
                .zip(Profile::default().sections())
            {
                let header = egui::CollapsingHeader::new(sentence(section.name))
                    .default_open(section.name == "body");
                header.show_unindented(ui, |ui| {
                    section
                        .fields
                        .into_iter()
                        .zip(defaults.fields)
                        .for_each(|(field, default)| row(ui, field, &default.value))
                });
            }
        });
    let conflict = draft.conflict();
    if let Some(conflict) = &conflict {
        ui.colored_label(
            theme::WARNING,
            format!("Not applied: {conflict}")
                .replace('`', "")
                .replace('_', " "),
        );
    } else if draft != **model.document.profile() {
        model
            .document
            .preview("the profile", |edit| edit.set_profile(draft.clone()));
    }
    model.session.draft = conflict.map(|_| draft);
}

fn row(ui: &mut Ui, field: Field, default: &FieldValue) {
    let tip = match default {
        FieldValue::Number { value, unit, range } => {
            format!(
                "{}\nFrom {} to {} {unit}. The default is {value}.",
                field.doc,
                range.start(),
                range.end()
            )
        }
        _ => field.doc.into(),
    };
    ui.horizontal(|ui| {
        ui.add_space(ui.spacing().indent);
        let changed = match (&field.value, default) {
            (FieldValue::Number { value, .. }, FieldValue::Number { value: usual, .. }) => {
                value != usual
            }
            (FieldValue::Switch(on), FieldValue::Switch(usual)) => on != usual,
            _ => false,
        };
        let name = egui::RichText::new(sentence(field.name));
        ui.label(if changed {
            name.color(theme::CHANGED)
        } else {
            name
        })
        .on_hover_text(&tip);
        ui.with_layout(
            egui::Layout::right_to_left(egui::Align::Center),
            |ui| match field.value {
                FieldValue::Number { value, unit, range } => {
                    let (speed, unit) = (
                        (range.end() - range.start()) / 400.0,
                        if unit.len() > "°".len() || unit == "m" || unit == "s" {
                            format!(" {unit}")
                        } else {
                            unit.into()
                        },
                    );
                    let number = egui::DragValue::new(value)
                        .range(range)
                        .speed(speed)
                        .max_decimals(3)
                        .suffix(unit)
                        .update_while_editing(false);
                    ui.add_sized([74.0, 18.0], number).on_hover_text(&tip);
                }
                FieldValue::Switch(on) => _ = ui.checkbox(on, "").on_hover_text(&tip),
                _ => {}
            },
        );
    });
}
