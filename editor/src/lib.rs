//! x
mod cli;
pub use cli::run;
