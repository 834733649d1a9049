use std::collections::{BTreeMap, BTreeSet};

use glam::{Vec2, Vec3};

use super::*;
use crate::movement::{Button, Offer, Posture};
use crate::net::command::Command;

const YARD: &str = "
marker = [{ kind = 'start' }, { kind = 'hazard', at = [-9, 0, 9], size = [2, 1, 2] }]
block = [
    { size = [24, 1, 24], at = [0, -1, 0] },
    { size = [24, 5, 1], at = [0, 0, -12] }, { size = [24, 5, 1], at = [0, 0, 12] },
    { size = [1, 5, 23], at = [-12, 0, 0] }, { size = [1, 3, 23], at = [12, 0, 0] },
    { size = [2, 1.15, 0.7], at = [0, 0, -2] }, { size = [2, 1.15, 0.7], at = [3.4, 0, -2] },
    { size = [2, 2.2, 1], at = [-6, 0, -2.15] }, { size = [1, 2.2, 0.7], at = [4.9, 0, -2] },
    { size = [9, 3, 1], at = [0, 0, 4] }, { size = [24, 1, 12], at = [0, 6, -6], tags = ['Grapple'] },
]";
const LENGTH: usize = 6 * SECOND;
const PRESCRIBED: &str = "walk>fall walk>slide walk>dash walk>cover walk>grapple fall>walk fall>dash \
    fall>climb fall>wall_run fall>grapple slide>walk slide>fall slide>cover slide>grapple dash>walk dash>fall \
    dash>grapple wall_run>fall wall_run>climb wall_run>dash wall_run>grapple climb>walk grapple>fall grapple>walk \
    cover>walk cover>climb double_jumped wall_jumped bounced touched_hazard cover_peek cover_height_changed \
    Corner Spin Sprint";

fn name_of(event: &Event) -> String {
    match event {
        Event::ModeChanged { from, to } => format!("{from}>{to}"),
        Event::CoverMoveFinished(offer @ (Offer::Corner | Offer::Spin | Offer::Sprint)) => {
            format!("{offer:?}")
        }
        other => other.name().into(),
    }
}

/// A few bots that between them do all that any of two thousand does.
fn cast(arena: &Arena) -> Vec<u64> {
    let deeds = |seed: u64| {
        let (mut bot, mut avatar, mut names) = (Bot::new(seed), arena.newcomer(0), BTreeSet::new());
        (0..SECOND).for_each(|_| avatar = arena.play(&avatar, Command::idle(0.0)).0);
        for _ in 0..LENGTH {
            let events;
            (avatar, events) = arena.play(
                &avatar,
                Command::new(&bot.input(&avatar.state, arena), false),
            );
            names.extend(events.iter().map(name_of));
        }
        (seed, names)
    };
    let (all, mut seeds, mut done) = (
        BTreeMap::from_iter((0..2000).map(deeds)),
        Vec::new(),
        BTreeSet::new(),
    );
    loop {
        let (seed, names) = all
            .iter()
            .max_by_key(|(_, names)| names.difference(&done).count())
            .unwrap();
        if names.is_subset(&done) {
            return seeds;
        }
        seeds.push(*seed);
        done.extend(names.iter().cloned());
    }
}

/// Plays the cast over a line.
fn perform(conditions: Conditions) -> Game {
    let arena = arena_of(YARD);
    let mut bots = Vec::from_iter(cast(&arena).into_iter().map(Bot::new));
    let (mut game, mut done) = (
        Game::with_players(arena.clone(), bots.len(), conditions),
        BTreeSet::new(),
    );
    for _ in 0..LENGTH {
        let events = game.tick(|index, client| bots[index].input(client.state().unwrap(), &arena));
        done.extend(events.iter().flatten().map(name_of));
    }
    let missing = Vec::from_iter(
        PRESCRIBED
            .split_whitespace()
            .filter(|name| !done.contains(*name)),
    );
    assert!(missing.is_empty(), "never did {missing:?}");
    game
}

/// Rests for a second, and gives the farthest that a client then is from where the server has it on the same tick.
fn disagreement(game: &mut Game) -> f32 {
    game.rest(SECOND);
    let (mut guesses, mut gaps) = (BTreeMap::new(), BTreeMap::new());
    for _ in 0..SECOND {
        for index in 0..game.clients.len() {
            let (guess, truth) = (game.on_client(index), game.on_server(index));
            guesses.entry((index, guess.tick)).or_insert(guess.position);
            if let Some(guess) = guesses.get(&(index, truth.tick)) {
                gaps.entry(index).or_insert(guess.distance(truth.position));
            }
        }
        game.rest(1);
    }
    assert_eq!(gaps.len(), game.clients.len());
    gaps.into_values().fold(0.0, f32::max)
}

#[test]
fn every_mode_and_transition_needs_no_correction_at_150_ms() {
    let mut game = perform(Conditions::new(150.0, 0.0, 0.0));
    assert_eq!(disagreement(&mut game), 0.0);
    for client in &game.clients {
        assert_eq!(client.corrections(), 0);
        assert!(
            (150.0..220.0).contains(&client.round_trip()),
            "{}",
            client.round_trip()
        );
    }
}

