//! The bars along the top and the bottom of the window.

mod menus;
pub(super) mod status;
mod tints;
pub(super) mod toolbar;
