//! How far each move carries, against what the search and the arcs make of it.

use glam::{Affine3A, Vec2, Vec3};
use parapet_runtime::level::Level;
use parapet_runtime::movement::{Button, Input, State, step};
use parapet_runtime::profile::{Ability, Profile};
use parapet_runtime::rules::Rules;
use parapet_runtime::world::World;
use parapet_survey::routes::Takeoff;
use rayon::prelude::*;

use crate::routes::{block, level, only, route};
use crate::scenes::transformed;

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

    /// The widest gap that any timing of the taps gets across. It knows nothing of the route search.
    fn true_reach(self, rise: f32) -> f32 {
        let profile = only(self.abilities);
        let world = World::new(&self.level(500.0, 0.0, 1.0), &profile);
        let hands = if profile.ledge.enabled {
            (profile.body.height + profile.ledge.reach_up, 0.7)
        } else {
            (0.0, 0.2)
        };
        let mut start = State::new(Vec3::new(1.0, 0.0, 2.0), 0.0);
        start.velocity = Vec3::NEG_Z * profile.walk.sprint_speed;
        let reaches = [Button::Sprint, Button::Reel]
            .map(|held| self.best(start, (self.taps, held), (&profile, &world), rise - hands.0));
        reaches[0].max(reaches[1]) + hands.1
    }

    fn best(
        self,
        mut state: State,
        (taps, held): (&[Button], Button),
        rules @ (profile, world): (&Profile, &World),
        lowest: f32,
    ) -> f32 {
        let play = |state: &State, tap: Option<Button>| {
            let swings = state.mode.name() == "grapple";
            let mut input = Input::new(
                Vec2::Y,
                0.0,
                tap.xor(swings.then_some(Button::Grapple))
                    .into_iter()
                    .chain([Button::Sprint, held]),
            );
            let look = HOOK - state.eye(profile);
            input.pitch = look.y.atan2(-look.z).to_degrees();
            input.yaw = if tap == Some(Button::Grapple) && !swings {
                (-look.x).atan2(-look.z).to_degrees()
            } else {
                0.0
            };
            step(state, &input, profile, world).0
        };
        let (mut best, every) = (0.0f32, if state.is_grounded() { 2 } else { 6 });
        while state.position.y > lowest.min(0.0) - 3.0 && state.tick < 300 {
            if let Some((tap, later)) = taps
                .split_first()
                .filter(|_| state.tick.is_multiple_of(every))
            {
                best = best.max(self.best(
                    play(&play(&state, Some(*tap)), None),
                    (later, held),
                    rules,
                    lowest,
                ));
            }
            state = play(&state, None);
            best = if state.position.y >= lowest {
                best.max(-state.position.z)
            } else {
                best
            };
        }
        best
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
        let (mut random, profile, mut missed) = (
            fastrand::Rng::with_seed(1),
            only(course.abilities),
            Vec::new(),
        );
        for rise in rises {
            let reach = course.true_reach(*rise);
            let mut crosses = |share: f32| {
                // A wall jump throws the body aside, so that its farthest landing is a wide one.
                let side = 2.0 + 3.0 * random.f32() + if *name == "wall-run" { 4.0 } else { 0.0 };
                let turn =
                    Affine3A::from_translation(Vec3::new(random.f32(), 0.0, random.f32()) * 8.0)
                        * Affine3A::from_rotation_y(random.f32() * 7.0);
                let [from, to] = [
                    Vec3::Z * 6.0,
                    Vec3::new(0.0, *rise, -share * reach - side / 2.0),
                ]
                .map(|point| turn.transform_point3(point));
                route(
                    &transformed(&course.level(share * reach, *rise, side), turn),
                    &profile,
                    from,
                    to,
                )
                .is_ok()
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
    let (course, profile) = (
        Course {
            abilities: &[],
            taps: &[],
            aid: || block([3.0, -9.0, -20.0], [4.0, 9.0, 0.0], ""),
        },
        only(&[Ability::Jump, Ability::DoubleJump, Ability::WallRun]),
    );
    let arcs = |gap: f32, from: Vec3, look: Vec3| {
        let world = World::new(&course.level(gap, 0.0, 4.0), &profile);
        let (rules, hit) = (
            Rules::new(&world, &profile),
            world.ray(from, look, 9.0).unwrap(),
        );
        Takeoff::at(rules, &hit, Vec3::NEG_Z).map(|takeoff| {
            Vec::from_iter(takeoff.arcs(rules).iter().map(|arc| (arc.name, arc.lands)))
        })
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
