//! The movement modes: what each is called, when it starts, and what updates it.
//!
//! To add one, write its file here, with a `try_start` and an `update`, and give the profile its
//! numbers. Then add a variant to [`Mode`]. The compiler asks for the rest, all of it in this file,
//! except for one thing: name its `try_start` in `transition`, under the modes that it starts from.
//!
//! `jump`, `bounce` and `wall_probe` are not modes, but what several modes share.

mod bounce;
mod climb;
mod cover;
mod custom;
mod dash;
mod fall;
mod grapple;
mod info;
mod jump;
mod slide;
mod walk;
mod wall_probe;
mod wall_run;

use std::borrow::Cow;

pub use climb::Climb;
pub use cover::{Cover, Offer, Peek, Route, Side};
pub(super) use custom::CustomModes;
pub use custom::{Custom, CustomMode};
pub use dash::Dash;
use glam::Vec3;
pub use grapple::{Grapple, hook_target};
#[doc(hidden)]
pub use info::{ModeInfo, ModeSound};
use serde::{Deserialize, Serialize};
pub(super) use wall_run::LastWall;
pub use wall_run::WallRun;

use super::{Event, State, Tick};
use crate::rules::CoverClass;

/// What a character is doing. Exactly one mode is active.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[expect(
    clippy::large_enum_variant,
    reason = "a state must be `Copy`, so no variant can be boxed"
)]
pub enum Mode {
    /// On the ground: standing, walking, sprinting or crouched.
    #[default]
    Walk,
    /// In the air.
    Fall,
    /// On the ground, low, and carried by momentum.
    Slide,
    /// A short, level burst.
    Dash(Dash),
    /// Running along a wall.
    WallRun(WallRun),
    /// Going up onto a ledge, or vaulting cover.
    Climb(Climb),
    /// On the rope.
    Grapple(Grapple),
    /// Against cover, or on the way from one cover to the next.
    Cover(Cover),
    /// A mode that the game has added.
    Custom(Custom),
}

#[doc(hidden)]
impl ModeInfo {
    pub const WALK: Self = Self::new("walk", "Walk", [255, 255, 255]).stepping(ModeSound::Step);
    pub const FALL: Self = Self::new("fall", "Fall", [255, 175, 90]);
    pub const SLIDE: Self = Self::new("slide", "Slide", [255, 230, 80]).starting(ModeSound::Slide);
    pub const DASH: Self = Self::new("dash", "Dash", [255, 100, 100]).starting(ModeSound::Dash);
    pub const WALL_RUN: Self = Self::new("wall_run", "Wall-run", [110, 165, 255])
        .starting(ModeSound::WallStep)
        .stepping(ModeSound::WallStep);
    pub const CLIMB: Self = Self::new("climb", "Climb", [250, 120, 240]).starting(ModeSound::Brush);
    pub const GRAPPLE: Self =
        Self::new("grapple", "Grapple", [90, 225, 235]).starting(ModeSound::Grapple);
    pub const COVER: Self = Self::new("cover", "Cover", [100, 230, 130])
        .starting(ModeSound::Brush)
        .stepping(ModeSound::Step);
}

impl Mode {
    /// The mode's name, such as `wall_run`.
    pub fn name(&self) -> &'static str {
        self.info().name
    }

    /// How the mode is named, coloured and heard.
    #[doc(hidden)]
    pub fn info(&self) -> ModeInfo {
        match self {
            Self::Custom(custom) => custom.info(),
            built_in => Act::from(built_in).info(),
        }
    }

    /// Whether it bounces once its move is over. A fall bounces in mid-move instead, and the other
    /// modes hold the capsule to a wall on purpose.
    fn bounces_after_moving(&self) -> bool {
        matches!(
            self,
            Self::Walk | Self::Slide | Self::Dash(_) | Self::Grapple(_)
        )
    }
}

impl State {
    /// What a HUD calls what the character is doing, such as "Half cover".
    #[doc(hidden)]
    pub fn mode_label(&self) -> Cow<'static, str> {
        match self.mode {
            Mode::Walk if self.crouched => "Crouch".into(),
            Mode::Fall if self.velocity.y > 0.0 => "Jump".into(),
            Mode::Climb(climb) if climb.vault => "Vault".into(),
            Mode::Cover(cover) if cover.class == CoverClass::Full => "Full cover".into(),
            Mode::Cover(_) => "Half cover".into(),
            mode => mode.info().label(),
        }
    }
}

/// Takes at most one transition, and then plays the active mode for a tick.
pub(super) fn play(tick: &mut Tick, custom_modes: &CustomModes) {
    if !custom_modes.try_start(tick) {
        transition(tick);
    }
    let mode = tick.state.mode;
    match mode {
        Mode::Walk => walk::update(tick),
        Mode::Fall => fall::update(tick),
        Mode::Slide => slide::update(tick),
        Mode::Dash(dash) => dash::update(tick, dash),
        Mode::WallRun(run) => wall_run::update(tick, run),
        Mode::Climb(climb) => climb::update(tick, climb),
        Mode::Grapple(rope) => grapple::update(tick, rope),
        Mode::Cover(cover) => cover::update(tick, cover),
        Mode::Custom(custom) => custom_modes.update(tick, custom),
    }
    if mode.bounces_after_moving() {
        bounce::after_move(tick);
    }
}

