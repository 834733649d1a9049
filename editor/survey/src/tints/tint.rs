//! One piece of tint.

use glam::Vec3;
use parapet_runtime::rules::bulk::{Polygon, TileKey};
use smallvec::SmallVec;

use crate::classes::{Class, Overlay};

/// A convex piece of one triangle that has a class.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Tint {
    /// The class.
    pub class: Class,
    /// Whether the geometry has the class, but a tag rules it out.
    pub barred: bool,
    /// The unit normal of the side that is tinted.
    pub normal: Vec3,
    /// How far it may be under the mesh that is drawn, in metres, since it lies on the simplified
    /// one.
    pub error: f32,
    /// Counter-clockwise, and relative to the tile's origin.
    pub(super) corners: SmallVec<[Vec3; 4]>,
    /// Which of its wall's [`PaintedWall::extents`](super::PaintedWall::extents) it is in. A tint
    /// that a tag gives has no wall.
    pub(super) extent: Option<u32>,
}

impl Tint {
    /// Its corners, counter-clockwise and relative to its tile's origin.
    pub fn positions(&self) -> impl ExactSizeIterator<Item = Vec3> {
        self.corners.iter().copied()
    }

    /// Whether it promises the move of an overlay.
    pub(crate) fn offers(&self, overlay: Overlay) -> bool {
        !self.barred && self.class.offers(overlay)
    }

    /// Relative to its tile's origin.
    pub(crate) fn outline(&self) -> Polygon {
        Polygon {
            corners: self.positions().collect(),
        }
    }

    /// `key` is its tile.
    pub(crate) fn outline_in_world(&self, key: TileKey) -> Polygon {
        let corners = self.positions().map(|position| position + key.origin());
        Polygon {
            corners: corners.collect(),
        }
    }
}
