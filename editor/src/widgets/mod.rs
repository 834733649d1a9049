//! What the editor's panels and the player's menus are both made of.

mod arithmetic;
pub(crate) mod fields;
pub(crate) mod lists;
pub(crate) mod mark;
pub(crate) mod preferences;
pub(crate) mod swatch;
pub(crate) mod theme;
pub(crate) mod window;
