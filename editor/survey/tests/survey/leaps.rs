//! How far each move carries, against what the search and the arcs make of it.

use glam::{Affine3A, Vec2, Vec3};
use parapet_runtime::level::Level;
use parapet_runtime::movement::{Button, Input, State, Stepper, step};
use parapet_runtime::profile::{Ability, Profile};
use parapet_runtime::rules::Rules;
use parapet_runtime::world::World;
use parapet_survey::routes::{NoRoute, Takeoff};
use parapet_survey::{ProgressMonitor, Shade};
use rayon::prelude::*;

use crate::routes::{block, level, only, route, route_with};
use crate::scenes::transformed;

#[path = "../../../../runtime/examples/glide/mode.rs"]
mod glide;

/// A run-up along −Z that ends at z = 0, what helps with the gap, and a landing beyond it.
#[derive(Clone, Copy)]
struct Course {
    abilities: &'static [Ability],
    /// The buttons that a player taps, in turn.
    taps: &'static [Button],
    aid: fn() -> String,
}

const HOOK: Vec3 = Vec3::new(0.0, 7.0, -9.0);

impl Course {
    fn level(self, gap: f32, rise: f32, side: f32) -> Level {
        let landing = block(
            [-side / 2.0, rise - 3.0, -gap - side],
            [side / 2.0, rise, -gap],
            "tags = ['NoWallRun']",
        );
        level(&[
            block([-1.5, -3.0, 0.0], [1.5, 0.0, 8.0], "tags = ['NoWallRun']"),
            (self.aid)(),
            landing,
        ])
    }

    /// The widest gap that any timing of the taps gets across, found without the route search.
    fn true_reach(self, rise: f32) -> f32 {
        let profile = only(self.abilities);
        let world = World::new(&self.level(500.0, 0.0, 1.0), &profile);
        // How far below and short of the landing the feet may be.
        let (below, short) = if profile.ledge.enabled {
            (profile.body.height + profile.ledge.reach_up, 0.7)
        } else {
            (0.0, 0.2)
        };
        let mut start = State::new(Vec3::new(1.0, 0.0, 2.0), 0.0);
        start.velocity = Vec3::NEG_Z * profile.walk.sprint_speed;
        let [plain, reeling] = [Button::Sprint, Button::Reel].map(|held| {
            let search = BruteForce {
                profile: &profile,
                world: &world,
                held,
                lowest: rise - below,
            };
            search.farthest(start, self.taps)
        });
        plain.max(reeling) + short
    }

    /// Whether a route crosses a gap, with the course moved and turned at random.
    fn is_crossed(self, gap: f32, rise: f32, side: f32, random: &mut fastrand::Rng) -> bool {
        let shift = Affine3A::from_translation(Vec3::new(random.f32(), 0.0, random.f32()) * 8.0);
        let placement = shift * Affine3A::from_rotation_y(random.f32() * 7.0);
        let level = transformed(&self.level(gap, rise, side), placement);
        let from = placement.transform_point3(Vec3::Z * 6.0);
        let to = placement.transform_point3(Vec3::new(0.0, rise, -gap - side / 2.0));
        route(&level, &only(self.abilities), from, to).is_ok()
    }
}

/// Tries each timing of some taps.
struct BruteForce<'a> {
    profile: &'a Profile,
    world: &'a World,
    /// Held throughout, with sprint.
    held: Button,
    /// The height that the feet must not be below.
    lowest: f32,
}

impl BruteForce<'_> {
    /// The hook stays held during a swing, so a tap of it then lets go.
    fn play(&self, state: &State, tap: Option<Button>) -> State {
        let is_swinging = state.mode.name() == "grapple";
        let mut input = Input::new(Vec2::Y, 0.0, [Button::Sprint, self.held]);
        if let Some(button) = tap.xor(is_swinging.then_some(Button::Grapple)) {
            input.held.set(button, true);
        }
        let look = HOOK - state.eye(self.profile);
        input.pitch = look.y.atan2(-look.z).to_degrees();
        if tap == Some(Button::Grapple) && !is_swinging {
            input.yaw = (-look.x).atan2(-look.z).to_degrees();
        }
        step(state, &input, self.profile, self.world).0
    }

    fn farthest(&self, mut state: State, taps: &[Button]) -> f32 {
        let ticks_apart = if state.is_grounded() { 2 } else { 6 };
        let mut farthest = 0.0f32;
        while state.position.y > self.lowest.min(0.0) - 3.0 && state.tick < 300 {
            if let [tap, later @ ..] = taps
                && state.tick.is_multiple_of(ticks_apart)
            {
                let tapped = self.play(&self.play(&state, Some(*tap)), None);
                farthest = farthest.max(self.farthest(tapped, later));
            }
            state = self.play(&state, None);
            if state.position.y >= self.lowest {
                farthest = farthest.max(-state.position.z);
            }
        }
        farthest
    }
}

