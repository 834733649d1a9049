//! Flying a plan: on each tick, the input that a skilled player would give to get to the goal.

use glam::Vec3;
use parapet_runtime::level::Tag;
use parapet_runtime::math::flat;
use parapet_runtime::movement::{Button, Input, Mode, State, TICK_RATE, TICK_SECONDS, hook_target};
use parapet_runtime::profile::Profile;
use parapet_runtime::rules::Rules;
use parapet_runtime::world::Hit;

use super::ballistics::{Flight, hands};
use super::plans::{Aid, Plan, is_on_the_way};
use super::run::{Run, input};

/// A leap is given up after this many seconds, or this many metres below its goal.
const PATIENCE: (u32, f32) = (10, 7.0);
/// The velocity is left alone within this many metres a second of what it should be.
const STEADY: f32 = 0.6;
/// Within this many metres of the goal, the input points at it so that the hands catch.
const CLOSE: f32 = 1.5;
/// On the way to a wall or a hook, the double jump is kept until the body falls at this many metres a second.
const DESPERATE: f32 = 6.0;
/// A swing is let go once it climbs at this slope.
const RELEASE: f32 = 0.7;

struct Pilot<'a> {
    rules: Rules<'a>,
    profile: &'a Profile,
    /// The direction to the goal at the start.
    course: Vec3,
    plan: Plan,
    goal: Vec3,
    hooks: &'a [Vec3],
    /// Whether the leap has begun in earnest, so that the next ground is its end.
    committed: bool,
    /// Whether the wall or the hook has been met.
    aided: bool,
    last_hook: Option<Vec3>,
    /// The state and the input of the tick before, and for how many ticks the mode has lasted.
    last: (State, Input),
    age: u32,
}

/// Backs away from a leap, as far as it takes to reach a sprint or until the floor ends.
pub(super) fn back_up(run: &mut Run, goal: Vec3, plan: Plan) -> Option<()> {
    let (walk, start) = (&run.rules.profile.walk, run.state.position);
    let (away, length) = (
        flat(start - first_aim(plan, goal)).normalize_or_zero(),
        0.5 * walk.sprint_speed.powi(2) / walk.acceleration,
    );
    let lead = if let Aid::Hook(Some(ticks)) = plan.aid {
        f32::from(ticks) * TICK_SECONDS * walk.sprint_speed
    } else {
        0.0
    };
    for _ in 0..((length + lead) / walk.speed / TICK_SECONDS) as u32 + 6 {
        let behind = run.state.position
            + away * (run.rules.profile.body.radius + 0.1)
            + Vec3::Y * run.rules.profile.body.step_height;
        let floor = run.rules.world.ray(
            behind,
            Vec3::NEG_Y,
            3.0 * run.rules.profile.body.step_height,
        );
        if floor.is_none_or(|floor| is_deadly(run.rules, &floor)) {
            break;
        }
        run.tick(input(-away, away, []))?;
    }
    Some(())
}

fn is_deadly(rules: Rules, floor: &Hit) -> bool {
    floor.tags.has(Tag::Hazard) || rules.world.is_in_hazard(floor.point, &rules.profile.body)
}

fn first_aim(plan: Plan, goal: Vec3) -> Vec3 {
    if let Aid::Wall(aim) = plan.aid {
        aim.as_vec3() / 100.0
    } else {
        goal
    }
}

/// Plays until the feet are on the ground again, wherever that is.
pub(super) fn fly(run: &mut Run, goal: Vec3, plan: Plan, hooks: &[Vec3]) -> Option<()> {
    let (start, last) = (run.state.position, (run.state, Input::default()));
    let mut pilot = Pilot {
        rules: run.rules,
        profile: run.rules.profile,
        course: flat(goal - start).normalize_or(Vec3::NEG_Z),
        plan,
        goal,
        hooks,
        committed: false,
        aided: false,
        last_hook: None,
        last,
        age: 0,
    };
    for _ in 0..PATIENCE.0 * TICK_RATE {
        let state = run.state;
        pilot.age = if state.mode.name() == pilot.last.0.mode.name() {
            pilot.age + 1
        } else {
            0
        };
        pilot.committed |=
            state.position.y < start.y - pilot.profile.body.step_height && !state.is_grounded();
        (state.position.y > goal.y.min(start.y) - PATIENCE.1).then_some(())?;
        let next = match state.mode {
            Mode::Walk | Mode::Slide if pilot.committed => return Some(()),
            Mode::Walk | Mode::Slide => pilot.throw(run).or_else(|| pilot.run_up(&state))?,
            Mode::Fall => pilot.throw(run).or_else(|| pilot.in_the_air(&state))?,
            Mode::WallRun(_) => pilot.on_the_wall(&state),
            Mode::Grapple(rope) => pilot.swing(&state, rope.anchor),
            _ => {
                pilot.committed = true;
                pilot.press(pilot.way(&state).0, None)
            }
        };
        pilot.committed |= next.held.has(Button::Jump) || next.held.has(Button::Grapple);
        pilot.last = (state, next);
        run.tick(next)?;
    }
    None
}

