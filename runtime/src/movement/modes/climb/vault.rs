//! Choosing the path of a vault out of half cover.

use glam::Vec3;

use super::{Climb, Path, begin};
use crate::math::tan;
use crate::movement::Tick;
use crate::rules::{CoverSpot, WALL_GAP};

/// The top of the cover is sampled in steps of this many metres, away from the character.
const SAMPLE_STEP: f32 = 0.1;

/// What sampling finds of the top of some cover.
pub(in crate::movement::modes) struct Top {
    /// Its highest point, as a height in the world.
    pub height: f32,
    /// How many metres behind the wall's face it ends, if that is near enough to clear.
    pub far_side: Option<f32>,
}

/// Starts a vault over half cover, or onto it if it is too deep to clear. `wall` is a point of it.
pub(in crate::movement::modes) fn try_vault(
    tick: &mut Tick,
    wall: Vec3,
    cover: &CoverSpot,
) -> bool {
    let profile = tick.profile;
    let feet = tick.state.position;
    let Some(height) = cover
        .height
        .filter(|height| *height < profile.cover.full_height)
    else {
        return false;
    };
    let top = sample_top(tick, wall, cover.out, feet.y + height);
    let (depth, exit_speed) = match top.far_side {
        Some(far_side) => (far_side + profile.body.radius, profile.walk.speed / 2.0),
        None => (profile.body.radius, 0.0),
    };
    let clear_height = top.height + WALL_GAP;
    let climb = Climb {
        out: cover.out,
        lip: wall.with_y(top.height),
        progress: 0.0,
        vault: true,
        path: Path {
            start: feet,
            corner: feet.with_y(clear_height),
            end: (wall - cover.out * depth).with_y(clear_height),
        },
        exit_speed,
    };
    begin(tick, climb)
}

/// Casts rays down onto the cover, ever farther behind its face, until one misses.
pub(in crate::movement::modes) fn sample_top(
    tick: &mut Tick,
    wall: Vec3,
    out: Vec3,
    front_height: f32,
) -> Top {
    let profile = tick.profile;
    let body = &profile.body;
    // One sample beyond the deepest cover that is cleared, and half a step against rounding.
    let deepest = profile.cover.vault_depth + 1.5 * SAMPLE_STEP;
    // How much the top may rise from one sample to the next.
    let rise = SAMPLE_STEP * tan(body.max_slope) + body.step_height / 2.0;
    let down = Vec3::NEG_Y * (rise + body.step_height);

    let mut height = front_height;
    let depths = (1..).map(|index| index as f32 * SAMPLE_STEP);
    for depth in depths.take_while(|depth| *depth <= deepest) {
        let from = (wall - out * depth).with_y(height + rise);
        if let Some(surface) = tick.short_ray(from, down) {
            height = height.max(surface.point.y);
        } else if depth > profile.wall.set_back || height > front_height - WALL_GAP {
            return Top {
                height,
                far_side: Some(depth),
            };
        }
    }
    Top {
        height,
        far_side: None,
    }
}
