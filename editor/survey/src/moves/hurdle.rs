//! Hurdling half cover. A trial sprints square at it, and presses nothing else.

use std::ops::ControlFlow::{Break, Continue};

use glam::{Vec2, Vec3};
use parapet_runtime::math::flat;
use parapet_runtime::movement::{Button, Mode, TICK_RATE, check_hurdle};
use parapet_runtime::rules::{CoverClass, Rules};
use parapet_runtime::world::{Bounds, Hit};

use super::{MoveSpec, Remark, Site};
use crate::classes::{Class, Outcome, Trials, hold, new_script};
use crate::tints::Survey;

pub(crate) const SPEC: MoveSpec = MoveSpec {
    name: "hurdle",
    export_key: "hurdles",
    sites,
    explain,
    attempt,
    if_promise_fails: "marked as a hurdle, but a sprint doesn't clear it",
    if_unpromised_works: "a sprint clears it, but it isn't marked as a hurdle",
};

/// A site is at this share of the cover's height, which is under the glyph of a vault.
const SITE_HEIGHT: f32 = 0.3;
/// Trials start at rest, this many metres before the capsule would touch. The first is the natural one.
const RUN_UPS: [f32; 6] = [2.0, 1.7, 1.4, 1.1, 0.8, 0.5];
/// A hurdle must end with this share of the speed that it began with.
const SPEED_KEPT: f32 = 0.95;

fn sites(survey: &Survey, region: Bounds) -> Vec<Site> {
    if !survey.profile.hurdle.enabled {
        return Vec::new();
    }
    survey.sites_along(Class::HalfCover, SITE_HEIGHT, region, &SPEC)
}

fn explain(rules: Rules, hit: &Hit) -> Option<Remark> {
    let cover = rules.cover(hit).ok()?;
    if !rules.profile.hurdle.enabled || cover.class != CoverClass::Half {
        return None;
    }
    Some(match check_hurdle(hit.point, &cover, rules) {
        Ok(()) => Remark::offering(Class::HalfCover, "Hurdle: a sprint goes over it".into()),
        Err(reason) => Remark::refusing(format!("No hurdle: {reason}")),
    })
}

fn attempt(mut trials: Trials, site: &Site) -> Outcome {
    let profile = trials.profile;
    let body = &profile.body;
    for run_up in RUN_UPS {
        for depth in trials.depths() {
            let above = site.at + trials.out * (depth + run_up) + Vec3::Y * body.step_height;
            let feet = trials.world.settle(above, body, profile.cover.full_height);
            if let Some(feet) = feet.filter(|feet| !trials.worked && trials.fits_standing(*feet)) {
                sprint_from(&mut trials, feet, site.at);
            }
        }
    }
    trials.outcome()
}

fn sprint_from(trials: &mut Trials, feet: Vec3, wall: Vec3) {
    let profile = trials.profile;
    let out = trials.out;
    let mut script = new_script(feet, -out, Vec3::ZERO);
    hold(
        &mut script,
        2 * u64::from(TICK_RATE),
        Vec2::Y,
        Some(Button::Sprint),
    );

    let mut is_at_this_wall = false;
    let mut speed = 0.0;
    trials.play(script, |state| match state.mode {
        Mode::Hurdle(hurdle) => {
            is_at_this_wall = flat(hurdle.lip - wall).length() <= profile.body.radius;
            speed = hurdle.speed;
            Continue(())
        }
        _ if is_at_this_wall => {
            let is_beyond = (state.position - wall).dot(out) < 0.0;
            Break(is_beyond && flat(state.velocity).length() >= SPEED_KEPT * speed)
        }
        _ => Continue(()),
    });
}
