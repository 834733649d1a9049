//! Ziplines. A trial jumps to the cable near its top, and lets it take the character to the end.

use std::ops::ControlFlow::{Break, Continue};

use glam::{Vec2, Vec3};
use parapet_runtime::level::ObjectId;
use parapet_runtime::math::flat;
use parapet_runtime::movement::{Button, Mode, TICK_RATE, ride_of};
use parapet_runtime::rules::Rules;
use parapet_runtime::world::Bounds;

use super::{MoveSpec, Site, Trip};
use crate::classes::{Outcome, Trials, hold, new_script};
use crate::tints::Survey;

pub(super) const SPEC: MoveSpec = MoveSpec {
    name: "zipline",
    export_key: "ziplines",
    sites,
    explain: |_, _| None,
    attempt,
    if_promise_fails: "this zipline is drawn clear, but the ride doesn't get to its end",
    if_unpromised_works: "this zipline is drawn blocked, but the ride gets to its end",
};

/// Trials start under the cable, these many metres from its top.
const STARTS: [f32; 3] = [0.5, 1.0, 2.0];
/// A ride must end within this many metres of the cable's end.
const AT_END: f32 = 1.5;
/// A trial lasts at most this many seconds.
const LONGEST: f32 = 300.0;

pub(super) fn trip_of(rules: Rules, object: ObjectId) -> Option<Trip> {
    let cable = rules
        .world
        .cables()
        .iter()
        .find(|cable| cable.object == object)?;
    let journey = ride_of(cable, rules);
    let length = cable.top.distance(cable.bottom);
    let sentence = if !rules.profile.zipline.enabled {
        "Ziplines are switched off in the profile".into()
    } else if let Some(hindrance) = journey.hindrance {
        hindrance.to_string()
    } else {
        let drop = cable.top.y - cable.bottom.y;
        format!(
            "A ride of {length:.1} m and {drop:.1} m down, in {:.1} s",
            journey.seconds
        )
    };
    Some(Trip {
        object,
        journey,
        sentence,
    })
}

fn sites(survey: &Survey, region: Bounds) -> Vec<Site> {
    let cables = survey.world.cables().iter();
    let cables = cables.filter(|it| survey.profile.zipline.enabled && region.contains(it.top));
    let sites = cables.map(|cable| {
        let journey = ride_of(cable, survey.rules());
        Site {
            at: cable.top,
            out: flat(cable.top - cable.bottom).normalize_or(Vec3::Z),
            ends: [cable.top, cable.bottom],
            seconds: Some(journey.seconds),
            is_promised: journey.arrives(),
        }
    });
    sites.collect()
}

/// From a floor if there is one within a jump, and otherwise from the air.
fn attempt(mut trials: Trials, site: &Site) -> Outcome {
    let profile = trials.profile;
    let body = &profile.body;
    let world = trials.world;
    let [top, bottom] = site.ends;
    for along in STARTS {
        let hanging = top.move_towards(bottom, along) - Vec3::Y * body.hand_height();
        let above = hanging + Vec3::Y * profile.zipline.reach;
        let floor = trials
            .world
            .settle(above, body, profile.jump.apex + profile.zipline.reach);
        let feet = floor.unwrap_or(hanging);
        if trials.worked || !trials.fits_standing(feet) {
            continue;
        }
        let riding = (bottom - top).normalize_or_zero() * profile.zipline.min_speed;
        let mut script = new_script(feet, -trials.out, floor.map_or(riding, |_| Vec3::ZERO));
        // The first tick shows whether the start is a fair one, so nothing is caught on it.
        hold(&mut script, 1, Vec2::ZERO, None);
        hold(&mut script, 1, Vec2::ZERO, floor.map(|_| Button::Jump));
        let slowest = top.distance(bottom) / profile.zipline.min_speed + 2.0;
        hold(
            &mut script,
            (slowest.min(LONGEST) * TICK_RATE as f32) as u64,
            Vec2::ZERO,
            None,
        );
        let mut has_caught = false;
        trials.play(script, |state| {
            if world.is_in_hazard(state.position, body) {
                return Break(false);
            }
            let is_riding = matches!(state.mode, Mode::Zipline(_));
            has_caught |= is_riding;
            if is_riding || !has_caught {
                return Continue(());
            }
            let to_end = bottom - state.position - Vec3::Y * body.hand_height();
            Break(to_end.dot((bottom - top).normalize_or_zero()) <= AT_END)
        });
    }
    trials.outcome()
}
