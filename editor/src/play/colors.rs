//! The colours of the HUD and of trails.

use bevy_egui::egui::Color32;
use parapet_runtime::movement::ModeInfo;

/// An ability that can be used, the grappling hook, and good news about the clock.
pub(super) const READY: Color32 = Color32::from_rgb(90, 225, 235);
/// A taut rope, and the spot that a replay tests.
pub(super) const ALERT: Color32 = Color32::from_rgb(255, 90, 60);
/// Text that is of less interest.
pub(super) const QUIET: Color32 = Color32::from_gray(205);
/// The label and the prompts of cover. The mode's own green would read as full cover.
pub(super) const COVER: Color32 = Color32::WHITE;

pub(crate) const fn mode_color(mode: ModeInfo) -> Color32 {
    let [red, green, blue] = mode.color;
    Color32::from_rgb(red, green, blue)
}
