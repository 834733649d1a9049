//! A character under test, and how it walks. Each move gives `None` if it fails.

use glam::{Vec2, Vec3};
use parapet_runtime::math::{flat, yaw_of};
use parapet_runtime::movement::{Button, Event, Input, State, Stepper, TICK_RATE, TICK_SECONDS};
use parapet_runtime::rules::Rules;
pub(super) use parapet_runtime::tactics::Gait;
use parapet_runtime::tactics::{Pace, REST_SPEED};
use parapet_runtime::world::Bounds;

/// A walk has arrived within this many metres of its goal.
const ARRIVED: f32 = 0.12;
/// A slow walk makes no progress on a tick that brings it less than this many metres nearer.
const MIN_PROGRESS: f32 = 0.002;
/// After this many such ticks in a row it is stuck.
const STUCK_TICKS: u32 = 4;
/// A walk has gone wrong this many metres below both of its ends.
const FALLEN: f32 = 1.0;
/// A walk may take this many times as long as at full speed.
const TIME_ALLOWANCE: f32 = 1.5;
/// It may take this many seconds more, for starting and stopping.
const EXTRA_SECONDS: f32 = 0.6;
/// It must come to rest within this many ticks.
const HALT_TICKS: u32 = 10 * TICK_RATE;
/// Input is rounded to this many steps for each degree.
const ANGLE_STEPS: f32 = 2.0;
/// Its movement is rounded to this many steps from the middle to each end.
const MOVE_STEPS: f32 = 16.0;

pub(super) struct Run<'a> {
    pub rules: Rules<'a>,
    pub stepper: &'a Stepper,
    pub state: State,
    /// Around everywhere that the feet have been.
    pub bounds: Bounds,
    /// Each tick so far, if it is being recorded.
    pub recording: Vec<Frame>,
    is_recording: bool,
}

/// One tick of a recording.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub input: Input,
    /// The state after that input.
    pub state: State,
    /// The name of the jump or the throw that it began, if any.
    pub takeoff: Option<&'static str>,
}

/// Input that looks one way and asks to go another. It is rounded, so that a script has few steps.
pub(super) fn input(look: Vec3, wish: Vec3, held: impl IntoIterator<Item = Button>) -> Input {
    let mut input = Input::new(Vec2::Y, rounded(yaw_of(look), ANGLE_STEPS), held);
    let forward = input.wish();
    let right = forward.cross(Vec3::Y);
    let movement = Vec2::new(wish.dot(right), wish.dot(forward));
    input.movement = movement.map(|part| rounded(part, MOVE_STEPS));
    let pitch = look.y.atan2(flat(look).length()).to_degrees();
    input.pitch = rounded(pitch, ANGLE_STEPS);
    input
}

fn takeoff_name(event: &Event) -> Option<&'static str> {
    match event {
        Event::Jumped => Some("jump"),
        Event::DoubleJumped => Some("double_jump"),
        Event::WallJumped => Some("wall_jump"),
        Event::Thrown => Some("jump_pad"),
        _ => None,
    }
}

fn rounded(value: f32, steps: f32) -> f32 {
    // Adding zero turns −0 into 0, which a script would otherwise show.
    (value * steps).round() / steps + 0.0
}

impl<'a> Run<'a> {
    pub fn new(rules: Rules<'a>, stepper: &'a Stepper, state: State) -> Self {
        Self {
            rules,
            stepper,
            state,
            bounds: Bounds::around([state.position]),
            recording: Vec::new(),
            is_recording: false,
        }
    }

    /// The same run, keeping each tick from now on.
    pub fn recorded(self) -> Self {
        Self {
            is_recording: true,
            ..self
        }
    }

    /// Plays something, and keeps it only if it works. `trial` sees only its own recording.
    pub fn attempt<T>(&mut self, trial: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut fork = Self {
            recording: Vec::new(),
            ..*self
        };
        let outcome = trial(&mut fork);
        // A failure depends on where it went, too.
        self.bounds = fork.bounds;
        let outcome = outcome?;
        self.state = fork.state;
        self.recording.append(&mut fork.recording);
        Some(outcome)
    }

    /// Plays one tick. It fails if that would respawn the character.
    pub fn tick(&mut self, input: Input) -> Option<()> {
        let Rules { profile, world, .. } = self.rules;
        let (state, events) = self.stepper.step(&self.state, &input, profile, world);
        self.state = state;
        self.bounds = self.bounds.union(Bounds::around([state.position]));
        if self.is_recording {
            let takeoff = events.iter().find_map(takeoff_name);
            self.recording.push(Frame {
                input,
                state,
                takeoff,
            });
        }
        if events.iter().any(Event::is_fatal) {
            return None;
        }
        Some(())
    }

    /// Lets go of everything until the character is at rest on the ground.
    pub fn halt(&mut self) -> Option<()> {
        for _ in 0..HALT_TICKS {
            if self.state.is_grounded() && self.state.velocity.length() < REST_SPEED {
                return Some(());
            }
            self.idle()?;
        }
        None
    }

    /// Plays a tick of no input.
    pub fn idle(&mut self) -> Option<()> {
        self.tick(Input::new(Vec2::ZERO, self.state.facing.round(), []))
    }

    /// Runs straight at a goal.
    pub fn walk_to(&mut self, goal: Vec3, gait: Gait) -> Option<()> {
        self.walk_until(goal, gait, |_| false)
    }

    /// The same, but it also ends at the first state that `is_done` accepts.
    pub fn walk_until(
        &mut self,
        goal: Vec3,
        gait: Gait,
        is_done: impl Fn(&State) -> bool,
    ) -> Option<()> {
        let profile = self.rules.profile;
        let lowest = self.state.position.y.min(goal.y) - FALLEN;
        let length = flat(goal - self.state.position).length();
        let seconds = EXTRA_SECONDS + TIME_ALLOWANCE * length / self.top_speed(gait.ducks);
        let mut nearest = f32::MAX;
        let mut stuck_ticks = 0;
        for _ in 0..(seconds / TICK_SECONDS) as u32 {
            if is_done(&self.state) {
                return Some(());
            }
            let feet = self.state.position;
            let speed = flat(self.state.velocity).length();
            let (direction, distance) = flat(goal - feet).normalize_and_length();
            if distance <= ARRIVED.max(speed * TICK_SECONDS)
                && (goal.y - feet.y).abs() <= profile.body.step_height
                && self.state.is_grounded()
            {
                return Some(());
            }
            if distance > nearest - MIN_PROGRESS && speed < profile.walk.crouch_speed / 2.0 {
                stuck_ticks += 1;
            } else {
                stuck_ticks = 0;
            }
            if stuck_ticks >= STUCK_TICKS || feet.y <= lowest {
                return None;
            }
            nearest = nearest.min(distance);
            self.tick(self.walking_input(direction, distance, gait))?;
        }
        None
    }

    fn top_speed(&self, crouched: bool) -> f32 {
        let walk = &self.rules.profile.walk;
        if crouched {
            walk.crouch_speed
        } else {
            walk.sprint_speed
        }
    }

    /// The input toward a goal that is `distance` metres away in a level unit `direction`.
    pub fn walking_input(&self, direction: Vec3, distance: f32, gait: Gait) -> Input {
        let Pace { speed, ducks } = gait.pace(&self.state, direction, distance, self.rules);
        let effort = (speed / self.top_speed(ducks || self.state.crouched)).min(1.0);
        let mut input = input(direction, direction * effort, [Button::Sprint]);
        input.held.set(Button::Crouch, ducks);
        input
    }
}
