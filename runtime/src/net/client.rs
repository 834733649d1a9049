//! A player's end: it sends input, plays ahead, and comes back if the line drops.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

use bevy::prelude::Entity;
use lightyear::netcode::{ConnectToken, generate_key};
use lightyear::prelude::client::{ClientPlugins, NetcodeClient, NetcodeConfig};
use lightyear::prelude::{
    Authentication, Connect, Connected, Disconnect, Disconnected, LocalAddr, UdpIo,
};

use super::clock::Clock;
use super::command::Command;
use super::endpoint::{Endpoint, TICK, check_address};
use super::line::{self, Line};
use super::others::Others;
use super::prediction::Prediction;
use super::wire::{Crowd, HELD_FOR, Orders, Pass, Refusal, TIMEOUT, Truth, key_of};
use super::{Arena, Conditions, NetError, PlayerId, Traffic};
use crate::course::Course;
use crate::movement::{Button, Buttons, Event, Input, Posture, State, TICK_RATE};

/// After this many ticks without news, the player is told. After twice as many, the client dials again.
const SILENCE: u64 = TICK_RATE as u64;

/// Plays on a [`Server`](super::Server). Call [`Client::tick`] at [`TICK_RATE`]. Dropping it says goodbye.
pub struct Client {
    pub(super) endpoint: Endpoint,
    pub(super) link: Entity,
    server: SocketAddr,
    key: [u8; 32],
    pass: Pass,
    pub(super) arena: Arena,
    status: Status,
    clock: Clock,
    pub(super) prediction: Option<Prediction>,
    others: Others,
    /// The server's tick in the latest news on this connection, and the first that it lacked input for.
    news: Option<(u64, u64)>,
    /// The tick of the client's own clock at which news last came.
    heard_at: u64,
    /// Buttons that were down on a tick that was skipped.
    owed: Buttons,
    respawn: bool,
}

/// How a client stands with its server.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// It has not been let in yet.
    Connecting,
    /// All is well.
    Playing,
    /// The server has fallen silent. The client keeps trying for 30 seconds.
    Reconnecting,
    /// It is over, for this reason.
    Ended(NetError),
}

impl Client {
    /// Begins to join a server. [`Client::status`] tells how that goes.
    pub fn connect(server: SocketAddr, arena: Arena, secret: &str) -> Result<Self, NetError> {
        Self::connect_with(server, Pass::new(&arena), arena, secret)
    }

    pub(super) fn connect_with(
        server: SocketAddr,
        pass: Pass,
        arena: Arena,
        secret: &str,
    ) -> Result<Self, NetError> {
        let mut endpoint = Endpoint::new(|app| {
            _ = app.add_plugins((
                ClientPlugins {
                    tick_duration: TICK,
                },
                line::plugin,
            ))
        });
        let key = key_of(secret);
        Ok(Self {
            link: dial(&mut endpoint, server, key, pass)?,
            endpoint,
            server,
            key,
            pass,
            arena,
            status: Status::Connecting,
            clock: Clock::default(),
            prediction: None,
            others: Others::default(),
            news: None,
            heard_at: 0,
            owed: Buttons::default(),
            respawn: false,
        })
    }

    /// Reads the news, plays a tick with this input and sends it. Ticks that a rollback replays give no events.
    pub fn tick(&mut self, input: &Input) -> Vec<Event> {
        if matches!(self.status, Status::Ended(_)) {
            return Vec::new();
        }
        self.clock.advance();
        self.endpoint.receive();
        self.listen();
        self.mind_connection();
        let events = self.play(input);
        if self.endpoint.has::<Connected>(self.link) {
            let unsent = self
                .prediction
                .as_ref()
                .zip(self.news)
                .map(|(own, (_, wanted))| own.commands_from(wanted));
            let (first, commands) = unsent.unwrap_or_default();
            self.endpoint.write(
                self.link,
                Orders {
                    stamp: self.clock.ticks,
                    first,
                    commands,
                },
            );
        }
        self.endpoint.send();
        events
    }

    /// Asks, with the next tick's input, to return to the last checkpoint.
    pub fn respawn(&mut self) {
        self.respawn = true;
    }

    /// How it stands with its server.
    pub fn status(&self) -> &Status {
        &self.status
    }

    /// The character as predicted, once the server has let it in.
    pub fn state(&self) -> Option<&State> {
        self.prediction.as_ref().map(|own| &own.latest().state)
    }

    /// The character as the server last told it, about a round trip ago.
    pub fn confirmed(&self) -> Option<&State> {
        self.prediction.as_ref().map(|own| &own.confirmed.state)
    }

    /// Its predicted run through the level's checkpoints.
    pub fn course(&self) -> Option<Course> {
        self.prediction
            .as_ref()
            .map(|own| self.arena.course.at(own.latest().progress))
    }

    /// How often the server's word has differed from the prediction.
    pub fn corrections(&self) -> u32 {
        self.prediction.as_ref().map_or(0, |own| own.corrections)
    }

    /// The other players as they are to be drawn, `share` of a tick after the latest one.
    pub fn others(&self, share: f32) -> impl Iterator<Item = (PlayerId, Posture)> {
        self.others.shown(self.clock.heard() + f64::from(share))
    }

    /// The measured round trip, in milliseconds, with each end's wait for its next tick.
    pub fn round_trip(&self) -> f32 {
        self.clock.round_trip as f32 * TICK.as_secs_f32() * 1e3
    }

