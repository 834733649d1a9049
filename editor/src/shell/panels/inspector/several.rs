//! What can be changed of several things at once.

use bevy::math::Affine3A;
use bevy::prelude::{InMut, Local, ResMut, Vec3};
use bevy_egui::egui::Ui;
use parapet_runtime::level::{Kind, Object, limits};

use super::rows::{LENGTH_STEP, show_name_field, size_text};
use crate::document::{Document, round_off};
use crate::widgets::fields::{row, vector};

/// `original_middle` is their middle before the change that is under way, since each preview starts
/// again from there.
pub(super) fn show(
    InMut(ui): InMut<Ui>,
    mut document: ResMut<Document>,
    mut original_middle: Local<Vec3>,
) {
    if let Some(mut name) = shared_group(&document)
        && show_name_field(ui, &mut name).changed()
    {
        document.preview("renaming the group", |edit| {
            edit.each_object(|object| object.group = Some(name.clone()));
        });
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

    super::purpose::show_for_selection(ui, &mut document);
    if let Some(mut color) = first_block_color(&document)
        && row(ui, "Colour", |ui| ui.color_edit_button_srgb(&mut color)).changed()
    {
        document.preview("colouring", |edit| {
            edit.each_object(|object| set_block_color(object, color));
        });
    }
}

fn selected_objects(document: &Document) -> impl Iterator<Item = &Object> {
    let targets = document.selection().iter();
    targets.filter_map(|target| document.level().objects.get(&target.object))
}

/// The group that they are all in, if there is one.
fn shared_group(document: &Document) -> Option<String> {
    let mut objects = selected_objects(document);
    let group = objects.next()?.group.as_ref()?;
    let is_shared = objects.all(|object| object.group.as_ref() == Some(group));
    is_shared.then(|| group.clone())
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
