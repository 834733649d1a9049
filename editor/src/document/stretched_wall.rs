//! Stretching a wall that runs along points, so that its box becomes the one that was dragged out.

use bevy::math::{Vec2, Vec3, Vec3Swizzles};
use parapet_runtime::level::{Object, Shape, limits};
use parapet_runtime::math::TOLERANCE;

use super::room_plan::at_height;
use super::rounding::round_off;

/// Each fit changes the angles of the mitres a little, and so the box. This many settle that.
const FITS: usize = 6;

/// Scales a wall's plan about its origin. A straight one that is stretched across gets thicker, and
/// so does one that is scaled evenly. Any other keeps its thickness.
pub(super) fn stretch_wall(object: &mut Object, scale: Vec2) {
    let Some(mut block) = object.as_block().copied() else {
        return;
    };
    let (Shape::Wall { thickness, .. }, Some(bounds)) = (&mut block.shape, plan_bounds(object))
    else {
        return;
    };
    let is_flat = block.size.xz().cmple(Vec2::splat(TOLERANCE));
    let thickening = if is_flat.x || scale.x == scale.y {
        Some(scale.x)
    } else {
        is_flat.y.then_some(scale.y)
    };
    *thickness = round_off(Vec3::splat(*thickness * thickening.unwrap_or(1.0)))
        .x
        .clamp(*limits::THICKNESS.start(), *limits::THICKNESS.end());
    object.set_block(block);

    let mut clips = object.clips().to_vec();
    for clip in &mut clips {
        clip.at = round_off(clip.at * at_height(scale, 1.0));
        clip.normal /= at_height(scale, 1.0);
    }
    object.set_clips(clips);
    map_points(object, |point| point * scale);
    if thickening.is_none() {
        for _ in 0..FITS {
            fit_into(object, bounds.map(|corner| corner * scale));
        }
    }
}

/// Stretches the points so that they are as far from the sides of a box as from the wall's own.
fn fit_into(object: &mut Object, [wanted_min, wanted_max]: [Vec2; 2]) {
    let Some([min, max]) = plan_bounds(object) else {
        return;
    };
    let points = object.points().iter().copied();
    let low = points.clone().fold(Vec2::INFINITY, Vec2::min);
    let high = points.fold(Vec2::NEG_INFINITY, Vec2::max);
    let new_low = low + wanted_min - min;
    let new_high = high + wanted_max - max;
    let factor = (new_high - new_low) / (high - low);
    // A box that is thinner than the wall can't be filled.
    if factor.is_finite() && factor.min_element() > 0.0 {
        map_points(object, |point| new_low + (point - low) * factor);
    }
}

fn plan_bounds(object: &Object) -> Option<[Vec2; 2]> {
    Some(object.shape_bounds()?.map(Vec3::xz))
}

fn map_points(object: &mut Object, map: impl Fn(Vec2) -> Vec2) {
    let points = object.points().iter();
    let mapped = points.map(|point| round_off(at_height(map(*point), 0.0)).xz());
    object.set_points(mapped.collect());
}
