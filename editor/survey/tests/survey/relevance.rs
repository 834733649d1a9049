//! Problems that matter are reported, and look-alikes that don't are not.

use glam::Vec3;
use parapet_runtime::level::Level;
use parapet_survey::problems::Problem;

use crate::problems::problems;
use crate::routes::{block, level};
use crate::scenes::merged;

const START: &str = "[[marker]]\nkind = 'start'\nat = [0, 0, 6]\n";

fn found(level: &Level, check: &str) -> Vec<Problem> {
    let mut all = problems(level);
    all.retain(|problem| problem.check.name == check);
    all
}

/// A yard whose walls are this high and can't be run on, with more blocks.
fn yard(height: f32, more: &str) -> Level {
    let room = "walls = 0.6\nopen = ['top']\ntags = ['NoWallRun']";
    let room = block([-9.0, 0.0, -9.0], [9.0, height, 9.0], room);
    level(&[START.into(), room, more.into()])
}

/// A floor with no walls, and more blocks.
fn open_floor(more: &str) -> Level {
    let floor = block([-9.0, -1.0, -9.0], [9.0, 0.0, 9.0], "");
    level(&[START.into(), floor, more.into()])
}

#[test]
fn a_crate_beside_a_boundary_wall_is_a_way_out_with_a_route() {
    assert_eq!(found(&yard(6.0, ""), "escapes-level").len(), 0);
    let stack = block([6.0, 0.0, -2.0], [9.0, 3.0, 2.0], "");
    let escapes = found(&yard(6.0, &stack), "escapes-level");
    let [from, to] = escapes[0].route.unwrap();
    assert!(from.distance(Vec3::Z * 6.0) < 0.1, "{from}");
    assert!((to.y - 6.0).abs() < 0.1, "{to}");
}

#[test]
fn a_level_that_is_meant_to_be_fallen_off_has_no_way_out() {
    assert_eq!(found(&yard(2.0, ""), "escapes-level").len(), 1);
    let moat = "[[marker]]\nkind = 'hazard'\nat = [0, -6, 0]\nsize = [60, 2, 60]\n";
    assert_eq!(found(&yard(2.0, moat), "escapes-level").len(), 0);
    assert_eq!(found(&open_floor(""), "escapes-level").len(), 0);
}

/// Five steps of this height, as separate boxes.
fn steps(riser: f32) -> String {
    let step = |index: u8| {
        let count = f32::from(index);
        let top = [1.0, riser * (count + 1.0), -0.5 * count];
        block([-1.0, 0.0, -4.0], top, "")
    };
    (0..5).map(step).collect()
}

#[test]
fn stairs_in_art_are_reported_if_their_steps_are_too_high() {
    let reasons = |riser| {
        let mut art = merged(&open_floor(&steps(riser)));
        let start = Level::from_toml("", START).unwrap().objects.into_values();
        for object in start {
            art.add(object);
        }
        Vec::from_iter(
            found(&art, "unwalkable-stairs")
                .into_iter()
                .map(|it| it.reason),
        )
    };
    assert_eq!(reasons(0.3), [""; 0]);
    let too_high = reasons(0.5);
    assert_eq!(too_high.len(), 1, "{too_high:?}");
    assert!(
        too_high[0].contains("a step is 0.50 m high"),
        "{too_high:?}"
    );
    assert_eq!(reasons(1.15), [""; 0], "those are crates");
}

#[test]
fn a_steep_bank_behind_a_kerb_is_not_stairs() {
    let kerb = block([-2.0, 0.0, -2.0], [2.0, 0.5, 0.0], "");
    let bank = block([-2.0, 0.5, -1.3], [2.0, 3.0, -0.3], "shape = 'ramp'");
    let level = open_floor(&(kerb + &bank));
    assert_eq!(found(&level, "unwalkable-stairs").len(), 0);
}

#[test]
fn a_block_of_stairs_is_reported_if_it_is_too_steep_or_has_no_headroom() {
    let stairs = |run: f32| block([-1.0, 0.0, -run], [1.0, 3.0, 0.0], "shape = 'stairs'");
    let reason = |text: &str| {
        let first = found(&open_floor(text), "unwalkable-stairs").pop();
        first.map(|problem| problem.reason)
    };
    assert_eq!(reason(&stairs(5.0)), None);
    assert!(reason(&stairs(0.6)).unwrap().contains("too short"));
    for unreal in ["cut = true", "tags = ['NoCollision']"] {
        assert_eq!(reason(&(stairs(5.0) + unreal)), None, "{unreal}");
    }
    let beam = block([-2.0, 2.6, -3.0], [2.0, 3.0, -2.0], "");
    assert!(reason(&(stairs(5.0) + &beam)).unwrap().contains("overhead"));
}

#[test]
fn a_crate_is_not_a_wall_that_is_too_short_unless_it_is_tagged_for_running() {
    let hints = |depth: f32, more: &str| {
        let text = block([0.0, 0.0, 0.0], [1.85, 2.0, depth], more);
        found(&open_floor(&text), "short-wall").len()
    };
    assert_eq!(hints(0.4, ""), 1);
    assert_eq!(hints(1.85, ""), 0);
    assert_eq!(hints(1.85, "tags = ['WallRunnable']"), 1);
}

#[test]
fn a_dismissed_kind_covers_all_its_problems_and_no_others() {
    let misread = |x: f32| block([x, 0.0, 0.0], [x + 3.0, 1.45, 1.0], "");
    let borderline = block([-5.0, 0.0, -5.0], [-2.0, 0.93, -4.0], "");
    let mut level = open_floor(&(misread(-6.0) + &misread(2.0) + &borderline));
    level.dismissed_checks.insert("borderline-height".into());
    let dismissed = |check| Vec::from_iter(found(&level, check).iter().map(|it| it.dismissed));
    assert_eq!(dismissed("borderline-height"), [true]);
    assert!(dismissed("misread-height").starts_with(&[false, false]));
}
