//! Moving the selection: along an arrow, or by dragging the thing itself.

use bevy::math::Affine3A;
use bevy::prelude::*;
use bevy_egui::egui::{Color32, Key, Stroke};

use super::context::ToolContext;
use super::cut_outlines::selected_cut_at;
use super::handles::{GRIP, axis_stroke, nearest_in_reach};
use super::labels::{BELOW, NEGLIGIBLE};
use super::magnet::{REACH, SnappedPoint, SnappedTo, paint_carried_corner};
use super::openings::Slide;
use super::rooms::{is_eye_in_selection, joined_offset, paint_joints, with_point_handles};
use super::stamp::rest_on;
use super::tool::{Gesture, Outcome, Tool, ToolMenu};
use crate::document::Frame;
use crate::icons;
use crate::one_shot::run;
use crate::text::metres;

pub(super) static TOOL: Tool = Tool {
    name: "Move tool",
    label: "Move",
    icon: icons::ARROWS_OUT_CARDINAL,
    key: Some(Key::W),
    menu: Some(ToolMenu::Arrange),
    hint: "Right-drag and {fly} to fly  ·  Middle-drag to orbit, with Shift to pan  ·  \
           B draws  ·  F1 for all keys",
    explains_surfaces: true,
    update: |world| with_point_handles(world, |world| run(world, update)),
    ..Tool::BLANK
};

/// From the pivot to an arrow's tail, in points. It leaves room to grab the pivot's dot.
const ARROW_TAIL: f32 = 2.0 * GRIP;
/// From the pivot to an arrow's tip, in points.
const ARROW_TIP: f32 = 80.0;

/// A face within this cosine of square to an arrow, under 1°, is one that a side can rest against.
const SQUARE_COSINE: f32 = 0.9999;

struct Arrow {
    axis: usize,
    tail: Vec3,
    tip: Vec3,
}

struct Translation {
    /// The selection's box before the drag.
    frame: Frame,
    /// Its pivot, likewise.
    pivot: Vec3,
    /// The arrow, or `None` for the thing itself.
    axis: Option<usize>,
    grabbed: Vec3,
    /// The point that snaps, where it was before the drag: a corner, or a pivot that was moved.
    corner: Vec3,
    offset: Vec3,
    snapped: Option<SnappedPoint>,
}

fn update(context: ToolContext) -> Outcome {
    if let Some(pixel) = context.pointer.drag_start
        && arrow_at(&context, pixel).is_none()
        && let Some(slide) = Slide::of_selected(&context, pixel)
    {
        return Outcome::began(slide);
    }
    if let Some(pixel) = context.pointer.drag_start
        && let Some(translation) = Translation::begin(&context, pixel)
    {
        return Outcome::began(translation);
    }
    let hovered = arrow_at(&context, context.pointer.position).filter(|_| context.pointer.is_over);
    paint_arrows(&context, hovered);
    if hovered.is_none()
        && let Some(corner) = hovered_corner(&context)
    {
        paint_carried_corner(&context.canvas, corner);
    }
    Outcome::used_if(hovered.is_some())
}

/// The corner that a drag from where the mouse is would snap by.
fn hovered_corner(context: &ToolContext) -> Option<Vec3> {
    if !context.snap.to_vertices || !context.pointer.is_over {
        return None;
    }
    context.editable_frame()?;
    context.selection_corner(selected_point_at(context, context.pointer.position)?)
}

/// The surface at a pixel, if that is selected.
fn selected_point_at(context: &ToolContext, pixel: Vec2) -> Option<Vec3> {
    if let Some(point) = selected_cut_at(context, pixel) {
        return Some(point);
    }
    let hit = context.pick(pixel)?;
    context.document.is_selected_at(&hit).then_some(hit.point)
}

/// Those that can be dragged from this point of view.
fn arrows(context: &ToolContext) -> Vec<Arrow> {
    let Some(pivot) = context.editable_pivot() else {
        return Vec::new();
    };
    let metres_per_point = context.camera().scale_at(pivot);
    let mut arrows = Vec::new();
    for (axis, direction) in Vec3::AXES.into_iter().enumerate() {
        if !context.is_end_on(pivot, direction) {
            arrows.push(Arrow {
                axis,
                tail: pivot + direction * metres_per_point * ARROW_TAIL,
                tip: pivot + direction * metres_per_point * ARROW_TIP,
            });
        }
    }
    arrows
}

