//! Why a surface is not something, in a designer's words.

use std::sync::Arc;

use crate::level::Tag;

/// The first rule that a point fails. Lengths are in metres and angles in degrees.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(
    missing_docs,
    reason = "each message says what its variant and fields mean"
)]
pub enum Refusal {
    #[error("switched off in the profile")]
    SwitchedOff,
    #[error("it doesn't collide")]
    NoCollision,
    #[error("this is the back of a one-sided surface")]
    BackFace,
    #[error("inside the solid {shell:?}; tag it Room if players go in there")]
    #[non_exhaustive]
    InsideSolid { shell: Arc<str> },
    #[error("it leans {tilt:.0}°, and a wall leans at most {most:.0}°")]
    #[non_exhaustive]
    Tilted { tilt: f32, most: f32 },
    #[error("tagged {}", .0.name())]
    Tagged(Tag),
    #[error("over {within:.1} m above any floor")]
    #[non_exhaustive]
    NoFloor { within: f32 },
    #[error("no room to crouch")]
    NoRoomToCrouch,
    #[error("there is an opening below it")]
    OpenBelow,
    #[error("a step of {rise:.2} m, which the body walks up")]
    #[non_exhaustive]
    Step { rise: f32 },
    #[error("{width:.2} m wide, needs {needs:.2} m")]
    #[non_exhaustive]
    Narrow { width: f32, needs: f32 },
    #[error("not tagged WallRunnable, in a level where running is opt-in")]
    NotOptedIn,
    #[error("{height:.2} m high, needs {needs:.2} m")]
    #[non_exhaustive]
    LowWall { height: f32, needs: f32 },
    #[error("{height:.2} m above the floor, and the body's centre needs {needs:.2} m")]
    #[non_exhaustive]
    NearFloor { height: f32, needs: f32 },
    #[error("no room for the body beside it")]
    NoRoomToRun,
    #[error("{length:.2} m long, needs {needs:.2} m")]
    #[non_exhaustive]
    ShortWall { length: f32, needs: f32 },
    #[error("it turns by over {most:.0}° within a metre")]
    #[non_exhaustive]
    SharpTurn { most: f32 },
    #[error("not within {band:.2} m of the top")]
    #[non_exhaustive]
    BelowTop { band: f32 },
    #[error("the top is {depth:.2} m deep, needs {needs:.2} m")]
    #[non_exhaustive]
    ShallowTop { depth: f32, needs: f32 },
    #[error("the top is too steep to stand on")]
    SteepTop,
    #[error("a drop of {drop:.2} m, needs {needs:.2} m")]
    #[non_exhaustive]
    ShortDrop { drop: f32, needs: f32 },
    #[error("no room for the body in front")]
    NoRoomInFront,
    #[error("no room to crouch on top")]
    NoRoomOnTop,
    #[error("it moves in play")]
    Moves,
    #[error("too small or uneven a face to be a wall")]
    NoWall,
    #[error("too small a patch for the body to use")]
    SmallPatch,
}
