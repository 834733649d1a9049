//! Entities, links and prefabs through edits, undo, saving and recovery.

use std::fs;

use parapet_runtime::level::{FieldValue, Model, Object, ObjectId, Tag};
use proptest::prelude::*;

use super::files::after_a_crash;
use super::*;
use crate::document::{Opened, Opening, PrefabNews, ProfileChoice};

const GAME: &str = "class.enemy.field = { health.type = 'int', patrol.type = 'link' }
class.waypoint.field.next.type = 'link'";
const LEVEL: &str = "version = 2
game = 'a.game.toml'
block = [{ id = 1, name = 'Crate', size = [1, 1, 1], at = [4, 0, 0] }]
entity = [
    { id = 2, name = 'Guard', class = 'enemy', at = [5, 0, 0], fields = { health = 3, patrol = 3 } },
    { id = 3, name = 'Near', class = 'waypoint', at = [6, 0, 0], fields.next = 4 },
    { id = 4, name = 'Far', class = 'waypoint', at = [0, 0, 9], fields.next = 3 },
]";
const PATROL: [&str; 3] = ["Crate", "Guard", "Near"];

fn opened(folder: &TempDir) -> Document {
    let path = folder.path().join("a.level.toml");
    let mut document = Document::default();
    let level = Level::open(&path, 1.0).unwrap().level;
    document.open("a".into(), level, Default::default());
    document.save_as(&path).unwrap();
    document
}

fn arena() -> (TempDir, Document) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.game.toml"), GAME).unwrap();
    fs::write(folder.path().join("a.level.toml"), LEVEL).unwrap();
    let document = opened(&folder);
    (folder, document)
}

/// Copy 5 is where the objects were, and copy 6 is 20 m on and turned.
fn two_copies() -> (TempDir, Document) {
    let (folder, mut document) = arena();
    select_all_of(&mut document, &PATROL);
    let path = folder.path().join("patrol.level.toml");
    document.make_prefab(&path).unwrap();
    document.duplicate(Vec3::X);
    translate(&mut document, Vec3::Z * 20.0);
    document.turn(90.0);
    (folder, document)
}

fn id_at(document: &Document, path: &[u32]) -> ObjectId {
    document.level().object_at(path).unwrap()
}

fn at<'a>(document: &'a Document, path: &[u32]) -> &'a Object {
    &document.level().objects[&id_at(document, path)]
}

fn select_at(document: &mut Document, path: &[u32]) {
    document.select([id_at(document, path).into()]);
}

fn set_health(document: &mut Document, health: i64) {
    document.preview_field("health", Some(FieldValue::Int(health)));
    document.commit();
}

/// What a game would get, whatever the ids: each thing's place, health, tags and links.
fn summary(level: &Level) -> Vec<String> {
    let place = |id| (level.objects[&id].placement.at * 100.0).round().as_ivec3();
    let mut lines = Vec::new();
    for (&id, object) in level.objects.iter().filter(|(_, it)| it.prefab().is_none()) {
        let links = Vec::from_iter(level.links(id).map(|(_, target)| place(target)));
        let health = object.field("health");
        let no_cover = object.surface.tags.get(Tag::NoCover) == Some(true);
        lines.push(format!(
            "{} {} {health:?} {no_cover} {links:?}",
            object.name,
            place(id)
        ));
    }
    lines.sort();
    lines
}

#[test]
fn copies_of_linked_objects_link_to_each_other_and_other_numbers_stay() {
    let (_folder, mut document) = arena();
    select_all_of(&mut document, &["Guard", "Near"]);
    document.duplicate(Vec3::X);
    assert_eq!(at(&document, &[5]).fields["patrol"], FieldValue::Int(6));
    assert_eq!(at(&document, &[5]).fields["health"], FieldValue::Int(3));
    assert_eq!(at(&document, &[6]).fields["next"], FieldValue::Int(4));
}

#[test]
fn making_nesting_and_unpacking_prefabs_changes_nothing_for_the_game() {
    let (folder, mut document) = arena();
    let before = summary(document.level());
    select_all_of(&mut document, &PATROL);
    for name in ["patrol.level.toml", "post.level.toml"] {
        document.make_prefab(&folder.path().join(name)).unwrap();
        assert_eq!(document.level().own_objects().count(), 2);
        assert_eq!(summary(document.level()), before);
    }
    for _ in 0..2 {
        document.unpack();
        assert_eq!(summary(document.level()), before);
    }
    assert_eq!(document.level().own_objects().count(), 4);
}

#[test]
fn an_override_holds_for_one_copy_until_it_is_reverted_and_other_changes_are_refused() {
    let (_folder, mut document) = two_copies();
    let before = summary(document.level());
    select_at(&mut document, &[6, 2]);
    set_health(&mut document, 9);
    assert_eq!(at(&document, &[6, 2]).fields["health"], FieldValue::Int(9));
    assert_eq!(at(&document, &[5, 2]).fields["health"], FieldValue::Int(3));
    document.revert();

    select_at(&mut document, &[6, 1]);
    document.set_tag(None, Tag::NoCover, true);
    assert_eq!(
        at(&document, &[6])
            .member_override(&[1])
            .surface
            .tags
            .get(Tag::NoCover),
        Some(true)
    );
    document.revert();
    document.delete();
    assert!(document.refusal.take().unwrap().contains("Edit the prefab"));
    assert_eq!(summary(document.level()), before);
}

