//! Leaps as recorded input, for a follower that has no pilot.

use glam::Vec3;
use parapet_runtime::movement::{Input, Mode, State};
use parapet_runtime::tactics::baked::{BakedLeap, Hold};

use super::map::Map;
use super::plans::Plan;
use super::run::{Frame, Run};

/// A recording must also work from these many metres off its start along X and Z, facing as many
/// degrees. A follower lines up to within half of that.
const MISPLACEMENTS: [(f32, f32, f32); 3] = [
    (0.02, 0.0, 0.0),
    (-0.01, 0.017, 120.0),
    (-0.01, -0.017, 240.0),
];

impl Map {
    /// Records a leap from rest to rest. Its floors are indices of patches.
    ///
    /// It begins where its run-up does, if that is on a patch, so that a bot needn't walk to the
    /// edge and back.
    pub(super) fn replay_of(&self, start: Vec3, goal: Vec3, plan: Plan) -> Option<BakedLeap> {
        let from = self.patch_at(start)?;
        let mut backed_up = self.run_from(start);
        self.take_run_up(&mut backed_up, goal, plan)?;
        let behind = self.settle(&mut backed_up);
        if let Some(behind) = behind.filter(|it| self.island[*it] == self.island[from]) {
            backed_up.halt()?;
            let fly = |run: &mut Run| self.fly(run, goal, plan);
            let replay = self.record(behind, backed_up.state.position, fly);
            if replay.is_some() {
                return replay;
            }
        }
        self.record(from, start, |run| self.fly_with_run_up(run, goal, plan))
    }

    fn record(
        &self,
        from: usize,
        start: Vec3,
        fly: impl Fn(&mut Run) -> Option<usize>,
    ) -> Option<BakedLeap> {
        let mut run = self.run_from(start);
        run.halt()?;
        let first = run.state;
        let mut run = run.recorded();
        let to = fly(&mut run)?;
        run.halt()?;

        let inputs: Vec<Input> = run.recording.iter().map(|frame| frame.input).collect();
        let steps = run.recording.windows(2);
        let metres = steps.map(|it| it[0].state.position.distance(it[1].state.position));
        Some(BakedLeap {
            from: from as u32,
            to: to as u32,
            start: first.position,
            end: run.state.position,
            metres: metres.sum(),
            moves: moves_of(&run.recording),
            holds: Hold::from_inputs(&inputs),
        })
    }

    /// Whether a recording still works when it is started a little off.
    pub(super) fn is_repeatable(&self, leap: &BakedLeap) -> bool {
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
