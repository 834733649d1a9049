//! The colours of the HUD and of trails.

use bevy_egui::egui::Color32;
use parapet_runtime::movement::ModeInfo;

/// An ability that can be used, and good news about the clock.
pub(super) const READY: Color32 = Color32::from_rgb(90, 225, 235);
/// A taut rope, and the spot that a replay tests.
pub(super) const ALERT: Color32 = Color32::from_rgb(255, 90, 60);
/// The edge that makes a white mark show on anything.
pub(super) const DARK_EDGE: Color32 = Color32::from_black_alpha(200);
/// Text that is of less interest.
pub(super) const QUIET: Color32 = Color32::from_gray(205);
/// The label and the prompts of cover. The mode's own green would read as full cover.
pub(super) const COVER: Color32 = Color32::WHITE;

pub(crate) const fn mode_color(mode: ModeInfo) -> Color32 {
    let [red, green, blue] = mode.color;
    Color32::from_rgb(red, green, blue)
}
