//! Which tints and shades are shown, and how.

use parapet_survey::Overlay;
use parapet_survey::skirmish::HeatMap;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Overlays {
    pub hidden: Vec<Overlay>,
    /// From 0 to 1.
    pub opacity: f32,
    pub colour_blind: bool,
    /// Whether the level loses its own colours while any tint is shown, so that they
    /// can't be mistaken for tints.
    pub grey_level: bool,
    /// Whether, short of that, its colours are toned down.
    pub mute_level: bool,
    /// Whether what the cover near the camera and on the selection offers is marked.
    pub cover_marks: bool,
    /// Wall-run and ledge tints fade from this many metres above where they can be leapt at from.
    pub fade_height: f32,
    /// What the floors are shaded for. It is not kept, so that the editor always opens on the
    /// tints.
    #[serde(skip)]
    pub floors: Option<Floors>,
    /// Whether tints in sealed or unreached space are hidden, and left out of totals and
    /// exports. It is not kept either.
    #[serde(skip)]
    pub only_reached: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Floors {
    /// What is reached from the start, what is not, and traps
    Reach,
    /// What the threats see, in place of the tints
    Exposure,
    /// What is seen from one place, which for a picture is the start
    Sight,
    /// The seconds from each team's starts, and the line where they meet
    Timing,
    /// Where the bots of a skirmish fell
    Deaths,
    /// Where they were shot from
    Kills,
    /// Where they went
    Traffic,
}

impl Floors {
    /// Whether it is drawn on baked tactics.
    pub fn needs_tactics(self) -> bool {
        !matches!(self, Self::Reach | Self::Exposure)
    }

    /// The map of a skirmish that it is, if it is one.
    pub fn heat_map(self) -> Option<HeatMap> {
        match self {
            Self::Deaths => Some(HeatMap::Deaths),
            Self::Kills => Some(HeatMap::Kills),
            Self::Traffic => Some(HeatMap::Traffic),
            _ => None,
        }
    }
}

impl Default for Overlays {
    fn default() -> Self {
        Self {
            hidden: Vec::new(),
            opacity: 0.62,
            colour_blind: false,
            grey_level: false,
            mute_level: true,
            cover_marks: true,
            fade_height: 5.0,
            floors: None,
            only_reached: false,
        }
    }
}

impl Overlays {
    pub fn shows(&self, overlay: Overlay) -> bool {
        !self.hidden.contains(&overlay)
    }

    pub fn shows_any(&self) -> bool {
        Overlay::ALL.into_iter().any(|overlay| self.shows(overlay))
    }

    /// The marks go with the cover tints, and so with the tints as a whole.
    pub fn shows_cover_marks(&self) -> bool {
        self.cover_marks && self.shows(Overlay::Cover) && !self.replaces_tints()
    }

    /// Whether the floors show a map of a skirmish.
    pub fn shows_skirmish(&self) -> bool {
        self.floors.and_then(Floors::heat_map).is_some()
    }

    /// Whether the floors' shades have colours of their own, which tints would be confused with.
    pub fn replaces_tints(&self) -> bool {
        self.floors.is_some_and(|floors| floors != Floors::Reach)
    }

    pub fn toggle(&mut self, overlay: Overlay) {
        if self.shows(overlay) {
            self.hidden.push(overlay);
            self.hidden.sort();
        } else {
            self.hidden.retain(|hidden| *hidden != overlay);
        }
    }
}
