//! The levels and the profiles that are built into Parapet, as text. It is not part of the stable
//! API.

#![doc(hidden)]

/// The profiles that ship, by name. The first is the default.
pub const PROFILES: &[(&str, &str)] = &[
    ("default", include_str!("../profiles/default.toml")),
    ("parkour", include_str!("../profiles/parkour.toml")),
    ("tactical", include_str!("../profiles/tactical.toml")),
    ("adventure", include_str!("../profiles/adventure.toml")),
];

/// The level that the editor opens when it is given none.
pub const SAMPLE_LEVEL: &str = include_str!("../levels/sample.level.toml");

/// A course that teaches each move, and then combines them.
pub const TUTORIAL_LEVEL: &str = include_str!("../levels/tutorial.level.toml");

/// A parkour course against the clock.
pub const PARKOUR_LEVEL: &str = include_str!("../levels/parkour.level.toml");

/// A course of ladders, jump pads, ziplines, hurdles, hangs and a ferry.
pub const ADVENTURE_LEVEL: &str = include_str!("../levels/adventure.level.toml");

/// An arena with every kind of cover, and threats.
pub const ARENA_LEVEL: &str = include_str!("../levels/arena.level.toml");

/// A building of two storeys, made of rooms and cuts.
pub const OUTPOST_LEVEL: &str = include_str!("../levels/outpost.level.toml");

/// The floor on which the editor's tour begins.
pub const TOUR_LEVEL: &str = include_str!("../levels/tour.level.toml");
