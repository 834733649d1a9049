//! Taking half cover, and vaulting it. Only bots' shortcuts try this, since they know the cover.

use glam::Vec3;
use parapet_runtime::math::flat;
use parapet_runtime::movement::{Button, Mode, TICK_RATE};

use super::ride_out;
use crate::routes::map::Map;
use crate::routes::run::{Run, input};

/// Taking cover and vaulting it are given up after this many ticks.
const MAX_TICKS: u32 = 3 * TICK_RATE;

/// Vaults the cover that is within reach toward a goal.
pub(super) fn take(map: &Map, run: &mut Run, goal: Vec3) -> Option<()> {
    let toward = flat(goal - run.state.position);
    run.halt()?;
    run.tick(input(toward, Vec3::ZERO, [Button::Cover]))?;
    let mut has_vaulted = false;
    for _ in 0..MAX_TICKS {
        let button = match run.state.mode {
            Mode::Cover(cover) => cover.travel.is_none().then_some(Button::Jump),
            Mode::Climb(_) => {
                has_vaulted = true;
                None
            }
            _ => break,
        };
        run.tick(input(toward, Vec3::ZERO, button))?;
    }
    if !has_vaulted {
        return None;
    }
    ride_out(map, run)
}
