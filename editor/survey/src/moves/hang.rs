//! Hanging from a ledge. A trial starts with the ledge just in reach, hangs, and then climbs.

use std::ops::ControlFlow::{Break, Continue};

use glam::{Vec2, Vec3};
use parapet_runtime::movement::{Button, Mode, TICK_RATE, hanging_place};
use parapet_runtime::rules::Rules;
use parapet_runtime::world::{Bounds, Hit};

use super::{MoveSpec, Remark, Site};
use crate::classes::{Class, Outcome, Trials, hold, new_script};
use crate::tints::Survey;

pub(crate) const SPEC: MoveSpec = MoveSpec {
    name: "hang",
    export_key: "hangs",
    sites,
    explain,
    attempt,
    if_promise_fails: "marked as a ledge to hang from, but that fails",
    if_unpromised_works: "it can be hung from, but isn't marked",
};

/// A trial hangs for this many ticks before it climbs.
const HANG_TICKS: u64 = 20;

fn sites(survey: &Survey, region: Bounds) -> Vec<Site> {
    if !survey.profile.hang.enabled {
        return Vec::new();
    }
    survey.sites_along(Class::Ledge, 0.5, region, &SPEC)
}

fn explain(rules: Rules, hit: &Hit) -> Option<Remark> {
    let ledge = rules
        .ledge(hit)
        .ok()
        .filter(|_| rules.profile.hang.enabled)?;
    Some(match hanging_place(&ledge, rules) {
        Some(_) => Remark::offering(
            Class::Ledge,
            "Hang: caught from below, it is hung from".into(),
        ),
        None => Remark::refusing("No hang: no room for the body below, so it is climbed".into()),
    })
}

fn attempt(mut trials: Trials, site: &Site) -> Outcome {
    let lip = site.ends[0].midpoint(site.ends[1]);
    for depth in trials.depths() {
        let feet = lip + trials.out * depth - Vec3::Y * trials.profile.body.hand_height();
        if !trials.worked && trials.fits_standing(feet) {
            hang_from(&mut trials, feet, lip);
        }
    }
    trials.outcome()
}

fn hang_from(trials: &mut Trials, feet: Vec3, lip: Vec3) {
    let profile = trials.profile;
    let climb_ticks = (2.0 * profile.ledge.climb_time * TICK_RATE as f32) as u64;
    let mut script = new_script(feet, -trials.out, Vec3::ZERO);
    // The first tick shows whether the start is a fair one, so nothing is caught on it.
    hold(&mut script, 1, Vec2::ZERO, None);
    hold(&mut script, 2, Vec2::Y, None);
    hold(&mut script, HANG_TICKS, Vec2::ZERO, None);
    hold(&mut script, climb_ticks, Vec2::ZERO, Some(Button::Jump));

    let mut hung_ticks = 0;
    trials.play(script, |state| {
        if let Mode::Hang(hang) = state.mode {
            hung_ticks += u64::from(hang.lip.distance(lip) <= profile.body.radius);
        }
        if !state.is_grounded() {
            return Continue(());
        }
        Break(hung_ticks >= HANG_TICKS && state.position.y > lip.y - profile.body.step_height)
    });
}
