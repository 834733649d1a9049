//! Clicking the points of an outline.

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Color32, Stroke};
use parapet_runtime::level::limits;
use parapet_runtime::math::TOLERANCE;

use super::aim::{Aim, Aiming, turned};
use super::draft::Draft;
use super::joins::paint_joints;
use super::outline::{Outline, paint_line};
use super::site::Footing;
use super::sizes::{Kind, Sizes};
use super::typing::{Field, Request, Typing};
use crate::colors;
use crate::document::at_height;
use crate::text::metres;
use crate::tools::context::ToolContext;
use crate::tools::handles::GRIP;
use crate::tools::tool::Gesture;
use crate::viewport::LABEL_SIZE;

/// From the current point to the first of its numbers, in points. It clears the mouse's arrow.
const READOUT: egui::Vec2 = egui::vec2(22.0, 16.0);
/// From one of those numbers to the next, in points.
const LINE_HEIGHT: f32 = 24.0;
/// The fewest points that can be joined into a ring.
const LEAST_IN_RING: usize = 3;

pub(super) struct Plotting {
    /// The points that have been placed.
    placed: Outline,
    /// The wall that the first of them is on, which steps of angle are counted from.
    first: Aim,
    /// Where the next would go.
    next: Aim,
    typing: Typing,
    /// Why what is shown makes no block.
    fault: Option<String>,
    draft: Draft,
    /// Whether the click that placed the first point is still this frame's.
    is_new: bool,
    /// The pixel of the latest click.
    clicked_at: Vec2,
}

impl Plotting {
    pub fn begin(context: &ToolContext, pixel: Vec2, kind: Kind, sizes: Sizes) -> Option<Self> {
        let footing = Footing::first(context, pixel)?;
        let first = Aiming::new(context, kind, sizes, footing, None).aim();
        Some(Self {
            placed: Outline {
                kind,
                sizes,
                floor: first.floor,
                points: vec![first.point],
                is_closed: false,
            },
            first,
            next: first,
            typing: Typing::default(),
            fault: None,
            draft: Draft::default(),
            is_new: context.pointer.drag_start.is_none(),
            clicked_at: pixel,
        })
    }

