//! Shades that are laid over floors and cover.

use glam::Vec3;
use parapet_runtime::world::{MAX_ERROR, World};

use crate::fan::fan;

/// What a place is shaded for.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Shade {
    /// Floor that was reached from the start.
    Reached,
    /// Floor to which no way was found.
    Unreached,
    /// Floor that was reached, and from which no way onward was found.
    Trap,
    /// Cover, with the share of the threats that see a body in its stance.
    Cover(f32),
    /// Floor, under the threats' eyes.
    Floor {
        /// The share of the threats that see a standing body there.
        seen: f32,
        /// The metres to the nearest cover that hides it from them all.
        to_cover: f32,
    },
    /// Floor, by whether a body on it is seen from one eye.
    Seen(Seen),
    /// Floor that the team of this sRGB colour gets to first.
    Territory([u8; 3]),
    /// A line of equal times from that team's starts.
    Contour([u8; 3]),
    /// The line that two teams get to together.
    Meeting,
    /// Floor, by how much happened on it in a skirmish, from 0 to 1.
    Heat(f32),
    /// Cover that no bot of a skirmish took.
    UnusedCover,
}

/// How well a body is seen.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Seen {
    /// Not at all.
    Never,
    /// Only while it stands.
    Standing,
    /// Crouched too.
    Always,
}

/// Shaded triangles that lie on the level's own surfaces, ready for any renderer.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct FloorOverlay {
    /// Each vertex in world space, with its shade.
    pub vertices: Vec<(Vec3, Shade)>,
    /// For each vertex: its normal, scaled by how far it may be under the mesh that is drawn.
    pub lifts: Vec<Vec3>,
    /// Three for each triangle, counter-clockwise.
    pub indices: Vec<u32>,
    /// The same for the triangles on the exteriors of rooms, which a cutaway hides.
    pub exterior_indices: Vec<u32>,
}

impl FloorOverlay {
    /// Adds a convex polygon that lies on a surface with this normal.
    pub(crate) fn add(&mut self, normal: Vec3, corners: impl IntoIterator<Item = (Vec3, Shade)>) {
        let first = self.vertices.len() as u32;
        self.vertices.extend(corners);
        self.lifts.resize(self.vertices.len(), normal * MAX_ERROR);
        let triangles = fan(first, self.vertices.len());
        self.indices.extend(triangles.flatten());
    }

    /// The same on a floor, if it is known already whether a cutaway hides that.
    pub(crate) fn add_floor(
        &mut self,
        is_exterior: bool,
        corners: impl IntoIterator<Item = (Vec3, Shade)>,
    ) {
        let first = self.indices.len();
        self.add(Vec3::Y, corners);
        if is_exterior {
            self.exterior_indices.extend(self.indices.drain(first..));
        }
    }

    /// Moves the triangles that a cutaway hides to their own list. It is the last step.
    pub(crate) fn with_exterior_apart(mut self, world: &World) -> Self {
        let all = std::mem::take(&mut self.indices);
        for triangle in all.as_chunks::<3>().0 {
            let [a, b, c] = triangle.map(|index| self.vertices[index as usize].0);
            let normal = self.lifts[triangle[0] as usize].normalize();
            if world.is_cut_away((a + b + c) / 3.0, normal) {
                self.exterior_indices.extend(triangle);
            } else {
                self.indices.extend(triangle);
            }
        }
        self
    }

    /// This with another's triangles after its own.
    pub(crate) fn joined(mut self, other: Self) -> Self {
        let first = self.vertices.len() as u32;
        let shifted = other.indices.iter().map(|index| first + index);
        self.indices.extend(shifted);
        let shifted = other.exterior_indices.iter().map(|index| first + index);
        self.exterior_indices.extend(shifted);
        self.vertices.extend(other.vertices);
        self.lifts.extend(other.lifts);
        self
    }
}
