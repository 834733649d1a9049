//! A jump pad or a zipline that doesn't get the character where it points, or leaves it to die there.

use glam::Vec2;
use parapet_runtime::level::Marker;
use parapet_runtime::math::yaw_of;
use parapet_runtime::movement::{Event, Input, Journey, State, TICK_SECONDS, step};
use parapet_runtime::rules::Rules;

use super::{Check, Finder, Problem, Scene, Severity, Topic};
use crate::moves::trip_of;

pub(super) const FINDER: Finder = Finder {
    checks: &[JUMP_PAD, ZIPLINE, DEADLY_LANDING],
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

const DEADLY_LANDING: Check = Check {
    name: "deadly-landing",
    title: "Jump pads and ziplines that end in a deadly fall",
    severity: Severity::Warning,
    ..JUMP_PAD
};

/// The fall after a journey is followed for this many seconds.
const LONGEST_FALL: f32 = 15.0;

fn find(scene: &Scene) -> Vec<Problem> {
    let profile = scene.rules.profile;
    let mut problems = Vec::new();
    for (id, marker, transform) in scene.level.markers() {
        let check = match marker {
            Marker::JumpPad { .. } if profile.jump_pad.enabled => JUMP_PAD,
            Marker::Zipline { .. } if profile.zipline.enabled => ZIPLINE,
            _ => continue,
        };
        let Some(trip) = trip_of(scene.rules, id) else {
            continue;
        };
        let end = trip.journey.feet.last().copied();
        let at = end.unwrap_or(transform.translation.into());
        if !trip.journey.arrives() {
            let reason = format!("doesn't get the character to its `to`. {}.", trip.sentence);
            problems.push(scene.object_problem(check, id, at, &reason));
        } else if ends_in_death(&trip.journey, scene.rules) {
            let reason = "ends over no safe floor, so a player who does nothing there dies.";
            problems.push(scene.object_problem(DEADLY_LANDING, id, at, reason));
        }
    }
    problems
}

/// Whether a character that makes a journey, and touches no button, dies before it stands again.
fn ends_in_death(journey: &Journey, rules: Rules) -> bool {
    let [start, .., end] = journey.feet[..] else {
        return false;
    };
    // The view chooses the way along a level cable.
    let input = Input::new(Vec2::ZERO, yaw_of(end - start), []);
    let mut state = State::new(start, input.yaw);
    let mut has_left_ground = false;
    for _ in 0..((journey.seconds + LONGEST_FALL) / TICK_SECONDS) as u32 {
        let (next, events) = step(&state, &input, rules.profile, rules.world);
        state = next;
        if events.iter().any(Event::is_fatal) || rules.world.is_fallen_out(state.position) {
            return true;
        }
        if has_left_ground && state.is_grounded() {
            return false;
        }
        has_left_ground |= !state.is_grounded();
    }
    false
}
