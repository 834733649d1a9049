use std::path::Path;
use std::sync::Arc;

use bevy::ecs::system::SystemState;
use bevy::math::Affine3A;
use bevy::prelude::*;
use parapet_runtime::level::{Block, Level, Object, Preset, Shape, Tag};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::{Action, MENUS, When, all};
use crate::document::{Imports, Target, tests::with_import};
use crate::model::Model;

#[test]
fn no_key_means_two_things_at_once() {
    for (index, action) in all().enumerate() {
        let together = |other: &&Action| {
            action.when == other.when || [action.when, other.when].contains(&When::Always)
        };
        let clash = all()
            .take(index)
            .filter(together)
            .find(|other| other.key.is_some() && other.key == action.key);
        // Esc puts a tool down first, and only then selects nothing.
        let expected = (action.name == "Select nothing").then_some("Put the tool down");
        assert_eq!(clash.map(|other| other.name), expected, "{}", action.name);
    }
}

#[test]
fn the_manual_lists_every_action_that_has_a_key() {
    let manual = include_str!("../../../docs/keys.md");
    all()
        .filter(|action| action.key.is_some())
        .for_each(|action| assert!(manual.contains(action.name), "{}", action.name));
}

#[test]
fn each_preset_has_its_own_action() {
    let names: Vec<_> = all()
        .filter_map(|action| action.name.strip_prefix("Preset: "))
        .skip(1)
        .collect();
    assert_eq!(names.len(), Preset::all().count());
    Preset::all()
        .zip(names)
        .for_each(|(preset, name)| assert!(name.replace(' ', "-").ends_with(preset.name())));
}

/// The actions that can change a level.
fn editing_actions() -> Vec<&'static Action> {
    let menus = MENUS
        .iter()
        .filter(|(menu, _)| ["Edit", "Add", "Arrange"].contains(menu));
    menus
        .flat_map(|(_, actions)| *actions)
        .filter(|action| !["Undo", "Redo"].contains(&action.name))
        .collect()
}

/// What is done with the mouse and the inspector, which have no actions.
fn use_the_mouse(model: &mut Model, choice: usize, [a, b, c]: [f32; 3]) {
    let (document, vector) = (&mut *model.document, Vec3::new(a, b, c));
    let nodes: Vec<Target> = document
        .level()
        .placed_nodes()
        .iter()
        .map(|placed| document.target_of(placed.id))
        .collect();
    let targets: Vec<Target> = document
        .level()
        .objects
        .keys()
        .map(|id| Target::from(*id))
        .chain(nodes)
        .collect();
    let nth = |share: f32| {
        targets
            .get((share.abs().fract() * targets.len() as f32) as usize)
            .copied()
    };
    let drag = |by: fn(Vec3) -> Affine3A| [0.5, 1.0].map(|share| by(vector * share));
    let steps = match choice {
        0 => {
            return document.select(
                [a, b, c]
                    .into_iter()
                    .filter_map(nth)
                    .take(1 + a.abs() as usize % 3),
            );
        }
        1 => return document.select(targets.last().copied()),
        2 => drag(Affine3A::from_translation),
        3 => drag(|turn| Affine3A::from_quat(Quat::from_scaled_axis(turn))),
        4 => drag(|scale| Affine3A::from_scale(scale.abs() + 0.1)),
        5 => drag(|far| Affine3A::from_translation(far * 2e4)),
        6 => {
            let block = Block::new(Shape::KINDS[a.abs() as usize % 8].1, vector.abs() + 0.01);
            return document.apply("drawing", |edit| {
                edit.insert_selected(Object::block("A \"quoted\"\nname", block))
            });
        }
        7 => {
            let part = document
                .selected()
                .and_then(|it| document.parts_of(it).last().map(|name| name.to_string()));
            document.set_preset(part.as_deref(), Preset::all().nth(a.abs() as usize));
            return document.set_tag(part.as_deref(), Tag::NoCover, b > 0.0);
        }
        _ => {
            return model
                .tools
                .stamp
                .iter()
                .for_each(|stamp| stamp.put(document, Some((vector, Vec3::Y)), 0.25));
        }
    };
    steps
        .into_iter()
        .for_each(|by| document.preview("dragging", |edit| edit.transform(by)));
    document.commit_transform(steps[1]);
}

proptest! {
    #![proptest_config(Config { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_actions_undo_to_the_first_level_redo_to_the_last_and_save_the_same_bytes_again(
        moves in prop::collection::vec((0..2 * editing_actions().len(), prop::array::uniform3(-8f32..8.0)), 20..60),
    ) {
        let (folder, document) = with_import();
        let (mut world, path) = (World::new(), folder.path().join("a.level.toml"));
        crate::model::insert_resources(&mut world, document, Imports::new(Arc::new(|| {})));
        let mut state = SystemState::<Model>::new(&mut world);
        let (mut model, actions) = (state.get_mut(&mut world).unwrap(), editing_actions());
        let seen = |model: &Model| (model.document.level().to_toml(&path).unwrap(), model.document.selection().clone());
        let (first, level) = (seen(&model), model.document.level().clone());
        for (choice, numbers) in moves {
            match actions.get(choice) {
                Some(action) => action.take(&mut model),
                None => use_the_mouse(&mut model, choice % 10, numbers),
            }
        }
        let (last, last_level) = (seen(&model), model.document.level().clone());
        while model.document.undoable().is_some() {
            model.document.undo();
        }
        prop_assert!(seen(&model) == first && *model.document.level() == level && !model.document.has_unsaved_changes());
        while model.document.redoable().is_some() {
            model.document.redo();
        }
        prop_assert!(seen(&model) == last && *model.document.level() == last_level);
        model.document.save_as(&path).unwrap();
        let reopened = Level::open(Path::new(&path), 1.0).unwrap().level;
        prop_assert_eq!(reopened.to_toml(&path).unwrap(), last.0);
        let places = |level: &Level| level.placed_nodes().iter().map(|it| (it.id, it.transform, Vec::from_iter(it.surfaces()))).collect::<Vec<_>>();
        prop_assert_eq!(places(&reopened), places(&last_level));
    }
}
