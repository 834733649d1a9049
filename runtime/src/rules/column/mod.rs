//! The rules for one column of a wall: one place along it, at all its heights.
//!
//! 1. `site` gathers the triangles around the wall, once, in its plane's frame.
//! 2. `elevation` projects what is within the set-back onto the plane. That gives heights and
//!    widths.
//! 3. `room` slides a ball up and down vertical lines beside the wall. That gives floors and
//!    headroom. `floors` and `stance` use it to find where the body stands.
//! 4. `cover`, `ledge` and `run` judge a column by those.
//!
//! `bins`, `boxes`, `gaps`, `layers` and `pockets` are data structures for those steps.
//!
//! ```text
//!   from above:    ====================|=========  the wall       x is "along"
//!                                   a column                      z is "depth"
//!                                      o  radius + gap
//!                                      o           the vertical lines that are tried
//!                                      o  radius + set-back       for the body's axis
//! ```
//!
//! A `Vec2` that is called a place holds the x and z of a vertical line. Lengths are in metres.

mod bins;
mod boxes;
mod cover;
mod elevation;
mod floors;
mod gaps;
mod layers;
mod ledge;
mod pockets;
mod room;
mod run;
mod site;
mod stance;

pub use cover::CoverClass;
pub(super) use ledge::Climb;
pub(super) use site::Site;

use super::{Polygon, Refusal, Span, Spans, WallPlane};
