//! Parapet's mark: a wall whose three merlons are too low, half cover and full cover.

use bevy_egui::egui::{self, Color32, Ui};
use parapet_survey::Class;

const STONE: Color32 = Color32::from_rgb(226, 231, 240);
/// Each merlon from the left, with its height as a share of the mark's.
const MERLONS: [(Class, f32); 3] = [
    (Class::LowCover, 0.25),
    (Class::HalfCover, 0.5),
    (Class::FullCover, 0.75),
];
/// Shares of the mark's side.
const MERLON_WIDTH: f32 = 0.27;
const WALL_HEIGHT: f32 = 0.18;

/// `side` is in points.
pub(crate) fn show(ui: &mut Ui, side: f32) {
    let (_, square) = ui.allocate_space(egui::Vec2::splat(side));
    let rounding = side * 0.05;
    let wall = square.with_min_y(square.bottom() - side * WALL_HEIGHT);
    ui.painter().rect_filled(wall, rounding, STONE);
    let foot = square.top() + side * MERLONS[2].1;
    for (index, (class, height)) in MERLONS.into_iter().enumerate() {
        let left = square.left() + side * (1.0 - MERLON_WIDTH) * index as f32 / 2.0;
        let across = left..=left + side * MERLON_WIDTH;
        let merlon = egui::Rect::from_x_y_ranges(across, foot - side * height..=foot);
        let [red, green, blue] = class.spec().look.usual_color;
        ui.painter()
            .rect_filled(merlon, rounding, Color32::from_rgb(red, green, blue));
    }
}
