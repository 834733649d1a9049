use glam::Vec2;

use super::*;
use crate::movement::Button;
use crate::net::command::Command;
use crate::net::wire::{Orders, PATIENCE, encode};
use crate::world::World;

const LAG: Conditions = Conditions {
    latency: 150.0,
    jitter: 0.0,
    loss: 0.0,
};

#[test]
fn a_client_with_an_extra_wall_is_pulled_out_of_its_cover() {
    let mut game = Game::with_players(arena_of(FLOOR), 1, LAG);
    let walled = Level::from_toml(
        "",
        &format!("{FLOOR}[[block]]\nsize = [4, 2, 1]\nat = [0, 0, -1.3]"),
    )
    .unwrap();
    game.clients[0].arena.world = World::new(&walled, &Profile::default());
    game.hold(3, Input::new(Vec2::ZERO, 0.0, [Button::Cover]));
    assert_eq!(game.on_client(0).mode.name(), "cover");
    for _ in 0..SECOND {
        game.rest(1);
        assert_eq!(game.on_server(0).mode.name(), "walk");
    }
    assert_eq!(
        (game.on_client(0).mode.name(), game.on_client(0).position),
        ("walk", game.on_server(0).position)
    );
    assert!(game.clients[0].corrections() > 0);
}

/// The first client misbehaves on each tick for three seconds, while the second sprints. Gives how far the first got.
fn while_an_honest_player_runs(mut misbehave: impl FnMut(&mut Client, u64)) -> f32 {
    let mut game = Game::with_players(arena_of(FLOOR), 2, Conditions::default());
    let (mut cheat, run) = (
        game.clients.remove(0),
        Input::new(Vec2::Y, 90.0, [Button::Sprint]),
    );
    let (mut alone, began) = (
        game.clients[0]
            .prediction
            .as_ref()
            .unwrap()
            .latest()
            .to_owned(),
        game.on_server(0).tick,
    );
    for _ in 0..3 * SECOND {
        cheat.caller.receive();
        misbehave(&mut cheat, game.on_server(0).tick);
        cheat.caller.flush();
        game.hold(1, run);
        alone = game.arena.play(&alone, Command::new(&run, false)).0;
    }
    assert_eq!(
        (game.on_client(0), game.clients[0].corrections()),
        (alone.state, 0)
    );
    assert!(
        (3 * SECOND as u64 - PATIENCE..=3 * SECOND as u64)
            .contains(&(game.on_server(0).tick - began))
    );
    game.on_server(0).position.length()
}

fn give_orders(cheat: &mut Client, stamp: u64, first: u64, commands: Vec<Command>) {
    cheat.caller.post(&encode(&Orders {
        stamp,
        first,
        commands,
    }));
}

fn sprinting_for_three_seconds() -> f32 {
    3.0 * Profile::default().walk.sprint_speed
}

#[test]
fn a_flood_of_input_with_impossible_values_gains_no_speed() {
    let mut too_fast = Command::new(&Input::new(Vec2::ZERO, 0.0, [Button::Sprint]), false);
    too_fast.0[..2].fill(0x80);
    let distance = while_an_honest_player_runs(|cheat, tick| {
        for first in [tick, tick + 100, 0, u64::MAX] {
            give_orders(cheat, u64::MAX, first, vec![too_fast; 150]);
        }
    });
    assert!(
        (0.9..1.0).contains(&(distance / sprinting_for_three_seconds())),
        "{distance}"
    );
}

#[test]
fn input_goes_to_the_senders_own_character_whoever_it_was_made_for() {
    let theirs = Command::new(&Input::new(Vec2::Y, 180.0, [Button::Jump]), true);
    let distance = while_an_honest_player_runs(|cheat, first| {
        give_orders(cheat, first, first, vec![theirs; 8]);
    });
    assert!(distance < 0.01, "it respawned itself on each tick");
}

#[test]
fn malformed_packets_from_a_player_or_a_stranger_disturb_no_one() {
    let (mut random, stranger) = (
        fastrand::Rng::with_seed(1),
        std::net::UdpSocket::bind("127.0.0.1:0").unwrap(),
    );
    let distance = while_an_honest_player_runs(|cheat, _| {
        let server = cheat.caller.server();
        // Orders that claim to hold 2^40 commands.
        cheat
            .caller
            .post(&[0, 0, 0x80, 0x80, 0x80, 0x80, 0x80, 0x20]);
        for _ in 0..20 {
            // Small numbers get past more of the headers than even noise does.
            let (length, most) = (
                random.usize(..1100) >> random.u32(..6),
                [2, 8, 255][random.usize(..3)],
            );
            let junk = Vec::from_iter((0..length).map(|_| random.u8(..=most)));
            stranger.send_to(&junk, server).unwrap();
            // An empty message would be an honest goodbye.
            if !junk.is_empty() {
                cheat.caller.post(&junk);
            }
        }
    });
    assert!(distance < 0.01);
}

#[test]
fn a_recording_of_a_connection_lets_no_one_in_when_it_is_played_again() {
    let (mut game, relay) = (
        Game::new(arena_of(FLOOR), "rampart"),
        std::net::UdpSocket::bind("127.0.0.1:0").unwrap(),
    );
    relay.set_nonblocking(true).unwrap();
    let (server, mut player, mut recording, mut packet) =
        (game.server.address(), None, Vec::new(), [0; 2048]);
    game.clients
        .push(Client::connect(relay.local_addr().unwrap(), game.arena.clone(), "rampart").unwrap());
    for tick in 0..SECOND {
        game.clients.retain(|_| tick < SECOND / 2);
        game.rest(1);
        while let Ok((length, from)) = relay.recv_from(&mut packet) {
            let to = if from == server {
                player.unwrap()
            } else {
                server
            };
            if from != server {
                player = Some(from);
                recording.push(packet[..length].to_vec());
            }
            relay.send_to(&packet[..length], to).unwrap();
        }
    }
    assert!(
        matches!(game.notices[..], [Notice::Joined(..), Notice::Dropped(_)]),
        "{:?}",
        game.notices
    );
    let play_to = |game: &mut Game| {
        let stranger = std::net::UdpSocket::bind("127.0.0.1:0").unwrap();
        for packet in &recording {
            stranger.send_to(packet, game.server.address()).unwrap();
            game.rest(1);
        }
    };
    play_to(&mut game);
    assert_eq!(game.notices[2..], []);
    let mut restarted = Game::new(arena_of(FLOOR), "rampart");
    play_to(&mut restarted);
    assert_eq!(restarted.notices, []);
}
