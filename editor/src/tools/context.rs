//! What every tool works with, and the sums from the mouse to the world.
//!
//! A `pixel` is a place in the window, in egui's points.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use parapet_runtime::world::Hit;

use super::cursor::SurfacePoint;
use super::magnet::Magnet;
use super::pointer::PointerState;
use super::snap::Snap;
use crate::document::{Document, Frame};
use crate::viewport::{Canvas, ViewCamera};

/// A line of sight that is nearer than this sine to an axis or to a plane gives no steady answer.
const GRAZING_SINE: f32 = 0.03;
/// An axis within this cosine of the line of sight, about 8°, is too foreshortened to drag along.
const END_ON_COSINE: f32 = 0.99;

/// The viewport's canvas for this frame.
#[derive(Resource, Deref)]
pub(crate) struct ToolCanvas(pub Canvas);

#[derive(SystemParam)]
pub(crate) struct ToolContext<'w> {
    pub document: ResMut<'w, Document>,
    pub canvas: Res<'w, ToolCanvas>,
    pub pointer: Res<'w, PointerState>,
    pub snap: Res<'w, Snap>,
    pub magnet: Res<'w, Magnet>,
}

impl ToolContext<'_> {
    /// The view that is being painted, which sizes and places handles.
    pub fn camera(&self) -> &ViewCamera {
        &self.canvas.camera
    }

    /// The view that the mouse points into. In a split view each pane is painted in turn, and the
    /// mouse must point at the same place for both.
    pub fn mouse_camera(&self) -> &ViewCamera {
        self.pointer.elsewhere.as_ref().unwrap_or(self.camera())
    }

    /// The box around the selection, unless that is empty or locked.
    pub fn editable_frame(&self) -> Option<Frame> {
        self.document.frame().filter(|_| self.document.can_change())
    }

    /// The selection's pivot, unless that is empty or locked.
    pub fn editable_pivot(&self) -> Option<Vec3> {
        self.document.pivot().filter(|_| self.document.can_change())
    }

    /// The surface at a pixel.
    pub fn pick(&self, pixel: Vec2) -> Option<Hit> {
        self.mouse_camera().pick(self.document.world(), pixel)
    }

    /// The surface at a pixel or, where there is none, the grid.
    pub fn surface_or_grid(&self, pixel: Vec2) -> Option<SurfacePoint> {
        if let Some(hit) = self.pick_in_storey(pixel) {
            return Some(hit.into());
        }
        self.grid_point(pixel)
    }

    /// Where the grid's plane is at a pixel.
    pub fn grid_point(&self, pixel: Vec2) -> Option<SurfacePoint> {
        let floor = self.camera().storey.map_or(0.0, |storey| storey.floor);
        let normal = self.grid_normal();
        let position = self.on_plane(pixel, Vec3::Y * floor, normal)?;
        Some(SurfacePoint { position, normal })
    }

    /// The surface at a pixel, unless it is seen through the grid of the chosen storey.
    pub fn pick_in_storey(&self, pixel: Vec2) -> Option<Hit> {
        self.pick(pixel)
            .filter(|hit| !self.is_behind_grid(hit, pixel))
    }

    /// Whether a surface at a pixel is seen through the grid of the chosen storey.
    pub(super) fn is_behind_grid(&self, hit: &Hit, pixel: Vec2) -> bool {
        let camera = self.mouse_camera();
        camera.storey.is_some_and(|storey| {
            storey.is_above(hit.point.y) && !storey.is_above(camera.ray(pixel).origin.y)
        })
    }

    /// The grid is the ground or the chosen storey's floor, or faces the eye in a view from the top
    /// or a side.
    pub fn grid_normal(&self) -> Vec3 {
        if self.is_view_flat() {
            self.mouse_camera().eye.back().round()
        } else {
            Vec3::Y
        }
    }

    /// Whether the view has no perspective.
    pub fn is_view_flat(&self) -> bool {
        self.mouse_camera().orthographic_height.is_some()
    }

    /// Where the line of sight through a pixel meets a plane.
    pub fn on_plane(&self, pixel: Vec2, through: Vec3, normal: Vec3) -> Option<Vec3> {
        let ray = self.sight_line(pixel);
        let slope = ray.direction.dot(normal);
        let distance = (through - ray.origin).dot(normal) / slope;
        let is_seen = self.is_view_flat() || distance > 0.0;
        let point = ray.get_point(distance);
        // Rounding leaves the point a little off the plane.
        let on_plane = point - normal * (point - through).dot(normal);
        (slope.abs() > GRAZING_SINE && is_seen).then_some(on_plane)
    }

    /// How many metres along a unit axis, from a point on it, the line of sight comes nearest.
    pub fn along_axis(&self, pixel: Vec2, from: Vec3, axis: Vec3) -> Option<f32> {
        let ray = self.sight_line(pixel);
        let across_sight = axis.reject_from_normalized(*ray.direction);
        let distance = (ray.origin - from).dot(across_sight) / across_sight.length_squared();
        let nearest = from + axis * distance;
        let is_seen = self.is_view_flat() || (nearest - ray.origin).dot(*ray.direction) > 0.0;
        (across_sight.length() > GRAZING_SINE && is_seen).then_some(distance)
    }

    /// It begins at the eye, since handles are reached through the section plane.
    fn sight_line(&self, pixel: Vec2) -> Ray3d {
        let mut uncut = *self.mouse_camera();
        uncut.ceiling = None;
        uncut.ray(pixel)
    }

    /// How many points a pixel is from a line in the world, as that is drawn.
    pub fn distance_to_line(&self, pixel: Vec2, from: Vec3, to: Vec3) -> f32 {
        let Some([from, to]) = self.camera().project_line(from, to) else {
            return f32::MAX;
        };
        let nearest = Segment2d::new(from, to).closest_point(pixel);
        nearest.distance(pixel)
    }

    /// Whether an axis at a point is seen so nearly end-on that it can't be dragged along.
    pub fn is_end_on(&self, at: Vec3, axis: Vec3) -> bool {
        self.camera().direction_to(at).dot(axis).abs() > END_ON_COSINE
    }
}
