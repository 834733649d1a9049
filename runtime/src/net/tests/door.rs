use glam::Vec2;

use super::*;
use crate::net::transport::TIMEOUT;
use crate::net::wire::{HELD_FOR, Pass, VERSION};

#[test]
fn another_level_profile_or_version_is_refused_with_the_reason() {
    let mut game = Game::new(arena_of(FLOOR), "");
    let (address, own) = (game.server.address(), game.arena.clone());
    let tactical = Arena::new(
        &Level::from_toml("", FLOOR).unwrap(),
        Profile::load("tactical").unwrap(),
    )
    .unwrap();
    let newer = Pass {
        version: VERSION + 1,
        ..Pass::new(&own)
    };
    for (client, reason) in [
        (
            Client::connect(address, arena_of(&FLOOR.replace("400", "401")), ""),
            "a different level",
        ),
        (
            Client::connect(address, tactical, ""),
            "a different profile",
        ),
        (
            Client::connect_with(address, newer, own, ""),
            "protocol version 2, and the client 3",
        ),
    ] {
        let Status::Ended(NetError::Refused(given)) = game.admit(client.unwrap()) else {
            panic!("{reason}")
        };
        assert!(
            given.contains(reason)
                && matches!(game.notices.last(), Some(Notice::Refused(_, it)) if *it == given)
        );
    }
    assert_eq!(game.server.players().count(), 0);
}

#[test]
fn only_the_secret_gets_a_client_in() {
    let mut game = Game::new(arena_of(FLOOR), "rampart");
    let (address, unanswered) = (
        game.server.address(),
        Status::Ended(NetError::NoAnswer(game.server.address())),
    );
    for (secret, status) in [
        ("", unanswered.clone()),
        ("Rampart", unanswered),
        ("rampart", Status::Playing),
    ] {
        assert_eq!(
            game.admit(Client::connect(address, game.arena.clone(), secret).unwrap()),
            status
        );
    }
    assert_eq!(game.notices.len(), 1);
}

#[test]
fn a_full_server_shows_everyone_to_everyone_and_refuses_more_until_one_leaves() {
    let mut game = Game::new(arena_of(FLOOR), "");
    let (address, arena) = (game.server.address(), game.arena.clone());
    let newcomer = || Client::connect(address, arena.clone(), "").unwrap();
    game.clients.extend((0..MAX_PLAYERS).map(|_| newcomer()));
    game.rest(SECOND / 2);
    assert!(
        game.clients
            .iter()
            .all(|client| client.others(0.0).count() == MAX_PLAYERS - 1)
    );
    assert!(
        matches!(game.admit(newcomer()), Status::Ended(NetError::Refused(why)) if why.contains("full"))
    );
    game.clients.remove(30);
    game.rest(6);
    assert_eq!(
        (game.clients[0].others(0.0).count(), game.admit(newcomer())),
        (MAX_PLAYERS - 2, Status::Playing)
    );
}

#[test]
fn an_address_in_use_is_an_error() {
    let game = Game::new(arena_of(FLOOR), "");
    assert!(matches!(
        Server::bind(game.server.address(), game.arena.clone(), ""),
        Err(NetError::Socket(..))
    ));
}

#[test]
fn a_player_who_drops_vanishes_and_comes_back_to_the_same_character() {
    let mut game = Game::with_players(arena_of(FLOOR), 2, Conditions::default());
    game.hold(SECOND, Input::new(Vec2::Y, 0.0, []));
    game.rest(SECOND);
    let (left_at, id) = (
        game.on_server(1).position,
        game.server.players().nth(1).unwrap().0,
    );
    game.clients[1].set_conditions(Conditions::new(0.0, 0.0, 1.0));
    game.rest(TIMEOUT as usize + SECOND);
    assert_eq!(
        (
            game.clients[1].status(),
            game.clients[0].others(0.0).count()
        ),
        (&Status::Reconnecting, 0)
    );
    game.clients[1].set_conditions(Conditions::default());
    game.rest(SECOND);
    assert_eq!(
        game.notices[2..],
        [Notice::Dropped(id), Notice::Returned(id)]
    );
    assert_eq!(
        (game.clients[1].status(), game.on_client(1).position),
        (&Status::Playing, left_at)
    );
    game.hold(SECOND, Input::new(Vec2::Y, 0.0, []));
    assert!(
        game.on_server(1).position.distance(left_at) > 4.0
            && game.clients[0].others(0.0).count() == 1
    );

    game.clients.pop();
    game.rest(5);
    assert_eq!(
        (game.notices.last(), game.server.seats.len()),
        (Some(&Notice::Dropped(id)), 2)
    );
    game.clients.clear();
    game.rest(HELD_FOR as usize + 5);
    assert_eq!(game.server.seats.len(), 0);
}

#[test]
fn a_client_joins_a_restarted_server_and_gives_up_on_one_that_is_gone() {
    let Game {
        arena,
        server,
        clients,
        ..
    } = Game::with_players(arena_of(FLOOR), 1, Conditions::default());
    let address = server.address();
    drop(server);
    let mut game = Game {
        server: Server::bind(address, arena.clone(), "").unwrap(),
        arena,
        clients,
        notices: vec![],
    };
    game.rest(TIMEOUT as usize + SECOND);
    game.hold(SECOND, Input::new(Vec2::Y, 0.0, []));
    assert!(game.on_server(0).position.z < -4.0);
    (0..HELD_FOR + 5).for_each(|_| drop(game.clients[0].tick(&Input::default())));
    assert_eq!(
        game.clients[0].status(),
        &Status::Ended(NetError::Lost(address))
    );
}
