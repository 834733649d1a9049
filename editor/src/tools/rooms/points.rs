//! The handles on the points of a selected prism or wall, which move, add and remove points.

use bevy::math::Affine3A;
use bevy::prelude::*;
use bevy_egui::egui::{self, Color32};
use parapet_runtime::level::{Object, ObjectId, Shape};
use parapet_runtime::math::TOLERANCE;

use super::aim::{Aim, Aiming};
use super::joins::{Neighbours, paint_joints};
use super::mouths::{extend_ends, retract_ends};
use super::outline::{paint_line, rooms_at_ends};
use super::site::Footing;
use super::sizes::{Kind, Sizes};
use crate::colors;
use crate::colors::SELECTED;
use crate::document::{Document, at_height, round_off};
use crate::one_shot::run;
use crate::text::metres;
use crate::tools::context::ToolContext;
use crate::tools::handles::{GRIP, nearest_in_reach};
use crate::tools::labels::BELOW;
use crate::tools::tool::{Gesture, Outcome};
use crate::tools::toolbox::Toolbox;

const HINT: &str =
    "Drag a point to move it, or a small dot to add one  ·  Double-click a point to remove it";
/// The radius of a point's handle, and that of the one on the middle of a side, in points.
const POINT_RADIUS: f32 = 5.0;
const MIDDLE_RADIUS: f32 = 3.0;
/// A side that is drawn shorter than this many points has no room for a handle on its middle.
const SHORTEST_SPLIT: f32 = 4.0 * GRIP;
/// A plan that is within this sine of edge-on in a flat view can't be dragged in.
const EDGE_ON_SINE: f32 = 0.1;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Handle {
    Point(usize),
    /// On the side that begins at this point.
    Middle(usize),
}

/// The points of a block, laid out on the plane of its handles.
pub(super) struct Layout {
    id: ObjectId,
    object: Object,
    /// From that plane, as y = 0, to the world. For an upright block it only raises, so that the
    /// points snap to the world's grid.
    sheet: Affine3A,
    is_upright: bool,
    /// Those of a corridor end at the inner faces of the rooms that it opens into.
    pub points: Vec<Vec2>,
}

struct PointDrag {
    layout: Layout,
    index: usize,
    /// The points that the document has, or that it refused.
    previewed: Vec<Vec2>,
    aim: Option<Aim>,
    fault: Option<String>,
}

/// Gives the handles the mouse before a tool, which still paints its own.
pub(in crate::tools) fn with_point_handles(
    world: &mut World,
    tool: fn(&mut World) -> Outcome,
) -> Outcome {
    let outcome = run(world, edit_points);
    if matches!(outcome, Outcome::Began(_)) {
        return outcome;
    }
    let of_tool = tool(world);
    if matches!(outcome, Outcome::Ignored) {
        of_tool
    } else {
        outcome
    }
}

fn edit_points(mut context: ToolContext, mut toolbox: ResMut<Toolbox>) -> Outcome {
    let layout = Layout::of_selection(&context.document);
    toolbox.handle_hint = layout.is_some().then_some(HINT);
    let Some(mut layout) = layout else {
        return Outcome::Ignored;
    };
    if context.pointer.double_clicked
        && let Some(Handle::Point(index)) = layout.handle_at(&context, context.pointer.position)
    {
        layout.points.remove(index);
        let changed = layout.changed(&context.document, &layout.points);
        let document = &mut context.document;
        document.apply("removing a point", |edit| {
            edit.put(layout.id, Some(changed))
        });
        return Outcome::Used;
    }
    layout.follow_mouse(&context)
}

/// Paints the handles, and lets them be dragged.
pub(super) fn drag_points(context: ToolContext) -> Outcome {
    let layout = Layout::of_selection(&context.document);
    layout.map_or(Outcome::Ignored, |layout| layout.follow_mouse(&context))
}

impl Layout {
    pub fn of_selection(document: &Document) -> Option<Self> {
        let id = document.selected()?.object;
        let object = document.level().objects.get(&id)?;
        let block = object.as_block()?;
        if object.points().is_empty() || object.locked || object.hidden {
            return None;
        }
        // A room is seen from above by its floor, and a solid by its top.
        let height = if block.room().is_some() {
            0.0
        } else {
            block.size.y
        };
        let to_world = object.placement.transform() * Affine3A::from_translation(Vec3::Y * height);
        let up = to_world.transform_vector3(Vec3::Y).normalize_or_zero();
        let is_upright = up.y > 0.0 && up.xz().length() < TOLERANCE;
        let mut sheet = to_world;
        if is_upright {
            sheet = Affine3A::from_translation(Vec3::Y * to_world.translation.y);
        }
        let to_sheet = sheet.inverse() * to_world;
        let points = object.points().iter();
        let mut layout = Self {
            id,
            object: object.clone(),
            sheet,
            is_upright,
            points: points.map(|point| mapped(to_sheet, *point)).collect(),
        };
        if let Some(width) = layout.mouth_width() {
            let rooms = rooms_at_ends(document.level(), &layout.points, layout.floor(), Some(id));
            retract_ends(&mut layout.points, width, &rooms);
        }
        Some(layout)
    }

