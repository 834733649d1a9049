//! What is sent, and the timings that both ends go by.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::PlayerId;
use super::arena::{Arena, Avatar};
use super::command::Command;
use super::snapshot::RemoteSnapshot;
use crate::movement::{Stepper, TICK_RATE};

/// Goes up with any change to these messages, to the buttons, or to what a step does.
pub(super) const VERSION: u32 = 5;
/// The server waits this many ticks for late input before it plays the character with none.
pub(super) const MAX_INPUT_DELAY: u64 = TICK_RATE as u64 / 2;
/// The most ticks of input that a message holds, and that the server keeps for a player.
pub(super) const INPUT_WINDOW: usize = 2 * TICK_RATE as usize;
/// Each client gets an update once in this many ticks.
pub(super) const UPDATE_INTERVAL: u64 = 3;
/// The most snapshots that surely fit one packet.
pub(super) const SNAPSHOTS_PER_PACKET: usize = 24;
/// A player who drops has this many ticks to come back to the same character.
pub(super) const RECONNECT_WINDOW: u64 = 30 * TICK_RATE as u64;

/// What a client sends inside its encrypted hello.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct JoinRequest {
    /// It stays the first in every version, so that any server can read it.
    pub version: u32,
    /// This and the next two are fingerprints.
    pub level: [u8; 32],
    pub profile: [u8; 32],
    pub modes: [u8; 32],
    /// Random, and the same when the client comes back.
    pub ticket: [u8; 32],
}

/// What a server sends. Nothing is sent reliably, since each message makes the last one needless.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) enum ServerMessage {
    /// It stays the first in every version, so that any client can read it.
    Refusal(Refusal),
    State(Box<AuthoritativeState>),
    Snapshots(SnapshotBatch),
}

/// Why a client may not play.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Refusal(pub String);

/// What a client sends: all input that the server is not known to have. It names no character,
/// since a connection has only its own.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct InputMessage {
    /// The client's own clock, to measure the round trip.
    pub stamp: u64,
    /// The tick of the first command.
    pub first_tick: u64,
    pub commands: Vec<Command>,
}

/// A client's own character, as the server has it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct AuthoritativeState {
    pub player: PlayerId,
    pub server_tick: u64,
    /// The client's latest stamp, plus the ticks since it came.
    pub echo: u64,
    /// The first tick for which the server lacks a command.
    pub next_input_tick: u64,
    pub avatar: Avatar,
}

/// All the other players whose ids are in a range.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct SnapshotBatch {
    pub server_tick: u64,
    pub ids: Range<PlayerId>,
    pub players: Vec<RemoteSnapshot>,
}

pub(super) fn encode(message: &impl Serialize) -> Vec<u8> {
    // Only a sequence of unknown length could fail, and no message has one.
    postcard::to_allocvec(message).unwrap_or_default()
}

impl JoinRequest {
    pub fn new(arena: &Arena) -> Self {
        Self {
            version: VERSION,
            level: arena.level_fingerprint,
            profile: arena.profile_fingerprint,
            modes: modes_fingerprint(&arena.stepper),
            ticket: rand::random(),
        }
    }

    /// The request in some bytes, if it is good for this arena.
    pub fn check(bytes: &[u8], arena: &Arena) -> Result<Self, Refusal> {
        let version = postcard::from_bytes::<u32>(bytes).unwrap_or_default();
        let reason = match postcard::from_bytes::<Self>(bytes) {
            Ok(request) if version == VERSION => match request.mismatch(arena) {
                Some(reason) => reason,
                None => return Ok(request),
            },
            _ => format!("the server speaks protocol version {VERSION}, and the client {version}"),
        };
        Err(Refusal(reason))
    }

    fn mismatch(&self, arena: &Arena) -> Option<String> {
        if self.level != arena.level_fingerprint {
            return Some("the server has a different level, or another scale".into());
        }
        if self.profile != arena.profile_fingerprint {
            return Some("the server has a different profile".into());
        }
        if self.modes != modes_fingerprint(&arena.stepper) {
            let names = arena.stepper.mode_names();
            let own = if names.is_empty() {
                "only the built-in ones".into()
            } else {
                format!("the built-in ones and {}", names.join(", "))
            };
            return Some(format!("the server has different movement modes: {own}"));
        }
        None
    }
}

/// The order counts, since it decides which of two modes starts.
fn modes_fingerprint(stepper: &Stepper) -> [u8; 32] {
    blake3::hash(&encode(&stepper.mode_names())).into()
}
