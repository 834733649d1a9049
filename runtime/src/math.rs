//! Small numeric helpers that give the same bits on every platform.

use glam::Vec3;

/// Thresholds are this forgiving, in metres, so rounding never flips a class.
pub const TOLERANCE: f32 = 0.001;

/// Sine and cosine of an angle in degrees. The platform's own differ in the last bit.
pub(crate) fn sin_cos(degrees: f32) -> (f32, f32) {
    libm::sincosf(degrees.to_radians())
}

pub(crate) fn tan(degrees: f32) -> f32 {
    let (sin, cos) = sin_cos(degrees);
    sin / cos
}

/// The horizontal direction that a yaw faces: 0° is −Z and 90° is −X.
pub fn facing(yaw: f32) -> Vec3 {
    let (sin, cos) = sin_cos(yaw);
    Vec3::new(-sin, 0.0, -cos)
}

/// The yaw, in degrees, of a direction.
pub fn yaw_of(direction: Vec3) -> f32 {
    libm::atan2f(-direction.x, -direction.z).to_degrees()
}

/// The shorter turn, in degrees, from one yaw to another.
pub(crate) fn turn_between(from: f32, to: f32) -> f32 {
    (to - from + 180.0).rem_euclid(360.0) - 180.0
}

/// The horizontal part of a vector.
pub fn flat(vector: Vec3) -> Vec3 {
    vector.with_y(0.0)
}

/// Narrows down where `holds` stops being true between `good` and `bad`, and returns the last good value.
pub fn bisect(mut good: f32, mut bad: f32, within: f32, mut holds: impl FnMut(f32) -> bool) -> f32 {
    // The bound on rounds matters where floats are coarser than `within`.
    for _ in 0..24 {
        if (good - bad).abs() <= within {
            break;
        }
        let middle = good.midpoint(bad);
        if holds(middle) {
            good = middle;
        } else {
            bad = middle;
        }
    }
    good
}
