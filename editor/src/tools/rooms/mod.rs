//! Drawing rooms and shapes with points, and changing their points afterwards.
//!
//! All of it happens in plan: a `Vec2` here is the world's x and z, at the height of one floor.

mod aim;
mod draft;
mod drag;
mod joins;
mod mouths;
mod outline;
mod outline_tools;
mod plotting;
mod points;
mod site;
mod sizes;
#[cfg(test)]
mod tests;
mod typing;

pub(crate) use drag::TOOL as ROOM;
pub(super) use joins::{joined_length, joined_offset, paint_joints};
pub(crate) use outline_tools::{ANY_PLAN, CORRIDOR, PRISM, WALL, take_up_outline_tool};
pub(super) use points::with_point_handles;
pub(super) use site::{is_eye_in_selection, storey_heights};
