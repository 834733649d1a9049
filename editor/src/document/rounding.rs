//! Rounding the results of edits, so that a level file says 2.5 rather than 2.4999998.

use bevy::math::{Affine3A, Vec3};
use parapet_runtime::level::Placement;

/// Positions and sizes are kept to a tenth of a millimetre.
const STEPS_PER_METRE: f64 = 1e4;
/// Angles are kept to a thousandth of a degree.
const STEPS_PER_DEGREE: f32 = 1e3;
const MILLIMETRES_PER_METRE: f32 = 1e3;

/// Rounds metres to a tenth of a millimetre.
pub(crate) fn round_off(vector: Vec3) -> Vec3 {
    let steps = (vector.as_dvec3() * STEPS_PER_METRE).round();
    let rounded = (steps / STEPS_PER_METRE).as_vec3();
    // Adding zero turns −0 into 0.
    rounded + 0.0
}

pub(super) fn round_to_millimetre(metres: f32) -> f32 {
    (metres * MILLIMETRES_PER_METRE).round() / MILLIMETRES_PER_METRE
}

/// Rounds to six significant figures, for a scale or for a length in an unknown unit.
pub(super) fn round_to_six_figures(vector: Vec3) -> Vec3 {
    vector.map(|part| format!("{part:.5e}").parse().unwrap_or(part))
}

/// The placement of a transform, with its angles and its scale rounded. Its position is left to the
/// caller, who knows the unit.
pub(super) fn rounded_placement(transform: Affine3A) -> Placement {
    let exact = Placement::from_transform(transform);
    Placement {
        at: exact.at,
        turn: exact.turn.map(round_angle),
        scale: round_to_six_figures(exact.scale),
    }
}

/// Rounds degrees, and gives each direction one spelling: 180 for −180, and 0 for −0.
fn round_angle(degrees: f32) -> f32 {
    let rounded = (degrees * STEPS_PER_DEGREE).round() / STEPS_PER_DEGREE;
    if rounded == -180.0 {
        180.0
    } else {
        rounded + 0.0
    }
}
