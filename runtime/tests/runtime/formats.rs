//! Each version of each format has a frozen sample, which every later release must read whole.

use std::path::Path;

use parapet_runtime::glam::Vec3;
use parapet_runtime::level::{Level, Marker, Motion, Object, Tag};
use parapet_runtime::profile::Profile;
use parapet_runtime::world::World;

fn frozen(name: &str) -> String {
    format!("{}/../tests/frozen/{name}", env!("CARGO_MANIFEST_DIR"))
}

/// Each field of a profile's text, as `section.field = value`.
fn settings(text: &str) -> Vec<String> {
    let table: toml::Table = text.parse().unwrap();
    let mut settings = Vec::new();
    for (section, fields) in &table {
        for (field, value) in fields.as_table().into_iter().flatten() {
            settings.push(format!("{section}.{field} = {value}"));
        }
    }
    settings
}

#[test]
fn a_profile_of_version_1_keeps_every_value() {
    let path = frozen("profile-1.toml");
    let then = settings(&std::fs::read_to_string(&path).unwrap());
    let now = settings(&Profile::load(&path).unwrap().to_toml());
    assert!(then.len() > 100);
    for setting in &then {
        assert!(now.contains(setting), "{setting}");
    }
}

fn open(path: impl AsRef<Path>, scale: f32) -> Level {
    Level::open(path, scale).unwrap().level
}

#[test]
fn a_level_of_version_1_keeps_every_part() {
    let level = open(frozen("level-1.level.toml"), 1.0);
    let nodes = level.placed_nodes();
    let named = |name: &str| nodes.iter().find(|placed| placed.name() == name).unwrap();
    assert!(level.wall_run_opt_in && level.objects.len() == 16);
    assert_eq!(level.start().unwrap().position, Vec3::new(1.0, 0.0, 2.0));
    assert!(named("Box").tags().has(Tag::WallRunnable) && named("Box").tags().has(Tag::NoClimb));
    assert_eq!(
        named("Box").primitives()[0].material.color,
        [1.0, 0.0, 0.0, 1.0]
    );
    let shuttle = named("Cylinder").object.motion.shuttle().unwrap();
    assert_eq!(shuttle.offset_at(3.0), Vec3::Y * 3.0);
    let world = World::new(&level, &Profile::default());
    let top = |x: f32, z: f32| {
        world
            .pick(Vec3::new(x, 9.0, z), Vec3::NEG_Y)
            .map(|hit| (hit.point.y * 100.0).round() / 100.0)
    };
    assert_eq!(
        [
            top(0.0, 1.9),
            top(1.9, 0.0),
            top(10.0, -1.0),
            top(20.0, 1.9),
            top(30.0, 0.0)
        ],
        [Some(2.0), None, Some(1.5), Some(0.2), Some(1.0)]
    );
    assert_eq!(
        [top(40.0, 0.0), top(43.18, 3.1), top(43.0, 0.0)],
        [Some(3.0), Some(3.0), None]
    );
    assert_eq!(
        [top(50.9, -0.5), top(49.1, 0.5), top(70.0, 0.0)],
        [Some(1.0), None, None]
    );
    let through = |y: f32| {
        world
            .ray(Vec3::new(60.0, y, 5.0), Vec3::NEG_Z, 9.0)
            .map(|hit| hit.tags.has(Tag::Hazard))
    };
    assert_eq!([0.4, 0.6, 1.6].map(through), [Some(true), None, Some(true)]);
    assert_eq!(named("Wedge").object.motion, Motion::Prop(25.0));
    assert!(named("Window").object.locked);
    let size = Vec3::new(1.0, 2.0, 3.0);
    let markers = [
        Marker::checkpoint(2, size),
        Marker::Finish { size },
        Marker::Hazard { size },
        Marker::light([0, 0xff, 0], 500.0, 4.0),
        Marker::Threat,
        Marker::Hint { size },
        Marker::Sign,
    ];
    for wanted in markers {
        assert!(
            level.markers().any(|(_, marker, _)| marker == wanted),
            "{wanted:?}"
        );
    }
    let then = std::fs::read_to_string(frozen("level-1.level.toml")).unwrap();
    let now = level.to_toml("a".as_ref()).unwrap();
    for line in then.lines().filter(|line| *line != "version = 1") {
        assert!(now.contains(line), "{line}");
    }
}

