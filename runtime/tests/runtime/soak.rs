//! Random input on the sample level. The benchmark `soak` does the same for longer, on any level.

use parapet_runtime::level::Level;
use parapet_runtime::movement::{State, default_start, step};
use parapet_runtime::profile::Profile;
use parapet_runtime::world::World;

#[path = "../../benches/random_play/mod.rs"]
mod random_play;
use random_play::{Soak, check};

#[test]
fn random_input_breaks_nothing_and_uses_every_mode() {
    for name in Profile::built_in_names() {
        let (level, profile) = (Level::sample().unwrap(), Profile::load(name).unwrap());
        let world = World::new(&level, &profile);
        let report = check(Soak::new(&level, &profile, &world, 1), 20_000);
        assert_eq!(report.faults, Vec::<String>::new(), "{name}");
        assert!(
            name != "default" || report.ticks_by_mode.len() == 8,
            "{:?}",
            report.ticks_by_mode
        );
    }
}

#[test]
fn a_recorded_run_replays_bit_for_bit_from_any_tick() {
    let (level, profile) = (Level::sample().unwrap(), Profile::default());
    let world = World::new(&level, &profile);
    let mut soak = Soak::new(&level, &profile, &world, 2);
    let inputs: Vec<_> = (0..900).map(|_| soak.next().unwrap().input).collect();
    let run = |first: State, from: usize, world: &World| -> Vec<String> {
        let states = inputs[from..].iter().scan(first, |state, input| {
            let events;
            (*state, events) = step(state, input, &profile, world);
            // Debug output tells apart any two floats that differ in a bit.
            Some(format!("{state:?} {events:?}"))
        });
        states.take(120).collect()
    };
    let mut state = State::new(
        default_start(&level, &profile, &world).unwrap().position,
        0.0,
    );
    let mut recorded = Vec::new();
    for input in &inputs {
        let before = state;
        let events;
        (state, events) = step(&state, input, &profile, &world);
        recorded.push((before, format!("{state:?} {events:?}")));
    }
    let rebuilt = World::new(&Level::sample().unwrap(), &profile);
    for (tick, (before, _)) in recorded.iter().enumerate() {
        assert!(
            run(*before, tick, &rebuilt)
                .iter()
                .zip(&recorded[tick..])
                .all(|(again, (_, first))| again == first),
            "from tick {tick}"
        );
    }
}
