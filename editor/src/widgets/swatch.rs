//! A small square in a tint's colour and pattern.

use bevy_egui::egui::{self, Color32, Painter, Rect, Stroke};
use parapet_survey::{Class, Pattern};

const BETWEEN_STRIPES: Color32 = Color32::from_rgb(190, 210, 245);
/// In points.
const STRIPE_WIDTH: f32 = 3.0;
/// From one stripe to the next, as a share of the square's width.
const STRIPE_SPACING: f32 = 0.6;

/// `strength` is its opacity, from 0 to 1.
pub(crate) fn paint_swatch(
    painter: &Painter,
    rect: Rect,
    class: Class,
    colour_blind: bool,
    strength: f32,
) {
    let look = class.spec().look;
    let [red, green, blue] = look.color(colour_blind);
    let color = Color32::from_rgb(red, green, blue).gamma_multiply(strength);
    if look.pattern == Pattern::Stripes {
        painter.rect_filled(rect, 1.0, BETWEEN_STRIPES.gamma_multiply(strength));
        paint_stripes(painter, rect, color);
    } else {
        painter.rect_filled(rect, 2.0, color);
    }
}

fn paint_stripes(painter: &Painter, rect: Rect, color: Color32) {
    let clipped = painter.with_clip_rect(rect);
    // The stripes overshoot the square, so that their ends are cut off by its edges.
    let beyond = rect.expand(STRIPE_WIDTH);
    for share in [-STRIPE_SPACING, 0.0, STRIPE_SPACING] {
        let shift = egui::vec2(rect.width() * share, 0.0);
        let ends = [beyond.left_bottom() + shift, beyond.right_top() + shift];
        clipped.line_segment(ends, Stroke::new(STRIPE_WIDTH, color));
    }
}
