//! The shapes of block.
//!
//! To add one, give it a variant of [`Shape`], a line of `declare_kinds!`, and a file in this
//! folder with its [`ShapeInfo`] and its triangles.

mod arch;
mod cuboid;
mod curved_wall;
mod cylinder;
mod ladder;
mod opening;
mod prism;
mod ramp;
mod stairs;
mod wall;
mod wedge;

use glam::{Vec2, Vec3};

use super::Block;
use super::plan::Plan;
use super::solid::Triangle;
use crate::level::kinds::declare_kinds;

/// The form of a block.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// A box.
    Box,
    /// Half a box, cut upright from corner to corner. It keeps the sides toward −X and −Z.
    Wedge,
    /// A slope that rises toward −Z.
    Ramp,
    /// Steps of about 0.2 m that rise toward −Z.
    Stairs,
    /// An upright cylinder.
    Cylinder,
    /// A wall along X, `size.x` long, that bends toward +Z through this many degrees.
    CurvedWall(f32),
    /// A wall along X, with a door of this width and height in its middle.
    Doorway(Vec2),
    /// A wall along X, with a window of this width and height, and a sill this high.
    Window(Vec2, f32),
    /// A box with a round top, whose curve is seen along Z.
    Arch,
    /// An upright prism. Its outline is its object's [`points`](crate::level::Object::points).
    Prism,
    /// A wall along its object's [`points`](crate::level::Object::points), mitred at its bends.
    Wall {
        /// In metres.
        thickness: f32,
        /// Whether the last point is joined to the first.
        closed: bool,
    },
    /// Two rails along Y with rungs between them, along X. It is tagged
    /// [`Ladder`](crate::level::Tag::Ladder) by itself.
    Ladder,
}

declare_kinds! {
    Shape: ShapeInfo;
    Box {} => cuboid::INFO [];
    Wedge {} => wedge::INFO [];
    Ramp {} => ramp::INFO [];
    Stairs {} => stairs::INFO [];
    Cylinder {} => cylinder::INFO [];
    CurvedWall(bend) => curved_wall::INFO [bend: curved_wall::BEND];
    Doorway(size) => opening::DOORWAY [size: opening::SIZE];
    Window(size, sill) => opening::WINDOW [size: opening::SIZE, sill: opening::SILL];
    Arch {} => arch::INFO [];
    Prism {} => prism::INFO [];
    Wall { thickness, closed } => wall::INFO [thickness: wall::THICKNESS, closed: wall::CLOSED];
    Ladder {} => ladder::INFO [];
}

impl Shape {
    /// Its kind's name in files.
    pub fn name(&self) -> &'static str {
        self.info().name
    }

    /// Whether a block of this shape can be a [room](super::Purpose::Room).
    pub fn can_be_room(&self) -> bool {
        self.info().plan.is_some()
    }
}

/// Describes one shape of block.
#[derive(Debug)]
#[non_exhaustive]
pub struct ShapeInfo {
    /// The shape as it is unless the designer changes it.
    pub default: Shape,
    /// Its name in files.
    pub name: &'static str,
    /// Its name in the editor.
    pub label: &'static str,
    /// The name of the editor's action that draws one.
    pub add_label: &'static str,
    /// What it is, in one line.
    pub help: &'static str,
    /// What it is used as.
    pub role: ShapeRole,
    /// Whether it is its own mirror image from left to right.
    pub is_symmetric: bool,
    /// Whether its bounding box is the block's `size`.
    pub fills_size: bool,
    /// How it uses its object's points, if it has any.
    pub points: Option<PointsInfo>,
    /// The triangles of a block of this shape with these points: closed, and facing outward.
    pub(super) triangles: fn(&Block, &[Vec2]) -> Vec<Triangle>,
    /// Its floor plan, if that is the same at every height. Such a shape can be a room.
    pub(super) plan: Option<fn(&Block, &[Vec2]) -> Plan>,
    /// For a shape with faces that don't lie along the axes: from a point and the normal there to
    /// a direction whose nearest axis names the face.
    pub(super) face_direction: Option<fn(&Block, &[Vec2], Vec3, Vec3) -> Vec3>,
}

/// Describes the points of a shape that is drawn by them.
#[derive(Debug)]
#[non_exhaustive]
pub struct PointsInfo {
    /// Their key in files.
    pub key: &'static str,
    /// Whether they go round the shape, rather than along its middle.
    pub is_outline: bool,
    /// The points of a block that has only been given a size.
    pub(super) spanning: fn(Vec3) -> Vec<Vec2>,
}

impl PointsInfo {
    /// The fewest points that make the shape.
    pub fn least(&self) -> usize {
        if self.is_outline { 3 } else { 2 }
    }
}

/// What a shape is used as, which decides how the editor turns and sizes one that is drawn.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ShapeRole {
    /// A floor, a crate or a pillar, which has no direction.
    Solid,
    /// The same, but with a right angle toward −X and −Z.
    Corner,
    /// A way up, which rises toward −Z.
    Slope,
    /// A wall along X.
    Wall,
}

#[cfg(test)]
mod tests {
    use std::f32::consts::PI;

    use super::*;

    const SIZE: Vec3 = Vec3::new(4.0, 2.0, 1.0);

    /// Measured from `origin`. Only a closed solid gives the same from everywhere.
    fn volume(shape: Shape, origin: Vec3) -> f32 {
        let mut volume = 0.0;
        let info = shape.info();
        let points = info.points.as_ref().map(|points| (points.spanning)(SIZE));
        let block = Block::new(shape, SIZE);
        for triangle in (info.triangles)(&block, &points.unwrap_or_default()) {
            let [a, b, c] = triangle.map(|corner| corner - origin);
            volume += a.dot(b.cross(c)) / 6.0;
        }
        volume
    }

    const OFF_CENTER: Vec3 = Vec3::new(-3.0, -5.0, -7.0);

    #[test]
    fn every_shape_encloses_its_volume() {
        let shapes = [
            (Shape::Box, 8.0),
            (Shape::Wedge, 4.0),
            (Shape::Ramp, 4.0),
            (Shape::Stairs, 4.4),
            (Shape::Arch, 2.0 * PI),
            (Shape::Prism, 8.0),
            (wall::INFO.default, 2.4),
            (Shape::Cylinder, 2.0 * PI),
            (Shape::CurvedWall(90.0), 8.0),
            (Shape::Doorway(Vec2::new(1.0, 1.5)), 6.5),
            (Shape::Window(Vec2::new(2.0, 0.5), 1.0), 7.0),
            (Shape::Window(Vec2::splat(9.0), 0.95), 8.0 - 3.9),
        ];
        for (shape, expected) in shapes {
            let volume = volume(shape, OFF_CENTER);
            let error = volume / expected - 1.0;
            assert!(error.abs() < 0.01, "{shape:?} holds {volume}");
        }
    }

    #[test]
    fn every_kind_is_closed_and_faces_outward() {
        for (name, shape) in Shape::KINDS {
            let from_origin = volume(shape, Vec3::ZERO);
            let difference = volume(shape, OFF_CENTER) - from_origin;
            assert!(from_origin > 0.0, "{name}");
            assert!(difference.abs() < 0.01, "{name}");
        }
    }
}
