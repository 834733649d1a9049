use std::path::Path;
use std::sync::Arc;

use bevy::math::Affine3A;
use bevy::prelude::*;
use parapet_runtime::level::{Block, Level, Object, Preset, Shape, Tag};
use parapet_runtime::plugin::meshes::pictures::Pictures;
use proptest::prelude::*;

use super::action::{Action, When};
use super::{ActionId, Actions};
use crate::document::tests::with_import;
use crate::document::{Document, ImportWatcher, Loading, Selection, Target};
use crate::settings::Settings;
use crate::testing::seeded;
use crate::tools::{Held, SurfacePoint};
use crate::viewport::Orbit;
use crate::{play, tools, workflows};

fn all_actions() -> Actions {
    Actions::from_world(&mut World::new())
}

fn can_be_due_together(a: &Action, b: &Action) -> bool {
    a.when == b.when || a.when == When::Always || b.when == When::Always
}

#[test]
fn no_key_means_two_things_at_once() {
    let actions = all_actions();
    for (id, action) in actions.iter().filter(|(_, action)| action.key.is_some()) {
        let mut earlier = actions.iter().take(id.index()).map(|(_, other)| other);
        let clash =
            earlier.find(|other| other.key == action.key && can_be_due_together(action, other));
        // Esc puts a tool down first, then selects nothing, and only then leaves a prefab.
        let follows = ["Select nothing", "Finish the prefab"].contains(&action.name.as_str());
        let expected = follows.then_some("Put the tool down");
        let clash = clash.map(|other| other.name.as_str());
        assert_eq!(clash, expected, "{}", action.name);
    }
}

#[test]
fn the_manual_lists_every_action_that_has_a_key() {
    let manual = include_str!("../../../docs/keys.md");
    for (_, action) in all_actions().iter() {
        let is_listed = manual.contains(&action.name);
        assert!(is_listed || action.key.is_none(), "{}", action.name);
    }
}

#[test]
fn each_preset_has_its_own_action() {
    let actions = all_actions();
    let names: Vec<_> = actions
        .iter()
        .filter_map(|(_, action)| action.name.strip_prefix("Preset: "))
        .skip(1)
        .collect();
    assert_eq!(names.len(), Preset::all().count());
    for (preset, name) in Preset::all().zip(names) {
        assert!(name.replace(' ', "-").ends_with(preset.name()));
    }
}

/// The actions that can change a level.
fn editing_actions(actions: &Actions) -> Vec<ActionId> {
    let menus = actions.menus.iter();
    menus
        .filter(|menu| ["Edit", "Add", "Arrange"].contains(&menu.title))
        .flat_map(|menu| menu.actions())
        .filter(|id| !["Undo", "Redo"].contains(&actions.get(*id).name.as_str()))
        // These ask for a file.
        .filter(|id| !actions.get(*id).name.ends_with('…'))
        .collect()
}

/// An editor with no window, which has all that the editing actions use.
fn editor_with(document: Document) -> App {
    let mut app = App::new();
    app.insert_resource(document)
        .insert_resource(ImportWatcher::new(Arc::new(|| {})))
        .init_resource::<Loading>()
        .init_resource::<Settings>()
        .init_resource::<Orbit>()
        .init_resource::<Pictures>()
        .init_resource::<Actions>()
        .add_plugins((tools::plugin, workflows::plugin));
    play::insert_resources(app.world_mut());
    app
}

/// Every object, and then every node.
fn all_targets(document: &Document) -> Vec<Target> {
    let level = document.level();
    let mut targets: Vec<Target> = level.objects.keys().copied().map(Target::from).collect();
    for placed in level.placed_nodes() {
        targets.push(document.target_of(placed.id));
    }
    targets
}

fn select_some(document: &mut Document, random: Vec3) {
    let targets = all_targets(document);
    let count = 1 + random.x.abs() as usize % 3;
    let shares = random.abs().fract().to_array().into_iter().take(count);
    let indices = shares.map(|share| (share * targets.len() as f32) as usize);
    document.select(indices.filter_map(|index| targets.get(index).copied()));
}

/// Previews half of a transform, then all of it, and commits that.
fn drag(document: &mut Document, random: Vec3, transform: fn(Vec3) -> Affine3A) {
    for share in [0.5, 1.0] {
        document.preview("dragging", |edit| edit.transform(transform(random * share)));
    }
    document.commit_transform(transform(random));
}

fn draw(document: &mut Document, random: Vec3) {
    let (_, shape) = Shape::KINDS[random.x.abs() as usize % Shape::KINDS.len()];
    let block = Block::new(shape, random.abs() + 0.01);
    let object = Object::block("A \"quoted\"\nname", block);
    document.apply("drawing", |edit| edit.insert_selected(object));
}

