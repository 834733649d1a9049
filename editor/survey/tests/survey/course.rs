//! One route round a whole course.

use glam::Vec3;
use parapet_runtime::course::Course;
use parapet_runtime::level::Level;
use parapet_runtime::movement::step;
use parapet_runtime::profile::Profile;
use parapet_runtime::world::World;
use parapet_survey::ProgressMonitor;
use parapet_survey::routes::NoRoute;

use crate::routes::{block, graph};

/// Two floors with a gap between them. A route that is found is replayed, and must finish with no
/// mishap.
fn go_round(gates: &str) -> Result<(), NoRoute> {
    go_round_with("", gates)
}

fn go_round_with(blocks: &str, gates: &str) -> Result<(), NoRoute> {
    let floors = [
        block([-4.0, -1.0, -6.0], [4.0, 0.0, 6.0], ""),
        block([-4.0, -1.0, -22.0], [4.0, 0.0, -11.0], ""),
    ];
    let floors = floors.concat();
    let text = format!("marker = [{{ kind = 'start' }}, {gates}]\n{floors}{blocks}");
    let level = Level::from_toml("", &text).unwrap();
    let profile = Profile::default();
    let monitor = ProgressMonitor::default();
    let world = World::new(&level, &profile);
    let reach = graph(&world, &profile)
        .reach(&level, Vec3::ZERO, &monitor)
        .unwrap();
    let script = reach.course(&level, Vec3::ZERO, &monitor)?.script;

    let mut course = Course::new(&level, level.start().unwrap());
    let mut state = script.first_state(Vec3::default);
    for input in script.inputs() {
        let events;
        (state, events) = step(&state, &input, &profile, &world);
        assert_eq!(
            course.follow(&state, &events, false, &profile, &world),
            None
        );
    }
    assert!(course.is_finished(), "{gates}");
    Ok(())
}

const FINISH: &str = "{ kind = 'finish', at = [0, 0, -20] }";

#[test]
fn it_doubles_back_for_checkpoints_and_takes_whichever_of_one_number_it_can() {
    let far = "{ kind = 'checkpoint', at = [0, 0, -15] }";
    let [high, near] = [30, 0]
        .map(|height| format!("{{ kind = 'checkpoint', order = 2, at = [0, {height}, 4] }}"));
    assert_eq!(
        go_round(&format!("{far}, {high}, {near}, {FINISH}")),
        Ok(())
    );
    assert_eq!(
        go_round(&format!("{far}, {high}, {FINISH}")),
        Err(NoRoute::Gate(Some(2)))
    );
    assert_eq!(go_round(""), Err(NoRoute::NoCourse));
}

#[test]
fn it_leaps_through_checkpoints_in_the_air() {
    for at in ["[0, 0.5, -8.5]", "[0, 2.4, 3]"] {
        assert_eq!(
            go_round(&format!("{{ kind = 'checkpoint', at = {at} }}, {FINISH}")),
            Ok(()),
            "{at}"
        );
    }
}

#[test]
fn a_finish_over_the_void_counts_though_nothing_comes_after_it() {
    assert_eq!(go_round("{ kind = 'finish', at = [0, 0, -26] }"), Ok(()));
}

#[test]
fn of_two_checkpoints_with_one_number_it_leaves_the_one_in_a_pit() {
    let pit = block([6.0, -13.0, -4.0], [16.0, -12.0, 4.0], "");
    let gates = format!(
        "{{ kind = 'checkpoint', at = [11, -12, 0] }},
        {{ kind = 'checkpoint', at = [0, 0, -15] }}, {FINISH}"
    );
    assert_eq!(go_round_with(&pit, &gates), Ok(()));
}

#[test]
fn it_steps_off_a_prop_that_the_start_is_on() {
    assert_eq!(
        go_round_with(
            &block([-0.5, -0.2, -0.5], [0.5, 0.0, 0.5], "mass = 20"),
            FINISH
        ),
        Ok(())
    );
}
