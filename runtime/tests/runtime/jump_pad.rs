//! Being thrown by a jump pad, and how its `to` goes along with it.

use parapet_runtime::glam::{Vec2, Vec3};
use parapet_runtime::level::Level;
use parapet_runtime::movement::Button::Sprint;
use parapet_runtime::movement::Event;

use crate::ground::yaws_and_rates;
use crate::scene::{FORWARD, STILL, Scene};

fn pad_to(to: [f32; 3]) -> Scene {
    let [x, height, z] = to;
    Scene::floor()
        .solid([x - 1.0, -0.5, z - 1.0], [x + 1.0, height, z + 1.0])
        .leading("jump-pad", [0.0, 0.0, -3.0], to)
}

#[test]
fn the_character_lands_at_its_target_however_it_comes_and_whatever_is_held() {
    for to in [[0.0, 6.0, -15.0], [20.0, 0.0, 30.0], [-70.0, 2.0, -3.0]] {
        for (yaw, rate) in yaws_and_rates() {
            for (held, in_the_air) in [(&[][..], STILL), (&[Sprint], Vec2::X)] {
                let mut player = pad_to(to).turned(yaw).play([0.3, 0.0, 0.0]).at_rate(rate);
                player
                    .until("fall", FORWARD, held)
                    .until("walk", in_the_air, held);
                let miss = player.hold(0.5, STILL, &[]).at().distance(to.into());
                assert!(miss < 0.45, "{miss} m from {to:?} at {rate} Hz");
                assert_eq!(player.count(Event::Thrown), 1);
            }
        }
    }
}

#[test]
fn a_wall_in_the_way_ends_the_throw() {
    let scene = pad_to([0.0, 0.0, -20.0]).solid([-9.0, 0.0, -11.0], [9.0, 20.0, -10.0]);
    let mut player = scene.play([0.0; 3]);
    player.until("fall", FORWARD, &[]).until("walk", STILL, &[]);
    assert!(player.at().z > -10.0 && !player.state.is_thrown());
}

#[test]
fn a_pad_that_points_at_itself_can_be_steered_off() {
    let scene = Scene::floor().leading("jump-pad", [0.0; 3], [0.0; 3]);
    let mut player = scene.play([0.0; 3]);
    assert!(player.hold(4.0, STILL, &[]).count(Event::Thrown) > 2);
    assert!(player.until("walk", FORWARD, &[]).at().z < -1.0);
}

fn targets(level: &Level) -> Vec<Vec3> {
    level
        .markers()
        .filter_map(|(_, marker, _)| marker.target())
        .collect()
}

#[test]
fn its_target_goes_along_in_a_prefab_an_export_and_a_change_of_scale() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let prefab = "version = 2
        block = [{ size = [2, 1, 2], at = [0, -1, 0] }]
        marker = [{ kind = 'jump-pad', at = [0, 0, 0], to = [0, 2, -8] }]";
    std::fs::write(path("pad.level.toml"), prefab).unwrap();
    let copy = "version = 2\nimport = [{ file = 'pad.level.toml', at = [10, 1, 0], yaw = 90 }]";
    std::fs::write(path("a.level.toml"), copy).unwrap();

    let expected = Vec3::new(2.0, 3.0, 0.0);
    let level = Level::open(path("a.level.toml"), 1.0).unwrap().level;
    assert_eq!(targets(&level), [expected]);
    let doubled = Level::open(path("a.level.toml"), 2.0).unwrap().level;
    assert_eq!(targets(&doubled), [2.0 * expected]);

    std::fs::write(path("a.glb"), level.to_glb(&path("a.glb")).unwrap()).unwrap();
    let exported = Level::open(path("a.glb"), 1.0).unwrap().level;
    assert_eq!(targets(&exported), [expected]);
}

#[test]
fn one_without_a_target_is_refused() {
    let error = Level::from_toml("a", "version = 2\n[[marker]]\nkind = 'jump-pad'").unwrap_err();
    assert!(error.to_string().contains("has no `to`"), "{error}");
}

#[test]
fn one_under_a_low_ceiling_throws_once_and_lets_go() {
    let scene = Scene::floor()
        .solid([-9.0, 1.9, -9.0], [9.0, 2.5, 9.0])
        .solid([-9.0, 0.0, -2.0], [9.0, 2.0, -1.0])
        .leading("jump-pad", [0.0; 3], [0.0, 0.0, -12.0]);
    let mut player = scene.play([0.0; 3]);
    assert!(player.hold(2.0, -FORWARD, &[]).at().z > 3.0);
    assert_eq!(player.count(Event::Thrown), 1);
}
