//! What is sent, and the timings that both ends go by.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::PlayerId;
use super::arena::{Arena, Avatar};
use super::command::Command;
use super::others::Glimpse;
use crate::movement::TICK_RATE;

/// Goes up with any change to these messages, or to what a step does.
pub(super) const VERSION: u32 = 2;
/// The server waits this many ticks for late input before it plays the character with none.
pub(super) const PATIENCE: u64 = TICK_RATE as u64 / 2;
/// The most ticks of input that a message holds, and that the server keeps for a player.
pub(super) const WINDOW: usize = 2 * TICK_RATE as usize;
/// Each client gets news once in this many ticks.
pub(super) const NEWS_EVERY: u64 = 3;
/// The most players that surely fit one packet.
pub(super) const CROWD: usize = 26;
/// A player who drops has this many ticks to come back to the same character.
pub(super) const HELD_FOR: u64 = 30 * TICK_RATE as u64;

/// What a client shows at the door, inside its encrypted hello. The version stays first in every version.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Pass {
    pub version: u32,
    pub level: [u8; 32],
    pub profile: [u8; 32],
    /// Random, and the same when it comes back.
    pub ticket: [u8; 32],
}

/// What a server sends. Nothing is sent reliably, since each message makes the one before it needless.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) enum News {
    /// It stays the first in every version, so that any client can read it.
    Refusal(Refusal),
    Truth(Box<Truth>),
    Crowd(Crowd),
}

/// Why a client may not play.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Refusal(pub String);

/// All input that the server is not known to have. It names no character: a connection has only its own.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Orders {
    /// The client's own clock, to measure the round trip.
    pub stamp: u64,
    /// The tick of the first command.
    pub first: u64,
    pub commands: Vec<Command>,
}

/// The truth about a client's own character.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Truth {
    /// The server's tick.
    pub now: u64,
    /// The latest stamp, plus the ticks since it came.
    pub echo: u64,
    /// The first tick for which the server lacks a command.
    pub wanted: u64,
    pub avatar: Avatar,
}

/// The other players whose ids are in a range.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Crowd {
    pub now: u64,
    pub ids: Range<PlayerId>,
    pub players: Vec<Glimpse>,
}

pub(super) fn encode(message: &impl Serialize) -> Vec<u8> {
    // Only a sequence of unknown length could fail, and no message has one.
    postcard::to_allocvec(message).unwrap_or_default()
}

impl Pass {
    pub fn new(arena: &Arena) -> Self {
        Self {
            version: VERSION,
            level: arena.level_hash,
            profile: arena.profile_hash,
            ticket: rand::random(),
        }
    }

    /// The pass in some bytes, if it is good for this arena.
    pub fn check(bytes: &[u8], arena: &Arena) -> Result<Self, Refusal> {
        let refuse = |reason: &str| Err(Refusal(reason.into()));
        let version = postcard::from_bytes::<u32>(bytes).unwrap_or_default();
        match postcard::from_bytes::<Self>(bytes)
            .ok()
            .filter(|_| version == VERSION)
        {
            None => refuse(&format!(
                "the server speaks protocol version {VERSION}, and the client {version}"
            )),
            Some(pass) if pass.level != arena.level_hash => {
                refuse("the server has a different level, or another scale")
            }
            Some(pass) if pass.profile != arena.profile_hash => {
                refuse("the server has a different profile")
            }
            Some(pass) => Ok(pass),
        }
    }
}
