//! Smooth lines and labels at places in the world, painted over the picture.

use std::sync::Arc;

use bevy::prelude::{Vec2, Vec3};
use bevy_egui::egui::{self, Align2, Color32, FontId, Galley, Painter, Pos2, Stroke};

use super::Lens;

/// Around the text on a plate, in points.
const MARGIN: egui::Vec2 = egui::vec2(7.0, 4.0);
const BACKING: Color32 = Color32::from_black_alpha(225);

pub(crate) struct Canvas {
    pub painter: Painter,
    pub lens: Lens,
}

pub(crate) fn position(point: Vec2) -> Pos2 {
    Pos2::new(point.x, point.y)
}

impl Canvas {
    pub fn project(&self, point: Vec3) -> Option<Pos2> {
        self.lens.project(point).map(position)
    }

    pub fn line(&self, from: Vec3, to: Vec3, stroke: Stroke) {
        if let Some(ends) = self.lens.project_line(from, to) {
            self.painter.line_segment(ends.map(position), stroke);
        }
    }

    pub fn dot(&self, at: Vec3, radius: f32, color: Color32) {
        if let Some(at) = self.project(at) {
            self.painter.circle_filled(at, radius, color);
        }
    }

    pub fn arrow(&self, from: Vec3, to: Vec3, stroke: Stroke) {
        let Some([from, to]) = self
            .lens
            .project_line(from, to)
            .map(|ends| ends.map(position))
        else {
            return;
        };
        let way = (to - from).normalized() * stroke.width * 5.0;
        let head = vec![
            to,
            to - way + way.rot90() * 0.42,
            to - way - way.rot90() * 0.42,
        ];
        self.painter.line_segment(
            [from, to - way],
            Stroke::new(stroke.width + 2.0, Color32::from_black_alpha(90)),
        );
        self.painter.line_segment([from, to - way], stroke);
        self.painter.add(egui::Shape::convex_polygon(
            head,
            stroke.color,
            Stroke::NONE,
        ));
    }

    /// A circle, given two radii at right angles.
    pub fn ring(&self, center: Vec3, [a, b]: [Vec3; 2], stroke: Stroke) {
        let at = |piece: u32| Vec2::from_angle(piece as f32 * std::f32::consts::TAU / 48.0);
        let point = |piece: u32| center + a * at(piece).x + b * at(piece).y;
        (0..48).for_each(|piece| self.line(point(piece), point(piece + 1), stroke));
    }

    /// The edges of a box. Two corners are joined if their indices differ in one bit.
    pub fn outline(&self, corners: [Vec3; 8], stroke: Stroke) {
        for (index, bit) in (0..8)
            .flat_map(|index| [1, 2, 4].map(|bit| (index, bit)))
            .filter(|(index, bit)| index & bit == 0)
        {
            self.line(corners[index], corners[index | bit], stroke);
        }
    }

    /// Text on a dark plate, `offset` points from a place in the world.
    pub fn label(&self, at: Vec3, offset: egui::Vec2, text: &str) {
        if let Some(at) = self.project(at) {
            self.plate(
                at + offset,
                Align2::CENTER_CENTER,
                text,
                13.0,
                Color32::WHITE,
            );
        }
    }

    /// A plate, unless it would overlap one of those that are `taken`, which it then joins.
    pub fn plate_apart(
        &self,
        taken: &mut Vec<egui::Rect>,
        at: Pos2,
        anchor: Align2,
        text: &str,
        size: f32,
        color: Color32,
    ) -> Option<egui::Rect> {
        let (plate, text) = self.lay_out(at, anchor, text, size, color);
        (!taken.iter().any(|other| other.intersects(plate))).then(|| {
            taken.push(plate);
            self.paint(plate, text)
        })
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
        let (plate, text) = self.lay_out(at, anchor, text, size, color);
        self.paint(plate, text)
    }

    fn lay_out(
        &self,
        at: Pos2,
        anchor: Align2,
        text: &str,
        size: f32,
        color: Color32,
    ) -> (egui::Rect, Arc<Galley>) {
        let text = self.painter.layout(
            text.into(),
            FontId::proportional(size),
            color,
            self.lens.rect.width() - 6.0 * MARGIN.x,
        );
        let plate = anchor.anchor_size(at, text.size() + 2.0 * MARGIN);
        // A label for something at the picture's edge stays whole.
        let within = self.painter.clip_rect();
        let nudge = (within.min - plate.min).max(egui::Vec2::ZERO)
            + (within.max - plate.max).min(egui::Vec2::ZERO);
        (
            if within.contains(at) {
                plate.translate(nudge)
            } else {
                plate
            },
            text,
        )
    }

    fn paint(&self, plate: egui::Rect, text: Arc<Galley>) -> egui::Rect {
        self.painter.rect_filled(plate, 4.0, BACKING);
        self.painter
            .galley(plate.min + MARGIN, text, Color32::WHITE);
        plate
    }
}
