//! Skirmishes: fair, repeatable, and decided by cover.

use glam::Vec3;
use parapet_runtime::level::Level;
use parapet_runtime::movement::State;
use parapet_runtime::tactics::Progress;
use parapet_survey::skirmish::{Fight, HeatMap, NoSkirmish, Skirmish, Struck, Terms};
use parapet_survey::{ProgressMonitor, Shade};

use crate::tactics::Rays;
use crate::{bake, field};

const STARTS: &str = "{ kind = 'start', team = 'red', at = [0, 0, 22] },
    { kind = 'start', team = 'blue', at = [0, 0, -22], yaw = 180 }";

/// Barriers and walls on the side of the field that has this sign of Z.
fn half(sign: f32) -> String {
    let pieces = [
        (-7.0, 18.0, 1.15),
        (0.0, 18.0, 1.15),
        (7.0, 18.0, 1.15),
        (-12.0, 11.0, 2.2),
        (4.0, 10.0, 1.15),
    ];
    let blocks = pieces.map(|(x, z, height)| {
        format!(
            "{{ size = [4, {height}, 0.6], at = [{x}, 0, {}] }}",
            z * sign
        )
    });
    blocks.join(", ")
}

fn mirrored() -> Level {
    field(&format!("{}, {}", half(1.0), half(-1.0)), STARTS)
}

fn fight(level: &Level, rounds: u32, seed: u64) -> Result<Skirmish, NoSkirmish> {
    let terms = Terms {
        rounds,
        seed,
        ..Terms::default()
    };
    Skirmish::fight(&bake(level), terms, &ProgressMonitor::default())
}

#[test]
fn a_side_with_cover_beats_a_side_with_none_at_least_7_times_in_10() {
    for (team, sign) in [(0, 1.0), (1, -1.0)] {
        let skirmish = fight(&field(&half(sign), STARTS), 40, 1).unwrap();
        assert!(
            skirmish.wins(Some(team)) >= 28,
            "{}",
            skirmish.wins(Some(team))
        );
        assert!(skirmish.total(|round| round.blocked_by_cover) > 0);
    }
}

#[test]
fn a_mirrored_level_is_even() {
    for level in [mirrored(), field("", STARTS)] {
        let skirmish = fight(&level, 200, 1).unwrap();
        let [red, blue] = [0, 1].map(|team| skirmish.wins(Some(team)));
        // The difference of 200 tosses of a coin is under 37 in 99 cases of 100.
        assert!(
            red.abs_diff(blue) < 37 && red + blue > 180,
            "{red} to {blue}"
        );
        assert_eq!(skirmish.stuck(), 0);
    }
}

#[test]
fn a_seed_repeats_exactly_on_any_number_of_threads_and_in_a_replay() {
    let level = mirrored();
    let on = |threads: usize, seed: u64| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        pool.unwrap().install(|| fight(&level, 6, seed).unwrap())
    };
    let skirmish = on(1, 7);
    for threads in [2, 5] {
        let again = on(threads, 7);
        assert_eq!(
            again.field.tactics().to_bytes(),
            skirmish.field.tactics().to_bytes()
        );
        assert_eq!(again.rounds, skirmish.rounds);
    }
    assert_ne!(on(2, 8).rounds, skirmish.rounds);
    assert_ne!(skirmish.rounds[0], skirmish.rounds[1]);

    let mut replay = skirmish.replay(4);
    let mut shots = 0;
    while !replay.is_over() {
        shots += replay.play_tick(skirmish.field.rules()).len() as u64;
    }
    assert_eq!(shots, skirmish.rounds[4].shots);
}

#[test]
fn two_bots_never_share_a_spot_and_no_hit_goes_through_a_wall() {
    let field = bake(&mirrored());
    let rays = Rays::new(field.rules().world);
    let terms = Terms {
        bots: 12,
        ..Terms::default()
    };
    let (mut in_cover, mut hits) = (0, 0);
    for round in 0..4 {
        let mut fight = Fight::between_teams(&field, terms, round);
        while !fight.is_over() {
            let alive = (0..24).filter(|it| fight.fighters[*it].is_alive());
            let followers = Vec::from_iter(alive.map(|it| fight.brain(it).unwrap().follower()));
            in_cover += followers
                .iter()
                .filter(|it| it.progress() == Progress::InCover)
                .count();
            let spots = Vec::from_iter(followers.iter().filter_map(|it| it.spot()));
            for (index, spot) in spots.iter().enumerate() {
                assert!(
                    spots[..index]
                        .iter()
                        .all(|it| it.stance.distance(spot.stance) > 0.7)
                );
            }
            for shot in fight.play_tick(field.rules()) {
                if let Struck::Fighter(victim) = shot.struck {
                    hits += 1;
                    assert!(rays.is_clear(shot.from, shot.to));
                    let [victim, shooter] = [victim, shot.shooter].map(|it| fight.fighters[it]);
                    assert_ne!(victim.team, shooter.team);
                    assert!(shot.to.distance(victim.state.position + Vec3::Y * 0.9) < 1.3);
                }
            }
        }
    }
    assert!(in_cover > 1000 && hits > 200, "{in_cover} {hits}");
}

