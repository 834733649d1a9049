//! Routes that need a ladder, a jump pad, a zipline, a hurdle, a hang or a moving platform.

use glam::Vec3;
use parapet_runtime::level::Level;
use parapet_runtime::profile::{Ability, Profile};

use crate::routes::{block, level, only, route};

fn marker(kind: &str, at: [f32; 3], to: [f32; 3]) -> String {
    format!("[[marker]]\nkind = '{kind}'\nat = {at:?}\nto = {to:?}\n")
}

/// One around the origin, and one at a height from z = −30 to −38.
fn islands(height: f32) -> String {
    block([-4.0, -1.0, -4.0], [4.0, 0.0, 4.0], "")
        + &block([-4.0, height - 1.0, -38.0], [4.0, height, -30.0], "")
}

#[track_caller]
fn needs(ability: Ability, level: &Level, profile: &Profile, from: Vec3, to: Vec3) {
    route(level, profile, from, to).unwrap();
    let without = Ability::remove([ability], profile);
    assert!(route(level, &without, from, to).is_err());
}

#[test]
fn a_route_goes_up_a_ladder_and_down_one_that_is_quicker_than_the_fall() {
    let level = level(&[
        block([-1.0, -1.0, -4.0], [1.0, 0.0, -2.0], ""),
        block([-4.0, -1.0, -12.0], [4.0, 30.0, -4.0], ""),
        block([-0.4, 0.0, -4.0], [0.4, 30.0, -3.9], "shape = 'ladder'"),
    ]);
    let [foot, top] = [Vec3::new(0.0, 0.0, -2.8), Vec3::new(2.0, 30.0, -9.0)];
    let profile = only(&[Ability::Ladder]);
    needs(Ability::Ladder, &level, &profile, foot, top);

    let mut floaty = profile.clone();
    floaty.jump.gravity = 2.0;
    floaty.ladder.speed = 10.0;
    let down = route(&level, &floaty, top, foot).unwrap();
    assert!(down.states.iter().any(|it| it.mode.name() == "ladder"));
}

#[test]
fn a_route_takes_a_pad_and_goes_round_one_that_it_doesnt_want() {
    let level = level(&[
        islands(8.0),
        marker("jump-pad", [0.0; 3], [0.0, 8.0, -33.0]),
    ]);
    let profile = only(&[Ability::JumpPad]);
    let start = Vec3::Z * 3.0;
    needs(
        Ability::JumpPad,
        &level,
        &profile,
        start,
        Vec3::new(2.0, 8.0, -36.0),
    );
    let round = route(&level, &profile, start, Vec3::NEG_Z * 3.0).unwrap();
    assert!(
        round
            .states
            .iter()
            .all(|it| it.is_grounded() || it.tick < 2)
    );
}

#[test]
fn a_route_rides_a_zipline_to_its_end_or_lets_go_on_the_way() {
    let profile = only(&[Ability::Jump, Ability::Zipline]);
    for end in [[0.0, -2.2, -32.0], [0.0, -3.0, -70.0]] {
        let level = level(&[islands(-5.0), marker("zipline", [0.0, 2.8, -2.0], end)]);
        needs(
            Ability::Zipline,
            &level,
            &profile,
            Vec3::Z,
            Vec3::new(2.0, -5.0, -35.0),
        );
    }
}

#[test]
fn a_route_hurdles_and_climbs_from_a_hang() {
    let floor = block([-2.0, -1.0, -20.0], [2.0, 0.0, 8.0], "");
    let adventure = Profile::load("adventure").unwrap();
    let fence = block([-3.0, 0.0, -6.4], [3.0, 1.15, -6.0], "");
    let no_jump = Ability::remove([Ability::Jump], &adventure);
    let fenced = level(&[floor.clone(), fence]);
    let over = route(&fenced, &no_jump, Vec3::ZERO, Vec3::NEG_Z * 15.0).unwrap();
    assert!(over.states.iter().any(|it| it.mode.name() == "hurdle"));

    let tower = block([-3.0, 0.0, -20.0], [3.0, 3.1, -6.0], "");
    let up = route(
        &level(&[floor, tower]),
        &adventure,
        Vec3::ZERO,
        Vec3::new(0.0, 3.1, -9.0),
    );
    assert!(up.unwrap().states.iter().any(|it| it.mode.name() == "hang"));
}

#[test]
fn a_route_waits_for_a_ferry_or_a_lift_and_rides_it() {
    for (height, platform_z, by) in [
        (0.0, -7.2, [0.0, 0.0, -22.6]),
        (12.0, -29.8, [0.0, 12.0, 0.0]),
    ] {
        let moves = format!("moves = {{ by = {by:?}, seconds = 4, wait = 1 }}");
        let mut blocks = vec![islands(height)];
        if height > 0.0 {
            blocks.push(block([-1.0, -1.0, -26.6], [1.0, 0.0, -4.0], ""));
        }
        let goal = Vec3::new(2.0, height, -35.0);
        let profile = only(&[Ability::Jump]);
        assert!(route(&level(&blocks), &profile, Vec3::ZERO, goal).is_err());

        blocks.push(block(
            [-1.5, -0.3, platform_z],
            [1.5, 0.0, platform_z + 3.0],
            &moves,
        ));
        route(&level(&blocks), &profile, Vec3::ZERO, goal).unwrap();
        route(&level(&blocks), &profile, goal, Vec3::ZERO).unwrap();
    }
}
