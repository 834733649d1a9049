//! Seeded random play. The tests and the benchmarks share it.

use parapet_runtime::glam::{Quat, Vec2, Vec3};
use parapet_runtime::level::Level;
use parapet_runtime::movement::{
    Button, Buttons, Input, State, TICK_RATE, default_start, hook_target, start_near, step,
};
use parapet_runtime::profile::Profile;
use parapet_runtime::world::World;

/// The character is put somewhere new once in this many ticks, so that it sees the whole level.
const RELOCATE_EVERY: u64 = 15 * TICK_RATE as u64;
/// It is also put somewhere new this many metres below the level.
const FALLEN: f32 = 2.0;
/// So many pitches are tried for each new input, in search of something that holds the hook.
const GLANCES: usize = 4;

/// One tick of random play.
pub struct Played {
    pub before: State,
    pub input: Input,
    pub after: State,
    /// Whether the character was just put there, perhaps into something.
    pub relocated: bool,
}

/// An endless run of random play.
pub struct Soak<'a> {
    profile: &'a Profile,
    world: &'a World,
    random: fastrand::Rng,
    home: Vec3,
    lowest: f32,
    state: State,
    input: Input,
    /// Ticks until the input changes.
    ticks_left: u32,
}

impl<'a> Soak<'a> {
    pub fn new(level: &Level, profile: &'a Profile, world: &'a World, seed: u64) -> Self {
        let start = default_start(level, profile, world);
        let home = start.map_or(Vec3::ZERO, |start| start.position);
        Self {
            profile,
            world,
            random: fastrand::Rng::with_seed(seed),
            home,
            lowest: world.bounds().min.y - FALLEN,
            state: State::new(home, 0.0),
            input: Input::default(),
            ticks_left: 0,
        }
    }

    /// A floor that is in sight of where the character is or, one time in eight, of its home.
    fn random_floor(&mut self) -> Option<Vec3> {
        let feet = if self.state.is_grounded() && self.random.u8(..8) > 0 {
            self.state.position
        } else {
            self.home
        };
        let turn = Quat::from_rotation_y(self.random.f32() * 7.0);
        let slope = self.random.f32() * 0.4 - 0.1;
        let look = turn * Vec3::new(0.0, slope, 1.0).normalize();
        let hit = self.world.ray(feet + Vec3::Y * 1.5, look, 100.0)?;
        let floor = start_near(hit.point, hit.normal, self.profile, self.world)?;
        // A floor under clutter or in a sealed hollow is no place that play could have led to.
        let just_above = floor + Vec3::Y * 0.01;
        let overhead = self
            .world
            .ray(just_above, Vec3::Y, self.profile.body.height);
        overhead.is_none().then_some(floor)
    }

    fn change_input(&mut self) {
        let random = &mut self.random;
        self.input.movement = if random.f32() < 0.6 {
            Vec2::Y
        } else {
            Vec2::new(f32::from(random.i8(-1..=1)), f32::from(random.i8(-1..=1)))
        };
        // Cubing makes most turns small, and a few as large as 125°.
        self.input.yaw += (random.f32() - 0.5).powi(3) * 1000.0;
        self.input.held = Buttons::random(|| random.f32());
        self.input.steers_in_air = self.state.tick / RELOCATE_EVERY % 4 == 3;
        for _ in 0..GLANCES {
            self.input.pitch = random.f32() * 80.0 - 10.0;
            if hook_target(&self.state, &self.input, self.profile, self.world).is_some() {
                self.input.held.set(Button::Grapple, true);
                break;
            }
        }
        self.ticks_left = random.u32(2..35);
    }
}

impl Iterator for Soak<'_> {
    type Item = Played;

    fn next(&mut self) -> Option<Played> {
        let relocated =
            self.state.tick.is_multiple_of(RELOCATE_EVERY) || self.state.position.y < self.lowest;
        if relocated {
            let floor = self.random_floor().unwrap_or(self.home);
            self.state.teleport(floor, 0.0);
        }
        if self.ticks_left == 0 {
            self.change_input();
        }
        self.ticks_left -= 1;
        let before = self.state;
        (self.state, _) = step(&before, &self.input, self.profile, self.world);
        Some(Played {
            before,
            input: self.input,
            after: self.state,
            relocated,
        })
    }
}
