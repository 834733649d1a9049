use parapet_runtime::course::Course;
use parapet_runtime::glam::Vec3;
use parapet_runtime::level::{Level, Preset, Start, Tag};
use parapet_runtime::movement::{Event, State};
use parapet_runtime::profile::Profile;
use parapet_runtime::world::World;

use crate::scene::{FORWARD, STILL, Scene, YAWS};

#[test]
fn checkpoints_count_in_order_and_the_finish_only_after_them() {
    let gate = |scene: Scene, z: f32, kind, lines| {
        scene.marked([-1.0, 0.0, z - 0.05], [1.0, 2.0, z + 0.05], kind, lines)
    };
    let scene = gate(
        gate(
            gate(Scene::floor(), -5.0, "finish", ""),
            -10.0,
            "checkpoint",
            "order = 7",
        ),
        -15.0,
        "checkpoint",
        "order = 2",
    );
    let mut course = Course::new(
        &scene.level(),
        Start {
            position: Vec3::ZERO,
            yaw: 0.0,
        },
    );
    let mut go = |z: f32| {
        course.advance(&State::new(Vec3::Z * z, 0.0), &Profile::default(), 1.0);
        (
            course.checkpoints().0,
            course.is_finished(),
            course.clone().respawn().position.z,
            course.seconds(),
        )
    };
    assert_eq!(go(-12.0), (0, false, 0.0, 1.0));
    assert_eq!(go(-17.0), (1, false, -15.0, 2.0));
    assert_eq!(go(-8.0), (2, false, -10.0, 3.0));
    assert_eq!(go(0.0), (2, true, -10.0, 4.0));
    assert_eq!(go(-20.0), (2, true, -10.0, 4.0));
}

#[test]
fn a_mishap_returns_to_the_last_gate_and_asking_after_the_finish_starts_again() {
    let gates = "marker = [{ kind = 'checkpoint', at = [0, 0, -5] }, { kind = 'finish', at = [0, 0, -10] }]";
    let (level, profile) = (Level::from_toml("", gates).unwrap(), Profile::default());
    let (mut course, world) = (
        Course::new(
            &level,
            Start {
                position: Vec3::ZERO,
                yaw: 0.0,
            },
        ),
        World::new(&level, &profile),
    );
    let mut go = |y: f32, z: f32, events: &[Event], is_asked| {
        let place = course.follow(
            &State::new(Vec3::new(0.0, y, z), 0.0),
            events,
            is_asked,
            &profile,
            &world,
        );
        (
            place.map(|place| place.position.z),
            (course.seconds() * 60.0).round(),
            course.is_finished(),
        )
    };
    assert_eq!(
        [go(0.0, 0.0, &[], false), go(0.0, -1.0, &[], false)],
        [(None, 0.0, false), (None, 1.0, false)]
    );
    assert_eq!(
        [
            go(0.0, -2.0, &[Event::Crushed], false),
            go(0.0, -6.0, &[], false)
        ],
        [(Some(0.0), 0.0, false), (None, 1.0, false)]
    );
    assert_eq!(
        [go(-13.0, -6.0, &[], false), go(0.0, -11.0, &[], false)],
        [(Some(-5.0), 2.0, false), (None, 3.0, true)]
    );
    assert_eq!(
        go(0.0, -11.0, &[Event::TouchedHazard], false),
        (Some(-5.0), 3.0, true)
    );
    assert_eq!(go(0.0, -5.0, &[], true), (Some(0.0), 0.0, false));
}

#[test]
fn a_hazard_marker_is_touched_at_any_speed_and_not_from_beside_it() {
    for yaw in YAWS {
        let scene = Scene::floor()
            .marked([-1.0, 0.0, -5.0], [1.0, 50.0, -4.99], "hazard", "")
            .turned(yaw);
        assert!(
            scene
                .play([1.3, 0.0, 0.0])
                .hold(2.0, FORWARD, &[])
                .count(Event::TouchedHazard)
                > 0
        );
        assert_eq!(
            scene
                .play([1.4, 0.0, 0.0])
                .hold(2.0, FORWARD, &[])
                .count(Event::TouchedHazard),
            0
        );
        let mut flying = scene.play([0.0, 20.0, 0.5]).moving([0.0, 0.0, -59.0]);
        assert!(flying.hold(0.3, STILL, &[]).count(Event::TouchedHazard) > 0);
    }
}

#[test]
fn a_presets_look_shows_only_where_its_behaviour_holds() {
    let faces = "face.top.preset = 'runnable'\nface.left.not_tags = ['Hazard']";
    let level = Level::from_toml(
        "",
        &format!("[[block]]\nsize = [1, 1, 1]\npreset = 'hazard'\n{faces}"),
    )
    .unwrap();
    let surfaces: Vec<_> = level.placed_nodes()[0]
        .surfaces()
        .map(|(tags, preset)| (tags.has(Tag::Hazard), preset))
        .collect();
    assert_eq!(
        surfaces,
        [
            (true, Some(Preset::Hazard)),
            (false, None),
            (false, Some(Preset::Runnable))
        ]
    );
}
