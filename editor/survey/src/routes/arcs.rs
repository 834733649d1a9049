//! The jumps that an edge or a wall offers, played with the real movement.

use glam::{Quat, Vec3};
use parapet_runtime::math::{bisect, flat};
use parapet_runtime::movement::{Button, Mode, State, Stepper, TICK_RATE};
use parapet_runtime::profile::Profile;
use parapet_runtime::rules::Rules;
use parapet_runtime::world::Hit;

use super::run::{Run, input};

/// A floor point is at an edge if the floor ends within this many metres.
const NEAR_EDGE: f32 = 1.0;
/// The edge is looked for in this many directions.
const EDGE_DIRECTIONS: u32 = 72;
/// It is found to within this many metres.
const EDGE_PRECISION: f32 = 0.01;
/// An arc ends after this many ticks.
const MAX_TICKS: u64 = 4 * TICK_RATE as u64;
/// It also ends this many metres below its start.
const MAX_DROP: f32 = 12.0;
/// A further move is made once the character falls at this share of the speed of a jump, which is
/// a little before it is back at the height that it left.
const FURTHER_MOVE_SHARE: f32 = 0.8;
/// A late wall jump is made as the run ends, or after this many ticks.
const LATEST_WALL_JUMP: u64 = TICK_RATE as u64;
/// It is shown only if that is after this many ticks, since it would look like the early one.
const EARLIEST_LATE_WALL_JUMP: u64 = 15;

/// A place to leap from, and the way to go.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Takeoff {
    feet: Vec3,
    direction: Vec3,
    is_wall: bool,
}

/// One leap from a [`Takeoff`].
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct JumpArc {
    /// What it is, such as "Double jump".
    pub name: &'static str,
    /// The character on each tick.
    pub states: Vec<State>,
    /// Whether it ends on a floor, and not in a fall or a hazard.
    pub lands: bool,
}

/// What the character does in an arc, besides sprinting on.
#[derive(Clone, Copy)]
enum Moves {
    None,
    Jump,
    DoubleJump,
    /// Every jump that it has, and then a dash.
    JumpsAndDash,
    WallJump {
        at_tick: u64,
    },
}

impl Moves {
    fn button(self, state: &State, profile: &Profile) -> Option<Button> {
        let jump_speed = profile.jump.speed_for(profile.jump.apex);
        let is_due = matches!(state.mode, Mode::Fall)
            && state.velocity.y <= -jump_speed * FURTHER_MOVE_SHARE;
        let can_double_jump = profile.jump.double_jump && !state.double_jump_spent;
        match self {
            Self::Jump | Self::DoubleJump | Self::JumpsAndDash if state.tick == 0 => {
                Some(Button::Jump)
            }
            Self::DoubleJump | Self::JumpsAndDash if is_due && can_double_jump => {
                Some(Button::Jump)
            }
            Self::JumpsAndDash if is_due => Some(Button::Dash),
            Self::WallJump { at_tick } if state.tick == at_tick && is_wall_running(state) => {
                Some(Button::Jump)
            }
            _ => None,
        }
    }
}

fn is_wall_running(state: &State) -> bool {
    matches!(state.mode, Mode::WallRun(_))
}

/// Whether the floor has dropped away `distance` metres from a point of it, with nothing between.
fn is_drop(rules: Rules, floor: Vec3, direction: Vec3, distance: f32) -> bool {
    let body = &rules.profile.body;
    let above = floor + Vec3::Y * body.crouch_height;
    // A floor that slopes down by one in two is no drop.
    let depth = body.crouch_height + body.step_height + distance / 2.0;
    rules.world.ray(above, direction, distance).is_none()
        && rules
            .world
            .ray(above + direction * distance, Vec3::NEG_Y, depth)
            .is_none()
}

