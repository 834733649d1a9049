use super::*;
use crate::movement::{Button, Stepper};

#[path = "../../../examples/glide/mode.rs"]
mod glide;

const TOWER: &str = "
marker = [{ kind = 'start', at = [0, 20, 0] }]
block = [{ size = [400, 1, 400], at = [0, -1, 0] }, { size = [4, 20, 4] }]";

fn with_glide(arena: Arena) -> Arena {
    arena.with_stepper(Stepper::default().with_mode(glide::Glide))
}

fn gliding(yaw: f32) -> Input {
    Input::new(Vec2::Y, yaw, [Button::Jump])
}

#[test]
fn a_glide_is_predicted_with_no_correction_over_a_lossy_line() {
    let mut game = Game::with_players(with_glide(arena_of(TOWER)), 1, LOSSY);
    for tick in 0..4 * SECOND {
        game.hold(1, gliding(tick as f32 / 4.0));
    }
    assert_eq!(game.on_client(0).mode.name(), "glide");
    assert_eq!(game.on_server(0).mode.name(), "glide");
    assert_eq!(game.clients[0].confirmed().unwrap().mode.name(), "glide");
    assert_eq!(game.disagreement(), 0.0);
    assert_eq!(game.clients[0].corrections(), 0);
}

#[test]
fn a_glide_that_only_the_server_has_moved_is_rolled_back_and_goes_on() {
    let mut game = Game::with_players(with_glide(arena_of(TOWER)), 1, LAG);
    game.hold(2 * SECOND, gliding(0.0));
    let seat = game.server.seats.values_mut().next().unwrap();
    seat.avatar.state.position.x += 2.0;
    for _ in 0..SECOND {
        game.hold(1, gliding(0.0));
        assert_eq!(game.on_client(0).mode.name(), "glide");
    }
    assert_eq!(game.clients[0].corrections(), 1);
    assert_eq!(game.on_client(0).position.x, 2.0);
    assert_eq!(game.disagreement(), 0.0);
}

#[test]
fn a_glide_whose_input_is_lost_for_good_ends_on_both_sides() {
    let mut game = Game::with_players(with_glide(arena_of(TOWER)), 1, LAG);
    game.hold(2 * SECOND, gliding(0.0));
    game.clients[0].set_conditions(CUT);
    game.hold(SECOND, gliding(0.0));
    assert_eq!(game.on_client(0).mode.name(), "glide");
    assert_eq!(game.on_server(0).mode.name(), "fall");
    game.clients[0].set_conditions(LAG);
    assert_eq!(game.disagreement(), 0.0);
    assert!(game.clients[0].corrections() > 0);
}

#[test]
fn a_client_with_other_modes_is_refused_with_the_servers() {
    let plain = arena_of(FLOOR);
    let gliding = with_glide(plain.clone());
    for (server, client, modes) in [
        (&gliding, &plain, "the built-in ones and glide"),
        (&plain, &gliding, "only the built-in ones"),
    ] {
        let mut game = Game::new(server.clone(), "");
        let client = Client::connect(game.server.address(), client.clone(), "").unwrap();
        let reason = format!("the server has different movement modes: {modes}");
        assert_eq!(game.admit(client), Status::Ended(NetError::Refused(reason)));
    }
}
