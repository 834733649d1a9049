//! Bots in the picture: opponents in play, or a round of a skirmish that is being watched.

mod bout;
mod duel;
mod figures;
mod paint;
mod reasoning;
mod watching;

use bevy::prelude::*;
use bout::Bout;
pub(super) use duel::{Duel, TRIGGER};
use parapet_runtime::plugin::ParapetSystems;
use parapet_runtime::plugin::figures::FigureSystems;
use parapet_survey::skirmish::Skirmish;
use serde_json::{Value, json};
use watching::Watching;

use super::{lifecycle, ticks};

#[derive(Resource, Default)]
pub(crate) struct Combat {
    pub(super) duel: Option<Duel>,
    /// Why a play that should have opponents has none yet.
    pub(super) note: Option<&'static str>,
    pub watching: Option<Watching>,
}

pub(super) fn plugin(app: &mut App) {
    let each_frame = (duel::begin_and_end, watching::advance);
    let tick = duel::play_tick
        .after(ParapetSystems::Step)
        .before(ticks::after_step);
    app.init_resource::<Combat>()
        .add_systems(Update, each_frame.after(lifecycle::begin_and_end))
        .add_systems(FixedUpdate, tick)
        .add_systems(PostUpdate, figures::sync.before(FigureSystems));
}

impl Combat {
    /// Plays a round of a skirmish in the viewport.
    pub fn watch(&mut self, skirmish: &Skirmish, round: u32) {
        self.watching = Some(Watching::new(skirmish, round));
    }

    /// The fight that is in the picture.
    pub fn bout(&self) -> Option<&Bout> {
        let watched = self.watching.as_ref().map(|it| &it.bout);
        self.duel.as_ref().map(|it| &it.bout).or(watched)
    }

    /// Whether a round that is being watched needs another frame.
    pub fn is_moving(&self) -> bool {
        let watching = self.watching.as_ref();
        watching.is_some_and(|it| it.is_moving() || it.is_behind())
    }

    /// The state of the fight, for tests to wait on. It is null if there is none.
    pub fn report(&self) -> Value {
        let Some(bout) = self.bout() else {
            return Value::Null;
        };
        let fighters = bout.fight.fighters.iter().map(|fighter| {
            json!({
                "at": fighter.state.position,
                "mode": fighter.state.mode.name(),
                "health": fighter.health,
            })
        });
        json!({
            "fighters": Vec::from_iter(fighters),
            "seen": self.duel.as_ref().map(|duel| duel.watchers().count()),
        })
    }
}
