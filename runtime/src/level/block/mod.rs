//! Blocks: solids, rooms and cuts that are described by a few numbers.
//!
//! A block's model is made in two stages. `carve` works out what stands of it, among the rooms and
//! cuts that overlap it. `dress` gives those faces their materials. `rebuild` runs both for the
//! blocks of a level whose inputs have changed.

mod carve;
mod cutters;
mod dress;
mod edges;
mod flush;
mod measures;
mod object;
mod paint;
mod plan;
mod points;
mod polyhedron;
mod prototypes;
mod rebuild;
mod shapes;
mod slivers;
mod solid;
#[cfg(test)]
mod tests;

pub(super) use cutters::Cutters;
pub use dress::BlockFace;
pub use edges::edges_between_faces;
use glam::{Vec2, Vec3};
pub(super) use object::Form;
pub(super) use paint::project;
pub use paint::{Paint, PaintSource};
pub use polyhedron::Side;
pub(crate) use rebuild::Built;
pub use shapes::{PointsInfo, Shape, ShapeInfo, ShapeRole};
pub(super) use solid::FACET_DEGREES;

/// A solid whose origin is the middle of its base, or the point that its points are measured from.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Block {
    /// Its form.
    pub shape: Shape,
    /// Its width, height and depth, in metres. For a shape with points, the width and the depth are
    /// those of the box around the points.
    pub size: Vec3,
    /// In sRGB.
    pub color: [u8; 3],
    /// Whether its shape is matter, a room or a cut.
    pub purpose: Purpose,
    /// Whether cuts and other rooms leave it whole.
    pub uncut: bool,
}

/// What a block's shape stands for.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub enum Purpose {
    /// Matter.
    #[default]
    Solid,
    /// The space inside a room. It is taken out of every other room too. A block whose shape
    /// [can't be a room](Shape::can_be_room) stays solid.
    Room(Room),
    /// Space that is taken out of each block that it overlaps.
    Cut,
}

/// The walls, floor and ceiling of a room.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Room {
    /// How far they reach outward from the room's shape, in metres.
    pub walls: f32,
    /// Which of [`Block::FACES`] are left out.
    pub open: [bool; 6],
}

/// A plane in a block's own space. What lies in front of it is removed.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Clip {
    /// A point of the plane, in metres.
    pub at: Vec3,
    /// Points to the side that is removed. It may have any length but 0.
    pub normal: Vec3,
}

impl Room {
    /// A room that is closed on every side.
    pub const fn new(walls: f32) -> Self {
        Self {
            walls,
            open: [false; 6],
        }
    }
}

impl Block {
    /// The names of the faces, toward −X, +X, −Y, +Y, −Z and +Z.
    pub const FACES: [&str; 6] = ["left", "right", "bottom", "top", "back", "front"];

    /// A light grey solid.
    pub const fn new(shape: Shape, size: Vec3) -> Self {
        Self {
            shape,
            size,
            color: [0xb5, 0xb1, 0xa8],
            purpose: Purpose::Solid,
            uncut: false,
        }
    }

    /// Its walls, if it is a room.
    pub fn room(&self) -> Option<Room> {
        match self.purpose {
            Purpose::Room(room) if self.shape.can_be_room() => Some(room),
            _ => None,
        }
    }

    /// Whether it is a cut.
    pub fn is_cut(&self) -> bool {
        self.purpose == Purpose::Cut
    }

    /// The index in [`Block::FACES`] of the face that has this normal at this point, both in the
    /// block's own space.
    fn face_index(&self, points: &[Vec2], point: Vec3, normal: Vec3) -> usize {
        let direction = match self.shape.info().face_direction {
            Some(face_direction) => face_direction(self, points, point, normal),
            None => normal,
        };
        face_toward(direction)
    }
}

/// The index in [`Block::FACES`] of the face whose axis is nearest to a direction.
fn face_toward(direction: Vec3) -> usize {
    let axis = direction.abs().max_position();
    let is_positive = direction[axis] > 0.0;
    2 * axis + usize::from(is_positive)
}
