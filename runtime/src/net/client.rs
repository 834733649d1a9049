//! A player's end: it sends input, plays ahead, and comes back if the line drops.

use std::net::SocketAddr;

use super::arena::Avatar;
use super::clock::Clock;
use super::command::Command;
use super::remote::RemotePlayers;
use super::transport::{Caller, Key};
use super::wire::{
    AuthoritativeState, INPUT_WINDOW, InputMessage, JoinRequest, RECONNECT_WINDOW, Refusal,
    ServerMessage, encode,
};
use super::{Arena, Conditions, NetError, PlayerId, Traffic};
use crate::course::Course;
use crate::movement::{Buttons, Event, Input, Posture, State, TICK_RATE, TICK_SECONDS};
use crate::prediction::Prediction;

/// A server's reason for a refusal is cut to this many characters.
const LONGEST_REASON: usize = 300;
/// After this many ticks without an update, the status is [`Status::Reconnecting`].
const WARN_AFTER: u64 = TICK_RATE as u64;
/// After this many, the client dials again.
const REDIAL_AFTER: u64 = 2 * WARN_AFTER;

/// Plays on a [`Server`](super::Server). Call [`Client::tick`] at [`TICK_RATE`]. Dropping it says
/// goodbye.
pub struct Client {
    pub(super) caller: Caller,
    pub(super) arena: Arena,
    status: Status,
    id: Option<PlayerId>,
    clock: Clock,
    pub(super) prediction: Option<Prediction<Avatar, Command>>,
    others: RemotePlayers,
    /// `None` until the first update on this connection.
    latest_update: Option<Update>,
    /// The tick of the client's own clock at which an update last came.
    updated_at: u64,
    /// Buttons that were down on a tick that was skipped, and that the next one must see.
    skipped_buttons: Buttons,
    wants_respawn: bool,
}

