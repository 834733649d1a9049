//! A small square in a tint's colour and pattern.

use bevy_egui::egui::{self, Color32, Stroke};
use parapet_survey::Class;

use crate::palette::Swatch;

pub(crate) fn paint_swatch(
    painter: &egui::Painter,
    rect: egui::Rect,
    swatch: &Swatch,
    colour_blind: bool,
    strength: f32,
) {
    let [red, green, blue] = swatch.color(colour_blind);
    let color = Color32::from_rgb(red, green, blue).gamma_multiply(strength);
    if swatch.class != Class::WallRun {
        painter.rect_filled(rect, 2.0, color);
        return;
    }
    painter.rect_filled(
        rect,
        1.0,
        Color32::from_rgb(190, 210, 245).gamma_multiply(strength),
    );
    for shift in [-0.6, 0.0, 0.6].map(|shift| egui::vec2(rect.width() * shift, 0.0)) {
        let reach = rect.expand(3.0);
        painter.with_clip_rect(rect).line_segment(
            [reach.left_bottom() + shift, reach.right_top() + shift],
            Stroke::new(3.0, color),
        );
    }
}
