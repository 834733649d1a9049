//! Seeded random play, and the checks that it must pass. The tests and the benchmarks share it.

use std::collections::BTreeMap;

use parapet_runtime::glam::{Quat, Vec2, Vec3};
use parapet_runtime::level::Level;
use parapet_runtime::movement::{
    Button, Input, Mode, State, TICK_RATE, default_start, hook_target, start_near, step,
};
use parapet_runtime::profile::Profile;
use parapet_runtime::world::{Bounds, World};
use parry3d::query::PointQuery;

/// The character is put somewhere new this often, so that it sees the whole level.
const RELOCATE_EVERY: u64 = 15 * TICK_RATE as u64;
/// The deepest that the body may be in anything, in metres.
const DEEPEST: f32 = 0.01;
/// Each button, with the chance that a spell of input holds it.
const CHANCES: [(Button, f32); 10] = [
    (Button::Jump, 0.3),
    (Button::Sprint, 0.7),
    (Button::Crouch, 0.12),
    (Button::Dash, 0.08),
    (Button::Cover, 0.2),
    (Button::Corner, 0.3),
    (Button::Peek, 0.2),
    (Button::Grapple, 0.3),
    (Button::Reel, 0.4),
    (Button::Bounce, 0.06),
];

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
    bounds: Bounds,
    state: State,
    input: Input,
    spell: u32,
}

impl<'a> Soak<'a> {
    pub fn new(level: &Level, profile: &'a Profile, world: &'a World, seed: u64) -> Self {
        let home = default_start(level, profile, world)
            .map(|start| start.position)
            .unwrap_or_default();
        let (random, state) = (fastrand::Rng::with_seed(seed), State::new(home, 0.0));
        Self {
            profile,
            world,
            random,
            home,
            bounds: world.bounds(),
            state,
            input: Input::default(),
            spell: 0,
        }
    }

    /// A floor that is in sight of where the character is, or of its home.
    fn relocate(&mut self) {
        let from = if self.state.is_grounded() && self.random.u8(..8) > 0 {
            self.state.position
        } else {
            self.home
        } + Vec3::Y * 1.5;
        let way = Quat::from_rotation_y(self.random.f32() * 7.0)
            * Vec3::new(0.0, self.random.f32() * 0.4 - 0.1, 1.0).normalize();
        let hit = self.world.ray(from, way, 100.0);
        let floor = hit.and_then(|hit| start_near(hit.point, hit.normal, self.profile, self.world));
        // A floor under clutter or in a sealed hollow is no place that play could have led to.
        let floor = floor.filter(|feet| {
            let overhead =
                self.world
                    .ray(*feet + Vec3::Y * DEEPEST, Vec3::Y, self.profile.body.height);
            overhead.is_none()
        });
        self.state.teleport(floor.unwrap_or(self.home), 0.0);
    }

    fn change_input(&mut self) {
        let random = &mut self.random;
        let movement = if random.f32() < 0.6 {
            Vec2::Y
        } else {
            Vec2::new(f32::from(random.i8(-1..=1)), f32::from(random.i8(-1..=1)))
        };
        let yaw = self.input.yaw + (random.f32() - 0.5).powi(3) * 1000.0;
        self.input = Input::new(
            movement,
            yaw,
            CHANCES
                .into_iter()
                .filter(|(_, chance)| random.f32() < *chance)
                .map(|(button, _)| button),
        );
        // Aimed at something that holds the hook, if a few glances find one.
        for _ in 0..4 {
            self.input.pitch = random.f32() * 80.0 - 10.0;
            if hook_target(&self.state, &self.input, self.profile, self.world).is_some() {
                self.input.held.set(Button::Grapple, true);
                break;
            }
        }
        self.spell = random.u32(2..35);
    }
}

