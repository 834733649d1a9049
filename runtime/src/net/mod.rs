//! Multiplayer: a [`Server`] that is the authority, and a [`Client`] that predicts and rolls back.
//!
//! A client sends only its input, quantized, and plays with those same values. Both ends run the
//! same pure step, so they agree bit for bit unless input is lost for long or their worlds differ.
//! Then the client takes the server's state and replays its input since. For that part alone, with
//! a transport of your own, see [`prediction`](crate::prediction).
//!
//! Characters don't collide, so each has a clock of its own. The server waits up to half a second
//! for late input instead of guessing it, and never lets a character get ahead of its own clock.
//!
//! Messages go over UDP, encrypted. A rollback reruns none of a game's systems, and a game's clock
//! is left alone.
//!
//! ```
//! use parapet_runtime::net::{Arena, Client, Server, Status};
//! use parapet_runtime::{level::Level, movement::Input, profile::Profile};
//!
//! let arena = Arena::new(&Level::sample()?, Profile::default())?;
//! let mut server = Server::bind("127.0.0.1:0".parse()?, arena.clone(), "secret")?;
//! let mut client = Client::connect(server.address(), arena, "secret")?;
//! while client.status() == &Status::Connecting {
//!     client.tick(&Input::default());
//!     server.tick();
//! }
//! assert_eq!(client.status(), &Status::Playing);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! In a Bevy game, add `NetPlugin` and put `Networked` on the player's entity. The feature
//! `net-core` is this module without those, and without Bevy.
//!
//! A game's own modes are predicted too, if both ends give them to [`Arena::with_stepper`]. Its
//! colliders and dynamic bodies are not networked, and a level's props stand still.

mod arena;
mod bot;
mod client;
mod clock;
mod command;
#[cfg(feature = "net")]
mod plugin;
mod remote;
mod seat;
mod server;
mod snapshot;
#[cfg(test)]
mod tests;
mod transport;
mod wire;

pub use arena::Arena;
#[doc(hidden)]
pub use bot::Bot;
pub use client::{Client, Status};
#[cfg(feature = "net")]
pub use plugin::{NetPlugin, Networked, RemotePlayer};
pub use server::{Notice, Server};
pub use transport::Conditions;
#[doc(hidden)]
pub use transport::Traffic;

/// The most players that one server has.
pub const MAX_PLAYERS: usize = 64;

/// Names a player on one server, for as long as it is there.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize,
)]
pub struct PlayerId(u32);

impl std::fmt::Display for PlayerId {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Player {}", self.0)
    }
}

/// Why a game could not be hosted or joined, or has ended.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NetError {
    /// There is nowhere for players to begin.
    #[error("the level has no start, and no floor with room for the character")]
    NoStart,
    /// A socket could not be opened.
    #[error("can't use the address {0}: {1}")]
    Socket(std::net::SocketAddr, String),
    /// Nothing answered. A server keeps silent to a client with the wrong secret.
    #[error("no answer from {0}: no server is there, or its secret is another")]
    NoAnswer(std::net::SocketAddr),
    /// The server gave this reason.
    #[error("can't join: {0}")]
    Refused(String),
    /// The server fell silent, and did not come back.
    #[error("the connection to {0} was lost")]
    Lost(std::net::SocketAddr),
}
