//! Where jump pads and ziplines lead: their paths, and the handle that drags their `to`.

use std::collections::BTreeMap;

use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, Stroke};
use parapet_runtime::level::{Kind, Marker, Object, ObjectId};
use parapet_survey::moves::{Trip, trip_of};

use super::context::ToolContext;
use super::handles::GRIP;
use super::pins::Pins;
use super::tool::{Gesture, Outcome};
use crate::colors::{ERROR, SELECTED};
use crate::document::{Document, Target, round_off};
use crate::icons;
use crate::viewport::{Canvas, position};

/// Besides those of the selection, only this many paths are drawn, the nearest first.
const MOST_PATHS: usize = 40;
/// In points.
const HANDLE_RADIUS: f32 = 6.0;
const BADGE_RADIUS: f32 = 9.0;
/// A label is this many points under its handle.
const LABEL_DROP: egui::Vec2 = egui::vec2(0.0, 24.0);

/// The paths that have been worked out for one revision of the level.
#[derive(Resource, Default)]
pub(super) struct Trips {
    revision: u64,
    known: BTreeMap<ObjectId, Option<Trip>>,
}

/// Moves a marker's `to` with the mouse.
pub(super) struct Aiming {
    marker: ObjectId,
    /// Whether it goes on until a click, as after placing the marker, rather than for a drag.
    awaits_click: bool,
    is_first_frame: bool,
}

impl Trips {
    /// During a drag, only the paths of the selection keep up.
    fn follow(&mut self, document: &Document) {
        let is_new = std::mem::replace(&mut self.revision, document.revision()) != self.revision;
        let is_selected = |id: ObjectId| document.selection().contains(&Target::from(id));
        if is_new {
            self.known
                .retain(|id, _| document.is_previewing() && !is_selected(*id));
        }
    }

    fn of(&mut self, id: ObjectId, document: &Document) -> Option<&Trip> {
        let known = self.known.entry(id);
        known
            .or_insert_with(|| trip_of(document.rules(), id))
            .as_ref()
    }
}

/// The selected marker with its `to`, if it has one that may be changed.
fn selected_target(document: &Document) -> Option<(ObjectId, Vec3)> {
    let id = document
        .selected()
        .filter(|_| document.can_change())?
        .object;
    Some((id, document.level().objects.get(&id)?.target()?))
}

/// Whether the mouse is so near the handle that a label under it would cover the handle's own.
pub(super) fn is_near_handle(context: &ToolContext) -> bool {
    let handle = selected_target(&context.document);
    let at = handle.and_then(|(_, to)| context.camera().project(to));
    at.is_some_and(|at| at.distance(context.pointer.position) <= 2.0 * LABEL_DROP.y)
}

/// A drag from the handle moves it, whatever the tool.
pub(super) fn grab(context: ToolContext) -> Outcome {
    let handle = selected_target(&context.document);
    let grabbed = handle
        .zip(context.pointer.drag_start)
        .filter(|((_, to), pixel)| {
            let at = context.camera().project(*to);
            at.is_some_and(|at| at.distance(*pixel) <= GRIP + HANDLE_RADIUS)
        });
    match grabbed {
        Some(((marker, _), _)) => Outcome::began(Aiming::new(marker, false)),
        None => Outcome::Ignored,
    }
}

impl Aiming {
    fn new(marker: ObjectId, awaits_click: bool) -> Self {
        Self {
            marker,
            awaits_click,
            is_first_frame: true,
        }
    }

    /// For the marker that has just been placed, if it has a `to`.
    pub fn after_placing(document: &Document) -> Option<Self> {
        let (marker, _) = selected_target(document)?;
        Some(Self::new(marker, true))
    }

    /// A pad lands on the surface under the mouse. A cable ends high enough over a floor to hang
    /// from, or right on a wall.
    fn pointed(context: &ToolContext, marker: &Object) -> Option<Vec3> {
        let surface = context.snapped_point(context.pointer.position)?.surface();
        let is_floor = context.document.profile().body.is_floor(surface.normal.y);
        let is_cable = matches!(marker.kind(), Kind::Marker(Marker::Zipline { .. }));
        let lift = Marker::CABLE_HEIGHT * f32::from(is_cable && is_floor);
        Some(round_off(surface.position + Vec3::Y * lift))
    }
}

