use std::collections::BTreeSet;

use glam::Vec3;

use super::*;
use crate::movement::{Button, Posture};
use crate::net::command::Command;

const YARD: &str = "
marker = [{ kind = 'start' }, { kind = 'hazard', at = [-9, 0, 9], size = [2, 1, 2] }]
block = [
    { size = [24, 1, 24], at = [0, -1, 0] },
    { size = [24, 5, 1], at = [0, 0, -12] }, { size = [24, 5, 1], at = [0, 0, 12] },
    { size = [1, 5, 23], at = [-12, 0, 0] }, { size = [1, 3, 23], at = [12, 0, 0] },
    { size = [2, 1.15, 0.7], at = [0, 0, -2] }, { size = [2, 1.15, 0.7], at = [3.4, 0, -2] },
    { size = [2, 2.2, 1], at = [-6, 0, -2.15] }, { size = [1, 2.2, 0.7], at = [4.9, 0, -2] },
    { size = [9, 3, 1], at = [0, 0, 4] },
    { size = [24, 1, 12], at = [0, 6, -6], tags = ['Grapple'] },
]";
const LENGTH: usize = 6 * SECOND;
/// The transitions, events and cover moves that the bots must make between them.
const REQUIRED: &str = "
    walk>fall walk>slide walk>dash walk>cover walk>grapple
    fall>walk fall>dash fall>climb fall>wall_run fall>grapple
    slide>walk slide>fall slide>cover slide>grapple
    dash>walk dash>fall dash>grapple
    wall_run>fall wall_run>climb wall_run>dash wall_run>grapple
    climb>walk grapple>fall grapple>walk cover>walk cover>climb
    double_jumped wall_jumped bounced touched_hazard cover_peek cover_height_changed
    Corner Spin Sprint";

fn name_of(event: &Event) -> String {
    match event {
        Event::ModeChanged { from, to, .. } => format!("{from}>{to}"),
        Event::CoverMoveFinished(offer) => format!("{offer:?}"),
        other => other.name().into(),
    }
}

/// The names of all that a bot does when it plays alone.
fn events_of_bot(arena: &Arena, seed: u64) -> BTreeSet<String> {
    let mut bot = Bot::new(seed);
    let mut avatar = arena.spawn(0);
    for _ in 0..SECOND {
        (avatar, _) = arena.play(&avatar, &Command::idle(0.0));
    }
    let mut names = BTreeSet::new();
    for _ in 0..LENGTH {
        let command = Command::new(&bot.input(&avatar.state, arena), false);
        let (next, events) = arena.play(&avatar, &command);
        avatar = next;
        names.extend(events.iter().map(name_of));
    }
    names
}

/// A few bots that between them do all that any of two thousand does.
fn varied_bots(arena: &Arena) -> Vec<Bot> {
    let all: BTreeMap<u64, _> = (0..2000)
        .map(|seed| (seed, events_of_bot(arena, seed)))
        .collect();
    let mut bots = Vec::new();
    let mut done = BTreeSet::new();
    loop {
        let most_new = all
            .iter()
            .max_by_key(|(_, names)| names.difference(&done).count());
        let (seed, names) = most_new.unwrap();
        if names.is_subset(&done) {
            return bots;
        }
        bots.push(Bot::new(*seed));
        done.extend(names.iter().cloned());
    }
}

fn play_every_move(conditions: Conditions) -> Game {
    let arena = arena_of(YARD);
    let mut bots = varied_bots(&arena);
    let mut game = Game::with_players(arena.clone(), bots.len(), conditions);
    let mut done = BTreeSet::new();
    for _ in 0..LENGTH {
        let events = game.tick(|index, client| bots[index].input(client.state().unwrap(), &arena));
        done.extend(events.iter().flatten().map(name_of));
    }
    let mut missing: Vec<&str> = REQUIRED.split_whitespace().collect();
    missing.retain(|name| !done.contains(*name));
    assert!(missing.is_empty(), "never did {missing:?}");
    game
}

#[test]
fn every_mode_and_transition_needs_no_correction_at_150_ms() {
    let mut game = play_every_move(LAG);
    assert_eq!(game.disagreement(), 0.0);
    for client in &game.clients {
        assert_eq!(client.corrections(), 0);
        let round_trip = client.round_trip();
        assert!((150.0..220.0).contains(&round_trip), "{round_trip}");
    }
}

#[test]
fn with_jitter_and_loss_both_ends_agree_a_second_after_input_stops() {
    assert!(play_every_move(LOSSY).disagreement() < 0.001);
}

