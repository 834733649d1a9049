//! Where a patch of tint ends, so that it can be outlined.
//!
//! A patch is made of the regions of several walls and tiles. A side of a region is on the border
//! of its patch unless another region goes on from it.
//!
//! ```text
//! +--------+ - - - +        ----  border
//! |   a    :   b   |        - -   joint
//! +--------+-------+
//! ```

use glam::{Vec3, Vec4};

use super::{MAX_JOINT_GAP, Strip, TileKey};

/// A point is this many metres from a side that is no border, which is farther than any outline.
pub(super) const NO_BORDER: f32 = 1000.0;
/// A patch goes on round a bend whose cosine is above this, which is about 40°.
const GENTLE_BEND: f32 = 0.76;
/// Another region is looked for this many metres beyond a side.
const PROBE_STEP: f32 = 0.04;
/// It goes on from there if it is within this many metres of the probe. The rest of the step tells
/// a region beyond the side from one that only shares it.
const PROBE_SLACK: f32 = 0.035;
/// Each side is probed at these shares of its length.
const PROBED_AT: [f32; 3] = [0.1, 0.5, 0.9];

/// A region, and which of its sides are joints.
#[derive(Clone, Copy)]
pub(super) struct Bordered {
    pub extent: Strip,
    /// Left, right, bottom and top.
    is_joint: [bool; 4],
}

/// Finds the joints among the regions of one tile. The result is in the same order.
pub(super) fn find(extents: impl Iterator<Item = Strip>) -> Vec<Bordered> {
    let mut regions: Vec<Bordered> = extents.map(Bordered::alone).collect();
    let margin = Vec3::splat(MAX_JOINT_GAP);
    let boxes = regions.iter().map(|it| it.extent.bounds().grown(margin));
    let mut from_west: Vec<_> = boxes.enumerate().collect();
    from_west.sort_by(|(_, a), (_, b)| a.min.x.total_cmp(&b.min.x));
    for (place, &(own, bounds)) in from_west.iter().enumerate() {
        let later = from_west[place + 1..].iter();
        for &(other, other_bounds) in later.take_while(|(_, it)| it.min.x <= bounds.max.x) {
            if !bounds.touches(other_bounds) {
                continue;
            }
            let own_extent = regions[own].extent;
            let other_extent = regions[other].extent;
            regions[own].join(&other_extent);
            regions[other].join(&own_extent);
        }
    }
    regions
}

impl Bordered {
    /// The next tile may not be surveyed yet, so a patch is taken to go on into it.
    fn alone(extent: Strip) -> Self {
        let step = extent.rightward() * PROBE_STEP;
        let is_between_tiles = |foot: Vec3| {
            // A wall that lies along the side of a tile is not taken to cross it.
            let inside = foot - extent.out * PROBE_STEP;
            TileKey::at(inside - step) != TileKey::at(inside + step)
        };
        let left = is_between_tiles(extent.left.bottom);
        let right = is_between_tiles(extent.right.bottom);
        Self {
            extent,
            is_joint: [left, right, false, false],
        }
    }

    fn join(&mut self, other: &Strip) {
        let own = &self.extent;
        if other.class != own.class || other.out.dot(own.out) < GENTLE_BEND {
            return;
        }
        let rightward = own.rightward() * PROBE_STEP;
        let upward = Vec3::Y * PROBE_STEP;
        for share in PROBED_AT {
            let column = own.at(share);
            let probes = [
                own.left.at(share) - rightward,
                own.right.at(share) + rightward,
                column.bottom - upward,
                column.top + upward,
            ];
            for (is_joint, probe) in self.is_joint.iter_mut().zip(probes) {
                *is_joint |= other.distance_to(probe) < PROBE_SLACK;
            }
        }
    }

    /// How many metres a point in world space is inside the left, right, bottom and top borders.
    pub fn margins_at(&self, point: Vec3) -> Vec4 {
        let share = self.extent.share_at(point);
        let column = self.extent.at(share);
        let length = self.extent.length();
        let margins = Vec4::new(
            share * length,
            (1.0 - share) * length,
            point.y - column.bottom.y,
            column.top.y - point.y,
        );
        Vec4::select(self.is_joint.into(), Vec4::splat(NO_BORDER), margins)
    }
}