    /// The block with other points. Of two that have come together, one is left out.
    pub fn changed(&self, document: &Document, points: &[Vec2]) -> Object {
        let mut points = points.to_vec();
        points.dedup_by(|a, b| a.distance(*b) < TOLERANCE);
        if let [first, .., last] = points[..]
            && self.is_ring()
            && first.distance(last) < TOLERANCE
        {
            points.pop();
        }
        if let Some(width) = self.mouth_width() {
            let rooms = rooms_at_ends(document.level(), &points, self.floor(), Some(self.id));
            extend_ends(&mut points, width, &rooms);
        }
        let from_sheet = self.object.placement.transform().inverse() * self.sheet;
        let own = points.into_iter().map(|point| mapped(from_sheet, point));
        let mut object = self.object.clone();
        object.set_points(own.map(|it| round_off(at_height(it, 0.0)).xz()).collect());
        object
    }

    fn floor(&self) -> f32 {
        self.object.placement.at.y
    }

    fn kind(&self) -> Kind {
        let kind = self.object.as_block().and_then(Kind::of);
        kind.unwrap_or(Kind::Prism)
    }

    fn is_ring(&self) -> bool {
        let shape = self.object.as_block().map(|block| block.shape);
        !matches!(shape, Some(Shape::Wall { closed: false, .. }))
    }

    /// Its width, if it is a corridor whose ends may open into rooms.
    fn mouth_width(&self) -> Option<f32> {
        let has_mouths = self.kind() == Kind::Corridor && self.is_upright && !self.is_ring();
        let block = self.object.as_block().filter(|_| has_mouths)?;
        Some(Sizes::of(block).width)
    }

    fn in_world(&self, point: Vec2) -> Vec3 {
        self.sheet.transform_point3(at_height(point, 0.0))
    }

    fn normal(&self) -> Vec3 {
        self.sheet.transform_vector3(Vec3::Y).normalize_or(Vec3::Y)
    }

    /// The indices of the points before and after one, where there are any.
    fn neighbours_of(&self, index: usize) -> [Option<usize>; 2] {
        let count = self.points.len();
        if self.is_ring() {
            return [index + count - 1, index + 1].map(|other| Some(other % count));
        }
        let next = Some(index + 1).filter(|next| *next < count);
        [index.checked_sub(1), next]
    }

    /// Each handle that can be dragged from this point of view, with its pixel.
    fn handles(&self, context: &ToolContext) -> Vec<(Handle, Vec2)> {
        let camera = context.camera();
        let is_edge_on = camera.eye.forward().dot(self.normal()).abs() < EDGE_ON_SINE;
        if camera.orthographic_height.is_some() && is_edge_on {
            return Vec::new();
        }
        let pixel_of = |point: Vec2| camera.project(self.in_world(point));
        let mut handles = Vec::new();
        for (index, &point) in self.points.iter().enumerate() {
            let pixel = pixel_of(point);
            handles.extend(pixel.map(|pixel| (Handle::Point(index), pixel)));
            if let [_, Some(next)] = self.neighbours_of(index)
                && let Some(middle) = pixel_of(point.midpoint(self.points[next]))
                && pixel.is_none_or(|pixel| 2.0 * pixel.distance(middle) >= SHORTEST_SPLIT)
            {
                handles.push((Handle::Middle(index), middle));
            }
        }
        handles
    }

    fn handle_at(&self, context: &ToolContext, pixel: Vec2) -> Option<Handle> {
        let handles = self.handles(context).into_iter();
        nearest_in_reach(handles.map(|(handle, drawn_at)| (handle, drawn_at.distance(pixel))))
    }

    fn follow_mouse(self, context: &ToolContext) -> Outcome {
        let pointer = &context.pointer;
        if let Some(pixel) = pointer.drag_start {
            return match self.handle_at(context, pixel) {
                Some(handle) => Outcome::began(PointDrag::new(self, handle)),
                None => Outcome::Ignored,
            };
        }
        let has_mouse = pointer.is_over && pointer.elsewhere.is_none();
        let hovered = self
            .handle_at(context, pointer.position)
            .filter(|_| has_mouse);
        for (handle, pixel) in self.handles(context) {
            let radius = match handle {
                Handle::Point(_) => POINT_RADIUS,
                Handle::Middle(_) => MIDDLE_RADIUS,
            };
            let color = if hovered == Some(handle) {
                Color32::WHITE
            } else {
                SELECTED
            };
            let center = egui::pos2(pixel.x, pixel.y);
            let outline = egui::Stroke::new(1.0, Color32::BLACK);
            context
                .canvas
                .painter
                .circle(center, radius, color, outline);
        }
        Outcome::used_if(hovered.is_some())
    }
}