impl Takeoff {
    /// The takeoff at a point, if that is on a runnable wall or near an edge. A run goes as near to
    /// `heading` as it can.
    pub fn at(rules: Rules, hit: &Hit, heading: Vec3) -> Option<Self> {
        if rules.profile.body.is_floor(hit.normal.y) {
            return Self::at_edge(rules, hit.point);
        }
        let spot = rules.wall_run(hit).ok()?;
        let along = Vec3::Y.cross(spot.out);
        Some(Self {
            feet: spot.stance,
            direction: along * along.dot(heading).signum(),
            is_wall: true,
        })
    }

    /// It goes in the mean of the directions in which the floor drops away.
    fn at_edge(rules: Rules, floor: Vec3) -> Option<Self> {
        let degrees_apart = 360.0 / EDGE_DIRECTIONS as f32;
        let direction = (0..EDGE_DIRECTIONS)
            .map(|turn| Quat::from_rotation_y((turn as f32 * degrees_apart).to_radians()) * Vec3::Z)
            .filter(|direction| is_drop(rules, floor, *direction, NEAR_EDGE))
            .sum::<Vec3>()
            .try_normalize()?;
        let to_edge = bisect(0.0, NEAR_EDGE, EDGE_PRECISION, |distance| {
            !is_drop(rules, floor, direction, distance)
        });
        Some(Self {
            feet: floor + direction * to_edge,
            direction,
            is_wall: false,
        })
    }

    /// The leaps from it at a sprint, in a world that may have changed since.
    pub fn arcs(&self, rules: Rules) -> Vec<JumpArc> {
        if self.is_wall {
            self.arcs_from_wall(rules)
        } else {
            self.arcs_from_edge(rules)
        }
    }

    fn arcs_from_wall(&self, rules: Rules) -> Vec<JumpArc> {
        let run = self.play(rules, "Run", Moves::None);
        let ticks_on_wall = run
            .states
            .iter()
            .take_while(|it| is_wall_running(it))
            .count();
        let late = (ticks_on_wall as u64)
            .saturating_sub(1)
            .min(LATEST_WALL_JUMP);
        let mut arcs = vec![run];
        if rules.profile.jump.enabled {
            arcs.push(self.play(rules, "Wall jump", Moves::WallJump { at_tick: 1 }));
            if late > EARLIEST_LATE_WALL_JUMP {
                arcs.push(self.play(rules, "Late wall jump", Moves::WallJump { at_tick: late }));
            }
        }
        arcs
    }

    fn arcs_from_edge(&self, rules: Rules) -> Vec<JumpArc> {
        let profile = rules.profile;
        if !profile.jump.enabled {
            return Vec::new();
        }
        let mut arcs = vec![self.play(rules, "Jump", Moves::Jump)];
        if profile.jump.double_jump {
            arcs.push(self.play(rules, "Double jump", Moves::DoubleJump));
        }
        if profile.dash.enabled {
            arcs.push(self.play(rules, "With a dash", Moves::JumpsAndDash));
        }
        // One that lands before its further move is the same leap again.
        arcs.dedup_by_key(|arc| arc.states.len());
        arcs
    }

    fn play(&self, rules: Rules, name: &'static str, moves: Moves) -> JumpArc {
        let profile = rules.profile;
        let mut state = State::new(self.feet, 0.0);
        state.velocity = self.direction * profile.walk.sprint_speed;
        if self.is_wall {
            state.velocity.y += profile.wall_run.max_rise;
        }
        let built_in = Stepper::default();
        let mut run = Run::new(rules, &built_in, state).recorded();
        let mut lands = false;
        while !lands && run.state.tick < MAX_TICKS && run.state.position.y > self.feet.y - MAX_DROP
        {
            let onward = flat(run.state.velocity)
                .try_normalize()
                .unwrap_or(self.direction);
            let mut input = input(onward, onward, [Button::Sprint, Button::WallRun]);
            if let Some(button) = moves.button(&run.state, profile) {
                input.held.set(button, true);
            }
            if run.tick(input).is_none() {
                break;
            }
            lands = run.state.is_grounded();
        }
        JumpArc {
            name,
            states: run.recording.iter().map(|frame| frame.state).collect(),
            lands,
        }
    }
}
