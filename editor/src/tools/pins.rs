//! Badges and labels for what has no geometry to click: markers, entities and missing imports.

use bevy::math::bounding::{Aabb3d, RayCast3d};
use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Color32, Stroke};
use parapet_runtime::level::{Kind, MarkerDrawing, Object, Start};
use parapet_runtime::world::Bounds;

use super::context::ToolCanvas;
use super::figures::is_figure;
use crate::document::{Document, Frame, Target};
use crate::icons;
use crate::viewport::{Canvas, position};

const MISSING_IMPORT: Color32 = Color32::from_rgb(255, 110, 200);
/// A label has at most this many letters.
const LONGEST_LABEL: usize = 44;
/// In points.
const BADGE_RADIUS: f32 = 10.0;
/// A pin has a label while a metre there is at least this many points, or while it is selected or
/// under the mouse. So a large level is not hidden under its names.
const LABELLED_FROM: f32 = 28.0;
/// A figure's badge is this many times its height above its feet.
const OVER_HEAD: f32 = 1.25;
/// That of an entity is this many metres above its model.
const OVER_MODEL: f32 = 0.4;
/// The arrow of a start reaches this many body radii ahead.
const START_ARROW: f32 = 3.5;

/// The pins that were painted in this frame, the last on top.
#[derive(Resource, Default)]
pub(super) struct Pins(Vec<Pin>);

struct Pin {
    target: Target,
    /// Where it can be clicked.
    area: egui::Rect,
    /// The box of a figure or of an entity that is no volume, which can be clicked too.
    body: Option<Frame>,
}

/// How an object's pin looks.
struct PinStyle {
    text: String,
    icon: &'static str,
    color: Color32,
    frame: Frame,
    /// Where its badge is.
    anchor: Vec3,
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
    let mut shown = Vec::new();
    for (target, object) in pinned_objects(&document, canvas.camera.eye.translation) {
        let style = PinStyle::of(target, object, &document);
        let center = style.frame.center();
        let Some(dot) = canvas.project(style.anchor) else {
            continue;
        };
        let is_in_view = canvas.painter.clip_rect().contains(dot);
        if is_in_view && (style.shows_through_walls || canvas.camera.sees(document.world(), center))
        {
            style.paint_badge(&canvas, dot);
            shown.push((target, object, style, dot));
        }
    }
    // Labels go over all the badges.
    let mut labelled_areas = Vec::new();
    for (target, object, style, dot) in shown {
        let area = style.paint_label(&canvas, dot, &mut labelled_areas);
        let is_entity = matches!(object.kind(), Kind::Entity { size: None, .. });
        let is_body = is_entity || is_figure(object);
        let body = is_body.then_some(style.frame);
        pins.0.push(Pin { target, area, body });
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
                icon: icons::of_object(object),
                color: MISSING_IMPORT,
                anchor: frame.center(),
                frame,
                outline: 1.0,
                shows_through_walls: true,
            };
        };
        let mut anchor = frame.center();
        if is_figure(object) {
            let body = &document.profile().body;
            let corner = Vec3::new(body.radius, body.height, body.radius);
            frame.bounds = Bounds::around([-corner.with_y(0.0), corner]);
            anchor = object.placement.at + Vec3::Y * body.height * OVER_HEAD;
        }
        let [red, green, blue] = document.pin_color(object);
        Self {
            text: shortened(target.label(document.level())),
            icon: icons::of_object(object),
            anchor,
            color: Color32::from_rgb(red, green, blue),
            frame,
            outline: match marker.info().drawing {
                MarkerDrawing::Pin | MarkerDrawing::Figure | MarkerDrawing::Lamp => 0.0,
                MarkerDrawing::FaintBox => 0.3,
                _ => 1.0,
            },
            shows_through_walls: document.selection().contains(&target),
        }
    }

    fn of_entity(target: Target, entity: &Object, frame: Frame, document: &Document) -> Self {
        let [red, green, blue] = document.pin_color(entity);
        let is_drawn = document.has_stand_in(entity);
        let mut anchor = frame.center();
        if is_drawn {
            // The badge would hide a small model.
            anchor.y = frame.aabb().max.y + OVER_MODEL;
        }
        Self {
            text: shortened(entity.name.clone()),
            icon: icons::of_object(entity),
            anchor,
            color: Color32::from_rgb(red, green, blue),
            frame,
            outline: if is_drawn { 0.0 } else { 1.0 },
            shows_through_walls: document.selection().contains(&target),
        }
    }

    fn paint_badge(&self, canvas: &Canvas, dot: egui::Pos2) {
        let outline = Stroke::new(1.0, self.color.gamma_multiply(self.outline));
        canvas.outline(self.frame.corners(), outline);
        canvas.badge(dot, BADGE_RADIUS, self.icon, self.color);
    }

    /// Returns the area that can be clicked, with the badge.
    fn paint_label(
        &self,
        canvas: &Canvas,
        dot: egui::Pos2,
        labelled: &mut Vec<egui::Rect>,
    ) -> egui::Rect {
        let badge = egui::Rect::from_center_size(dot, egui::Vec2::splat(2.0 * BADGE_RADIUS));

        let mouse = canvas.painter.ctx().pointer_hover_pos();
        let is_hovered = mouse.is_some_and(|mouse| badge.contains(mouse));
        let is_near = canvas.camera.scale_at(self.anchor) * LABELLED_FROM <= 1.0;
        if !is_near && !is_hovered && !self.shows_through_walls {
            return badge;
        }
        let foot = badge.center_top() - egui::vec2(0.0, 2.0);
        let anchor = Align2::CENTER_BOTTOM;
        // A dark colour can't be read on the plate.
        let ink = self.color.lerp_to_gamma(Color32::WHITE, 0.5);
        let label = canvas.plate_if_clear(labelled, foot, anchor, &self.text, 12.0, ink);
        label.map_or(badge, |label| label.union(badge))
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
