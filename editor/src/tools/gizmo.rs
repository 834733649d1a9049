//! Moving the selection: along an arrow, or over the ground by dragging the thing itself.

use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, PointerButton, Stroke};

use crate::document::{Document, Target};
use crate::viewport::{Canvas, Lens};

/// An arrow's length, in points.
const LENGTH: f32 = 80.0;
/// How near the mouse must be to an arrow, in points.
const GRIP: f32 = 9.0;
const ARROWS: [(Vec3, Color32); 3] = [
    (Vec3::X, Color32::from_rgb(245, 85, 95)),
    (Vec3::Y, Color32::from_rgb(150, 225, 70)),
    (Vec3::Z, Color32::from_rgb(80, 155, 255)),
];
/// A line of sight that is nearer than this sine to an axis or to the ground gives no steady answer.
const GRAZING: f32 = 0.03;

#[derive(Debug, Clone, Copy)]
pub(super) struct Drag {
    target: Target,
    /// The axis, or `None` for the ground.
    axis: Option<Vec3>,
    /// The point that was grabbed.
    grabbed: Vec3,
    moved: Vec3,
}

/// Where a line of sight comes nearest to an axis through `point`, or meets the level plane there.
fn follow(ray: Ray3d, point: Vec3, axis: Option<Vec3>) -> Option<Vec3> {
    let Some(axis) = axis else {
        let travel = (point.y - ray.origin.y) / ray.direction.y;
        return (ray.direction.y.abs() > GRAZING && travel > 0.0).then(|| ray.get_point(travel).with_y(point.y));
    };
    let across = axis.reject_from_normalized(*ray.direction);
    let nearest = point + axis * (ray.origin - point).dot(across) / across.length_squared();
    (across.length() > GRAZING && (nearest - ray.origin).dot(*ray.direction) > 0.0).then_some(nearest)
}

fn arrow_at(lens: &Lens, pivot: Vec3, mouse: Vec2) -> Option<Vec3> {
    let distances = ARROWS.iter().filter_map(|(axis, _)| {
        let [from, to] = lens.project_line(pivot, pivot + axis * LENGTH * lens.scale_at(pivot))?;
        Some((*axis, Segment2d::new(from, to).closest_point(mouse).distance(mouse)))
    });
    distances.filter(|(_, distance)| *distance <= GRIP).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(axis, _)| axis)
}

/// Returns whether the mouse is on the gizmo, or dragging it.
pub(super) fn update(
    response: &egui::Response,
    canvas: &Canvas,
    document: &mut Document,
    drag: &mut Option<Drag>,
    snap: f32,
) -> bool {
    let lens = &canvas.lens;
    let point = |at: egui::Pos2| Vec2::new(at.x, at.y);
    let (pressed_at, mouse, unsnapped) =
        response.ctx.input(|input| (input.pointer.press_origin(), input.pointer.latest_pos(), input.modifiers.command));
    if let Some((target, at)) =
        document.selection.zip(pressed_at.map(point)).filter(|_| response.drag_started_by(PointerButton::Primary))
    {
        let (pivot, ray) = (document.bounds_of(target).center(), lens.ray(at));
        let axis = arrow_at(lens, pivot, at);
        let on_target = || {
            document
                .world()
                .pick(ray.origin, *ray.direction)
                .filter(|hit| document.is_within(document.target_of(hit.node), target))
        };
        let grabbed = if axis.is_some() { follow(ray, pivot, axis) } else { on_target().map(|hit| hit.point) };
        *drag = grabbed.map(|grabbed| Drag { target, axis, grabbed, moved: Vec3::ZERO });
    }
    if let Some((drag, mouse)) = drag.as_mut().zip(mouse)
        && let Some(now) = follow(lens.ray(point(mouse)), drag.grabbed, drag.axis)
    {
        let by =
            if snap > 0.0 && !unsnapped { ((now - drag.grabbed) / snap).round() * snap } else { now - drag.grabbed };
        document.translate(drag.target, by - std::mem::replace(&mut drag.moved, by));
    }
    let dragged = *drag;
    if !response.dragged_by(PointerButton::Primary) && drag.take().is_some() {
        document.end_gesture();
    }
    let Some(pivot) = document.selection.map(|target| document.bounds_of(target).center()) else {
        return false;
    };
    let hot =
        dragged.map_or_else(|| response.hover_pos().and_then(|at| arrow_at(lens, pivot, point(at))), |drag| drag.axis);
    for (axis, color) in ARROWS {
        let color = if hot == Some(axis) { Color32::WHITE } else { color };
        canvas.arrow(pivot, pivot + axis * LENGTH * lens.scale_at(pivot), Stroke::new(2.5, color));
    }
    if let Some(Drag { moved, .. }) = dragged {
        canvas.label(
            pivot,
            egui::vec2(0.0, 26.0),
            &format!("{:+.2}, {:+.2}, {:+.2} m", moved.x + 0.0, moved.y + 0.0, moved.z + 0.0),
        );
    }
    hot.is_some() || dragged.is_some()
}
