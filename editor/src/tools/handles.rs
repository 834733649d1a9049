//! What the arrows, rings and squares of the gizmos have in common.

use bevy_egui::egui::{Color32, Stroke};

use crate::colors::AXIS_COLORS;

/// How near the mouse must be to a handle, in points.
pub(super) const GRIP: f32 = 9.0;

/// Of some handles, each with its distance from the mouse, the nearest that is within reach.
pub(super) fn nearest_in_reach<T>(handles: impl IntoIterator<Item = (T, f32)>) -> Option<T> {
    let (handle, _) = handles
        .into_iter()
        .filter(|(_, distance)| *distance <= GRIP)
        .min_by(|(_, a), (_, b)| a.total_cmp(b))?;
    Some(handle)
}

/// The stroke of an axis's handle, which is white while the mouse is on it.
pub(super) fn axis_stroke(axis: usize, hovered_axis: Option<usize>) -> Stroke {
    let color = if hovered_axis == Some(axis) {
        Color32::WHITE
    } else {
        AXIS_COLORS[axis]
    };
    Stroke::new(2.5, color)
}
