//! The runtime through its public API, on scenes that are built here.

mod abilities;
mod camera;
mod course;
mod cover;
mod export;
mod faults;
mod formats;
mod grapple;
mod ground;
mod hang;
mod hurdle;
mod jump_pad;
mod knockback;
mod ladder;
mod packed;
mod paint;
#[cfg(feature = "plugin")]
mod plugin;
mod prediction;
mod remarks;
mod rules;
mod scene;
mod slopes;
mod soak;
mod spawn;
mod steering;
mod wall_run;
mod zipline;