/// The axis of the arrow at a pixel.
fn arrow_at(context: &ToolContext, pixel: Vec2) -> Option<usize> {
    nearest_in_reach(arrows(context).iter().map(|arrow| {
        let distance = context.distance_to_line(pixel, arrow.tail, arrow.tip);
        (arrow.axis, distance)
    }))
}

fn paint_arrows(context: &ToolContext, hovered_axis: Option<usize>) {
    for arrow in arrows(context) {
        let stroke = axis_stroke(arrow.axis, hovered_axis);
        context.canvas.arrow(arrow.tail, arrow.tip, stroke);
    }
    if let Some(pivot) = context.editable_pivot() {
        context.canvas.dot(pivot, 3.5, Color32::WHITE);
    }
}

impl Translation {
    /// Grabs an arrow, the dot at the pivot, or a selected surface.
    fn begin(context: &ToolContext, pixel: Vec2) -> Option<Self> {
        let frame = context.editable_frame()?;
        let pivot = context.editable_pivot()?;
        let axis = arrow_at(context, pixel);
        let dot = context.camera().project(pivot);
        let is_on_dot = axis.is_none() && dot.is_some_and(|dot| dot.distance(pixel) <= GRIP);
        let grabbed = if let Some(axis) = axis {
            let direction = Vec3::AXES[axis];
            pivot + direction * context.along_axis(pixel, pivot, direction)?
        } else if is_on_dot {
            context.on_plane(pixel, pivot, context.grid_normal())?
        } else {
            selected_point_at(context, pixel).filter(|_| !is_eye_in_selection(context))?
        };
        let mut corner = grabbed;
        if is_on_dot && context.document.moved_pivot().is_some() {
            corner = pivot;
        } else if context.snap.to_vertices {
            corner = context.selection_corner(grabbed)?;
        }
        Some(Self {
            frame,
            pivot,
            axis,
            grabbed,
            corner,
            offset: Vec3::ZERO,
            snapped: None,
        })
    }

    /// What the selection snaps to, if anything, and the offset that takes it there.
    fn snap(&self, context: &ToolContext) -> Option<(SnappedPoint, Vec3)> {
        if !context.snap.to_vertices {
            return None;
        }
        match self.axis {
            Some(_) if context.pointer.typed.is_some() => None,
            Some(axis) => self.snap_side(context, axis),
            None => self.snap_corner(context),
        }
    }

    /// Takes the corner to what is seen where the mouse has carried it.
    fn snap_corner(&self, context: &ToolContext) -> Option<(SnappedPoint, Vec3)> {
        let camera = context.camera();
        let mouse = context.pointer.position;
        let pixel = match context.on_plane(mouse, self.grabbed, context.grid_normal()) {
            Some(target) => camera.project(self.corner + target - self.grabbed)?,
            // Above the horizon the corner keeps its place beside the mouse.
            None => mouse + camera.project(self.corner)? - camera.project(self.grabbed)?,
        };
        let snapped = context.snapped_to_others(pixel)?;
        let offset = snapped.position - self.corner;
        if context.is_view_flat() {
            // Depth can't be seen there, so it is kept.
            let across = offset.reject_from_normalized(context.grid_normal());
            return snapped.is_on_vertex_or_edge().then_some((snapped, across));
        }
        // A top corner that is carried over the floor must not bury the rest.
        let is_behind_face = (self.frame.center() - self.corner).dot(snapped.normal) < -NEGLIGIBLE;
        (snapped.is_on_vertex_or_edge() || !is_behind_face).then_some((snapped, offset))
    }

    /// Along an arrow, lines up a side of the selection's box with a vertex that the mouse is on,
    /// or with a face that the side has come near.
    fn snap_side(&self, context: &ToolContext, axis: usize) -> Option<(SnappedPoint, Vec3)> {
        let direction = Vec3::AXES[axis];
        let dragged = context.along_axis(context.pointer.position, self.grabbed, direction)?;
        let snapped = context
            .pointed_vertex()
            .or_else(|| self.face_near_side(context, axis, dragged))?;
        let bounds = self.frame.aabb();
        let by_low_side = snapped.position[axis] - bounds.min[axis];
        let by_high_side = snapped.position[axis] - bounds.max[axis];
        let is_low_nearer = (by_low_side - dragged).abs() < (by_high_side - dragged).abs();
        let distance = if is_low_nearer {
            by_low_side
        } else {
            by_high_side
        };
        Some((snapped, direction * distance))
    }

