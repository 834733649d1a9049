//! What the inspector says of copies and their members.

use bevy_egui::egui::Ui;
use parapet_runtime::level::Object;

use super::rows::show_title;
use crate::document::{Document, Target};
use crate::shell::buttons::Buttons;

/// For an object that follows from a copy or an import, or is outside the open prefab.
pub(super) fn show_member(ui: &mut Ui, buttons: &mut Buttons, document: &Document, target: Target) {
    let level = document.level();
    show_title(ui, target.name(level));
    let Some(holder) = document.scope().holder(level, target.object) else {
        if document.scope().copy(level) == Some(target.object) {
            ui.weak("Its prefab is being edited. Select something in it.");
        } else {
            ui.weak("It is outside the prefab that is being edited.");
        }
        buttons.show_named(ui, buttons.actions.prefab.finish);
        return;
    };
    let name = Target::from(holder).name(level);
    ui.weak(format!(
        "Part of {name}. Fields and tags that you change here hold for this copy alone."
    ));
    ui.horizontal(|ui| {
        if document.selected_copy().is_some() {
            buttons.show(ui, buttons.actions.prefab.edit, "Edit prefab");
        }
        buttons.show(ui, buttons.actions.prefab.revert, "Revert");
    });
}

/// Nothing, unless the import has members.
pub(super) fn show_copy(ui: &mut Ui, buttons: &mut Buttons, import: &Object) {
    if import.prefab().is_none() && !import.brings_notes() {
        return;
    }
    ui.horizontal_wrapped(|ui| {
        if import.prefab().is_some() {
            buttons.show(ui, buttons.actions.prefab.edit, "Edit prefab");
        }
        buttons.show(ui, buttons.actions.prefab.unpack, "Unpack");
        buttons.show(ui, buttons.actions.prefab.revert, "Revert");
    });
    match import.member_overrides().len() {
        0 => ui.weak("Double-click a part of it to override its fields or tags."),
        1 => ui.weak("It overrides 1 object."),
        count => ui.weak(format!("It overrides {count} objects.")),
    };
}