impl Pilot<'_> {
    fn way(&self, state: &State) -> (Vec3, f32) {
        flat(self.goal - state.position).normalize_and_length()
    }

    fn awaits_aid(&self) -> bool {
        self.plan.aid != Aid::None && !self.aided
    }

    fn flight(&self, state: &State) -> Flight {
        Flight {
            rise: state.velocity.y,
            speed: flat(state.velocity).length(),
            above: state.position.y - self.goal.y
                + if self.plan.climb {
                    hands(self.profile)
                } else {
                    0.0
                },
            double_jump: self.plan.double_jump && !state.double_jump_spent,
            dash: self.plan.dash && !state.air_dash_spent,
        }
    }

    /// The flight with no further move, and without the hands.
    fn coasting(&self, state: &State) -> Flight {
        Flight {
            above: state.position.y - self.goal.y,
            ..self.flight(state).bare()
        }
    }

    /// Sprints, and taps a button unless it is still down.
    fn press(&self, wish: Vec3, button: Option<Button>) -> Input {
        let always = [
            Some(Button::Sprint),
            self.profile
                .wall_run
                .needs_button
                .then_some(Button::WallRun),
        ];
        let held = always
            .into_iter()
            .chain([button.filter(|button| !self.last.1.held.has(*button))])
            .flatten();
        input(
            wish.try_normalize().unwrap_or(self.way(&self.last.0).0),
            wish,
            held,
        )
    }

    /// Gives up if it is stuck, or has run past its goal.
    fn run_up(&self, state: &State) -> Option<Input> {
        let ((way, distance), speed) = (self.way(state), flat(state.velocity).length());
        // A goal that is under the lip is passed before the floor ends.
        if self.goal.y < state.position.y - self.profile.body.step_height
            && distance < CLOSE
            && self.plan.aid == Aid::None
        {
            // It creeps over, since any speed would carry it to the far lip of a shaft.
            let step = self.profile.body.step_height;
            let has_floor = self
                .rules
                .world
                .ray(
                    state.position + (self.course + Vec3::Y) * step / 2.0,
                    Vec3::NEG_Y,
                    step,
                )
                .is_some();
            return (self.age < 2 * TICK_RATE).then(|| {
                input(
                    self.course,
                    self.course * if has_floor { 0.5 } else { 0.125 },
                    [],
                )
            });
        }
        let heading = flat(first_aim(self.plan, self.goal) - state.position).normalize_or(way);
        let (body, ahead) = (
            &self.profile.body,
            state.position
                + state.velocity * 2.0 * TICK_SECONDS
                + heading * self.profile.body.radius / 2.0,
        );
        let floor = self.rules.world.ray(
            ahead + Vec3::Y * body.step_height,
            Vec3::NEG_Y,
            2.0 * body.step_height,
        );
        let is_brink = floor.is_some_and(|floor| is_deadly(self.rules, &floor))
            || self.rules.world.is_in_hazard(ahead, body);
        let blocked = self.age > 2
            && speed < 0.5 * self.profile.walk.sprint_speed
            && (state.velocity - self.last.0.velocity).dot(heading) < 0.01;
        let rise = self.profile.jump.speed_for(self.profile.jump.apex);
        let range = match self.goal.y - state.position.y < self.profile.jump.apex {
            true => Flight {
                rise,
                ..self.coasting(state)
            }
            .range(self.profile),
            false => {
                0.6 * Flight {
                    rise,
                    dash: false,
                    ..self.flight(state)
                }
                .range(self.profile)
            }
        };
        let is_time = match self.plan.aid {
            Aid::None => {
                self.plan.eager
                    || (range >= distance
                        && self.goal.y > state.position.y - self.profile.body.step_height)
            }
            Aid::Wall(_) => {
                flat(first_aim(self.plan, self.goal) - state.position).length() < 0.25 * speed
            }
            Aid::Hook(lead) => lead.is_some_and(|ticks| {
                let eye = state.eye(self.profile)
                    + state.velocity * f32::from(ticks) * TICK_SECONDS
                    + Vec3::Y * self.profile.jump.apex / 2.0;
                self.hooks_from(state, eye).next().is_some()
            }),
        };
        let jumps = self.plan.jump && (is_time || blocked || is_brink);
        (jumps || !(blocked || distance < speed * TICK_SECONDS))
            .then(|| self.press(heading, jumps.then_some(Button::Jump)))
    }

    /// Gives up once nothing can help.
    fn in_the_air(&mut self, state: &State) -> Option<Input> {
        let ((way, distance), flight, profile) =
            (self.way(state), self.flight(state), self.profile);
        let has_left_wall =
            matches!(self.last.0.mode, Mode::WallRun(_)) && !self.last.1.held.has(Button::Jump);
        if self.plan.jump
            && (!self.committed || has_left_wall)
            && self.coasting(state).range(profile) < distance
        {
            // The jump still works for a moment after the edge, and that is distance for free.
            let waits = !has_left_wall
                && (self.age + 2) as f32 * TICK_SECONDS < profile.jump.coyote_time
                && (self.plan.aid.is_hook() || (!self.plan.eager && self.plan.aid == Aid::None));
            return Some(self.press(
                flat(state.velocity).normalize_or(way),
                (!waits).then_some(Button::Jump),
            ));
        }
        if self.plan.aid != Aid::None
            && (self.awaits_aid() || 1.15 * flight.range(profile) < distance)
        {
            let lift =
                (flight.double_jump && state.velocity.y < -DESPERATE).then_some(Button::Jump);
            return Some(self.press(
                if self.plan.aid.is_hook() {
                    way
                } else {
                    Vec3::ZERO
                },
                lift,
            ));
        }
        let (coasting, soars) = (
            self.coasting(state),
            self.plan.eager && self.plan.aid == Aid::None,
        );
        if let Some(seconds) = coasting
            .seconds(profile)
            .filter(|_| coasting.range(profile) >= distance && !(soars && flight.double_jump))
        {
            let change = way * distance / seconds.max(TICK_SECONDS) - flat(state.velocity);
            let is_below = state.position.y < self.goal.y && distance < CLOSE;
            // On the way down a shaft, pushing at a wall would catch its lip.
            let is_sinking = state.position.y > self.goal.y + CLOSE
                && distance < CLOSE
                && coasting.speed < profile.walk.speed / 2.0;
            let wish = if is_below || change.length() < STEADY {
                way
            } else {
                change.normalize()
            };
            return Some(self.press(if is_sinking { Vec3::ZERO } else { wish }, None));
        }
        let switch = flight.switch_speed(profile);
        let is_due = state.velocity.y <= -if soars { 0.0 } else { switch.unwrap_or(0.0) }
            || self.comes_down_soon(state);
        let next = [
            flight.double_jump.then_some(Button::Jump),
            (flight.dash && distance > CLOSE).then_some(Button::Dash),
        ];
        let next = next.into_iter().flatten().next().filter(|_| is_due);
        (switch.is_some()
            || state.position.y > self.goal.y - hands(profile) - profile.body.height
            || state.velocity.y > 0.0)
            .then_some(())?;
        let drift = flat(state.velocity).reject_from_normalized(way);
        let corrects = drift.length() > STEADY
            && distance > CLOSE
            && next.is_none()
            && flight.speed > profile.walk.speed;
        Some(self.press(if corrects { -drift.normalize() } else { way }, next))
    }

    /// Whether a floor or a hazard is about to end the flight. A double jump must come before the time in which it would be buffered.
    fn comes_down_soon(&self, state: &State) -> bool {
        let seconds = self.profile.jump.buffer_time + 4.0 * TICK_SECONDS;
        let path = (state.velocity - Vec3::Y * self.profile.jump.gravity * seconds / 2.0) * seconds;
        let hit = || {
            self.rules
                .world
                .ray(state.position, path.normalize(), path.length())
        };
        state.velocity.y < 0.0
            && (self
                .rules
                .world
                .is_in_hazard(state.position + path / 2.0, &self.profile.body)
                || hit().is_some_and(|hit| self.profile.body.is_floor(hit.normal.y)))
    }

    fn on_the_wall(&mut self, state: &State) -> Input {
        (self.committed, self.aided) = (true, true);
        let ((way, distance), settings) = (self.way(state), &self.profile.wall_run);
        let after = Flight {
            rise: settings.jump_up,
            double_jump: self.plan.double_jump,
            dash: self.plan.dash,
            ..self.flight(state)
        };
        let sink = if self.plan.eager {
            0.0
        } else {
            after
                .switch_speed(self.profile)
                .unwrap_or(0.0)
                .min(0.9 * settings.max_sink)
        };
        let is_enough = Flight {
            rise: settings.jump_up,
            ..self.coasting(state)
        }
        .range(self.profile)
            > distance + CLOSE;
        let is_passing = flat(state.velocity).normalize_or_zero().dot(way) < 0.5;
        let leaves =
            self.plan.jump && self.age > 3 && (state.velocity.y < -sink || is_enough || is_passing);
        self.press(way, leaves.then_some(Button::Jump))
    }

    /// The hooks on the way that are in reach of an eye.
    fn hooks_from(&self, state: &State, eye: Vec3) -> impl Iterator<Item = &Vec3> {
        let near = self
            .hooks
            .iter()
            .filter(move |hook| hook.distance(eye) <= self.profile.grapple.range());
        near.filter(|hook| is_on_the_way(self.profile, **hook, state.position, self.goal))
    }

    /// Throws the hook, if the plan has one and it would hold somewhere new.
    fn throw(&mut self, run: &Run) -> Option<Input> {
        let (state, settings, (way, distance)) =
            (&run.state, &self.profile.grapple, self.way(&run.state));
        let is_ready = matches!(self.plan.aid, Aid::Hook(lead) if settings.zip || (self.committed && (lead.is_some() || state.velocity.y < 0.0)));
        let is_needed = self.awaits_aid() || self.flight(state).range(self.profile) < distance;
        (is_ready && is_needed && !self.last.1.held.has(Button::Grapple)).then_some(())?;
        let eye = state.eye(self.profile);
        let usable = self.hooks_from(state, eye);
        let usable = usable.filter(|hook| {
            self.last_hook
                .is_none_or(|last| flat(**hook - last).dot(way) > CLOSE)
        });
        let holds = |hook: &&Vec3| {
            hook_target(
                state,
                &input(**hook - eye, way, []),
                self.profile,
                run.rules.world,
            )
            .is_some()
        };
        let worth = |hook: &&Vec3| hook.dot(way + Vec3::Y);
        let hook = *usable
            .filter(holds)
            .max_by(|a, b| worth(a).total_cmp(&worth(b)))?;
        (self.aided, self.last_hook) = (true, Some(hook));
        Some(input(hook - eye, way, [Button::Grapple, Button::Sprint]))
    }

    fn swing(&self, state: &State, anchor: Vec3) -> Input {
        let ((way, distance), onward) = (self.way(state), state.velocity.dot(self.way(state).0));
        let is_past = (state.position - anchor).dot(way) > 0.0;
        let is_spent = (is_past && state.velocity.y > RELEASE * onward)
            || (self.age > TICK_RATE / 2 && onward < STEADY && state.velocity.y < STEADY);
        let is_enough = onward > 0.0
            && Flight {
                speed: onward,
                ..self.coasting(state)
            }
            .range(self.profile)
                > distance;
        // Reeling in gains speed for as long as it lasts, even if that takes the body round again.
        let settings = &self.profile.grapple;
        let gains = self.plan.eager
            && self.age as f32 * TICK_SECONDS < settings.reach / settings.reel_speed + 1.0;
        let lets_go = (is_spent && !gains) || is_enough || (is_past && state.is_grounded());
        input(
            way,
            way,
            [
                Some(Button::Grapple),
                self.plan.eager.then_some(Button::Reel),
            ]
            .into_iter()
            .flatten()
            .filter(|_| !lets_go),
        )
    }
}
