//! The character's numbers. A change retints the level, and reaches a character in play.

use std::path::PathBuf;

use bevy::prelude::{Commands, InMut, ResMut};
use bevy_egui::egui::{self, Align, Layout, RichText, Ui};
use parapet_runtime::profile::{Field, FieldValue, Profile};

use super::figure::FigureSection;
use crate::document::Document;
use crate::shell::buttons::Buttons;
use crate::text::{sentence, unit_suffix};
use crate::widgets::theme;
use crate::workflows::profiles::{self, ProfileDraft};

/// The room for Open and Save, in points.
const BUTTONS_WIDTH: f32 = 110.0;
/// The room for the message about a conflict, in points.
const CONFLICT_HEIGHT: f32 = 50.0;
/// A drag of this many points goes through a number's whole range.
const FULL_DRAG: f32 = 400.0;

/// The fields work on a copy, which becomes the document's profile unless its numbers conflict.
pub(super) fn show(
    InMut(ui): InMut<Ui>,
    mut commands: Commands,
    mut buttons: Buttons,
    mut document: ResMut<Document>,
    mut draft: ResMut<ProfileDraft>,
    figure: FigureSection,
) {
    ui.horizontal(|ui| {
        let names = ui.scope(|ui| {
            ui.set_max_width(ui.available_width() - BUTTONS_WIDTH);
            show_built_in_names(ui, &document)
        });
        if let Some(name) = names.inner {
            commands.run_system_cached_with(profiles::open, PathBuf::from(name));
        }
        buttons.show(ui, buttons.actions.file.open_profile, "Open");
        buttons.show(ui, buttons.actions.file.save_profile, "Save");
    });
    if let Some(own) = document.overruled_profile_name() {
        let note = format!("The level's own profile, {own}, is not in use.");
        ui.colored_label(theme::WARNING, note);
    }

    let mut height = ui.available_height();
    let mut profile = match draft.0.take() {
        Some(conflicting) => {
            height -= CONFLICT_HEIGHT;
            conflicting
        }
        None => Profile::clone(document.profile()),
    };
    egui::ScrollArea::vertical()
        .auto_shrink(false)
        .max_height(height)
        .show(ui, |ui| {
            figure.show(ui, &mut commands, &mut profile);
            show_sections(ui, &mut profile);
        });

    if let Some(conflict) = profile.conflict() {
        // The message is written for a file, and names keys as that does.
        let in_words = conflict.to_string().replace('`', "").replace('_', " ");
        ui.colored_label(theme::WARNING, format!("Not applied: {in_words}"));
        draft.0 = Some(profile);
    } else if profile != **document.profile() {
        document.preview("the profile", |edit| edit.set_profile(profile));
    }
}

/// Returns the one that was chosen.
fn show_built_in_names(ui: &mut Ui, document: &Document) -> Option<&'static str> {
    let current = document.profile_name();
    let mut shown = current.clone();
    if document.has_unsaved_profile() {
        shown += " (changed)";
    }
    let menu = egui::ComboBox::from_id_salt("profile")
        .width(ui.available_width())
        .truncate()
        .selected_text(shown);
    let mut chosen = None;
    menu.show_ui(ui, |ui| {
        for name in Profile::built_in_names() {
            if ui.selectable_label(current == name, name).clicked() {
                chosen = Some(name);
            }
        }
    });
    chosen
}

fn show_sections(ui: &mut Ui, profile: &mut Profile) {
    let mut usual = Profile::default();
    let sections = profile.sections().into_iter().zip(usual.sections());
    for (index, (section, defaults)) in sections.enumerate() {
        let header = egui::CollapsingHeader::new(sentence(section.name)).default_open(index == 0);
        header.show_unindented(ui, |ui| {
            for (field, default) in section.fields.into_iter().zip(defaults.fields) {
                ui.horizontal(|ui| show_field(ui, field, &default.value));
            }
        });
    }
}

fn show_field(ui: &mut Ui, field: Field, default: &FieldValue) {
    let mut tip = String::from(field.doc);
    if let FieldValue::Number { value, unit, range } = default {
        let (least, most) = range.clone().into_inner();
        tip += &format!("\nFrom {least} to {most} {unit}. The default is {value}.");
    }
    let mut name = RichText::new(sentence(field.name));
    if differs(&field.value, default) {
        name = name.color(theme::CHANGED);
    }
    ui.add_space(ui.spacing().indent);
    ui.label(name).on_hover_text(&tip);
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        show_value(ui, field.value, &tip);
    });
}

fn differs(value: &FieldValue, default: &FieldValue) -> bool {
    match (value, default) {
        (FieldValue::Number { value, .. }, FieldValue::Number { value: usual, .. }) => {
            value != usual
        }
        (FieldValue::Switch(is_on), FieldValue::Switch(usual)) => is_on != usual,
        _ => false,
    }
}

fn show_value(ui: &mut Ui, value: FieldValue, tip: &str) {
    match value {
        FieldValue::Number { value, unit, range } => {
            let number = egui::DragValue::new(value)
                .speed((range.end() - range.start()) / FULL_DRAG)
                .range(range)
                .max_decimals(3)
                .suffix(unit_suffix(unit))
                .update_while_editing(false);
            ui.add_sized([74.0, 18.0], number).on_hover_text(tip);
        }
        FieldValue::Switch(is_on) => {
            ui.checkbox(is_on, "").on_hover_text(tip);
        }
        _ => {}
    }
}
