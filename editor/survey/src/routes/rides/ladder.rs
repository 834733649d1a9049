//! Up a ladder from the floors near its foot, and down it from the floor at its top.

use glam::Vec3;
use parapet_runtime::movement::{Button, Mode, State, TICK_RATE};

use super::{Candidate, MAX_TICKS, Ride, floors_near, get_to, ride_out};
use crate::moves::{LadderFace, ladder_faces};
use crate::routes::map::Map;
use crate::routes::plans::Centimetres;
use crate::routes::run::{Gait, Run, input};

/// The way up is tried from floors within this many metres of the foot.
const FOOT_RANGE: f32 = 6.0;
/// The way down is tried from floors within this many metres of the top.
const TOP_RANGE: f32 = 1.5;
/// It begins this many body radii back from the edge.
const BACK_FROM_EDGE: f32 = 2.0;
/// A climb that is slower than this share of its speed has got as far as it can.
const STALLED: f32 = 0.1;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::routes) struct Climb {
    bottom: Centimetres,
    top: Centimetres,
    /// A metre long.
    out: Centimetres,
    is_upward: bool,
}

pub(super) fn candidates(map: &Map) -> Vec<Candidate> {
    let radius = map.profile.body.radius;
    let mut candidates = Vec::new();
    for face in ladder_faces(map.rules()) {
        let foot = face.feet_at(face.bottom.y, radius);
        let head = face.top - face.out * BACK_FROM_EDGE * radius;
        let is_in_front = |feet: Vec3| (feet - face.bottom).dot(face.out) > 0.0;
        let from_below = floors_near(map, foot, FOOT_RANGE, is_in_front);
        let from_above = floors_near(map, head, TOP_RANGE, |_| true);
        for (floors, goal, is_upward) in [(from_below, head, true), (from_above, foot, false)] {
            let ride = Ride::Ladder(Climb {
                bottom: face.bottom.into(),
                top: face.top.into(),
                out: face.out.into(),
                is_upward,
            });
            candidates.extend(
                floors
                    .into_iter()
                    .map(|from| Candidate { from, goal, ride }),
            );
        }
    }
    candidates
}

fn is_on_ladder(state: &State) -> bool {
    matches!(state.mode, Mode::Ladder(_))
}

impl Climb {
    pub(super) fn take(self, map: &Map, run: &mut Run) -> Option<()> {
        let face = LadderFace {
            bottom: self.bottom.metres(),
            top: self.top.metres(),
            out: self.out.metres().normalize_or_zero(),
        };
        if self.is_upward {
            get_on_from_below(map, run, face)?;
        } else {
            get_on_from_above(run, face)?;
        }
        for _ in 0..MAX_TICKS {
            let Mode::Ladder(ladder) = run.state.mode else {
                return ride_out(map, run);
            };
            let wish = if self.is_upward {
                -ladder.out
            } else {
                ladder.out
            };
            run.tick(input(wish, wish, []))?;
            // At a top with no way over it, the floor may be behind the character.
            let has_stalled = run.state.velocity.length() < STALLED * map.profile.ladder.speed;
            if has_stalled && is_on_ladder(&run.state) {
                run.tick(input(ladder.out, ladder.out, [Button::Jump]))?;
            }
        }
        None
    }
}

fn get_on_from_below(map: &Map, run: &mut Run, face: LadderFace) -> Option<()> {
    let body = &map.profile.body;
    let height = run.state.position.y.max(face.bottom.y - body.height / 2.0);
    let in_front = face.feet_at(height, body.radius);
    // Square to the ladder, if there is floor there to start from.
    let square = (in_front + face.out * body.radius).with_y(run.state.position.y);
    run.attempt(|run| run.walk_to(square, Gait::CAREFUL));
    get_to(
        map,
        run,
        [in_front - face.out * body.radius, in_front],
        is_on_ladder,
    )
}

fn get_on_from_above(run: &mut Run, face: LadderFace) -> Option<()> {
    let radius = run.rules.profile.body.radius;
    let behind = face.top - face.out * BACK_FROM_EDGE * radius;
    run.walk_to(behind.with_y(run.state.position.y), Gait::CAREFUL)?;
    run.halt()?;
    for _ in 0..TICK_RATE {
        run.tick(input(face.out, face.out, []))?;
        if is_on_ladder(&run.state) {
            return Some(());
        }
    }
    None
}
