//! The numbers of a whole object: a block's, a marker's or an import's, and how it moves.

use std::mem::discriminant;
use std::path::Path;

use bevy::prelude::Vec3;
use bevy_egui::egui::{self, RichText, Ui};
use parapet_runtime::level::{
    Block, Clip, Kind, Marker, Motion, Object, ParameterValue, Purpose, Shape, limits,
};
use parapet_runtime::profile::Profile;

use super::purpose;
use super::rows::{
    LENGTH_STEP, show_measured_size, show_name_field, show_position_and_rotation, show_scale,
};
use super::{lists, paints, parameters, prefab};
use crate::actions::{NEW_PROP, new_platform};
use crate::document::{Document, replace_block, round_off};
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

/// The size of an entity that has just been made a volume, in metres.
const NEW_VOLUME: Vec3 = Vec3::splat(2.0);

pub(super) fn show(ui: &mut Ui, buttons: &mut Buttons, document: &Document, object: &mut Object) {
    show_name_field(ui, &mut object.name);
    show_position_and_rotation(ui, &mut object.placement, limits::PLACE);
    // Other things have a size instead.
    if object.as_import().is_some() || object.placement.scale != Vec3::ONE {
        show_scale(ui, &mut object.placement.scale);
    }
    match object.kind().clone() {
        Kind::Block(block) => show_block(ui, object, block, document.profile()),
        Kind::Marker(mut marker) => {
            if let Some(picture) = object.sketch_picture() {
                row(ui, "File", |ui| paints::show_name(ui, picture));
            }
            show_marker(ui, &mut marker, &object.name);
            object.set_marker(marker);
            if marker == Marker::Start {
                show_team(ui, &mut object.team);
            }
        }
        Kind::Import(import) => {
            show_measured_size(ui, document);
            let is_unread = object.model().is_empty();
            row(ui, "File", |ui| show_file(ui, &import.path, is_unread));
            row(ui, "", |ui| {
                buttons.show(ui, buttons.actions.file.swap, "Swap…");
                buttons.show(ui, buttons.actions.file.relink, "Relink all…");
            });
            prefab::show_copy(ui, buttons, object);
            if object.prefab().is_none() {
                show_motion(ui, &mut object.motion);
            }
        }
        Kind::Entity { .. } => show_volume(ui, object),
        _ => {}
    }
}

fn show_team(ui: &mut Ui, team: &mut Option<String>) {
    let mut name = team.clone().unwrap_or_default();
    let field = egui::TextEdit::singleline(&mut name).hint_text("None, or such as red");
    if row(ui, "Team", |ui| ui.add(field)).changed() {
        *team = (!name.is_empty()).then_some(name);
    }
}

fn show_volume(ui: &mut Ui, entity: &mut Object) {
    let mut size = entity.volume();
    let mut is_volume = size.is_some();
    let checkbox = row(ui, "Volume", |ui| ui.checkbox(&mut is_volume, ""));
    if checkbox
        .on_hover_text("A box of its own size, such as a trigger.")
        .changed()
    {
        size = is_volume.then_some(NEW_VOLUME);
    }
    if let Some(size) = &mut size {
        vector(ui, "Size", size, limits::SIZE, LENGTH_STEP);
    }
    entity.set_volume(size);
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

fn show_block(ui: &mut Ui, object: &mut Object, mut block: Block, profile: &Profile) {
    let has_points = block.shape.info().points.is_some();
    if has_points {
        let height = &mut block.size.y;
        number(ui, "Height", height, limits::SIZE, LENGTH_STEP, " m");
    } else {
        vector(ui, "Size", &mut block.size, limits::SIZE, LENGTH_STEP);
    }
    if block.purpose == Purpose::Solid {
        show_cover_heights(ui, &mut block.size.y, profile);
    }
    row(ui, "Shape", |ui| {
        show_shapes(ui, &mut block.shape);
        ui.color_edit_button_srgb(&mut block.color);
    });
    show_shape_parameters(ui, &mut block);
    if has_points && block.shape.info().points.is_none() {
        fill_own_box(object, &mut block);
    }
    if block.room().is_none() && !block.is_cut() {
        block.purpose = Purpose::Solid;
    }
    replace_block(object, block);

    if let Some(change) = purpose::show(ui, &[block], profile) {
        change.apply(object);
    }
    lists::show(ui, object);
    paints::show(ui, object);
    if block.purpose == Purpose::Solid || object.motion != Motion::Fixed {
        show_motion(ui, &mut object.motion);
    }
}

fn show_cover_heights(ui: &mut Ui, current: &mut f32, profile: &Profile) {
    row(ui, "Height of", |ui| {
        for (name, height) in recommended_heights(profile).named() {
            let button = ui.add(egui::Button::new(name).selected(*current == height));
            if button.on_hover_text(format!("{height} m")).clicked() {
                *current = height;
            }
        }
    });
}

/// The thickness of a corridor's shape is its width, and must not be taken for that of its walls.
fn show_shape_parameters(ui: &mut Ui, block: &mut Block) {
    let is_corridor = block.is_corridor();
    for (parameter, value) in block.shape.parameters() {
        match value {
            ParameterValue::Number(width) if is_corridor => {
                number(ui, "Width", width, limits::THICKNESS, LENGTH_STEP, " m");
            }
            value => parameters::show(ui, std::iter::once((parameter, value))),
        }
    }
}

/// Keeps a block where it is when it loses its points, and with them an origin of its own.
fn fill_own_box(object: &mut Object, block: &mut Block) {
    if let Some([min, max]) = object.shape_bounds() {
        let middle = min.midpoint(max).with_y(0.0);
        object.placement.at = round_off(object.placement.transform().transform_point3(middle));
        let clips = object.clips().iter().map(|clip| Clip {
            at: round_off(clip.at - middle),
            ..*clip
        });
        let clips = clips.collect();
        block.size = round_off(max - min).min(Vec3::splat(*limits::SIZE.end()));
        // The clips would otherwise stretch with the new size.
        replace_block(object, *block);
        object.set_clips(clips);
    }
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
