//! How kinds of marker and shapes of block are declared.
//!
//! Each kind is described once, by a constant and one line of [`declare_kinds!`]. Level files, glTF
//! exports, the fingerprint and the editor work from that description, and name no kind.

use std::ops::RangeInclusive;

use glam::{Vec2, Vec3};

/// Describes one value that a kind of marker or shape has, such as a light's reach.
#[derive(Debug)]
#[non_exhaustive]
pub struct Parameter {
    /// Its key in a level file and in glTF `extras`.
    pub key: &'static str,
    /// Its label in the editor.
    pub label: &'static str,
    /// What it means, in one line.
    pub help: &'static str,
    /// Its unit, or empty if it has none.
    pub unit: &'static str,
    /// What each of its numbers may be. A colour or a switch ignores this.
    pub range: RangeInclusive<f32>,
    /// How much it changes for each pixel that its control is dragged. A colour or a switch ignores this.
    pub drag_step: f32,
}

/// The value of a [`Parameter`], borrowed for reading or editing.
#[derive(Debug)]
pub enum ParameterValue<'a> {
    /// One number.
    Number(&'a mut f32),
    /// A whole number.
    Whole(&'a mut u32),
    /// Two numbers, such as a width and a height.
    Pair(&'a mut Vec2),
    /// Three numbers, such as a size.
    Vector(&'a mut Vec3),
    /// On or off.
    Switch(&'a mut bool),
    /// A colour in sRGB.
    Color(&'a mut [u8; 3]),
}

/// Lets a field's type choose its [`ParameterValue`].
macro_rules! value_from {
    ($variant:ident, $type:ty) => {
        impl<'a> From<&'a mut $type> for ParameterValue<'a> {
            fn from(value: &'a mut $type) -> Self {
                Self::$variant(value)
            }
        }
    };
}

value_from!(Number, f32);
value_from!(Whole, u32);
value_from!(Pair, Vec2);
value_from!(Vector, Vec3);
value_from!(Switch, bool);
value_from!(Color, [u8; 3]);

/// The parameters of one marker or shape. No kind has enough of them to need the heap.
pub(super) type Parameters<'a> = smallvec::SmallVec<[(&'static Parameter, ParameterValue<'a>); 4]>;

/// Ties each variant of an enum to its description, and each of its fields to a [`Parameter`].
///
/// A line is `Variant { fields } => INFO [field: PARAMETER, ..];`, with the parameters in the order
/// in which files and the editor list them. `INFO` is a constant with a `name` and a `default`.
/// The lines become `match` arms, so a variant or a field that is left out does not compile.
macro_rules! declare_kinds {
    (
        $Enum:ident: $Info:ident;
        $($variant:ident $fields:tt => $info:path [$($field:ident: $parameter:path),*];)*
    ) => {
        impl $Enum {
            /// One of each kind with its name in files, as it is unless the designer changes it.
            #[doc(hidden)]
            pub const KINDS: [(&'static str, Self); [$(stringify!($variant)),*].len()] = [$({
                let info: &$Info = &$info;
                assert!(
                    matches!(info.default, Self::$variant { .. }),
                    concat!("the default of `", stringify!($variant), "` is another variant"),
                );
                (info.name, info.default)
            }),*];

            /// The description of its kind.
            #[doc(hidden)]
            pub const fn info(&self) -> &'static $Info {
                match self {
                    $(Self::$variant { .. } => &$info,)*
                }
            }

            /// Each of its parameters, with the value to read or to change.
            #[doc(hidden)]
            #[deny(unused_variables, reason = "a field with no parameter would not be saved")]
            pub fn parameters(
                &mut self,
            ) -> impl Iterator<
                Item = (&'static $crate::level::Parameter, $crate::level::ParameterValue<'_>),
            > {
                let parameters: $crate::level::kinds::Parameters = match self {
                    $(Self::$variant $fields => smallvec::smallvec![
                        $((&$parameter, $field.into())),*
                    ],)*
                };
                parameters.into_iter()
            }
        }
    };
}

pub(super) use declare_kinds;
