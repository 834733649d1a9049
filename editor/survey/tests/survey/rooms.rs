//! Rooms and cuts, as the tints and the character meet them.

use glam::{Quat, Vec3};
use parapet_runtime::level::{Level, Marker, Object, Tag};
use parapet_runtime::profile::Profile;
use parapet_runtime::world::World;
use parapet_survey::{Class, Overlay, Survey, Tint};

use crate::problems::problems;
use crate::{survey, tints, verdict};

/// Two rooms with a door and a window between them, and a bent corridor to a third, where the
/// finish is.
const HOUSE: &str = "
marker = [{ kind = 'start' }, { kind = 'finish', at = [22, 0, 9] }]
block = [
    { size = [8, 3, 6], walls = 0.3 },
    { size = [6, 3, 6], walls = 0.3, at = [7.3, 0, 0] },
    { name = 'Door', size = [0.5, 2.2, 1.2], at = [4.15, 0, -1.5], cut = true },
    { size = [0.5, 1.2, 1.6], at = [4.15, 1.15, 1.5], cut = true },
    { shape = 'wall', path = [[10.3, 0], [14, 0], [21, 7]], thickness = 2, height = 2.6, walls = 0.3 },
    { shape = 'cylinder', size = [7, 4, 7], walls = 0.3, at = [22, 0, 9] },
]";

fn level(version: u32, text: &str) -> Level {
    Level::from_toml("a.level.toml", &format!("version = {version}\n{text}")).unwrap()
}

fn turned_house(yaw: f32) -> Level {
    let mut house = level(2, HOUSE);
    for object in house.objects.values_mut() {
        object.placement.at = Quat::from_rotation_y(yaw.to_radians()) * object.placement.at;
        object.placement.turn.y = yaw;
    }
    house.rebuild_blocks().unwrap();
    house
}

fn checks(level: &Level) -> Vec<&'static str> {
    problems(level).iter().map(|it| it.check.name).collect()
}

fn cover_at(survey: &Survey, point: Vec3, normal: Vec3) -> Option<Class> {
    let hit = survey.surface_at(point, normal)?;
    survey.read(&hit).class_in(Overlay::Cover)
}

#[test]
fn a_house_is_walked_through_and_its_tints_hold_however_it_is_turned() {
    for yaw in [0.0, 37.0f32] {
        let turn = Quat::from_rotation_y(yaw.to_radians());
        let house = turned_house(yaw);
        assert!(!checks(&house).contains(&"not-reached"));

        let survey = survey(&house);
        let cover =
            |point: [f32; 3], normal| cover_at(&survey, turn * Vec3::from(point), turn * normal);
        assert_eq!(cover([4.0, 0.6, 1.5], Vec3::NEG_X), Some(Class::HalfCover));
        assert_eq!(cover([4.3, 0.6, 1.5], Vec3::X), Some(Class::HalfCover));
        assert_eq!(cover([4.3, 0.6, -0.1], Vec3::X), Some(Class::FullCover));
        assert_eq!(cover([4.0, 0.6, -1.5], Vec3::NEG_X), None);
        let verdict = verdict(&survey, &house, &Profile::default());
        assert!(verdict.passes(), "{verdict:#?}");
    }
}

#[test]
fn a_sealed_room_is_tinted_inside_with_a_start_or_without() {
    for version in [1, 2] {
        for start in ["", "marker = [{ kind = 'start' }]"] {
            let text = format!("{start}\nblock = [{{ size = [8, 3, 6], walls = 0.3 }}]");
            let survey = survey(&level(version, &text));
            let class = cover_at(&survey, Vec3::new(4.0, 1.0, 0.0), Vec3::NEG_X);
            assert_eq!(class, Some(Class::FullCover));
        }
    }
}

/// A floor that a door has cut into other triangles gives heights that differ in their last bits.
fn is_same_but_for_rounding(one: &Tint, other: &Tint) -> bool {
    let mut corners = one.positions().zip(other.positions());
    one.class == other.class
        && one.barred == other.barred
        && one.positions().len() == other.positions().len()
        && corners.all(|(one, other)| one.distance(other) < 1e-5)
}

#[test]
fn tints_follow_a_doorway_as_a_fresh_survey_has_them() {
    let profile = Profile::default();
    for yaw in [0.0, 37.0] {
        let mut house = turned_house(yaw);
        let mut world = World::new(&house, &profile);
        let mut followed = Survey::new(&world, &profile);
        let door = house.objects.iter().find(|(_, it)| it.name == "Door");
        let door = *door.unwrap().0;
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..24 {
            let x = [4.15, 4.15, -4.15, 10.45, 2.0][random.usize(..5)];
            let at = Vec3::new(x, f32::from(random.bool()) * 0.6, random.f32() * 7.0 - 3.5);
            let object = house.objects.get_mut(&door).unwrap();
            object.placement.at = Quat::from_rotation_y(yaw.to_radians()) * at;
            object.surface.tags.set(Tag::NoCover, random.bool());
            let changed = house.rebuild_blocks_near(&[door]).unwrap();
            world = world.edited(&house, &profile, &changed);
            followed.retarget(&world, &profile);
            followed.refresh(Vec3::ZERO, usize::MAX);
            let fresh = survey(&house);
            assert_eq!(tints(&followed).len(), tints(&fresh).len(), "{yaw} {at}");
            for (kept, fresh) in followed.tints().zip(fresh.tints()) {
                assert!(
                    is_same_but_for_rounding(kept, fresh),
                    "{yaw} {at}\n{kept:?}\n{fresh:?}"
                );
            }
        }
    }
}

#[test]
fn a_block_round_the_start_is_a_wall_from_version_2_and_an_older_level_keeps_its_room() {
    let blocks = "block = [{ size = [12, 5, 12] }, { size = [2, 1.15, 1], at = [0, 0, -3] }]";
    let with_start = format!("marker = [{{ kind = 'start' }}]\n{blocks}");
    assert!(checks(&level(2, &with_start)).contains(&"spawn-in-wall"));
    assert!(!checks(&level(1, &with_start)).contains(&"spawn-in-wall"));

    for text in [blocks, &with_start] {
        let mut old = level(1, text);
        // A file that is unchanged would keep its version.
        old.add(Object::marker("", Marker::Sign));
        let path = "a.level.toml".as_ref();
        for saved in [old.to_toml(path), old.to_toml_over(text, path)] {
            let saved = saved.unwrap();
            assert!(saved.contains("version = 2"), "{saved}");
            let migrated = Level::from_toml("a.level.toml", &saved).unwrap();
            assert!(tints(&survey(&migrated)) == tints(&survey(&old)));
            assert!(tints(&survey(&migrated)) != tints(&survey(&level(2, text))));
            assert_eq!(migrated.fingerprint(), old.fingerprint());
        }
    }
}