#[test]
fn input_that_is_lost_for_good_is_rolled_back_and_the_correction_is_smoothed() {
    let mut game = Game::with_players(arena_of(FLOOR), 1, LAG);
    game.clients[0].set_conditions(CUT);
    let mut last_drawn = Vec3::ZERO;
    let mut longest_step = 0.0f32;
    for tick in 0..2 * SECOND {
        if tick == 2 * SECOND / 3 {
            game.clients[0].set_conditions(LAG);
        }
        game.hold(1, forward());
        let offset = game.clients[0].prediction.as_ref().unwrap().visual_offset();
        let drawn = game.on_client(0).position + offset;
        longest_step = longest_step.max(last_drawn.distance(drawn));
        last_drawn = drawn;
    }
    let metres_lost = 2.0 * Profile::default().walk.speed + game.on_client(0).position.z;
    assert!(game.clients[0].corrections() > 0);
    assert!(metres_lost > 0.8, "{metres_lost}");
    assert!(longest_step < 0.15, "{longest_step}");
    assert!(game.disagreement() < 0.001);
}

#[test]
fn a_client_that_stalls_catches_up_and_is_heeded_again() {
    let mut game = Game::with_players(arena_of(FLOOR), 1, LAG);
    for stall in [SECOND / 4, 2 * SECOND] {
        for _ in 0..stall {
            game.server.tick();
        }
        game.rest(SECOND);
        let from = game.on_server(0).position;
        let corrections = game.clients[0].corrections();
        game.hold(SECOND, forward());
        assert!(game.disagreement() < 0.001);
        assert!(game.on_server(0).position.distance(from) > 4.5);
        assert_eq!(game.clients[0].corrections(), corrections);
    }
}

#[test]
fn a_moving_platform_carries_both_ends_alike() {
    let lift = "
        [[block]]
        size = [90, 0.2, 90]
        at = [0, -0.1, 0]
        moves = { by = [4, 2, 0], seconds = 2 }";
    let mut game = Game::with_players(arena_of(&format!("{FLOOR}{lift}")), 1, LOSSY);
    game.hold(SECOND / 2, Input::new(Vec2::Y, 0.0, [Button::Jump]));
    assert!(game.on_server(0).position.x > 1.0);
    assert_eq!(game.disagreement(), 0.0);
    assert_eq!(game.clients[0].corrections(), 0);
}

#[test]
fn a_respawn_is_predicted_too() {
    let mut game = Game::with_players(arena_of(FLOOR), 1, LAG);
    game.hold(SECOND, forward());
    game.clients[0].respawn();
    game.rest(1);
    assert_eq!(game.on_client(0).position, Vec3::ZERO);
    assert_eq!(game.on_client(0).velocity, Vec3::ZERO);
    game.rest(SECOND);
    assert_eq!(game.on_server(0).position.z, 0.0);
    assert_eq!(game.clients[0].corrections(), 0);
}

#[test]
fn others_move_evenly_and_show_their_mode_and_pose() {
    let mut game = Game::with_players(arena_of(FLOOR), 2, LOSSY);
    let mut seen: Vec<Posture> = Vec::new();
    game.rest(2 * SECOND);
    for tick in 0..5 * SECOND {
        let mut sprint = Input::new(Vec2::Y, 90.0, [Button::Sprint]);
        sprint.held.set(Button::Crouch, tick > 3 * SECOND);
        let inputs = [Input::default(), sprint];
        game.tick(|index, _| inputs[index]);
        assert_eq!(game.clients[0].others(0.0).count(), 1);
        seen.extend(game.clients[0].others(0.0).map(|(_, posture)| posture));
    }
    for pair in seen[SECOND..3 * SECOND].windows(2) {
        let speed = (pair[0].position.x - pair[1].position.x) * SECOND as f32;
        assert!((8.0..10.0).contains(&speed), "{speed}");
    }
    let mut sliding = seen.iter().filter(|it| it.act.mode_name() == "slide");
    assert!(sliding.any(|it| it.crouched && it.facing == 90.0));
}

#[test]
fn the_server_knows_who_has_finished() {
    let finish = "[[marker]]\nkind = 'finish'\nat = [0, 0, -4]\n";
    let arena = arena_of(&format!("{FLOOR}{finish}"));
    let mut game = Game::with_players(arena, 2, Conditions::default());
    let inputs = [Input::default(), forward()];
    for _ in 0..2 * SECOND {
        game.tick(|index, _| inputs[index]);
    }
    let players = game.server.players();
    let finished = players.map(|(id, _)| game.server.course(id).unwrap().is_finished());
    assert_eq!(Vec::from_iter(finished), [false, true]);
}
