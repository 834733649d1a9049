//! Pushing and pulling a side of the selection's box. That resizes a block, and scales all else.

use bevy::math::Affine3A;
use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, Key, Stroke};
use parapet_runtime::level::limits;
use parapet_runtime::world::Bounds;

use super::context::ToolContext;
use super::handles::nearest_in_reach;
use super::labels::{NEGLIGIBLE, paint_size};
use super::magnet::SnappedPoint;
use super::rooms::{joined_length, paint_joints};
use super::tool::{Gesture, Outcome, Tool, ToolMenu};
use crate::colors::AXIS_COLORS;
use crate::document::Frame;
use crate::icons;
use crate::one_shot::run;

pub(super) static TOOL: Tool = Tool {
    name: "Scale tool",
    label: "Scale",
    icon: icons::RESIZE,
    key: Some(Key::R),
    menu: Some(ToolMenu::Arrange),
    hint: "Drag a square to push or pull that side  ·  Drag the dot to scale all sides",
    update: |world| run(world, update),
    ..Tool::BLANK
};

/// A direction within this cosine of an axis, under 1°, counts as along it.
const ALIGNED_COSINE: f32 = 0.9999;
/// A side that is edge-on within this cosine counts as facing the eye, as in a view from the top.
const FACING_COSINE: f32 = 0.01;
/// With the grid on, the corner scales in steps of one part in this many.
const FACTOR_STEPS: f32 = 20.0;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Handle {
    Side {
        axis: usize,
        is_high_end: bool,
    },
    /// The top corner, which scales all sides about the middle of the base, or about a moved pivot.
    Corner,
}

/// The line that a handle is dragged along.
#[derive(Clone, Copy)]
struct Track {
    /// The point that stays where it is.
    anchor: Vec3,
    handle: Vec3,
}

pub(super) struct Resize {
    /// The selection's box before the drag.
    frame: Frame,
    /// Where its pivot has been moved to, if it has.
    pivot: Option<Vec3>,
    handle: Handle,
    grabbed: Vec3,
    /// How long the handle's track is now, in metres.
    length: f32,
}

fn update(context: ToolContext) -> Outcome {
    if let Some(pixel) = context.pointer.drag_start {
        let resize =
            Resize::by_handle(&context, pixel).or_else(|| Resize::by_face(&context, pixel));
        if let Some(resize) = resize {
            return Outcome::began(resize);
        }
    }
    Outcome::used_if(paint_handles(&context))
}

impl Handle {
    fn all() -> impl Iterator<Item = Self> {
        let sides = (0..3)
            .flat_map(|axis| [false, true].map(|is_high_end| Self::Side { axis, is_high_end }));
        sides.chain([Self::Corner])
    }

    /// In the space of the box.
    fn local_track(self, bounds: Bounds) -> Track {
        let center = bounds.center();
        let Self::Side { axis, is_high_end } = self else {
            return Track {
                anchor: center.with_y(bounds.min.y),
                handle: bounds.max,
            };
        };
        let half = Vec3::AXES[axis] * bounds.size() / 2.0;
        let outward = if is_high_end { half } else { -half };
        Track {
            anchor: center - outward,
            handle: center + outward,
        }
    }

    /// In the space of the box. A pivot that has been moved is what stays, unless that would leave
    /// a side with no track: then the opposite side stays, as usual.
    fn local_track_about(self, frame: Frame, pivot: Option<Vec3>) -> Track {
        let mut track = self.local_track(frame.bounds);
        let Some(pivot) = pivot else {
            return track;
        };
        let pivot = frame.space.inverse().transform_point3(pivot);
        match self {
            Self::Side { axis, .. } => {
                if (track.handle - pivot).dot(track.direction()) > NEGLIGIBLE {
                    track.anchor[axis] = pivot[axis];
                }
            }
            Self::Corner => {
                let is_pivot_high = (pivot - frame.bounds.center()).cmpgt(Vec3::splat(NEGLIGIBLE));
                track.anchor = pivot;
                track.handle = Vec3::select(is_pivot_high, frame.bounds.min, frame.bounds.max);
            }
        }
        track
    }

