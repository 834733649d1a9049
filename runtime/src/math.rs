//! Small numeric helpers that give the same bits on every platform.

use glam::Vec3;

/// A length that misses a threshold by no more than this, in metres, still meets it. So rounding
/// never changes the class of something that was built just to size.
pub const TOLERANCE: f32 = 0.001;
/// A bisection ends after as many steps as a float has bits of precision. That matters where floats
/// are coarser than the precision that was asked for.
const MAX_BISECTIONS: u32 = f32::MANTISSA_DIGITS;

/// A key that equal vectors share, for welding corners.
pub(crate) fn weld_key(vector: Vec3) -> [u32; 3] {
    // Adding zero turns −0 into 0.
    (vector + 0.0).to_array().map(f32::to_bits)
}

/// Sine and cosine of an angle in degrees. The platform's own differ in the last bit.
pub(crate) fn sin_cos(degrees: f32) -> (f32, f32) {
    libm::sincosf(degrees.to_radians())
}

/// Tangent of an angle in degrees.
pub(crate) fn tan(degrees: f32) -> f32 {
    let (sin, cos) = sin_cos(degrees);
    sin / cos
}

/// The horizontal unit direction that a yaw faces: 0° is −Z and 90° is −X.
pub fn facing(yaw: f32) -> Vec3 {
    let (sin, cos) = sin_cos(yaw);
    Vec3::new(-sin, 0.0, -cos)
}

/// The yaw, in degrees, of a direction.
pub fn yaw_of(direction: Vec3) -> f32 {
    libm::atan2f(-direction.x, -direction.z).to_degrees()
}

/// The shorter turn, in degrees, from one yaw to another.
pub fn turn_between(from: f32, to: f32) -> f32 {
    (to - from + 180.0).rem_euclid(360.0) - 180.0
}

/// A vector that has been turned to the left about the vertical, by this many degrees.
pub(crate) fn turned(vector: Vec3, degrees: f32) -> Vec3 {
    let (sin, cos) = sin_cos(degrees);
    (flat(vector) * cos + Vec3::Y.cross(vector) * sin).with_y(vector.y)
}

/// The horizontal part of a vector.
pub fn flat(vector: Vec3) -> Vec3 {
    vector.with_y(0.0)
}

/// Narrows down where `holds` stops being true between `good` and `bad`, and returns the last good
/// value.
pub fn bisect(mut good: f32, mut bad: f32, within: f32, mut holds: impl FnMut(f32) -> bool) -> f32 {
    for _ in 0..MAX_BISECTIONS {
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
