//! Dense and rough art: it has the classes of the shape that it stands for, at a cost that follows
//! that shape.

use glam::{Quat, Vec3};
use parapet_runtime::level::{Block, Level, Object, Shape};
use parapet_runtime::profile::Profile;
use parapet_runtime::world::{Hit, MAX_ERROR, World};
use parapet_survey::{Class, Survey};

use crate::scenes::{Classes, random_level};
use crate::{art, blocks, survey, tints, verdict};

fn hit(survey: &Survey, from: [f32; 3]) -> Hit {
    survey
        .rules()
        .world
        .ray(from.into(), Vec3::NEG_Z, 3.0)
        .unwrap()
}

fn read(survey: &Survey, from: [f32; 3]) -> Classes {
    Classes::drawn(survey, &hit(survey, from))
}

fn collision_triangles(world: &World) -> usize {
    let mut count = 0;
    world.for_each_triangle(Vec3::ZERO, world.bounds(), |_| count += 1);
    count
}

fn walls(survey: &Survey) -> usize {
    let rules = survey.rules();
    survey
        .tiles()
        .keys()
        .map(|key| rules.atlas().tile(rules.world, *key).walls().len())
        .sum()
}

#[test]
fn ten_times_the_triangles_make_no_more_work_for_the_rules_but_are_all_counted() {
    let [coarse, fine] = [4_000, 40_000].map(|triangles| survey(&art::sofa(triangles)));
    assert!(
        collision_triangles(fine.rules().world) < 3 * collision_triangles(coarse.rules().world)
    );
    assert!(walls(&fine) <= 2 * walls(&coarse));
    assert!(fine.rules().world.measure().triangles > 39_000);
    assert!((fine.totals()[Class::HalfCover] - coarse.totals()[Class::HalfCover]).abs() < 1.0);
}

#[test]
fn a_simplified_shell_is_closed_and_within_the_error_of_its_source() {
    let world = World::new(&art::furnished_flat(40_000), &Profile::default());
    let mut sources = Vec::new();
    world.for_each_source_triangle(|corners| sources.push(corners.map(|corner| corner.as_vec3())));
    assert!(collision_triangles(&world) < sources.len() / 2);
    let mut ball = Profile::default().body;
    ball.radius = MAX_ERROR + 0.003;
    ball.crouch_height = 2.0 * ball.radius;
    for [a, b, c] in sources.into_iter().step_by(7) {
        let center = (a + b + c) / 3.0;
        assert!(
            !world.has_room(center - Vec3::Y * ball.radius, &ball, true),
            "nothing is near {center}"
        );
    }
    let sofa = World::new(&art::sofa(40_000), &Profile::default());
    assert!(
        !sofa.has_room(Vec3::Y * 0.5, &ball, true),
        "the inside is no longer solid"
    );
}

#[test]
fn a_mesh_that_is_placed_larger_keeps_more_detail() {
    let triangles_at = |scale: f32| {
        let mut level = art::sofa(10_000);
        for object in level.objects.values_mut() {
            object.placement.scale = Vec3::splat(scale);
        }
        collision_triangles(&World::new(&level, &Profile::default()))
    };
    assert!(triangles_at(4.0) > 3 * triangles_at(1.0));
}

#[test]
fn a_rounded_block_is_one_calm_patch_of_half_cover() {
    let survey = survey(&art::sofa(40_000));
    for x in (-8..=8).map(|step| step as f32 * 0.1) {
        for y in [0.2, 0.4, 0.6, 0.8, 1.0] {
            assert_eq!(
                read(&survey, [x, y, 2.0]).cover,
                Some(Class::HalfCover),
                "at {x}, {y}"
            );
        }
    }
}

#[test]
fn a_noisy_wall_is_as_a_flat_one() {
    for triangles in [5_000, 50_000] {
        let survey = survey(&art::noisy_wall(triangles));
        // The yard's own sides are twelve of them.
        assert!(walls(&survey) < 20, "{} walls", walls(&survey));
        let mut random = fastrand::Rng::with_seed(1);
        let mut right = 0;
        for _ in 0..300 {
            let from = [9.0 * random.f32() - 4.5, 1.2 + 0.5 * random.f32(), 1.0];
            let drawn = read(&survey, from);
            right += usize::from(drawn.cover == Some(Class::FullCover) && drawn.wall_run);
        }
        // Now and then a facet is too nearly level or edge-on to be part of any wall.
        assert!(right >= 297, "{right} of 300 with {triangles} triangles");
    }
}

