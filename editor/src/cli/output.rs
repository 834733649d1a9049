//! How commands print messages, numbers and points.

use std::io::Write;

use bevy::math::Vec3;
use parapet_runtime::rules::Rules;
use parapet_runtime::{FileError, printable};

/// Numbers in JSON have four decimals, which for a length is a tenth of a millimetre.
const STEPS_PER_UNIT: f64 = 1e4;

/// Writes a line to standard error. Unlike `eprintln!`, it doesn't panic if that is closed.
pub(super) fn print_to_stderr(message: &str) {
    let _ = writeln!(std::io::stderr(), "{}", printable(message));
}

pub(super) fn print_warnings(warnings: &[FileError]) {
    for warning in warnings {
        print_to_stderr(&format!("warning: {warning}"));
    }
}

/// A threat may hover, but more often its point is a slip, or its eye in place of its feet.
pub(super) fn warn_of_floorless_threats(threats: &[Vec3], rules: Rules) {
    let step_height = rules.profile.body.step_height;
    for &feet in threats {
        let above = feet + Vec3::Y * step_height;
        if rules
            .world
            .ray(above, Vec3::NEG_Y, 2.0 * step_height)
            .is_none()
        {
            let place = point_text(feet);
            print_to_stderr(&format!(
                "warning: the threat at {place} is on no floor. A threat's point is its feet."
            ));
        }
    }
}

/// A number for JSON.
pub(super) fn rounded(value: impl Into<f64>) -> f64 {
    // Adding zero turns −0 into 0.
    (value.into() * STEPS_PER_UNIT).round() / STEPS_PER_UNIT + 0.0
}

/// A vector for JSON.
pub(super) fn rounded_vector(vector: Vec3) -> [f64; 3] {
    vector.to_array().map(rounded)
}

/// A point to the centimetre, in the form that flags such as `--target` take.
pub(super) fn point_text(point: Vec3) -> String {
    format!("{:.2},{:.2},{:.2}", point.x, point.y, point.z)
}
