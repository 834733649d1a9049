//! Play over a network: on someone's server, or on a local one with bots and an imitated bad line.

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
    pub bots: usize,
    /// The player's line to that server.
    pub conditions: Conditions,
    /// A connection to someone's server, for the next play to take.
    pub joined: Option<Client>,
    /// For how many more ticks nothing gets through.
    outage: u32,
    host: Option<Host>,
}

/// It ticks with the game, so pausing and slow motion hold for all of it.
struct Host {
    arena: Arena,
    server: Server,
    secret: String,
    bots: Vec<(Client, Bot)>,
}

impl Default for Network {
    fn default() -> Self {
        let conditions = Conditions::new(150.0, 10.0, 0.02);
        Self {
            enabled: false,
            bots: 3,
            conditions,
            joined: None,
            outage: 0,
            host: None,
        }
    }
}

impl Network {
    /// Cuts the line for a second, which is longer than the server waits.
    pub fn cut(&mut self) {
        self.outage = TICK_RATE;
    }

    pub fn is_hosting(&self) -> bool {
        self.host.is_some()
    }

    /// Ends the last game, and gives the player's client for one that begins at `start`, if that is networked.
    pub(super) fn begin(
        &mut self,
        document: &Document,
        start: Option<Start>,
    ) -> Result<Option<Client>, NetError> {
        (self.host, self.outage) = (None, 0);
        let Some(start) = start.filter(|_| self.enabled) else {
            return Ok(self.joined.take());
        };
        let arena = Arena::new(document.level(), document.profile().clone())?.starting_at(start);
        let secret = fastrand::u128(..).to_string();
        let server = Server::bind(
            SocketAddr::from((Ipv4Addr::LOCALHOST, 0)),
            arena.clone(),
            &secret,
        )?;
        self.host
            .insert(Host {
                arena,
                server,
                secret,
                bots: Vec::new(),
            })
            .join()
            .map(Some)
    }
}

impl Host {
    fn join(&self) -> Result<Client, NetError> {
        Client::connect(self.server.address(), self.arena.clone(), &self.secret)
    }
}

pub(super) fn host(mut network: ResMut<Network>, mut player: Single<&mut Networked>) {
    let Network {
        bots,
        conditions,
        outage,
        host: Some(host),
        ..
    } = &mut *network
    else {
        return;
    };
    player.set_conditions(if *outage > 0 {
        Conditions::new(conditions.latency, 0.0, 1.0)
    } else {
        *conditions
    });
    *outage = outage.saturating_sub(1);
    host.bots.truncate(*bots);
    // After the player, who is then Player 1.
    if host.bots.len() < *bots && player.state().is_some() {
        host.bots.extend(
            host.join()
                .map(|client| (client, Bot::new(host.bots.len() as u64))),
        );
    }
    for (client, bot) in &mut host.bots {
        client.tick(
            &client
                .state()
                .map_or(Input::default(), |state| bot.input(state, &host.arena)),
        );
    }
    host.server.tick();
}
