//! Where something is, in the numbers that a designer types.

use glam::{Affine3A, Mat3, Quat, Vec3};

use crate::math::sin_cos;

/// How far a rebuilt axis may be from the original, as a share of its length, before the
/// difference counts as shear. That is well above `f32` rounding, and 0.02 mm in a metre.
const SHEAR_TOLERANCE: f32 = 2e-5;

/// An axis whose horizontal part is shorter than this is vertical: that part is mostly rounding, so
/// it gives no yaw.
const VERTICAL_TOLERANCE: f32 = 1e-5;

/// A smaller scale, such as that of a model in millimetres, needs all its decimals.
const LEAST_TIDIED_SCALE: f32 = 0.5;

/// A place, a turn and a scale. Files hold exactly these numbers, so saving never drifts.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Placement {
    /// The origin, in metres.
    pub at: Vec3,
    /// Degrees about X, Y and Z: pitch, yaw and roll. Roll is applied first and yaw last.
    pub turn: Vec3,
    /// The factor along each of its own axes. A negative one mirrors.
    pub scale: Vec3,
}

impl Default for Placement {
    fn default() -> Self {
        Self::at(Vec3::ZERO)
    }
}

/// Exact at right angles, so that turned blocks stay flush.
fn sin_cos_exact(degrees: f32) -> (f32, f32) {
    let (sin, cos) = sin_cos(degrees % 360.0);
    if degrees % 90.0 == 0.0 {
        (sin.round(), cos.round())
    } else {
        (sin, cos)
    }
}

/// For a length, that is to a tenth of a millimetre.
pub(super) fn to_four_decimals(vector: Vec3) -> Vec3 {
    const STEPS: f64 = 1e4;
    ((vector.as_dvec3() * STEPS).round() / STEPS).as_vec3()
}

fn rotation(turn: Vec3) -> Mat3 {
    let (sx, cx) = sin_cos_exact(turn.x);
    let (sy, cy) = sin_cos_exact(turn.y);
    let (sz, cz) = sin_cos_exact(turn.z);
    let pitch = Mat3::from_cols(Vec3::X, Vec3::new(0.0, cx, sx), Vec3::new(0.0, -sx, cx));
    let yaw = Mat3::from_cols(Vec3::new(cy, 0.0, -sy), Vec3::Y, Vec3::new(sy, 0.0, cy));
    let roll = Mat3::from_cols(Vec3::new(cz, sz, 0.0), Vec3::new(-sz, cz, 0.0), Vec3::Z);
    yaw * pitch * roll
}

/// The scale and the rotation that make up a transform, unless it shears or flattens.
#[expect(clippy::disallowed_methods, reason = "it is only drawn and exported")]
pub(crate) fn decomposed(transform: Affine3A) -> Option<(Vec3, Quat)> {
    if !transform.matrix3.determinant().is_normal() {
        return None;
    }
    let (scale, rotation, _) = transform.to_scale_rotation_translation();
    let rotation = rotation.normalize();
    let rebuilt = Mat3::from_quat(rotation) * Mat3::from_diagonal(scale);
    for axis in 0..3 {
        let original = Vec3::from(transform.matrix3.col(axis));
        let tolerance = SHEAR_TOLERANCE * scale[axis].abs();
        if !rebuilt.col(axis).abs_diff_eq(original, tolerance) {
            return None;
        }
    }
    Some((scale, rotation))
}

impl Placement {
    /// Unturned and unscaled, at a point.
    pub fn at(at: Vec3) -> Self {
        Self {
            at,
            turn: Vec3::ZERO,
            scale: Vec3::ONE,
        }
    }

    /// From its own space to its parent's.
    pub fn transform(&self) -> Affine3A {
        let matrix = rotation(self.turn) * Mat3::from_diagonal(self.scale);
        Affine3A::from_mat3_translation(matrix, self.at)
    }

