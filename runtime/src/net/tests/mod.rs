//! Real clients and a real server on loopback, turned by hand so that no test waits for time to pass.

mod cheats;
mod door;
mod play;

use super::*;
use crate::level::Level;
use crate::movement::{Event, Input, State, TICK_RATE};
use crate::profile::Profile;

const SECOND: usize = TICK_RATE as usize;
const FLOOR: &str =
    "[[marker]]\nkind = 'start'\n[[block]]\nsize = [400, 1, 400]\nat = [0, -1, 0]\n";

fn arena_of(text: &str) -> Arena {
    Arena::new(&Level::from_toml("", text).unwrap(), Profile::default()).unwrap()
}

struct Game {
    arena: Arena,
    server: Server,
    clients: Vec<Client>,
    notices: Vec<Notice>,
}

impl Game {
    fn new(arena: Arena, secret: &str) -> Self {
        let server = Server::bind("127.0.0.1:0".parse().unwrap(), arena.clone(), secret).unwrap();
        Self {
            arena,
            server,
            clients: Vec::new(),
            notices: Vec::new(),
        }
    }

    /// Clients are let in one by one, so that their order is the server's.
    fn with_players(arena: Arena, count: usize, conditions: Conditions) -> Self {
        let mut game = Self::new(arena, "");
        for _ in 0..count {
            assert_eq!(
                game.admit(Client::connect(game.server.address(), game.arena.clone(), "").unwrap()),
                Status::Playing
            );
        }
        game.clients
            .iter_mut()
            .for_each(|client| client.set_conditions(conditions));
        game.rest(SECOND);
        game
    }

    fn admit(&mut self, client: Client) -> Status {
        self.clients.push(client);
        while self.clients.last().unwrap().status() == &Status::Connecting {
            self.rest(1);
        }
        self.clients.last().unwrap().status().clone()
    }

    fn tick(&mut self, mut input: impl FnMut(usize, &Client) -> Input) -> Vec<Vec<Event>> {
        let events = self
            .clients
            .iter_mut()
            .enumerate()
            .map(|(index, client)| client.tick(&input(index, client)))
            .collect();
        self.notices.extend(self.server.tick());
        events
    }

    fn hold(&mut self, ticks: usize, input: Input) {
        (0..ticks).for_each(|_| drop(self.tick(|_, _| input)));
    }

    fn rest(&mut self, ticks: usize) {
        self.hold(ticks, Input::default());
    }

    fn on_server(&self, index: usize) -> State {
        *self.server.players().nth(index).unwrap().1
    }

    fn on_client(&self, index: usize) -> State {
        *self.clients[index].state().unwrap()
    }
}
