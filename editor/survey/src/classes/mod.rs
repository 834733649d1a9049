//! The surface classes, and the overlays that group them.
//!
//! A *class* is what a tint says about a surface, such as half cover. An *overlay* is the classes
//! that are shown or hidden together, and that offer one move: the three heights of cover are one.
//!
//! Each overlay is one file here, which declares all that is particular to it and to its classes.
//! Painting, totals, export, `verify` and the editor's colours, toggles and legend loop over those
//! declarations. To add one, write its file and give it a line in the list below.

mod cover;
mod grapple;
mod ladder;
mod ledge;
mod spec;
mod totals;
mod trial;
mod wall_run;

use parapet_runtime::rules::CoverClass;
use parapet_runtime::rules::bulk::WallClass;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
pub use spec::{ClassSpec, Explanation, Look, OverlaySpec, Pattern};
pub(crate) use spec::{Export, ExportShape, Measure, Move, Source, WallSource};
pub use totals::{Total, Totals};
pub(crate) use trial::{EDGE_MARGIN, Outcome, Sample, Trials, hold, new_script};

/// Makes the two enums and their lists from one table, so that no list can leave a class out.
macro_rules! declare {
    ($($overlay:ident = $overlay_spec:path { $($class:ident = $class_spec:path),+ })+) => {
        /// What a tint says about its surface. See [`Class::spec`].
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        pub enum Class {
            $($(
                #[doc = concat!("Declared by `", stringify!($class_spec), "`.")]
                $class,
            )+)+
        }

        /// Classes that are shown or hidden together. See [`Overlay::spec`].
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Overlay {
            $(
                #[doc = concat!("Declared by `", stringify!($overlay_spec), "`.")]
                $overlay,
            )+
        }

        impl Class {
            /// How many classes there are.
            pub const COUNT: usize = [$($(Self::$class),+),+].len();
            /// Every class, in the order in which they are drawn over each other.
            pub const ALL: [Self; Self::COUNT] = [$($(Self::$class),+),+];

            /// Its declaration.
            pub const fn spec(self) -> &'static ClassSpec {
                match self {
                    $($(Self::$class => &$class_spec,)+)+
                }
            }

            /// The overlay that it belongs to.
            pub const fn overlay(self) -> Overlay {
                match self {
                    $($(Self::$class)|+ => Overlay::$overlay,)+
                }
            }
        }

        impl Overlay {
            /// How many overlays there are.
            pub const COUNT: usize = [$(Self::$overlay),+].len();
            /// Every overlay, in the order of the toolbar and of output.
            pub const ALL: [Self; Self::COUNT] = [$(Self::$overlay),+];
            /// The [`OverlaySpec::name`] of each, in that order.
            pub const NAMES: &[&str] = &[$($overlay_spec.name),+];

            /// Its declaration.
            pub const fn spec(self) -> &'static OverlaySpec {
                match self {
                    $(Self::$overlay => &$overlay_spec,)+
                }
            }

            /// Its classes. Where several are at one point, the first counts.
            pub const fn classes(self) -> &'static [Class] {
                match self {
                    $(Self::$overlay => &[$(Class::$class),+],)+
                }
            }
        }
    };
}

declare! {
    Cover = cover::OVERLAY {
        FullCover = cover::FULL,
        HalfCover = cover::HALF,
        LowCover = cover::LOW
    }
    WallRun = wall_run::OVERLAY { WallRun = wall_run::CLASS }
    Ledge = ledge::OVERLAY { Ledge = ledge::CLASS }
    Grapple = grapple::OVERLAY { Grapple = grapple::CLASS }
    Ladder = ladder::OVERLAY { Ladder = ladder::CLASS }
}

impl From<WallClass> for Class {
    fn from(class: WallClass) -> Self {
        match class {
            WallClass::Cover(cover) => cover.into(),
            WallClass::WallRun => Self::WallRun,
            WallClass::Ledge => Self::Ledge,
        }
    }
}

impl From<CoverClass> for Class {
    fn from(class: CoverClass) -> Self {
        match class {
            CoverClass::Full => Self::FullCover,
            CoverClass::Half => Self::HalfCover,
            CoverClass::Low => Self::LowCover,
        }
    }
}

impl Class {
    /// Its place in [`Class::ALL`].
    pub const fn index(self) -> usize {
        self as usize
    }

    /// Whether its tints fade where the character doesn't get.
    pub fn fades(self) -> bool {
        self.measure()
            .is_some_and(|measure| measure != Measure::FloorLength)
    }

    /// Whether it is cover that can be taken.
    pub(crate) fn hides_body(self) -> bool {
        self.is_cover() && self.spec().is_usable
    }

    /// Whether it is cover of any height.
    pub(crate) fn is_cover(self) -> bool {
        self.overlay() == Overlay::Cover
    }

    /// Whether its tints promise the move of an overlay.
    pub(crate) fn offers(self, overlay: Overlay) -> bool {
        self.overlay() == overlay && self.spec().is_usable
    }

    /// How the rules' walls are painted with it, if it is found on those.
    pub(crate) fn wall_source(self) -> Option<&'static WallSource> {
        match &self.spec().source {
            Source::Walls(source) => Some(source),
            Source::Tagged { .. } => None,
        }
    }

    /// How it is totalled, if it is.
    pub(crate) fn measure(self) -> Option<Measure> {
        Some(self.wall_source()?.measure)
    }
}

impl Overlay {
    /// The overlay with this [`OverlaySpec::name`].
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|overlay| overlay.spec().name == name)
    }

    /// Its name as a key of JSON output, such as `wall_run`.
    pub fn json_key(self) -> String {
        json_key(self.spec().name)
    }

    /// Whether `verify` tries its move.
    pub fn is_verified(self) -> bool {
        self.spec().verify.is_some()
    }
}

/// The name of an overlay or a move as a key of JSON output.
pub fn json_key(name: &str) -> String {
    name.replace('-', "_")
}

impl Serialize for Overlay {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.spec().name)
    }
}

impl<'de> Deserialize<'de> for Overlay {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        Self::named(&name).ok_or_else(|| serde::de::Error::unknown_variant(&name, Self::NAMES))
    }
}

// Two overlays with one shortcut key fail to compile.
const _: () = {
    let mut taken = [false; 10];
    let mut index = 0;
    while index < Overlay::COUNT {
        if let Some(digit) = Overlay::ALL[index].spec().shortcut {
            assert!(!taken[digit as usize], "two overlays have one shortcut");
            taken[digit as usize] = true;
        }
        index += 1;
    }
};
