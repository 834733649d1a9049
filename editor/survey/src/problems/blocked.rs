//! A jump pad or a zipline that doesn't get the character where it points.

use parapet_runtime::level::Marker;

use super::{Check, Finder, Problem, Scene, Severity, Topic};
use crate::moves::trip_of;

pub(super) const FINDER: Finder = Finder {
    checks: &[JUMP_PAD, ZIPLINE],
    needs_routes: false,
    find,
};

const JUMP_PAD: Check = Check {
    name: "jump-pad-blocked",
    title: "Jump pads that don't get there",
    severity: Severity::Error,
    topic: Topic::Markup,
    is_shown_by_reach: false,
};

const ZIPLINE: Check = Check {
    name: "zipline-blocked",
    title: "Ziplines that don't get there",
    ..JUMP_PAD
};

fn find(scene: &Scene) -> Vec<Problem> {
    let profile = scene.rules.profile;
    let mut problems = Vec::new();
    for (id, marker, transform) in scene.level.markers() {
        let check = match marker {
            Marker::JumpPad { .. } if profile.jump_pad.enabled => JUMP_PAD,
            Marker::Zipline { .. } if profile.zipline.enabled => ZIPLINE,
            _ => continue,
        };
        let Some(trip) = trip_of(scene.rules, id).filter(|trip| !trip.journey.arrives()) else {
            continue;
        };
        let stopped = trip.journey.feet.last().copied();
        let at = stopped.unwrap_or(transform.translation.into());
        let reason = format!("doesn't get the character to its `to`. {}.", trip.sentence);
        problems.push(scene.object_problem(check, id, at, &reason));
    }
    problems
}
