//! Real clients and a real server on loopback, ticked by hand so that no test waits for time.

mod cheats;
mod custom_modes;
mod joining;
mod play;

use std::collections::BTreeMap;

use glam::Vec2;

use super::*;
use crate::level::Level;
use crate::movement::{Event, Input, State, TICK_RATE};
use crate::profile::Profile;

const SECOND: usize = TICK_RATE as usize;
const FLOOR: &str =
    "[[marker]]\nkind = 'start'\n[[block]]\nsize = [400, 1, 400]\nat = [0, -1, 0]\n";

const LAG: Conditions = Conditions {
    latency: 150.0,
    jitter: 0.0,
    loss: 0.0,
};
const LOSSY: Conditions = Conditions {
    jitter: 30.0,
    loss: 0.05,
    ..LAG
};
const CUT: Conditions = Conditions { loss: 1.0, ..LAG };

fn forward() -> Input {
    Input::new(Vec2::Y, 0.0, [])
}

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
            assert_eq!(game.admit(game.new_client()), Status::Playing);
        }
        for client in &mut game.clients {
            client.set_conditions(conditions);
        }
        game.rest(SECOND);
        game
    }

    /// A client with the server's own arena, and no secret.
    fn new_client(&self) -> Client {
        Client::connect(self.server.address(), self.arena.clone(), "").unwrap()
    }

    /// Ticks until the client is let in or turned away.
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
        for _ in 0..ticks {
            self.tick(|_, _| input);
        }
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

    /// Rests for a second, and gives the farthest that a client then is from where the server has
    /// it on the same tick.
    fn disagreement(&mut self) -> f32 {
        self.rest(SECOND);
        let mut guesses = BTreeMap::new();
        let mut gaps = BTreeMap::new();
        for _ in 0..SECOND {
            for index in 0..self.clients.len() {
                let guess = self.on_client(index);
                guesses.entry((index, guess.tick)).or_insert(guess.position);
                let actual = self.on_server(index);
                if let Some(guess) = guesses.get(&(index, actual.tick)) {
                    gaps.entry(index).or_insert(guess.distance(actual.position));
                }
            }
            self.rest(1);
        }
        assert_eq!(gaps.len(), self.clients.len());
        gaps.into_values().fold(0.0, f32::max)
    }
}
