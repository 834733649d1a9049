//! Trying to take cover: stand before the spot, press the button, and shimmy toward it if need be.

use std::ops::ControlFlow::{Break, Continue};

use glam::{Vec2, Vec3};
use parapet_runtime::movement::{Button, Mode, State};
use parapet_runtime::rules::CoverClass;

use super::spots::MARGIN;
use super::trial::{Outcome, Trials, script, then};
use crate::tints::Class;

/// Starts are this many body radii to the side of the spot.
const ASIDE: [f32; 9] = [0.0, 0.5, -0.5, 1.0, -1.0, 0.25, -0.25, 0.75, -0.75];
/// The ticks that a trial has to land, to slide into the stance, and to shimmy toward the spot.
const LANDING_TICKS: u64 = 2;
const ENTERING_TICKS: u64 = 15;
const SHIMMY_TICKS: u64 = 20;
/// The natural approach presses the button this many metres from the wall.
const APPROACH: f32 = 1.0;

pub(super) fn attempt(mut trials: Trials) -> Outcome {
    let point = trials.spot.point;
    if let Some((feet, facing)) = natural_start(&trials) {
        take_cover(&mut trials, feet, facing, 0.0);
    }
    for aside in ASIDE {
        for depth in trials.depths() {
            if trials.worked {
                return trials.outcome();
            }
            let line =
                point + trials.along * aside * trials.profile.body.radius + trials.out * depth;
            for feet in floors(&trials, line) {
                let squarely = -trials.out;
                take_cover(&mut trials, feet, squarely, aside);
                if aside != 0.0 {
                    take_cover(&mut trials, feet, (point - feet).with_y(0.0), aside);
                }
            }
        }
    }
    trials.outcome()
}

/// The feet and the facing of a player who walks straight up to the spot, if the way is open and level.
fn natural_start(trials: &Trials) -> Option<(Vec3, Vec3)> {
    let body = &trials.profile.body;
    let out = trials.apparent_out();
    let point = trials.spot.point;
    let at_wall = trials.depths().find_map(|depth| {
        floors(trials, point + out * depth)
            .into_iter()
            .find(|feet| feet.y <= point.y && is_on_a_floor(trials, *feet))
    })?;
    let mut feet = at_wall;
    for distance in [APPROACH / 2.0, APPROACH] {
        let lifted = (point + out * distance).with_y(feet.y + body.step_height / 2.0);
        let settled = trials.world.settle(lifted, body, body.step_height);
        match settled
            .filter(|settled| trials.fits(*settled, false) && is_on_a_floor(trials, *settled))
        {
            Some(settled) => feet = settled,
            None => break,
        }
    }
    Some((feet, -out))
}

fn is_on_a_floor(trials: &Trials, feet: Vec3) -> bool {
    let body = &trials.profile.body;
    let under = trials
        .world
        .ray(feet + Vec3::Y * MARGIN, Vec3::NEG_Y, body.step_height);
    under.is_some_and(|floor| body.is_floor(floor.normal.y))
}

/// Presses the button from a start that is `aside` of the spot, then shimmies toward the spot and back.
fn take_cover(trials: &mut Trials, feet: Vec3, facing: Vec3, aside: f32) {
    if trials.worked {
        return;
    }
    let crouch = (!trials.fits(feet, false)).then_some(Button::Crouch);
    let toward_spot = if aside > 0.0 { Vec2::NEG_X } else { Vec2::X };
    let mut script = script(feet, facing, Vec3::ZERO);
    script = then(script, LANDING_TICKS, Vec2::ZERO, crouch);
    script = then(script, 1, Vec2::ZERO, [Button::Cover]);
    script = then(script, ENTERING_TICKS, Vec2::ZERO, []);
    script = then(script, SHIMMY_TICKS, toward_spot, []);
    script = then(script, 2 * SHIMMY_TICKS, -toward_spot, []);
    let is_in_cover = judge(trials);
    let mut tick = 0;
    trials.play(script, |state| {
        tick += 1;
        if tick > LANDING_TICKS && !matches!(state.mode, Mode::Cover(_)) {
            Break(false)
        } else if is_in_cover(state) {
            Break(true)
        } else {
            Continue(())
        }
    });
}

/// Says whether a character is in cover behind the spot.
fn judge<'a>(trials: &Trials<'a>) -> impl Fn(&State) -> bool + use<'a> {
    let body = &trials.profile.body;
    let spot = trials.spot;
    let out = trials.out;
    // The margins forgive a tint. They don't make a wall that is out of the body's reach into the one that it leans on.
    let farthest = if spot.class.is_some() {
        trials.farthest()
    } else {
        body.radius + trials.profile.wall.set_back
    };
    let is_half = spot.class == Some(Class::Cover(CoverClass::Half));
    move |state: &State| {
        let Mode::Cover(cover) = state.mode else {
            return false;
        };
        let offset = spot.point - state.position;
        // With no tint to say how it should stand, the spot must be one that hides the body as it does stand.
        let top = if spot.class.is_some() {
            body.height
        } else {
            body.height_when(state.crouched)
        };
        cover.travel.is_none()
            && (spot.class.is_none() || state.crouched == is_half)
            && cover.out.dot(out) > 0.5
            && offset.dot(cover.right()).abs() <= body.radius + MARGIN / 10.0
            && (0.0..=farthest).contains(&-offset.dot(cover.out))
            && (0.0..=top).contains(&offset.y)
    }
}

/// Where the crouched body comes to rest on a vertical line, within its standing height below a point of that.
fn floors(trials: &Trials, point: Vec3) -> Vec<Vec3> {
    let (body, mut found) = (&trials.profile.body, Vec::new());
    let (mut feet, lowest) = (point + Vec3::Y * body.step_height, point.y - body.height);
    while feet.y >= lowest {
        if trials.fits(feet, true) {
            let Some(rest) = trials.world.settle(feet, body, feet.y - lowest) else {
                break;
            };
            found.push(rest);
            feet = rest - Vec3::Y * body.crouch_height;
        }
        feet.y -= MARGIN;
    }
    // A gap that is only just high enough lies between two of those tries.
    let next = |from: &Vec3| {
        trials
            .world
            .ray(
                *from - Vec3::Y * MARGIN / 10.0,
                Vec3::NEG_Y,
                from.y - lowest,
            )
            .map(|hit| hit.point)
    };
    let tight = std::iter::successors(next(&point), next)
        .filter(|floor| !trials.fits(*floor + Vec3::Y * MARGIN, true));
    found.extend(tight.filter(|floor| trials.fits(*floor, true)));
    found
}
