//! What the declaration of a class or of an overlay says.

use glam::Vec3;
use parapet_runtime::level::{Tag, Tags};
use parapet_runtime::rules::bulk::Atlas;
use parapet_runtime::rules::{Assessment, Refusal, Rules};
use parapet_runtime::world::Hit;

use super::{Class, Outcome, Trials};

/// A measurement is a near miss from this share of what its rule needs.
pub(super) const NEAR_MISS_SHARE: f32 = 0.75;

/// All that is particular to one class.
#[derive(Debug)]
pub struct ClassSpec {
    /// Its name in output, such as `half`.
    pub name: &'static str,
    /// Its name in the legend and in exported models, such as "Half".
    pub label: &'static str,
    /// Its name with no legend around it, as in a table of totals, such as "Half cover".
    pub long_label: &'static str,
    /// What it means, in a sentence.
    pub help: &'static str,
    /// Whether its overlay's move works on it. If not, it warns of a surface that looks usable.
    pub is_usable: bool,
    /// How it is drawn.
    pub look: Look,
    pub(crate) source: Source,
}

/// How the tints of a class are drawn.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Look {
    /// Its usual colour, in sRGB.
    pub usual_color: [u8; 3],
    /// Its colour for colour-blind readers, in sRGB, after Okabe and Ito's set.
    pub colour_blind_color: [u8; 3],
    /// How that colour is laid on.
    pub pattern: Pattern,
    /// Multiplies the opacity that the user has set. Thin tints need more to show.
    pub opacity_scale: f32,
    /// Its opacity in an exported model, from 0 to 1.
    pub export_opacity: f32,
    /// Its width in pixels when seen from straight above, where a wall has no area. A class that
    /// is drawn over another is narrower, so that both show.
    pub plan_width: f32,
}

/// How a tint's colour is laid on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pattern {
    /// Evenly.
    Solid,
    /// In diagonal stripes, between which the tint below shows.
    Stripes,
}

/// Where the tints of a class come from.
#[derive(Debug)]
pub(crate) enum Source {
    /// The regions that the rules find on walls.
    Walls(WallSource),
    /// Triangles that have a tag. Such tints make no strips, so they are not totalled.
    Tagged {
        tag: Tag,
        /// Whether the character can use one with this normal. It sees only the atlas, since a
        /// change to any other part of the profile doesn't retint.
        is_usable: fn(&Atlas, Vec3) -> bool,
    },
}

/// How the regions of a class are painted and counted.
#[derive(Debug)]
pub(crate) struct WallSource {
    /// The tag that rules the class out. Its regions on such a wall are hatched and not counted.
    pub barred_by: Tag,
    /// Whether a wall with these tags, though not barred, gets no tint of the class at all.
    pub is_skipped: fn(Rules, Tags) -> bool,
    pub measure: Measure,
}

/// How the amount of a class is measured.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Measure {
    /// Metres along the floor, for a class that stands on one.
    FloorLength,
    /// Metres along the middle of its band.
    Length,
    /// Square metres.
    Area,
}

/// All that is particular to one overlay.
#[derive(Debug)]
pub struct OverlaySpec {
    /// Its name in settings and on the command line, such as `wall-run`.
    pub name: &'static str,
    /// The name of its toggle in menus, such as "Wall-run tints".
    pub toggle_label: &'static str,
    /// What comes before its totals in the status bar, such as "Runnable".
    pub summary_label: &'static str,
    /// The digit key that toggles it.
    pub shortcut: Option<u8>,
    /// What the rules say of one point for this overlay, if it is theirs to say.
    pub explain: Option<fn(&Assessment) -> Explanation>,
    pub(crate) export: Option<Export>,
    pub(crate) verify: Option<Move>,
}

/// What a point is for one overlay, or why it is nothing.
#[derive(Debug, Clone, PartialEq)]
pub struct Explanation {
    /// Its class, or the rule that refuses it.
    pub class: Result<Class, Refusal>,
    /// The same in words, with the measurements.
    pub sentence: String,
}

/// An overlay's list in the JSON export.
#[derive(Debug)]
pub(crate) struct Export {
    pub key: &'static str,
    pub shape: ExportShape,
}

/// What is written for each strip of a usable class.
#[derive(Debug, Clone, Copy)]
pub(crate) enum ExportShape {
    /// Its foot, with a stance and the links at its ends.
    CoverSegment,
    /// Its four corners.
    Quad,
    /// Its top edge.
    TopEdge,
}

/// How `verify` tries the move of an overlay.
#[derive(Debug)]
pub(crate) struct Move {
    /// Plays trials at one sample until one works.
    pub attempt: fn(Trials) -> Outcome,
    /// Whether an untinted point only just fails the rules, which makes it worth trying.
    pub is_near_miss: fn(Rules, &Hit) -> bool,
    /// What to tell the designer if the move fails on a tint.
    pub if_tint_fails: &'static str,
    /// What to tell the designer if the move works where there is no tint.
    pub if_untinted_works: &'static str,
}

impl Look {
    /// Its colour in one of the two palettes, in sRGB.
    pub fn color(&self, colour_blind: bool) -> [u8; 3] {
        if colour_blind {
            self.colour_blind_color
        } else {
            self.usual_color
        }
    }
}

impl Measure {
    /// The unit as it is shown.
    pub fn unit(self) -> &'static str {
        match self {
            Self::FloorLength | Self::Length => "m",
            Self::Area => "m²",
        }
    }
}

/// Whether a refusal is by a measurement that is nearly enough, or only for the size of a patch or
/// for a bend.
pub(super) fn is_narrow_refusal(refusal: &Refusal) -> bool {
    match *refusal {
        Refusal::Narrow { width, needs, .. } => width >= NEAR_MISS_SHARE * needs,
        Refusal::LowWall { height, needs, .. } => height >= NEAR_MISS_SHARE * needs,
        Refusal::ShortWall { length, needs, .. } => length >= NEAR_MISS_SHARE * needs,
        Refusal::ShallowTop { depth, needs, .. } => depth >= NEAR_MISS_SHARE * needs,
        Refusal::ShortDrop { drop, needs, .. } => drop >= NEAR_MISS_SHARE * needs,
        Refusal::SmallPatch | Refusal::SharpTurn { .. } => true,
        _ => false,
    }
}
