//! The colours of the HUD and of trails.

use bevy_egui::egui::Color32;

/// An ability that can be used, the grappling hook, and good news about the clock.
pub(super) const READY: Color32 = Color32::from_rgb(90, 225, 235);
/// A taut rope, and the spot that a replay tests.
pub(super) const ALERT: Color32 = Color32::from_rgb(255, 90, 60);
/// Text that is of less interest.
pub(super) const QUIET: Color32 = Color32::from_gray(205);
/// The cover mode and its prompts.
pub(super) const COVER: Color32 = Color32::from_rgb(100, 230, 130);

/// The colour of a movement mode, by the mode's name.
pub(crate) fn mode_color(name: &str) -> Color32 {
    match name {
        "walk" => Color32::WHITE,
        "fall" => Color32::from_rgb(255, 175, 90),
        "slide" => Color32::from_rgb(255, 230, 80),
        "dash" => Color32::from_rgb(255, 100, 100),
        "wall_run" => Color32::from_rgb(110, 165, 255),
        "climb" => Color32::from_rgb(250, 120, 240),
        "grapple" => READY,
        "cover" => COVER,
        _ => QUIET,
    }
}
