//! What the rules say about one point, with the measurements behind it.

use std::fmt;

use glam::Vec3;

use super::{CoverClass, Refusal, Span};

/// Everything that one point is, or why it is not.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Assessment {
    /// Whether it is cover.
    pub cover: Result<CoverSpot, Refusal>,
    /// Whether the body's centre can run past it.
    pub wall_run: Result<RunSpot, Refusal>,
    /// Whether it is a ledge.
    pub ledge: Result<LedgeSpot, Refusal>,
}

/// A point that is cover, or too low to be.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct CoverSpot {
    /// How well it hides the body.
    pub class: CoverClass,
    /// How far above the floor the obstacle goes on, in metres; `None` if that is well over the body.
    pub height: Option<f32>,
    /// Where the feet go.
    pub stance: Vec3,
    /// The horizontal unit direction out of the wall.
    pub out: Vec3,
    /// How much the obstacle lacks for the next class, in metres.
    pub(super) shortfall: f32,
    /// Whether it would have a better class if the patch were wider.
    pub(super) is_narrow: bool,
    /// Whether the wall curves, in which case the stretch may end only because it leaves its plane.
    pub(crate) is_curved: bool,
    /// How far the cover goes on to the left and right of the point, up to a little over the body's width.
    pub(crate) stretch: Span,
}

/// A point that the body's centre can run past.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct RunSpot {
    /// Where the feet are as it does.
    pub stance: Vec3,
    /// The horizontal unit direction out of the wall.
    pub out: Vec3,
    /// The length, in metres, that the wall is known to have. It may go on.
    pub length: f32,
}

/// A point on a ledge.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct LedgeSpot {
    /// The edge above the point.
    pub lip: Vec3,
    /// The horizontal unit direction out of the wall.
    pub out: Vec3,
    /// Where the feet are when they are level with the lip, in front of it.
    pub front: Vec3,
    /// Where the feet end up on top.
    pub landing: Vec3,
    /// The drop in front, in metres; `None` if it is well over the body's height.
    pub drop: Option<f32>,
}

impl Assessment {
    /// A sentence each for cover, wall-run and ledge.
    #[doc(hidden)]
    pub fn reasons(&self) -> [String; 3] {
        fn sentence(answer: &Result<impl fmt::Display, Refusal>, no: &str) -> String {
            answer
                .as_ref()
                .map_or_else(|refusal| format!("{no}: {refusal}"), ToString::to_string)
        }
        [
            sentence(&self.cover, "No cover"),
            sentence(&self.wall_run, "Not runnable"),
            sentence(&self.ledge, "No ledge"),
        ]
    }
}

impl fmt::Display for CoverSpot {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let height = self.height.map_or("well over the head".into(), |height| {
            format!("{height:.2} m high")
        });
        match self.class {
            CoverClass::Full => write!(out, "Full cover: {height}"),
            CoverClass::Half if self.is_narrow => {
                write!(out, "Half cover: {height}, but too narrow a patch for full")
            }
            CoverClass::Low if self.is_narrow => write!(
                out,
                "Too low: {height}, but too narrow a patch for half cover"
            ),
            CoverClass::Half if self.shortfall <= 0.0 => {
                write!(out, "Half cover: {height}, but no room to stand")
            }
            CoverClass::Half => write!(
                out,
                "Half cover: {height}, {:.2} m short of full",
                self.shortfall
            ),
            CoverClass::Low => write!(
                out,
                "Too low: {height}, {:.2} m short of half cover",
                self.shortfall
            ),
        }
    }
}

impl fmt::Display for RunSpot {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Runnable: clear for {:.1} m or more", self.length)
    }
}

impl fmt::Display for LedgeSpot {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.drop {
            Some(drop) => write!(out, "Ledge: a drop of {drop:.2} m"),
            None => write!(out, "Ledge: a long drop"),
        }
    }
}
