use parapet_runtime::level::Level;
use parapet_runtime::profile::Profile;
use parapet_runtime::world::World;

use super::*;

fn room(size: [f32; 3], at: [f32; 3]) -> String {
    format!("{}walls = 0.25\n", block(size, at))
}

fn block(size: [f32; 3], at: [f32; 3]) -> String {
    format!("[[block]]\nsize = {size:?}\nat = {at:?}\n")
}

fn storeys_of(blocks: &[String]) -> Storeys {
    let level = Level::from_toml("test", &format!("version = 2\n{}", blocks.concat())).unwrap();
    let profile = Profile::default();
    let world = World::new(&level, &profile);
    Storeys {
        all: find::storeys(&find::rooms_of(&level), &world, &profile),
        ..Storeys::default()
    }
}

fn floors(storeys: &Storeys) -> Vec<f32> {
    storeys.all.iter().map(|storey| storey.floor).collect()
}

#[test]
fn every_room_is_in_a_storey_however_small_and_a_new_one_is_on_the_roof() {
    let storeys = storeys_of(&[
        room([4.0, 3.5, 4.0], [20.0, -0.5, 0.0]),
        room([12.0, 3.0, 12.0], [0.0, 0.0, 0.0]),
        room([2.0, 2.5, 2.0], [0.0, 3.25, 0.0]),
    ]);
    assert_eq!(floors(&storeys), [0.0, 3.25, 6.0]);
    let [ground, upper, new] = storeys.all[..] else {
        unreachable!();
    };
    assert!(ground.top.is_some_and(|top| (2.9..3.0).contains(&top)));
    assert!(upper.is_above(0.0) && !upper.is_above(3.25));
    assert!(!ground.is_above(-100.0));
    assert_eq!(new.top, None);
}

#[test]
fn wide_floors_with_headroom_are_storeys_and_crates_and_covered_slabs_are_not() {
    let storeys = storeys_of(&[
        block([500.0, 1.0, 500.0], [0.0, -1.0, 0.0]),
        block([2.0, 2.5, 2.0], [20.0, 0.0, 0.0]),
        block([10.0, 0.25, 10.0], [0.0, 4.75, 0.0]),
        block([10.0, 0.25, 10.0], [0.0, 8.75, 0.0]),
        block([10.0, 0.25, 10.0], [0.0, 9.75, 0.0]),
    ]);
    assert_eq!(floors(&storeys), [0.0, 5.0, 10.0, 13.25]);
    assert!(
        storeys.all[1]
            .top
            .is_some_and(|top| (8.6..8.75).contains(&top))
    );
}

#[test]
fn stepping_visits_each_storey_of_a_tower_and_stops_at_both_ends() {
    let rooms = (0..60).map(|index| room([6.0, 3.0, 6.0], [0.0, 3.25 * index as f32, 0.0]));
    let storeys = storeys_of(&Vec::from_iter(rooms));
    assert_eq!(storeys.all.len(), 61);

    let mut chosen = None;
    for storey in storeys.all[..60].iter().rev() {
        chosen = storeys.below(chosen);
        assert_eq!(chosen, Some(*storey));
    }
    assert_eq!(storeys.below(chosen), chosen);
    for storey in &storeys.all[1..] {
        chosen = storeys.above(chosen);
        assert_eq!(chosen, Some(*storey));
    }
    assert_eq!(storeys.above(chosen), None);
    assert_eq!(storeys.above(None), None);
}

#[test]
fn an_empty_level_has_no_storey_to_step_to() {
    assert_eq!(storeys_of(&[]).below(None), None);
}
