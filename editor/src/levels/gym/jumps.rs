//! Measuring how far and how high the character jumps, by playing each kind of jump.

use bevy::math::{Vec2, Vec3};
use parapet_runtime::level::Level;
use parapet_runtime::movement::{Button, Input, State, TICK_RATE, step};
use parapet_runtime::profile::Profile;
use parapet_runtime::world::World;

/// A level floor that runs 2 km toward −Z from the origin.
const RUNWAY: &str = "[[block]]\nsize = [40, 1, 4000]\nat = [0, -1, 0]";
/// How long the character sprints before it jumps.
const RUN_UP_TICKS: u32 = 3 * TICK_RATE;
/// A flight that has not ended after this long is measured as it stands.
const MAX_FLIGHT_TICKS: u32 = 60 * TICK_RATE;
/// The character is about to land if, at its present speed, it will be within `LANDING_HEIGHT`
/// metres of the floor in this many ticks.
const LANDING_TICKS: f32 = 2.0;
const LANDING_HEIGHT: f32 = 0.1;

/// A kind of jump that the character has.
pub(super) struct Jump {
    /// What the signs call it.
    pub name: &'static str,
    pub reach: Reach,
    /// Whether it gets ledges of its own. A dash is level, so it goes no higher than a plain jump.
    pub has_own_height: bool,
}

/// How far and how high the feet get from a sprint on level ground, in metres.
pub(super) struct Reach {
    pub distance: f32,
    pub height: f32,
}

/// When a second button is pressed in the air.
#[derive(Clone, Copy)]
enum Timing {
    /// As the fall begins, which gives the most height.
    AtApex,
    /// At the last moment, which usually gives the most distance.
    BeforeLanding,
}

/// A character on the runway.
struct Runway<'a> {
    profile: &'a Profile,
    world: World,
    /// The character at the end of its run-up.
    takeoff: State,
}

/// Each kind of jump that a profile allows.
pub(super) fn measure(profile: &Profile) -> Vec<Jump> {
    if !profile.jump.enabled {
        return Vec::new();
    }
    let runway = Runway::new(profile);
    let mut jumps = vec![Jump {
        name: "jump",
        reach: runway.best_reach(None),
        has_own_height: true,
    }];
    if profile.jump.double_jump {
        jumps.push(Jump {
            name: "double jump",
            reach: runway.best_reach(Some(Button::Jump)),
            has_own_height: true,
        });
    }
    if profile.dash.enabled {
        jumps.push(Jump {
            name: "jump and dash",
            reach: runway.best_reach(Some(Button::Dash)),
            has_own_height: false,
        });
    }
    jumps
}

impl Timing {
    fn is_due(self, state: &State) -> bool {
        let is_falling = state.velocity.y < 0.0;
        match self {
            Self::AtApex => is_falling,
            Self::BeforeLanding => {
                let coming_rise = LANDING_TICKS * state.velocity.y / TICK_RATE as f32;
                is_falling && state.position.y + coming_rise < LANDING_HEIGHT
            }
        }
    }
}

impl<'a> Runway<'a> {
    fn new(profile: &'a Profile) -> Self {
        let level = Level::from_toml("", RUNWAY).unwrap_or_default();
        let mut runway = Self {
            profile,
            world: World::new(&level, profile),
            takeoff: State::new(Vec3::ZERO, 0.0),
        };
        for _ in 0..RUN_UP_TICKS {
            runway.takeoff = runway.sprint(&runway.takeoff, None);
        }
        runway
    }

    /// The best distance and the best height of a jump, with perhaps a second button in the air.
    fn best_reach(&self, second_button: Option<Button>) -> Reach {
        let late = self.fly(second_button, Timing::BeforeLanding);
        let early = self.fly(second_button, Timing::AtApex);
        Reach {
            distance: late.distance.max(early.distance),
            height: late.height.max(early.height),
        }
    }

    fn fly(&self, mut second_button: Option<Button>, timing: Timing) -> Reach {
        let mut state = self.sprint(&self.takeoff, Some(Button::Jump));
        let mut height: f32 = 0.0;
        for _ in 0..MAX_FLIGHT_TICKS {
            if state.is_grounded() {
                break;
            }
            let pressed = second_button.take_if(|_| timing.is_due(&state));
            state = self.sprint(&state, pressed);
            height = height.max(state.position.y);
        }
        Reach {
            distance: self.takeoff.position.z - state.position.z,
            height,
        }
    }

    fn sprint(&self, state: &State, also_held: Option<Button>) -> State {
        sprint_ahead(state, also_held, self.profile, &self.world)
    }
}

/// One tick of sprinting toward −Z.
pub(super) fn sprint_ahead(
    state: &State,
    also_held: Option<Button>,
    profile: &Profile,
    world: &World,
) -> State {
    let held = [Button::Sprint].into_iter().chain(also_held);
    let input = Input::new(Vec2::Y, 0.0, held);
    let (next, _events) = step(state, &input, profile, world);
    next
}
