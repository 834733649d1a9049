//! Playing leaps on a map, from one patch until the character is at rest on another.

use std::f32::consts::FRAC_PI_4;

use glam::{Vec2, Vec3};
use parapet_runtime::math::flat;

use super::Purpose;
use super::floor::CELL;
use super::map::Map;
use super::moves::{How, Landing, Played};
use super::pilot;
use super::plans::{self, Aid, Plan, Plans};
use super::run::{Gait, Run};

/// A leap that takes more than this share of its plan's range needs a run-up.
const RUN_UP_EFFORT: f32 = 0.35;
/// From a start that has no patch, one is looked for up to this many cells away.
const STEP_OFF_CELLS: usize = 6;
/// It is looked for in this many directions, 45° apart.
const STEP_OFF_DIRECTIONS: usize = 8;

/// A leap that has worked.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Leap {
    /// The patch that it starts in the middle of.
    pub from: usize,
    /// The patch that it comes to rest on.
    pub to: usize,
    pub goal: Vec3,
    pub plan: Plan,
    pub ticks: u64,
}

impl Map {
    /// The plans to try for a leap, the plainest first.
    pub(super) fn plans(&self, from: Vec3, to: Vec3) -> Plans {
        plans::choose(self.rules(), &self.stepper, &self.hooks, from, to)
    }

    /// Plays a leap from where the character is. Returns the patch that it comes to rest on.
    pub(super) fn fly(&self, run: &mut Run, goal: Vec3, plan: Plan) -> Option<usize> {
        match plan.aid {
            Aid::Ride(ride) => ride.take(self, run, goal)?,
            _ => pilot::fly(run, goal, plan, &self.hooks)?,
        }
        self.settle(run)
    }

    /// The same, but the character first backs up if the leap needs that.
    pub(super) fn fly_with_run_up(&self, run: &mut Run, goal: Vec3, plan: Plan) -> Option<usize> {
        self.take_run_up(run, goal, plan)?;
        self.fly(run, goal, plan)
    }

    /// Backs up, if a leap needs that.
    pub(super) fn take_run_up(&self, run: &mut Run, goal: Vec3, plan: Plan) -> Option<()> {
        let offset = goal - run.state.position;
        let is_long = plan.effort(&self.profile, flat(offset).length(), offset.y) > RUN_UP_EFFORT;
        match plan.aid {
            Aid::Ride(_) => Some(()),
            Aid::None if !is_long || plan.eager => Some(()),
            _ => pilot::back_up(run, goal, plan),
        }
    }

    /// Stops, and steps onto the nearest patch.
    pub(super) fn settle(&self, run: &mut Run) -> Option<usize> {
        run.halt()?;
        let index = self.patch_at(run.state.position)?;
        let patch = &self.patches[index];
        let gait = Gait {
            ducks: !patch.can_stand,
            stops: true,
        };
        run.walk_to(patch.nearest(run.state.position), gait)?;
        Some(index)
    }

    /// The same at a start, which may be on a lift or a prop. Those have no patch, so the character
    /// walks to one nearby.
    pub(super) fn step_off(&self, run: &mut Run) -> Option<usize> {
        if let Some(patch) = self.settle(run) {
            return Some(patch);
        }
        let from = run.state.position;
        for index in 0..STEP_OFF_CELLS * STEP_OFF_DIRECTIONS {
            let cells = 1 + index / STEP_OFF_DIRECTIONS;
            let offset = Vec2::from_angle(index as f32 * FRAC_PI_4) * cells as f32 * CELL;
            let Some(patch) = self.patch_at(from + Vec3::new(offset.x, 0.0, offset.y)) else {
                continue;
            };
            let place = self.patches[patch].nearest(from);
            if run
                .attempt(|run| run.walk_to(place, Gait::CAREFUL))
                .is_some()
            {
                return Some(patch);
            }
        }
        None
    }

    /// Tries the plans for a leap until one ends on a patch that `is_wanted`. Returns all that
    /// worked, or `None` if there was no plan to try.
    pub(super) fn try_leap(
        &self,
        from: usize,
        goal: Vec3,
        is_wanted: impl Fn(usize) -> bool,
    ) -> Option<Vec<Leap>> {
        let plans = self.plans(self.patches[from].nearest(goal), goal);
        if plans.is_empty() {
            return None;
        }
        let mut leaps = Vec::new();
        for leap in plans
            .into_iter()
            .filter_map(|plan| self.try_plan(from, goal, plan))
        {
            leaps.push(leap);
            if is_wanted(leap.to) {
                break;
            }
        }
        Some(leaps)
    }

    /// One plan from the middle of a patch, if that ends on a patch.
    pub(super) fn try_plan(&self, from: usize, goal: Vec3, plan: Plan) -> Option<Leap> {
        let landing = self.landing_of(from, goal, plan)?;
        Some(Leap {
            from,
            to: self.patch_at(landing.feet)?,
            goal,
            plan,
            ticks: landing.ticks,
        })
    }

    pub(super) fn landing_of(&self, from: usize, goal: Vec3, plan: Plan) -> Option<Landing> {
        let start = self.patches[from].at;
        let play = || self.play_leap(start, goal, plan);
        self.moves.get_or_play(start, goal, How::Leap(plan), play)
    }

    fn play_leap(&self, start: Vec3, goal: Vec3, plan: Plan) -> Played {
        let mut run = self.run_from(start);
        let landing = if self.purpose == Purpose::Bots {
            self.replay_of(&mut run, goal, plan).map(|replay| Landing {
                feet: replay.end,
                ticks: replay.ticks(),
                replay: Some(replay.into()),
            })
        } else {
            let patch = self.fly_with_run_up(&mut run, goal, plan);
            patch.map(|_| Landing {
                feet: run.state.position,
                ticks: run.state.tick,
                replay: None,
            })
        };
        let rope = if plan.aid.is_hook() {
            self.profile.grapple.range()
        } else {
            0.0
        };
        let reach = self.reach_of_body() + self.rules().horizontal_reach().max(rope);
        Played {
            landing,
            depends_on: run.bounds.grown(Vec3::splat(reach)),
        }
    }
}
