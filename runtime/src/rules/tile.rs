//! Squares of the ground plan, each with everything above and below it. Walls are found a tile at a
//! time.

use std::ops::RangeInclusive;

use glam::Vec3;

use super::{Polygon, Span};
use crate::world::Bounds;

/// Tiles are shifted off the grid by this many metres, so that no modelled wall lies on a border.
const SHIFT: f32 = 0.34375;

/// Identifies a tile.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TileKey {
    /// Its place along X, in tiles.
    pub x: i32,
    /// Its place along Z, in tiles.
    pub z: i32,
}

impl TileKey {
    /// A tile's side, in metres.
    pub const SIZE: f32 = 8.0;

    /// The tile over a point.
    pub fn at(point: Vec3) -> Self {
        Self {
            x: Self::index(point.x),
            z: Self::index(point.z),
        }
    }

    /// Which tile along either axis a coordinate is in.
    pub fn index(coordinate: f32) -> i32 {
        ((coordinate - SHIFT) / Self::SIZE).round() as i32
    }

    /// The coordinates that the tiles of one index cover, along either axis.
    pub fn span(index: i32) -> Span {
        Span::around(index as f32 * Self::SIZE + SHIFT, Self::SIZE / 2.0)
    }

    /// The point that the tile's contents are relative to: its middle, at height 0.
    pub fn origin(self) -> Vec3 {
        let x = Self::span(self.x).middle();
        let z = Self::span(self.z).middle();
        Vec3::new(x, 0.0, z)
    }

    /// The tiles that a region touches, a row at a time.
    pub fn rows(region: Bounds) -> impl Iterator<Item = RangeInclusive<Self>> {
        let low = Self::at(region.min);
        let high = Self::at(region.max);
        (low.x..=high.x).map(move |x| Self { x, z: low.z }..=Self { x, z: high.z })
    }

    /// The tile's box, between the heights of `extent`.
    pub fn column(self, extent: Bounds) -> Bounds {
        let axis = Bounds {
            min: self.origin().with_y(extent.min.y),
            max: self.origin().with_y(extent.max.y),
        };
        axis.grown(Vec3::new(Self::SIZE / 2.0, 0.0, Self::SIZE / 2.0))
    }

    /// Whether a region comes within `margin` metres of the tile, at any height.
    pub fn is_near(self, region: Bounds, margin: f32) -> bool {
        let around = self.column(region).grown(Vec3::splat(margin));
        around.touches(region)
    }

    /// Cuts a polygon that is relative to a tile's origin down to the tile, grown by `margin`
    /// metres.
    pub fn clip(polygon: &mut Polygon, margin: f32) {
        let within = Span::around(0.0, Self::SIZE / 2.0 + margin);
        let is_outside = |corner: &Vec3| corner.x.abs().max(corner.z.abs()) > within.high;
        if polygon.corners.iter().any(is_outside) {
            polygon.clip_to(within, |corner| corner.x);
            polygon.clip_to(within, |corner| corner.z);
        }
    }
}
