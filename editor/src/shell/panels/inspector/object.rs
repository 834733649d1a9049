//! The numbers of a whole object: a block's, a marker's or an import's, and how it moves.

use std::mem::discriminant;
use std::path::Path;

use bevy::prelude::Vec3;
use bevy_egui::egui::{self, RichText, Ui};
use parapet_runtime::level::{Block, Kind, Marker, Motion, Object, Shape, limits};
use parapet_runtime::profile::Profile;

use super::rows::{
    LENGTH_STEP, show_measured_size, show_name_field, show_position_and_rotation, show_scale,
};
use super::{paints, parameters};
use crate::actions::{NEW_PROP, new_platform};
use crate::document::Document;
use crate::play::stray_braces;
use crate::settings::Control;
use crate::shell::buttons::Buttons;
use crate::tools::recommended_heights;
use crate::widgets::fields::{number, row, vector};
use crate::widgets::theme;

/// How much a time changes for each point that its field is dragged, in seconds.
const TIME_STEP: f32 = 0.02;
/// The same for a mass, in kilograms.
const MASS_STEP: f32 = 0.5;

pub(super) fn show(ui: &mut Ui, buttons: &mut Buttons, document: &Document, object: &mut Object) {
    show_name_field(ui, &mut object.name);
    show_position_and_rotation(ui, &mut object.placement, limits::PLACE);
    // Other things have a size instead.
    if object.as_import().is_some() || object.placement.scale != Vec3::ONE {
        show_scale(ui, &mut object.placement.scale);
    }
    match object.kind().clone() {
        Kind::Block(mut block) => {
            show_block(ui, &mut block, document.profile());
            object.set_block(block);
            paints::show(ui, object);
            show_motion(ui, &mut object.motion);
        }
        Kind::Marker(mut marker) => {
            if let Some(picture) = object.sketch_picture() {
                row(ui, "File", |ui| paints::show_name(ui, picture));
            }
            show_marker(ui, &mut marker, &object.name);
            object.set_marker(marker);
        }
        Kind::Import(import) => {
            show_measured_size(ui, document);
            let is_unread = object.model().nodes.is_empty();
            row(ui, "File", |ui| {
                buttons.show(ui, buttons.actions.file.relink, "Relink…");
                show_file(ui, &import.path, is_unread);
            });
            show_motion(ui, &mut object.motion);
        }
        _ => {}
    }
}

fn show_file(ui: &mut Ui, path: &Path, is_unread: bool) {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let text = if is_unread {
        RichText::new(format!("{name} can't be read")).color(theme::WARNING)
    } else {
        RichText::new(name)
    };
    let label = egui::Label::new(text)
        .truncate()
        .show_tooltip_when_elided(false);
    ui.add(label).on_hover_text(path.display().to_string());
}

fn show_block(ui: &mut Ui, block: &mut Block, profile: &Profile) {
    vector(ui, "Size", &mut block.size, limits::SIZE, LENGTH_STEP);
    row(ui, "Height of", |ui| {
        for (name, height) in recommended_heights(profile).named() {
            let button = ui.add(egui::Button::new(name).selected(block.size.y == height));
            if button.on_hover_text(format!("{height} m")).clicked() {
                block.size.y = height;
            }
        }
    });
    row(ui, "Shape", |ui| {
        show_shapes(ui, &mut block.shape);
        ui.color_edit_button_srgb(&mut block.color);
    });
    parameters::show(ui, block.shape.parameters());
}

fn show_shapes(ui: &mut Ui, current: &mut Shape) {
    let menu = egui::ComboBox::from_id_salt("shape")
        .height(300.0)
        .selected_text(current.info().label);
    menu.show_ui(ui, |ui| {
        for (_, shape) in Shape::KINDS {
            let is_current = discriminant(&shape) == discriminant(current);
            let choice = ui.selectable_label(is_current, shape.info().label);
            // Choosing the same shape again must not reset its parameters.
            if choice.on_hover_text(shape.info().help).clicked() && !is_current {
                *current = shape;
            }
        }
    });
}

fn show_marker(ui: &mut Ui, marker: &mut Marker, name: &str) {
    parameters::show(ui, marker.parameters());
    ui.weak(marker.info().help);
    if !marker.info().shows_name {
        return;
    }
    ui.weak("{jump} or {move} in its name becomes the key.");
    if let Some(stray) = stray_braces(name) {
        let controls: Vec<&str> = Control::all().map(Control::name).collect();
        let known = controls.join(", ");
        let warning = format!("{stray} stands for no key. These do: move, {known}.");
        ui.colored_label(theme::WARNING, warning);
    }
}

fn show_motion(ui: &mut Ui, motion: &mut Motion) {
    row(ui, "In play", |ui| {
        show_motion_choice(ui, motion, Motion::Fixed, "Fixed", "It stays where it is.");
        let carries = "It goes there and back, and carries the character. It gets no tints.";
        show_motion_choice(ui, motion, new_platform(), "Platform", carries);
        let falls = "It falls and can be pushed. It gets no tints.";
        show_motion_choice(ui, motion, NEW_PROP, "Prop", falls);
    });
    match motion {
        Motion::Shuttle(path) => {
            vector(ui, "Goes by", &mut path.by, limits::PLACE, LENGTH_STEP);
            number(ui, "In", &mut path.seconds, limits::TRAVEL, TIME_STEP, " s");
            number(ui, "Waits", &mut path.wait, limits::WAIT, TIME_STEP, " s");
        }
        Motion::Prop(mass) => number(ui, "Mass", mass, limits::MASS, MASS_STEP, " kg"),
        _ => {}
    }
}

fn show_motion_choice(ui: &mut Ui, current: &mut Motion, choice: Motion, label: &str, tip: &str) {
    let is_current = discriminant(&choice) == discriminant(current);
    let button = ui.add(egui::Button::new(label).selected(is_current));
    if button.on_hover_text(tip).clicked() && !is_current {
        *current = choice;
    }
}