    fn fields(&self) -> &'static [Field] {
        if self.placed.kind.is_path() {
            &[Field::Length, Field::Angle, Field::Height, Field::Width]
        } else {
            &[Field::Length, Field::Angle, Field::Height]
        }
    }

    fn last(&self) -> Vec2 {
        let last = self.placed.points.last();
        last.copied().unwrap_or(self.first.point)
    }

    /// The unit direction that the angle of the current stretch is measured from: that of the one
    /// before, or straight out of the wall that a corridor begins in, or else +X.
    fn heading(&self) -> Vec2 {
        match (&self.placed.points[..], self.first.guide) {
            ([.., before, last], _) => (last - before).normalize_or(Vec2::X),
            (_, Some(guide)) if self.placed.kind == Kind::Corridor => guide.line.outward,
            _ => Vec2::X,
        }
    }

    /// The sizes, with any that are being typed.
    fn sizes(&self) -> Sizes {
        let mut sizes = self.placed.sizes;
        if let Some(height) = self.typing.number(Field::Height)
            && limits::SIZE.contains(&height.abs())
            && (height > 0.0 || !self.placed.kind.is_hollow())
        {
            sizes.height = height;
        }
        if let Some(width) = self.typing.number(Field::Width)
            && limits::THICKNESS.contains(&width)
        {
            sizes.width = width;
        }
        sizes
    }

    /// Finds the next point from the mouse and from what has been typed.
    fn aim(&mut self, context: &ToolContext) {
        let floor = self.placed.floor;
        if let Some(footing) = Footing::next(context, floor, self.draft.id) {
            let kind = self.placed.kind;
            let mut aiming = Aiming::new(context, kind, self.sizes(), footing, self.draft.id);
            aiming.from = Some(self.last());
            aiming.base = self.first.guide.map_or(Vec2::X, |it| it.line.outward);
            aiming.in_line_with = Some(self.first.point);
            self.next = aiming.aim();
        }
        let first = at_height(self.first.point, floor);
        let first_pixel = context.mouse_camera().project(first);
        if first_pixel.is_some_and(|pixel| pixel.distance(context.pointer.position) <= GRIP) {
            self.next = self.first;
        }
        if let Some(point) = self.typed_point(context) {
            self.next = Aim {
                point,
                floor,
                guide: None,
            };
        }
    }

    /// The mouse gives whichever of the length and the angle has not been typed.
    fn typed_point(&self, context: &ToolContext) -> Option<Vec2> {
        let length = self.typing.number(Field::Length);
        let angle = self.typing.number(Field::Angle);
        length.or(angle)?;
        let pointed = self.next.point - self.last();
        let direction = match angle {
            // A turn to the left is positive, as a yaw is.
            Some(degrees) => turned(self.heading(), -degrees),
            None => pointed.normalize_or(self.heading()),
        };
        let length = length.unwrap_or_else(|| context.snap.length(pointed.length()));
        Some(self.last() + direction * length)
    }

    fn is_closing(&self) -> bool {
        self.placed.points.len() >= LEAST_IN_RING && is_same(self.next.point, self.first.point)
    }

    /// What there would be once the next point was placed.
    fn with_next(&self) -> Outline {
        let mut outline = self.placed.clone();
        outline.sizes = self.sizes();
        if self.is_closing() {
            outline.is_closed = true;
        } else if !is_same(self.next.point, self.last()) {
            outline.points.push(self.next.point);
            // What began in the open takes the floor of the room that it reaches.
            if self.first.guide.is_none() && outline.kind.is_hollow() {
                outline.floor = self.next.floor;
            }
        }
        outline
    }

    /// Places the next point. Returns whether that ends the outline, as the first point or the last
    /// does.
    fn place(&mut self) -> bool {
        let count = self.placed.points.len();
        self.placed = self.with_next();
        self.typing = Typing::default();
        self.placed.points.len() == count
    }

    /// Places a point at the mouse. Returns whether the outline is to be finished.
    fn click(&mut self, context: &ToolContext) -> bool {
        let pointer = &context.pointer;
        let previous = std::mem::replace(&mut self.clicked_at, pointer.position);
        // The second half of a double-click may have strayed to another step of the grid.
        if pointer.double_clicked && previous.distance(pointer.position) <= GRIP {
            return true;
        }
        // On a slow frame, both halves come at once.
        self.place() || pointer.double_clicked
    }

    /// Does what a key asks. Returns whether the outline is to be finished.
    fn obey(&mut self, request: Request, context: &ToolContext) -> bool {
        match request {
            Request::Finish => true,
            Request::TakeBack => {
                self.placed.points.pop();
                false
            }
            Request::Accept => {
                self.aim(context);
                if self.typed_point(context).is_some() {
                    return self.place() && self.placed.is_closed;
                }
                self.placed.sizes = self.sizes();
                self.typing = Typing::default();
                false
            }
        }
    }

    /// Previews an outline. Returns whether it makes a block.
    fn show(&mut self, context: &mut ToolContext, outline: &Outline) -> bool {
        let level = context.document.level();
        let object = outline
            .has_enough_points()
            .then(|| outline.object(level, self.draft.id));
        self.fault = object.as_ref().and_then(|it| it.as_ref().err()).cloned();
        self.draft.show(context, object.and_then(Result::ok));
        self.draft.id.is_some()
    }

    /// Makes the block of the points that have been placed. Returns whether there is one.
    fn finish(&mut self, context: &mut ToolContext) -> bool {
        let placed = self.placed.clone();
        if self.show(context, &placed) {
            context.document.commit();
            return true;
        }
        self.placed.is_closed = false;
        if let Some(fault) = &self.fault {
            context.document.refusal = Some(format!("{fault}. Backspace takes a point back."));
        }
        false
    }

    fn readout(&self, field: Field) -> String {
        let stretch = self.next.point - self.last();
        let turn = -self
            .heading()
            .angle_to(stretch.normalize_or(self.heading()));
        // Adding zero turns −0 into 0.
        let degrees = (turn.to_degrees() * 10.0).round() / 10.0 + 0.0;
        let (name, shown, unit) = match field {
            Field::Length => ("Length", metres(stretch.length()), " m"),
            Field::Angle => ("Angle", format!("{degrees}°"), "°"),
            Field::Height => ("Height", metres(self.placed.sizes.height), " m"),
            Field::Width => ("Width", metres(self.placed.sizes.width), " m"),
        };
        match self.typing.text(field) {
            "" => format!("{name} {shown}"),
            typed if field == self.typing.field => format!("{name} {typed}|{unit}"),
            typed => format!("{name} {typed}{unit}"),
        }
    }

    /// The numbers, one under another, with the one that digits go to in colour.
    fn paint_readouts(&self, context: &ToolContext) {
        let canvas = &context.canvas;
        let Some(point) = canvas.project(at_height(self.next.point, self.placed.floor)) else {
            return;
        };
        let mut lines = Vec::new();
        for &field in self.fields() {
            let is_active = field == self.typing.field;
            let is_of_stretch = matches!(field, Field::Length | Field::Angle);
            if is_active {
                lines.push((self.readout(field), colors::CHANGED));
            } else if is_of_stretch || !self.typing.text(field).is_empty() {
                lines.push((self.readout(field), Color32::WHITE));
            }
        }
        let step = self.next.floor - self.with_next().floor;
        if step.abs() > TOLERANCE {
            let way = if step > 0.0 { "higher" } else { "lower" };
            let warning = format!("That floor is {} {way}", metres(step.abs()));
            lines.push((warning, colors::WARNING));
        }
        lines.extend(self.fault.clone().map(|fault| (fault, colors::ERROR)));

        let mut corner = point + READOUT;
        let height = lines.len() as f32 * LINE_HEIGHT;
        if corner.y + height > canvas.camera.rect.max.y {
            corner.y = point.y - READOUT.y - height;
        }
        for (text, color) in lines {
            canvas.plate(corner, Align2::LEFT_TOP, &text, LABEL_SIZE, color);
            corner.y += LINE_HEIGHT;
        }
    }
}

