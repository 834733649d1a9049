//! What can be changed of several things at once.

use bevy::math::Affine3A;
use bevy::prelude::{InMut, Local, ResMut, Vec3};
use bevy_egui::egui::Ui;
use parapet_runtime::level::{Kind, Object, limits};

use super::rows::{LENGTH_STEP, show_name_field, size_text};
use super::{align, purpose};
use crate::document::{Document, round_off};
use crate::shell::buttons::Buttons;
use crate::widgets::fields::{row, vector};
use crate::widgets::theme;

/// `original_middle` is their middle before the change that is under way, since each preview starts
/// again from there.
pub(super) fn show(
    InMut(ui): InMut<Ui>,
    mut buttons: Buttons,
    mut document: ResMut<Document>,
    mut original_middle: Local<Vec3>,
    mut typed_name: Local<Option<String>>,
) {
    let group = document.selected_group();
    if let Some(path) = &group {
        show_group_name(ui, &mut document, path, &mut typed_name);
    }
    let count = document.selection().len();
    ui.label(format!("{count} things, {}", size_text(&document)));

    let frame = document.frame();
    let middle = frame.map_or(Vec3::ZERO, |frame| round_off(frame.center()));
    if !document.is_previewing() {
        *original_middle = middle;
    }
    let mut wanted = middle;
    vector(ui, "Middle", &mut wanted, limits::PLACE, LENGTH_STEP);
    if wanted != middle {
        let transform = Affine3A::from_translation(wanted - *original_middle);
        document.preview("moving", |edit| edit.transform(transform));
    }

    purpose::show_for_selection(ui, &mut document);
    if let Some(mut color) = first_block_color(&document)
        && row(ui, "Colour", |ui| ui.color_edit_button_srgb(&mut color)).changed()
    {
        document.preview("colouring", |edit| {
            edit.each_object(|object| set_block_color(object, color));
        });
    }
    if group.is_none() {
        align::show(ui, &mut buttons);
    }
}

/// `typed` is what the field holds while it has the focus, which may be no name that will do.
fn show_group_name(
    ui: &mut Ui,
    document: &mut Document,
    path: &[String],
    typed: &mut Option<String>,
) {
    let Some(current) = path.last() else {
        return;
    };
    let mut name = typed.take().unwrap_or_else(|| current.clone());
    let field = show_name_field(ui, &mut name);
    match document.check_group_name(path, &name) {
        Ok(()) if field.changed() => document.preview_group_name(path, &name),
        Ok(()) => {}
        Err(objection) => {
            ui.colored_label(theme::WARNING, objection);
        }
    }
    *typed = field.has_focus().then_some(name);
}

fn selected_objects(document: &Document) -> impl Iterator<Item = &Object> {
    let targets = document.selection().iter();
    targets.filter_map(|target| document.level().objects.get(&target.object))
}

fn first_block_color(document: &Document) -> Option<[u8; 3]> {
    selected_objects(document).find_map(|object| match object.kind() {
        Kind::Block(block) => Some(block.color),
        _ => None,
    })
}

fn set_block_color(object: &mut Object, color: [u8; 3]) {
    if let Kind::Block(mut block) = *object.kind() {
        block.color = color;
        object.set_block(block);
    }
}
