//! What a designer says about a surface: its tags, and a preset that sets look and behaviour
//! together.

use super::{Alpha, Material, Tag, TagSwitches, Tags};

/// A look and the tags that go with it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Preset {
    /// May be run on, even where that is opt-in.
    Runnable,
    /// Can't be run on.
    NoWallRun,
    /// The hook holds here.
    Grapple,
    /// Touching it respawns the character.
    Hazard,
    /// Is only drawn.
    Decoration,
    /// Stops the character, is not drawn in play, and offers no moves.
    Blocker,
}

/// What a designer says about an object, a node, a material or a face. What it leaves open is
/// inherited.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct Surface {
    /// The preset. Its look shows only where all its tags still hold, so the two can't drift apart.
    pub preset: Option<Preset>,
    /// Single tags. They overrule the preset's.
    pub tags: TagSwitches,
}

/// How much of its own colour a hazard emits.
const HAZARD_GLOW: f32 = 0.35;
/// How opaque a blocker is in the editor.
const BLOCKER_OPACITY: f32 = 0.3;

/// The names in files, in the order of the variants.
pub(super) const PRESETS: [(&str, Preset); 6] = [
    ("runnable", Preset::Runnable),
    ("no-wall-run", Preset::NoWallRun),
    ("grapple", Preset::Grapple),
    ("hazard", Preset::Hazard),
    ("decoration", Preset::Decoration),
    ("blocker", Preset::Blocker),
];

impl Preset {
    /// Every preset.
    pub fn all() -> impl Iterator<Item = Self> {
        PRESETS.into_iter().map(|(_, preset)| preset)
    }

    /// Its name in files.
    pub fn name(self) -> &'static str {
        PRESETS[self as usize].0
    }

    /// The tags that it switches on.
    pub fn tags(self) -> &'static [Tag] {
        match self {
            Self::Runnable => &[Tag::WallRunnable],
            Self::NoWallRun => &[Tag::NoWallRun],
            Self::Grapple => &[Tag::Grapple],
            Self::Hazard => &[Tag::Hazard, Tag::NoWallRun, Tag::NoCover, Tag::NoClimb],
            Self::Decoration => &[Tag::NoCollision],
            Self::Blocker => &[
                Tag::CollisionOnly,
                Tag::NoWallRun,
                Tag::NoCover,
                Tag::NoClimb,
            ],
        }
    }

    /// Its colour, in sRGB.
    #[doc(hidden)]
    pub const fn color(self) -> [u8; 3] {
        match self {
            Self::Runnable => [0xa9, 0xc4, 0xee],
            Self::NoWallRun => [0x6c, 0x68, 0x6a],
            Self::Grapple => [0x2f, 0x9c, 0xa8],
            Self::Hazard => [0xe8, 0x55, 0x1f],
            Self::Decoration => [0x8f, 0xa8, 0x7f],
            Self::Blocker => [0xc4, 0xa6, 0xe8],
        }
    }

    /// A material with this preset's look. Imported art that is decoration keeps its own. So does
    /// paint, which the designer has chosen too, unless it is on a blocker.
    #[doc(hidden)]
    pub fn dress(self, material: &Material) -> Material {
        let is_art = self == Self::Decoration && !material.metre_grid;
        let is_paint = self != Self::Blocker && material.is_paint;
        let plain = Material {
            name: self.name().into(),
            two_sided: material.two_sided,
            ..Material::block(self.color())
        };
        let [red, green, blue, _] = plain.color;
        let mut dressed = if is_art || is_paint {
            material.clone()
        } else {
            plain
        };
        match self {
            Self::Hazard => {
                dressed.emissive = [red, green, blue].map(|channel| channel * HAZARD_GLOW);
            }
            Self::Blocker => {
                dressed.color = [red, green, blue, BLOCKER_OPACITY];
                dressed.alpha = Alpha::Blend;
            }
            _ => {}
        }
        dressed
    }

    /// Whether a surface with these tags does what this preset's look promises.
    pub(super) fn holds_for(self, tags: Tags) -> bool {
        let has_all = self.tags().iter().all(|tag| tags.has(*tag));
        let is_undone = match self {
            Self::Decoration => false,
            Self::Runnable => tags.has(Tag::NoCollision) || tags.has(Tag::NoWallRun),
            _ => tags.has(Tag::NoCollision),
        };
        has_all && !is_undone
    }
}

impl From<Preset> for Surface {
    fn from(preset: Preset) -> Self {
        Self {
            preset: Some(preset),
            ..Self::default()
        }
    }
}

impl Surface {
    /// This, overruled by `later`, with the tags of its preset spelled out. A preset replaces one
    /// that it would inherit.
    pub(super) fn then(mut self, later: Self) -> Self {
        if let Some(preset) = later.preset {
            if let Some(inherited) = self.preset {
                for tag in inherited.tags() {
                    self.tags.unset(*tag);
                }
            }
            self.preset = Some(preset);
            for tag in preset.tags() {
                self.tags.set(*tag, true);
            }
            if preset == Preset::Runnable {
                self.tags.set(Tag::NoWallRun, false);
            }
        }
        self.tags = self.tags.then(later.tags);
        self
    }
}

impl Surface {
    /// What must be laid over this to give `wanted`.
    #[doc(hidden)]
    #[must_use]
    pub fn change_to(self, wanted: Self) -> Self {
        let mut change = Self::default();
        if wanted.preset != self.preset {
            change.preset = wanted.preset;
        }
        let so_far = Self::default().then(self).then(change).tags;
        let wanted = Self::default().then(wanted).tags;
        for tag in Tag::all().filter(|tag| wanted.get(*tag) != so_far.get(*tag)) {
            change.tags.set(tag, wanted.get(tag).unwrap_or(false));
        }
        change
    }
}
