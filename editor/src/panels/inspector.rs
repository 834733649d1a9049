//! The selection's place and tags.

use bevy_egui::egui::{self, Ui};
use parapet_runtime::level::Tag;

use super::toolbar;
use crate::model::Model;

pub(super) fn show(ui: &mut Ui, model: &mut Model) {
    let Some(target) = model.document.selection else {
        ui.weak("Point at a surface to see what it is, and why.\n\nClick it to move it or tag it.\n\nIf the level's own colours look like tints, press K to grey it.");
        return;
    };
    if model.play.is_on() {
        ui.disable();
    }
    ui.horizontal(|ui| {
        if target.node.is_some() {
            toolbar::button(ui, model, "Select the parent", "⬆");
        }
        ui.add(egui::Label::new(egui::RichText::new(model.document.name_of(target)).strong().size(15.0)).truncate());
    });
    let document = &mut *model.document;
    let size = document.bounds_of(target).size();
    ui.weak(format!("{:.2} × {:.2} × {:.2} m", size.x, size.y, size.z));
    let before = document.position_of(target).unwrap_or_default();
    let (mut after, mut finished) = (before, false);
    ui.columns(3, |columns| {
        for ((ui, value), name) in columns.iter_mut().zip(after.as_mut()).zip(["X ", "Y ", "Z "]) {
            let field = ui.add(
                egui::DragValue::new(value).speed(0.02).fixed_decimals(2).prefix(name).update_while_editing(false),
            );
            finished |= field.drag_stopped() || (field.changed() && !field.dragged());
        }
    });
    document.translate(target, after - before);
    if finished {
        document.end_gesture();
    }
    ui.separator();
    ui.columns(2, |columns| {
        for (index, tag) in Tag::all().enumerate() {
            let state = document.has_tag(target, tag);
            let mut on = state == Some(true);
            let checkbox = egui::Checkbox::new(&mut on, tag.name()).indeterminate(state.is_none());
            if columns[index % 2].add(checkbox).on_hover_text(tag.meaning()).changed() {
                document.set_tag(target, tag, on);
            }
        }
    });
}
