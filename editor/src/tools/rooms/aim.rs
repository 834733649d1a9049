//! Snapping a point of an outline: to a room's wall, to a step of angle, and to the grid.

use bevy::prelude::*;
use bevy_egui::egui::{Color32, Stroke};
use parapet_runtime::level::ObjectId;
use parapet_runtime::math::TOLERANCE;

use super::joins::{Guide, Neighbours};
use super::mouths::mouth_at;
use super::site::Footing;
use super::sizes::{Kind, Sizes};
use crate::document::{RoomSide, at_height};
use crate::tools::context::ToolContext;
use crate::tools::draw::CROSS_ARM;
use crate::tools::magnet::REACH;
use crate::tools::snap::Snap;

/// Lines that meet at less than this sine, about 12°, cross too far from the mouse to be meant.
const GRAZING_SINE: f32 = 0.2;

/// All that a point may snap to.
pub(super) struct Aiming {
    pub kind: Kind,
    pub width: f32,
    pub footing: Footing,
    pub neighbours: Neighbours,
    pub snap: Snap,
    /// From how many metres away a step of angle or another point attracts.
    pub reach: f32,
    /// The point before it.
    pub from: Option<Vec2>,
    /// The unit direction that steps of angle are counted from.
    pub base: Vec2,
    /// Another point that it may line up with, such as the first of a ring.
    pub in_line_with: Option<Vec2>,
    /// Whether it is an end of a path, which may open into a room.
    pub is_end: bool,
}

/// A snapped point.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Aim {
    pub point: Vec2,
    pub floor: f32,
    /// The wall that it is on.
    pub guide: Option<Guide>,
}

impl Aiming {
    /// For a first point. `own` is the block that is being made or changed.
    pub fn new(
        context: &ToolContext,
        kind: Kind,
        sizes: Sizes,
        footing: Footing,
        own: Option<ObjectId>,
    ) -> Self {
        let position = footing.position();
        let neighbours = Neighbours::attracting(context, position, sizes.width, own);
        let walls = if kind.is_hollow() { sizes.walls } else { 0.0 };
        let mut reach = REACH * context.mouse_camera().scale_at(position);
        if context.snap.is_ignored {
            reach = 0.0;
        }
        Self {
            kind,
            width: sizes.width,
            footing,
            neighbours: neighbours.with_walls(walls),
            snap: *context.snap,
            reach,
            from: None,
            base: Vec2::X,
            in_line_with: None,
            is_end: true,
        }
    }

    pub fn aim(&self) -> Aim {
        let guides = self.guides();
        let guide = guides.first().copied();
        let point = match guide {
            Some(guide) => self.on_wall(guide.line, &guides),
            None if self.footing.is_exact => self.footing.point,
            None => self.on_step_of_angle().unwrap_or_else(|| self.on_grid()),
        };
        // A solid may stand on furniture, beside a wall.
        let joined = guide.filter(|_| self.kind.is_hollow());
        Aim {
            point,
            floor: joined.map_or(self.footing.floor, |guide| guide.floor),
            guide,
        }
    }

    fn guides(&self) -> Vec<Guide> {
        let point = self.footing.point;
        match self.kind {
            Kind::Corridor if !self.is_end => Vec::new(),
            Kind::Corridor => {
                Vec::from_iter(mouth_at(&self.neighbours, point, self.width, self.from))
            }
            _ => self.neighbours.guides_at(point),
        }
    }

    /// Where a wall meets another or a step of angle, or else the grid.
    fn on_wall(&self, wall: RoomSide, guides: &[Guide]) -> Vec2 {
        let along = wall.direction();
        let foot = wall.from + along * wall.travel_to(self.footing.point);
        let corner = guides
            .iter()
            .find_map(|other| crossing(other.line, foot, along));
        let stepped = self.step_of_angle();
        let point = corner
            .or_else(|| crossing(wall, self.from?, stepped?))
            .unwrap_or_else(|| self.slid_to_grid(foot, along));
        if self.kind != Kind::Corridor {
            return point;
        }
        // The whole mouth stays in this wall.
        let margin = self.width.min(wall.length()) / 2.0;
        let travel = wall.travel_to(point).min(wall.length() - margin);
        wall.from + along * travel.max(margin)
    }

    /// The unit direction from the point before, at the step of angle that the mouse is near.
    fn step_of_angle(&self) -> Option<Vec2> {
        let stretch = self.footing.point - self.from?;
        let degrees = self.base.angle_to(stretch.try_normalize()?).to_degrees();
        let stepped = self.snap.degrees(degrees);
        let direction = turned(self.base, stepped);
        let is_near = direction.perp_dot(stretch).abs() < self.reach;
        (self.snap.has_angle() && is_near).then_some(direction)
    }

    fn on_step_of_angle(&self) -> Option<Vec2> {
        let from = self.from?;
        let direction = self.step_of_angle()?;
        let length = (self.footing.point - from).dot(direction);
        let parts = direction.abs();
        let meets_grid = parts.min_element() < TOLERANCE || (parts.x - parts.y).abs() < TOLERANCE;
        Some(if meets_grid {
            self.slid_to_grid(from + direction * length, direction)
        } else {
            from + direction * self.snap.length(length)
        })
    }

    fn on_grid(&self) -> Vec2 {
        let point = self.footing.point;
        Vec2::new(self.coordinate(point, 0), self.coordinate(point, 1))
    }

    /// Slides a point along a direction, until it is on the grid on the axis that it runs along.
    fn slid_to_grid(&self, point: Vec2, direction: Vec2) -> Vec2 {
        if self.footing.is_exact {
            return point;
        }
        let axis = direction.abs().max_position();
        point + direction * (self.coordinate(point, axis) - point[axis]) / direction[axis]
    }

    /// One coordinate of a point, in line with the other point or else on the grid.
    fn coordinate(&self, point: Vec2, axis: usize) -> f32 {
        match self.in_line_with {
            Some(other) if (other[axis] - point[axis]).abs() < self.reach => other[axis],
            _ => self.snap.length(point[axis]),
        }
    }
}

/// A direction turned from +X toward +Z. It is exact at right angles, so straight walls stay so.
pub(super) fn turned(direction: Vec2, degrees: f32) -> Vec2 {
    let mut rotation = Vec2::from_angle(degrees.to_radians());
    if degrees % 90.0 == 0.0 {
        rotation = rotation.round();
    }
    rotation.rotate(direction)
}

fn crossing(wall: RoomSide, origin: Vec2, direction: Vec2) -> Option<Vec2> {
    let distance = wall.distance_along(origin, direction)?;
    let is_clear = direction.dot(wall.outward).abs() > GRAZING_SINE;
    is_clear.then_some(origin + direction * distance)
}

impl Aim {
    pub fn position(&self) -> Vec3 {
        at_height(self.point, self.floor)
    }

    /// Shows the wall that a room or a corridor joins here.
    pub fn paint_guide(&self, context: &ToolContext, kind: Kind) {
        if let Some(guide) = self.guide.filter(|_| kind.is_hollow()) {
            guide.paint(&context.canvas);
            guide.paint_name(&context.canvas, self.point);
        }
    }
}

/// Marks a first point with a cross.
pub(super) fn paint_start(context: &ToolContext, aim: &Aim, kind: Kind) {
    aim.paint_guide(context, kind);
    let center = aim.position();
    let length = CROSS_ARM * context.camera().scale_at(center);
    for arm in [Vec3::X * length, Vec3::Z * length] {
        let stroke = Stroke::new(1.5, Color32::WHITE);
        context.canvas.line(center - arm, center + arm, stroke);
    }
}
