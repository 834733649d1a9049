//! Sending states, and predicting with no transport at all.

use std::collections::BTreeSet;

use parapet_runtime::glam::{Vec2, Vec3};
use parapet_runtime::level::Level;
use parapet_runtime::movement::{Button, Events, Input, State, Stepper};
use parapet_runtime::prediction::{MAX_TICKS_AHEAD, Prediction};
use parapet_runtime::profile::Profile;
use parapet_runtime::world::World;

use crate::scene::Scene;
use crate::soak::playground;
use crate::soak::random_play::Soak;

#[path = "../../examples/glide/mode.rs"]
mod glide;

fn sent(state: &State) -> State {
    serde_json::from_str(&serde_json::to_string(state).unwrap()).unwrap()
}

struct Sky {
    stepper: Stepper,
    profile: Profile,
    world: World,
}

impl Sky {
    fn new() -> Self {
        let profile = Profile::default();
        Self {
            stepper: Stepper::default().with_mode(glide::Glide),
            world: World::new(&Scene::floor().level(), &profile),
            profile,
        }
    }

    fn step(&self, state: &State, input: &Input) -> (State, Events) {
        self.stepper.step(state, input, &self.profile, &self.world)
    }

    fn glide(&self, mut state: State, ticks: usize) -> State {
        for _ in 0..ticks {
            (state, _) = self.step(&state, &gliding());
        }
        state
    }

    fn glider(&self) -> State {
        self.glide(State::new(Vec3::Y * 50.0, 0.0), 60)
    }
}

fn gliding() -> Input {
    Input::new(Vec2::Y, 0.0, [Button::Jump])
}

#[test]
fn a_state_in_any_built_in_mode_comes_back_the_same() {
    let level = Level::sample().unwrap();
    let profile = Profile::default();
    let world = World::new(&level, &profile);
    let mut modes = BTreeSet::new();
    for played in Soak::new(&level, &profile, &world, 1).take(20_000) {
        if played.before.mode.name() != played.after.mode.name() {
            assert_eq!(sent(&played.after), played.after);
            modes.insert(played.after.mode.name());
        }
    }
    assert!(modes.len() >= 8, "{modes:?}");
}

#[test]
fn ladders_pads_ziplines_hurdles_and_hangs_are_predicted_with_no_correction() {
    const LAG: usize = 12;
    let level = playground();
    let profile = Profile::load("adventure").unwrap();
    let world = World::new(&level, &profile);
    let step =
        |state: &State, input: &Input| Stepper::default().step(state, input, &profile, &world);
    let on_server = Vec::from_iter(Soak::new(&level, &profile, &world, 1).take(60_000));

    let mut labels = BTreeSet::new();
    for life in on_server.chunk_by(|_, next| !next.relocated) {
        let mut client = Prediction::new(sent(&life[0].before));
        for (index, played) in life.iter().enumerate() {
            client.predict(played.input, step);
            if index >= LAG && index % 6 == 0 {
                client.reconcile(sent(&life[index - LAG].after), step);
                labels.insert(life[index - LAG].after.mode_label());
            }
            assert_eq!(*client.latest(), played.after);
        }
        assert_eq!(client.corrections(), 0);
    }
    for label in ["Ladder", "Jump pad", "Zipline", "Hurdle", "Hang"] {
        assert!(labels.contains(label), "{labels:?}");
    }
}

#[test]
fn a_state_in_a_games_own_mode_comes_back_and_plays_on_the_same() {
    let sky = Sky::new();
    let original = sky.glider();
    assert_eq!(original.mode_label(), "Glide");
    let mut copy = sent(&original);
    assert_eq!(copy, original);
    assert_eq!(copy.mode.name(), "custom");

    let (next, events) = sky.step(&copy, &gliding());
    assert_eq!(next, sky.glide(original, 1));
    assert_eq!(next.mode.name(), "glide");
    assert!(events.is_empty());

    let built_in = Stepper::default();
    assert!(!built_in.resolve(&mut copy));
    let (dropped, _) = built_in.step(&copy, &gliding(), &sky.profile, &sky.world);
    assert_eq!(dropped.mode.name(), "fall");

    assert!(sky.stepper.resolve(&mut copy));
    assert_eq!(copy.mode.info(), original.mode.info());
}

#[test]
fn a_glide_is_rolled_back_only_when_the_server_differs() {
    let sky = Sky::new();
    let step = |state: &State, input: &Input| sky.step(state, input);
    let first = sky.glider();
    let mut client = Prediction::new(sent(&first));
    for _ in 0..20 {
        client.predict(gliding(), step);
    }

    let mut on_server = sky.glide(first, 5);
    client.reconcile(sent(&on_server), step);
    assert_eq!(client.corrections(), 0);
    assert_eq!(*client.latest(), sky.glide(first, 20));

    // A gust, which only the server knows of.
    on_server.velocity.x += 5.0;
    on_server = sky.glide(on_server, 5);
    let drawn_at = client.latest().position;
    client.reconcile(sent(&on_server), step);
    assert_eq!(client.corrections(), 1);
    assert_eq!(*client.latest(), sky.glide(on_server, 10));
    assert_eq!(client.latest().mode.name(), "glide");
    assert!(client.visual_offset().length() > 0.3);
    assert!((client.latest().position + client.visual_offset()).abs_diff_eq(drawn_at, 1e-4));
}

#[test]
fn late_states_are_ignored_and_silence_ends_the_guessing() {
    let sky = Sky::new();
    let step = |state: &State, input: &Input| sky.step(state, input);
    let first = sky.glider();
    let mut client = Prediction::new(first);
    let played = (0..2 * MAX_TICKS_AHEAD).filter_map(|_| client.predict(gliding(), step));
    assert_eq!(played.count(), MAX_TICKS_AHEAD);

    client.reconcile(sky.glide(first, 10), step);
    client.reconcile(first, step);
    assert_eq!(client.confirmed().tick, first.tick + 10);
    let (tick, inputs) = client.inputs_from(0);
    assert_eq!(tick, first.tick + 10);
    assert_eq!(inputs.count(), MAX_TICKS_AHEAD - 10);

    // The server has gone on past all that was predicted, which is no wrong guess.
    let far_ahead = sky.glide(first, 2 * MAX_TICKS_AHEAD);
    client.reconcile(far_ahead, step);
    assert_eq!(*client.latest(), far_ahead);
    assert_eq!(client.corrections(), 0);
}
