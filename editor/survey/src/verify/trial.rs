//! What the trials of all moves share: finding room for the body, and playing a script.

use std::ops::ControlFlow;

use glam::{Vec2, Vec3};
use parapet_runtime::math::{flat, yaw_of};
use parapet_runtime::movement::{Button, Input, Script, State, step};
use parapet_runtime::profile::Profile;
use parapet_runtime::world::World;

use super::spots::{MARGIN, Spot};

/// A start keeps at least this many metres from the wall.
const CLEARANCE: f32 = 0.02;
/// A trial whose first tick moves the body this many metres more than its speed explains did not start where it should.
const DISPLACED: f32 = 0.1;

/// Two facets face the same way if the cosine between them is above this.
const SAME_WAY: f32 = 0.99;

pub(super) enum Outcome {
    Tried {
        worked: bool,
        /// Whether it worked in the first trial.
        at_once: bool,
        script: Script,
    },
    Untried,
}

/// The trials of one move at one spot.
pub(super) struct Trials<'a> {
    pub world: &'a World,
    pub profile: &'a Profile,
    pub spot: Spot,
    /// The horizontal unit directions out of the wall, and along it.
    pub out: Vec3,
    pub along: Vec3,
    /// The script that worked, or else the first that was played.
    script: Option<Script>,
    pub worked: bool,
    played: usize,
    displaced: bool,
}

/// A script with no input yet, facing a direction.
pub(super) fn script(feet: Vec3, facing: Vec3, velocity: Vec3) -> Script {
    let mut script = Script::default();
    (script.start, script.velocity, script.yaw) = (Some(feet), velocity, yaw_of(facing));
    script
}

/// Adds some ticks of input to a script.
pub(super) fn then(
    mut script: Script,
    ticks: u64,
    movement: Vec2,
    held: impl IntoIterator<Item = Button>,
) -> Script {
    script
        .steps
        .push((ticks, Input::new(movement, script.yaw, held)));
    script
}

impl<'a> Trials<'a> {
    pub fn new(world: &'a World, profile: &'a Profile, spot: Spot) -> Self {
        let out = spot.normal.with_y(0.0).normalize_or(Vec3::Z);
        Self {
            world,
            profile,
            spot,
            out,
            along: Vec3::Y.cross(out),
            script: None,
            worked: false,
            played: 0,
            displaced: false,
        }
    }

    /// The distances from the wall at which a start is looked for, nearest first.
    pub fn depths(&self) -> impl Iterator<Item = f32> + Clone + use<> {
        let (nearest, farthest) = (self.profile.body.radius + CLEARANCE, self.farthest());
        (0..=5).map(move |index| nearest + (farthest - nearest) * index as f32 / 5.0)
    }

    /// The farthest that the body's axis can be from a wall that it is using.
    pub fn farthest(&self) -> f32 {
        let leaning = self.spot.normal.y.abs() * self.profile.body.height;
        self.profile.body.radius + self.profile.wall.set_back + MARGIN + leaning
    }

    /// The horizontal unit direction out of the wall as a player sees it: across a body's width, and not by one facet.
    pub fn apparent_out(&self) -> Vec3 {
        let radius = self.profile.body.radius;
        let set_back = self.profile.wall.set_back;
        let beside = |side: f32| {
            let from = self.spot.point + self.along * side * radius / 2.0 + self.out * set_back;
            self.world.ray(from, -self.out, 2.0 * set_back)
        };
        let (Some(left), Some(right)) = (beside(-1.0), beside(1.0)) else {
            return self.out;
        };
        // A step in a flat wall doesn't turn it.
        if [left, right]
            .iter()
            .any(|hit| flat(hit.normal).normalize_or_zero().dot(self.out) > SAME_WAY)
        {
            return self.out;
        }
        flat(right.point - left.point)
            .cross(Vec3::Y)
            .normalize_or(self.out)
    }

    pub fn fits(&self, feet: Vec3, crouched: bool) -> bool {
        self.world.has_room(feet, &self.profile.body, crouched)
    }

    /// Plays a script until `judge`, which sees each tick, says whether the move worked.
    pub fn play(&mut self, script: Script, mut judge: impl FnMut(&State) -> ControlFlow<bool>) {
        let mut state = script.first_state(Vec3::default);
        let (start, mut worked) = (state.position, false);
        for (tick, input) in script.inputs().enumerate() {
            state = step(&state, &input, self.profile, self.world).0;
            if tick == 0
                && state.position.distance(start) > DISPLACED + script.velocity.length() / 30.0
            {
                self.displaced = true;
                return;
            }
            if let ControlFlow::Break(verdict) = judge(&state) {
                worked = verdict;
                break;
            }
        }
        self.played += 1;
        if worked || self.script.is_none() {
            (self.script, self.worked) = (Some(script), worked);
        }
    }

    /// Where the body fits nowhere near, the move did not work, and the script only shows the place.
    pub fn outcome(self) -> Outcome {
        let nowhere = || {
            then(
                script(
                    self.spot.point + self.out * self.farthest(),
                    -self.out,
                    Vec3::ZERO,
                ),
                30,
                Vec2::Y,
                [],
            )
        };
        match self.script {
            None if self.displaced => Outcome::Untried,
            None => Outcome::Tried {
                worked: false,
                at_once: false,
                script: nowhere(),
            },
            Some(script) => Outcome::Tried {
                worked: self.worked,
                at_once: self.worked && self.played == 1,
                script,
            },
        }
    }
}
