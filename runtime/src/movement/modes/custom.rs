//! Modes that a game adds without forking.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Mode, ModeInfo};
use crate::movement::{Buttons, Tick};
use crate::profile::Profile;

/// A movement mode of a game's own, such as a ladder or a glide.
///
/// To keep replay and rollback exact, a mode holds nothing that changes: what it must remember goes
/// in `data`. Add it to a [`Stepper`](crate::movement::Stepper), and give a clone of that to all
/// that plays the character.
pub trait CustomMode: Send + Sync + 'static {
    /// Its name, which no other mode has.
    fn name(&self) -> &'static str;

    /// Asked each tick, before the built-in transitions, while another mode is active. `Some`
    /// starts it, with that data.
    fn enter(&self, tick: &mut Tick) -> Option<[f32; 8]>;

    /// Moves the character for one tick. Returns whether the mode goes on. If not, the character
    /// walks or falls.
    fn update(&self, tick: &mut Tick, data: &mut [f32; 8]) -> bool;

    /// Its colour in the editor's HUD, trails and routes, as sRGB.
    fn color(&self) -> [u8; 3] {
        ModeInfo::UNKNOWN.color
    }

    /// The buttons that a route search holds in the air, to start this mode and to stay in it.
    /// The search also looks and steers toward its goal.
    fn route_buttons(&self) -> Buttons {
        Buttons::default()
    }

    /// About how many metres the mode can carry a character, to a place that is `drop` metres
    /// lower. `drop` is negative for a place that is higher.
    ///
    /// A route search tries the mode on gaps up to that wide, and keeps what works when it is
    /// played. So err on the long side. With the default of 0 it is never tried.
    fn route_range(&self, profile: &Profile, drop: f32) -> f32 {
        let _ = (profile, drop);
        0.0
    }
}

/// The state of an active [`CustomMode`].
///
/// It is serialized as a hash of the mode's name, and the data.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Custom {
    /// Which mode it is. In a state that has just been deserialized this is `custom`, until the
    /// state is stepped or [resolved](crate::movement::Stepper::resolve).
    #[serde(skip, default = "unknown_name")]
    pub name: &'static str,
    /// Whatever that mode remembers.
    pub data: [f32; 8],
    id: ModeId,
    #[serde(skip, default = "unknown_color")]
    color: [u8; 3],
}

/// Stands for a mode's name where a `&'static str` can't go, as in a packet.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
struct ModeId([u8; 8]);

fn unknown_name() -> &'static str {
    ModeInfo::UNKNOWN.name
}

fn unknown_color() -> [u8; 3] {
    ModeInfo::UNKNOWN.color
}

impl ModeId {
    fn of(name: &str) -> Self {
        let hash = blake3::hash(name.as_bytes());
        Self(std::array::from_fn(|index| hash.as_bytes()[index]))
    }
}

impl Custom {
    pub(super) fn info(&self) -> ModeInfo {
        ModeInfo::custom(self.name, self.color)
    }
}

/// The name and the colour follow from the id, so a deserialized state equals the original.
impl PartialEq for Custom {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id && self.data == other.data
    }
}

/// A game's own modes, in the order in which they were added.
#[derive(Clone, Default)]
pub(in crate::movement) struct CustomModes(Vec<Entry>);

#[derive(Clone)]
struct Entry {
    id: ModeId,
    mode: Arc<dyn CustomMode>,
}

impl Entry {
    fn state(&self, data: [f32; 8]) -> Custom {
        Custom {
            name: self.mode.name(),
            data,
            id: self.id,
            color: self.mode.color(),
        }
    }
}

impl CustomModes {
    pub fn add(&mut self, mode: impl CustomMode) {
        self.0.push(Entry {
            id: ModeId::of(mode.name()),
            mode: Arc::new(mode),
        });
    }

    pub fn iter(&self) -> impl Iterator<Item = &dyn CustomMode> {
        self.0.iter().map(|entry| &*entry.mode)
    }

    fn find(&self, custom: &Custom) -> Option<&Entry> {
        self.0.iter().find(|entry| entry.id == custom.id)
    }

    /// Gives a deserialized mode its name back. Returns false if it is none of these.
    pub fn resolve(&self, custom: &mut Custom) -> bool {
        let Some(entry) = self.find(custom) else {
            return false;
        };
        *custom = entry.state(custom.data);
        true
    }

    pub(super) fn try_start(&self, tick: &mut Tick) -> bool {
        for entry in &self.0 {
            let is_active = matches!(tick.state.mode, Mode::Custom(now) if now.id == entry.id);
            if !is_active && let Some(data) = entry.mode.enter(tick) {
                tick.leave_ground();
                tick.switch(Mode::Custom(entry.state(data)));
                return true;
            }
        }
        false
    }

    /// A mode that is none of these ends at once.
    pub(super) fn update(&self, tick: &mut Tick, mut custom: Custom) {
        let entry = self.find(&custom);
        let goes_on = entry.is_some_and(|entry| entry.mode.update(tick, &mut custom.data));
        if goes_on {
            tick.state.mode = Mode::Custom(custom);
        } else {
            tick.walk_or_fall();
        }
    }
}
