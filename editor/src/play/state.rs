//! Whether a play is under way, its switches, and what it has done so far.

use std::collections::{BTreeSet, VecDeque};

use bevy::prelude::*;
use parapet_runtime::course::Course;
use parapet_runtime::level::Start;
use parapet_runtime::movement::{ModeInfo, Script, State, TICK_RATE};

use super::playtests::Playtest;
use super::replay::Replay;
use super::stopwatch::Stopwatch;

/// The debug trail keeps this many ticks of movement.
const TRAIL_TICKS: usize = 12 * TICK_RATE as usize;

#[derive(Resource, Default)]
pub(crate) struct Play {
    /// Whether this is `parapet play`, with menus and without the editor's keys.
    pub standalone: bool,
    /// Whether the mouse works the panels instead of the character.
    pub mouse_free: bool,
    /// Whether the probes, the velocity and the trail are drawn.
    pub debug: bool,
    pub paused: bool,
    /// Whether it runs in slow motion.
    pub slow: bool,
    /// Asks for a return to the last checkpoint, or to where play began.
    pub respawn: bool,
    /// What went wrong, until someone has told the user.
    pub failure: Option<String>,
    /// What is wrong with the profile's figure. Play goes on with the built-in one, or a guess.
    pub figure_faults: Vec<String>,
    pub stopwatch: Stopwatch,
    /// Whether a gamepad was used last, so that prompts name its buttons.
    pub(super) on_pad: bool,
    /// Where play began. It is `None` while nothing is being played.
    pub(super) start: Option<Start>,
    pub(super) course: Option<Course>,
    pub(super) replay: Option<Replay>,
    /// The recording that this play goes on from, until it has begun.
    pub(super) resumed: Option<Playtest>,
    /// Counts the plays, so that a restart is noticed.
    pub(super) number: u64,
    /// Single steps that have been asked for and not yet run.
    pub(super) pending_steps: u32,
    /// The oldest point is first.
    pub(super) trail: VecDeque<TrailPoint>,
    /// Whether the character is in cover, which has a choice of view of its own.
    pub is_in_cover: bool,
    pub(super) modes_used: BTreeSet<&'static str>,
}

/// Where the character was on a recent tick.
pub(super) struct TrailPoint {
    pub feet: Vec3,
    pub mode: ModeInfo,
}

impl Play {
    /// Asks for a new play, in place of any that is under way.
    pub fn start(&mut self, start: Start) {
        *self = Self {
            start: Some(start),
            number: self.number + 1,
            standalone: self.standalone,
            on_pad: self.on_pad,
            debug: self.debug,
            figure_faults: std::mem::take(&mut self.figure_faults),
            ..default()
        };
    }

    /// Shows a script in slow motion. `spot` is the place in the level that it tests.
    pub fn replay(&mut self, script: Script, spot: Vec3) {
        self.start(Start {
            position: script.start.unwrap_or(spot),
            yaw: script.yaw,
        });
        self.replay = Some(Replay::new(script, spot));
        self.slow = true;
        self.mouse_free = true;
    }

    /// Goes on from the end of a recorded play.
    pub fn resume(&mut self, playtest: Playtest) {
        self.start(playtest.start);
        self.resumed = Some(playtest);
    }

    pub fn stop(&mut self) {
        self.start = None;
    }

    /// Pauses, and asks for one more tick.
    pub fn step_once(&mut self) {
        self.paused = true;
        self.pending_steps += 1;
    }

    pub fn is_on(&self) -> bool {
        self.start.is_some()
    }

    /// Whether the mouse and the keys steer the character.
    pub fn has_mouse(&self) -> bool {
        self.is_on() && !self.mouse_free && self.replay.is_none()
    }

    /// The checkpoints and the clock, once play has begun.
    pub fn course(&self) -> Option<&Course> {
        self.course.as_ref()
    }

    /// Whether the finish has been reached.
    pub fn is_finished(&self) -> bool {
        self.course().is_some_and(Course::is_finished)
    }

    /// Whether its ticks are kept as a playtest. Only the editor can show one.
    pub(super) fn is_recorded(&self) -> bool {
        !self.standalone && self.replay.is_none()
    }

    pub(super) fn stop_with_failure(&mut self, failure: String) {
        self.stop();
        self.failure = Some(failure);
    }

    /// Adds a point to the trail, unless the character has stood still.
    pub(super) fn extend_trail(&mut self, state: &State) {
        let last = self.trail.back();
        if last.is_some_and(|point| point.feet == state.position) {
            return;
        }
        self.trail.push_back(TrailPoint {
            feet: state.position,
            mode: state.mode.info(),
        });
        if self.trail.len() > TRAIL_TICKS {
            self.trail.pop_front();
        }
    }
}
