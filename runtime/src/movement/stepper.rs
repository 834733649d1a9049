//! One tick, in the order that the module's docs give.

use std::fmt;

use glam::Vec3;

use super::{
    Button, CustomMode, CustomModes, Events, Input, Mode, Probe, State, TICK_RATE, Tick, modes,
};
use crate::profile::Profile;
use crate::rules::Rules;
use crate::world::World;

/// Plays one tick of the built-in modes at [`TICK_RATE`].
pub fn step(state: &State, input: &Input, profile: &Profile, world: &World) -> (State, Events) {
    Stepper::default().step(state, input, profile, world)
}

/// A [`step`] with a game's own modes.
///
/// A clone is cheap, and shares the modes. Give one to each thing that plays the character: the
/// plugin's `Simulation`, the network's `Arena`, and a route search.
#[derive(Clone)]
pub struct Stepper {
    rate: u32,
    modes: CustomModes,
}

impl Default for Stepper {
    fn default() -> Self {
        Self::at_rate(TICK_RATE)
    }
}

impl fmt::Debug for Stepper {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Stepper")
            .field("rate", &self.rate)
            .field("modes", &self.mode_names())
            .finish()
    }
}

impl Stepper {
    /// Steps at this many ticks a second, from 10 to 1000. Tests use it to show that no mode
    /// depends on the rate.
    #[doc(hidden)]
    pub fn at_rate(rate: u32) -> Self {
        Self {
            rate: rate.clamp(10, 1000),
            modes: CustomModes::default(),
        }
    }

    /// Ticks a second.
    #[doc(hidden)]
    pub fn rate(&self) -> u32 {
        self.rate
    }

    /// Adds a mode. Where two could start, the one that was added first does.
    pub fn add_mode(&mut self, mode: impl CustomMode) {
        self.modes.add(mode);
    }

    /// The same stepper with one more mode.
    #[must_use]
    pub fn with_mode(mut self, mode: impl CustomMode) -> Self {
        self.add_mode(mode);
        self
    }

    /// The modes that have been added, in order.
    #[doc(hidden)]
    pub fn modes(&self) -> impl Iterator<Item = &dyn CustomMode> {
        self.modes.iter()
    }

    /// The names of the modes that have been added, in order. Two ends of a connection that give
    /// different names will not agree.
    pub fn mode_names(&self) -> Vec<&'static str> {
        self.modes().map(CustomMode::name).collect()
    }

    /// Gives a deserialized state the name of the game's own mode that it is in, if it is in one.
    ///
    /// Stepping does this too, so it is only needed to read [`Mode::name`] before that. Returns
    /// false if this stepper lacks the mode. The next step would then end it.
    pub fn resolve(&self, state: &mut State) -> bool {
        match &mut state.mode {
            Mode::Custom(custom) => self.modes.resolve(custom),
            _ => true,
        }
    }

    /// Plays one tick.
    pub fn step(
        &self,
        state: &State,
        input: &Input,
        profile: &Profile,
        world: &World,
    ) -> (State, Events) {
        let tick = Tick::new(*state, input.sane(), Rules::new(world, profile), self.rate);
        self.run(tick)
    }

    /// Plays one tick, and appends each ray and sweep that it casts to `probes`.
    #[doc(hidden)]
    pub fn step_traced(
        &self,
        state: &State,
        input: &Input,
        profile: &Profile,
        world: &World,
        probes: &mut Vec<Probe>,
    ) -> (State, Events) {
        let mut tick = Tick::new(*state, input.sane(), Rules::new(world, profile), self.rate);
        tick.probes = Some(probes);
        self.run(tick)
    }

    fn run(&self, mut tick: Tick) -> (State, Events) {
        let start = tick.state.position;
        self.resolve(&mut tick.state);
        prepare(&mut tick);
        modes::play(&mut tick, &self.modes);
        touch_hazard_volumes(&mut tick, start);
        if tick.state.is_grounded() {
            tick.state.restore_air_moves();
            // One tick more, since the timers run before a jump is next tried.
            tick.state.coyote = tick.profile.jump.coyote_time + tick.seconds;
            tick.state.last_wall = None;
        }
        (tick.state, tick.events)
    }
}

fn prepare(tick: &mut Tick) {
    tick.state.run_timers(tick.seconds);
    if tick.pressed(Button::Jump) {
        tick.state.jump_buffer = tick.profile.jump.buffer_time + tick.seconds;
    }
    tick.prefetch_geometry();
    tick.ride_platform();
    // Being carried into something is nothing to bounce off.
    tick.impact = None;
    tick.depenetrate();
    // A new or teleported character doesn't yet know whether it stands.
    if matches!(tick.state.mode, Mode::Walk) && !tick.state.is_grounded() {
        tick.walk_or_fall();
    }
    if let Some(velocity) = tick.state.launch.take() {
        launch(tick, velocity);
    }
}

fn launch(tick: &mut Tick, velocity: Vec3) {
    // First, since the end of a mode may set a velocity of its own.
    tick.switch(Mode::Fall);
    tick.state.velocity = velocity.clamp_length_max(tick.profile.jump.max_speed);
    tick.state.coyote = 0.0;
    tick.leave_ground();
}

/// Reports a hazard marker that the capsule has touched on its way from `start`.
fn touch_hazard_volumes(tick: &mut Tick, start: Vec3) {
    let path = [start, tick.state.position];
    let body = &tick.profile.body;
    let mut hazards = tick.world.hazards().iter();
    if hazards.any(|hazard| hazard.is_touched(path, body, tick.state.crouched)) {
        tick.touch_hazard();
    }
}