/// The volume of the object that has a name, in cubic metres.
fn volume_of(level: &Level, name: &str) -> f32 {
    let nodes = level.placed_nodes();
    let placed = nodes.iter().find(|placed| placed.name() == name).unwrap();
    let mut volume = 0.0;
    for primitive in placed.primitives() {
        for triangle in &primitive.triangles {
            let [a, b, c] = triangle.map(|index| primitive.positions[index as usize]);
            volume += a.dot(b.cross(c)) / 6.0;
        }
    }
    volume
}

#[test]
fn a_level_of_version_2_keeps_every_part() {
    let path = frozen("level-2.level.toml");
    let mut level = open(&path, 1.0);
    let archway = (1.2 * 1.6 + std::f32::consts::FRAC_PI_2 * 0.36) * 0.25;
    for (name, expected) in [
        ("Hall", 8.5 * 3.25 * 6.5 - 144.0 - archway),
        ("Archway", 0.0),
        ("Gate", 0.1),
        ("Terrace", 54.0),
        ("Pen", 7.0),
        ("Bevel", 5.75),
    ] {
        assert!((volume_of(&level, name) - expected).abs() < 0.01, "{name}");
    }
    let then = std::fs::read_to_string(&path).unwrap();
    let now = level.to_toml(path.as_ref()).unwrap();
    for line in then.lines().filter(|line| *line != "version = 2") {
        assert!(now.contains(line), "{line}\n{now}");
    }
    let added = level.add(Object::marker("", Marker::Sign));
    assert_eq!(added.number(), 12);
}

/// A folder with a level that imports `art/kit.gltf`, whose top nodes are given.
fn project(nodes: &str) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("art")).unwrap();
    std::fs::write(
        folder.path().join("art/kit.gltf"),
        format!(r#"{{"asset": {{"version": "2.0"}}, "nodes": [{nodes}]}}"#),
    )
    .unwrap();
    std::fs::copy(
        frozen("imports-1.level.toml"),
        folder.path().join("a.level.toml"),
    )
    .unwrap();
    folder
}

#[test]
fn changes_to_an_import_survive_a_reexport_and_are_never_dropped() {
    // The door is the second node of each export that has it.
    let shed = r#"{"name": "Shed", "children": [1]}"#;
    let door = r#"{"name": "The \"door\""}"#;
    let post = r#"{"name": "Post"}"#;
    for nodes in [
        &[shed, door, post, post][..],
        &[post, door, post, shed],
        &[post],
    ] {
        let has_door = nodes.contains(&door);
        let post_count = nodes.iter().filter(|node| **node == post).count();
        // The kit has no materials, so the level's change to one is always warned of.
        let warnings = if has_door { 1 } else { 3 };
        let folder = project(&nodes.join(","));
        let path = folder.path().join("a.level.toml");
        let loaded = Level::open(&path, 1.0).unwrap();
        assert_eq!(loaded.warnings.len(), warnings, "{:?}", loaded.warnings);
        let placed = loaded.level.placed_nodes();
        let moved = placed
            .iter()
            .find(|placed| placed.node.name.contains("door"));
        assert_eq!(moved.is_some(), has_door);
        assert!(moved.is_none_or(|door| {
            door.transform
                .translation
                .abs_diff_eq([1.0, 0.0, -1.0].into(), 1e-5)
                && door.tags().has(Tag::NoCover)
        }));
        let posts: Vec<bool> = placed
            .iter()
            .filter(|placed| placed.node.name == "Post")
            .map(|post| post.tags().has(Tag::NoClimb))
            .collect();
        assert_eq!(posts, [true, false][..post_count]);
        let written = std::fs::read_to_string(&path).unwrap();
        let written = written.replace("version = 1", "version = 2");
        assert_eq!(loaded.level.to_toml(&path).unwrap(), written);
        std::fs::remove_file(folder.path().join("art/kit.gltf")).unwrap();
        let missing = Level::open(&path, 1.0).unwrap();
        assert_eq!(missing.warnings.len(), 1);
        assert_eq!(missing.level.to_toml(&path).unwrap(), written);
    }
}