#[test]
fn a_bot_that_is_flanked_moves_to_cover_that_hides_it_again() {
    let level = field("{ size = [3, 1.15, 3], at = [0, 0, 18] }", STARTS);
    let field = bake(&level);
    let mut fight = Fight::new(&field, 1);
    fight.add_bot(0, &field.teams()[0].starts[0]);
    let player = fight.add_player(1, State::new(Vec3::ZERO, 0.0));
    for (feet, out) in [
        (Vec3::Z * -5.0, Vec3::Z),
        (Vec3::new(25.0, 0.0, 22.0), -Vec3::X),
    ] {
        fight.fighters[player].state.position = feet;
        for _ in 0..180 {
            fight.fighters[player].health = 100.0;
            fight.play_tick(field.rules());
        }
        let follower = fight.brain(0).unwrap().follower();
        assert_eq!(follower.progress(), Progress::InCover);
        assert!(follower.spot().unwrap().out.dot(out) > 0.9);
    }
}

#[test]
fn the_rifle_fires_at_its_rate_and_takes_its_damage() {
    let field = bake(&field("", STARTS));
    let mut fight = Fight::new(&field, 1);
    fight.add_player(0, State::new(Vec3::ZERO, 0.0));
    fight.add_player(1, State::new(Vec3::Z * -3.0, 0.0));
    fight.fighters[0].trigger = Some(Vec3::new(0.0, 1.0, -3.0));
    let shots = (0..40).map(|_| fight.play_tick(field.rules()).len());
    assert_eq!(shots.sum::<usize>(), 4);
    assert_eq!(fight.fighters[1].health, 20.0);
}

#[test]
fn the_maps_are_warm_where_things_happened_and_mark_cover_that_nobody_took() {
    let aside = "{ size = [0.6, 2, 3], at = [28, 0, 0] }";
    let skirmish = fight(&field(&format!("{}, {aside}", half(1.0)), STARTS), 10, 1).unwrap();
    let deaths = Vec::from_iter(skirmish.deaths().map(|it| it.at));
    let killers = Vec::from_iter(skirmish.deaths().filter_map(|it| it.from));
    for (map, places) in [(HeatMap::Deaths, deaths), (HeatMap::Kills, killers)] {
        let vertices = skirmish.heat_map(map).vertices;
        let is_warm = |shade: &Shade| matches!(shade, Shade::Heat(heat) if *heat > 0.0);
        let warm = Vec::from_iter(vertices.iter().filter(|it| is_warm(&it.1)).map(|it| it.0));
        assert!(
            warm.iter()
                .all(|at| places.iter().any(|it| it.distance(*at) < 3.5))
        );
        assert!(
            places
                .iter()
                .all(|at| warm.iter().any(|it| it.distance(*at) < 1.5))
        );
    }
    let vertices = skirmish.heat_map(HeatMap::Traffic).vertices;
    let is_unused = |near: Vec3| {
        let mut unused = vertices.iter().filter(|it| it.1 == Shade::UnusedCover);
        unused.any(|(at, _)| at.distance(near) < 0.1)
    };
    assert!(is_unused(Vec3::new(28.3, 0.0, 1.5)));
    let (offered, unused) = skirmish.cover_metres();
    assert!(
        unused > 3.0 && unused < offered - 8.0,
        "{unused} of {offered}"
    );
}

#[test]
fn a_level_without_two_teams_or_a_floor_is_refused() {
    let one = "{ kind = 'start', team = 'red' }, { kind = 'start', team = ' Red', at = [5, 0, 0] }";
    let refusal = |starts: &str| fight(&field("", starts), 1, 1).err().unwrap().to_string();
    assert!(refusal(one).contains("level has only one"));
    assert!(refusal("{ kind = 'start' }").contains("level has none"));
    let void = format!("{one}, {{ kind = 'start', team = 'blue', at = [90, 0, 0] }}");
    assert!(refusal(&void).contains("\"blue\" has no floor"));
}