    /// How much has been sent and received.
    #[doc(hidden)]
    pub fn traffic(&self) -> Traffic {
        self.endpoint.world.resource::<Line>().traffic
    }

    /// Makes the line worse than it is.
    pub fn set_conditions(&mut self, conditions: Conditions) {
        self.endpoint.world.resource_mut::<Line>().conditions = conditions;
    }

    fn listen(&mut self) {
        if let Some(Refusal(reason)) = self.endpoint.read(self.link).pop() {
            let printable = reason
                .chars()
                .filter(|letter| !letter.is_control())
                .take(300)
                .collect();
            return self.end(NetError::Refused(printable));
        }
        self.endpoint
            .read::<Crowd>(self.link)
            .iter()
            .for_each(|crowd| self.others.hear(crowd));
        let is_news = |truth: &Truth| {
            self.news.is_none_or(|(now, _)| now < truth.now) && truth.avatar.is_plausible()
        };
        let Some(truth) = self
            .endpoint
            .read(self.link)
            .into_iter()
            .filter(is_news)
            .max_by_key(|truth| truth.now)
        else {
            return;
        };
        self.clock.hear(&truth);
        let is_new = self.news.replace((truth.now, truth.wanted)).is_none();
        (self.status, self.heard_at) = (Status::Playing, self.clock.ticks);
        // On a new connection even the server may be another, with another clock.
        let corrections = self.corrections();
        let mut own = self
            .prediction
            .take()
            .filter(|_| !is_new)
            .unwrap_or_else(|| Prediction::new(truth.avatar, corrections));
        own.confirm(&self.arena, truth.avatar);
        for _ in 0..self.clock.missed(own.latest().state.tick, is_new) {
            own.play(&self.arena, Command::idle(own.latest().state.facing));
        }
        self.prediction = Some(own);
    }

    fn mind_connection(&mut self) {
        let (silent, is_cut) = (
            self.clock.ticks - self.heard_at,
            self.endpoint.has::<Disconnected>(self.link),
        );
        match self.status {
            Status::Connecting if is_cut || silent > HELD_FOR => {
                self.end(NetError::NoAnswer(self.server))
            }
            Status::Playing if is_cut || silent > SILENCE => self.status = Status::Reconnecting,
            Status::Reconnecting if silent > HELD_FOR => self.end(NetError::Lost(self.server)),
            Status::Reconnecting if is_cut || (self.news.is_some() && silent > 2 * SILENCE) => {
                self.endpoint.world.despawn(self.link);
                (self.news, self.others) = (None, Others::default());
                match dial(&mut self.endpoint, self.server, self.key, self.pass) {
                    Ok(link) => self.link = link,
                    Err(error) => self.end(error),
                }
            }
            _ => {}
        }
    }

    fn play(&mut self, input: &Input) -> Vec<Event> {
        let (Some(own), mut input) = (self.prediction.as_mut(), *input) else {
            return Vec::new();
        };
        input.held = Button::all()
            .filter(|button| input.held.has(*button) || self.owed.has(*button))
            .collect();
        let due = self.clock.due(own.latest().state.tick);
        self.owed = if due == 0 {
            input.held
        } else {
            Buttons::default()
        };
        let mut play = |_| {
            own.play(
                &self.arena,
                Command::new(&input, std::mem::take(&mut self.respawn)),
            )
            .to_vec()
        };
        (0..due).flat_map(&mut play).collect()
    }

    fn end(&mut self, why: NetError) {
        self.status = Status::Ended(why);
        self.hang_up();
    }

    fn hang_up(&mut self) {
        if self.endpoint.has::<Connected>(self.link) {
            self.endpoint
                .world
                .trigger(Disconnect { entity: self.link });
            self.endpoint.world.flush();
            self.endpoint.send();
        }
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.hang_up();
    }
}

/// Opens a socket and starts the handshake.
fn dial(
    endpoint: &mut Endpoint,
    server: SocketAddr,
    key: [u8; 32],
    pass: Pass,
) -> Result<Entity, NetError> {
    let own = match server.ip() {
        IpAddr::V4(ip) => IpAddr::V4(if ip.is_loopback() {
            Ipv4Addr::LOCALHOST
        } else {
            Ipv4Addr::UNSPECIFIED
        }),
        IpAddr::V6(ip) => IpAddr::V6(if ip.is_loopback() {
            Ipv6Addr::LOCALHOST
        } else {
            Ipv6Addr::UNSPECIFIED
        }),
    };
    let own = SocketAddr::new(own, 0);
    check_address(own)?;
    let id = generate_key()
        .into_iter()
        .fold(0, |id: u64, byte| id << 8 | u64::from(byte));
    // A token that expires would shut out a player whose computer's clock is wrong.
    let token = ConnectToken::build(server, 0, id, key)
        .expire_seconds(-1)
        .timeout_seconds(TIMEOUT);
    let token = token.user_data(pass.to_bytes()).generate();
    let netcode = token.and_then(|token| {
        NetcodeClient::new(Authentication::Token(token), NetcodeConfig::default())
    });
    let netcode = netcode.map_err(|error| NetError::Socket(server, error.to_string()))?;
    let entity = endpoint
        .world
        .spawn((netcode, UdpIo::default(), LocalAddr(own)))
        .id();
    endpoint.world.trigger(Connect { entity });
    endpoint.world.flush();
    Ok(entity)
}
