//! A block's points and clips, as lists that fold away.

use bevy::prelude::Vec2;
use bevy_egui::egui::{self, Ui};
use parapet_runtime::level::{Object, limits};

use super::rows::LENGTH_STEP;
use crate::widgets::fields::{FIELD_HEIGHT, numbers, vector};

/// A longer list of points scrolls.
const MOST_ROWS: f32 = 8.0;
/// How much a part of a clip's normal changes for each point that its field is dragged.
const NORMAL_STEP: f32 = 0.01;

pub(super) fn show(ui: &mut Ui, object: &mut Object) {
    let info = object.as_block().map(|block| block.shape.info());
    if let Some(info) = info.and_then(|info| info.points.as_ref()) {
        let mut points = object.points().to_vec();
        let tip = "X and Z from the block's position, in metres";
        fold(ui, "Points", points.len(), tip, |ui| {
            show_points(ui, &mut points, info.least());
        });
        if points != object.points() {
            object.set_points(points);
        }
    }
    if !object.clips().is_empty() {
        let tip = "What lies in front of each plane is removed";
        fold(ui, "Clips", object.clips().len(), tip, |ui| {
            show_clips(ui, object);
        });
    }
}

fn fold(ui: &mut Ui, title: &str, count: usize, tip: &str, show: impl FnOnce(&mut Ui)) {
    let header = egui::CollapsingHeader::new(format!("{title} ({count})")).id_salt(title);
    let shown = header.show_unindented(ui, show);
    shown.header_response.on_hover_text(tip);
}

fn show_points(ui: &mut Ui, points: &mut Vec<Vec2>, least: usize) {
    let count = points.len();
    let height = MOST_ROWS * (FIELD_HEIGHT + ui.spacing().item_spacing.y);
    let mut removed = None;
    let area = egui::ScrollArea::vertical().max_height(height);
    area.show_rows(ui, FIELD_HEIGHT, count, |ui, indices| {
        for index in indices {
            ui.horizontal(|ui| {
                let label = format!("Point {}", index + 1);
                numbers(
                    ui,
                    &label,
                    points[index].as_mut(),
                    limits::POINT,
                    LENGTH_STEP,
                    "",
                );
                let button = ui.add_enabled(count > least, egui::Button::new("✖"));
                if button.on_hover_text("Removes this point.").clicked() {
                    removed = Some(index);
                }
            });
        }
    });
    if let Some(index) = removed {
        points.remove(index);
    }
}

fn show_clips(ui: &mut Ui, object: &mut Object) {
    let mut kept = Vec::new();
    for (number, mut clip) in (1..).zip(object.clips().iter().copied()) {
        let heading = ui.horizontal(|ui| {
            ui.label(format!("Clip {number}"));
            ui.small_button("Remove").clicked()
        });
        vector(ui, "Through", &mut clip.at, limits::PLACE, LENGTH_STEP);
        vector(ui, "Normal", &mut clip.normal, limits::PLACE, NORMAL_STEP);
        if !heading.inner {
            kept.push(clip);
        }
    }
    if kept != object.clips() {
        object.set_clips(kept);
    }
}
