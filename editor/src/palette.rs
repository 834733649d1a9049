//! The colour and name of each tint and marker, shared by the picture and the panels.

use bevy::color::{Alpha, Mix, Srgba};
use bevy_egui::egui::Color32;
use parapet_runtime::level::{Marker, Preset};
use parapet_runtime::rules::CoverClass;
use parapet_survey::{Class, FAR_FROM_COVER, Shade};

use crate::settings::Overlay;

/// One kind of tint.
pub(crate) struct Swatch {
    pub class: Class,
    pub overlay: Overlay,
    pub name: &'static str,
    /// In sRGB: the usual colour, and one from Okabe and Ito's set for colour-blind readers.
    colors: [[u8; 3]; 2],
}

/// One for each of [`Class::ALL`], in its order.
pub(crate) const SWATCHES: [Swatch; 6] = [
    Swatch {
        class: Class::Cover(CoverClass::Full),
        overlay: Overlay::Cover,
        name: "Full",
        colors: [[40, 200, 90], [0, 158, 115]],
    },
    Swatch {
        class: Class::Cover(CoverClass::Half),
        overlay: Overlay::Cover,
        name: "Half",
        colors: [[255, 205, 20], [240, 228, 66]],
    },
    Swatch {
        class: Class::Cover(CoverClass::Low),
        overlay: Overlay::Cover,
        name: "Too low",
        colors: [[240, 50, 40], [213, 94, 0]],
    },
    Swatch {
        class: Class::WallRun,
        overlay: Overlay::WallRun,
        name: "Wall-run",
        colors: [[30, 110, 255], [0, 70, 190]],
    },
    Swatch {
        class: Class::Ledge,
        overlay: Overlay::Ledge,
        name: "Ledge",
        colors: [[240, 40, 220], [240, 160, 205]],
    },
    Swatch {
        class: Class::Grapple,
        overlay: Overlay::Grapple,
        name: "Grapple",
        colors: [[0, 230, 240], [86, 180, 233]],
    },
];

/// Of X, Y and Z, on handles and in fields.
pub(crate) const AXIS_COLORS: [Color32; 3] = [
    Color32::from_rgb(245, 85, 95),
    Color32::from_rgb(150, 225, 70),
    Color32::from_rgb(80, 155, 255),
];
/// The hatching on what a tag rules out.
pub(crate) const BARRED: [u8; 3] = [52, 54, 60];

impl Swatch {
    pub fn index_of(class: Class) -> Option<usize> {
        SWATCHES.iter().position(|swatch| swatch.class == class)
    }

    pub fn color(&self, colour_blind: bool) -> [u8; 3] {
        self.colors[usize::from(colour_blind)]
    }
}

/// The colour of a shade on a floor or on cover. Good is bluish and bad is warm, which colour-blind readers tell apart too.
pub(crate) fn shade_color(shade: Shade) -> Srgba {
    let (safe, wary, bad) = (
        Srgba::rgb_u8(20, 190, 200),
        Srgba::rgb_u8(255, 200, 60),
        Srgba::rgb_u8(235, 45, 35),
    );
    match shade {
        Shade::Reached => safe.with_alpha(0.45),
        Shade::Unreached => Srgba::rgba_u8(70, 30, 110, 205),
        Shade::Cover(0.0) => safe.with_alpha(0.9),
        Shade::Cover(seen) => if seen < 1.0 { wary } else { bad }.with_alpha(0.9),
        Shade::Floor(0.0, _) => Srgba::rgba_u8(30, 70, 150, 150),
        Shade::Floor(seen, distance) => wary
            .mix(&bad, distance / FAR_FROM_COVER)
            .with_alpha(0.15 + 0.35 * seen),
        _ => bad.with_alpha(0.7),
    }
}

/// A marker's colour, in sRGB.
pub(crate) fn marker_color(marker: Marker) -> [u8; 3] {
    match marker {
        Marker::Checkpoint { .. } => [90, 200, 255],
        Marker::Finish { .. } => [255, 215, 110],
        Marker::Hazard { .. } => Preset::Hazard.color(),
        Marker::Light { color, .. } => color,
        Marker::Hint { .. } => [255, 236, 180],
        Marker::Threat => [255, 90, 80],
        _ => [255; 3],
    }
}

/// A name from a file as a label: `min_width` as "Min width", and `curved-wall` as "Curved wall".
pub(crate) fn sentence(name: &str) -> String {
    let words = name
        .replace(['_', '-'], " ")
        .replace("wall run", "wall-run");
    words
        .char_indices()
        .map(|(at, letter)| {
            if at == 0 {
                letter.to_ascii_uppercase()
            } else {
                letter
            }
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_swatches_are_in_the_order_that_meshes_number_them_by() {
        assert_eq!(SWATCHES.map(|swatch| swatch.class), Class::ALL);
    }
}
