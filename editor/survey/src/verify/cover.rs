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
/// Ticks: to land, to slide into the stance, and to shimmy.
const TICKS: [u64; 3] = [2, 15, 20];

pub(super) fn attempt(mut trials: Trials) -> Outcome {
    let (body, spot, out) = (&trials.profile.body, trials.spot, trials.out);
    // The margins forgive a tint. They don't make a wall that is out of the body's reach into the one that it leans on.
    let farthest = if spot.class.is_some() {
        trials.farthest()
    } else {
        body.radius + trials.profile.wall.set_back
    };
    let along = trials.along;
    let is_in_cover = |state: &State| {
        let Mode::Cover(cover) = state.mode else {
            return false;
        };
        let (offset, is_half) = (
            spot.point - state.position,
            spot.class == Some(Class::Cover(CoverClass::Half)),
        );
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
    };
    for (aside, depth) in ASIDE
        .into_iter()
        .flat_map(|aside| trials.depths().map(move |depth| (aside, depth)))
        .collect::<Vec<_>>()
    {
        for feet in floors(
            &trials,
            spot.point + along * aside * body.radius + out * depth,
        ) {
            let crouch = (!trials.fits(feet, false)).then_some(Button::Crouch);
            for facing in [-out, (spot.point - feet).with_y(0.0)]
                .into_iter()
                .take(if aside == 0.0 { 1 } else { 2 })
            {
                let landed = then(
                    script(feet, facing, Vec3::ZERO),
                    TICKS[0],
                    Vec2::ZERO,
                    crouch,
                );
                let pressed = then(
                    then(landed, 1, Vec2::ZERO, [Button::Cover]),
                    TICKS[1],
                    Vec2::ZERO,
                    [],
                );
                let (there, mut tick) = (Vec2::X * if aside > 0.0 { -1.0 } else { 1.0 }, 0);
                trials.play(
                    then(then(pressed, TICKS[2], there, []), 2 * TICKS[2], -there, []),
                    |state| {
                        tick += 1;
                        let gave_up = tick > TICKS[0] && !matches!(state.mode, Mode::Cover(_));
                        if is_in_cover(state) || gave_up {
                            Break(!gave_up)
                        } else {
                            Continue(())
                        }
                    },
                );
                if trials.worked {
                    return trials.outcome();
                }
            }
        }
    }
    trials.outcome()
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