#[test]
fn a_sky_dome_is_a_room_and_leaves_the_yard_as_it_is() {
    let survey = survey(&art::sky_dome(100.0));
    assert_eq!(read(&survey, [0.0, 0.6, 2.0]).cover, Some(Class::HalfCover));
    let sky = survey
        .rules()
        .world
        .ray(Vec3::new(1.0, 9.0, 0.0), Vec3::NEG_Z, 200.0)
        .unwrap();
    assert!(survey.read(&sky).has(Class::WallRun));
}

#[test]
fn a_tint_and_its_reason_agree_everywhere_edges_included() {
    for level in [art::furnished_flat(20_000), random_level(3)] {
        let survey = survey(&level);
        let mut random = fastrand::Rng::with_seed(1);
        let mut tinted = 0;
        for _ in 0..3000 {
            let from = Vec3::new(
                11.0 * random.f32() - 5.5,
                2.5 * random.f32(),
                11.0 * random.f32() - 5.5,
            );
            let direction = Quat::from_rotation_y(7.0 * random.f32()) * Vec3::Z;
            let rules = survey.rules();
            let Some(hit) = rules.world.ray(from, direction, 4.0) else {
                continue;
            };
            let drawn = Classes::drawn(&survey, &hit);
            let said = Classes::said(rules, &hit);
            assert_eq!(
                drawn,
                said,
                "at {}: {:?}",
                hit.point,
                rules.assess(&hit).reasons()
            );
            tinted += usize::from(drawn != Classes::default());
        }
        assert!(tinted > 300);
    }
}

#[test]
fn a_patch_that_is_too_narrow_takes_the_class_around_it_and_says_so() {
    let survey = survey(&blocks(
        "{ size = [4, 1.2, 0.4] }, { size = [0.2, 2.5, 0.4] },
        { size = [0.4, 2.5, 0.4], at = [1, 0, 0] }",
    ));
    let post = hit(&survey, [0.0, 0.6, 2.0]);
    assert_eq!(Classes::drawn(&survey, &post).cover, Some(Class::HalfCover));
    assert!(survey.rules().assess(&post).reasons()[0].ends_with("too narrow a patch for full"));
    assert_eq!(read(&survey, [1.0, 0.6, 2.0]).cover, Some(Class::FullCover));
}

#[test]
fn a_wall_is_tinted_across_the_border_of_a_tile_however_little_is_beyond_it() {
    // The border is at 4.34 m.
    let survey = survey(&blocks("{ size = [2.4, 3, 0.4], at = [3.2, 0, 0] }"));
    let beyond = read(&survey, [4.37, 1.4, 2.0]);
    assert_eq!(beyond.cover, Some(Class::FullCover));
    assert!(beyond.wall_run);
}

#[test]
fn the_character_can_do_what_is_tinted_on_furniture() {
    for level in [art::furnished_flat(20_000), art::noisy_wall(5_000)] {
        let found = verdict(&survey(&level), &level, &Profile::default());
        assert!(found.passes(), "{:?}", found.tallies);
    }
}

#[test]
fn a_crate_that_is_dragged_among_furniture_leaves_the_tints_of_a_fresh_survey() {
    let profile = Profile::default();
    let mut level: Level = art::furnished_flat(10_000);
    let mut world = World::new(&level, &profile);
    let mut live = Survey::new(&world, &profile);
    let id = level.add(Object::block("Crate", Block::new(Shape::Box, Vec3::ONE)));
    for step in 0..12 {
        level.objects.get_mut(&id).unwrap().placement.at =
            Vec3::new(step as f32 * 0.9 - 5.0, 0.0, step as f32 * 0.5);
        world = world.edited(&level, &profile, &[id]);
        live.retarget(&world, &profile);
        live.refresh(Vec3::ZERO, 1 + step % 4);
    }
    live.refresh(Vec3::ZERO, usize::MAX);
    assert!(tints(&live) == tints(&survey(&level)));
}
