//! Rows that several parts of the inspector have.

use std::ops::RangeInclusive;

use bevy::prelude::Vec3;
use bevy_egui::egui::{self, RichText, Ui};
use parapet_runtime::level::{Placement, limits};

use crate::document::Document;
use crate::widgets::fields::{numbers, row, vector};

/// How much a length changes for each point that its field is dragged, in metres.
pub(super) const LENGTH_STEP: f32 = 0.02;
/// The same for an angle, in degrees.
const ANGLE_STEP: f32 = 0.5;
/// The same for a scale.
const SCALE_STEP: f32 = 0.005;

pub(super) fn show_title(ui: &mut Ui, title: &str) {
    ui.add(egui::Label::new(RichText::new(title).strong().size(15.0)).truncate());
}

pub(super) fn show_name_field(ui: &mut Ui, name: &mut String) -> egui::Response {
    ui.add(egui::TextEdit::singleline(name).desired_width(f32::INFINITY))
}

pub(super) fn show_position_and_rotation(
    ui: &mut Ui,
    placement: &mut Placement,
    positions: RangeInclusive<f32>,
) {
    vector(ui, "Position", &mut placement.at, positions, LENGTH_STEP);
    let angles = placement.turn.as_mut();
    numbers(ui, "Rotation", angles, -360.0..=360.0, ANGLE_STEP, "°");
}

pub(super) fn show_scale(ui: &mut Ui, scale: &mut Vec3) {
    // A negative scale is a mirror.
    let most = *limits::SCALE.end();
    vector(ui, "Scale", scale, -most..=most, SCALE_STEP);
}

/// The size of the selection's box, in words.
pub(super) fn size_text(document: &Document) -> String {
    let frame = document.frame();
    let size = frame.map_or(Vec3::ZERO, |frame| frame.bounds.size());
    format!("{:.2} × {:.2} × {:.2} m", size.x, size.y, size.z)
}

pub(super) fn show_measured_size(ui: &mut Ui, document: &Document) {
    row(ui, "Size", |ui| ui.weak(size_text(document)));
}