    fn track(self, frame: Frame, pivot: Option<Vec3>) -> Track {
        let local = self.local_track_about(frame, pivot);
        Track {
            anchor: frame.space.transform_point3(local.anchor),
            handle: frame.space.transform_point3(local.handle),
        }
    }
}

impl Track {
    fn length(&self) -> f32 {
        self.anchor.distance(self.handle)
    }

    fn direction(&self) -> Vec3 {
        (self.handle - self.anchor).normalize_or_zero()
    }
}

/// The handles that can be dragged from this point of view.
fn usable_handles(context: &ToolContext) -> Vec<(Handle, Track)> {
    let Some(frame) = context.editable_frame() else {
        return Vec::new();
    };
    let mut usable = Vec::new();
    for handle in Handle::all() {
        let track = handle.track(frame, context.document.moved_pivot());
        if track.length() > NEGLIGIBLE && !context.is_end_on(track.handle, track.direction()) {
            usable.push((handle, track));
        }
    }
    usable
}

fn handle_at(context: &ToolContext, pixel: Vec2) -> Option<Handle> {
    let handles = usable_handles(context).into_iter();
    nearest_in_reach(handles.filter_map(|(handle, track)| {
        let drawn_at = context.camera().project(track.handle)?;
        Some((handle, drawn_at.distance(pixel)))
    }))
}

/// Returns whether the mouse is on one of them.
pub(super) fn paint_handles(context: &ToolContext) -> bool {
    let hovered = handle_at(context, context.pointer.position).filter(|_| context.pointer.is_over);
    for (handle, track) in usable_handles(context) {
        let Some(center) = context.canvas.project(track.handle) else {
            continue;
        };
        let sight = context.camera().direction_to(track.handle);
        let is_behind = sight.dot(track.direction()) >= FACING_COSINE;
        let is_corner = handle == Handle::Corner;
        let width = if is_behind && !is_corner { 7.0 } else { 10.0 };
        let rounding = if is_corner { 6.0 } else { 1.0 };
        let color = match handle {
            _ if hovered == Some(handle) => Color32::WHITE,
            Handle::Side { axis, .. } => AXIS_COLORS[axis],
            Handle::Corner => Color32::from_gray(215),
        };
        context.canvas.painter.rect(
            egui::Rect::from_center_size(center, egui::Vec2::splat(width)),
            rounding,
            color,
            Stroke::new(1.0, Color32::BLACK),
            egui::StrokeKind::Outside,
        );
    }
    hovered.is_some()
}

impl Resize {
    pub fn by_handle(context: &ToolContext, pixel: Vec2) -> Option<Self> {
        let frame = context.editable_frame()?;
        let handle = handle_at(context, pixel)?;
        let track = handle.track(frame, context.document.moved_pivot());
        Self::new(context, pixel, frame, handle, track.handle)
    }

    /// By the side that the selected surface at a pixel faces.
    pub fn by_face(context: &ToolContext, pixel: Vec2) -> Option<Self> {
        let frame = context.editable_frame()?;
        let hit = context.pick(pixel)?;
        if !context.document.is_selected_at(&hit) {
            return None;
        }
        let mut normal = frame.space.inverse().transform_vector3(hit.normal);
        // The inside of a room faces away from the side that it is on.
        if context.document.is_inner_face(&hit) {
            normal = -normal;
        }
        let axis = normal.abs().max_position();
        let is_high_end = normal[axis] > 0.0;
        let handle = Handle::Side { axis, is_high_end };
        Self::new(context, pixel, frame, handle, hit.point)
    }

    /// The mouse is followed along a line through `point`, parallel to the handle's track.
    fn new(
        context: &ToolContext,
        pixel: Vec2,
        frame: Frame,
        handle: Handle,
        point: Vec3,
    ) -> Option<Self> {
        let pivot = context.document.moved_pivot();
        let track = handle.track(frame, pivot);
        if track.length() <= NEGLIGIBLE {
            return None;
        }
        let direction = track.direction();
        Some(Self {
            frame,
            pivot,
            handle,
            grabbed: point + direction * context.along_axis(pixel, point, direction)?,
            length: track.length(),
        })
    }

