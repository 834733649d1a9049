//! A run's splits, against the best so far.

use std::path::PathBuf;

use parapet_runtime::FileError;
use parapet_runtime::course::Course;
use parapet_runtime::movement::{Posture, State, TICK_RATE};

use super::Record;
use crate::document::Document;

/// A ghost is at most this many seconds long.
const LONGEST_GHOST: usize = 600;

#[derive(Default)]
pub(crate) struct Stopwatch {
    pub run: Record,
    /// The best run before this one.
    pub best: Option<Record>,
    pub is_new_best: bool,
    /// The document's revision when the run began.
    pub(super) revision: u64,
    /// Where the run is kept if it is the best. There is nowhere if it doesn't count.
    file: Option<PathBuf>,
    /// Whether it has timed the run from its start, and not a resumed one.
    is_whole: bool,
}

/// A time as `7.25` or `1:07.25`.
pub(crate) fn clock_text(seconds: f32) -> String {
    let hundredths = (seconds * 100.0).round() as u64;
    match (hundredths / 6000, hundredths / 100 % 60, hundredths % 100) {
        (0, seconds, rest) => format!("{seconds}.{rest:02}"),
        (minutes, seconds, rest) => format!("{minutes}:{seconds:02}.{rest:02}"),
    }
}

/// A split, with how far behind the best run it is.
pub(crate) fn split_text(seconds: f32, behind: Option<f32>) -> String {
    clock_text(seconds)
        + &behind
            .map(|behind| format!(" ({behind:+.2})"))
            .unwrap_or_default()
}

impl Stopwatch {
    pub(super) fn new(document: &Document, course: &Course, is_whole_run: bool) -> Self {
        let file = is_whole_run
            .then(|| Record::path(document.level(), document.profile()))
            .flatten();
        let mut watch = Self {
            revision: document.revision(),
            is_whole: is_whole_run,
            ..Self::against(file)
        };
        // The gates that a resumed play has behind it are not passed anew.
        watch
            .run
            .splits
            .resize(gates_passed(course), course.seconds());
        watch
    }

    fn against(file: Option<PathBuf>) -> Self {
        // A file that can't be read is reported at the finish, and left alone.
        let best = file.as_deref().and_then(|file| Record::load(file).ok()?);
        Self {
            best,
            file,
            is_whole: true,
            ..Self::default()
        }
    }

    /// Slow motion, single steps, a change of profile and a server make a run no record.
    pub(super) fn disqualify(&mut self) {
        self.file = None;
    }

    /// Returns whether this tick passed a gate.
    pub(super) fn follow(&mut self, course: &Course, state: &State) -> bool {
        let ticks =
            ticks_on(course).min(LONGEST_GHOST * TICK_RATE as usize) * usize::from(self.is_whole);
        let gates = gates_passed(course);
        if gates < self.run.splits.len() && std::mem::take(&mut self.is_new_best) {
            self.best = Some(std::mem::take(&mut self.run));
        }
        let has_passed = gates > self.run.splits.len();
        self.run.ghost.resize(ticks, Posture::from(state));
        self.run.splits.resize(gates, course.seconds());
        has_passed
    }

    pub(super) fn keep_if_best(&mut self, course: &Course) -> Result<(), FileError> {
        // Another window may have set a record meanwhile.
        if let Some(file) = self.file.as_ref().filter(|_| course.is_finished()) {
            self.best = Record::load(file)?;
        }
        let is_best = course.is_finished()
            && self
                .best
                .as_ref()
                .is_none_or(|best| self.run.seconds() < best.seconds());
        self.is_new_best = is_best && self.file.is_some();
        self.file
            .as_ref()
            .filter(|_| is_best)
            .map_or(Ok(()), |file| self.run.save(file))
    }

    /// Each gate's time so far, and how many seconds slower than the best run's that is.
    pub fn splits(&self) -> impl Iterator<Item = (f32, Option<f32>)> {
        let best = |gate: usize| self.best.as_ref().and_then(|best| best.splits.get(gate));
        let timed = self.run.splits.iter().enumerate().filter(|_| self.is_whole);
        timed.map(move |(gate, seconds)| (*seconds, best(gate).map(|best| seconds - best)))
    }

    /// The best run's character at the same time on the clock, `share` of the way from its tick before.
    pub(super) fn ghost(&self, course: &Course, share: f32) -> Option<Posture> {
        let (ghost, tick) = (&self.best.as_ref()?.ghost, ticks_on(course).checked_sub(1)?);
        let (before, mut shown) = (ghost.get(tick.saturating_sub(1))?, *ghost.get(tick)?);
        shown.position = before.position.lerp(shown.position, share);
        Some(shown).filter(|_| !course.is_finished())
    }
}

fn gates_passed(course: &Course) -> usize {
    course.checkpoints().0 + usize::from(course.is_finished())
}

fn ticks_on(course: &Course) -> usize {
    (course.seconds() * TICK_RATE as f32).round() as usize
}

#[cfg(test)]
mod tests {
    use bevy::math::Vec3;
    use parapet_runtime::level::{Level, Start};
    use parapet_runtime::profile::Profile;

    use super::*;

    #[test]
    fn only_a_quicker_fair_run_replaces_the_best_and_its_ghost() {
        let gates = "marker = [{ kind = 'checkpoint', at = [0, 0, -6] }, { kind = 'finish', at = [0, 0, -12] }]";
        let (level, folder) = (
            Level::from_toml("", gates).unwrap(),
            tempfile::tempdir().unwrap(),
        );
        let run = |metres_a_tick: f32, is_fair: bool| {
            let mut course = Course::new(
                &level,
                Start {
                    position: Vec3::ZERO,
                    yaw: 0.0,
                },
            );
            let (mut watch, mut ghost) = (
                Stopwatch::against(Some(folder.path().join("best.json"))),
                None,
            );
            (!is_fair).then(|| watch.disqualify());
            // It waits, sets off, returns to the start, and only then runs through.
            for (tick, steps) in [0, 0, 1, 2].into_iter().chain(0..200).enumerate() {
                let state = State::new(Vec3::NEG_Z * steps as f32 * metres_a_tick, 0.0);
                (tick == 4).then(|| course.respawn());
                course.advance(&state, &Profile::default(), 1.0 / 60.0);
                watch
                    .follow(&course, &state)
                    .then(|| watch.keep_if_best(&course).unwrap());
                ghost = ghost.or(watch
                    .ghost(&course, 1.0)
                    .filter(|_| steps == 10)
                    .map(|it| it.position.z));
            }
            let splits = watch
                .splits()
                .map(|(at, behind)| ((at * 60.0).round(), behind.map(|it| (it * 60.0).round())));
            (watch.is_new_best, Vec::from_iter(splits), ghost)
        };
        assert_eq!(
            run(0.25, true),
            (true, vec![(21.0, None), (45.0, None)], None)
        );
        assert_eq!(
            run(0.125, true),
            (
                false,
                vec![(42.0, Some(21.0)), (90.0, Some(45.0))],
                Some(-2.5)
            )
        );
        assert!(!run(1.0, false).0);
        assert_eq!(
            run(0.5, true),
            (
                true,
                vec![(11.0, Some(-10.0)), (23.0, Some(-22.0))],
                Some(-2.5)
            )
        );
        assert_eq!(run(0.25, true).2, Some(-5.0));
        assert_eq!(
            [7.254, 59.999, 67.2].map(clock_text),
            ["7.25", "1:00.00", "1:07.20"]
        );
    }
}
