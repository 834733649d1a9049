//! Leaps as recorded input, for a follower that has no pilot.

use glam::Vec3;
use parapet_runtime::movement::{Input, Mode, State};
use parapet_runtime::tactics::baked::{BakedLeap, Hold};

use super::map::Map;
use super::plans::Plan;
use super::run::{Frame, Run};

/// A recording must also work from these many metres off its start along X and Z, facing as many
/// degrees. A follower lines up more closely than that.
const MISPLACEMENTS: [(f32, f32, f32); 2] = [(0.017, 0.01, 120.0), (-0.017, -0.01, 240.0)];

impl Map {
    /// Records a leap from where a character is, from rest to rest, if that can be repeated. Its
    /// floors are not filled in.
    ///
    /// It begins where its run-up does, if that is on a patch, so that a bot needn't walk to the
    /// edge and back.
    pub(super) fn replay_of(&self, run: &mut Run, goal: Vec3, plan: Plan) -> Option<BakedLeap> {
        let island = self.island[self.patch_at(run.state.position)?];
        let backed_up = run.attempt(|run| {
            self.take_run_up(run, goal, plan)?;
            self.settle(run).filter(|it| self.island[*it] == island)
        });
        run.halt()?;
        let start = run.state.position;
        let mut recorder = Run::new(self.rules(), &self.stepper, run.state).recorded();
        let landed = match backed_up {
            Some(_) => self.fly(&mut recorder, goal, plan),
            None => self.fly_with_run_up(&mut recorder, goal, plan),
        };
        let stopped = landed.and_then(|_| recorder.halt());
        run.bounds = run.bounds.union(recorder.bounds);
        stopped?;

        let recording = &recorder.recording;
        let inputs: Vec<Input> = recording.iter().map(|frame| frame.input).collect();
        let steps = recording.windows(2);
        let metres = steps.map(|it| it[0].state.position.distance(it[1].state.position));
        let replay = BakedLeap {
            from: 0,
            to: 0,
            start,
            end: recorder.state.position,
            metres: metres.sum(),
            moves: moves_of(recording),
            holds: Hold::from_inputs(&inputs),
        };
        self.is_repeatable(&replay).then_some(replay)
    }

    /// Whether a recording still works when it is started a little off.
    fn is_repeatable(&self, leap: &BakedLeap) -> bool {
        MISPLACEMENTS.into_iter().all(|(x, z, facing)| {
            let start = State::new(leap.start + Vec3::new(x, 0.0, z), facing);
            let mut run = Run::new(self.rules(), &self.stepper, start);
            run.halt().is_some() && leap.works_from(run.state, &self.stepper, self.rules())
        })
    }
}

/// The names of the jumps and the modes of a recording, but for walking, falling and cover. One that has
/// nothing else is a `drop`.
fn moves_of(recording: &[Frame]) -> Vec<String> {
    let mut moves: Vec<String> = Vec::new();
    for frame in recording {
        let mode = match frame.state.mode {
            Mode::Walk | Mode::Fall | Mode::Cover(_) => None,
            Mode::Climb(climb) if climb.vault => Some("vault"),
            mode => Some(mode.name()),
        };
        for name in frame.takeoff.into_iter().chain(mode) {
            if !moves.iter().any(|known| known == name) {
                moves.push(name.into());
            }
        }
    }
    if moves.is_empty() {
        moves.push("drop".into());
    }
    moves
}
