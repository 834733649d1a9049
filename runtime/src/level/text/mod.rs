//! The `.level.toml` format.

mod read;
mod remarks;
mod values;
mod write;

const VERSION: u32 = 1;
