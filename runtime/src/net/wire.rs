//! What is sent, and the timings that both ends go by.

use std::ops::Range;

use bevy::app::App;
use lightyear::netcode::USER_DATA_BYTES;
use lightyear::prelude::{
    AppChannelExt, AppMessageExt, ChannelMode, ChannelSettings, NetworkDirection,
};
use serde::{Deserialize, Serialize};

use super::PlayerId;
use super::arena::{Arena, Avatar};
use super::command::Command;
use super::others::Glimpse;
use crate::movement::TICK_RATE;

/// Goes up with any change to these messages, or to what a step does.
pub(super) const VERSION: u32 = 1;
/// The server waits this many ticks for late input before it plays the character with none.
pub(super) const PATIENCE: u64 = TICK_RATE as u64 / 2;
/// The most ticks of input that a message holds, and that the server keeps for a player.
pub(super) const WINDOW: usize = 2 * TICK_RATE as usize;
/// Each client gets news once in this many ticks.
pub(super) const NEWS_EVERY: u64 = 3;
/// The most players that surely fit one packet.
pub(super) const CROWD: usize = 26;
/// A connection ends after this many seconds of silence.
pub(super) const TIMEOUT: i32 = 5;
/// A player who drops has this many ticks to come back to the same character.
pub(super) const HELD_FOR: u64 = 30 * TICK_RATE as u64;

/// What a client shows at the door, inside its encrypted token. The version stays first in every version.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Pass {
    pub version: u32,
    pub level: [u8; 32],
    pub profile: [u8; 32],
    /// Random, and the same when it comes back.
    pub ticket: [u8; 32],
}

/// Why a client may not play. It stays the first message in every version, so that any client can read it.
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

/// Nothing is sent reliably, since each message makes the one before it needless.
pub(super) struct Channel;

pub(super) fn register(app: &mut App) {
    let settings = ChannelSettings {
        mode: ChannelMode::UnorderedUnreliable,
        ..ChannelSettings::default()
    };
    app.add_channel::<Channel>(settings)
        .add_direction(NetworkDirection::Bidirectional);
    app.register_message::<Refusal>()
        .add_direction(NetworkDirection::ServerToClient);
    app.register_message::<Orders>()
        .add_direction(NetworkDirection::ClientToServer);
    app.register_message::<Truth>()
        .add_direction(NetworkDirection::ServerToClient);
    app.register_message::<Crowd>()
        .add_direction(NetworkDirection::ServerToClient);
}

/// The key that tokens are encrypted with.
pub(super) fn key_of(secret: &str) -> [u8; 32] {
    blake3::derive_key("Parapet connection key", secret.as_bytes())
}

impl Pass {
    pub fn new(arena: &Arena) -> Self {
        let ticket = lightyear::netcode::generate_key();
        Self {
            version: VERSION,
            level: arena.level_hash,
            profile: arena.profile_hash,
            ticket,
        }
    }

    pub fn to_bytes(self) -> [u8; USER_DATA_BYTES] {
        let mut bytes = [0; USER_DATA_BYTES];
        // It always fits, and zeros would be refused as version 0.
        let _ = postcard::to_slice(&self, &mut bytes);
        bytes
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
