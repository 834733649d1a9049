//! One tick, in the order that the module's docs give.

use super::{
    Button, CustomMode, Events, Input, Mode, Probe, State, TICK_RATE, Tick, bounce, climb, cover,
    custom, dash, fall, grapple, jump, slide, walk, wall_run,
};
use crate::profile::Profile;
use crate::rules::Rules;
use crate::world::World;

/// Plays one tick of the built-in modes at [`TICK_RATE`].
pub fn step(state: &State, input: &Input, profile: &Profile, world: &World) -> (State, Events) {
    Stepper::default().step(state, input, profile, world)
}

/// A [`step`] with a game's own modes.
pub struct Stepper {
    rate: u32,
    modes: Vec<Box<dyn CustomMode>>,
}

impl Default for Stepper {
    fn default() -> Self {
        Self::at_rate(TICK_RATE)
    }
}

impl Stepper {
    /// Steps at this many ticks a second, from 10 to 1000. Tests use it to show that no mode depends on the rate.
    #[doc(hidden)]
    pub fn at_rate(rate: u32) -> Self {
        Self {
            rate: rate.clamp(10, 1000),
            modes: Vec::new(),
        }
    }

    /// Ticks a second.
    #[doc(hidden)]
    pub fn rate(&self) -> u32 {
        self.rate
    }

    /// Adds a mode. Where two could start, the one that was added first does.
    pub fn add_mode(&mut self, mode: impl CustomMode) {
        self.modes.push(Box::new(mode));
    }

    /// Plays one tick.
    pub fn step(
        &self,
        state: &State,
        input: &Input,
        profile: &Profile,
        world: &World,
    ) -> (State, Events) {
        self.run(Tick::new(
            *state,
            input.sane(),
            Rules::new(world, profile),
            self.rate,
        ))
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
        let from = tick.state.position;
        prepare(&mut tick);
        if !custom::try_start(&mut tick, &self.modes) {
            transition(&mut tick);
        }
        let mode = tick.state.mode;
        match mode {
            Mode::Walk => walk::update(&mut tick),
            Mode::Fall => fall::update(&mut tick),
            Mode::Slide => slide::update(&mut tick),
            Mode::Dash(dash) => dash::update(&mut tick, dash),
            Mode::WallRun(run) => wall_run::update(&mut tick, run),
            Mode::Climb(climb) => climb::update(&mut tick, climb),
            Mode::Grapple(rope) => grapple::update(&mut tick, rope),
            Mode::Cover(cover) => cover::update(&mut tick, cover),
            Mode::Custom(custom) => custom::update(&mut tick, &self.modes, custom),
        }
        bounce::after(&mut tick, mode);
        let (path, crouched) = ([from, tick.state.position], tick.state.crouched);
        if tick
            .world
            .hazards()
            .iter()
            .any(|hazard| hazard.is_touched(path, &tick.profile.body, crouched))
        {
            tick.touch_hazard();
        }
        if tick.state.is_grounded() {
            tick.state.restore_air_moves();
            (tick.state.coyote, tick.state.last_wall) =
                (tick.profile.jump.coyote_time + tick.seconds, None);
        }
        (tick.state, tick.events)
    }
}

fn prepare(tick: &mut Tick) {
    tick.state.run_timers(tick.seconds);
    if tick.pressed(Button::Jump) {
        tick.state.jump_buffer = tick.profile.jump.buffer_time + tick.seconds;
    }
    tick.look_around();
    tick.ride();
    tick.impact = None;
    tick.come_free();
    // A new or teleported character doesn't yet know whether it stands.
    if matches!(tick.state.mode, Mode::Walk) && !tick.state.is_grounded() {
        tick.walk_or_fall();
    }
}

fn transition(tick: &mut Tick) -> bool {
    let anywhere = |tick: &mut Tick| grapple::try_start(tick) || jump::try_start(tick);
    match tick.state.mode {
        Mode::Walk => {
            anywhere(tick)
                || dash::try_start(tick)
                || cover::try_start(tick)
                || slide::try_start(tick)
        }
        Mode::Slide => anywhere(tick) || cover::try_start(tick),
        Mode::Fall => {
            anywhere(tick)
                || dash::try_start(tick)
                || climb::try_start(tick)
                || wall_run::try_start(tick)
        }
        Mode::WallRun(_) => anywhere(tick) || dash::try_start(tick) || climb::try_start(tick),
        Mode::Dash(_) => anywhere(tick),
        Mode::Cover(cover) => cover::try_leave(tick, cover),
        Mode::Climb(_) | Mode::Grapple(_) | Mode::Custom(_) => false,
    }
}
