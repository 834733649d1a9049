//! Cover and parkour movement for games, and the surface rules behind it.
//!
//! The layers, each of which uses only those before it:
//!
//! | Module | Holds |
//! |---|---|
//! | [`profile`] | The character's numbers |
//! | [`level`] | A level as plain data, from glTF or a level file |
//! | [`world`] | Its collision geometry |
//! | [`rules`] | Whether a point is cover, a runnable wall or a ledge, and why |
//! | [`movement`] | One pure step for each tick |
//! | [`tactics`] | Cover, paths and a follower for a game's AI |
//! | [`camera`] | A first- or third-person view of the character |
//! | [`course`] | Checkpoints in order, and the finish |
//! | [`prediction`] | Playing ahead of a server and rolling back, over any transport |
//! | `plugin` | All of that in a Bevy game with avian3d. A default feature |
//! | `net` | A server, and clients that predict and roll back. A feature |
//! | [`prelude`] | What most games need of these |
//!
//! Lengths are in metres with Y up, times in seconds and angles in degrees. The body is always an
//! upright capsule, gravity always points down, and characters don't collide with each other.
//!
//! What is hidden from these pages serves the Parapet editor, and may change in any release.

// Lets the tests include an example's file, which names the crate as a game does.
#[cfg(test)]
extern crate self as parapet_runtime;

pub mod camera;
pub mod course;
mod file;
pub mod level;
#[doc(hidden)]
pub mod math;
pub mod movement;
#[cfg(feature = "net-core")]
pub mod net;
#[cfg(feature = "plugin")]
pub mod plugin;
pub mod prediction;
pub mod prelude;
pub mod profile;
pub mod rules;
pub mod tactics;
#[cfg(test)]
mod testing;
pub mod world;

pub use file::FileError;
#[doc(hidden)]
pub use file::{printable, read_text};
pub use glam;