    /// Where something ends up whose placement in this one's space is `inner`.
    pub(super) fn then(self, inner: Self) -> Self {
        if self.is_only_a_move() {
            let at = self.at + inner.at;
            return Self { at, ..inner };
        }
        Self::from_transform(self.transform() * inner.transform()).tidied()
    }

    /// The opposite of [`Placement::then`]. The place is rounded, since a file will hold it.
    pub(super) fn within(self, outer: Self) -> Self {
        let inner = if self.is_only_a_move() {
            let at = outer.at - self.at;
            Self { at, ..outer }
        } else {
            Self::from_transform(self.transform().inverse() * outer.transform()).tidied()
        };
        let at = to_four_decimals(inner.at);
        Self { at, ..inner }
    }

    fn is_only_a_move(self) -> bool {
        self.turn == Vec3::ZERO && self.scale == Vec3::ONE
    }

    /// Takes out the rounding errors of a product, so that right angles stay exact.
    pub(super) fn tidied(self) -> Self {
        let is_small = self.scale.abs().cmplt(Vec3::splat(LEAST_TIDIED_SCALE));
        Self {
            at: self.at,
            turn: to_four_decimals(self.turn),
            scale: Vec3::select(is_small, self.scale, to_four_decimals(self.scale)),
        }
    }

    /// The nearest placement to a transform. Shear is lost, and any mirroring goes into the scale
    /// along X.
    pub fn from_transform(transform: Affine3A) -> Self {
        let [x, y, z] = [transform.x_axis, transform.y_axis, transform.z_axis].map(Vec3::from);
        let mirrors = transform.matrix3.determinant() < 0.0;
        let flip = if mirrors { -1.0 } else { 1.0 };

        // Three axes at right angles, even if the transform shears or flattens.
        let back = z
            .try_normalize()
            .or(x.cross(y).try_normalize())
            .unwrap_or(Vec3::Z);
        let up = y
            .reject_from_normalized(back)
            .try_normalize()
            .unwrap_or_else(|| back.any_orthonormal_vector());
        let right = up.cross(back);

        // Pitch and yaw aim the back axis, and roll is what remains.
        let horizontal = libm::hypotf(back.x, back.z);
        let angle = |sin: f32, cos: f32| libm::atan2f(sin, cos).to_degrees();
        // Facing straight up or down, yaw and roll are the same turn, and yaw takes it.
        let yaw = if horizontal > VERTICAL_TOLERANCE {
            angle(back.x, back.z)
        } else {
            angle(-right.z, right.x)
        };
        let mut turn = Vec3::new(angle(-back.y, horizontal), yaw, 0.0);
        let rolled = rotation(turn).transpose() * right;
        turn.z = angle(rolled.y, rolled.x);
        Self {
            at: transform.translation.into(),
            turn,
            scale: Vec3::new(x.length() * flip, y.length(), z.length()),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_yaw_of_90_faces_exactly_along_negative_x() {
        let turned = Placement {
            turn: Vec3::Y * 90.0,
            ..Placement::default()
        };
        assert_eq!(
            turned.transform().transform_vector3(Vec3::NEG_Z),
            Vec3::NEG_X
        );
    }

    /// Any angles, and often those at which the axes line up.
    fn turns() -> impl Strategy<Value = Vec3> {
        let special = prop::sample::select(&[90.0f32, -89.999, 180.0, 0.0]);
        let angle = prop_oneof![1 => -400f32..400.0, 4 => special];
        prop::array::uniform3(angle).prop_map(Vec3::from)
    }

    fn scales() -> impl Strategy<Value = Vec3> {
        let factor = prop_oneof![0.1f32..5.0, -5f32..-0.1];
        prop::array::uniform3(factor).prop_map(Vec3::from)
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(512))]

        #[test]
        fn a_transform_survives_being_taken_apart(turn in turns(), scale in scales()) {
            let transform = Placement { at: Vec3::ONE, turn, scale }.transform();
            let rebuilt = Placement::from_transform(transform).transform();
            prop_assert!(rebuilt.abs_diff_eq(transform, 2e-4));
        }
    }
}
