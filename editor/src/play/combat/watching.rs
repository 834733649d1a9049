//! A round of a skirmish, fought again by the clock. Its seed makes it go as it went.

use std::time::{Duration, Instant};

use bevy::prelude::*;
use parapet_runtime::movement::TICK_RATE;
use parapet_survey::skirmish::Skirmish;

use super::Combat;
use super::bout::Bout;
use crate::colors::team_colors;
use crate::document::Document;
use crate::play::state::Play;
use crate::settings::Settings;

/// It goes on for this many seconds after the round's end, for the last to fall.
const AFTERMATH: f32 = 1.0;
/// A frame counts as at most this many seconds, since the editor may have slept before it.
const LONGEST_FRAME: f32 = 0.2;
/// A frame spends at most this on getting to another time, and leaves the rest to the next.
const CATCHING_UP: Duration = Duration::from_millis(60);

pub(crate) struct Watching {
    /// Counted from 0.
    pub round: u32,
    /// The time that is shown, and the last that there is.
    pub seconds: f32,
    pub length: f32,
    /// As a share of real time.
    pub speed: f32,
    /// Whether it shows why a bot chose its spot.
    pub shows_reasons: bool,
    pub(super) bout: Bout,
    is_paused: bool,
    skirmish: Skirmish,
    /// The document's revision when it began. An edit ends it.
    revision: Option<u64>,
}

fn bout_of(skirmish: &Skirmish, round: u32) -> Bout {
    let fight = skirmish.replay(round);
    let colors = team_colors(skirmish.field.teams());
    let fighters = fight.fighters.iter();
    let suits = fighters.map(|it| Some(colors[it.team])).collect();
    Bout::new(fight, suits)
}

impl Watching {
    pub(super) fn new(skirmish: &Skirmish, round: u32) -> Self {
        let fought = skirmish.rounds.get(round as usize);
        Self {
            round,
            seconds: 0.0,
            length: fought.map_or(0.0, |round| round.seconds) + AFTERMATH,
            speed: 1.0,
            shows_reasons: false,
            bout: bout_of(skirmish, round),
            is_paused: false,
            skirmish: skirmish.clone(),
            revision: None,
        }
    }

    /// Whether the fight has yet to get to the time that is shown.
    pub(super) fn is_behind(&self) -> bool {
        (self.bout.fight.tick as f32) < self.seconds * TICK_RATE as f32
    }

    pub fn is_moving(&self) -> bool {
        !self.is_paused && self.seconds < self.length
    }

    /// At its end it begins again.
    pub fn pause_or_go_on(&mut self) {
        self.is_paused = self.is_moving();
        if self.seconds >= self.length {
            self.seconds = 0.0;
        }
    }

    /// Plays up to the time that is shown, from the start if that is in the past.
    fn catch_up(&mut self) {
        let ticks = self.seconds * TICK_RATE as f32;
        let tick = ticks.ceil() as u64;
        if tick < self.bout.fight.tick {
            self.bout = bout_of(&self.skirmish, self.round);
        }
        let began = Instant::now();
        while self.bout.fight.tick < tick && began.elapsed() < CATCHING_UP {
            self.bout.play_tick(self.skirmish.field.rules());
        }
        self.bout.share = 1.0 - (tick as f32 - ticks);
    }
}

pub(super) fn advance(
    time: Res<Time<Real>>,
    document: Res<Document>,
    play: Res<Play>,
    settings: Res<Settings>,
    mut combat: ResMut<Combat>,
) {
    let revision = document.revision();
    let is_left = play.is_on() || !settings.overlays.shows_skirmish();
    combat
        .watching
        .take_if(|it| is_left || *it.revision.get_or_insert(revision) != revision);
    let Some(watching) = &mut combat.watching else {
        return;
    };
    if watching.is_moving() {
        let passed = time.delta_secs().min(LONGEST_FRAME) * watching.speed;
        watching.seconds = (watching.seconds + passed).min(watching.length);
    }
    watching.catch_up();
}
