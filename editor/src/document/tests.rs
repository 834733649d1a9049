use parapet_runtime::level::{Model, Node, Object};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;

/// The sample, and an import whose second node is under a turned and scaled parent.
fn document() -> (Document, Target) {
    let mut level = Level::sample().unwrap();
    let (mut parent, mut child, mut model) = (Node::default(), Node::default(), Model::default());
    parent.transform = Affine3A::from_rotation_y(1.0) * Affine3A::from_scale(Vec3::new(2.0, 0.5, -3.0));
    (child.parent, child.mesh) = (Some(0), level.placed_nodes().iter().find_map(|placed| placed.node.mesh.clone()));
    model.nodes = vec![parent, child, Node::default()];
    let object = level.add(Object::new("Import", Arc::new(model)));
    let mut document = Document::default();
    document.open("test".into(), level, World::default());
    (document, Target { object, node: Some(1) })
}

fn summary(document: &Document) -> Vec<(Affine3A, parapet_runtime::level::Tags)> {
    document.level().placed_nodes().iter().map(|placed| (placed.transform, placed.tags())).collect()
}

#[test]
fn a_node_moves_by_world_distances_whatever_its_parent_does() {
    let (mut document, child) = document();
    let (before, by) = (document.bounds_of(child).center(), Vec3::new(1.0, 2.0, 3.0));
    document.translate(child, by);
    assert!(document.bounds_of(child).center().abs_diff_eq(before + by, 1e-3));
    assert_eq!(document.nodes_of(Target { node: Some(0), ..child }).len(), 2);
}

#[test]
fn tagging_a_parent_overrules_what_was_set_on_its_children() {
    let (mut document, child) = document();
    let whole = Target { node: None, ..child };
    document.set_tag(child, Tag::NoWallRun, true);
    assert_eq!(document.has_tag(whole, Tag::NoWallRun), Some(true));
    document.set_tag(whole, Tag::NoWallRun, false);
    assert_eq!(document.has_tag(child, Tag::NoWallRun), Some(false));
}

#[test]
fn a_move_beyond_the_limit_changes_nothing() {
    let (mut document, child) = document();
    document.translate(child, Vec3::X * 1e9);
    document.translate(child, Vec3::NAN);
    assert!(!document.can_undo());
}

#[test]
fn a_drop_rests_on_what_is_below_and_then_stays_there() {
    let (mut document, _) = document();
    let named = |name: &str| {
        document
            .level()
            .objects
            .iter()
            .find(|(_, object)| object.name == name)
            .map(|(&object, _)| Target { object, node: None })
    };
    let (top, floor) = (named("Stack, top").unwrap(), named("Courtyard").unwrap());
    for (by, rests_at) in
        [(Vec3::Y * 3.0, 1.15), (Vec3::ZERO, 1.15), (Vec3::NEG_X * 1.15, 0.0), (Vec3::NEG_Y * 0.3, 0.0)]
    {
        document.translate(top, by);
        assert!(document.drop_to_floor(top));
        assert!((document.position_of(top).unwrap().y - rests_at).abs() < 1e-3, "{by}");
    }
    document.translate(floor, Vec3::X * 100.0);
    assert!(!document.drop_to_floor(floor));
}

#[test]
fn duplicating_and_deleting_are_single_steps_that_carry_the_selection() {
    let (mut document, child) = document();
    let (whole, first) = (Target { node: None, ..child }, summary(&document));
    document.selection = Some(whole);
    document.duplicate(child);
    document.delete(child);
    assert!(!document.can_undo(), "a node is its file's");
    document.duplicate(whole);
    let copy = document.selection.unwrap();
    assert!((document.bounds_of(copy).min.x - document.bounds_of(whole).max.x).abs() < 1e-3);
    document.delete(copy);
    assert_eq!((document.selection, &summary(&document)), (None, &first));
    document.undo();
    assert_eq!(document.selection, Some(copy));
    document.undo();
    assert_eq!((document.selection, summary(&document), document.can_undo()), (Some(whole), first, false));
}

proptest! {
    #![proptest_config(Config { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn each_gesture_is_one_step_that_undoes_and_redoes(edits in prop::collection::vec((0usize..6, 0usize..4, 0.1f32..3.0), 1..10)) {
        let (mut document, child) = document();
        let objects = document.level().objects.keys().take(4).map(|&object| Target { object, node: None });
        let targets: Vec<Target> = objects.chain([child, Target { node: Some(0), ..child }]).collect();
        let mut states = vec![summary(&document)];
        for (target, drags, distance) in edits {
            match drags {
                0 => document.set_tag(targets[target], Tag::NoCover, distance > 1.0),
                _ => (0..drags).for_each(|_| document.translate(targets[target], Vec3::X * distance)),
            }
            document.end_gesture();
            states.push(summary(&document));
        }
        for state in states.iter().rev().skip(1) {
            document.undo();
            prop_assert_eq!(&summary(&document), state);
        }
        prop_assert!(!document.can_undo());
        for state in &states[1..] {
            document.redo();
            prop_assert_eq!(&summary(&document), state);
        }
    }
}
