//! The numbers of a whole object: a block's, a marker's or an import's, and how it moves.

use super::{placement, show_size};
use crate::actions::{NEW_PROP, new_platform};
use crate::model::Model;
use crate::palette::sentence;
use crate::panels::buttons::button;
use crate::play::stray_braces;
use crate::settings::Control;
use crate::tools::recommended_heights;
use crate::widgets::fields::{number, numbers, row, vector};
use crate::widgets::theme;
use bevy_egui::egui::{self, Ui};
use parapet_runtime::level::{Block, Kind, Marker, Motion, Object, Shape, limits};

pub(super) fn show(ui: &mut Ui, model: &mut Model, object: &mut Object) {
    ui.add(egui::TextEdit::singleline(&mut object.name).desired_width(f32::INFINITY));
    let is_import = matches!(object.kind(), Kind::Import(_));
    placement(ui, &mut object.placement, limits::PLACE, is_import);
    match object.kind().clone() {
        Kind::Block(mut changed) => {
            block(ui, model, &mut changed);
            object.set_block(changed);
        }
        Kind::Marker(mut changed) => {
            marker(ui, &mut changed, &object.name);
            return object.set_marker(changed);
        }
        Kind::Import(import) => {
            show_size(ui, model);
            let (name, is_missing) = (
                import
                    .path
                    .file_name()
                    .unwrap_or_default()
                    .to_string_lossy(),
                object.model().nodes.is_empty(),
            );
            row(ui, "File", |ui| {
                button(ui, model, "Relink the import…", "Relink…");
                let text = if is_missing {
                    egui::RichText::new(format!("{name} can't be read")).color(theme::WARNING)
                } else {
                    name.into_owned().into()
                };
                ui.add(
                    egui::Label::new(text)
                        .truncate()
                        .show_tooltip_when_elided(false),
                )
                .on_hover_text(import.path.display().to_string());
            });
        }
        _ => {}
    }
    motion(ui, &mut object.motion);
}

fn block(ui: &mut Ui, model: &Model, block: &mut Block) {
    vector(ui, "Size", &mut block.size, limits::SIZE, 0.02);
    row(ui, "Height of", |ui| {
        for (name, height) in recommended_heights(model.document.profile()) {
            if ui
                .add(egui::Button::new(name).selected(block.size.y == height))
                .on_hover_text(format!("{height} m"))
                .clicked()
            {
                block.size.y = height;
            }
        }
    });
    row(ui, "Shape", |ui| {
        egui::ComboBox::from_id_salt("shape")
            .height(300.0)
            .selected_text(sentence(block.shape.name()))
            .show_ui(ui, |ui| {
                for (name, shape) in Shape::KINDS {
                    if ui
                        .selectable_label(block.shape.name() == name, sentence(name))
                        .clicked()
                        && block.shape.name() != name
                    {
                        block.shape = shape;
                    }
                }
            });
        ui.color_edit_button_srgb(&mut block.color);
    });
    if let Shape::Doorway(opening) | Shape::Window(opening, _) = &mut block.shape {
        numbers(ui, "Opening", opening.as_mut(), limits::SIZE, 0.02, "");
    }
    match &mut block.shape {
        Shape::CurvedWall(turn) => number(ui, "Bend", turn, limits::BEND, 0.5, "°"),
        Shape::Window(_, sill) => number(ui, "Sill", sill, limits::SILL, 0.02, " m"),
        _ => {}
    }
}

fn marker(ui: &mut Ui, marker: &mut Marker, name: &str) {
    marker
        .size_mut()
        .into_iter()
        .for_each(|size| vector(ui, "Size", size, limits::SIZE, 0.02));
    match marker {
        Marker::Checkpoint { order, .. } => {
            _ = row(ui, "Number", |ui| {
                ui.add(
                    egui::DragValue::new(order)
                        .speed(0.05)
                        .range(limits::ORDER)
                        .update_while_editing(false),
                )
            });
        }
        Marker::Light {
            color,
            lumens,
            range,
            ..
        } => {
            row(ui, "Colour", |ui| ui.color_edit_button_srgb(color));
            number(ui, "Power", lumens, limits::LUMENS, 1000.0, " lm");
            number(ui, "Reach", range, limits::RANGE, 0.1, " m");
        }
        Marker::Hint { .. } | Marker::Sign => {
            ui.weak("Play shows its name. {jump} or {move} in that becomes the key.");
            if let Some(stray) = stray_braces(name) {
                let known = Vec::from_iter(Control::all().map(Control::name)).join(", ");
                ui.colored_label(
                    theme::WARNING,
                    format!("{stray} stands for no key. These do: move, {known}."),
                );
            }
        }
        _ => {}
    }
}

fn motion(ui: &mut Ui, motion: &mut Motion) {
    let kinds = [
        ("Fixed", "It stays where it is.", Motion::Fixed),
        (
            "Platform",
            "It goes there and back, and carries the character. It gets no tints.",
            new_platform(),
        ),
        (
            "Prop",
            "It falls and can be pushed. It gets no tints.",
            NEW_PROP,
        ),
    ];
    row(ui, "In play", |ui| {
        for (name, meaning, kind) in kinds {
            let is_now = std::mem::discriminant(&kind) == std::mem::discriminant(motion);
            if ui
                .add(egui::Button::new(name).selected(is_now))
                .on_hover_text(meaning)
                .clicked()
                && !is_now
            {
                *motion = kind;
            }
        }
    });
    match motion {
        Motion::Shuttle(way) => {
            vector(ui, "Goes by", &mut way.by, limits::PLACE, 0.02);
            number(ui, "In", &mut way.seconds, limits::TRAVEL, 0.02, " s");
            number(ui, "Waits", &mut way.wait, limits::WAIT, 0.02, " s");
        }
        Motion::Prop(mass) => number(ui, "Mass", mass, limits::MASS, 0.5, " kg"),
        _ => {}
    }
}
