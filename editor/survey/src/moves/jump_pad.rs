//! Jump pads. Their arcs are drawn by formula, and a trial walks onto the pad and is thrown.

use std::ops::ControlFlow::{Break, Continue};

use glam::{Vec2, Vec3};
use parapet_runtime::level::ObjectId;
use parapet_runtime::math::flat;
use parapet_runtime::movement::{TICK_RATE, TICK_SECONDS, throw_of};
use parapet_runtime::rules::Rules;
use parapet_runtime::world::Bounds;

use super::{MoveSpec, Site, Trip};
use crate::classes::{Outcome, Trials, hold, new_script};
use crate::tints::Survey;

pub(super) const SPEC: MoveSpec = MoveSpec {
    name: "jump-pad",
    export_key: "jump_pads",
    sites,
    explain: |_, _| None,
    attempt,
    if_promise_fails: "the arc of this jump pad is drawn clear, but the throw misses",
    if_unpromised_works: "the arc of this jump pad is drawn blocked, but the throw gets there",
};

/// Trials start this many metres behind the pad's middle. The first is the natural approach, and
/// the last is for a pad with no floor around it.
const APPROACHES: [f32; 3] = [2.0, 1.2, 0.0];
/// The feet must pass within this many body radii of the target.
const ON_TARGET: f32 = 1.5;
/// A trial allows this many seconds more than the longest possible throw.
const SPARE_SECONDS: f32 = 2.0;

pub(super) fn trip_of(rules: Rules, object: ObjectId) -> Option<Trip> {
    let pad = rules
        .world
        .jump_pads()
        .iter()
        .find(|pad| pad.object == object)?;
    let journey = throw_of(pad, rules);
    let offset = pad.to - pad.at;
    let distance = flat(offset).length();
    let sentence = if !rules.profile.jump_pad.enabled {
        "Jump pads are switched off in the profile".into()
    } else if let Some(hindrance) = journey.hindrance {
        hindrance.to_string()
    } else {
        let way = if offset.y < 0.0 { "down" } else { "up" };
        let seconds = journey.seconds;
        format!(
            "Throws {distance:.1} m on and {:.1} m {way}, in {seconds:.1} s",
            offset.y.abs()
        )
    };
    Some(Trip {
        object,
        journey,
        sentence,
    })
}

fn sites(survey: &Survey, region: Bounds) -> Vec<Site> {
    let pads = survey.world.jump_pads().iter();
    let pads = pads.filter(|pad| survey.profile.jump_pad.enabled && region.contains(pad.at));
    let sites = pads.map(|pad| {
        let journey = throw_of(pad, survey.rules());
        Site {
            at: pad.at,
            out: flat(pad.at - pad.to).normalize_or(Vec3::Z),
            ends: [pad.at, pad.to],
            seconds: Some(journey.seconds),
            is_promised: journey.arrives(),
        }
    });
    sites.collect()
}

fn attempt(mut trials: Trials, site: &Site) -> Outcome {
    let profile = trials.profile;
    let body = &profile.body;
    let world = trials.world;
    let [pad, target] = site.ends;
    let longest = 2.0 * profile.jump.max_speed / profile.jump.gravity + SPARE_SECONDS;
    for approach in APPROACHES {
        let above = pad + trials.out * approach + Vec3::Y * body.step_height;
        let floor = trials.world.settle(above, body, 2.0 * body.step_height);
        let feet = floor.or((approach == 0.0).then_some(pad));
        let Some(feet) = feet.filter(|feet| !trials.worked && trials.fits_standing(*feet)) else {
            continue;
        };
        let mut script = new_script(feet, -trials.out, Vec3::ZERO);
        hold(
            &mut script,
            (longest * TICK_RATE as f32) as u64,
            Vec2::Y,
            None,
        );
        let mut was_thrown = false;
        trials.play(script, |state| {
            let slack = ON_TARGET * body.radius + state.velocity.length() * TICK_SECONDS / 2.0;
            if world.is_in_hazard(state.position, body) {
                return Break(false);
            }
            if was_thrown && state.position.distance(target) <= slack {
                return Break(true);
            }
            was_thrown |= state.is_thrown();
            if was_thrown && state.is_grounded() {
                return Break(false);
            }
            Continue(())
        });
    }
    trials.outcome()
}
