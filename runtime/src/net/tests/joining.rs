use super::*;
use crate::net::transport::TIMEOUT;
use crate::net::wire::{JoinRequest, RECONNECT_WINDOW, VERSION};

#[test]
fn another_level_profile_or_version_is_refused_with_the_reason() {
    let mut game = Game::new(arena_of(FLOOR), "");
    let address = game.server.address();
    let wider = arena_of(&FLOOR.replace("400", "401"));
    let level = Level::from_toml("", FLOOR).unwrap();
    let tactical = Arena::new(&level, Profile::load("tactical").unwrap()).unwrap();
    let newer = JoinRequest {
        version: VERSION + 1,
        ..JoinRequest::new(&game.arena)
    };
    let versions = format!(
        "protocol version {VERSION}, and the client {}",
        newer.version
    );
    for (client, reason) in [
        (Client::connect(address, wider, ""), "a different level"),
        (
            Client::connect(address, tactical, ""),
            "a different profile",
        ),
        (
            Client::connect_with(address, newer, game.arena.clone(), ""),
            &versions,
        ),
    ] {
        let Status::Ended(NetError::Refused(given)) = game.admit(client.unwrap()) else {
            panic!("{reason}")
        };
        assert!(given.contains(reason), "{given}");
        assert!(matches!(game.notices.last(), Some(Notice::Refused(_, it)) if *it == given));
    }
    assert_eq!(game.server.players().count(), 0);
}

#[test]
fn only_the_secret_gets_a_client_in() {
    let mut game = Game::new(arena_of(FLOOR), "rampart");
    let address = game.server.address();
    let unanswered = Status::Ended(NetError::NoAnswer(address));
    for (secret, status) in [
        ("", unanswered.clone()),
        ("Rampart", unanswered),
        ("rampart", Status::Playing),
    ] {
        let client = Client::connect(address, game.arena.clone(), secret).unwrap();
        assert_eq!(game.admit(client), status);
    }
    assert_eq!(game.notices.len(), 1);
}

#[test]
fn a_client_knows_the_id_that_the_server_and_the_others_know_it_by() {
    let game = Game::with_players(arena_of(FLOOR), 2, Conditions::default());
    assert_eq!(game.new_client().id(), None);
    let on_server = Vec::from_iter(game.server.players().map(|(id, _)| Some(id)));
    assert_eq!(on_server, [game.clients[0].id(), game.clients[1].id()]);
    let (other, _) = game.clients[0].others(0.0).next().unwrap();
    assert_eq!(Some(other), game.clients[1].id());
}

#[test]
fn a_full_server_shows_everyone_to_everyone_and_refuses_more_until_one_leaves() {
    let mut game = Game::new(arena_of(FLOOR), "");
    for _ in 0..MAX_PLAYERS {
        game.clients.push(game.new_client());
    }
    game.rest(SECOND / 2);
    for client in &game.clients {
        assert_eq!(client.others(0.0).count(), MAX_PLAYERS - 1);
    }
    let status = game.admit(game.new_client());
    assert!(matches!(status, Status::Ended(NetError::Refused(why)) if why.contains("full")));

    game.clients.remove(30);
    game.rest(6);
    assert_eq!(game.clients[0].others(0.0).count(), MAX_PLAYERS - 2);
    assert_eq!(game.admit(game.new_client()), Status::Playing);
}

#[test]
fn an_address_in_use_is_an_error() {
    let game = Game::new(arena_of(FLOOR), "");
    let second = Server::bind(game.server.address(), game.arena.clone(), "");
    assert!(matches!(second, Err(NetError::Socket(..))));
}

#[test]
fn a_player_who_drops_vanishes_and_comes_back_to_the_same_character() {
    let mut game = Game::with_players(arena_of(FLOOR), 2, Conditions::default());
    game.hold(SECOND, forward());
    game.rest(SECOND);
    let left_at = game.on_server(1).position;
    let (id, _) = game.server.players().nth(1).unwrap();

    game.clients[1].set_conditions(Conditions::new(0.0, 0.0, 1.0));
    game.rest(TIMEOUT as usize + SECOND);
    assert_eq!(game.clients[1].status(), &Status::Reconnecting);
    assert_eq!(game.clients[0].others(0.0).count(), 0);

    game.clients[1].set_conditions(Conditions::default());
    game.rest(SECOND);
    assert_eq!(
        game.notices[2..],
        [Notice::Dropped(id), Notice::Returned(id)]
    );
    assert_eq!(game.clients[1].status(), &Status::Playing);
    assert_eq!(game.on_client(1).position, left_at);
    game.hold(SECOND, forward());
    assert!(game.on_server(1).position.distance(left_at) > 4.0);
    assert_eq!(game.clients[0].others(0.0).count(), 1);

    game.clients.pop();
    game.rest(5);
    assert_eq!(game.notices.last(), Some(&Notice::Dropped(id)));
    assert_eq!(game.server.seats.len(), 2);
    game.clients.clear();
    game.rest(RECONNECT_WINDOW as usize + 5);
    assert_eq!(game.server.seats.len(), 0);
}

#[test]
fn a_client_joins_a_restarted_server_and_gives_up_on_one_that_is_gone() {
    let mut game = Game::with_players(arena_of(FLOOR), 1, Conditions::default());
    let address = game.server.address();
    drop(game.server);
    game.server = Server::bind(address, game.arena.clone(), "").unwrap();
    game.rest(TIMEOUT as usize + SECOND);
    game.hold(SECOND, forward());
    assert!(game.on_server(0).position.z < -4.0);

    let client = &mut game.clients[0];
    for _ in 0..RECONNECT_WINDOW + 5 {
        client.tick(&Input::default());
    }
    assert_eq!(client.status(), &Status::Ended(NetError::Lost(address)));
}
