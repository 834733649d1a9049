//! The rules for one column of a wall: one place along it, at all its heights.
//!
//! 1. `site` gathers the triangles around the wall, once, in its plane's frame.
//! 2. `elevation` flattens what is within the set-back onto the plane. That gives heights and widths.
//! 3. `room` slides a ball up and down vertical lines beside the wall. That gives floors and headroom.
//! 4. `cover`, `ledge` and `run` judge a column by those.

mod bins;
mod boxes;
mod cover;
mod elevation;
mod floors;
mod ledge;
mod room;
mod run;
mod site;
mod stance;

pub use cover::CoverClass;
pub(super) use ledge::Climb;
pub(super) use site::Site;

use super::{Polygon, Refusal, Span, Spans, WallPlane};
