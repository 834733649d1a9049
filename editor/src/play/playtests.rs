//! Each play is recorded, to be looked at afterwards and resumed from any tick.

use bevy::prelude::*;
use parapet_runtime::course::Course;
use parapet_runtime::level::{Level, Start};
use parapet_runtime::movement::{Event, State, TICK_RATE, TICK_SECONDS};
use parapet_runtime::profile::Profile;

/// So many plays are kept, each for at most that many seconds.
const KEPT: (usize, usize) = (10, 1800);
/// A landing counts as a fall from this many metres a second, which is a drop of about 4 m.
const HARD_LANDING: f32 = 11.5;

#[derive(Resource, Default)]
pub(crate) struct Playtests {
    /// The latest is last.
    pub all: Vec<Playtest>,
    /// Which one is shown, and at which tick.
    pub shown: Option<(usize, usize)>,
}

#[derive(Clone)]
pub(crate) struct Playtest {
    pub start: Start,
    /// The character after each tick.
    pub states: Vec<State>,
    /// The ticks of hard landings, and those after which it respawned.
    pub falls: Vec<usize>,
    pub deaths: Vec<usize>,
}

impl Playtests {
    pub(super) fn begin(&mut self, playtest: Playtest) {
        self.all.retain(|old| old.states.len() > 1);
        self.all
            .drain(..(self.all.len() + 1).saturating_sub(KEPT.0));
        self.shown = Some((self.all.len(), usize::MAX));
        self.all.push(playtest);
    }

    /// The play that is shown, and a tick that it has.
    pub fn current(&self) -> Option<(&Playtest, usize)> {
        let (playtest, tick) = self
            .shown
            .and_then(|(index, tick)| Some((self.all.get(index)?, tick)))?;
        Some((playtest, tick.min(playtest.states.len().checked_sub(1)?)))
    }
}

impl Playtest {
    pub(super) fn new(start: Start) -> Self {
        Self {
            start,
            states: Vec::new(),
            falls: Vec::new(),
            deaths: Vec::new(),
        }
    }

    pub(super) fn record(&mut self, state: State, events: &[Event]) {
        if self.states.len() < KEPT.1 * TICK_RATE as usize {
            let fell = events
                .iter()
                .any(|event| matches!(event, Event::Landed(speed) if *speed >= HARD_LANDING));
            self.falls.extend(fell.then_some(self.states.len()));
            self.states.push(state);
        }
    }

    pub(super) fn record_death(&mut self) {
        self.deaths.extend(
            self.states
                .len()
                .checked_sub(1)
                .filter(|tick| self.deaths.last() != Some(tick)),
        );
    }

    /// The same play, as far as a tick.
    pub fn until(&self, tick: usize) -> Self {
        let before = |ticks: &[usize]| ticks.iter().copied().filter(|it| *it < tick).collect();
        Self {
            start: self.start,
            states: self.states[..=tick].to_vec(),
            falls: before(&self.falls),
            deaths: before(&self.deaths),
        }
    }

    /// The checkpoints and the clock as they are at its end.
    pub(super) fn course(&self, level: &Level, profile: &Profile) -> Course {
        let mut course = Course::new(level, self.start);
        for (tick, state) in self.states.iter().enumerate() {
            course.advance(state, profile, TICK_SECONDS);
            self.deaths
                .binary_search(&tick)
                .into_iter()
                .for_each(|_| _ = course.respawn());
        }
        course
    }

    /// Its states, in one slice for each life.
    pub fn lives(&self) -> impl Iterator<Item = &[State]> {
        let ends = self
            .deaths
            .iter()
            .map(|tick| tick + 1)
            .chain([self.states.len()]);
        [0].into_iter()
            .chain(ends.clone())
            .zip(ends)
            .map(|(first, end)| &self.states[first..end])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_play_that_is_cut_short_keeps_the_falls_deaths_and_checkpoints_so_far() {
        let level =
            Level::from_toml("", "marker = [{ kind = 'checkpoint', at = [0, 0, -3] }]").unwrap();
        let mut playtest = Playtest::new(Start {
            position: Vec3::ZERO,
            yaw: 0.0,
        });
        for tick in 0..9 {
            playtest.record(
                State::new(Vec3::NEG_Z * tick as f32, 0.0),
                &[Event::Landed(tick as f32 * 2.0)],
            );
            (tick == 4).then(|| playtest.record_death());
        }
        assert_eq!(
            (
                &playtest.falls[..],
                Vec::from_iter(playtest.lives().map(<[State]>::len))
            ),
            (&[6, 7, 8][..], vec![5, 4])
        );
        let passed = |tick| {
            playtest
                .until(tick)
                .course(&level, &Profile::default())
                .checkpoints()
                .0
        };
        assert_eq!(
            (
                passed(1),
                passed(4),
                playtest.until(4).deaths.len(),
                playtest.until(7).falls.len()
            ),
            (0, 1, 0, 1)
        );
    }
}
