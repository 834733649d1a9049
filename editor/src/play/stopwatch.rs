//! A run's splits, against the best run so far.

use std::path::PathBuf;

use parapet_runtime::FileError;
use parapet_runtime::course::Course;
use parapet_runtime::movement::{Posture, State, TICK_RATE};

use super::record::Record;
use crate::document::Document;

/// Only the first ten minutes of a run get a ghost, which bounds its memory and its file.
const MOST_GHOST_TICKS: usize = 600 * TICK_RATE as usize;

#[derive(Default)]
pub(crate) struct Stopwatch {
    /// The run that is under way.
    run: Record,
    /// The best run before this one.
    pub best: Option<Record>,
    /// Whether this run has finished and beaten that one.
    pub is_new_best: bool,
    /// The document's revision when the run began.
    pub(super) revision: u64,
    /// Where the run is saved if it is the best. It is `None` if the run doesn't count.
    file: Option<PathBuf>,
    /// Whether the run is timed from the level's own start, and is not a resumed one.
    is_whole: bool,
}

/// The time at one checkpoint, or at the finish.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Split {
    pub seconds: f32,
    /// How many seconds slower than the best run that is, if there is one.
    pub behind: Option<f32>,
}

impl Split {
    /// Such as `7.25 (+0.50)`.
    pub fn text(self) -> String {
        let time = clock_text(self.seconds);
        match self.behind {
            Some(behind) => format!("{time} ({behind:+.2})"),
            None => time,
        }
    }
}

/// A time as `7.25` or `1:07.25`.
pub(crate) fn clock_text(seconds: f32) -> String {
    let all_hundredths = (seconds * 100.0).round() as u64;
    let all_seconds = all_hundredths / 100;
    let hundredths = all_hundredths % 100;
    let seconds = all_seconds % 60;
    let minutes = all_seconds / 60;
    if minutes == 0 {
        format!("{seconds}.{hundredths:02}")
    } else {
        format!("{minutes}:{seconds:02}.{hundredths:02}")
    }
}

impl Stopwatch {
    /// Only a whole run has splits to show, and can set a record.
    pub(super) fn new(document: &Document, course: &Course, is_whole_run: bool) -> Self {
        let mut stopwatch = if is_whole_run {
            Self::against(Record::path(document.level(), document.profile()))
        } else {
            Self::default()
        };
        stopwatch.revision = document.revision();
        // The gates that a resumed play has behind it must not count as newly passed.
        stopwatch.run.splits = vec![course.seconds(); gates_passed(course)];
        stopwatch
    }

    /// A stopwatch for a whole run, against the record in a file.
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

    /// Stops this run from setting a record, as slow motion, single steps, edits and servers do.
    pub(super) fn disqualify(&mut self) {
        self.file = None;
    }

    /// Follows the course through a tick. Returns whether that passed a gate.
    pub(super) fn follow(&mut self, course: &Course, state: &State) -> bool {
        let gates = gates_passed(course);
        let has_restarted = gates < self.run.splits.len();
        if has_restarted && self.is_new_best {
            self.is_new_best = false;
            self.best = Some(std::mem::take(&mut self.run));
        }
        let has_passed_gate = gates > self.run.splits.len();

        // Resizing adds this tick and this gate, and also cuts the run back when the clock
        // restarts.
        if self.is_whole {
            let ticks = ticks_on_clock(course).min(MOST_GHOST_TICKS);
            self.run.ghost.resize(ticks, Posture::from(state));
        }
        self.run.splits.resize(gates, course.seconds());
        has_passed_gate
    }

    /// Saves the run if it has finished, counts, and is quicker than the best.
    pub(super) fn keep_if_best(&mut self, course: &Course) -> Result<(), FileError> {
        self.is_new_best = false;
        let Some(file) = &self.file else {
            return Ok(());
        };
        if !course.is_finished() {
            return Ok(());
        }
        // Another window may have set a record meanwhile.
        self.best = Record::load(file)?;
        let best = self.best.as_ref();
        self.is_new_best = best.is_none_or(|best| self.run.seconds() < best.seconds());
        if self.is_new_best {
            self.run.save(file)?;
        }
        Ok(())
    }

    /// The split at each gate that has been passed.
    pub fn splits(&self) -> impl Iterator<Item = Split> {
        let own: &[f32] = if self.is_whole { &self.run.splits } else { &[] };
        let best: &[f32] = self.best.as_ref().map_or(&[], |best| &best.splits);
        own.iter().enumerate().map(move |(gate, &seconds)| Split {
            seconds,
            behind: best.get(gate).map(|best| seconds - best),
        })
    }

