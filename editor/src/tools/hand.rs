//! What every tool works with: the mouse, the keys, the picture and the document, for one frame.

use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, Key, PointerButton};
use parapet_runtime::world::Hit;

use super::snap::Snap;
use crate::document::Document;
use crate::settings::Settings;
use crate::viewport::Canvas;

pub(super) const SELECTED: Color32 = Color32::from_rgb(255, 160, 50);
/// How near the mouse must be to a handle, in points.
pub(super) const GRIP: f32 = 9.0;
/// A line of sight that is nearer than this sine to an axis or to a plane gives no steady answer.
const GRAZING: f32 = 0.03;

/// A drag, or a drawing in several strokes.
pub(super) trait Gesture: Send + Sync + 'static {
    /// Follows the mouse for a frame, and returns whether there is more to come.
    fn go_on(&mut self, hand: &mut Hand) -> bool;
    fn show(&self, _hand: &Hand) {}
    fn hint(&self) -> &'static str;
}

pub(super) struct Hand<'a> {
    pub canvas: &'a Canvas,
    pub document: &'a mut Document,
    pub snap: Snap,
    /// Where the mouse is, in the window's points.
    pub mouse: Vec2,
    pub is_over: bool,
    /// Where the left button went down, if it has just begun to drag.
    pub started: Option<Vec2>,
    /// Whether it is still dragging, and Enter has not been pressed.
    pub holding: bool,
    pub clicked: bool,
    /// Whether it has just come up after going down in the viewport, even if it moved meanwhile.
    pub released: bool,
    pub double_clicked: bool,
    pub shift: bool,
    /// A number that has been typed, which stands in for the mouse.
    pub typed: Option<f32>,
    /// The ends that the ruler has just been given.
    pub measured: Option<[Vec3; 2]>,
    context: egui::Context,
}

pub(super) fn point(at: egui::Pos2) -> Vec2 {
    Vec2::new(at.x, at.y)
}

/// A length as people write it: to the millimetre, without trailing zeros.
pub(super) fn metres(length: f32) -> String {
    format!("{} m", (length * 1e3).round() / 1e3 + 0.0)
}

impl<'a> Hand<'a> {
    pub fn new(
        response: &egui::Response,
        canvas: &'a Canvas,
        document: &'a mut Document,
        settings: &Settings,
        navigating: bool,
    ) -> Self {
        let (pressed_at, mouse, modifiers, entered) = response.ctx.input(|input| {
            (
                input.pointer.press_origin(),
                input.pointer.latest_pos(),
                input.modifiers,
                input.key_pressed(Key::Enter),
            )
        });
        Self {
            canvas,
            snap: Snap::new(settings, document.profile(), modifiers.command),
            document,
            mouse: mouse.map(point).unwrap_or_default(),
            is_over: response.contains_pointer() && !navigating,
            started: pressed_at
                .filter(|_| !navigating && response.drag_started_by(PointerButton::Primary))
                .map(point),
            holding: response.dragged_by(PointerButton::Primary) && !entered,
            clicked: response.clicked_by(PointerButton::Primary) && !navigating,
            released: !navigating
                && !modifiers.alt
                && (response.clicked() || response.drag_stopped_by(PointerButton::Primary)),
            double_clicked: response.double_clicked(),
            shift: modifiers.shift,
            typed: None,
            measured: None,
            context: response.ctx.clone(),
        }
    }

    pub fn pressed(&self, key: Key) -> bool {
        self.context.input(|input| input.key_pressed(key))
    }

    /// Whether the left button has just come up, wherever it went down.
    pub fn let_go(&self) -> bool {
        self.context.input(|input| input.pointer.primary_released())
    }

    /// Adds this frame's typing to a number.
    pub fn read_number(&mut self, number: &mut String) {
        for event in self.context.input(|input| input.events.clone()) {
            match event {
                egui::Event::Text(text) => number.extend(
                    text.replace(',', ".")
                        .matches(|it: char| it.is_ascii_digit() || ".-".contains(it)),
                ),
                egui::Event::Key {
                    key: Key::Backspace,
                    pressed: true,
                    ..
                } => _ = number.pop(),
                _ => {}
            }
        }
        self.typed = number
            .parse()
            .ok()
            .filter(|number: &f32| number.is_finite());
    }

    /// The surface at a point of the picture.
    pub fn pick(&self, at: Vec2) -> Option<Hit> {
        self.canvas.lens.pick(self.document.world(), at)
    }

    /// The surface at a point of the picture and its normal or, where there is none, the grid.
    pub fn spot(&self, at: Vec2) -> Option<(Vec3, Vec3)> {
        let normal = self.grid_normal();
        let on_grid = || Some((self.on_plane(at, Vec3::ZERO, normal)?, normal));
        self.pick(at)
            .map(|hit| (hit.point, hit.normal))
            .or_else(on_grid)
    }

    /// Of the grid, which a free drag keeps to as well.
    pub fn grid_normal(&self) -> Vec3 {
        self.canvas
            .lens
            .flat
            .map_or(Vec3::Y, |_| self.canvas.lens.eye.back().round())
    }

    /// Where the line of sight through a point of the picture meets a plane.
    pub fn on_plane(&self, at: Vec2, through: Vec3, normal: Vec3) -> Option<Vec3> {
        let ray = self.sight(at);
        let (slope, flat) = (ray.direction.dot(normal), self.canvas.lens.flat.is_some());
        let travel = (through - ray.origin).dot(normal) / slope;
        let met =
            (slope.abs() > GRAZING && (flat || travel > 0.0)).then(|| ray.get_point(travel))?;
        Some(met - normal * (met - through).dot(normal))
    }

    /// How far along a unit axis through a point the line of sight comes nearest to it.
    pub fn along(&self, at: Vec2, through: Vec3, axis: Vec3) -> Option<f32> {
        let ray = self.sight(at);
        let across = axis.reject_from_normalized(*ray.direction);
        let distance = (ray.origin - through).dot(across) / across.length_squared();
        let ahead = self.canvas.lens.flat.is_some()
            || (through + axis * distance - ray.origin).dot(*ray.direction) > 0.0;
        (across.length() > GRAZING && ahead).then_some(distance)
    }

    /// Handles are reached through the section plane.
    fn sight(&self, at: Vec2) -> Ray3d {
        crate::viewport::Lens {
            ceiling: None,
            ..self.canvas.lens
        }
        .ray(at)
    }

    /// How far a point of the picture is from a line in the world, in points.
    pub fn distance_to(&self, at: Vec2, from: Vec3, to: Vec3) -> f32 {
        let ends = self.canvas.lens.project_line(from, to);
        ends.map_or(f32::MAX, |[from, to]| {
            Segment2d::new(from, to).closest_point(at).distance(at)
        })
    }

    /// Whether an axis at a point is seen so nearly end-on that it can't be dragged.
    pub fn is_end_on(&self, at: Vec3, axis: Vec3) -> bool {
        self.canvas.lens.sight_of(at).dot(axis).abs() > 0.99
    }
}

/// The handle that is nearest to the mouse, if it is within reach.
pub(super) fn gripped<T>(handles: impl Iterator<Item = (T, f32)>) -> Option<T> {
    handles
        .filter(|(_, distance)| *distance <= GRIP)
        .min_by(|a, b| a.1.total_cmp(&b.1))
        .map(|(handle, _)| handle)
}
