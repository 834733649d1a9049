//! How the character moves: one pure, deterministic [`step`] for each tick.
//!
//! All that matters next tick is in [`State`], so a tick can be replayed, rolled back, searched
//! over and run on any thread. A step does these in order:
//!
//! 1. Run the timers, ride the platform under the feet, and push the capsule out of any overlap.
//! 2. Take at most one transition. The first that applies wins: a game's own modes, leaving cover,
//!    jump pad, grapple, jump, dash, cover, slide, hurdle, zipline, ladder, hang, climb, wall-run.
//! 3. Update the active mode, which moves the capsule and may end by itself.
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
//! let sprint = Input::new(Vec2::Y, 0.0, [Button::Sprint]);
//! let mut state = State::new(Vec3::ZERO, 0.0);
//! for _ in 0..60 {
//!     (state, _) = step(&state, &sprint, &profile, &world);
//! }
//! assert_eq!(state.velocity, Vec3::new(0.0, 0.0, -9.0));
//! # Ok::<(), parapet_runtime::FileError>(())
//! ```

mod button;
mod collide;
mod depenetrate;
mod event;
mod ground;
mod input;
mod modes;
mod posture;
mod script;
mod spawn;
mod state;
mod stepper;
mod tick;

pub use button::{Button, Buttons};
pub use event::{Event, Events, Probe};
pub use input::Input;
// All that is public there, so that a new mode needs no line here.
pub use modes::*;
pub use posture::Posture;
pub use script::Script;
pub use spawn::default_start;
#[doc(hidden)]
pub use spawn::{nearest_floor, start_near};
pub use state::State;
pub use stepper::{Stepper, step};
pub use tick::Tick;

/// Ticks a second.
pub const TICK_RATE: u32 = 60;

/// The length of a tick, in seconds.
pub const TICK_SECONDS: f32 = 1.0 / TICK_RATE as f32;

/// The seconds of play after so many ticks.
pub fn seconds_at(tick: u64) -> f64 {
    tick as f64 / f64::from(TICK_RATE)
}
