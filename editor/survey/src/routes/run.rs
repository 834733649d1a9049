//! A character under test, and how it walks.

use glam::{Vec2, Vec3};
use parapet_runtime::math::{flat, yaw_of};
use parapet_runtime::movement::{Button, Event, Input, Mode, State, TICK_RATE, TICK_SECONDS, step};
use parapet_runtime::rules::Rules;
use parapet_runtime::world::Bounds;

/// A walk has arrived within this many metres of its goal.
const ARRIVED: f32 = 0.12;
/// A slow walk that gains less than this many metres on each of so many ticks is stuck.
const STUCK: (f32, u32) = (0.002, 4);
/// A walk has gone wrong this many metres below both of its ends.
const FALLEN: f32 = 1.0;
/// Braking is planned with this share of what the legs can do.
const CAUTION: f32 = 0.7;

pub(super) struct Run<'a> {
    pub rules: Rules<'a>,
    pub state: State,
    /// Around everywhere that the feet have been.
    pub bounds: Bounds,
    /// Each input with the state after it, if they are kept.
    pub log: Option<Vec<(Input, State)>>,
}

/// How a walk is made.
#[derive(Clone, Copy)]
pub(super) struct Gait {
    /// Whether it looks out for what it must duck under.
    pub ducks: bool,
    /// Whether it slows down for its goal.
    pub stops: bool,
}

/// Input that looks one way and asks to go another. It is rounded, so that a script has few steps.
pub(super) fn input(look: Vec3, wish: Vec3, held: impl IntoIterator<Item = Button>) -> Input {
    let round = |value: f32, steps: f32| (value * steps).round() / steps + 0.0;
    let mut input = Input::new(Vec2::Y, round(yaw_of(look), 2.0), held);
    let forward = input.wish();
    input.movement = Vec2::new(wish.dot(forward.cross(Vec3::Y)), wish.dot(forward))
        .map(|part| round(part, 16.0));
    input.pitch = round(look.y.atan2(flat(look).length()).to_degrees(), 2.0);
    input
}

impl<'a> Run<'a> {
    pub fn new(rules: Rules<'a>, feet: Vec3) -> Self {
        Self {
            rules,
            state: State::new(feet, 0.0),
            bounds: Bounds::around([feet]),
            log: None,
        }
    }

    pub fn logged(rules: Rules<'a>, state: State) -> Self {
        Self {
            state,
            log: Some(Vec::new()),
            ..Self::new(rules, state.position)
        }
    }

    /// Plays one tick. Gives `None` if that would respawn the character.
    pub fn tick(&mut self, input: Input) -> Option<()> {
        let (state, events) = step(&self.state, &input, self.rules.profile, self.rules.world);
        (self.state, self.bounds) = (state, self.bounds.union(Bounds::around([state.position])));
        self.log.iter_mut().for_each(|log| log.push((input, state)));
        (!events.iter().any(Event::is_fatal)).then_some(())
    }

    /// Lets go of everything until the body is at rest on the ground.
    pub fn halt(&mut self) -> Option<()> {
        for _ in 0..10 * TICK_RATE {
            if self.state.is_grounded() && self.state.velocity.length() < 0.1 {
                return Some(());
            }
            self.tick(Input::new(Vec2::ZERO, self.state.facing.round(), []))?;
        }
        None
    }

    /// Runs straight at a goal.
    pub fn walk_to(&mut self, goal: Vec3, gait: Gait) -> Option<()> {
        let (walk, body) = (&self.rules.profile.walk, &self.rules.profile.body);
        let (lowest, length) = (
            self.state.position.y.min(goal.y) - FALLEN,
            flat(goal - self.state.position).length(),
        );
        let seconds = 0.6
            + 1.5 * length
                / if gait.ducks {
                    walk.crouch_speed
                } else {
                    walk.sprint_speed
                };
        let (mut nearest, mut stuck) = (f32::MAX, 0);
        for _ in 0..(seconds / TICK_SECONDS) as u32 {
            let (feet, speed) = (self.state.position, flat(self.state.velocity).length());
            let (way, distance) = flat(goal - feet).normalize_and_length();
            if distance <= ARRIVED.max(speed * TICK_SECONDS)
                && (goal.y - feet.y).abs() <= body.step_height
                && self.state.is_grounded()
            {
                return Some(());
            }
            stuck = if distance > nearest - STUCK.0 && speed < walk.crouch_speed / 2.0 {
                stuck + 1
            } else {
                0
            };
            (stuck < STUCK.1 && feet.y > lowest).then_some(())?;
            nearest = nearest.min(distance);
            let wanted = if gait.stops {
                (2.0 * CAUTION * walk.acceleration * distance).sqrt()
            } else {
                f32::MAX
            };
            let would_overshoot = matches!(self.state.mode, Mode::Slide) && speed > wanted;
            let ducks = gait.ducks
                && !would_overshoot
                && self
                    .is_low(feet + way * (body.radius + speed * 2.0 * TICK_SECONDS).min(distance));
            let top = if ducks || self.state.crouched {
                walk.crouch_speed
            } else {
                walk.sprint_speed
            };
            self.tick(input(
                way,
                way * (wanted / top).min(1.0),
                ducks
                    .then_some(Button::Crouch)
                    .into_iter()
                    .chain([Button::Sprint]),
            ))?;
        }
        None
    }

    /// Whether something is in the way of the standing body's head.
    fn is_low(&self, feet: Vec3) -> bool {
        let body = &self.rules.profile.body;
        !self.rules.world.has_room(
            feet + Vec3::Y * (body.height - body.crouch_height),
            body,
            true,
        )
    }
}
