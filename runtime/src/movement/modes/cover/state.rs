//! The state of a character in cover.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::rules::{CoverClass, Span};

/// A side, for a character that faces its cover.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Side {
    /// To its left.
    Left,
    /// To its right.
    Right,
}

/// How a character looks out of cover.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Peek {
    /// Leaning round an edge.
    Round(Side),
    /// Standing up behind half cover.
    Over,
}

/// The state of a character in cover.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Cover {
    /// The horizontal unit direction out of the wall.
    pub out: Vec3,
    /// Full or half.
    pub class: CoverClass,
    /// The side that it last moved to, which is the one that it attends to.
    pub side: Side,
    /// The edge that it is at.
    pub edge: Option<Side>,
    /// How it is peeking.
    pub peek: Option<Peek>,
    /// How far it leans, from −1 at the left to 1 at the right.
    pub lean: f32,
    /// The way round the corner at this edge, if there is one.
    pub corner: Option<Route>,
    /// The way across the gap at this edge, if there is one.
    pub gap: Option<Route>,
    /// The way that it is travelling, if it is not yet in its stance.
    pub travel: Option<Route>,
    /// How many metres the capsule may move to the left and right, and stay hidden.
    pub(super) hidden: Span,
    /// How many metres farther from the wall the capsule is than it should be.
    pub(super) excess_distance: f32,
    /// The input that set it moving along the wall. While that is held it goes on, however the
    /// wall turns.
    pub(super) latch: Option<Latch>,
    /// For how long the input has pushed away from the wall.
    pub(super) seconds_pushing_away: f32,
}

impl Peek {
    /// `over`, `left` or `right`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Over => "over",
            Self::Round(Side::Left) => "left",
            Self::Round(Side::Right) => "right",
        }
    }
}

impl Side {
    /// −1 for left and 1 for right.
    pub fn sign(self) -> f32 {
        if self == Self::Left { -1.0 } else { 1.0 }
    }

    pub(super) fn of(sign: f32) -> Self {
        if sign < 0.0 { Self::Left } else { Self::Right }
    }
}

impl Cover {
    /// The unit direction along the wall to the character's right.
    pub fn right(&self) -> Vec3 {
        Vec3::Y.cross(self.out)
    }

    pub(in crate::movement::modes) fn is_sprinting_across(&self) -> bool {
        self.travel
            .is_some_and(|route| route.offer == Some(Offer::Sprint))
    }
}

/// A way on from an edge.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Offer {
    /// Round an outside corner.
    Corner,
    /// Across a short gap, facing the wall.
    Spin,
    /// Across a long gap, facing the way.
    Sprint,
}

/// A way to a stance.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Route {
    /// What kind of move it is, or `None` for the slide into cover.
    pub offer: Option<Offer>,
    /// Where the feet end up.
    pub goal: Vec3,
    /// The direction out of the wall there.
    pub(super) out: Vec3,
    /// The places to pass before the goal.
    pub(super) waypoints: [Vec3; 3],
    /// How many of those have been passed.
    pub(super) passed: usize,
}

impl Route {
    pub(super) fn straight(offer: Option<Offer>, goal: Vec3, out: Vec3) -> Self {
        let waypoints = [goal; 3];
        Self {
            offer,
            goal,
            out,
            waypoints,
            passed: waypoints.len(),
        }
    }
}

/// The unit direction of the input that set the character moving along the wall.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Latch {
    pub in_world: Vec3,
    /// Along the wall, and out of it.
    pub at_wall: Vec2,
}