impl Iterator for Soak<'_> {
    type Item = Played;

    fn next(&mut self) -> Option<Played> {
        let relocated = self.state.tick.is_multiple_of(RELOCATE_EVERY)
            || self.state.position.y < self.bounds.min.y - 2.0;
        if relocated {
            self.relocate();
        }
        if self.spell == 0 {
            self.change_input();
        }
        self.spell -= 1;
        let before = self.state;
        self.state = step(&before, &self.input, self.profile, self.world).0;
        Some(Played {
            before,
            input: self.input,
            after: self.state,
            relocated,
        })
    }
}

/// What a soak found.
#[derive(Default)]
pub struct Report {
    pub faults: Vec<String>,
    pub ticks_by_mode: BTreeMap<&'static str, u64>,
    /// In metres.
    pub deepest: f32,
}

/// Plays some ticks, and checks each with geometry that the step doesn't use.
pub fn check(soak: Soak, ticks: usize) -> Report {
    let (profile, world, mut report) = (soak.profile, soak.world, Report::default());
    let mut put_at = Vec3::ZERO;
    for Played {
        before,
        input,
        after,
        relocated,
    } in soak.take(ticks)
    {
        put_at = if relocated { after.position } else { put_at };
        *report.ticks_by_mode.entry(after.mode.name()).or_default() += 1;
        let depth = penetration(&after, profile, world);
        report.deepest = report.deepest.max(depth);
        let fault = if !(after.position.is_finite()
            && after.velocity.is_finite()
            && after.facing.is_finite())
        {
            "not a number".into()
        } else if depth > DEEPEST {
            format!("{depth} m deep in geometry")
        } else if !relocated && passes_through(&before, &after, profile, world) {
            "passed through geometry".into()
        } else if after.tick.is_multiple_of(RELOCATE_EVERY / 3) && is_stuck(after, profile, world) {
            "stuck".into()
        } else {
            continue;
        };
        report.faults.push(format!(
            "{fault}, having been put at {put_at}: from {before:?} with {input:?} to {}",
            after.position
        ));
    }
    report
}

/// How deep the body is in the level, by parry's distance from points along its axis.
fn penetration(state: &State, profile: &Profile, world: &World) -> f32 {
    let (radius, height) = (
        profile.body.radius,
        profile.body.height_when(state.crouched),
    );
    let axis =
        || (0..=24).map(|index| Vec3::Y * (radius + (height - 2.0 * radius) * index as f32 / 24.0));
    let mut deepest = 0.0f32;
    world.for_each_triangle(
        state.position,
        Bounds::around(axis()).grown(Vec3::splat(radius)),
        |triangle| {
            let [a, b, c] = triangle.corners;
            let shape = parry3d::shape::Triangle::new(a, b, c);
            deepest = axis()
                .map(|point| radius - shape.distance_to_local_point(point, true))
                .fold(deepest, f32::max);
        },
    );
    deepest
}

/// Whether a line from the old axis to the new one meets a surface.
fn passes_through(before: &State, after: &State, profile: &Profile, world: &World) -> bool {
    let (direction, distance) = (after.position - before.position).normalize_and_length();
    let heights = [
        profile.body.radius,
        profile.body.crouch_height - profile.body.radius,
    ];
    distance > 1e-4
        && heights.iter().any(|height| {
            world
                .ray(before.position + Vec3::Y * *height, direction, distance)
                .is_some()
        })
}

/// Whether no plain input gets the character back to walking or falling freely, and then half a body's width away.
fn is_stuck(state: State, profile: &Profile, world: &World) -> bool {
    let escapes = |yaw: f32| {
        let states = (0..4 * TICK_RATE).scan(state, |now, tick| {
            let tap = if matches!(now.mode, Mode::Cover(_)) {
                Button::Cover
            } else {
                Button::Jump
            };
            *now = step(
                now,
                &Input::new(Vec2::Y, yaw, (tick % 20 == 1).then_some(tap)),
                profile,
                world,
            )
            .0;
            Some(*now)
        });
        states.into_iter().any(|now| {
            matches!(now.mode, Mode::Walk | Mode::Fall)
                && now.position.distance(state.position) > profile.body.radius
        })
    };
    !(0..8).any(|turn| escapes(turn as f32 * 45.0))
}
