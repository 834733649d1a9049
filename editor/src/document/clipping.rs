//! Clipping blocks by a plane of the world.

use bevy::math::Vec3;
use parapet_runtime::level::{Clip, Object, ObjectId};
use parapet_runtime::math::TOLERANCE;

use super::Edit;
use super::rounding::round_off;

/// A normal is written in whole numbers if some up to this give its direction.
const LARGEST_WHOLE_PART: u8 = 32;
/// How far each part of a normal may move to be tidy, as a share of its largest part.
const NORMAL_ERROR: f32 = 2e-5;
/// Any other normal is rounded to this many steps in its largest part.
const NORMAL_STEPS: f32 = 1e5;

/// A plane in the world. What lies in front of it is removed.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct ClipPlane {
    pub at: Vec3,
    /// Of unit length.
    pub normal: Vec3,
}

/// How many metres a block's shape reaches to each side of a plane.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Reach {
    pub in_front: f32,
    pub behind: f32,
}

impl Reach {
    pub fn removes_nothing(self) -> bool {
        self.in_front <= TOLERANCE
    }

    pub fn removes_everything(self) -> bool {
        self.behind <= TOLERANCE
    }

    pub fn is_divided(self) -> bool {
        !self.removes_nothing() && !self.removes_everything()
    }
}

impl ClipPlane {
    pub fn flipped(self) -> Self {
        Self {
            normal: -self.normal,
            ..self
        }
    }

    pub fn reach_of(self, object: &Object) -> Reach {
        let to_world = object.placement.transform();
        let mut reach = Reach::default();
        for corner in object.shape_triangles().into_iter().flatten() {
            let distance = (to_world.transform_point3(corner) - self.at).dot(self.normal);
            reach.in_front = reach.in_front.max(distance);
            reach.behind = reach.behind.max(-distance);
        }
        reach
    }

    /// What is left of a block.
    pub fn clipped(self, object: &Object) -> Object {
        let to_world = object.placement.transform();
        let mut clips = object.clips().to_vec();
        clips.push(Clip {
            at: round_off(to_world.inverse().transform_point3(self.at)),
            // Normals transform by the inverse transpose, so they come back by the transpose.
            normal: tidy(to_world.matrix3.transpose() * self.normal),
        });
        let mut clipped = object.clone();
        clipped.set_clips(clips);
        clipped
    }
}

/// The same direction in numbers that a designer would type, such as `[0, 3, 1]`.
fn tidy(normal: Vec3) -> Vec3 {
    let scaled = normal / normal.abs().max_element();
    for largest in (1..=LARGEST_WHOLE_PART).map(f32::from) {
        let whole = (scaled * largest).round();
        if (whole / largest).abs_diff_eq(scaled, NORMAL_ERROR) {
            // Adding zero turns −0 into 0.
            return whole + 0.0;
        }
    }
    (scaled * NORMAL_STEPS).round() / NORMAL_STEPS + 0.0
}

impl Edit<'_> {
    /// Clips those of some blocks that a plane passes through. With `keeps_both`, what would be
    /// removed of each becomes a block of its own.
    pub fn clip(&mut self, blocks: &[ObjectId], plane: ClipPlane, keeps_both: bool) {
        for &id in blocks {
            let whole = self.level().objects.get(&id).cloned();
            let Some(whole) = whole.filter(|it| plane.reach_of(it).is_divided()) else {
                continue;
            };
            self.put(id, Some(plane.clipped(&whole)));
            if keeps_both {
                self.add(plane.flipped().clipped(&whole));
            }
        }
    }
}