fn is_same(one: Vec2, other: Vec2) -> bool {
    one.distance(other) < 2.0 * TOLERANCE
}

impl Gesture for Plotting {
    fn update(&mut self, context: &mut ToolContext) -> bool {
        if self.draft.is_overtaken(&context.document) {
            return false;
        }
        let mut should_finish = false;
        let window = context.canvas.painter.ctx();
        for event in window.input(|input| input.events.clone()) {
            if let Some(request) = self.typing.read(&event, self.fields()) {
                should_finish |= self.obey(request, context);
            }
        }
        if self.placed.points.is_empty() {
            context.document.cancel();
            return false;
        }
        self.aim(context);
        let is_first_click = std::mem::take(&mut self.is_new);
        if context.pointer.released && !is_first_click {
            should_finish |= self.click(context);
        }
        if should_finish && self.finish(context) {
            return false;
        }
        let outline = self.with_next();
        self.show(context, &outline);
        true
    }

    fn paint(&self, context: &ToolContext) {
        let outline = self.with_next();
        let canvas = &context.canvas;
        if outline.kind == Kind::Room && self.draft.id.is_some() {
            paint_joints(context);
        } else {
            self.next.paint_guide(context, outline.kind);
        }
        let points = outline.points.iter();
        let points: Vec<Vec3> = points.map(|it| at_height(*it, outline.floor)).collect();
        let is_ring = outline.is_closed || !outline.kind.is_path();
        paint_line(canvas, &points, is_ring, self.fault.is_some());
        if self.is_closing()
            && let Some(center) = canvas.project(at_height(self.first.point, outline.floor))
        {
            let stroke = Stroke::new(2.0, Color32::WHITE);
            canvas.painter.circle_stroke(center, GRIP, stroke);
        }
        if context.pointer.elsewhere.is_none() {
            self.paint_readouts(context);
        }
    }

    fn hint(&self) -> &'static str {
        "Enter or a double-click finishes  ·  Type a length; Tab for angle and height  ·  \
         Backspace goes back"
    }
}
