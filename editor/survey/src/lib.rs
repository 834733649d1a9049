//! Whole-level analysis for the Parapet editor. It is not part of the stable API, and may change in
//! any release.
//!
//! | Module | Holds |
//! |---|---|
//! | `classes` | The declaration of each surface class, which all the others read |
//! | `tints` | Which parts of which surfaces have each class |
//! | `moves` | The declaration of each move that is promised by a drawing or a glyph |
//! | `routes` | Where the character gets, and how |
//! | `verify` | Whether it can do what is tinted |
//! | `exposure`, `reached` | What threats see, and which tints a player gets to |
//! | `tactics`, `skirmish` | Baked tactics with the sight and timing views, and bots that fight by them |
//! | `problems`, `export` | What is wrong with a level, and what a game's AI needs of it |

#![doc(hidden)]

mod classes;
mod cover_marks;
mod cover_segments;
mod export;
mod exposure;
mod fan;
mod floor_overlay;
mod monitor;
pub mod moves;
pub mod problems;
mod raycast;
mod reached;
mod rounded;
pub mod routes;
pub mod skirmish;
mod slices;
mod spatial_grid;
pub mod tactics;
mod tints;
pub mod verify;

pub use classes::{
    Class, ClassSpec, Explanation, Look, Overlay, OverlaySpec, Pattern, Total, Totals, json_key,
};
pub use cover_marks::{CoverMark, CoverOffer};
pub use exposure::FAR_FROM_COVER;
pub use floor_overlay::{FloorOverlay, Seen, Shade};
pub use monitor::ProgressMonitor;
pub use tints::{Footholds, Reading, Survey, Tile, TileKey, Tint, TintMesh, Update};
