//! Describes each profile field once, for the struct, its default, the file reader and the editor.

use std::ops::RangeInclusive;

/// One group of a profile's fields, borrowed for editing.
#[derive(Debug)]
#[non_exhaustive]
pub struct Section<'a> {
    /// The table's name in a profile file.
    pub name: &'static str,
    /// The fields, in the order of the manual.
    pub fields: Vec<Field<'a>>,
}

/// One field of a profile, borrowed for editing.
#[derive(Debug)]
#[non_exhaustive]
pub struct Field<'a> {
    /// The key in a profile file.
    pub name: &'static str,
    /// What it means, in one line.
    pub doc: &'static str,
    /// The value itself.
    pub value: FieldValue<'a>,
}

/// The value of a [`Field`].
#[derive(Debug)]
#[non_exhaustive]
pub enum FieldValue<'a> {
    /// A quantity.
    Number {
        /// The quantity, in `unit`.
        value: &'a mut f32,
        /// Its unit, empty for a ratio.
        unit: &'static str,
        /// The values that it may take.
        range: RangeInclusive<f32>,
    },
    /// On or off.
    Switch(&'a mut bool),
}

/// A field with a unit and a range is a number, and one without is a switch.
macro_rules! field_value {
    ($place:expr) => {
        $crate::profile::FieldValue::Switch($place)
    };
    ($place:expr, $unit:literal, $range:expr) => {
        $crate::profile::FieldValue::Number {
            value: $place,
            unit: $unit,
            range: $range,
        }
    };
}

/// Declares the profile: sections of `name: type = default, unit, range;` lines.
macro_rules! profile {
    ($(
        #[doc = $section_doc:literal]
        $section:ident: $Section:ident {$(
            #[doc = $doc:literal]
            $field:ident: $type:ty = $default:literal $(, $unit:literal, $range:expr)?;
        )*}
    )*) => {
        /// Every number that says what the character can do, and so what is tinted.
        ///
        /// Lengths are in metres, times in seconds and angles in degrees.
        #[derive(Debug, Clone, Default, PartialEq)]
        #[non_exhaustive]
        pub struct Profile {
            $(
                #[doc = $section_doc]
                pub $section: $Section,
            )*
            /// The rigged model that is drawn for the character, if it has one of its own.
            pub figure: Option<std::sync::Arc<$crate::profile::Figure>>,
        }

        impl Profile {
            /// Lists every field with its name, meaning, unit and range.
            #[doc(hidden)]
            pub fn sections(&mut self) -> Vec<Section<'_>> {
                vec![$(Section {
                    name: stringify!($section),
                    fields: vec![$(Field {
                        name: stringify!($field),
                        doc: $doc.trim_ascii(),
                        value: field_value!(&mut self.$section.$field $(, $unit, $range)?),
                    },)*],
                },)*]
            }
        }

        $(
            #[doc = $section_doc]
            #[derive(Debug, Clone, PartialEq)]
            #[non_exhaustive]
            pub struct $Section {$(
                #[doc = $doc]
                #[doc = concat!("\n\nDefault: ", stringify!($default) $(, " ", $unit)?, ".")]
                pub $field: $type,
            )*}

            impl Default for $Section {
                fn default() -> Self {
                    Self { $($field: $default,)* }
                }
            }
        )*
    };
}

pub(super) use {field_value, profile};