#[test]
fn an_edit_in_place_reaches_every_copy_and_its_collision_and_is_saved_with_the_level() {
    let (folder, mut document) = two_copies();
    let file = folder.path().join("patrol.level.toml");
    let text = fs::read_to_string(&file).unwrap();
    document.enter_prefab();
    select_at(&mut document, &[6, 1]);
    translate(&mut document, Vec3::NEG_Z * 3.0);
    let moved = id_at(&document, &[5, 1]);
    assert_near(
        document.bounds_of(moved.into()).center(),
        Vec3::new(7.0, 0.5, 0.0),
    );

    document
        .save_as(&folder.path().join("a.level.toml"))
        .unwrap();
    assert_eq!(summary(opened(&folder).level()), summary(document.level()));
    let saved = Arc::new(Model::import(&file, &mut Vec::new()).unwrap());
    assert!(matches!(
        document.hear_of_prefab(&file, &saved),
        PrefabNews::Nothing
    ));
    document.undo();
    document
        .save_as(&folder.path().join("a.level.toml"))
        .unwrap();
    assert_eq!(fs::read_to_string(&file).unwrap(), text);
}

#[test]
fn unsaved_edits_of_a_prefab_survive_a_crash_and_are_not_saved_over_another_s() {
    let (folder, mut document) = two_copies();
    document.enter_prefab();
    select_at(&mut document, &[6, 2]);
    set_health(&mut document, 9);
    let opening = Opening::Recovered(after_a_crash(&folder, &document).unwrap());
    let recovered = Opened::read(opening, 1.0, &ProfileChoice::default(), |_| {}).unwrap();
    assert_eq!(summary(&recovered.level), summary(document.level()));

    let file = folder.path().join("patrol.level.toml");
    assert!(document.prefab_changed_on_disk().is_none());
    fs::write(&file, "version = 2").unwrap();
    assert_eq!(document.prefab_changed_on_disk(), Some(file.clone()));
    let theirs = Arc::new(Model::import(&file, &mut Vec::new()).unwrap());
    assert!(matches!(
        document.hear_of_prefab(&file, &theirs),
        PrefabNews::Conflict
    ));
}

#[test]
fn a_prefab_can_not_be_placed_within_itself() {
    let (_folder, mut document) = two_copies();
    let before = summary(document.level());
    let copied = document.copied();
    document.enter_prefab();
    document.apply("pasting", |edit| edit.paste(&copied));
    assert!(document.refusal.take().unwrap().contains("within itself"));
    assert_eq!(summary(document.level()), before);
}

#[test]
fn a_reload_that_takes_a_member_away_leaves_it_in_no_selection() {
    let (folder, mut document) = two_copies();
    select_at(&mut document, &[6, 2]);
    document.select([]);
    let file = folder.path().join("patrol.level.toml");
    fs::write(&file, "version = 2").unwrap();
    document.take_prefab_file(&file).unwrap();
    document.undo();
    assert!(document.selection().is_empty());
}

#[test]
fn a_link_that_the_open_copy_overrides_stays_out_of_the_prefab() {
    let (_folder, mut document) = two_copies();
    document.enter_prefab();
    select_at(&mut document, &[6, 3]);
    assert!(at(&document, &[6, 3]).field("next").is_some());
    document.duplicate(Vec3::X);
    assert_eq!(at(&document, &[5, 4]).field("next"), None);
}

#[test]
fn edits_of_a_prefab_are_saved_though_its_last_copy_is_gone() {
    let (folder, mut document) = two_copies();
    document.enter_prefab();
    select_at(&mut document, &[6, 2]);
    set_health(&mut document, 77);
    document.leave_prefab();
    document.select([5, 6].map(|copy| id_at(&document, &[copy]).into()));
    document.delete();
    document
        .save_as(&folder.path().join("a.level.toml"))
        .unwrap();
    let text = fs::read_to_string(folder.path().join("patrol.level.toml"));
    assert!(text.unwrap().contains("health = 77"));
}

proptest! {
    #![proptest_config(crate::testing::seeded(48))]

    #[test]
    fn any_edits_reopen_as_they_were_saved_and_can_be_undone(
        moves in prop::collection::vec((0..10, any::<prop::sample::Index>()), 16),
    ) {
        let (folder, mut document) = two_copies();
        let first = document.level().clone();
        let mut steps = 0;
        for (number, (choice, index)) in moves.into_iter().enumerate() {
            let ids = Vec::from_iter(document.level().objects.keys().copied());
            let Some(&id) = ids.get(index.index(ids.len().max(1))) else { break };
            let before = document.undo_count();
            if choice == 0 {
                document.link(&document.selected_whole(), "patrol", Some(id));
            }
            document.select([id.into()]);
            match choice {
                1 => document.enter_prefab(),
                2 => document.leave_prefab(),
                3 => translate(&mut document, Vec3::new(1.0, 0.0, 0.5)),
                4 => document.turn(90.0),
                5 => document.duplicate(Vec3::X),
                6 => document.delete(),
                7 => set_health(&mut document, number as i64),
                8 => document.unpack(),
                _ => document.make_prefab(&folder.path().join(format!("{number}.level.toml"))).unwrap(),
            }
            steps += document.undo_count() - before;
        }
        document.save_as(&folder.path().join("a.level.toml")).unwrap();
        prop_assert_eq!(summary(opened(&folder).level()), summary(document.level()));
        for _ in 0..steps {
            document.undo();
        }
        prop_assert_eq!(document.level(), &first);
    }
}