#[test]
fn an_import_is_named_relative_to_wherever_the_level_is_saved() {
    let folder = project("");
    let level = Level::open(folder.path().join("art/kit.gltf"), 0.01)
        .unwrap()
        .level;
    let text = level
        .to_toml(&folder.path().join("new/folder/b.level.toml"))
        .unwrap();
    assert!(
        text.contains("file = \"../../art/kit.gltf\"") && text.contains("scale = 0.01\n"),
        "{text}"
    );
}

#[test]
fn saving_keeps_the_geometry_gives_the_same_bytes_again_and_changes_one_line_for_one_move() {
    let path = Path::new("a.level.toml");
    let mut random = fastrand::Rng::with_seed(1);
    let measure = |level: &Level| World::new(level, &Profile::default()).measure();
    for mut level in [
        Level::sample().unwrap(),
        open(frozen("level-1.level.toml"), 2.0),
    ] {
        for _ in 0..20 {
            let before = level.to_toml(path).unwrap();
            let index = random.usize(..level.objects.len());
            let object = level.objects.values_mut().nth(index).unwrap();
            object.placement.at.x += random.f32() * 900.0;
            let text = level.to_toml(path).unwrap();
            let changed = before.lines().zip(text.lines()).filter(|(a, b)| a != b);
            assert_eq!(changed.count(), 1);
            let again = Level::from_toml("a", &text).unwrap();
            assert_eq!(again.to_toml(path).unwrap(), text);
            assert!(
                (measure(&again).area - measure(&level).area).abs() < 0.01
                    && again.wall_run_opt_in == level.wall_run_opt_in
            );
        }
    }
}

#[test]
#[cfg(unix)]
fn a_level_in_a_linked_folder_finds_its_imports_again() {
    let folder = project(r#"{"name": "Post"}"#);
    let elsewhere = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink(&elsewhere, folder.path().join("levels")).unwrap();
    let level = open(folder.path().join("art/kit.gltf"), 1.0);
    let path = folder.path().join("levels/b.level.toml");
    std::fs::write(&path, level.to_toml(&path).unwrap()).unwrap();
    assert_eq!(Level::open(path, 1.0).unwrap().warnings, []);
}

#[test]
fn an_import_that_has_grown_beyond_the_limit_does_not_keep_its_level_from_opening() {
    let folder = project(r#"{"name": "PlayerStart", "translation": [1e6, 0, 0]}"#);
    let loaded = Level::open(folder.path().join("a.level.toml"), 1.0).unwrap();
    assert!(
        loaded.level.start().is_none()
            && loaded
                .warnings
                .iter()
                .any(|warning| warning.cause.contains("50 km"))
    );
    assert!(Level::open(folder.path().join("art/kit.gltf"), 1.0).is_err());
}

#[test]
fn a_face_with_tags_of_its_own_has_a_material_of_its_name() {
    let text = "block = [{ size = [1, 1, 1], face.top.tags = ['NoClimb'] }]";
    let level = Level::from_toml("", text).unwrap();
    let primitives = level.placed_nodes()[0].primitives();
    let names = Vec::from_iter(primitives.iter().map(|it| it.material.name.as_str()));
    assert_eq!(names, ["", "top"]);
}

#[test]
fn definitions_of_version_1_and_a_level_with_entities_and_prefabs_keep_every_part() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/frozen");
    let text_of = |name| std::fs::read_to_string(folder.join(name)).unwrap();
    let path = folder.join("prefabs-2.level.toml");
    let level = Level::open(&path, 1.0).unwrap().level;
    assert_eq!(
        level.to_toml(&path).unwrap(),
        text_of("prefabs-2.level.toml")
    );
    assert_eq!(level.definitions().to_toml(), text_of("game-1.game.toml"));
    let [volume, inner] = level.entities_as_json().try_into().unwrap();
    assert_eq!(inner["fields"]["count"], 5);
    assert_eq!(inner["fields"]["next"], volume["id"]);
    assert_eq!(volume["fields"]["next"], inner["id"]);
}

#[test]
fn a_start_keeps_its_team_through_an_export() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.glb");
    let level = open(frozen("level-2.level.toml"), 1.0);
    std::fs::write(&path, level.to_glb(&path).unwrap()).unwrap();
    let reopened = open(&path, 1.0);
    let teams = reopened
        .objects
        .values()
        .filter_map(|it| it.team.as_deref());
    assert_eq!(Vec::from_iter(teams), ["red"]);
}
