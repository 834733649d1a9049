//! Cover and parkour movement for games, and the surface rules behind it.

mod file;
pub mod level;
mod math;
pub mod movement;
pub mod profile;
pub mod rules;
mod table;
#[cfg(test)]
mod testing;
pub mod world;

pub use file::{FileError, read_text};
pub use glam;
