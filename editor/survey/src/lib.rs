//! Whole-level analysis for the Parapet editor. It is not part of the stable API, and may change in any release.
//!
//! | Module | Finds |
//! |---|---|
//! | `tints` | Which parts of which surfaces are cover, runnable walls and ledges |
//! | `routes` | Where the character gets, and how |
//! | `verify` | Whether it can do what is tinted |
//! | `exposure`, `reached` | What threats see, and which tints a player gets to |
//! | `problems`, `export` | What is wrong with a level, and what a game's AI needs of it |

#![doc(hidden)]

mod export;
mod exposure;
mod fan;
mod lookup;
pub mod problems;
mod reached;
pub mod routes;
mod tints;
pub mod verify;
mod wash;
mod watch;

pub use exposure::FAR_FROM_COVER;
pub use tints::{Class, Reading, Survey, Tile, TileKey, Tint, TintMesh, Totals, Update};
pub use wash::{Shade, Wash};
pub use watch::Watch;