fn tag_a_part(document: &mut Document, random: Vec3) {
    let parts = document.selected().map(|target| document.parts_of(target));
    let part = parts.and_then(|parts| parts.last().map(|name| name.to_string()));
    let preset = Preset::all().nth(random.x.abs() as usize);
    document.set_preset(part.as_deref(), preset);
    document.set_tag(part.as_deref(), Tag::NoCover, random.y > 0.0);
}

/// What is done with the mouse and the inspector, which have no actions.
fn use_the_mouse(world: &mut World, choice: usize, random: Vec3) {
    world.resource_scope(|world, mut document: Mut<Document>| {
        let document = &mut *document;
        match choice % 10 {
            0 => select_some(document, random),
            1 => document.select(all_targets(document).last().copied()),
            2 => drag(document, random, Affine3A::from_translation),
            3 => drag(document, random, |turn| {
                Affine3A::from_quat(Quat::from_scaled_axis(turn))
            }),
            4 => drag(document, random, |scale| {
                Affine3A::from_scale(scale.abs() + 0.1)
            }),
            5 => drag(document, random, |far| {
                Affine3A::from_translation(far * 2e4)
            }),
            6 => draw(document, random),
            7 => tag_a_part(document, random),
            _ => {
                if let Some(stamp) = &world.resource::<Held>().stamp {
                    stamp.put(document, Some(SurfacePoint::on_floor(random)), 0.25);
                }
            }
        }
    });
}

#[derive(PartialEq)]
struct Snapshot {
    level: Level,
    text: String,
    selection: Selection,
}

impl Snapshot {
    fn of(document: &Document, path: &Path) -> Self {
        Self {
            level: document.level().clone(),
            text: text_without_next_id(document.level(), path),
            selection: document.selection().clone(),
        }
    }
}

/// Undo gives no ids back.
fn text_without_next_id(level: &Level, path: &Path) -> String {
    let text = level.to_toml(path).unwrap();
    let lines = text.split_inclusive('\n');
    lines.filter(|line| !line.starts_with("next_id")).collect()
}

fn places_and_surfaces(level: &Level) -> impl PartialEq + std::fmt::Debug {
    let nodes = level.placed_nodes().into_iter();
    Vec::from_iter(nodes.map(|node| (node.id, node.transform, Vec::from_iter(node.surfaces()))))
}

/// Each is a choice and three numbers. Half of the choices are actions, and half are the mouse's.
fn moves() -> impl Strategy<Value = Vec<(usize, [f32; 3])>> {
    let choices = 0..2 * editing_actions(&all_actions()).len();
    prop::collection::vec((choices, prop::array::uniform3(-8f32..8.0)), 20..60)
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn any_actions_undo_to_the_first_level_redo_to_the_last_and_save_the_same_bytes_again(
        moves in moves(),
    ) {
        let (folder, document) = with_import();
        let path = folder.path().join("a.level.toml");
        let first = Snapshot::of(&document, &path);
        let mut app = editor_with(document);
        let world = app.world_mut();
        let actions = editing_actions(world.resource());
        for (choice, numbers) in moves {
            match actions.get(choice) {
                Some(action) => action.take(world),
                None => use_the_mouse(world, choice, numbers.into()),
            }
        }

        let mut document = world.resource_mut::<Document>();
        let last = Snapshot::of(&document, &path);
        while document.undoable().is_some() {
            document.undo();
        }
        prop_assert!(Snapshot::of(&document, &path) == first);
        prop_assert!(!document.has_unsaved_changes());
        while document.redoable().is_some() {
            document.redo();
        }
        prop_assert!(Snapshot::of(&document, &path) == last);

        document.save_as(&path).unwrap();
        let reopened = Level::open(&path, 1.0).unwrap().level;
        prop_assert_eq!(reopened.to_toml(&path), document.level().to_toml(&path));
        prop_assert_eq!(places_and_surfaces(&reopened), places_and_surfaces(&last.level));
    }
}

/// A system that can't run is only logged, so the test above would pass if none did.
#[test]
fn actions_reach_the_document_through_the_systems_that_they_queue() {
    let (_folder, document) = with_import();
    let count = document.level().objects.len();
    let mut app = editor_with(document);
    let world = app.world_mut();
    for name in [
        "Select all",
        "Copy",
        "Paste in place",
        "Paste in place",
        "Cut",
    ] {
        let mut actions = world.resource::<Actions>().iter();
        let (id, _) = actions.find(|(_, action)| action.name == name).unwrap();
        drop(actions);
        id.take(world);
    }
    assert_eq!(
        world.resource::<Document>().level().objects.len(),
        2 * count
    );
}
