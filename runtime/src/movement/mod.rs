//! How the character moves: one pure, deterministic [`step`] for each tick.
//!
//! All that matters next tick is in [`State`], so a tick can be replayed, rolled back, searched over
//! and run on any thread. A step does these in order:
//!
//! 1. Run the timers, ride the platform under the feet, and come free of any overlap.
//! 2. Take at most one transition. The first that applies wins: a game's own modes, leaving cover,
//!    grapple, jump, dash, cover, slide, climb, wall-run.
//! 3. Update the active mode, which moves the body and may end by itself.
//! 4. Bounce off what that ran into, if asked to.
//!
//! ```
//! use parapet_runtime::glam::{Vec2, Vec3};
//! use parapet_runtime::movement::{Button, Input, State, step};
//! use parapet_runtime::{level::Level, profile::Profile, world::World};
//!
//! let level = Level::from_toml("floor", "[[block]]\nsize = [40, 1, 40]\nat = [0, -1, 0]")?;
//! let profile = Profile::default();
//! let world = World::new(&level, &profile);
//! let mut state = State::new(Vec3::ZERO, 0.0);
//! for _ in 0..60 {
//!     (state, _) = step(&state, &Input::new(Vec2::Y, 0.0, [Button::Sprint]), &profile, &world);
//! }
//! assert_eq!(state.velocity, Vec3::new(0.0, 0.0, -9.0));
//! # Ok::<(), parapet_runtime::FileError>(())
//! ```

mod beside;
mod bounce;
mod climb;
mod collide;
mod cover;
mod custom;
mod dash;
mod event;
mod fall;
mod grapple;
mod ground;
mod input;
mod jump;
mod posture;
mod script;
mod slide;
mod spawn;
mod state;
mod stepper;
mod tick;
mod walk;
mod wall_run;

pub use climb::Climb;
pub use cover::{Cover, Offer, Peek, Route, Side};
pub use custom::{Custom, CustomMode};
pub use dash::Dash;
pub use event::{Event, Events, Probe};
pub use grapple::{Grapple, hook_target};
pub use input::{Button, Buttons, Input};
pub use posture::{Act, Posture};
pub use script::Script;
pub use spawn::default_start;
#[doc(hidden)]
pub use spawn::nearest_floor;
#[doc(hidden)]
pub use spawn::start_near;
pub use state::{Mode, State};
pub use stepper::{Stepper, step};
pub use tick::Tick;
pub use wall_run::WallRun;

/// Ticks a second.
pub const TICK_RATE: u32 = 60;

/// The length of a tick, in seconds.
pub const TICK_SECONDS: f32 = 1.0 / TICK_RATE as f32;

/// The seconds of play after so many ticks.
pub fn seconds_at(tick: u64) -> f64 {
    tick as f64 / f64::from(TICK_RATE)
}