impl Gesture for Aiming {
    fn update(&mut self, context: &mut ToolContext) -> bool {
        // The click that placed the marker must not aim it too.
        if std::mem::take(&mut self.is_first_frame) && self.awaits_click {
            return true;
        }
        let Some(marker) = context.document.level().objects.get(&self.marker) else {
            return false;
        };
        if let Some(to) = Self::pointed(context, marker).filter(|to| Some(*to) != marker.target()) {
            context.document.preview("aiming", |edit| {
                if let Some(marker) = edit.object(self.marker) {
                    marker.set_target(to);
                }
            });
        }
        let goes_on = if self.awaits_click {
            !context.pointer.released
        } else {
            context.pointer.is_dragging
        };
        if !goes_on {
            context.document.commit();
        }
        goes_on
    }

    fn paint(&self, _: &ToolContext) {}

    fn hint(&self) -> &'static str {
        if self.awaits_click {
            "Click where it leads  ·  Esc leaves it as it is"
        } else {
            "Drag to where it leads  ·  Esc cancels"
        }
    }
}

pub(super) fn paint(context: ToolContext, pins: Res<Pins>, mut trips: ResMut<Trips>) {
    let document = &*context.document;
    let canvas = &context.canvas;
    trips.follow(document);
    let world = document.world();
    let pads = world.jump_pads().iter().map(|pad| pad.object);
    let ids = pads.chain(world.cables().iter().map(|cable| cable.object));
    let objects = &document.level().objects;
    let mut markers: Vec<(ObjectId, &Object)> =
        ids.filter_map(|id| Some((id, objects.get(&id)?))).collect();
    let is_selected = |id: ObjectId| document.selection().contains(&Target::from(id));
    let eye = canvas.camera.eye.translation;
    // Floats that are not negative sort as their bits do.
    markers.sort_by_cached_key(|(id, it)| {
        (!is_selected(*id), it.placement.at.distance(eye).to_bits())
    });

    let hovered = pins
        .under(context.pointer.position)
        .next()
        .filter(|_| context.pointer.is_over);
    let handle = selected_target(document);
    for (id, marker) in markers.into_iter().take(MOST_PATHS) {
        let (Some(to), Some(trip)) = (marker.target(), trips.of(id, document)) else {
            continue;
        };
        let above = Vec3::Y * document.profile().body.radius;
        let mut ends = [marker.placement.at, to].into_iter();
        if is_selected(id) || ends.any(|end| canvas.camera.sees(world, end + above)) {
            paint_path(canvas, document, marker, trip, is_selected(id));
        }
        if handle == Some((id, to)) {
            paint_handle(canvas, to);
            canvas.label(to, LABEL_DROP, &trip.sentence);
        } else if hovered == Some(Target::from(id)) {
            let at = position(context.pointer.position) + LABEL_DROP;
            canvas.plate(
                at,
                egui::Align2::CENTER_TOP,
                &trip.sentence,
                13.0,
                Color32::WHITE,
            );
        }
    }
}

/// A cable shows its own way, so the feet's is drawn only if it is selected or blocked.
fn paint_path(
    canvas: &Canvas,
    document: &Document,
    marker: &Object,
    trip: &Trip,
    is_selected: bool,
) {
    let journey = &trip.journey;
    let is_cable = matches!(marker.kind(), Kind::Marker(Marker::Zipline { .. }));
    if is_cable && journey.arrives() && !is_selected {
        return;
    }
    let [red, green, blue] = document.pin_color(marker);
    let color = if journey.arrives() {
        Color32::from_rgb(red, green, blue)
    } else {
        ERROR
    };
    let stroke = Stroke::new(if is_selected { 2.5 } else { 1.5 }, color);
    let outline = Stroke::new(stroke.width + 2.0, Color32::from_black_alpha(110));
    for stroke in [outline, stroke] {
        for pair in journey.feet.windows(2) {
            canvas.line(pair[0], pair[1], stroke);
        }
    }
    let Some(&end) = journey.feet.last() else {
        return;
    };
    if journey.arrives() {
        let radius = document.profile().body.radius;
        canvas.ring(end, [Vec3::X * radius, Vec3::Z * radius], stroke);
    } else if let Some(stopped) = canvas.project(end) {
        canvas.line(
            end,
            marker.target().unwrap_or(end),
            Stroke::new(1.0, Color32::GRAY),
        );
        canvas.badge(stopped, BADGE_RADIUS, icons::X, ERROR);
    }
}

fn paint_handle(canvas: &Canvas, to: Vec3) {
    canvas.dot(to, HANDLE_RADIUS + 1.5, Color32::BLACK);
    canvas.dot(to, HANDLE_RADIUS, SELECTED);
}
