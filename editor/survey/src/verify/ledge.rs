//! Trying to climb: hang in the air before the spot, and push toward it.

use std::ops::ControlFlow::{Break, Continue};

use glam::{Vec2, Vec3};
use parapet_runtime::movement::{Button, Mode, TICK_RATE};

use super::spots::MARGIN;
use super::trial::{Outcome, Trials, script, then};

/// The feet start these shares of the body's height below the spot.
const BELOW: [f32; 7] = [0.4, 0.2, 0.7, 0.05, 1.0, 1.13, -0.02];
/// A climb must begin within this many ticks.
const PATIENCE: u64 = 4;

pub(super) fn attempt(mut trials: Trials) -> Outcome {
    let (profile, spot, out, along) = (trials.profile, trials.spot.point, trials.out, trials.along);
    let ticks = PATIENCE + (profile.ledge.climb_time * TICK_RATE as f32) as u64 + 2;
    for (below, depth) in BELOW
        .into_iter()
        .flat_map(|below| trials.depths().map(move |depth| (below, depth)))
        .collect::<Vec<_>>()
    {
        let feet = spot + out * depth - Vec3::Y * below * profile.body.height;
        if trials.worked || !trials.fits(feet, true) {
            continue;
        }
        let (crouch, mut tick, mut caught) = (
            (!trials.fits(feet, false)).then_some(Button::Crouch),
            0,
            false,
        );
        trials.play(
            then(script(feet, -out, Vec3::ZERO), ticks, Vec2::Y, crouch),
            |state| {
                tick += 1;
                let Mode::Climb(climb) = state.mode else {
                    return if caught || tick > PATIENCE {
                        Break(caught && state.is_grounded())
                    } else {
                        Continue(())
                    };
                };
                let offset = climb.lip - spot;
                caught = (-MARGIN / 2.0..=profile.ledge.band + MARGIN / 2.0).contains(&offset.y)
                    && offset.dot(along).abs() <= profile.body.radius
                    && offset.dot(out).abs() <= profile.wall.set_back / 2.0;
                if caught { Continue(()) } else { Break(false) }
            },
        );
    }
    trials.outcome()
}
