//! Smooth lines and labels at places in the world, painted over the picture.

use std::f32::consts::TAU;
use std::sync::Arc;

use bevy::prelude::{Vec2, Vec3};
use bevy_egui::egui::{self, Align2, Color32, FontId, Galley, Painter, Pos2, Stroke};

use super::view_camera::ViewCamera;

/// Around the text on a plate, in points.
const PADDING: egui::Vec2 = egui::vec2(7.0, 4.0);
const PLATE_COLOR: Color32 = Color32::from_black_alpha(225);
const PLATE_ROUNDING: f32 = 4.0;
/// The height of a label's letters, in points.
pub(crate) const LABEL_SIZE: f32 = 13.0;
/// An arrowhead's length, in widths of its line.
const HEAD_LENGTH: f32 = 5.0;
/// Half an arrowhead's width, as a share of its length.
const HEAD_SPREAD: f32 = 0.42;
const RING_SEGMENTS: u32 = 48;

/// Paints in the window at places in the world. Sizes are in points.
pub(crate) struct Canvas {
    pub painter: Painter,
    pub camera: ViewCamera,
}

/// Text that has been laid out on a dark backing.
struct Plate {
    rect: egui::Rect,
    text: Arc<Galley>,
}

/// A place in the picture, as egui has it.
pub(crate) fn position(point: Vec2) -> Pos2 {
    Pos2::new(point.x, point.y)
}

impl Canvas {
    /// Where a point is in the window, unless it is behind the camera.
    pub fn project(&self, point: Vec3) -> Option<Pos2> {
        self.camera.project(point).map(position)
    }

    pub fn line(&self, from: Vec3, to: Vec3, stroke: Stroke) {
        if let Some(ends) = self.camera.project_line(from, to) {
            self.painter.line_segment(ends.map(position), stroke);
        }
    }

    pub fn dot(&self, at: Vec3, radius: f32, color: Color32) {
        if let Some(at) = self.project(at) {
            self.painter.circle_filled(at, radius, color);
        }
    }

    /// An icon on a dark disc, at a place in the window.
    pub fn badge(&self, at: Pos2, radius: f32, icon: &str, color: Color32) {
        let rim = Stroke::new(1.0, color.gamma_multiply(0.7));
        self.painter.circle(at, radius, PLATE_COLOR, rim);
        let font = FontId::proportional(1.4 * radius);
        self.painter
            .text(at, Align2::CENTER_CENTER, icon, font, color);
    }

    pub fn arrow(&self, from: Vec3, to: Vec3, stroke: Stroke) {
        let Some(ends) = self.camera.project_line(from, to) else {
            return;
        };
        let [tail, tip] = ends.map(position);
        let along_head = (tip - tail).normalized() * stroke.width * HEAD_LENGTH;
        let across_head = along_head.rot90() * HEAD_SPREAD;
        let neck = tip - along_head;

        let outline = Stroke::new(stroke.width + 2.0, Color32::from_black_alpha(90));
        self.painter.line_segment([tail, neck], outline);
        self.painter.line_segment([tail, neck], stroke);
        let corners = vec![tip, neck + across_head, neck - across_head];
        let head = egui::Shape::convex_polygon(corners, stroke.color, Stroke::NONE);
        self.painter.add(head);
    }

    /// A circle, given two radii at right angles.
    pub fn ring(&self, center: Vec3, [x_radius, y_radius]: [Vec3; 2], stroke: Stroke) {
        let mut from = center + x_radius;
        for segment in 1..=RING_SEGMENTS {
            let unit = Vec2::from_angle(segment as f32 * TAU / RING_SEGMENTS as f32);
            let to = center + x_radius * unit.x + y_radius * unit.y;
            self.line(from, to, stroke);
            from = to;
        }
    }

    /// The edges of a box. Two corners are joined if their indices differ in one bit.
    pub fn outline(&self, corners: [Vec3; 8], stroke: Stroke) {
        for (index, corner) in corners.into_iter().enumerate() {
            for bit in [1, 2, 4] {
                if index & bit == 0 {
                    self.line(corner, corners[index | bit], stroke);
                }
            }
        }
    }

    /// Text on a dark plate, `offset` points from a place in the world.
    pub fn label(&self, at: Vec3, offset: egui::Vec2, text: &str) {
        self.colored_label(at, offset, text, Color32::WHITE);
    }

    /// The same in a colour.
    pub fn colored_label(&self, at: Vec3, offset: egui::Vec2, text: &str, color: Color32) {
        if let Some(at) = self.project(at) {
            let anchor = Align2::CENTER_CENTER;
            self.plate(at + offset, anchor, text, LABEL_SIZE, color);
        }
    }

    /// Text on a dark plate, at a place in the window. Returns the plate's rectangle.
    pub fn plate(
        &self,
        at: Pos2,
        anchor: Align2,
        text: &str,
        size: f32,
        color: Color32,
    ) -> egui::Rect {
        self.paint(self.lay_out(at, anchor, text, size, color))
    }

    /// The same, unless it would overlap one of the plates in `taken`. If it is painted, it is
    /// added to them.
    pub fn plate_if_clear(
        &self,
        taken: &mut Vec<egui::Rect>,
        at: Pos2,
        anchor: Align2,
        text: &str,
        size: f32,
        color: Color32,
    ) -> Option<egui::Rect> {
        let plate = self.lay_out(at, anchor, text, size, color);
        if taken.iter().any(|other| other.intersects(plate.rect)) {
            return None;
        }
        taken.push(plate.rect);
        Some(self.paint(plate))
    }

    fn lay_out(&self, at: Pos2, anchor: Align2, text: &str, size: f32, color: Color32) -> Plate {
        // Room for the padding, and twice as much again, on each side.
        let wrap_width = self.camera.rect.width() - 6.0 * PADDING.x;
        let font = FontId::proportional(size);
        let text = self.painter.layout(text.into(), font, color, wrap_width);
        let mut rect = anchor.anchor_size(at, text.size() + 2.0 * PADDING);

        // A label for something just inside the picture's edge is moved in, so that it stays whole.
        let picture = self.painter.clip_rect();
        if picture.contains(at) {
            let from_top_left = (picture.min - rect.min).max(egui::Vec2::ZERO);
            let from_bottom_right = (picture.max - rect.max).min(egui::Vec2::ZERO);
            rect = rect.translate(from_top_left + from_bottom_right);
        }
        Plate { rect, text }
    }

    fn paint(&self, plate: Plate) -> egui::Rect {
        let Plate { rect, text } = plate;
        let painter = &self.painter;
        painter.rect_filled(rect, PLATE_ROUNDING, PLATE_COLOR);
        painter.galley(rect.min + PADDING, text, Color32::WHITE);
        rect
    }
}