    /// The best run's character at the same time on the clock, until this run finishes.
    ///
    /// It is placed `share` of the way from its previous tick to its latest.
    pub(super) fn ghost(&self, course: &Course, share: f32) -> Option<Posture> {
        if course.is_finished() {
            return None;
        }
        let postures = &self.best.as_ref()?.ghost;
        let latest = ticks_on_clock(course).checked_sub(1)?;
        let previous = postures.get(latest.saturating_sub(1))?;
        let mut shown = *postures.get(latest)?;
        shown.position = previous.position.lerp(shown.position, share);
        Some(shown)
    }
}

/// The gates are the checkpoints and the finish.
fn gates_passed(course: &Course) -> usize {
    let (checkpoints_passed, _) = course.checkpoints();
    checkpoints_passed + usize::from(course.is_finished())
}

fn ticks_on_clock(course: &Course) -> usize {
    (course.seconds() * TICK_RATE as f32).round() as usize
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use bevy::math::Vec3;
    use parapet_runtime::level::{Level, Start};
    use parapet_runtime::profile::Profile;

    use super::*;

    const GATES: &str = "marker = [
        { kind = 'checkpoint', at = [0, 0, -6] },
        { kind = 'finish', at = [0, 0, -12] },
    ]";

    struct Outcome {
        is_new_best: bool,
        /// In ticks: each split, and how far behind the best it is.
        splits: Vec<(f32, Option<f32>)>,
        /// Where the ghost was when the runner had taken ten steps.
        ghost_z: Option<f32>,
    }

    fn in_ticks(seconds: f32) -> f32 {
        (seconds * 60.0).round()
    }

    /// The runner waits, sets off, returns to the start, and only then runs through.
    fn run(file: &Path, metres_a_tick: f32, is_fair: bool) -> Outcome {
        let level = Level::from_toml("", GATES).unwrap();
        let start = Start {
            position: Vec3::ZERO,
            yaw: 0.0,
        };
        let mut course = Course::new(&level, start);
        let mut stopwatch = Stopwatch::against(Some(file.to_owned()));
        if !is_fair {
            stopwatch.disqualify();
        }
        let false_start = [0, 0, 1, 2];
        let mut ghost = None;
        for (tick, steps) in false_start.into_iter().chain(0..200).enumerate() {
            if tick == false_start.len() {
                course.respawn();
            }
            let state = State::new(Vec3::NEG_Z * steps as f32 * metres_a_tick, 0.0);
            course.advance(&state, &Profile::default(), 1.0 / 60.0);
            if stopwatch.follow(&course, &state) {
                stopwatch.keep_if_best(&course).unwrap();
            }
            if steps == 10 {
                ghost = stopwatch.ghost(&course, 1.0);
            }
        }
        let splits = stopwatch
            .splits()
            .map(|split| (in_ticks(split.seconds), split.behind.map(in_ticks)))
            .collect();
        Outcome {
            is_new_best: stopwatch.is_new_best,
            splits,
            ghost_z: ghost.map(|posture| posture.position.z),
        }
    }

    #[test]
    fn only_a_quicker_fair_run_replaces_the_best_and_its_ghost() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("best.json");

        let first = run(&file, 0.25, true);
        assert!(first.is_new_best);
        assert_eq!(first.splits, [(21.0, None), (45.0, None)]);
        assert_eq!(first.ghost_z, None);

        let slower = run(&file, 0.125, true);
        assert!(!slower.is_new_best);
        assert_eq!(slower.splits, [(42.0, Some(21.0)), (90.0, Some(45.0))]);
        assert_eq!(slower.ghost_z, Some(-2.5));

        let unfair = run(&file, 1.0, false);
        assert!(!unfair.is_new_best);

        let quicker = run(&file, 0.5, true);
        assert!(quicker.is_new_best);
        assert_eq!(quicker.splits, [(11.0, Some(-10.0)), (23.0, Some(-22.0))]);
        assert_eq!(quicker.ghost_z, Some(-2.5));

        let against_quicker = run(&file, 0.25, true);
        assert_eq!(against_quicker.ghost_z, Some(-5.0));
    }

    #[test]
    fn the_clock_rounds_to_hundredths_and_shows_minutes_only_if_there_are_any() {
        assert_eq!(clock_text(7.254), "7.25");
        assert_eq!(clock_text(59.999), "1:00.00");
        assert_eq!(clock_text(67.2), "1:07.20");
    }
}
