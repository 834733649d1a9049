//! The rules at single points, with the words that they give.

use parapet_runtime::glam::Vec3;
use parapet_runtime::rules::Rules;

use crate::scene::Scene;

/// What the rules say about the surface that is seen from `[0, height, 0.1]`, looking along −Z.
struct Reasons {
    cover: String,
    wall_run: String,
    ledge: String,
}

fn reasons(scene: Scene, height: f32) -> Reasons {
    let player = scene.play([0.0; 3]);
    let eye = Vec3::new(0.0, height, 0.1);
    let hit = player.world.ray(eye, Vec3::NEG_Z, 9.0).unwrap();
    let rules = Rules::new(&player.world, &player.profile);
    let [cover, wall_run, ledge, ..] = rules.assess(&hit).reasons();
    Reasons {
        cover,
        wall_run,
        ledge,
    }
}

fn wall(width: f32, height: f32) -> Scene {
    Scene::floor().solid([-width / 2.0, 0.0, -1.0], [width / 2.0, height, 0.0])
}

fn tower(radius: f32) -> Scene {
    let min = [-radius, 0.0, -2.0 * radius];
    let max = [radius, 3.0, 0.0];
    Scene::floor().with(min, max, "shape = 'cylinder'")
}

#[test]
fn cover_says_its_height_or_the_first_rule_that_fails() {
    let cover = |scene, height| reasons(scene, height).cover;
    assert_eq!(
        cover(wall(3.0, 1.15), 0.6),
        "Half cover: 1.15 m high, 0.55 m short of full"
    );
    assert_eq!(cover(wall(0.6, 1.7), 0.6), "Full cover: 1.70 m high");
    assert_eq!(
        cover(wall(3.0, 0.6), 0.3),
        "Too low: 0.60 m high, 0.30 m short of half cover"
    );
    assert_eq!(
        cover(wall(3.0, 0.3), 0.1),
        "No cover: a step of 0.30 m, which the body walks up"
    );
    assert_eq!(
        cover(wall(0.5, 2.0), 0.6),
        "No cover: 0.50 m wide, needs 0.60 m"
    );
    assert_eq!(
        cover(wall(3.0, 5.0), 3.0),
        "No cover: over 1.8 m above any floor"
    );
    let narrow_corridor = wall(3.0, 2.0).solid([-5.0, 0.0, 0.5], [5.0, 2.0, 1.0]);
    assert_eq!(cover(narrow_corridor, 0.6), "No cover: no room to crouch");
    let low_ceiling = wall(3.0, 2.0).solid([-5.0, 1.3, 0.3], [5.0, 3.0, 5.0]);
    assert_eq!(
        cover(low_ceiling, 0.6),
        "Half cover: 2.00 m high, but no room to stand"
    );
    let hanging = Scene::floor().solid([-2.0, 0.8, -1.0], [2.0, 2.0, 0.0]);
    assert_eq!(
        cover(hanging, 1.0),
        "No cover: there is an opening below it"
    );
    let buried = wall(3.0, 2.0).solid([-5.0, 0.0, -0.5], [5.0, 3.0, 5.0]);
    assert!(cover(buried, 0.6).starts_with("No cover: inside the solid \"Block\""));
}

#[test]
fn a_run_says_the_first_rule_that_fails() {
    let run = |scene, height| reasons(scene, height).wall_run;
    assert!(run(wall(2.0, 3.0), 1.4).starts_with("Runnable"));
    assert_eq!(
        run(wall(1.2, 3.0), 1.4),
        "Not runnable: 1.20 m long, needs 2.00 m"
    );
    assert_eq!(
        run(wall(4.0, 1.4), 1.3),
        "Not runnable: 1.40 m high, needs 1.50 m"
    );
    assert_eq!(
        run(wall(4.0, 3.0), 1.0),
        "Not runnable: 1.00 m above the floor, and the body's centre needs 1.10 m"
    );
    let low_ceiling = wall(4.0, 3.0).solid([-5.0, 2.1, 0.0], [5.0, 3.0, 5.0]);
    assert_eq!(
        run(low_ceiling, 1.4),
        "Not runnable: no room for the body beside it"
    );
    let tagged = Scene::floor().with([-2.0, 0.0, -1.0], [2.0, 3.0, 0.0], "tags = ['NoWallRun']");
    assert_eq!(run(tagged, 1.4), "Not runnable: tagged NoWallRun");
    let ramp = Scene::floor().with([-2.0, 0.0, -2.0], [2.0, 3.0, 0.0], "shape = 'ramp'");
    assert_eq!(
        run(ramp, 1.4),
        "Not runnable: it leans 34°, and a wall leans at most 20°"
    );
    assert!(run(tower(1.4), 1.4).starts_with("Runnable"));
    assert_eq!(
        run(tower(0.7), 1.4),
        "Not runnable: it turns by over 50° within a metre"
    );
}

#[test]
fn a_ledge_says_the_first_rule_that_fails() {
    let ledge = |scene, height| reasons(scene, height).ledge;
    assert_eq!(ledge(wall(3.0, 1.0), 0.9), "Ledge: a drop of 1.00 m");
    assert_eq!(
        ledge(wall(3.0, 2.0), 1.8),
        "No ledge: not within 0.15 m of the top"
    );
    assert_eq!(
        ledge(wall(3.0, 0.9), 0.85),
        "No ledge: a drop of 0.90 m, needs 1.00 m"
    );
    let thin = Scene::floor().solid([-2.0, 0.0, -0.2], [2.0, 2.0, 0.0]);
    assert_eq!(
        ledge(thin, 1.9),
        "No ledge: the top is 0.20 m deep, needs 0.30 m"
    );
    let roofed = wall(3.0, 2.0).solid([-2.0, 2.7, -1.0], [2.0, 3.0, 0.0]);
    assert_eq!(ledge(roofed, 1.9), "No ledge: no room to crouch on top");
}

#[test]
fn a_post_on_a_low_wall_is_too_narrow_wherever_the_rails_beside_it_leave_their_gap() {
    for top in [0.5, 0.53, 0.56, 0.59, 0.62] {
        let fence = wall(4.0, top)
            .solid([-2.0, top + 0.1, -0.1], [2.0, 1.1, 0.0])
            .solid([-0.1, 0.0, -0.1], [0.1, 1.1, 0.0]);
        assert_eq!(
            reasons(fence, 0.45).cover,
            "No cover: 0.20 m wide, needs 0.60 m"
        );
    }
}

#[test]
fn a_plinth_is_the_cover_that_the_wall_behind_it_is() {
    let stepped = wall(3.0, 0.3)
        .solid([-1.5, 0.0, -1.0], [1.5, 1.2, -0.15])
        .solid([-1.5, 0.0, -1.0], [1.5, 2.0, -0.3]);
    assert_eq!(reasons(stepped, 0.2).cover, "Full cover: 2.00 m high");
}
