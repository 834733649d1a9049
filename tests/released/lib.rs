//! The examples as they were released, byte for byte. If one stops compiling, a change has broken
//! the released API: mend that, with a deprecated alias if need be, and never these files.

#[rustfmt::skip]
mod custom_panel;
#[rustfmt::skip]
mod game;
#[rustfmt::skip]
mod glide;
