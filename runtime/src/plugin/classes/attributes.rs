//! What `#[reflect(@..)]` can tell the editor about a class or a field. A number's range is a plain
//! `#[reflect(@1..=500)]`.

use bevy::prelude::*;
use bevy_color::Color;

/// What a class or a field does, for the designer.
#[derive(Reflect, Debug, Clone, Copy)]
pub struct About(pub &'static str);

/// The class that a link must lead to.
#[derive(Reflect, Debug, Clone, Copy)]
pub struct LinkTo(pub &'static str);

/// How the editor shows a class.
#[derive(Reflect, Debug, Clone, Copy)]
#[non_exhaustive]
pub enum ShownAs {
    /// A glTF file, by its path from the folder of the definitions.
    Model(&'static str),
    /// A box of this size in metres, and this colour.
    Box(Vec3, Color),
    /// The same, but each entity has a size of its own, as a [`LevelVolume`](super::LevelVolume).
    Volume(Vec3, Color),
}