#[test]
fn with_jitter_and_loss_both_ends_agree_a_second_after_input_stops() {
    assert!(disagreement(&mut perform(Conditions::new(150.0, 30.0, 0.05))) < 0.001);
}

#[test]
fn input_that_is_lost_for_good_is_rolled_back_and_the_correction_is_smoothed() {
    let mut game = Game::with_players(arena_of(FLOOR), 1, Conditions::new(150.0, 0.0, 0.0));
    game.clients[0].set_conditions(Conditions::new(150.0, 0.0, 1.0));
    let (mut shown, mut longest_step) = (Vec3::ZERO, 0.0f32);
    for tick in 0..2 * SECOND {
        if tick == 2 * SECOND / 3 {
            game.clients[0].set_conditions(Conditions::new(150.0, 0.0, 0.0));
        }
        game.hold(1, Input::new(Vec2::Y, 0.0, []));
        let now = game.on_client(0).position + game.clients[0].prediction.as_ref().unwrap().offset;
        longest_step = longest_step.max(std::mem::replace(&mut shown, now).distance(now));
    }
    let lost = 2.0 * Profile::default().walk.speed + game.on_client(0).position.z;
    assert!(game.clients[0].corrections() > 0 && lost > 0.8, "{lost}");
    assert!(longest_step < 0.15, "{longest_step}");
    assert!(disagreement(&mut game) < 0.001);
}

#[test]
fn a_client_that_stalls_catches_up_and_is_heeded_again() {
    let mut game = Game::with_players(arena_of(FLOOR), 1, Conditions::new(150.0, 0.0, 0.0));
    for stall in [SECOND / 4, 2 * SECOND] {
        (0..stall).for_each(|_| drop(game.server.tick()));
        game.rest(SECOND);
        let (from, corrections) = (game.on_server(0).position, game.clients[0].corrections());
        game.hold(SECOND, Input::new(Vec2::Y, 0.0, []));
        assert!(disagreement(&mut game) < 0.001 && game.on_server(0).position.distance(from) > 4.5);
        assert_eq!(game.clients[0].corrections(), corrections);
    }
}

#[test]
fn a_moving_platform_carries_both_ends_alike() {
    let lift = "[[block]]\nsize = [90, 0.2, 90]\nat = [0, -0.1, 0]\nmoves = { by = [4, 2, 0], seconds = 2 }";
    let mut game = Game::with_players(
        arena_of(&format!("{FLOOR}{lift}")),
        1,
        Conditions::new(150.0, 30.0, 0.05),
    );
    game.hold(SECOND / 2, Input::new(Vec2::Y, 0.0, [Button::Jump]));
    assert!(game.on_server(0).position.x > 1.0);
    assert_eq!(
        (disagreement(&mut game), game.clients[0].corrections()),
        (0.0, 0)
    );
}

#[test]
fn a_respawn_is_predicted_too() {
    let mut game = Game::with_players(arena_of(FLOOR), 1, Conditions::new(150.0, 0.0, 0.0));
    game.hold(SECOND, Input::new(Vec2::Y, 0.0, []));
    game.clients[0].respawn();
    game.rest(1);
    assert_eq!(
        (game.on_client(0).position, game.on_client(0).velocity),
        (Vec3::ZERO, Vec3::ZERO)
    );
    game.rest(SECOND);
    assert_eq!(
        (game.on_server(0).position.z, game.clients[0].corrections()),
        (0.0, 0)
    );
}

#[test]
fn others_move_evenly_and_show_their_mode_and_pose() {
    let mut game = Game::with_players(arena_of(FLOOR), 2, Conditions::new(150.0, 30.0, 0.05));
    let mut seen: Vec<Posture> = Vec::new();
    game.rest(2 * SECOND);
    for tick in 0..5 * SECOND {
        let held = [Button::Sprint]
            .into_iter()
            .chain((tick > 3 * SECOND).then_some(Button::Crouch));
        let inputs = [Input::default(), Input::new(Vec2::Y, 90.0, held)];
        game.tick(|index, _| inputs[index]);
        assert_eq!(game.clients[0].others(0.0).count(), 1);
        seen.extend(game.clients[0].others(0.0).map(|(_, posture)| posture));
    }
    let steps = seen[SECOND..3 * SECOND]
        .windows(2)
        .map(|pair| (pair[0].position.x - pair[1].position.x) * SECOND as f32);
    assert_eq!(
        Vec::from_iter(steps.filter(|speed| !(8.0..10.0).contains(speed))),
        [0.0; 0]
    );
    assert!(
        seen.iter()
            .any(|it| it.act.mode_name() == "slide" && it.crouched && it.facing == 90.0)
    );
}

#[test]
fn the_server_knows_who_has_finished() {
    let arena = arena_of(&format!(
        "{FLOOR}[[marker]]\nkind = 'finish'\nat = [0, 0, -4]\n"
    ));
    let mut game = Game::with_players(arena, 2, Conditions::default());
    let walk = Input {
        movement: glam::Vec2::Y,
        ..Input::default()
    };
    (0..2 * SECOND)
        .for_each(|_| drop(game.tick(|index, _| if index == 1 { walk } else { Input::default() })));
    let finished = game
        .server
        .players()
        .map(|(id, _)| game.server.course(id).unwrap().is_finished());
    assert_eq!(Vec::from_iter(finished), [false, true]);
}