#[test]
fn gaps_at_nine_tenths_of_each_moves_true_reach_are_crossed_and_wider_ones_are_not() {
    use Ability::{Climb, Dash, DoubleJump, Grapple, Jump, WallRun};
    let plain = |abilities, taps| Course {
        abilities,
        taps,
        aid: String::new,
    };
    let courses = [
        ("drop", plain(&[], &[]), [-4.0, -2.0]),
        ("jump", plain(&[Jump], &[Button::Jump]), [-2.0, 0.8]),
        ("climb", plain(&[Jump, Climb], &[Button::Jump]), [0.0, 2.5]),
        (
            "double jump",
            plain(&[Jump, DoubleJump], &[Button::Jump; 2]),
            [-2.0, 1.8],
        ),
        (
            "dash",
            plain(&[Jump, Dash], &[Button::Jump, Button::Dash]),
            [-2.0, 0.8],
        ),
        (
            "all in the air",
            plain(
                &[Jump, DoubleJump, Dash, Climb],
                &[Button::Jump, Button::Jump, Button::Dash],
            ),
            [0.0, 3.0],
        ),
        (
            "wall-run",
            Course {
                aid: || block([1.6, -9.0, -13.0], [2.0, 9.0, -1.0], ""),
                ..plain(&[Jump, WallRun], &[Button::Jump; 2])
            },
            [-1.0, 1.0],
        ),
        (
            "swing",
            Course {
                aid: || {
                    block(
                        (HOOK - 0.2).into(),
                        (HOOK + 0.2).into(),
                        "tags = ['Grapple']",
                    )
                },
                ..plain(
                    &[Jump, Grapple],
                    &[Button::Jump, Button::Grapple, Button::Grapple],
                )
            },
            [-1.0, 1.0],
        ),
    ];
    let results = courses.par_iter().map(|(name, course, rises)| {
        let mut random = fastrand::Rng::with_seed(1);
        let mut missed = Vec::new();
        // A wall jump throws the character aside, so that its farthest landing is a wide one.
        let extra_width = if *name == "wall-run" { 4.0 } else { 0.0 };
        for rise in rises {
            let reach = course.true_reach(*rise);
            let mut crosses = |share: f32| {
                let side = 2.0 + 3.0 * random.f32() + extra_width;
                course.is_crossed(share * reach, *rise, side, &mut random)
            };
            missed.extend((0..10).filter(|_| !crosses(0.9)).map(|_| (*rise, reach)));
            assert!(!crosses(1.3), "{name} crosses far more than {reach} m");
        }
        (*name, missed)
    });
    let results: Vec<_> = results.collect();
    assert!(
        results.iter().all(|(_, missed)| missed.is_empty()),
        "of 20 each, these were missed: {results:?}"
    );
}

#[test]
fn arcs_leave_an_edge_squarely_and_land_where_there_is_a_landing() {
    let course = Course {
        abilities: &[Ability::Jump, Ability::DoubleJump, Ability::WallRun],
        taps: &[],
        aid: || block([3.0, -9.0, -20.0], [4.0, 9.0, 0.0], ""),
    };
    let profile = only(course.abilities);
    let arcs = |gap: f32, from: Vec3, look: Vec3| {
        let world = World::new(&course.level(gap, 0.0, 4.0), &profile);
        let rules = Rules::new(&world, &profile);
        let hit = world.ray(from, look, 9.0).unwrap();
        let arcs = Takeoff::at(rules, &hit, Vec3::NEG_Z)?.arcs(rules);
        Some(Vec::from_iter(arcs.iter().map(|arc| (arc.name, arc.lands))))
    };
    let edge = Vec3::new(0.0, 1.0, 0.4);
    assert_eq!(arcs(5.0, edge, Vec3::NEG_Y).unwrap(), [("Jump", true)]);
    assert_eq!(
        arcs(11.0, edge, Vec3::NEG_Y).unwrap(),
        [("Jump", false), ("Double jump", true)]
    );
    assert_eq!(arcs(5.0, edge + Vec3::Z * 3.0, Vec3::NEG_Y), None);
    assert_eq!(
        arcs(8.0, Vec3::new(2.0, 1.0, -2.0), Vec3::X).unwrap(),
        [
            ("Run", false),
            ("Wall jump", true),
            ("Late wall jump", false)
        ]
    );
}

const BARE: Course = Course {
    abilities: &[],
    taps: &[],
    aid: String::new,
};

#[test]
fn a_gap_that_only_gliding_crosses_has_a_route_with_that_mode_and_none_without() {
    let glider = Stepper::default().with_mode(glide::Glide);
    let from = Vec3::Z * 6.0;
    for (profile, gap, rise) in [
        (Profile::default(), 32.0, -5.0),
        (Profile::default(), 60.0, -20.0),
        (Profile::default(), 110.0, -22.0),
        (only(&[Ability::Jump]), 25.0, -5.0),
        (only(&[]), 20.0, -5.0),
    ] {
        let level = BARE.level(gap, rise, 4.0);
        let to = Vec3::new(0.0, rise, -gap - 2.0);
        let without = route(&level, &profile, from, to);
        assert_eq!(without.err(), Some(NoRoute::NoneFound), "{gap} m");
        let with = route_with(&glider, &level, &profile, from, to);
        assert!(
            with.is_ok_and(|it| it.modes().contains(&"glide")),
            "{gap} m"
        );
    }

    let too_wide = BARE.level(80.0, -5.0, 4.0);
    let to = Vec3::new(0.0, -5.0, -82.0);
    let found = route_with(&glider, &too_wide, &Profile::default(), from, to);
    assert_eq!(found.err(), Some(NoRoute::NoneFound));
}

#[test]
fn the_reach_counts_a_games_own_mode() {
    let mut level = BARE.level(32.0, -5.0, 4.0);
    let start = Level::from_toml("", "marker = [{ kind = 'start', at = [0, 0, 6] }]").unwrap();
    for marker in start.objects.values() {
        level.add(marker.clone());
    }
    let survey = crate::survey(&level);
    let landing = Vec3::new(0.0, -5.0, -34.0);
    let shade = |stepper: Stepper| {
        let reach = survey.reach_with(&level, &stepper, &ProgressMonitor::default());
        reach.unwrap().at(landing)
    };
    assert_eq!(shade(Stepper::default()), Some(Shade::Unreached));
    // There is no gliding back up.
    assert_eq!(
        shade(Stepper::default().with_mode(glide::Glide)),
        Some(Shade::Trap)
    );
}
