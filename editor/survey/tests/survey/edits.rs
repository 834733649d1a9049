//! What an edit of the level or the profile retints, and what it leaves.

use glam::Vec3;
use parapet_runtime::level::{Block, Kind, Level, Marker, Motion, Object, Shape, Shuttle, Tag};
use parapet_runtime::profile::{FieldValue, Profile};
use parapet_runtime::world::World;
use parapet_survey::{Class, Overlay, Survey};
use proptest::prelude::*;

use crate::scenes::random_level;
use crate::{blocks, seeded_cases, survey, survey_for, tints};

proptest! {
    #![proptest_config(seeded_cases())]

    #[test]
    fn after_any_edits_the_live_survey_equals_a_fresh_one(seed: u64) {
        let mut level = random_level(seed);
        let live = edit_at_random(&mut level, seed);
        prop_assert!(tints(&live) == tints(&survey(&level)));
    }
}

/// Tags, removes and moves some objects, and returns a survey that has followed that.
fn edit_at_random(level: &mut Level, seed: u64) -> Survey {
    let mut random = fastrand::Rng::with_seed(seed);
    let profile = Profile::default();
    let mut world = World::new(level, &profile);
    let mut live = Survey::new(&world, &profile);
    for _ in 0..6 {
        let id = *random.choice(level.objects.keys()).unwrap();
        let object = level.objects.get_mut(&id).unwrap();
        match random.u8(..5) {
            0 => object.surface.tags.set(Tag::NoWallRun, true),
            1 => {
                level.objects.remove(&id);
            }
            _ => {
                let by = Vec3::new(random.f32() * 6.0 - 3.0, 0.0, random.f32() - 0.5);
                object.placement.at += by;
            }
        }
        world = world.edited(level, &profile, &[id]);
        live.retarget(&world, &profile);
        // Edits come faster than the survey finishes.
        live.refresh(Vec3::ZERO, random.usize(..4));
    }
    live.refresh(Vec3::ZERO, usize::MAX);
    live
}

#[test]
fn a_profile_retints_only_when_its_surface_numbers_change() {
    let mut survey = survey(&blocks("{ size = [6, 1.5, 1] }"));
    let mut profile = Profile::default();
    let world = survey.rules().world.clone();
    profile.walk.speed = 3.0;
    survey.retarget(&world, &profile);
    assert_eq!(survey.stale_tiles(), 0);

    profile.cover.full_height = 1.5;
    survey.retarget(&world, &profile);
    survey.refresh(Vec3::ZERO, usize::MAX);
    let hit = survey
        .surface_at(Vec3::new(0.0, 1.0, 0.5), Vec3::Z)
        .unwrap();
    assert_eq!(
        survey.read(&hit).class_in(Overlay::Cover),
        Some(Class::FullCover)
    );
}

#[test]
fn every_number_of_the_profile_either_retints_or_changes_no_tint() {
    // A plinth, whose class depends on the height at which the body leans on the wall behind it.
    let plinth = "{ size = [3, 0.5, 0.6] }, { size = [3, 1.2, 0.4], at = [0, 0, -0.05] },
        { size = [3, 2, 0.2], at = [0, 0, -0.1] }";
    let level = blocks(&format!(
        "{plinth}, {{ size = [2.2, 1.6, 0.35], at = [6, 0, 0], tags = ['Grapple'] }}"
    ));
    let count = Profile::default()
        .sections()
        .iter()
        .map(|section| section.fields.len())
        .sum();
    let mut retinted = 0;
    for index in 0..count {
        let mut profile = Profile::default();
        let field = profile
            .sections()
            .into_iter()
            .flat_map(|section| section.fields)
            .nth(index)
            .unwrap();
        let name = field.name;
        match field.value {
            FieldValue::Number { value, range, .. } => *value = (*value * 0.6).max(*range.start()),
            FieldValue::Switch(on) => *on = !*on,
            _ => unreachable!(),
        }
        let world = World::new(&level, &profile);
        let mut live = survey(&level);
        live.retarget(&world, &profile);
        retinted += usize::from(live.stale_tiles() > 0);
        live.refresh(Vec3::ZERO, usize::MAX);
        assert!(
            tints(&live) == tints(&survey_for(&level, &profile)),
            "{name}"
        );
    }
    assert!((15..30).contains(&retinted), "{retinted}");
}

#[test]
fn markers_and_what_moves_are_edited_without_retinting_and_play_as_in_a_fresh_world() {
    let profile = Profile::default();
    let mut level = Level::from_toml(
        "test",
        "block = [{ size = [30, 1, 30], at = [0, -1, 0] }, { size = [3, 2, 1] }]
         marker = [{ kind = 'start', at = [0, 0, 5] },
             { kind = 'hazard', size = [1, 1, 1], at = [4, 0, 5] }]",
    )
    .unwrap();
    for motion in [
        Motion::Shuttle(Shuttle::new(Vec3::Y, 2.0)),
        Motion::Prop(20.0),
    ] {
        let mut object = Object::block("Mover", Block::new(Shape::Box, Vec3::ONE));
        object.motion = motion;
        object.placement.at = Vec3::new(-4.0, 0.0, 2.0 * level.objects.len() as f32 - 6.0);
        level.add(object);
    }
    let mut world = World::new(&level, &profile);
    let mut live = Survey::new(&world, &profile);
    let is_fixed_block =
        |object: &Object| matches!(object.kind(), Kind::Block(_)) && object.motion == Motion::Fixed;
    let mut ids: Vec<_> = level.objects.keys().copied().collect();
    ids.retain(|id| !is_fixed_block(&level.objects[id]));
    for id in ids {
        level.objects.get_mut(&id).unwrap().placement.at.x += 2.0;
        let before = world.clone();
        world = world.edited(&level, &profile, &[id]);
        live.retarget(&world, &profile);
        assert_eq!(live.stale_tiles(), 0);
        let fresh = World::new(&level, &profile);
        assert_eq!(world.play_differences(&fresh).count(), 0);
        let is_start = *level.objects[&id].kind() == Kind::Marker(Marker::Start);
        assert_eq!(
            world.play_differences(&before).count(),
            if is_start { 0 } else { 2 }
        );
    }
}

#[test]
fn a_start_that_is_dragged_into_a_closed_shell_makes_it_a_room_and_no_longer_once_it_leaves() {
    let profile = Profile::default();
    let mut level = blocks("{ size = [6, 3, 6] }");
    let start = level.add(Object::marker("Start", Marker::Start));
    let mut world = World::new(&level, &profile);
    for x in [10.0, 12.0, 1.0, 0.0, 10.0] {
        level.objects.get_mut(&start).unwrap().placement.at.x = x;
        world = world.edited(&level, &profile, &[start]);
        assert_eq!(
            world.has_room(Vec3::Y * 0.1, &profile.body, false),
            x < 3.0,
            "at {x}"
        );
    }
}
