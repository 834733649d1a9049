//! Dragging the selection's rows into a group, or out of one.
//!
//! A drop on a group goes into it, one on an object goes beside that, and one below the last row
//! goes out of all groups.

use bevy_egui::egui::{self, DragAndDrop, Stroke, StrokeKind, Ui};

use super::rows::{Item, Row};
use crate::document::{Document, GroupPath};
use crate::widgets::theme;

/// What is dragged is the selection, so the payload only says that this is a drag of rows.
struct DraggedRows;

pub(super) fn over_row(ui: &Ui, name: &egui::Response, row: &Row, document: &mut Document) {
    name.dnd_set_drag_payload(DraggedRows);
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
            let object = document.level().objects.get(&target.object);
            let names = object.into_iter().flat_map(|object| object.group_path());
            names.map(String::from).collect::<GroupPath>()
        }
    };
    if take_drop(ui) && !row.is_selected(document) {
        document.move_into_group(&goal);
    }
}

/// Runs after the rows, and takes a drop on the list that none of them has.
pub(super) fn finish(ui: &Ui, list: egui::Rect, document: &mut Document) {
    if ui.rect_contains_pointer(list) && take_drop(ui) {
        document.move_into_group(&[]);
    }
}

fn take_drop(ui: &Ui) -> bool {
    let is_released = ui.input(|input| input.pointer.any_released());
    is_released && DragAndDrop::take_payload::<DraggedRows>(ui.ctx()).is_some()
}
