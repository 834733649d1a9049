//! Play over a network: on someone's server, or on a local one with bots and a simulated bad line.

use std::net::{Ipv4Addr, SocketAddr};

use bevy::prelude::*;
use parapet_runtime::level::Start;
use parapet_runtime::movement::{Input, TICK_RATE};
use parapet_runtime::net::{Arena, Bot, Client, Conditions, NetError, Networked, Server};

use crate::document::Document;

pub(crate) const MOST_BOTS: usize = 15;

#[derive(Resource)]
pub(crate) struct Network {
    /// Whether play runs on a local server.
    pub enabled: bool,
    /// How many bots play on that server.
    pub bots: usize,
    /// The player's line to that server.
    pub conditions: Conditions,
    /// A connection to someone's server, for the next play to take.
    pub joined: Option<Client>,
    /// For how many more ticks nothing gets through.
    outage_ticks: u32,
    host: Option<Host>,
}

/// A local server and its bots. They tick with the game, so a pause or slow motion holds for all.
struct Host {
    arena: Arena,
    server: Server,
    secret: String,
    bots: Vec<BotPlayer>,
}

struct BotPlayer {
    client: Client,
    bot: Bot,
}

impl Default for Network {
    fn default() -> Self {
        let latency_ms = 150.0;
        let jitter_ms = 10.0;
        let loss = 0.02;
        Self {
            enabled: false,
            bots: 3,
            conditions: Conditions::new(latency_ms, jitter_ms, loss),
            joined: None,
            outage_ticks: 0,
            host: None,
        }
    }
}

impl Network {
    /// Cuts the line for a second, which is longer than the server waits for input.
    pub fn cut(&mut self) {
        self.outage_ticks = TICK_RATE;
    }

    pub fn is_hosting(&self) -> bool {
        self.host.is_some()
    }

    /// Stops any local server, and returns the player's client if the next play is networked.
    ///
    /// A new local server is started only if one is enabled and there is a `start` for it.
    pub(super) fn begin(
        &mut self,
        document: &Document,
        start: Option<Start>,
    ) -> Result<Option<Client>, NetError> {
        self.host = None;
        self.outage_ticks = 0;
        if self.enabled
            && let Some(start) = start
        {
            let host = self.host.insert(Host::start(document, start)?);
            return Ok(Some(host.connect()?));
        }
        Ok(self.joined.take())
    }
}

impl Host {
    /// The server listens on a free loopback port, and has a secret that no other program knows.
    fn start(document: &Document, start: Start) -> Result<Self, NetError> {
        let profile = document.profile().clone();
        let arena = Arena::in_world(document.level(), profile, document.world().clone())?
            .with_stepper(document.stepper().clone())
            .starting_at(start);
        let secret = fastrand::u128(..).to_string();
        let address = SocketAddr::from((Ipv4Addr::LOCALHOST, 0));
        let server = Server::bind(address, arena.clone(), &secret)?;
        Ok(Self {
            arena,
            server,
            secret,
            bots: Vec::new(),
        })
    }

    fn connect(&self) -> Result<Client, NetError> {
        Client::connect(self.server.address(), self.arena.clone(), &self.secret)
    }

    /// If the bot can't connect, the next tick tries again.
    fn add_bot(&mut self) {
        if let Ok(client) = self.connect() {
            let bot = Bot::new(self.bots.len() as u64);
            self.bots.push(BotPlayer { client, bot });
        }
    }

    fn tick(&mut self) {
        for BotPlayer { client, bot } in &mut self.bots {
            let input = match client.state() {
                Some(state) => bot.input(state, &self.arena),
                None => Input::default(),
            };
            client.tick(&input);
        }
        self.server.tick();
    }
}

/// Runs one tick of the local server and its bots.
pub(super) fn tick_host(mut network: ResMut<Network>, mut player: Single<&mut Networked>) {
    let network = &mut *network;
    let Some(host) = &mut network.host else {
        return;
    };
    if network.outage_ticks > 0 {
        network.outage_ticks -= 1;
        let all_lost = Conditions::new(network.conditions.latency, 0.0, 1.0);
        player.set_conditions(all_lost);
    } else {
        player.set_conditions(network.conditions);
    }

    host.bots.truncate(network.bots);
    // Bots wait until the player is in, so that the player is Player 1.
    let has_player_joined = player.state().is_some();
    if has_player_joined && host.bots.len() < network.bots {
        host.add_bot();
    }
    host.tick();
}
