//! Checkpoints, the finish, respawning and hazards.

use parapet_runtime::course::Course;
use parapet_runtime::glam::Vec3;
use parapet_runtime::level::{Level, Preset, Start, Tag};
use parapet_runtime::movement::{Event, State};
use parapet_runtime::profile::Profile;
use parapet_runtime::world::World;

use crate::scene::{FORWARD, STILL, Scene, YAWS};

const ORIGIN: Start = Start {
    position: Vec3::ZERO,
    yaw: 0.0,
};

/// Adds a thin gate across the Z axis.
fn with_gate(scene: Scene, z: f32, kind: &str, lines: &str) -> Scene {
    scene.marked([-1.0, 0.0, z - 0.05], [1.0, 2.0, z + 0.05], kind, lines)
}

/// Goes to a place on the Z axis in a second. Returns the checkpoints passed, whether the course is
/// finished, the Z of the respawn point, and the time.
fn advance_to(course: &mut Course, z: f32) -> (usize, bool, f32, f32) {
    course.advance(&State::new(Vec3::Z * z, 0.0), &Profile::default(), 1.0);
    let (passed, _) = course.checkpoints();
    let respawn = course.clone().respawn().position.z;
    (passed, course.is_finished(), respawn, course.seconds())
}

#[test]
fn checkpoints_count_in_order_and_the_finish_only_after_them() {
    let mut scene = Scene::floor();
    scene = with_gate(scene, -5.0, "finish", "");
    scene = with_gate(scene, -10.0, "checkpoint", "order = 7");
    scene = with_gate(scene, -15.0, "checkpoint", "order = 2");
    let mut course = Course::new(&scene.level(), ORIGIN);
    assert_eq!(advance_to(&mut course, -12.0), (0, false, 0.0, 1.0));
    assert_eq!(advance_to(&mut course, -17.0), (1, false, -15.0, 2.0));
    assert_eq!(advance_to(&mut course, -8.0), (2, false, -10.0, 3.0));
    assert_eq!(advance_to(&mut course, 0.0), (2, true, -10.0, 4.0));
    assert_eq!(advance_to(&mut course, -20.0), (2, true, -10.0, 4.0));
}

struct Run {
    course: Course,
    profile: Profile,
    world: World,
}

impl Run {
    fn new(level: &Level) -> Self {
        let profile = Profile::default();
        Self {
            course: Course::new(level, ORIGIN),
            world: World::new(level, &profile),
            profile,
        }
    }

    /// Goes to a place in one tick. Returns the Z to respawn at if that is due, the ticks on the
    /// clock, and whether the course is finished.
    fn go(&mut self, y: f32, z: f32, events: &[Event], is_asked: bool) -> (Option<f32>, f32, bool) {
        let state = State::new(Vec3::new(0.0, y, z), 0.0);
        let course = &mut self.course;
        let respawn = course.follow(&state, events, is_asked, &self.profile, &self.world);
        let ticks = (course.seconds() * 60.0).round();
        (respawn.map(|it| it.position.z), ticks, course.is_finished())
    }
}

#[test]
fn a_mishap_returns_to_the_last_gate_and_asking_after_the_finish_starts_again() {
    let gates = "marker = [
        { kind = 'checkpoint', at = [0, 0, -5] },
        { kind = 'finish', at = [0, 0, -10] },
    ]";
    let mut run = Run::new(&Level::from_toml("", gates).unwrap());
    let crushed = [Event::Crushed];
    let burnt = [Event::TouchedHazard];
    assert_eq!(run.go(0.0, 0.0, &[], false), (None, 0.0, false));
    assert_eq!(run.go(0.0, -1.0, &[], false), (None, 1.0, false));
    assert_eq!(run.go(0.0, -2.0, &crushed, false), (Some(0.0), 0.0, false));
    assert_eq!(run.go(0.0, -6.0, &[], false), (None, 1.0, false));
    assert_eq!(run.go(-13.0, -6.0, &[], false), (Some(-5.0), 2.0, false));
    assert_eq!(run.go(0.0, -11.0, &[], false), (None, 3.0, true));
    assert_eq!(run.go(0.0, -11.0, &burnt, false), (Some(-5.0), 3.0, true));
    assert_eq!(run.go(0.0, -5.0, &[], true), (Some(0.0), 0.0, false));
}

#[test]
fn a_hazard_marker_is_touched_at_any_speed_and_not_from_beside_it() {
    let sheet = Scene::floor().marked([-1.0, 0.0, -5.0], [1.0, 50.0, -4.99], "hazard", "");
    for yaw in YAWS {
        let scene = sheet.turned(yaw);
        let mut grazing = scene.play([1.3, 0.0, 0.0]);
        grazing.hold(2.0, FORWARD, &[]);
        assert!(grazing.count(Event::TouchedHazard) > 0);

        let mut passing = scene.play([1.4, 0.0, 0.0]);
        passing.hold(2.0, FORWARD, &[]);
        assert_eq!(passing.count(Event::TouchedHazard), 0);

        let mut flying = scene.play([0.0, 20.0, 0.5]).moving([0.0, 0.0, -59.0]);
        flying.hold(0.3, STILL, &[]);
        assert!(flying.count(Event::TouchedHazard) > 0);
    }
}

#[test]
fn a_presets_look_shows_only_where_its_behaviour_holds() {
    let text = "
        [[block]]
        size = [1, 1, 1]
        preset = 'hazard'
        face.top.preset = 'runnable'
        face.left.not_tags = ['Hazard']
    ";
    let level = Level::from_toml("", text).unwrap();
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
