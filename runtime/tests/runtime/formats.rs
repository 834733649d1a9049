//! Each version of each format has a frozen sample, which every later release must read whole.

use parapet_runtime::glam::Vec3;
use parapet_runtime::level::{Level, Tag};
use parapet_runtime::profile::Profile;
use parapet_runtime::world::World;

fn frozen(name: &str) -> String {
    format!("{}/../tests/frozen/{name}", env!("CARGO_MANIFEST_DIR"))
}

#[test]
fn a_profile_of_version_1_keeps_every_value() {
    let path = frozen("profile-1.toml");
    let now = Profile::load(&path).unwrap().to_toml();
    let settings = |text: &str| {
        let table: toml::Table = text.parse().unwrap();
        let sections = table.into_iter().filter_map(|(section, fields)| Some((section, fields.as_table()?.clone())));
        sections
            .flat_map(|(section, fields)| fields.into_iter().map(move |field| (section.clone(), field)))
            .collect::<Vec<_>>()
    };
    let (then, now) = (settings(&std::fs::read_to_string(path).unwrap()), settings(&now));
    assert!(then.len() > 100);
    then.iter().for_each(|setting| assert!(now.contains(setting), "{setting:?}"));
}

#[test]
fn a_level_of_version_1_keeps_every_part() {
    let level = Level::open(frozen("level-1.level.toml"), 1.0).unwrap().level;
    let named = |name: &str| level.placed_nodes().into_iter().find(|placed| placed.node.name == name).unwrap();
    assert!(level.wall_run_opt_in && level.objects.len() == 6);
    assert_eq!(level.start().unwrap().position, Vec3::new(1.0, 0.0, 2.0));
    assert!(named("Box").tags().has(Tag::WallRunnable) && named("Box").tags().has(Tag::NoClimb));
    assert_eq!(named("Box").node.mesh.as_ref().unwrap().primitives[0].material.color, [1.0, 0.0, 0.0, 1.0]);
    assert_eq!(level.objects[&named("Cylinder").id.object].shuttle.unwrap().offset_at(3.0), Vec3::Y * 3.0);
    let world = World::new(&level, &Profile::default());
    let top =
        |x: f32, z: f32| world.pick(Vec3::new(x, 9.0, z), Vec3::NEG_Y).map(|hit| (hit.point.y * 100.0).round() / 100.0);
    assert_eq!(
        [top(0.0, 1.9), top(1.9, 0.0), top(10.0, -1.0), top(20.0, 1.9), top(30.0, 0.0)],
        [Some(2.0), None, Some(1.5), Some(0.2), Some(1.0)]
    );
    assert_eq!([top(40.0, 0.0), top(43.18, 3.1), top(43.0, 0.0)], [Some(3.0), Some(3.0), None]);
}