    /// The length of the track that the mouse or the keys ask for.
    fn wanted_length(&self, context: &ToolContext) -> Option<f32> {
        let track = self.handle.track(self.frame, self.pivot);
        let original = track.length();
        let is_corner = self.handle == Handle::Corner;
        if let Some(typed) = context.pointer.typed.filter(|typed| *typed > 0.0) {
            let factor = match self.handle {
                Handle::Corner => typed,
                Handle::Side { axis, .. } => typed / self.frame.bounds.size()[axis].max(NEGLIGIBLE),
            };
            return Some(original * factor);
        }

        let direction = track.direction();
        if let Some(vertex) = self.lined_up_with(context) {
            return Some((vertex.position - track.anchor).dot(direction));
        }
        let mouse = context.pointer.position;
        let dragged = original + context.along_axis(mouse, self.grabbed, direction)?;
        let snap = &context.snap;
        if !is_corner
            && let Some(joined) = joined_length(context, track.anchor, direction, dragged)
            && joined >= snap.shortest_side()
        {
            return Some(joined);
        }
        // A side that is square to the grid lands on it. Any other gets a round length.
        let on_grid = if direction.abs().max_element() > ALIGNED_COSINE {
            let anchor = track.anchor.dot(direction);
            snap.length(anchor + dragged) - anchor
        } else {
            snap.length(dragged)
        };
        let snapped = if is_corner && snap.grid > 0.0 {
            let steps = (dragged / original * FACTOR_STEPS).round().max(1.0);
            original * steps / FACTOR_STEPS
        } else if direction.y.abs() > ALIGNED_COSINE {
            snap.height(dragged, on_grid)
        } else {
            on_grid
        };
        let shortest = snap.shortest_side().min(original);
        Some(snapped.max(shortest))
    }

    /// The vertex under the mouse, if a side is being dragged and can come level with it.
    fn lined_up_with(&self, context: &ToolContext) -> Option<SnappedPoint> {
        let vertex = context.pointed_vertex()?;
        let track = self.handle.track(self.frame, self.pivot);
        let length = (vertex.position - track.anchor).dot(track.direction());
        (self.handle != Handle::Corner && length >= *limits::SIZE.start()).then_some(vertex)
    }

    fn transform(&self) -> Affine3A {
        let track = self.handle.local_track_about(self.frame, self.pivot);
        let factor = self.length / track.length();
        let scaled_axes = match self.handle {
            Handle::Side { axis, .. } => Vec3::AXES[axis],
            Handle::Corner => Vec3::ONE,
        };
        let scale = Affine3A::from_scale(Vec3::ONE + scaled_axes * (factor - 1.0));
        let at_anchor = self.frame.space * Affine3A::from_translation(track.anchor);
        at_anchor * scale * at_anchor.inverse()
    }
}

impl Gesture for Resize {
    fn update(&mut self, context: &mut ToolContext) -> bool {
        let length = self.wanted_length(context).unwrap_or(self.length);
        let document = &mut context.document;
        if length != self.length {
            self.length = length;
            document.preview("resizing", |edit| edit.transform(self.transform()));
        }
        if !context.pointer.is_dragging {
            document.commit_transform(self.transform());
        }
        context.pointer.is_dragging
    }

    fn paint(&self, context: &ToolContext) {
        paint_joints(context);
        if let Some(frame) = context.document.frame() {
            paint_size(context, frame);
        }
        if let Some(vertex) = self.lined_up_with(context) {
            vertex.paint(&context.canvas);
        }
    }

    fn hint(&self) -> &'static str {
        match self.handle {
            Handle::Corner => "Ctrl ignores the snap  ·  Type a factor and Enter  ·  Esc cancels",
            Handle::Side { .. } => {
                "Ctrl ignores the snap  ·  Type a size and Enter  ·  Esc cancels"
            }
        }
    }
}
