//! Abilities that can be taken away, to ask what a weaker character reaches.

use super::Profile;

/// One way of getting about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Ability {
    /// Any jump.
    Jump,
    /// A second jump, in the air.
    DoubleJump,
    /// The dash.
    Dash,
    /// The slide.
    Slide,
    /// Catching a ledge.
    Climb,
    /// Running on walls, and jumping off them.
    WallRun,
    /// Swinging or zipping.
    Grapple,
}

impl Ability {
    /// Every ability.
    pub fn all() -> impl Iterator<Item = Self> {
        [
            Self::Jump,
            Self::DoubleJump,
            Self::Dash,
            Self::Slide,
            Self::Climb,
            Self::WallRun,
            Self::Grapple,
        ]
        .into_iter()
    }

    /// Its name in scripts and on the command line.
    pub fn name(self) -> &'static str {
        [
            "jump",
            "double-jump",
            "dash",
            "slide",
            "climb",
            "wall-run",
            "grapple",
        ][self as usize]
    }

    /// Reads a name in which case, `_`, `-` and spaces don't matter. The error names the nearest.
    #[doc(hidden)]
    pub fn parse(name: &str) -> Result<Self, String> {
        crate::file::lookup(
            "ability",
            name,
            &Vec::from_iter(Self::all().map(|it| (it.name(), it))),
        )
    }

    /// A profile without some abilities.
    pub fn remove(abilities: impl IntoIterator<Item = Self>, profile: &Profile) -> Profile {
        let mut weaker = profile.clone();
        for ability in abilities {
            *match ability {
                Self::Jump => &mut weaker.jump.enabled,
                Self::DoubleJump => &mut weaker.jump.double_jump,
                Self::Dash => &mut weaker.dash.enabled,
                Self::Slide => &mut weaker.slide.enabled,
                Self::Climb => &mut weaker.ledge.enabled,
                Self::WallRun => &mut weaker.wall_run.enabled,
                Self::Grapple => &mut weaker.grapple.enabled,
            } = false;
        }
        weaker
    }
}
