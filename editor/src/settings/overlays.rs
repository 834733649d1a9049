//! Which tints and shades are shown, and how.

use parapet_survey::Overlay;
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

    /// The marks go with the cover tints, which the exposure overlay hides.
    pub fn shows_cover_marks(&self) -> bool {
        self.cover_marks && self.shows(Overlay::Cover) && self.floors != Some(Floors::Exposure)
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
