use std::net::UdpSocket;

use super::*;
use crate::movement::Button;
use crate::net::command::Command;
use crate::net::wire::{InputMessage, MAX_INPUT_DELAY, encode};
use crate::world::World;

#[test]
fn a_client_with_an_extra_wall_is_pulled_out_of_its_cover() {
    let mut game = Game::with_players(arena_of(FLOOR), 1, LAG);
    let text = format!("{FLOOR}[[block]]\nsize = [4, 2, 1]\nat = [0, 0, -1.3]");
    let walled = Level::from_toml("", &text).unwrap();
    game.clients[0].arena.world = World::new(&walled, &Profile::default());
    game.hold(3, Input::new(Vec2::ZERO, 0.0, [Button::Cover]));
    assert_eq!(game.on_client(0).mode.name(), "cover");
    for _ in 0..SECOND {
        game.rest(1);
        assert_eq!(game.on_server(0).mode.name(), "walk");
    }
    assert_eq!(game.on_client(0).mode.name(), "walk");
    assert_eq!(game.on_client(0).position, game.on_server(0).position);
    assert!(game.clients[0].corrections() > 0);
}

/// The first client misbehaves on each tick for three seconds, while the second sprints. Gives how
/// far the first got.
fn while_an_honest_player_runs(mut misbehave: impl FnMut(&mut Client, u64)) -> f32 {
    let mut game = Game::with_players(arena_of(FLOOR), 2, Conditions::default());
    let mut cheat = game.clients.remove(0);
    let sprint = Input::new(Vec2::Y, 90.0, [Button::Sprint]);
    let mut undisturbed = *game.clients[0].prediction.as_ref().unwrap().latest();
    let first_tick = game.on_server(0).tick;
    let ticks = 3 * SECOND as u64;
    for _ in 0..ticks {
        cheat.caller.receive();
        misbehave(&mut cheat, game.on_server(0).tick);
        cheat.caller.flush();
        game.hold(1, sprint);
        (undisturbed, _) = game.arena.play(&undisturbed, &Command::new(&sprint, false));
    }
    assert_eq!(game.on_client(0), undisturbed.state);
    assert_eq!(game.clients[0].corrections(), 0);
    let played = game.on_server(0).tick - first_tick;
    assert!((ticks - MAX_INPUT_DELAY..=ticks).contains(&played));
    game.on_server(0).position.length()
}

fn send_input(cheat: &mut Client, stamp: u64, first_tick: u64, commands: Vec<Command>) {
    cheat.caller.post(&encode(&InputMessage {
        stamp,
        first_tick,
        commands,
    }));
}

fn loopback_socket() -> UdpSocket {
    UdpSocket::bind("127.0.0.1:0").unwrap()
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
            send_input(cheat, u64::MAX, first, vec![too_fast; 150]);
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
        send_input(cheat, first, first, vec![theirs; 8]);
    });
    assert!(distance < 0.01, "it respawned itself on each tick");
}

#[test]
fn malformed_packets_from_a_player_or_a_stranger_disturb_no_one() {
    let mut random = fastrand::Rng::with_seed(1);
    let stranger = loopback_socket();
    let distance = while_an_honest_player_runs(|cheat, _| {
        let server = cheat.caller.server();
        // A message that claims to hold 2^40 commands.
        cheat
            .caller
            .post(&[0, 0, 0x80, 0x80, 0x80, 0x80, 0x80, 0x20]);
        for _ in 0..20 {
            // Small numbers get past more of the headers than even noise does.
            let length = random.usize(..1100) >> random.u32(..6);
            let most = [2, 8, 255][random.usize(..3)];
            let junk = Vec::from_iter((0..length).map(|_| random.u8(..=most)));
            stranger.send_to(&junk, server).unwrap();
            // An empty message would be an honest goodbye, and noise may happen to be honest input.
            let is_input = postcard::from_bytes::<InputMessage>(&junk)
                .is_ok_and(|message| !message.commands.is_empty());
            if !junk.is_empty() && !is_input {
                cheat.caller.post(&junk);
            }
        }
    });
    assert!(distance < 0.01);
}

#[test]
fn a_recording_of_a_connection_lets_no_one_in_when_it_is_played_again() {
    let mut game = Game::new(arena_of(FLOOR), "rampart");
    let server = game.server.address();
    let relay = loopback_socket();
    relay.set_nonblocking(true).unwrap();
    let client = Client::connect(relay.local_addr().unwrap(), game.arena.clone(), "rampart");
    game.clients.push(client.unwrap());
    let mut player = None;
    let mut recording = Vec::new();
    let mut buffer = [0; 2048];
    for tick in 0..SECOND {
        if tick == SECOND / 2 {
            game.clients.clear();
        }
        game.rest(1);
        while let Ok((length, from)) = relay.recv_from(&mut buffer) {
            let packet = &buffer[..length];
            if from == server {
                relay.send_to(packet, player.unwrap()).unwrap();
            } else {
                player = Some(from);
                recording.push(packet.to_vec());
                relay.send_to(packet, server).unwrap();
            }
        }
    }
    assert!(
        matches!(game.notices[..], [Notice::Joined(..), Notice::Dropped(_)]),
        "{:?}",
        game.notices
    );
    replay(&recording, &mut game);
    assert_eq!(game.notices[2..], []);
    let mut restarted = Game::new(arena_of(FLOOR), "rampart");
    replay(&recording, &mut restarted);
    assert_eq!(restarted.notices, []);
}

fn replay(packets: &[Vec<u8>], game: &mut Game) {
    let stranger = loopback_socket();
    for packet in packets {
        stranger.send_to(packet, game.server.address()).unwrap();
        game.rest(1);
    }
}
