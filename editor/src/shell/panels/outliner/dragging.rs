//! Dragging the selection's rows into a group, or out of one.
//!
//! A drop on a group goes into it, one on an object goes beside that, and one below the last row
//! goes out of all groups.

use std::sync::Arc;

use bevy_egui::egui::{self, DragAndDrop, Stroke, StrokeKind, Ui};
use parapet_runtime::level::ObjectId;

use super::rows::{Item, Row};
use crate::document::{Document, path_of};
use crate::widgets::theme;

/// What is dragged is the selection, so the payload only says where it was taken hold of.
struct DraggedRows {
    /// `None` is a group's row.
    held: Option<ObjectId>,
}

pub(super) fn over_row(ui: &Ui, name: &egui::Response, row: &Row, document: &mut Document) {
    let held = match row.item {
        Item::Group(_) => None,
        Item::Thing(target) => Some(target.object),
    };
    name.dnd_set_drag_payload(DraggedRows { held });
    let is_dragging = DragAndDrop::has_payload_of_type::<DraggedRows>(ui.ctx());
    // The row's whole width, with the gap to the next, so that no drop falls between two.
    let rect = name.rect.expand(super::ROW_GAP);
    let strip = egui::Rect::from_x_y_ranges(ui.clip_rect().x_range(), rect.y_range());
    if !is_dragging || !ui.rect_contains_pointer(strip) {
        return;
    }
    let stroke = Stroke::new(1.5, theme::CHANGED);
    let goal = match &row.item {
        Item::Group(path) => {
            ui.painter()
                .rect_stroke(rect, 4.0, stroke, StrokeKind::Inside);
            path.clone()
        }
        Item::Thing(target) => {
            ui.painter().hline(rect.x_range(), rect.bottom(), stroke);
            // A prefab's members are in the groups of their copy.
            let level = document.level();
            let holder = document.scope().holder(level, target.object);
            let object = holder.and_then(|id| level.objects.get(&id));
            object.map(path_of).unwrap_or_default()
        }
    };
    if let Some(dropped) = take_drop(ui)
        && !row.is_selected(document)
    {
        document.move_into_group(&goal, dropped.held);
    }
}

/// Runs after the rows, and takes a drop on the list that none of them has.
pub(super) fn finish(ui: &Ui, list: egui::Rect, document: &mut Document) {
    if DragAndDrop::has_payload_of_type::<DraggedRows>(ui.ctx()) {
        let tip = egui::Tooltip::always_open(
            ui.ctx().clone(),
            ui.layer_id(),
            "dragged rows".into(),
            egui::PopupAnchor::Pointer,
        );
        tip.gap(14.0)
            .show(|ui| ui.label("Drop on a group, or below the list for none"));
    }
    if ui.rect_contains_pointer(list)
        && let Some(dropped) = take_drop(ui)
    {
        document.move_into_group(&[], dropped.held);
    }
}

fn take_drop(ui: &Ui) -> Option<Arc<DraggedRows>> {
    if !ui.input(|input| input.pointer.any_released()) {
        return None;
    }
    DragAndDrop::take_payload(ui.ctx())
}
