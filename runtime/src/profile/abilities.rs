//! Abilities that can be taken away, to ask what a weaker character reaches.

use super::{Ability, Profile};
use crate::file::lookup;

/// Declares [`Ability`] from lines of `Variant: "name" => section.switch;`.
macro_rules! abilities {
    ($(
        #[doc = $doc:literal]
        $variant:ident: $name:literal => $section:ident.$switch:ident;
    )*) => {
        /// One way of getting about.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum Ability {$(
            #[doc = $doc]
            $variant,
        )*}

        impl Ability {
            /// Every ability.
            pub fn all() -> impl Iterator<Item = Self> {
                [$(Self::$variant),*].into_iter()
            }

            /// Its name in scripts and on the command line.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            /// The field of a profile that switches it on.
            fn switch(self, profile: &mut Profile) -> &mut bool {
                match self {
                    $(Self::$variant => &mut profile.$section.$switch,)*
                }
            }
        }
    };
}

pub(super) use abilities;

impl Ability {
    /// Reads a name in which case, `_`, `-` and spaces don't matter. The error names the nearest.
    #[doc(hidden)]
    pub fn parse(name: &str) -> Result<Self, String> {
        let known: Vec<_> = Self::all()
            .map(|ability| (ability.name(), ability))
            .collect();
        lookup("ability", name, &known)
    }

    /// A profile without some abilities.
    pub fn remove(abilities: impl IntoIterator<Item = Self>, profile: &Profile) -> Profile {
        let mut weaker = profile.clone();
        for ability in abilities {
            *ability.switch(&mut weaker) = false;
        }
        weaker
    }
}
