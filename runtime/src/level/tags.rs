//! Tags: what a designer says about a surface that its shape can't.

use crate::file::lookup;

/// One statement about a surface. A tag restricts or permits; none forces a class.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Tag {
    /// Not runnable.
    NoWallRun,
    /// Runnable, in a level where wall-running is opt-in.
    WallRunnable,
    /// Gives no cover.
    NoCover,
    /// Has no ledges.
    NoClimb,
    /// Drawn, but neither collides nor is classified.
    NoCollision,
    /// Collides and is classified, but is not drawn in play.
    CollisionOnly,
    /// The grappling hook holds here.
    Grapple,
    /// Touching it respawns the character.
    Hazard,
    /// A closed shell that is seen from inside.
    Room,
    /// A closed shell that is seen from outside.
    Solid,
    /// Where it is upright, it is climbed as a ladder.
    Ladder,
}

/// The names in files, in the order of the variants.
const NAMES: [(&str, Tag); 11] = [
    ("NoWallRun", Tag::NoWallRun),
    ("WallRunnable", Tag::WallRunnable),
    ("NoCover", Tag::NoCover),
    ("NoClimb", Tag::NoClimb),
    ("NoCollision", Tag::NoCollision),
    ("CollisionOnly", Tag::CollisionOnly),
    ("Grapple", Tag::Grapple),
    ("Hazard", Tag::Hazard),
    ("Room", Tag::Room),
    ("Solid", Tag::Solid),
    ("Ladder", Tag::Ladder),
];

const _: () = assert!(
    NAMES.len() <= u16::BITS as usize,
    "each tag needs a bit of `Tags`"
);

impl Tag {
    /// Every tag.
    pub fn all() -> impl Iterator<Item = Tag> {
        NAMES.into_iter().map(|(_, tag)| tag)
    }

    /// The tag's name in files.
    pub fn name(self) -> &'static str {
        NAMES[self as usize].0
    }

    /// What it does, in a designer's words.
    #[doc(hidden)]
    pub fn meaning(self) -> &'static str {
        match self {
            Self::NoWallRun => "Can't be run on.",
            Self::WallRunnable => "Can be run on, in a level where running is opt-in.",
            Self::NoCover => "Gives no cover.",
            Self::NoClimb => "Has no ledges.",
            Self::NoCollision => {
                "Is drawn, but neither collides nor is tinted: foliage, decals, the sky."
            }
            Self::CollisionOnly => "Collides and is tinted, but is not drawn in play.",
            Self::Grapple => "The hook holds here.",
            Self::Hazard => "Touching it respawns the character.",
            Self::Room => "A closed shell that players are inside.",
            Self::Solid => "A closed shell that players are outside.",
            Self::Ladder => "Is climbed as a ladder, where it is upright.",
        }
    }

    /// Reads a name in which case, `_`, `-` and spaces don't matter.
    pub(crate) fn parse(name: &str) -> Result<Self, String> {
        lookup("tag", name, &NAMES)
    }

    fn bit(self) -> u16 {
        1 << self as u16
    }
}

/// A set of tags.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tags(u16);

impl Tags {
    /// Whether the set holds `tag`.
    pub fn has(self, tag: Tag) -> bool {
        self.0 & tag.bit() != 0
    }

    /// A number that differs between any two sets.
    pub(crate) fn bits(self) -> u16 {
        self.0
    }
}

/// Tags switched on and off at one level of a hierarchy. The others are inherited.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct TagSwitches {
    on: u16,
    off: u16,
}

impl TagSwitches {
    /// Switches a tag on or off.
    pub fn set(&mut self, tag: Tag, on: bool) {
        self.unset(tag);
        if on {
            self.on |= tag.bit();
        } else {
            self.off |= tag.bit();
        }
    }

    /// How a tag is switched, or `None` if it is inherited.
    pub fn get(self, tag: Tag) -> Option<bool> {
        if self.on & tag.bit() != 0 {
            Some(true)
        } else if self.off & tag.bit() != 0 {
            Some(false)
        } else {
            None
        }
    }

    /// Lets a tag be inherited again.
    pub fn unset(&mut self, tag: Tag) {
        self.on &= !tag.bit();
        self.off &= !tag.bit();
    }

    /// These switches, overruled by `later`.
    pub(crate) fn then(self, later: Self) -> Self {
        Self {
            on: (self.on & !later.off) | later.on,
            off: (self.off & !later.on) | later.off,
        }
    }

    /// The tags that end up on.
    pub(crate) fn tags(self) -> Tags {
        Tags(self.on)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_tag_is_found_by_its_own_name() {
        for tag in Tag::all() {
            assert_eq!(Tag::parse(tag.name()), Ok(tag));
        }
        assert_eq!(Tag::parse("no_wall-RUN"), Ok(Tag::NoWallRun));
    }

    #[test]
    fn the_later_switch_wins_and_the_rest_is_inherited() {
        let mut parent = TagSwitches::default();
        let mut child = TagSwitches::default();
        parent.set(Tag::NoCover, true);
        parent.set(Tag::NoClimb, true);
        child.set(Tag::NoCover, false);
        let tags = parent.then(child).tags();
        assert!(tags.has(Tag::NoClimb) && !tags.has(Tag::NoCover));
    }
}