/// Tries what can start from the active mode, in order, until one does.
fn transition(tick: &mut Tick) -> bool {
    match tick.state.mode {
        Mode::Walk => {
            grapple_or_jump(tick)
                || dash::try_start(tick)
                || cover::try_start(tick)
                || slide::try_start(tick)
        }
        Mode::Slide => grapple_or_jump(tick) || cover::try_start(tick),
        Mode::Fall => {
            grapple_or_jump(tick)
                || dash::try_start(tick)
                || climb::try_start(tick)
                || wall_run::try_start(tick)
        }
        Mode::WallRun(_) => {
            grapple_or_jump(tick) || dash::try_start(tick) || climb::try_start(tick)
        }
        Mode::Dash(_) => grapple_or_jump(tick),
        Mode::Cover(cover) => cover::try_leave(tick, cover),
        Mode::Climb(_) | Mode::Grapple(_) | Mode::Custom(_) => false,
    }
}

fn grapple_or_jump(tick: &mut Tick) -> bool {
    grapple::try_start(tick) || jump::try_start(tick)
}

impl Tick<'_> {
    /// Changes mode. The old mode's clean-up is here, so that it runs however that mode ends.
    pub(super) fn switch(&mut self, mode: Mode) {
        let old = std::mem::replace(&mut self.state.mode, mode);
        match old {
            Mode::WallRun(run) => wall_run::finish(self, run),
            Mode::Dash(dash) => dash::finish(self, dash),
            Mode::Cover(_) => self.emit(Event::CoverLeft),
            _ => {}
        }
        let entered = mode.info();
        if old.name() != entered.name {
            self.emit(Event::ModeChanged {
                from: old.name(),
                to: entered.name,
                sound: entered.start_sound,
            });
        }
    }
}

/// A [`Mode`] as others see it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Act {
    /// On the ground.
    Walk,
    /// In the air.
    Fall,
    /// Sliding.
    Slide,
    /// Dashing.
    Dash,
    /// Running along a wall.
    #[non_exhaustive]
    WallRun {
        /// Which side the wall is on.
        wall_on_left: bool,
    },
    /// Going up onto a ledge.
    #[non_exhaustive]
    Climb {
        /// From 0 to 1.
        progress: f32,
    },
    /// Going over half cover.
    Vault,
    /// On the rope.
    #[non_exhaustive]
    Grapple {
        /// Where the hook is, in the world.
        anchor: Vec3,
    },
    /// Against cover.
    #[non_exhaustive]
    Cover {
        /// From −1 at the left to 1 at the right.
        lean: f32,
    },
    /// Sprinting from one cover to the next.
    Crossing,
    /// In a mode that the game has added.
    #[non_exhaustive]
    Custom,
}

impl Act {
    /// The name of its mode, as [`Mode::name`] gives it. A game's own are all `custom`.
    #[doc(hidden)]
    pub fn mode_name(&self) -> &'static str {
        self.info().name
    }

    fn info(&self) -> ModeInfo {
        match self {
            Self::Walk => ModeInfo::WALK,
            Self::Fall => ModeInfo::FALL,
            Self::Slide => ModeInfo::SLIDE,
            Self::Dash => ModeInfo::DASH,
            Self::WallRun { .. } => ModeInfo::WALL_RUN,
            Self::Climb { .. } | Self::Vault => ModeInfo::CLIMB,
            Self::Grapple { .. } => ModeInfo::GRAPPLE,
            Self::Cover { .. } | Self::Crossing => ModeInfo::COVER,
            Self::Custom => ModeInfo::UNKNOWN,
        }
    }
}

impl From<&Mode> for Act {
    fn from(mode: &Mode) -> Self {
        match mode {
            Mode::Walk => Self::Walk,
            Mode::Fall => Self::Fall,
            Mode::Slide => Self::Slide,
            Mode::Dash(_) => Self::Dash,
            Mode::WallRun(run) => Self::WallRun {
                wall_on_left: run.wall_is_on_left(),
            },
            Mode::Climb(climb) if climb.vault => Self::Vault,
            Mode::Climb(climb) => Self::Climb {
                progress: climb.progress,
            },
            Mode::Grapple(rope) => Self::Grapple {
                anchor: rope.anchor,
            },
            Mode::Cover(cover) if cover.is_sprinting_across() => Self::Crossing,
            Mode::Cover(cover) => Self::Cover { lean: cover.lean },
            Mode::Custom(_) => Self::Custom,
        }
    }
}
