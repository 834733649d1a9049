//! The points of an outline, and the block that they make.

use bevy::prelude::*;
use bevy_egui::egui::{Color32, Stroke};
use parapet_runtime::level::{Block, Level, Object, ObjectId, Placement, Shape};

use super::joins::Neighbours;
use super::mouths::extend_ends;
use super::sizes::{Kind, Sizes};
use crate::colors;
use crate::document::{RoomPlan, at_height, round_off};
use crate::viewport::Canvas;

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Outline {
    pub kind: Kind,
    pub sizes: Sizes,
    pub floor: f32,
    pub points: Vec<Vec2>,
    /// Whether the last point of a path is joined to its first.
    pub is_closed: bool,
}

impl Outline {
    pub fn has_enough_points(&self) -> bool {
        let info = self.shape().info().points.as_ref();
        info.is_some_and(|info| self.points.len() >= info.least())
    }

    /// The block, with its origin at the first point, or why there is none. `own` is its preview.
    pub fn object(&self, level: &Level, own: Option<ObjectId>) -> Result<Object, String> {
        let origin = self.points.first().copied().unwrap_or_default();
        let base = self.floor + self.sizes.height.min(0.0);
        let at = round_off(at_height(origin, base));
        let mut points = self.points.clone();
        if self.kind == Kind::Corridor && !self.is_closed {
            let rooms = rooms_at_ends(level, &points, self.floor, own);
            extend_ends(&mut points, self.sizes.width, &rooms);
        }
        let from_origin = |point: Vec2| round_off(at_height(point - at.xz(), 0.0)).xz();

        let mut block = Block::new(self.shape(), Vec3::ONE.with_y(self.sizes.height.abs()));
        let mut object = Object::block("", block);
        object.placement = Placement::at(at);
        object.set_points(points.into_iter().map(from_origin).collect());
        // It becomes a room last, so that its walls are carved only once.
        block = object.as_block().copied().unwrap_or(block);
        block.purpose = self.kind.purpose(self.sizes);
        object.name = block.label().into();
        object.set_block(block);
        match object.shape_fault() {
            Some(fault) => Err(fault),
            None => Ok(object),
        }
    }

    fn shape(&self) -> Shape {
        if !self.kind.is_path() {
            return Shape::Prism;
        }
        Shape::Wall {
            thickness: self.sizes.width,
            closed: self.is_closed,
        }
    }
}

/// The rooms on a floor that either end of a path may open into.
pub(super) fn rooms_at_ends(
    level: &Level,
    path: &[Vec2],
    floor: f32,
    own: Option<ObjectId>,
) -> Vec<RoomPlan> {
    let ends = path.first().into_iter().chain(path.last());
    ends.flat_map(|end| Neighbours::new(level, at_height(*end, floor), 0.0, own).beside)
        .collect()
}

/// Draws a line through some points. With a fault it is red, and its points get the numbers that the
/// fault names them by.
pub(super) fn paint_line(canvas: &Canvas, points: &[Vec3], is_ring: bool, is_faulty: bool) {
    let color = if is_faulty {
        colors::ERROR
    } else {
        Color32::WHITE
    };
    for pair in points.windows(2) {
        canvas.line(pair[0], pair[1], Stroke::new(2.0, color));
    }
    if let [first, _, .., last] = points
        && is_ring
    {
        canvas.line(*last, *first, Stroke::new(1.0, color));
    }
    for (number, &point) in (1..).zip(points) {
        canvas.dot(point, 4.5, Color32::BLACK);
        canvas.dot(point, 3.5, color);
        if is_faulty {
            canvas.colored_label(point, [-16.0, -16.0].into(), &number.to_string(), color);
        }
    }
}
