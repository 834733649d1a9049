//! Each play in the editor is recorded, to be looked at afterwards and resumed from any tick.

use bevy::prelude::*;
use parapet_runtime::course::Course;
use parapet_runtime::level::{Level, Start};
use parapet_runtime::movement::{Event, State, TICK_RATE, TICK_SECONDS};
use parapet_runtime::profile::Profile;

/// The oldest playtest is dropped when there would be more than this many.
const MOST_PLAYTESTS: usize = 10;
/// Recording stops after half an hour.
const MOST_TICKS: usize = 1800 * TICK_RATE as usize;
/// A landing counts as a fall from this many metres a second, which is a drop of about 4 m.
const HARD_LANDING_SPEED: f32 = 11.5;

#[derive(Resource, Default)]
pub(crate) struct Playtests {
    /// The latest is last.
    pub all: Vec<Playtest>,
    /// What the viewport shows, if anything.
    pub shown: Option<PlaytestCursor>,
}

/// A moment of one playtest.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct PlaytestCursor {
    /// Its place in [`Playtests::all`].
    pub index: usize,
    /// A tick past the end stands for the last one.
    pub tick: usize,
}

#[derive(Clone)]
pub(crate) struct Playtest {
    pub start: Start,
    /// The character after each tick.
    pub states: Vec<State>,
    /// The ticks of its hard landings, in order.
    pub falls: Vec<usize>,
    /// The ticks after which it respawned, in order.
    pub deaths: Vec<usize>,
}

impl Playtests {
    /// Adds the playtest that is to be recorded, and shows its end.
    pub(super) fn begin(&mut self, playtest: Playtest) {
        // It takes two states to draw a trail.
        self.all.retain(|old| old.states.len() > 1);
        self.all.push(playtest);
        let too_many = self.all.len().saturating_sub(MOST_PLAYTESTS);
        self.all.drain(..too_many);
        self.shown = Some(PlaytestCursor {
            index: self.all.len() - 1,
            tick: usize::MAX,
        });
    }

    /// The playtest that is shown, and a tick that it has.
    pub fn current(&self) -> Option<(&Playtest, usize)> {
        let cursor = self.shown?;
        let playtest = self.all.get(cursor.index)?;
        Some((playtest, cursor.tick.min(playtest.last_tick()?)))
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

    /// Adds a tick, unless the recording is full.
    pub(super) fn record(&mut self, state: State, events: &[Event]) {
        let tick = self.states.len();
        if tick >= MOST_TICKS {
            return;
        }
        if events.iter().any(is_hard_landing) {
            self.falls.push(tick);
        }
        self.states.push(state);
    }

    /// Notes a respawn after the last tick.
    pub(super) fn record_death(&mut self) {
        // Once the recording is full, every later death would land on the same tick.
        if let Some(tick) = self.last_tick()
            && self.deaths.last() != Some(&tick)
        {
            self.deaths.push(tick);
        }
    }

    /// The same play, up to and including a tick.
    pub fn until(&self, tick: usize) -> Self {
        Self {
            start: self.start,
            states: self.states[..=tick].to_vec(),
            falls: ticks_before(&self.falls, tick),
            deaths: ticks_before(&self.deaths, tick),
        }
    }

    /// The checkpoints and the clock as they are at its end.
    pub(super) fn course(&self, level: &Level, profile: &Profile) -> Course {
        let mut course = Course::new(level, self.start);
        for (tick, state) in self.states.iter().enumerate() {
            course.advance(state, profile, TICK_SECONDS);
            if self.deaths.binary_search(&tick).is_ok() {
                course.respawn();
            }
        }
        course
    }

    /// Its states, split after each death.
    pub fn lives(&self) -> impl Iterator<Item = &[State]> {
        let respawns = self.deaths.iter().map(|death| death + 1);
        let starts = std::iter::once(0).chain(respawns.clone());
        let ends = respawns.chain([self.states.len()]);
        starts
            .zip(ends)
            .map(|(start, end)| &self.states[start..end])
    }

    fn last_tick(&self) -> Option<usize> {
        self.states.len().checked_sub(1)
    }
}

fn is_hard_landing(event: &Event) -> bool {
    matches!(event, Event::Landed(speed) if *speed >= HARD_LANDING_SPEED)
}

fn ticks_before(ticks: &[usize], end: usize) -> Vec<usize> {
    ticks.iter().copied().filter(|tick| *tick < end).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const START: Start = Start {
        position: Vec3::ZERO,
        yaw: 0.0,
    };

    fn checkpoints_passed(playtest: &Playtest) -> usize {
        let checkpoint = "marker = [{ kind = 'checkpoint', at = [0, 0, -3] }]";
        let level = Level::from_toml("", checkpoint).unwrap();
        let (passed, _) = playtest.course(&level, &Profile::default()).checkpoints();
        passed
    }

    #[test]
    fn a_play_that_is_cut_short_keeps_the_falls_deaths_and_checkpoints_so_far() {
        let mut playtest = Playtest::new(START);
        for tick in 0..9 {
            let state = State::new(Vec3::NEG_Z * tick as f32, 0.0);
            playtest.record(state, &[Event::Landed(tick as f32 * 2.0)]);
            if tick == 4 {
                playtest.record_death();
            }
        }
        let life_lengths: Vec<usize> = playtest.lives().map(<[State]>::len).collect();
        assert_eq!(playtest.falls, [6, 7, 8]);
        assert_eq!(life_lengths, [5, 4]);

        assert_eq!(checkpoints_passed(&playtest.until(1)), 0);
        assert_eq!(checkpoints_passed(&playtest.until(4)), 1);
        assert_eq!(playtest.until(4).deaths.len(), 0);
        assert_eq!(playtest.until(7).falls.len(), 1);
    }

    #[test]
    fn only_the_latest_playtests_are_kept_and_the_newest_is_shown() {
        let mut playtests = Playtests::default();
        for length in 2..20 {
            let mut playtest = Playtest::new(START);
            playtest.states = vec![State::default(); length];
            playtests.begin(playtest);
        }
        assert_eq!(playtests.all.len(), MOST_PLAYTESTS);
        let (shown, tick) = playtests.current().unwrap();
        assert_eq!(shown.states.len(), 19);
        assert_eq!(tick, 18);
    }
}
