//! The numbers of one node of an import. What is changed becomes an override.

use bevy_egui::egui::Ui;
use parapet_runtime::level::{Object, Placement, limits};

use super::rows::{show_measured_size, show_position_and_rotation, show_scale, show_title};
use crate::document::Document;
use crate::shell::buttons::Buttons;
use crate::widgets::fields::row;

pub(super) fn show(
    ui: &mut Ui,
    buttons: &mut Buttons,
    document: &Document,
    object: &mut Object,
    index: usize,
) {
    let Some(node) = object.model().nodes.get(index) else {
        return;
    };
    let Some(transform) = object.node_transform(index) else {
        return;
    };
    ui.horizontal(|ui| {
        buttons.show(ui, buttons.actions.edit.select_parent, "⬆");
        show_title(ui, &node.name);
    });
    show_measured_size(ui, document);

    // A transform splits into angles and scales in several ways, so those that were typed are kept.
    let old = object.overrides.get(&index).copied().unwrap_or_default();
    let mut before = Placement::from_transform(transform);
    before.turn = old.turn.unwrap_or(before.turn);
    before.scale = old.scale.unwrap_or(before.scale);
    let mut after = before;
    show_position_and_rotation(ui, &mut after, limits::LOCAL_PLACE);
    show_scale(ui, &mut after.scale);

    // A node whose origin is far from its mesh turns and scales about the mesh's middle.
    let is_reshaped = after.turn != before.turn || after.scale != before.scale;
    if is_reshaped && let Some(middle) = document.center_if_origin_outside() {
        let was = before.transform().transform_vector3(middle);
        after.at += was - after.transform().transform_vector3(middle);
    }

    let mut new = old;
    if after.at != before.at {
        new.at = Some(after.at);
    }
    if after.turn != before.turn {
        new.turn = Some(after.turn);
    }
    if after.scale != before.scale {
        new.scale = Some(after.scale);
    }
    let is_overridden = old.at.is_some() || old.turn.is_some() || old.scale.is_some();
    if is_overridden && row(ui, "", |ui| ui.button("Put back as in the file")).clicked() {
        new.at = None;
        new.turn = None;
        new.scale = None;
    }
    if new != old {
        object.overrides.insert(index, new);
    }
}
