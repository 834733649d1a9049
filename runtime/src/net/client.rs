//! A player's end: it sends input, plays ahead, and comes back if the line drops.

use std::net::SocketAddr;

use super::clock::Clock;
use super::command::Command;
use super::others::Others;
use super::prediction::Prediction;
use super::transport::{Caller, Key};
use super::wire::{HELD_FOR, News, Orders, Pass, Refusal, Truth, encode};
use super::{Arena, Conditions, NetError, PlayerId, Traffic};
use crate::course::Course;
use crate::movement::{Button, Buttons, Event, Input, Posture, State, TICK_RATE, TICK_SECONDS};

/// A server's reason for a refusal is cut to this many characters.
const LONGEST_REASON: usize = 300;
/// After this many ticks without news, the player is told. After twice as many, the client dials again.
const SILENCE: u64 = TICK_RATE as u64;

/// Plays on a [`Server`](super::Server). Call [`Client::tick`] at [`TICK_RATE`]. Dropping it says goodbye.
pub struct Client {
    pub(super) caller: Caller,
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
        Ok(Self {
            caller: Caller::dial(server, Key::new(secret), encode(&pass))?,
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
        self.listen();
        self.mind_connection();
        let events = self.play(input);
        let unsent = self
            .prediction
            .as_ref()
            .zip(self.news)
            .map(|(own, (_, wanted))| own.commands_from(wanted));
        let (first, commands) = unsent.unwrap_or_default();
        self.caller.post(&encode(&Orders {
            stamp: self.clock.ticks,
            first,
            commands,
        }));
        self.caller.flush();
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
        self.clock.round_trip as f32 * TICK_SECONDS * 1e3
    }

    /// How much has been sent and received.
    #[doc(hidden)]
    pub fn traffic(&self) -> Traffic {
        self.caller.line.traffic
    }

    /// Makes the line worse than it is.
    pub fn set_conditions(&mut self, conditions: Conditions) {
        self.caller.line.conditions = conditions;
    }

    fn listen(&mut self) {
        let mut truths = Vec::new();
        for message in self.caller.receive() {
            match postcard::from_bytes(&message) {
                Ok(News::Refusal(Refusal(reason))) => {
                    let printable = reason.chars().filter(|letter| !letter.is_control());
                    return self.end(NetError::Refused(printable.take(LONGEST_REASON).collect()));
                }
                Ok(News::Truth(truth)) if truth.avatar.is_plausible() => truths.push(truth),
                Ok(News::Crowd(crowd)) => self.others.hear(&crowd),
                Ok(News::Truth(_)) | Err(_) => {}
            }
        }
        if let Some(latest) = truths.into_iter().max_by_key(|truth| truth.now)
            && self.news.is_none_or(|(now, _)| now < latest.now)
        {
            self.reconcile(&latest);
        }
    }

    /// Makes the prediction follow from what the server says.
    fn reconcile(&mut self, truth: &Truth) {
        self.clock.hear(truth);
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
        let silent = self.clock.ticks - self.heard_at;
        let is_cut = self.caller.has_timed_out();
        let server = self.caller.server();
        match self.status {
            Status::Connecting if is_cut || silent > HELD_FOR => {
                self.end(NetError::NoAnswer(server))
            }
            Status::Playing if is_cut || silent > SILENCE => self.status = Status::Reconnecting,
            Status::Reconnecting if silent > HELD_FOR => self.end(NetError::Lost(server)),
            Status::Reconnecting if is_cut || (self.news.is_some() && silent > 2 * SILENCE) => {
                self.news = None;
                self.others = Others::default();
                if let Err(error) = self.caller.redial() {
                    self.end(error);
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
        self.caller.hang_up();
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.caller.hang_up();
    }
}
