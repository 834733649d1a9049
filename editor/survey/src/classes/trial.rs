//! What the trials of all moves share: finding room for the capsule, and playing a script.
//!
//! A trial finds its start from the geometry alone, plays a script through `step`, and judges where
//! the body went. It never asks the rules, since it is their answers that are being checked.

use std::ops::ControlFlow;

use glam::{Vec2, Vec3};
use parapet_runtime::math::{flat, yaw_of};
use parapet_runtime::movement::{Button, Input, Script, State, step};
use parapet_runtime::profile::Profile;
use parapet_runtime::rules::Rules;
use parapet_runtime::world::{Hit, World};

use super::Class;
use crate::raycast;

/// The tints claim to be right to within this many metres of their edges.
pub(crate) const EDGE_MARGIN: f32 = 0.05;
/// A start leaves at least this many metres between the capsule and the wall.
const CLEARANCE: f32 = 0.02;
/// The range of distances from the wall is searched for a start in this many steps.
const DEPTH_STEPS: u32 = 5;
/// A first tick that moves the body this many metres more than its speed explains has pushed it
/// out of something, so the trial did not start where it should.
const MAX_DISPLACEMENT: f32 = 0.1;
/// The start's speed divided by this is how far it can explain a move: two ticks' worth.
const SPEED_PER_METRE_MOVED: f32 = 30.0;
/// Two facets face the same way if the cosine between them is above this, which is about 8°.
const SAME_FACING: f32 = 0.99;
/// A script that only shows a place walks toward it for this many ticks.
const SHOWING_TICKS: u64 = 30;

/// A point of a wall at which a move is tried.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Sample {
    pub point: Vec3,
    /// The surface's unit normal.
    pub normal: Vec3,
    /// Its tint for the move in question, if it has one.
    pub class: Option<Class>,
}

/// How the trials at one sample went.
pub(crate) enum Outcome {
    Tried {
        /// Whether any trial worked.
        worked: bool,
        /// Whether the first did.
        at_once: bool,
        /// The trial that worked, or else the first.
        script: Script,
    },
    /// The capsule fits nearby, but no trial started where it should.
    Untried,
}

/// The trials of one move at one sample.
pub(crate) struct Trials<'a> {
    pub(crate) world: &'a World,
    pub(crate) profile: &'a Profile,
    pub(crate) sample: Sample,
    /// The horizontal unit direction out of the wall.
    pub(crate) out: Vec3,
    /// The horizontal unit direction along the wall, to the right of someone who faces it.
    pub(super) along: Vec3,
    /// Whether a trial has worked, after which no more need be played.
    pub(crate) worked: bool,
    /// The script that worked, or else the first that was played.
    script: Option<Script>,
    played: usize,
    /// Whether a trial was dropped for not starting where it should.
    was_displaced: bool,
}

/// A script with no input yet, which faces a direction.
pub(crate) fn new_script(feet: Vec3, facing: Vec3, velocity: Vec3) -> Script {
    let mut script = Script::default();
    script.start = Some(feet);
    script.velocity = velocity;
    script.yaw = yaw_of(facing);
    script
}

/// Adds some ticks of one input to a script.
pub(crate) fn hold(script: &mut Script, ticks: u64, movement: Vec2, button: Option<Button>) {
    let input = Input::new(movement, script.yaw, button);
    script.steps.push((ticks, input));
}

impl<'a> Trials<'a> {
    pub fn new(character: Rules<'a>, sample: Sample) -> Self {
        let out = sample.normal.with_y(0.0).normalize_or(Vec3::Z);
        Self {
            world: character.world,
            profile: character.profile,
            sample,
            out,
            along: Vec3::Y.cross(out),
            worked: false,
            script: None,
            played: 0,
            was_displaced: false,
        }
    }

