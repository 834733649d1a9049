//! The levels that are built in.

mod gym;

use std::path::Path;

use parapet_runtime::FileError;
use parapet_runtime::level::Level;
use parapet_runtime::profile::Profile;

/// A level that needs no file.
#[derive(Debug)]
pub(crate) struct BuiltIn {
    /// What the command line calls it.
    pub name: &'static str,
    /// What menus call it.
    pub title: &'static str,
    /// One line that describes it.
    pub about: &'static str,
    /// Its level file. Only the gym's depends on the profile.
    text: fn(&Profile) -> String,
}

/// In the order that menus list them.
pub(crate) static ALL: [&BuiltIn; 7] = [
    &TUTORIAL, &PARKOUR, &ADVENTURE, &ARENA, &OUTPOST, &GYM, &SAMPLE,
];

pub(crate) static TUTORIAL: BuiltIn = BuiltIn {
    name: "tutorial",
    title: "Tutorial",
    about: "Each move in turn, and then together",
    text: |_| parapet_assets::TUTORIAL_LEVEL.into(),
};
pub(crate) static PARKOUR: BuiltIn = BuiltIn {
    name: "parkour",
    title: "Parkour course",
    about: "Walls and a swing, against the clock",
    text: |_| parapet_assets::PARKOUR_LEVEL.into(),
};
pub(crate) static ADVENTURE: BuiltIn = BuiltIn {
    name: "adventure",
    title: "Adventure course",
    about: "Ladders, pads, hangs and a zipline",
    text: |_| parapet_assets::ADVENTURE_LEVEL.into(),
};
pub(crate) static ARENA: BuiltIn = BuiltIn {
    name: "arena",
    title: "Cover arena",
    about: "Mixed heights, corners, gaps and threats",
    text: |_| parapet_assets::ARENA_LEVEL.into(),
};
pub(crate) static OUTPOST: BuiltIn = BuiltIn {
    name: "outpost",
    title: "Outpost",
    about: "Five rooms on two storeys, and a balcony",
    text: |_| parapet_assets::OUTPOST_LEVEL.into(),
};
pub(crate) static GYM: BuiltIn = BuiltIn {
    name: "gym",
    title: "Metrics gym",
    about: "Both sides of the profile's thresholds",
    text: gym::text,
};
pub(crate) static SAMPLE: BuiltIn = BuiltIn {
    name: "sample",
    title: "Sample",
    about: "A small yard with every kind of surface",
    text: |_| parapet_assets::SAMPLE_LEVEL.into(),
};

/// No menu of levels lists it, since the editor shows the tour while it is open.
pub(crate) static TOUR: BuiltIn = BuiltIn {
    name: "tour",
    title: "Tour",
    about: "Draw a wall, watch its tints, and play it",
    text: |_| parapet_assets::TOUR_LEVEL.into(),
};

/// The level that a word on the command line names, unless a file has that name.
pub(crate) fn named(word: &Path) -> Option<&'static BuiltIn> {
    let is_named = |level: &&BuiltIn| word.as_os_str().eq_ignore_ascii_case(level.name);
    let level = ALL.into_iter().find(is_named)?;
    (!word.is_file()).then_some(level)
}

impl BuiltIn {
    /// Builds the level for a character. `scale` multiplies every length.
    pub fn level(&self, profile: &Profile, scale: f32) -> Result<Level, FileError> {
        let text = (self.text)(profile);
        let mut level = Level::from_toml(self.name, &text)?;
        level.scale(scale);
        level.check_limits(self.name)?;
        Ok(level)
    }
}
