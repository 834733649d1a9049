//! What happened in a tick, for sound, animation and a game's own rules.

use glam::Vec3;
use smallvec::SmallVec;

use super::{ModeSound, Offer, Peek, Side};
use crate::rules::CoverClass;

/// Something that happened in one tick.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// The mode changed.
    #[non_exhaustive]
    ModeChanged {
        /// The name of the mode that ended.
        from: &'static str,
        /// The name of the mode that began.
        to: &'static str,
        /// What is heard as that mode begins.
        #[doc(hidden)]
        sound: Option<ModeSound>,
    },
    /// A jump from the ground.
    Jumped,
    /// A second jump, in the air.
    DoubleJumped,
    /// A jump off a wall.
    WallJumped,
    /// The feet came down at this speed, in metres a second.
    Landed(f32),
    /// A bounce.
    Bounced,
    /// A jump pad threw the character.
    Thrown,
    /// The body touched a surface tagged `Hazard`, or a hazard marker. The game decides where it
    /// respawns.
    TouchedHazard,
    /// Something that moves has pinned the body, and there is no room to slip aside. The game
    /// decides what follows.
    Crushed,
    /// The body ran into one of the game's own moving bodies.
    #[non_exhaustive]
    Pushed {
        /// The game's id for that body. With the plugin, the bits of its collider's entity.
        body: u64,
        /// Where, in the world.
        point: Vec3,
        /// The character's velocity into it, in metres a second.
        velocity: Vec3,
    },
    /// The character took cover.
    CoverEntered(CoverClass),
    /// It left cover.
    CoverLeft,
    /// The cover beside it went from full to half, or back.
    CoverHeightChanged(CoverClass),
    /// It came to an edge of its cover, or moved away from one.
    CoverEdge(Option<Side>),
    /// It began or stopped peeking.
    CoverPeek(Option<Peek>),
    /// A way on from an edge came into reach.
    CoverMoveOffered(Offer),
    /// It set off on one.
    CoverMoveStarted(Offer),
    /// It arrived.
    CoverMoveFinished(Offer),
}

impl Event {
    /// Whether it is a hazard or a crush, after which a character respawns.
    pub fn is_fatal(&self) -> bool {
        matches!(self, Self::TouchedHazard | Self::Crushed)
    }

    /// The kind of event, such as `wall_jumped`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::ModeChanged { .. } => "mode_changed",
            Self::Jumped => "jumped",
            Self::DoubleJumped => "double_jumped",
            Self::WallJumped => "wall_jumped",
            Self::Landed(_) => "landed",
            Self::Bounced => "bounced",
            Self::Thrown => "thrown",
            Self::TouchedHazard => "touched_hazard",
            Self::Crushed => "crushed",
            Self::Pushed { .. } => "pushed",
            Self::CoverEntered(_) => "cover_entered",
            Self::CoverLeft => "cover_left",
            Self::CoverHeightChanged(_) => "cover_height_changed",
            Self::CoverEdge(_) => "cover_edge",
            Self::CoverPeek(_) => "cover_peek",
            Self::CoverMoveOffered(_) => "cover_move_offered",
            Self::CoverMoveStarted(_) => "cover_move_started",
            Self::CoverMoveFinished(_) => "cover_move_finished",
        }
    }
}

/// The events of one tick, in the order in which they happened.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Events(pub(super) SmallVec<[Event; 2]>);

impl std::ops::Deref for Events {
    type Target = [Event];

    fn deref(&self) -> &[Event] {
        &self.0
    }
}

/// A ray or a sweep that a step cast, for drawing.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Probe {
    /// Where it started.
    pub from: Vec3,
    /// Where it would have ended.
    pub to: Vec3,
    /// The point and normal of what it met.
    pub hit: Option<(Vec3, Vec3)>,
}