    /// The distances from the wall at which a start is looked for, in metres, nearest first.
    pub(crate) fn depths(&self) -> impl Iterator<Item = f32> + use<> {
        let nearest = self.profile.body.radius + CLEARANCE;
        let range = self.max_depth() - nearest;
        (0..=DEPTH_STEPS).map(move |index| nearest + range * index as f32 / DEPTH_STEPS as f32)
    }

    /// The farthest that the capsule's axis can be from a wall that it is using, in metres.
    pub(super) fn max_depth(&self) -> f32 {
        let lean = self.sample.normal.y.abs() * self.profile.body.height;
        self.profile.body.radius + self.profile.wall.set_back + EDGE_MARGIN + lean
    }

    /// The horizontal unit direction out of the wall as a player sees it: judged from a point on
    /// each side of the sample, since one facet of rough art may face any way.
    pub(super) fn apparent_out(&self) -> Vec3 {
        let (Some(left), Some(right)) = (self.wall_beside(-1.0), self.wall_beside(1.0)) else {
            return self.out;
        };
        // The line across a step in a flat wall is turned, though the wall is not.
        if self.faces_like_sample(&left) || self.faces_like_sample(&right) {
            return self.out;
        }
        let across = flat(right.point - left.point);
        across.cross(Vec3::Y).normalize_or(self.out)
    }

    /// The wall half a body radius to the left (-1) or the right (1) of the sample.
    fn wall_beside(&self, side: f32) -> Option<Hit> {
        let point = self.sample.point + self.along * side * self.profile.body.radius / 2.0;
        raycast::wall_at(Rules::new(self.world, self.profile), point, self.out)
    }

    fn faces_like_sample(&self, hit: &Hit) -> bool {
        flat(hit.normal).normalize_or_zero().dot(self.out) > SAME_FACING
    }

    pub(crate) fn fits_standing(&self, feet: Vec3) -> bool {
        self.world.has_room(feet, &self.profile.body, false)
    }

    pub(super) fn fits_crouched(&self, feet: Vec3) -> bool {
        self.world.has_room(feet, &self.profile.body, true)
    }

    /// The crouch button, if the capsule can't stand at a start.
    pub(super) fn crouch_if_needed(&self, feet: Vec3) -> Option<Button> {
        (!self.fits_standing(feet)).then_some(Button::Crouch)
    }

    /// Plays a script until `judge`, which sees each tick, says whether the move worked.
    pub(crate) fn play(
        &mut self,
        script: Script,
        mut judge: impl FnMut(&State) -> ControlFlow<bool>,
    ) {
        let mut state = script.first_state(Vec3::default);
        let start = state.position;
        let max_first_move = MAX_DISPLACEMENT + script.velocity.length() / SPEED_PER_METRE_MOVED;
        let mut worked = false;
        for (tick, input) in script.inputs().enumerate() {
            (state, _) = step(&state, &input, self.profile, self.world);
            if tick == 0 && state.position.distance(start) > max_first_move {
                self.was_displaced = true;
                return;
            }
            if let ControlFlow::Break(verdict) = judge(&state) {
                worked = verdict;
                break;
            }
        }
        self.played += 1;
        if worked || self.script.is_none() {
            self.script = Some(script);
            self.worked = worked;
        }
    }

    pub(crate) fn outcome(self) -> Outcome {
        match self.script {
            Some(script) => Outcome::Tried {
                worked: self.worked,
                at_once: self.worked && self.played == 1,
                script,
            },
            None if self.was_displaced => Outcome::Untried,
            // The capsule fits nowhere near, so the move does not work here.
            None => Outcome::Tried {
                worked: false,
                at_once: false,
                script: self.script_that_shows_the_place(),
            },
        }
    }

    fn script_that_shows_the_place(&self) -> Script {
        let feet = self.sample.point + self.out * self.max_depth();
        let mut script = new_script(feet, -self.out, Vec3::ZERO);
        hold(&mut script, SHOWING_TICKS, Vec2::Y, None);
        script
    }
}