/// What is kept of an [`AuthoritativeState`].
#[derive(Clone, Copy)]
struct Update {
    server_tick: u64,
    next_input_tick: u64,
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
        Self::connect_with(server, JoinRequest::new(&arena), arena, secret)
    }

    pub(super) fn connect_with(
        server: SocketAddr,
        request: JoinRequest,
        arena: Arena,
        secret: &str,
    ) -> Result<Self, NetError> {
        Ok(Self {
            caller: Caller::dial(server, Key::new(secret), encode(&request))?,
            arena,
            status: Status::Connecting,
            id: None,
            clock: Clock::default(),
            prediction: None,
            others: RemotePlayers::default(),
            latest_update: None,
            updated_at: 0,
            skipped_buttons: Buttons::default(),
            wants_respawn: false,
        })
    }

    /// Reads what has arrived, plays a tick with this input and sends it. Ticks that a rollback
    /// replays give no events.
    pub fn tick(&mut self, input: &Input) -> Vec<Event> {
        if matches!(self.status, Status::Ended(_)) {
            return Vec::new();
        }
        self.clock.advance();
        self.receive();
        self.check_connection();
        let events = self.predict(*input);
        self.send_input();
        events
    }

    /// Asks, with the next tick's input, to return to the last checkpoint.
    pub fn respawn(&mut self) {
        self.wants_respawn = true;
    }

    /// How it stands with its server.
    pub fn status(&self) -> &Status {
        &self.status
    }

    /// What the server and the other clients know this player by, once it has been let in.
    pub fn id(&self) -> Option<PlayerId> {
        self.id
    }

    /// The character as predicted, once the server has let it in.
    pub fn state(&self) -> Option<&State> {
        Some(&self.prediction.as_ref()?.latest().state)
    }

    /// The character as the server last told it, about a round trip ago.
    pub fn confirmed(&self) -> Option<&State> {
        Some(&self.prediction.as_ref()?.confirmed().state)
    }

    /// Its predicted run through the level's checkpoints.
    pub fn course(&self) -> Option<Course> {
        let avatar = self.prediction.as_ref()?.latest();
        Some(self.arena.course.at(avatar.progress))
    }

    /// How often the server's state has differed from the prediction.
    pub fn corrections(&self) -> u32 {
        self.prediction.as_ref().map_or(0, Prediction::corrections)
    }

    /// The other players as they are to be drawn, `share` of a tick after the latest one.
    pub fn others(&self, share: f32) -> impl Iterator<Item = (PlayerId, Posture)> {
        self.others
            .postures(self.clock.steady_server_tick() + f64::from(share))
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

    fn receive(&mut self) {
        let mut newest: Option<Box<AuthoritativeState>> = None;
        for message in self.caller.receive() {
            match postcard::from_bytes(&message) {
                Ok(ServerMessage::Refusal(Refusal(reason))) => {
                    let printable = reason.chars().filter(|letter| !letter.is_control());
                    self.end(NetError::Refused(printable.take(LONGEST_REASON).collect()));
                    return;
                }
                Ok(ServerMessage::State(state)) => {
                    let is_newest = newest
                        .as_ref()
                        .is_none_or(|newest| newest.server_tick <= state.server_tick);
                    if is_newest && state.avatar.is_plausible() {
                        newest = Some(state);
                    }
                }
                Ok(ServerMessage::Snapshots(batch)) => self.others.receive(&batch),
                Err(_) => {}
            }
        }
        if let Some(state) = newest
            && self
                .latest_update
                .is_none_or(|last| last.server_tick < state.server_tick)
        {
            self.reconcile(&state);
        }
    }

    /// Makes the prediction follow from what the server says.
    fn reconcile(&mut self, message: &AuthoritativeState) {
        let is_new_connection = self.latest_update.is_none();
        self.latest_update = Some(Update {
            server_tick: message.server_tick,
            next_input_tick: message.next_input_tick,
        });
        self.clock.measure(message);
        self.updated_at = self.clock.ticks;
        self.status = Status::Playing;
        self.id = Some(message.player);

        let mut avatar = message.avatar;
        self.arena.stepper.resolve(&mut avatar.state);
        let play = |avatar: &Avatar, command: &Command| self.arena.play(avatar, command);
        let prediction = self
            .prediction
            .get_or_insert_with(|| Prediction::new(avatar));
        if is_new_connection {
            // Even the server may be another one, with another clock.
            prediction.restart(avatar);
        } else {
            prediction.reconcile(avatar, play);
        }
        let tick = prediction.latest().state.tick;
        for _ in 0..self.clock.ticks_missed(tick, is_new_connection) {
            prediction.predict(Command::idle(prediction.latest().state.facing), play);
        }
    }

    /// Acts on silence from the server: warns, dials again, or gives up.
    fn check_connection(&mut self) {
        let silence = self.clock.ticks - self.updated_at;
        let has_timed_out = self.caller.has_timed_out();
        // A connection that has just been dialled gets until it times out.
        let has_gone_quiet = self.latest_update.is_some() && silence > REDIAL_AFTER;
        let server = self.caller.server();
        match self.status {
            Status::Connecting if has_timed_out || silence > RECONNECT_WINDOW => {
                self.end(NetError::NoAnswer(server));
            }
            Status::Playing if has_timed_out || silence > WARN_AFTER => {
                self.status = Status::Reconnecting;
            }
            Status::Reconnecting if silence > RECONNECT_WINDOW => self.end(NetError::Lost(server)),
            Status::Reconnecting if has_timed_out || has_gone_quiet => self.redial(),
            _ => {}
        }
    }

    fn redial(&mut self) {
        self.latest_update = None;
        self.others = RemotePlayers::default();
        if let Err(error) = self.caller.redial() {
            self.end(error);
        }
    }

    /// Plays the ticks that are due with this input.
    fn predict(&mut self, mut input: Input) -> Vec<Event> {
        let mut events = Vec::new();
        let Some(prediction) = &mut self.prediction else {
            return events;
        };
        for button in std::mem::take(&mut self.skipped_buttons).iter() {
            input.held.set(button, true);
        }
        let due = self.clock.ticks_due(prediction.latest().state.tick);
        if due == 0 {
            self.skipped_buttons = input.held;
        }
        for _ in 0..due {
            let command = Command::new(&input, std::mem::take(&mut self.wants_respawn));
            let play = |avatar: &Avatar, command: &Command| self.arena.play(avatar, command);
            if let Some(played) = prediction.predict(command, play) {
                events.extend_from_slice(&played);
            }
        }
        events
    }

    /// Sends all the input that the server is not known to have, so a lost packet costs nothing.
    fn send_input(&mut self) {
        let mut message = InputMessage {
            stamp: self.clock.ticks,
            ..InputMessage::default()
        };
        if let Some(prediction) = &self.prediction
            && let Some(update) = self.latest_update
        {
            let (first_tick, commands) = prediction.inputs_from(update.next_input_tick);
            message.first_tick = first_tick;
            message.commands = commands.take(INPUT_WINDOW).copied().collect();
        }
        self.caller.post(&encode(&message));
        self.caller.flush();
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