/// A point of one plan in another.
fn mapped(transform: Affine3A, point: Vec2) -> Vec2 {
    transform.transform_point3(at_height(point, 0.0)).xz()
}

impl PointDrag {
    fn new(mut layout: Layout, handle: Handle) -> Self {
        let previewed = layout.points.clone();
        let index = match handle {
            Handle::Point(index) => index,
            Handle::Middle(index) => {
                let next = layout.points[(index + 1) % layout.points.len()];
                let middle = layout.points[index].midpoint(next);
                layout.points.insert(index + 1, middle);
                index + 1
            }
        };
        Self {
            layout,
            index,
            previewed,
            aim: None,
            fault: None,
        }
    }

    fn footing(&self, context: &ToolContext, is_mouth: bool) -> Option<Footing> {
        let layout = &self.layout;
        if is_mouth {
            return Footing::next(context, layout.floor(), Some(layout.id));
        }
        let mouse = context.pointer.position;
        let exact = context.snapped_to_others(mouse);
        let exact = exact.filter(|it| it.is_on_vertex_or_edge());
        let position = exact
            .map(|it| it.position)
            .or_else(|| context.on_plane(mouse, layout.in_world(Vec2::ZERO), layout.normal()))?;
        Some(Footing {
            point: layout.sheet.inverse().transform_point3(position).xz(),
            floor: layout.floor(),
            is_exact: exact.is_some(),
        })
    }

    fn aim(&self, context: &ToolContext) -> Option<Aim> {
        let layout = &self.layout;
        let others = layout.neighbours_of(self.index);
        let [before, after] = others.map(|index| Some(layout.points[index?]));
        let is_end = others.contains(&None);
        let footing = self.footing(context, is_end && layout.mouth_width().is_some())?;
        let sizes = Sizes::of(layout.object.as_block()?);
        let mut aiming = Aiming::new(context, layout.kind(), sizes, footing, Some(layout.id));
        aiming.from = before.or(after);
        aiming.in_line_with = after;
        aiming.is_end = is_end;
        if !layout.is_upright {
            aiming.neighbours = Neighbours::NONE;
        }
        let mut aim = aiming.aim();
        if let (Some(length), Some(from)) = (context.pointer.typed, aiming.from) {
            aim.point = from + (aim.point - from).normalize_or_zero() * length;
            aim.guide = None;
        }
        Some(aim)
    }
}

impl Gesture for PointDrag {
    fn update(&mut self, context: &mut ToolContext) -> bool {
        if let Some(aim) = self.aim(context) {
            self.layout.points[self.index] = aim.point;
            self.aim = Some(aim);
        }
        let layout = &self.layout;
        let document = &mut context.document;
        if layout.points != self.previewed {
            self.previewed.clone_from(&layout.points);
            let changed = layout.changed(document, &layout.points);
            self.fault = changed.shape_fault();
            if self.fault.is_none() {
                document.preview("moving a point", |edit| edit.put(layout.id, Some(changed)));
            }
        }
        if context.pointer.is_dragging {
            return true;
        }
        match &self.fault {
            Some(fault) => {
                document.cancel();
                document.refusal = Some(format!("{fault}."));
            }
            None => document.commit(),
        }
        false
    }

    fn paint(&self, context: &ToolContext) {
        let layout = &self.layout;
        let canvas = &context.canvas;
        if layout.kind() == Kind::Room {
            paint_joints(context);
        } else if let Some(aim) = &self.aim {
            aim.paint_guide(context, layout.kind());
        }
        let points: Vec<Vec3> = layout
            .points
            .iter()
            .map(|it| layout.in_world(*it))
            .collect();
        paint_line(canvas, &points, layout.is_ring(), self.fault.is_some());
        let dragged = points[self.index];
        for other in layout.neighbours_of(self.index).into_iter().flatten() {
            let other = points[other];
            let length = metres(dragged.distance(other));
            canvas.label(dragged.midpoint(other), egui::Vec2::ZERO, &length);
        }
        if let Some(fault) = &self.fault {
            canvas.colored_label(dragged, BELOW, fault, colors::ERROR);
        }
    }

    fn hint(&self) -> &'static str {
        "Ctrl ignores the snap  ·  Type a length and Enter  ·  Esc cancels"
    }
}
