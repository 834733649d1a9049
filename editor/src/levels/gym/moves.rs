//! The gym's stations for hurdles, hangs, ladders, jump pads and ziplines. Lengths are in metres.

use bevy::math::Vec3;
use parapet_runtime::level::Marker;
use parapet_runtime::profile::Profile;

use super::builder::{Builder, Form, Outcome};
use super::{Case, MARGIN, just_under};

/// The width and the depth of a tower.
const SIDE: f32 = 2.5;
/// A tower is this many times as high as the character.
const TOWER_IN_HEIGHTS: f32 = 2.5;

pub(super) fn add_rows(gym: &mut Builder, profile: &Profile) {
    let hurdles = profile.hurdle.enabled && profile.cover.enabled && profile.cover.vault;
    let hangs = profile.hang.enabled && profile.ledge.enabled;
    if hurdles || hangs {
        gym.begin_row("Hurdles and hangs");
    }
    if hurdles {
        hurdle_depths(gym, profile);
    }
    if hangs {
        hang_heights(gym, profile);
    }

    if profile.ladder.enabled || profile.jump_pad.enabled {
        gym.begin_row("Ladders and rides");
    }
    if profile.ladder.enabled {
        ladder(gym, profile);
    }
    // Its tower is climbed by a ladder.
    if profile.zipline.enabled && profile.ladder.enabled {
        zipline(gym, profile);
    }
    if profile.jump_pad.enabled {
        jump_pad(gym);
    }
}

/// Half cover around the deepest that is cleared.
fn hurdle_depths(gym: &mut Builder, profile: &Profile) {
    /// The depth is sampled in steps, so the pair are farther apart than most.
    const DEPTH_MARGIN: f32 = 3.0 * MARGIN;

    let deepest = profile.cover.vault_depth;
    for case in [
        Case::new(just_under(deepest), "a hurdle", Outcome::Meets),
        Case::new(deepest + DEPTH_MARGIN, "no hurdle", Outcome::Fails),
    ] {
        let size = Vec3::new(SIDE, profile.cover.recommended_half, case.value);
        gym.add_exhibit(&case.label("deep"), Form::Box, size, case.outcome);
    }
}

/// Towers around the lowest that the feet hang clear of the floor from.
fn hang_heights(gym: &mut Builder, profile: &Profile) {
    const HANG_MARGIN: f32 = 4.0 * MARGIN;

    let hands = profile.body.hand_height();
    for case in [
        Case::new(just_under(hands), "no hang", Outcome::Fails),
        Case::new(hands + HANG_MARGIN, "a hang", Outcome::Meets),
    ] {
        let size = Vec3::new(SIDE, case.value, SIDE);
        gym.add_exhibit(&case.label("high"), Form::Box, size, case.outcome);
    }
}

fn tower_size(profile: &Profile) -> Vec3 {
    Vec3::new(SIDE, TOWER_IN_HEIGHTS * profile.body.height, SIDE)
}

fn ladder(gym: &mut Builder, profile: &Profile) {
    let size = tower_size(profile);
    let seconds = size.y / profile.ladder.speed;
    gym.add_tower(
        &format!("A ladder: {:.1} m in {seconds:.1} s", size.y),
        size,
    );
}

fn zipline(gym: &mut Builder, profile: &Profile) {
    const LENGTH: f32 = 16.0;

    let top = gym.add_tower("A zipline, from the top", tower_size(profile));
    let above_floor = Marker::CABLE_HEIGHT * profile.body.height / Profile::default().body.height;
    let start = top + Vec3::Y * above_floor;
    let end = (top + Vec3::NEG_Z * LENGTH).with_y(above_floor);
    gym.add_ride("zipline", start, end);
}

fn jump_pad(gym: &mut Builder) {
    const THROW: f32 = 12.0;

    let front = gym.add_lane(&format!("A jump pad: {THROW} m on"), SIDE);
    let pad = front + Vec3::NEG_Z * SIDE / 2.0;
    gym.add_ride("jump-pad", pad, pad + Vec3::NEG_Z * THROW);
}
