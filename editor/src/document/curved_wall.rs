//! Converting between a curved wall's own numbers and the space that it spans.
//!
//! A level file gives the wall's length along the curve and the angle that it bends through. The
//! tools work with its span: the chord, and the bulge, which geometry calls the sagitta.
//!
//! ```text
//!          _.--+--._
//!       .-'    |    '-.
//!      /       | bulge \
//!     +--------+--------+
//!            chord
//! ```

use bevy::math::Vec2;
use parapet_runtime::level::{Shape, limits};

/// A bend is kept to a tenth of a degree.
const STEPS_PER_DEGREE: f32 = 10.0;

/// The curved wall with a chord of `span.x` and a bulge of `span.y`, and its length. All three are
/// in metres.
pub(crate) fn curved_wall_spanning(span: Vec2) -> (Shape, f32) {
    let chord = span.x;
    let bulge = span.y;
    // The line from an end of an arc to its middle leaves the chord at a quarter of the bend.
    let exact = 4.0 * (2.0 * bulge / chord).atan().to_degrees();
    let rounded = (exact * STEPS_PER_DEGREE).round() / STEPS_PER_DEGREE;
    // Unlike `clamp`, this also replaces the NaN of an empty span.
    let degrees = rounded.max(*limits::BEND.start()).min(*limits::BEND.end());
    let radians = degrees.to_radians();
    let length = radians * chord / (2.0 * (radians / 2.0).sin());
    (Shape::CurvedWall(degrees), length)
}

/// The inverse of [`curved_wall_spanning`]: the chord and the bulge of a wall with this bend and
/// length.
pub(super) fn span_of(degrees: f32, length: f32) -> Vec2 {
    let radians = degrees.to_radians();
    let radius = length / radians;
    let (sin, cos) = (radians / 2.0).sin_cos();
    Vec2::new(2.0 * sin, 1.0 - cos) * radius
}
