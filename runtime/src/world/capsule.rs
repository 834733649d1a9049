//! The upright capsule that stands for a body, against one triangle.

use glam::Vec3;

use super::triangle::Closest;
use super::{Bounds, Triangle};

/// A sweep ignores what it would overlap by less than this, in metres, so that a capsule that
/// slides along a surface doesn't snag on its seams.
pub(super) const SKIN: f32 = 0.002;
/// A sweep has converged when it is this close, in metres.
pub(super) const CONVERGED: f32 = 1e-4;
/// A sweep that has not converged after this many steps stops where it is, short of the triangle.
const MAX_STEPS: u32 = 16;
/// A motion is parallel to a surface if no more than this share of it goes toward that.
const PARALLEL_SHARE: f32 = 1e-5;

/// An upright capsule. Lengths are in metres.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Capsule {
    /// Its lowest point.
    pub feet: Vec3,
    pub radius: f32,
    /// From its lowest point to its highest.
    pub height: f32,
}

impl Capsule {
    pub fn ball(center: Vec3, radius: f32) -> Self {
        Self {
            feet: center - Vec3::Y * radius,
            radius,
            height: 2.0 * radius,
        }
    }

    pub fn moved(self, by: Vec3) -> Self {
        Self {
            feet: self.feet + by,
            ..self
        }
    }

    pub fn center(self) -> Vec3 {
        self.feet + Vec3::Y * (self.height / 2.0)
    }

    pub fn bounds(self) -> Bounds {
        let feet_to_head = Bounds {
            min: self.feet,
            max: self.feet + Vec3::Y * self.height,
        };
        feet_to_head.grown(Vec3::new(self.radius, 0.0, self.radius))
    }

    /// The box around all that it passes through along `motion`.
    pub fn swept_bounds(self, motion: Vec3) -> Bounds {
        self.bounds().union(self.moved(motion).bounds())
    }

    /// The centre of its lower hemisphere. Its axis runs from there to that of the upper one.
    fn axis_base(self) -> Vec3 {
        self.feet + Vec3::Y * self.radius
    }

    fn axis_length(self) -> f32 {
        (self.height - 2.0 * self.radius).max(0.0)
    }

    pub(super) fn axis_bounds(self) -> Bounds {
        Bounds {
            min: self.axis_base(),
            max: self.axis_base() + Vec3::Y * self.axis_length(),
        }
    }

    /// Where a triangle comes closest to its axis.
    pub(super) fn closest(self, triangle: &Triangle) -> Closest {
        triangle.closest_to_upright(self.axis_base(), self.axis_length())
    }

    /// Whether its axis stays over `reach` metres from the triangle's plane, all along `motion`.
    pub(super) fn clears_plane(self, triangle: &Triangle, motion: Vec3, reach: f32) -> bool {
        let half_axis = (self.height / 2.0 - self.radius).max(0.0);
        let needed = reach + triangle.normal.y.abs() * half_axis;
        let before = triangle.normal.dot(self.center() - triangle.corners[0]);
        let after = before + triangle.normal.dot(motion);
        before.abs() > needed && after * before.signum() > needed
    }

    /// The share of `motion` after which the capsule touches the triangle, and where. It gives up
    /// once that is sure to be above `limit`.
    ///
    /// Newton's method finds where the overlap reaches [`SKIN`], and then steps back to the touch.
    /// The distance is convex along the motion, so no step passes that place.
    pub(super) fn sweep(
        self,
        triangle: &Triangle,
        motion: Vec3,
        limit: f32,
    ) -> Option<(f32, Closest)> {
        let mut share = 0.0;
        for step in 0..=MAX_STEPS {
            let closest = self.moved(motion * share).closest(triangle);
            let gap = closest.distance - self.radius;
            // By how many metres the whole motion would close the gap.
            let closing = -closest.normal.dot(motion);
            if closing <= PARALLEL_SHARE * motion.length() {
                break;
            }
            if gap + SKIN < CONVERGED || step == MAX_STEPS {
                let at_touch = share + gap / closing;
                return Some((at_touch.clamp(0.0, share), closest));
            }
            share += (gap + SKIN) / closing;
            if share > 1.0 || share - SKIN / closing > limit {
                break;
            }
        }
        None
    }
}
