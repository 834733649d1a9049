//! The movement modes: what each is called, when it starts, and what updates it.
//!
//! To add one, write its file here, with a `try_start` and an `update`, and give the profile its
//! numbers. Then add a variant to [`Mode`]. The compiler asks for the rest, here and in `act`,
//! except for one thing: name its `try_start` in `transition`, under the modes that it starts from.
//!
//! `jump` and `jump_pad` each start a fall. `bounce`, `grip` and `wall_probe` are what several modes
//! share.

mod act;
mod bounce;
mod climb;
mod cover;
mod custom;
mod dash;
mod fall;
mod grapple;
mod grip;
mod hang;
mod hurdle;
mod info;
mod jump;
mod jump_pad;
mod ladder;
mod slide;
mod walk;
mod wall_probe;
mod wall_run;
mod zipline;

use std::borrow::Cow;

pub use act::Act;
pub use climb::Climb;
pub use cover::{Cover, Offer, Peek, Route, Side};
pub(super) use custom::CustomModes;
pub use custom::{Custom, CustomMode};
pub use dash::Dash;
pub use grapple::{Grapple, hook_target};
pub use hang::Hang;
#[doc(hidden)]
pub use hang::hanging_place;
pub use hurdle::Hurdle;
#[doc(hidden)]
pub use hurdle::{NoHurdle, check_hurdle};
#[doc(hidden)]
pub use info::{ModeInfo, ModeSound};
#[doc(hidden)]
pub use jump_pad::{Hindrance, Journey, throw_of};
pub use ladder::Ladder;
use serde::{Deserialize, Serialize};
pub(super) use wall_run::LastWall;
pub use wall_run::WallRun;
pub use zipline::Zipline;
#[doc(hidden)]
pub use zipline::ride_of;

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
    /// On a ladder.
    Ladder(Ladder),
    /// Riding a zipline.
    Zipline(Zipline),
    /// Going over half cover at a sprint.
    Hurdle(Hurdle),
    /// Hanging from a ledge.
    Hang(Hang),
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
    pub const LADDER: Self = Self::new("ladder", "Ladder", [225, 170, 120])
        .starting(ModeSound::Brush)
        .stepping(ModeSound::WallStep);
    pub const ZIPLINE: Self =
        Self::new("zipline", "Zipline", [255, 190, 220]).starting(ModeSound::Slide);
    pub const HURDLE: Self =
        Self::new("hurdle", "Hurdle", [190, 255, 90]).starting(ModeSound::Brush);
    pub const HANG: Self = Self::new("hang", "Hang", [185, 140, 255]).starting(ModeSound::Brush);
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
            Mode::Fall if self.is_thrown() => "Jump pad".into(),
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
        Mode::Ladder(ladder) => ladder::update(tick, ladder),
        Mode::Zipline(ride) => zipline::update(tick, ride),
        Mode::Hurdle(hurdle) => hurdle::update(tick, hurdle),
        Mode::Hang(hang) => hang::update(tick, hang),
    }
    if mode != Mode::Fall {
        tick.state.steered_for = tick.input.wish().normalize_or_zero();
    }
    if mode.bounces_after_moving() {
        bounce::after_move(tick);
    }
}

/// Tries what can start from the active mode, in order, until one does.
fn transition(tick: &mut Tick) -> bool {
    match tick.state.mode {
        Mode::Walk => {
            take_off(tick)
                || dash::try_start(tick)
                || cover::try_start(tick)
                || slide::try_start(tick)
                || hurdle::try_start(tick)
                || ladder::try_start(tick)
        }
        Mode::Slide => take_off(tick) || cover::try_start(tick),
        // Nothing but a button takes the character off a jump pad's arc.
        Mode::Fall if tick.state.is_thrown() => take_off(tick) || dash::try_start(tick),
        Mode::Fall => {
            take_off(tick)
                || dash::try_start(tick)
                || zipline::try_start(tick)
                || ladder::try_start(tick)
                || climb::try_start(tick)
                || wall_run::try_start(tick)
        }
        Mode::WallRun(_) => take_off(tick) || dash::try_start(tick) || climb::try_start(tick),
        Mode::Dash(_) => take_off(tick),
        Mode::Ladder(ladder) => grapple::try_start(tick) || ladder::try_leave(tick, ladder),
        Mode::Zipline(_) => grapple::try_start(tick) || zipline::try_leave(tick),
        Mode::Hang(hang) => grapple::try_start(tick) || hang::try_leave(tick, hang),
        Mode::Cover(cover) => cover::try_leave(tick, cover),
        Mode::Climb(_) | Mode::Grapple(_) | Mode::Hurdle(_) | Mode::Custom(_) => false,
    }
}

/// The ways into the air that most modes have.
fn take_off(tick: &mut Tick) -> bool {
    jump_pad::try_start(tick) || grapple::try_start(tick) || jump::try_start(tick)
}

impl Tick<'_> {
    /// Changes mode. The old mode's clean-up is here, so that it runs however that mode ends.
    pub(super) fn switch(&mut self, mode: Mode) {
        let old = std::mem::replace(&mut self.state.mode, mode);
        self.state.throw_left = 0.0;
        match old {
            Mode::WallRun(run) => wall_run::finish(self, run),
            Mode::Dash(dash) => dash::finish(self, dash),
            Mode::Cover(_) => self.emit(Event::CoverLeft),
            Mode::Zipline(ride) => zipline::finish(self, ride),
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
