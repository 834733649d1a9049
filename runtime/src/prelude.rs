//! What most games need, under names that collide with none in the preludes of Bevy or avian3d.
//!
//! ```
//! use bevy::prelude::*;
//! use parapet_runtime::prelude::*;
//!
//! fn sprint(mut character: Single<&mut Character>) {
//!     character.input = MoveInput::new(Vec2::Y, 0.0, [MoveButton::Sprint]);
//! }
//! ```

pub use crate::course::Course;
pub use crate::level::{Level, Marker, ObjectId};
pub use crate::movement::{
    Button as MoveButton, Event as MoveEvent, Input as MoveInput, Mode as MoveMode,
    State as MoveState,
};
#[cfg(feature = "net")]
pub use crate::net::{NetPlugin, Networked, PlayerId, RemotePlayer};
#[cfg(feature = "plugin")]
pub use crate::plugin::{
    About, ActiveLevel, Character, CharacterEvent, ColliderOwners, FollowCamera, LevelAsset,
    LevelClassApp, LevelFailed, LevelMarker, LevelObject, LevelObjects, LevelProp, LevelReady,
    LevelSource, LevelVolume, LinkTo, ParapetPlugin, ParapetSystems, PlayerControls, ProfileAsset,
    ProfileSource, ShownAs, Simulation, SurfaceTags, TacticsAsset,
};
#[cfg(feature = "render")]
pub use crate::plugin::{FiguresPlugin, LevelMeshesPlugin, LevelVisual};
pub use crate::profile::Profile;
pub use crate::rules::Rules;
pub use crate::tactics::{Claims, CoverQuery, Follower, PathQuery, Progress, Spot, Tactics};
