//! Modes that a game adds without forking.

use super::{Mode, Tick};

/// A movement mode of a game's own, such as a ladder or a glide.
///
/// To keep replay and rollback exact, a mode holds nothing that changes: what it must remember goes in `data`.
pub trait CustomMode: Send + Sync + 'static {
    /// Its name, which no other mode has.
    fn name(&self) -> &'static str;

    /// Asked each tick, before the built-in transitions, while another mode is active. `Some` starts it, with that data.
    fn enter(&self, tick: &mut Tick) -> Option<[f32; 8]>;

    /// Moves the character for one tick. Returns whether the mode goes on; if not, the character walks or falls.
    fn update(&self, tick: &mut Tick, data: &mut [f32; 8]) -> bool;
}

/// The state of an active [`CustomMode`].
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Custom {
    /// Which mode it is.
    pub name: &'static str,
    /// Whatever that mode remembers.
    pub data: [f32; 8],
}

pub(super) fn try_start(tick: &mut Tick, modes: &[Box<dyn CustomMode>]) -> bool {
    let current = tick.state.mode.name();
    let mut others = modes.iter().filter(|mode| mode.name() != current);
    let Some(custom) = others.find_map(|mode| {
        Some(Custom {
            name: mode.name(),
            data: mode.enter(tick)?,
        })
    }) else {
        return false;
    };
    tick.leave_ground();
    tick.switch(Mode::Custom(custom));
    true
}

pub(super) fn update(tick: &mut Tick, modes: &[Box<dyn CustomMode>], mut custom: Custom) {
    match modes
        .iter()
        .find(|mode| mode.name() == custom.name)
        .is_some_and(|mode| mode.update(tick, &mut custom.data))
    {
        true => tick.state.mode = Mode::Custom(custom),
        false => tick.walk_or_fall(),
    }
}
