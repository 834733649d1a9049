//! What brushes and faces are for, by the conventions of Quake's family of map compilers.

use super::parse::Brush;
use crate::level::Tag;

/// Content flags that Quake 2 and 3 share: lava, slime, water, and mist or fog.
const LIQUID_FLAGS: u32 = 0x8 | 0x10 | 0x20 | 0x40;
const PLAYER_CLIP_FLAG: u32 = 0x1_0000;
/// An area portal, a clip for monsters, and an origin.
const COMPILER_FLAGS: u32 = 0x8000 | 0x2_0000 | 0x100_0000;

/// What fills a brush.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Contents {
    Solid,
    Clip,
    /// Looks solid, and is not.
    Illusion,
    Liquid,
    Trigger,
}

/// What a texture's name says.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum TextureKind {
    Plain,
    /// Its face is not drawn, whatever the brush is.
    Undrawn,
    Sky,
    Clip,
    Liquid,
    Trigger,
    /// Its brush only speaks to the compiler, or to monsters and bots.
    Compiler,
}

impl TextureKind {
    pub fn of(texture: &str) -> Self {
        let texture = texture.to_ascii_lowercase();
        let mut steps = texture.rsplit(['/', '\\']);
        let name = steps.next().unwrap_or_default();
        let folder = steps.next();
        match name {
            "skip" | "nodraw" | "caulk" | "null" => Self::Undrawn,
            "clip" | "playerclip" | "fullclip" | "weapclip" => Self::Clip,
            "trigger" | "aaatrigger" => Self::Trigger,
            "hint" | "hintskip" | "origin" | "areaportal" | "clusterportal" | "antiportal"
            | "lightgrid" | "nodrop" | "monsterclip" | "botclip" | "donotenter" => Self::Compiler,
            _ if name.starts_with(['*', '!']) || folder == Some("liquids") => Self::Liquid,
            _ if is_sky(folder, name) => Self::Sky,
            _ => Self::Plain,
        }
    }
}

/// In Quake, which has no folders, any name that starts with `sky` is one. In later games
/// `city/skylight` is not.
fn is_sky(folder: Option<&str>, name: &str) -> bool {
    let Some(folder) = folder else {
        return name.starts_with("sky");
    };
    folder == "skies" || name.trim_end_matches(|letter: char| letter.is_ascii_digit()) == "sky"
}

impl Contents {
    /// What fills the brushes of a class of entity. `None` if they are no part of the level.
    pub fn of_class(class: &str) -> Option<Self> {
        match class {
            "func_areaportal" | "func_monsterclip" => None,
            "func_illusionary" | "func_detail_illusionary" | "func_illusionary_visblocker" => {
                Some(Self::Illusion)
            }
            "func_water" => Some(Self::Liquid),
            "func_ladder" => Some(Self::Trigger),
            _ if class.starts_with("trigger") => Some(Self::Trigger),
            _ => Some(Self::Solid),
        }
    }

    /// What fills a brush of an entity whose class says `usual`. `None` if it is no part of the
    /// level.
    pub fn of_brush(brush: &Brush, usual: Self) -> Option<Self> {
        let faces = brush.faces.iter();
        let flags = faces.clone().fold(0, |all, face| all | face.content_flags);
        let kinds: Vec<TextureKind> = faces.map(|face| TextureKind::of(face.texture)).collect();
        // A clip for players is often one for monsters too.
        let clips_players = flags & PLAYER_CLIP_FLAG != 0;
        if !clips_players && (flags & COMPILER_FLAGS != 0 || kinds.contains(&TextureKind::Compiler))
        {
            return None;
        }
        let has_clip_texture =
            kinds.contains(&TextureKind::Clip) && !kinds.contains(&TextureKind::Plain);
        let contents = if usual == Self::Trigger || kinds.contains(&TextureKind::Trigger) {
            Self::Trigger
        } else if clips_players || has_clip_texture {
            Self::Clip
        } else if flags & LIQUID_FLAGS != 0 || kinds.contains(&TextureKind::Liquid) {
            Self::Liquid
        } else {
            usual
        };
        Some(contents)
    }

    /// The name of the node that holds such brushes, in an entity that is mostly something else.
    pub fn node_name(self) -> &'static str {
        match self {
            Self::Solid => "solids",
            Self::Clip => "clip",
            Self::Illusion => "illusions",
            Self::Liquid => "liquids",
            Self::Trigger => "triggers",
        }
    }

    /// `Solid` keeps a large brush from being taken for a room.
    pub fn tags(self) -> &'static [Tag] {
        match self {
            Self::Solid => &[Tag::Solid],
            Self::Clip => &[Tag::Solid, Tag::CollisionOnly],
            Self::Illusion | Self::Liquid => &[Tag::NoCollision],
            // So it shows only in the editor.
            Self::Trigger => &[Tag::NoCollision, Tag::CollisionOnly],
        }
    }
}
