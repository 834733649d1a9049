//! Tests of saving over a hand-written level.

use std::path::Path;

use fastrand::Rng;
use glam::Vec3;
use proptest::prelude::*;

use crate::level::node_names::NodeName;
use crate::level::{
    Block, Kind, Level, Marker, Motion, NodeOverride, Object, Preset, Shape, Shuttle, Surface, Tag,
};

const FILE: &str = "a.level.toml";

/// Each object has a comment that starts with "About" and its name.
const WITH_HEADERS: &str = r#"# The yard.

# About Crate.
[[block]]
Size = [1.0, 1.150, 1]   # Half cover.
name = 'Crate'
at = [ 0x10, 0, 2.50 ]
tags = ["no-cover"]
moves = { seconds = 2, by = [0, 3, 0] }

# ---- Play ----

[[Marker]] # About Gate.
name = "Gate"
kind = "checkpoint"

# About Kit.
[[import]]
name = "Kit"
file = 'art\kit.glb'
material.Brick.preset = "grapple"

[[import.node]]
path = ["Shed", "Door"]
pitch = 5 # Ajar.
roll = 0

# About Wall.
[[block]]
name = "Wall"
shape = "Window"
size = [4, 3, 0.5]
yaw = 0

[block.face.Top]
preset = "hazard"

# The end.
"#;

const INLINE: &str = r#"# The yard.
marker = [{ name = "Gate", kind = "checkpoint", id = 9 }] # About Gate.
block = [
    { name = "Crate", size = [1.0, 1, 1], face.top.preset = "hazard" }, # About Crate.
    # About Wall.
    { name = "Wall", size = [4, 3, 0.5], id = 9 },
    { name = "Post", size = [1, 3, 1] } # About Post.
]
import = [{ name = "Kit", file = "kit.glb", node = [{ path = ["Shed"], yaw = 3 }] }] # About Kit.
# The end.
"#;

fn read(text: &str) -> Level {
    Level::read(FILE, text).unwrap().level
}

fn fresh(level: &Level) -> String {
    level.to_toml(Path::new(FILE)).unwrap()
}

/// Without the line that a text with no version gains.
fn saved_over(level: &Level, previous: &str) -> String {
    let saved = level.to_toml_over(previous, Path::new(FILE)).unwrap();
    if previous.contains("version") || saved == fresh(level) {
        return saved;
    }
    saved.replacen("version = 2\n", "", 1)
}

fn named<'a>(level: &'a mut Level, name: &str) -> &'a mut Object {
    let mut objects = level.objects.values_mut();
    objects.find(|object| object.name == name).unwrap()
}

fn remove(level: &mut Level, name: &str) {
    level.objects.retain(|_, object| object.name != name);
}

#[test]
fn an_unchanged_level_keeps_its_text() {
    for text in [WITH_HEADERS, INLINE, parapet_assets::SAMPLE_LEVEL] {
        assert_eq!(saved_over(&read(text), text), text);
    }
}

#[test]
fn an_edit_raises_the_version_and_leaves_the_heading_first() {
    for (previous, start) in [
        (WITH_HEADERS.to_owned(), "# The yard.\nversion = 2\n\n"),
        (
            format!("Version = 1 # Old.\n{INLINE}"),
            "Version = 2 # Old.\n",
        ),
    ] {
        let mut level = read(&previous);
        named(&mut level, "Gate").locked = true;
        let saved = level.to_toml_over(&previous, Path::new(FILE)).unwrap();
        assert!(saved.starts_with(start), "{saved}");
    }
}

#[test]
fn an_edit_changes_only_its_own_numbers() {
    let mut level = read(WITH_HEADERS);
    named(&mut level, "Crate").placement.at.y = 7.0;
    named(&mut level, "Gate").locked = true;
    let expected = WITH_HEADERS
        .replace("0x10, 0,", "0x10, 7,")
        .replace("\"checkpoint\"\n", "\"checkpoint\"\nlocked = true\n");
    assert_eq!(saved_over(&level, WITH_HEADERS), expected);
}

#[test]
fn a_removed_object_takes_its_own_comments_and_leaves_headings() {
    let mut level = read(WITH_HEADERS);
    remove(&mut level, "Crate");
    remove(&mut level, "Gate");
    let text = saved_over(&level, WITH_HEADERS);
    let start = "# The yard.\n\n# ---- Play ----\n\n# About Kit.\n[[import]]\n";
    assert!(text.starts_with(start), "{text}");

    let mut level = read(INLINE);
    remove(&mut level, "Crate");
    let text = saved_over(&level, INLINE);
    assert!(text.contains("block = [\n    # About Wall.\n"), "{text}");
}

#[test]
fn the_files_first_comment_outlives_the_object_under_it() {
    let text =
        "# By Ann. CC0.\n[[marker]]\nkind = 'sign'\nname = 'A'\n\n[[marker]]\nkind = 'start'\n";
    let mut level = read(text);
    remove(&mut level, "A");
    let saved = saved_over(&level, text);
    assert!(saved.starts_with("# By Ann. CC0.\n\n[[marker]]"), "{saved}");
}

#[test]
fn a_new_object_comes_last_in_the_style_of_its_list() {
    let block = Object::block("New", Block::new(Shape::Box, Vec3::ONE));
    let mut level = read(WITH_HEADERS);
    level.add(block.clone());
    let text = saved_over(&level, WITH_HEADERS);
    assert!(
        text.contains("\"hazard\"\n\n[[block]]\nid = 5\nname = \"New\"\n"),
        "{text}"
    );

    let mut level = read(INLINE);
    level.add(block);
    let text = saved_over(&level, INLINE);
    assert!(
        text.contains(", # About Post.\n    { id = 14, name = \"New\","),
        "{text}"
    );
}

