//! The measures that are written round an opening.

use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, Stroke};
use parapet_runtime::math::TOLERANCE;

use super::fit::Fit;
use crate::text::metres;
use crate::tools::context::ToolContext;

/// Half the length of the tick at each end of a dimension line, in points.
const TICK: f32 = 5.0;
/// Where a length is written from the middle of its line, in points.
const OVER_LINE: egui::Vec2 = egui::vec2(0.0, -14.0);
/// Where the sill's height is written from the foot of its line, in points.
const UNDER_FOOT: egui::Vec2 = egui::vec2(0.0, 16.0);

/// The wall that is left at each side, and the height of the sill.
pub(super) fn paint_measures(context: &ToolContext, fit: &Fit) {
    let canvas = &context.canvas;
    let wall = fit.wall;
    let center = wall.position + Vec3::Y * fit.size.y / 2.0;
    if let Some([left, right]) = fit.margins {
        let is_centered = (left - right).abs() < 2.0 * TOLERANCE;
        for (margin, direction) in [(left, -wall.along()), (right, wall.along())] {
            if margin < TOLERANCE {
                continue;
            }
            let jamb = center + direction * fit.size.x / 2.0;
            let end = jamb + direction * margin;
            paint_dimension(context, jamb, end, Vec3::Y);
            let mut text = metres(margin);
            if is_centered {
                text = format!("= {text}");
            }
            canvas.label(jamb.midpoint(end), OVER_LINE, &text);
        }
    }
    let sill = fit.sill();
    if sill >= TOLERANCE && !context.is_end_on(center, Vec3::Y) {
        let foot = wall.position - Vec3::Y * sill;
        paint_dimension(context, foot, wall.position, wall.along());
        let mut text = metres(sill);
        if let Some(name) = context.snap.name_of_height(sill) {
            text += &format!(", {name}");
        }
        canvas.label(foot, UNDER_FOOT, &text);
    }
}

/// A line with a tick across each end.
fn paint_dimension(context: &ToolContext, from: Vec3, to: Vec3, across: Vec3) {
    let shadow = Stroke::new(3.0, Color32::from_black_alpha(110));
    for stroke in [shadow, Stroke::new(1.0, Color32::WHITE)] {
        context.canvas.line(from, to, stroke);
        for end in [from, to] {
            let tick = across * TICK * context.camera().scale_at(end);
            context.canvas.line(end - tick, end + tick, stroke);
        }
    }
}
