//! Bounding volume hierarchies, and rays through their boxes.

use glam::{Vec3, Vec3A};
use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::{Bvh, BvhBuildStrategy, BvhNode};

use super::bounds::{Bounds, ROUNDING};

/// A leaf's box is padded by this share of its size and of its distance from the origin.
const RELATIVE_PADDING: f32 = 1e-6;
/// And by this length, for a flat box at the origin.
const MIN_PADDING: f32 = 1e-9;

/// Builds a tree whose leaves carry the given indices.
pub(crate) fn tree_over(boxes: impl Iterator<Item = (usize, Bounds)>) -> Bvh {
    let leaves: Vec<_> = boxes
        .map(|(index, bounds)| (index, padded(bounds)))
        .collect();
    if leaves.len() > 2 {
        return Bvh::from_iter(BvhBuildStrategy::Binned, leaves);
    }
    // Building in bulk assumes that the first two leaves have the indices 0 and 1.
    let mut tree = Bvh::new();
    for (index, bounds) in leaves {
        tree.insert(bounds, index as u32);
    }
    tree
}

/// A flat box would lose rays that run exactly along its face.
fn padded(bounds: Bounds) -> Aabb {
    let magnitude = bounds.size() + bounds.center().abs();
    let padding = magnitude * RELATIVE_PADDING + MIN_PADDING;
    bounds.grown(padding).to_parry()
}

/// A ray that is ready to be tested against many boxes, with no division for each.
#[derive(Clone, Copy)]
pub(super) struct BoxRay {
    origin: Vec3A,
    inverse: Vec3A,
}

impl BoxRay {
    pub fn new(origin: Vec3, direction: Vec3) -> Self {
        // Finite, so that a ray in the plane of a box's side multiplies no zero by infinity.
        let inverse = Vec3A::from(direction).recip().clamp(Vec3A::MIN, Vec3A::MAX);
        Self {
            origin: origin.into(),
            inverse,
        }
    }

    /// How many lengths of its direction the ray travels before it is in a node's box, or
    /// `f32::MAX` if it never is.
    #[inline(always)]
    pub fn entry(&self, node: &BvhNode) -> f32 {
        let to_min = (Vec3A::from(node.mins()) - self.origin) * self.inverse;
        let to_max = (Vec3A::from(node.maxs()) - self.origin) * self.inverse;
        let entry = to_min.min(to_max).max(Vec3A::ZERO).max_element();
        let exit = to_min.max(to_max).min_element();
        // Rounding may put the exit just before the entry of a box that the ray does meet.
        if entry <= exit * (1.0 + ROUNDING) {
            entry
        } else {
            f32::MAX
        }
    }
}