#[test]
fn a_file_of_the_editors_own_stays_fresh_and_keeps_one_added_comment() {
    let mut level = Level::sample().unwrap();
    let previous = fresh(&level);
    level.add(Object::marker("New", Marker::Sign));
    assert_eq!(saved_over(&level, &previous), fresh(&level));

    for line in ["version = 2\n", "id = 1\n", "id = 9\n"] {
        let commented = format!("# Mine.\n{line}");
        let text = saved_over(&level, &previous.replace(line, &commented));
        assert!(text.contains(&commented), "{line}");
    }
}

#[test]
fn text_that_is_no_level_gives_a_fresh_file() {
    let level = read(WITH_HEADERS);
    for previous in ["", "[[block", "version = 99", "# Mine.\ncolour = 3"] {
        assert_eq!(saved_over(&level, previous), fresh(&level));
    }
}

fn any<T: Copy>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())]
}

/// Its parts are often 0, which files may leave out.
fn any_vector(random: &mut Rng) -> Vec3 {
    Vec3::from_array(std::array::from_fn(|_| any(random, &[0.0, 0.0, 2.5, -0.1])))
}

fn any_surface(random: &mut Rng) -> Surface {
    let mut surface = Surface {
        preset: any(random, &[None, Some(Preset::Hazard), Some(Preset::Grapple)]),
        ..Surface::default()
    };
    for _ in 0..random.usize(..3) {
        let tag = any(random, &[Tag::NoCover, Tag::NoClimb, Tag::Room]);
        surface.tags.set(tag, random.bool());
    }
    surface
}

fn edit_nodes(import: &mut Object, random: &mut Rng) {
    let path = any(random, &["Shed", "Shed/Door", "Post"]);
    let name = NodeName {
        path: path.split('/').map(Into::into).collect(),
        number: random.usize(1..3),
    };
    let mut changes = import.named_overrides();
    changes.retain(|(other, _)| *other != name);
    if random.u8(..4) > 0 {
        let change = NodeOverride {
            turn: random.bool().then(|| any_vector(random)),
            surface: any_surface(random),
            hidden: random.bool(),
            ..NodeOverride::default()
        };
        changes.push((name, change));
    }
    import.set_named_overrides(changes);
}

fn edit_object(object: &mut Object, random: &mut Rng) {
    let shuttle = Motion::Shuttle(Shuttle::new(any_vector(random), 2.0));
    match (random.u8(..10), object.kind.clone()) {
        (0, _) => object.placement.at = any_vector(random),
        (1, _) => object.placement.turn = any_vector(random),
        (2, _) => object.placement.scale = any_vector(random) + 1.0,
        (3, _) => object.hidden = random.bool(),
        (_, Kind::Marker(_)) => object.set_marker(any(random, &Marker::KINDS).1),
        (4, _) => object.surface = any_surface(random),
        (5, _) => object.motion = any(random, &[Motion::Fixed, Motion::Prop(3.0), shuttle]),
        (6 | 7, Kind::Block(_)) => {
            object.set_part(any(random, &["top", "left"]), any_surface(random))
        }
        (_, Kind::Block(block)) => {
            let (_, shape) = any(random, &Shape::KINDS);
            object.set_block(Block { shape, ..block });
        }
        (6, _) => object.set_part(
            any(random, &["Brick", "brick", "a \"b\""]),
            any_surface(random),
        ),
        (7, _) => object.relink(any(random, &["kit.glb", "b/c.glb"]), object.model.clone()),
        _ => edit_nodes(object, random),
    }
}

fn edit(level: &mut Level, random: &mut Rng) {
    let ids = Vec::from_iter(level.objects.keys().copied());
    let id = any(random, &ids);
    match random.u8(..12) {
        0 if ids.len() > 1 => drop(level.objects.remove(&id)),
        1 => {
            let mut copy = level.objects[&id].clone();
            copy.name = "Copy".into();
            level.add(copy);
        }
        2 => {
            level.wall_run_opt_in = random.bool();
            level.dismissed_checks = random.bool().then(|| "trap".into()).into_iter().collect();
        }
        _ => edit_object(level.objects.get_mut(&id).unwrap(), random),
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(200))]

    #[test]
    fn any_edits_read_back_as_a_fresh_file_does_and_keep_the_comments(seed: u64) {
        let mut random = Rng::with_seed(seed);
        let mut text = any(&mut random, &[WITH_HEADERS, INLINE]).to_owned();
        let mut level = read(&text);
        for _ in 0..4 {
            for _ in 0..random.usize(1..6) {
                edit(&mut level, &mut random);
            }
            let previous = text;
            text = saved_over(&level, &previous);
            prop_assert_eq!(fresh(&read(&text)), fresh(&read(&fresh(&level))));

            let objects = level.objects.values().filter(|object| object.name != "Copy");
            let mut comments = Vec::from_iter(objects.map(|it| format!("# About {}.", it.name)));
            comments.extend(["# The yard.".into(), "# The end.".into()]);
            for comment in comments {
                prop_assert!(text.contains(&comment), "{comment}\n{previous}\n{text}");
            }
        }
    }

    #[test]
    fn saving_over_a_damaged_file_gives_the_level(seed: u64) {
        let level = read(WITH_HEADERS);
        let damaged = crate::testing::damage(WITH_HEADERS.as_bytes(), seed);
        let text = saved_over(&level, &String::from_utf8_lossy(&damaged));
        prop_assert_eq!(fresh(&read(&text)), fresh(&level));
    }
}
