use std::path::Path;

use proptest::prelude::*;
use serde_json::json;
use tempfile::TempDir;

use super::*;
use crate::level::{Level, ObjectId};

pub const ARENA: &str = r##"version = 1

[class.enemy]
about = "Spawns one enemy."
model = "art/grunt.glb"

[class.enemy.field]
health = { type = "int", default = 100, range = [1, 500] }
weapon = { type = "choice", of = ["rifle", "shotgun"], default = "rifle" }
patrol = { type = "link", to = "waypoint" }

[class.waypoint.field]
next = { type = "link", to = "waypoint" }
"##;

/// A folder with `arena.game.toml`, and these other files.
pub fn folder_with(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [("arena.game.toml", ARENA)].iter().chain(files) {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

fn level_of(text: &str) -> (TempDir, Level) {
    let text = format!("game = 'arena.game.toml'\n{text}");
    let folder = folder_with(&[("a.level.toml", &text)]);
    let loaded = Level::open(folder.path().join("a.level.toml"), 1.0).unwrap();
    (folder, loaded.level)
}

#[test]
fn definitions_keep_their_order_and_read_back_as_they_are_written() {
    let path = Path::new("/game/arena.game.toml");
    let definitions = Definitions::from_toml(path, ARENA).unwrap();
    let names = definitions.classes[0].fields.iter().map(|it| &it.name);
    assert!(names.eq(["health", "weapon", "patrol"]));
    let again = Definitions::from_toml(path, &definitions.to_toml());
    assert_eq!(again.unwrap(), definitions);
}

#[test]
fn faults_in_definitions_are_refused_at_their_line() {
    let cases = [
        ("{ type = 'integer' }", "no type `integer`"),
        ("{ default = 1 }", "no `type`"),
        (
            "{ type = 'int', default = 9, range = [1, 5] }",
            "from 1 to 5",
        ),
        ("{ type = 'int', range = [5, 1] }", "the least and the most"),
        ("{ type = 'choice', of = [] }", "at least one"),
        ("{ type = 'link', to = 'b' }", "no class `b`"),
        ("{ type = 'bool', of = ['x'] }", "no key `of`"),
    ];
    for (field, cause) in cases {
        let text = format!("[class.a.field]\nf = {field}");
        let error = Definitions::from_toml(Path::new("g"), &text).unwrap_err();
        assert_eq!(error.place.as_deref(), Some("line 2"), "{error}");
        assert!(error.cause.contains(cause), "{error}");
    }
}

#[test]
fn each_disagreement_with_the_definitions_is_a_fault_of_its_kind() {
    use FaultKind::*;
    let cases = [
        (
            "class = 'Enemy', fields = { Health = 80.0, weapon = 'Rifle', patrol = 9 }",
            None,
        ),
        ("class = 'enemy', fields = { patrol = [] }", None),
        ("class = 'enmy'", Some(UnknownClass)),
        ("class = 'enemy', fields = { helth = 1 }", Some(BadField)),
        ("class = 'enemy', fields = { health = 501 }", Some(BadField)),
        ("class = 'enemy', fields = { health = 1.5 }", Some(BadField)),
        (
            "class = 'enemy', fields = { weapon = 'bow' }",
            Some(BadField),
        ),
        ("class = 'enemy', fields = { patrol = 'x' }", Some(BadField)),
        ("class = 'enemy', fields = { patrol = 8 }", Some(BrokenLink)),
        ("class = 'enemy', fields = { patrol = 1 }", Some(BrokenLink)),
    ];
    for (keys, expected) in cases {
        let text = format!("entity = [{{ id = 1, {keys} }}, {{ id = 9, class = 'waypoint' }}]");
        let faults = level_of(&text).1.entity_faults(ObjectId(1));
        let kinds = Vec::from_iter(faults.iter().map(|fault| fault.kind));
        assert_eq!(kinds, Vec::from_iter(expected), "{keys}: {faults:?}");
    }
}

#[test]
fn an_export_has_defaults_filled_in_and_keeps_what_is_unknown() {
    let (_, level) = level_of(
        "entity = [
            { id = 7, class = 'enemy', at = [3, 0, 1], yaw = 90, fields = { patrol = 9, odd = [1] } },
            { id = 9, class = 'waypoint' },
        ]",
    );
    let fields = json!({"health": 100, "weapon": "rifle", "patrol": 9, "odd": [1]});
    let expected = json!({
        "id": 7, "class": "enemy", "name": "Enemy", "at": [3.0, 0.0, 1.0], "yaw": 90.0,
        "fields": fields,
    });
    assert_eq!(level.entities_as_json()[0], expected);
}

#[test]
fn saving_without_the_definitions_changes_only_what_was_edited() {
    let text = "version = 2\ngame = 'gone.game.toml'\n\n[[entity]]\nclass = 'enemy' # Boss.\n\n\
                [entity.fields]\nhealth = 80 # Tough.\n'Odd name' = { a = [1, 'b'] }\n";
    let mut loaded = Level::read("a.level.toml", text).unwrap();
    assert!(loaded.warnings[0].file.ends_with("gone.game.toml"));
    let enemy = loaded.level.objects.values_mut().next().unwrap();
    enemy.set_field("health", Some(FieldValue::Int(90)));
    let saved = loaded.level.to_toml_over(text, Path::new("a.level.toml"));
    assert_eq!(saved.unwrap(), text.replace("80", "90"));
}

fn any_value() -> impl Strategy<Value = FieldValue> {
    let leaf = prop_oneof![
        any::<bool>().prop_map(FieldValue::Bool),
        any::<i64>().prop_map(FieldValue::Int),
        prop::num::f64::NORMAL.prop_map(FieldValue::Float),
        "(.|\n\\[\\[|[\"'\\\\]){0,6}".prop_map(FieldValue::Text),
    ];
    leaf.prop_recursive(2, 8, 3, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..3).prop_map(FieldValue::List),
            prop::collection::btree_map(".{0,3}", inner, 0..3).prop_map(FieldValue::Table),
        ]
    })
}

proptest! {
    #![proptest_config(crate::testing::seeded(128))]

    #[test]
    fn any_field_survives_saving_and_exporting(name in ".{0,6}", value in any_value()) {
        let mut level = Level::default();
        let mut entity = Object::entity("It", "thing");
        entity.set_field(&name, Some(value));
        level.add(entity.clone());
        let text = level.to_toml(Path::new("a")).unwrap();
        prop_assert_eq!(&Level::from_toml("a", &text).unwrap(), &level);

        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.glb");
        std::fs::write(&path, level.to_glb(&path).unwrap()).unwrap();
        let opened = Level::open(&path, 1.0).unwrap().level;
        prop_assert_eq!(&opened.objects.values().last().unwrap().fields, &entity.fields);
    }
}