    /// A face within reach of either side of the box, once that has moved by `dragged` metres.
    fn face_near_side(
        &self,
        context: &ToolContext,
        axis: usize,
        dragged: f32,
    ) -> Option<SnappedPoint> {
        let direction = Vec3::AXES[axis];
        let center = self.frame.center() + direction * dragged;
        let half_length = self.frame.aabb().size()[axis] / 2.0;
        let reach = REACH * context.camera().scale_at(center);
        let is_other = |node| !context.document.is_selected(node);
        let world = context.magnet.world();
        let hit = [direction, -direction]
            .into_iter()
            .filter_map(|outward| world.pick_among(center, outward, is_other))
            .filter(|hit| hit.normal[axis].abs() > SQUARE_COSINE)
            .find(|hit| (hit.distance - half_length).abs() < reach)?;
        Some(SnappedPoint {
            position: hit.point,
            normal: hit.normal,
            to: SnappedTo::Face,
        })
    }

    /// The offset that the mouse or the keys ask for.
    fn wanted_offset(&self, context: &ToolContext) -> Option<Vec3> {
        let mouse = context.pointer.position;
        if let Some(axis) = self.axis {
            let direction = Vec3::AXES[axis];
            if let Some(typed) = context.pointer.typed {
                return Some(direction * typed);
            }
            let distance = context.along_axis(mouse, self.grabbed, direction)?;
            let on_grid = direction * context.snap.length(distance);
            return Some(joined_offset(context, self.offset, on_grid, self.axis));
        }
        // A room would leap onto its own furniture.
        if context.snap.to_surfaces && context.document.selected_room().is_none() {
            let document = &context.document;
            let is_other = |node| !document.is_selected(node);
            let camera = context.mouse_camera();
            if let Some(hit) = camera.pick_among(document.world(), mouse, is_other) {
                return Some(rest_on(self.frame, hit.into(), context.snap.grid));
            }
        }
        let target = context.on_plane(mouse, self.grabbed, context.grid_normal())?;
        let on_grid = context.snap.vector(target - self.grabbed);
        Some(joined_offset(context, self.offset, on_grid, None))
    }
}

impl Gesture for Translation {
    fn update(&mut self, context: &mut ToolContext) -> bool {
        let (snapped, snapped_offset) = self.snap(context).unzip();
        self.snapped = snapped;
        let offset = snapped_offset
            .or_else(|| self.wanted_offset(context))
            .unwrap_or(self.offset);
        let transform = Affine3A::from_translation(offset);
        let document = &mut context.document;
        if offset != self.offset {
            self.offset = offset;
            document.preview("moving", |edit| edit.transform(transform));
        }
        if !context.pointer.is_dragging {
            document.commit_transform(transform);
        }
        context.pointer.is_dragging
    }

    fn paint(&self, context: &ToolContext) {
        paint_joints(context);
        paint_arrows(context, self.axis);
        let from = self.pivot;
        let to = from + self.offset;
        let stroke = Stroke::new(1.0, Color32::WHITE);
        context.canvas.line(from, to, stroke);

        let mut distances = Vec::new();
        for (name, distance) in ["X", "Y", "Z"].into_iter().zip(self.offset.to_array()) {
            if distance.abs() > NEGLIGIBLE {
                distances.push(format!("{name} {}", metres(distance)));
            }
        }
        let carries_corner = context.snap.to_vertices && self.axis.is_none();
        let corner = self.corner + self.offset;
        if !distances.is_empty() {
            // Below the corner, it can't hide the mark there.
            let above_label = if carries_corner { corner } else { to };
            context
                .canvas
                .label(above_label, BELOW, &distances.join("   "));
        }
        if let Some(snapped) = self.snapped {
            snapped.paint(&context.canvas);
        }
        if carries_corner {
            paint_carried_corner(&context.canvas, corner);
        }
    }

    fn hint(&self) -> &'static str {
        "Ctrl ignores the snap  ·  On an arrow, type a distance and Enter  ·  Esc cancels"
    }
}
