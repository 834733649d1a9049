//! Random input on the sample level. The benchmark `soak` does the same for longer, on any level.

use parapet_runtime::level::Level;
use parapet_runtime::movement::{Input, State, default_start, step};
use parapet_runtime::profile::Profile;
use parapet_runtime::world::World;

#[path = "../../benches/soak/checks.rs"]
mod checks;
#[path = "../../benches/random_play/mod.rs"]
pub mod random_play;

use random_play::Soak;

use crate::scene::Scene;

/// A walled yard that is so full of ladders, pads, cables and fences that random play meets each.
pub fn playground() -> Level {
    Scene::default()
        .with([-9.0, 0.0, -9.0], [9.0, 12.0, 9.0], "tags = ['Room']")
        .solid([-6.0, 0.0, -6.0], [-3.0, 3.0, -3.0])
        .solid([-9.0, 0.0, 4.0], [-7.0, 2.8, 9.0])
        .with([4.0, 0.0, -7.0], [7.0, 4.0, -4.0], "tags = ['Ladder']")
        .with([-5.0, 0.0, -3.0], [-4.2, 3.0, -2.9], "shape = 'ladder'")
        .solid([-4.0, 0.0, 3.0], [6.0, 1.15, 3.4])
        .solid([1.5, 0.0, -5.0], [1.9, 1.15, 1.0])
        .leading("jump-pad", [7.0, 0.0, 7.0], [-4.5, 3.0, -4.5])
        .leading("jump-pad", [-7.0, 0.0, 0.0], [20.0, 0.0, 0.0])
        .leading("zipline", [-5.0, 5.5, -5.0], [8.9, 1.5, 6.0])
        .level()
}

#[test]
fn nor_does_it_among_ladders_pads_ziplines_hurdles_and_ledges() {
    let level = playground();
    let profile = Profile::load("adventure").unwrap();
    let world = World::new(&level, &profile);
    let soak = Soak::new(&level, &profile, &world, 1).take(60_000);
    let mut thrown_ticks = 0;
    let soak = soak.inspect(|played| thrown_ticks += u32::from(played.after.is_thrown()));
    let report = checks::check(soak, &profile, &world);
    assert_eq!(report.faults, Vec::<String>::new());
    for mode in ["ladder", "zipline", "hurdle", "hang"] {
        assert!(
            report.ticks_by_mode.contains_key(mode),
            "{:?}",
            report.ticks_by_mode
        );
    }
    assert!(thrown_ticks > 0);
}

#[test]
fn random_input_breaks_nothing_and_uses_every_mode() {
    let level = Level::sample().unwrap();
    for name in Profile::built_in_names() {
        let profile = Profile::load(name).unwrap();
        let world = World::new(&level, &profile);
        let soak = Soak::new(&level, &profile, &world, 1);
        let report = checks::check(soak.take(20_000), &profile, &world);
        assert_eq!(report.faults, Vec::<String>::new(), "{name}");
        if name == "default" {
            assert_eq!(report.ticks_by_mode.len(), 8, "{:?}", report.ticks_by_mode);
        }
    }
}

struct Recorded {
    before: State,
    /// The state and the events after it. Debug output tells apart floats that differ in a bit.
    outcome: String,
}

fn record(mut state: State, inputs: &[Input], profile: &Profile, world: &World) -> Vec<Recorded> {
    let mut ticks = Vec::new();
    for input in inputs {
        let (after, events) = step(&state, input, profile, world);
        ticks.push(Recorded {
            before: state,
            outcome: format!("{after:?} {events:?}"),
        });
        state = after;
    }
    ticks
}

#[test]
fn a_recorded_run_replays_bit_for_bit_from_any_tick() {
    let level = Level::sample().unwrap();
    let profile = Profile::default();
    let world = World::new(&level, &profile);
    let soak = Soak::new(&level, &profile, &world, 2);
    let inputs: Vec<Input> = soak.take(900).map(|played| played.input).collect();
    let start = default_start(&level, &profile, &world).unwrap();
    let recorded = record(State::new(start.position, 0.0), &inputs, &profile, &world);

    let rebuilt = World::new(&Level::sample().unwrap(), &profile);
    for (tick, first) in recorded.iter().enumerate() {
        let next_inputs = &inputs[tick..inputs.len().min(tick + 120)];
        let replayed = record(first.before, next_inputs, &profile, &rebuilt);
        for (again, original) in replayed.iter().zip(&recorded[tick..]) {
            assert_eq!(again.outcome, original.outcome, "from tick {tick}");
        }
    }
}
