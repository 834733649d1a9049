//! The colours that the picture and the panels share. A class, a marker or a mode declares its own.

use bevy::color::{Alpha, Mix, Srgba};
use bevy_egui::egui::Color32;
use parapet_survey::{FAR_FROM_COVER, Shade};

/// Of X, Y and Z, on handles and in fields.
pub(crate) const AXIS_COLORS: [Color32; 3] = [
    Color32::from_rgb(245, 85, 95),
    Color32::from_rgb(150, 225, 70),
    Color32::from_rgb(80, 155, 255),
];
/// The outlines of cuts. No tint, axis or selection is violet.
pub(crate) const CUT: Color32 = Color32::from_rgb(145, 85, 255);
/// A value that is not its default, or that is being typed.
pub(crate) const CHANGED: Color32 = Color32::from_rgb(125, 180, 255);
pub(crate) const ERROR: Color32 = Color32::from_rgb(255, 110, 100);
pub(crate) const WARNING: Color32 = Color32::from_rgb(255, 190, 90);
/// The hatching on what a tag rules out.
pub(crate) const BARRED: [u8; 3] = [52, 54, 60];

const SAFE: Srgba = Srgba::rgb(20.0 / 255.0, 190.0 / 255.0, 200.0 / 255.0);
const WARY: Srgba = Srgba::rgb(1.0, 200.0 / 255.0, 60.0 / 255.0);
const BAD: Srgba = Srgba::rgb(235.0 / 255.0, 45.0 / 255.0, 35.0 / 255.0);

/// The colour of a shade on a floor or on cover. Good is bluish and bad is warm, which colour-blind
/// readers tell apart too.
pub(crate) fn shade_color(shade: Shade) -> Srgba {
    match shade {
        Shade::Reached => SAFE.with_alpha(0.45),
        Shade::Unreached => Srgba::rgba_u8(70, 30, 110, 205),
        Shade::Cover(0.0) => SAFE.with_alpha(0.9),
        Shade::Cover(seen) if seen < 1.0 => WARY.with_alpha(0.9),
        Shade::Cover(_) => BAD.with_alpha(0.9),
        Shade::Floor { seen: 0.0, .. } => Srgba::rgba_u8(30, 70, 150, 150),
        Shade::Floor { seen, to_cover } => WARY
            .mix(&BAD, to_cover / FAR_FROM_COVER)
            .with_alpha(0.15 + 0.35 * seen),
        _ => BAD.with_alpha(0.7),
    }
}
