//! Whatever is walked by holding forward has a route on foot.

use glam::{Quat, Vec2, Vec3};
use parapet_runtime::level::Level;
use parapet_runtime::movement::{Input, State, TICK_RATE, step};
use parapet_runtime::world::World;
use rayon::prelude::*;

use crate::routes::{block, level, only, route};

#[derive(Debug)]
struct Flight {
    shape: &'static str,
    degrees: f32,
    width: f32,
    height: f32,
    yaw: f32,
    offset: Vec3,
}

impl Flight {
    fn random(seed: u64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        let is_square = random.bool();
        Self {
            shape: if random.u8(..4) == 0 {
                "ramp"
            } else {
                "stairs"
            },
            degrees: 15.0 + 50.0 * random.f32(),
            width: 0.3 + 2.2 * random.f32().powi(2),
            height: 1.5 + 2.0 * random.f32(),
            yaw: if is_square {
                90.0 * f32::from(random.u8(..4))
            } else {
                360.0 * random.f32()
            },
            offset: Vec3::new(random.f32(), 0.0, random.f32()),
        }
    }

    fn length(&self) -> f32 {
        self.height / self.degrees.to_radians().tan()
    }

    fn place(&self, point: Vec3) -> Vec3 {
        Quat::from_rotation_y(self.yaw.to_radians()) * point + self.offset
    }

    /// It rises toward −Z, to the edge of a slab that one can walk under.
    fn level(&self) -> Level {
        let side = self.width / 2.0;
        let shape = format!("shape = '{}'", self.shape);
        let mut level = level(&[
            block([-5.0, -1.0, -5.0], [5.0, 0.0, self.length() + 3.0], ""),
            block([-2.0, self.height - 0.2, -4.0], [2.0, self.height, 0.0], ""),
            block(
                [-side, 0.0, 0.0],
                [side, self.height, self.length()],
                &shape,
            ),
        ]);
        for object in level.objects.values_mut() {
            object.placement.at = self.place(object.placement.at);
            object.placement.turn.y = self.yaw;
        }
        level
    }
}

#[test]
fn stairs_and_ramps_of_any_pitch_width_and_yaw_are_routed_if_they_are_walked() {
    let profile = only(&[]);
    let is_routed = |flight: Flight| {
        let level = flight.level();
        let world = World::new(&level, &profile);
        let foot = flight.place(Vec3::Z * (flight.length() + 1.5));
        let top = flight.place(Vec3::new(0.0, flight.height, -2.0));
        let forward = Input::new(Vec2::Y, flight.yaw, []);
        let mut state = State::new(foot, flight.yaw);
        let is_walked = (0..8 * TICK_RATE).any(|_| {
            state = step(&state, &forward, &profile, &world).0;
            state.position.distance(top) < 0.3
        });
        let aside = flight.place(Vec3::new(4.0, 0.0, -2.0));
        let both_ways = || {
            route(&level, &profile, aside, top).is_ok()
                && route(&level, &profile, top, aside).is_ok()
        };
        is_walked.then(|| (both_ways(), flight))
    };
    let walked: Vec<_> = (0..160)
        .into_par_iter()
        .map(Flight::random)
        .filter_map(is_routed)
        .collect();
    assert!(walked.len() > 80, "{}", walked.len());
    let missed = Vec::from_iter(walked.iter().filter(|(is_routed, _)| !is_routed));
    assert!(
        missed.is_empty(),
        "{} of {}: {missed:?}",
        missed.len(),
        walked.len()
    );
}

#[test]
fn a_goal_straight_over_the_start_is_reached_by_the_stairs() {
    for (height, length) in [(2.3, 4.0), (2.2, 3.0), (2.6, 4.0), (3.0, 6.0)] {
        let level = level(&[
            block([-11.0, -1.0, -11.0], [11.0, 0.0, 14.0], ""),
            block([-4.0, height - 0.2, -4.0], [4.0, height, 4.0], ""),
            block(
                [-1.0, 0.0, 4.0],
                [1.0, height, 4.0 + length],
                "shape = 'stairs'",
            ),
        ]);
        let found = route(&level, &only(&[]), Vec3::ZERO, Vec3::Y * height);
        assert!(found.is_ok(), "{height} m up in {length} m");
    }
}
