//! Makes everything that has one part for each wall class out of one list.

/// Declares the wall classes. Each entry is a variant of `WallClass`, and names:
///
/// - `module`: the class's file in this folder. It is also the name of the class's method on
///   `Rules`, and of its field in `Classes` and `Assessment`.
/// - `rule`: the type in that file that implements `WallRule`.
/// - `answer`: the public type in that file that the method returns. It implements `Display`.
macro_rules! wall_classes {
    ($(
        $(#[$doc:meta])*
        $variant:ident $(($detail:ty))?
        { module: $module:ident, rule: $rule:ident, answer: $answer:ident }
    )*) => {
        /// What a part of a wall is.
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum WallClass {
            $($(#[$doc])* $variant $(($detail))?,)*
        }

        /// What has been measured on one wall, from its own surroundings.
        #[derive(Debug, Default)]
        pub(super) struct Classes {
            $(pub $module: $module::$rule,)*
        }

        impl Classes {
            fn measure(site: &Site, shape: &WallShape, stations: &Stations) -> Self {
                Self {
                    $($module: WallRule::measure(site, shape, stations),)*
                }
            }

            /// The regions of the classes that need no other wall.
            pub fn finished_regions(&self) -> impl Iterator<Item = &Region> {
                [$(self.$module.finished_regions()),*].into_iter().flatten()
            }
        }

        /// The public types that say what a point is.
        pub(super) mod answers {
            pub use super::Assessment;
            $(pub use super::$module::$answer;)*
        }

        const CLASS_COUNT: usize = [$(stringify!($module)),*].len();

        /// Everything that one point is, or why it is not.
        #[derive(Debug, Clone, PartialEq)]
        #[non_exhaustive]
        pub struct Assessment {
            $(
                #[doc = concat!("The answer of [`Rules::", stringify!($module), "`].")]
                pub $module: Result<$module::$answer, Refusal>,
            )*
        }

        impl Assessment {
            /// A sentence for each class, in the order of the fields.
            #[doc(hidden)]
            pub fn reasons(&self) -> [String; CLASS_COUNT] {
                [$(sentence::<$module::$rule>(&self.$module)),*]
            }
        }

        impl Rules<'_> {
            /// Says all that a point is.
            pub fn assess(&self, hit: &Hit) -> Assessment {
                Assessment {
                    $($module: self.$module(hit),)*
                }
            }
        }
    };
}

pub(super) use wall_classes;
