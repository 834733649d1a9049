//! Labels for what has no geometry to click: markers, entities, and imports whose file is missing.

use bevy::math::bounding::{Aabb3d, RayCast3d};
use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Color32, Stroke};
use parapet_runtime::level::{Kind, MarkerDrawing, Object, Start};
use parapet_runtime::world::Bounds;

use super::context::ToolCanvas;
use crate::document::{Document, Frame, Target};
use crate::viewport::{Canvas, position};

const MISSING_IMPORT: Color32 = Color32::from_rgb(255, 110, 200);
/// A label has at most this many letters.
const LONGEST_LABEL: usize = 44;
/// The side of the square round a pin's dot that can be clicked, in points.
const DOT_AREA: f32 = 14.0;
/// The arrow of a start reaches this many body radii ahead.
const START_ARROW: f32 = 3.5;

/// The pins that were painted in this frame, the last on top.
#[derive(Resource, Default)]
pub(super) struct Pins(Vec<Pin>);

struct Pin {
    target: Target,
    /// Where it can be clicked.
    area: egui::Rect,
    /// The box of an entity that is no volume, which can be clicked too.
    body: Option<Frame>,
}

/// How an object's pin looks.
struct PinStyle {
    text: String,
    color: Color32,
    frame: Frame,
    /// How strongly the frame is outlined, from 0 to 1.
    outline: f32,
    shows_through_walls: bool,
}

impl Pins {
    /// What has a pin at a pixel, from the top down.
    pub fn under(&self, pixel: Vec2) -> impl Iterator<Item = Target> {
        let pins = self.0.iter().rev();
        pins.filter(move |pin| pin.area.contains(position(pixel)))
            .map(|pin| pin.target)
    }

    /// The nearest entity whose box a ray enters within `reach` metres.
    pub fn body_along(&self, ray: Ray3d, reach: f32) -> Option<Target> {
        let entered = self.0.iter().filter_map(|pin| {
            let Frame { space, bounds } = pin.body?;
            let inward = space.inverse();
            let direction = Dir3::new(inward.transform_vector3(*ray.direction)).ok()?;
            let cast = RayCast3d::new(inward.transform_point3(ray.origin), direction, reach);
            let distance =
                cast.aabb_intersection_at(&Aabb3d::new(bounds.center(), bounds.size() / 2.0))?;
            Some((distance, pin.target))
        });
        let nearest = entered.min_by(|(a, _), (b, _)| a.total_cmp(b));
        nearest.map(|(_, target)| target)
    }
}

pub(super) fn paint(canvas: Res<ToolCanvas>, document: Res<Document>, mut pins: ResMut<Pins>) {
    for start in document.starts() {
        if canvas.camera.sees(document.world(), start.position) {
            paint_start(&canvas, *start, document.profile().body.radius);
        }
    }
    pins.0.clear();
    let mut labelled_areas = Vec::new();
    for (target, object) in pinned_objects(&document, canvas.camera.eye.translation) {
        let style = PinStyle::of(target, object, &document);
        let center = style.frame.center();
        let Some(dot) = canvas.project(center) else {
            continue;
        };
        let is_in_view = canvas.painter.clip_rect().contains(dot);
        if is_in_view && (style.shows_through_walls || canvas.camera.sees(document.world(), center))
        {
            let area = style.paint(&canvas, dot, &mut labelled_areas);
            let is_body = matches!(object.kind(), Kind::Entity { size: None, .. });
            let body = is_body.then_some(style.frame);
            pins.0.push(Pin { target, area, body });
        }
    }
}

/// Where labels would overlap the first shows, so the selected come first, and then the nearest.
fn pinned_objects(document: &Document, eye: Vec3) -> Vec<(Target, &Object)> {
    let mut pinned = Vec::new();
    for (&id, object) in &document.level().objects {
        let is_marker = matches!(object.kind(), Kind::Marker(_) | Kind::Entity { .. });
        let is_in_scope = || document.scope().contains(document.level(), id);
        if !object.hidden && (is_marker || object.unread_import().is_some()) && is_in_scope() {
            pinned.push((Target::from(id), object));
        }
    }
    pinned.sort_by_cached_key(|(target, object)| {
        let is_selected = document.selection().contains(target);
        // Floats that are not negative sort as their bits do.
        (!is_selected, object.placement.at.distance(eye).to_bits())
    });
    pinned
}

impl PinStyle {
    fn of(target: Target, object: &Object, document: &Document) -> Self {
        let mut frame = document.own_frame(target);
        if let Kind::Entity { .. } = object.kind() {
            return Self::of_entity(target, object, frame, document);
        }
        let Kind::Marker(marker) = object.kind() else {
            // With nothing read, it has no size, and stands in as a one-metre cube.
            frame.bounds = Bounds::around([Vec3::new(-0.5, 0.0, -0.5), Vec3::new(0.5, 1.0, 0.5)]);
            return Self {
                text: format!("{} can't be read", object.name),
                color: MISSING_IMPORT,
                frame,
                outline: 1.0,
                shows_through_walls: true,
            };
        };
        let [red, green, blue] = marker.color();
        Self {
            text: shortened(target.label(document.level())),
            color: Color32::from_rgb(red, green, blue),
            frame,
            outline: match marker.info().drawing {
                MarkerDrawing::Pin => 0.0,
                MarkerDrawing::FaintBox => 0.3,
                _ => 1.0,
            },
            shows_through_walls: document.selection().contains(&target),
        }
    }

    fn of_entity(target: Target, entity: &Object, frame: Frame, document: &Document) -> Self {
        let [red, green, blue] = document.class_color(entity);
        let is_drawn = document.has_stand_in(entity);
        Self {
            text: shortened(entity.name.clone()),
            color: Color32::from_rgb(red, green, blue),
            frame,
            outline: if is_drawn { 0.0 } else { 1.0 },
            shows_through_walls: document.selection().contains(&target),
        }
    }

    /// Returns the area that can be clicked.
    fn paint(
        &self,
        canvas: &Canvas,
        dot: egui::Pos2,
        labelled: &mut Vec<egui::Rect>,
    ) -> egui::Rect {
        let outline = Stroke::new(1.0, self.color.gamma_multiply(self.outline));
        canvas.outline(self.frame.corners(), outline);
        let rim = Stroke::new(1.0, Color32::BLACK);
        canvas.painter.circle(dot, 4.5, self.color, rim);

        let top = dot + egui::vec2(0.0, 12.0);
        let anchor = Align2::CENTER_TOP;
        let label = canvas.plate_if_clear(labelled, top, anchor, &self.text, 12.0, self.color);
        let dot_area = egui::Rect::from_center_size(dot, egui::Vec2::splat(DOT_AREA));
        label.map_or(dot_area, |label| label.union(dot_area))
    }
}

fn shortened(text: String) -> String {
    match text.char_indices().nth(LONGEST_LABEL) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}

/// A ring of the body's size, and an arrow for the way that it faces.
fn paint_start(canvas: &Canvas, start: Start, radius: f32) {
    let stroke = Stroke::new(1.5, Color32::WHITE);
    let feet = start.position;
    let ahead = Transform::from(start).forward() * radius;
    canvas.ring(feet, [ahead, Vec3::Y.cross(ahead)], stroke);
    canvas.arrow(feet + ahead, feet + START_ARROW * ahead, stroke);
}
