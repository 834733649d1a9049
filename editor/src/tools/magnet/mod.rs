//! Snapping to the vertices, edges and faces of the level.
//!
//! Most tools need only [`ToolContext::snapped_point`], and [`SnappedPoint::paint`] for its mark.

mod cache;
mod search;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use bevy::math::Affine3A;
use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, Stroke, StrokeKind};
use parapet_runtime::level::{Mesh, NodeId};
use parapet_runtime::world::World;

use self::cache::FeatureCache;
use self::search::Search;
use super::context::ToolContext;
use super::cursor::SurfacePoint;
use super::snap::{on_grid_in_plane, round_to_step};
use crate::document::Document;
use crate::viewport::{Canvas, ViewCamera};

/// A vertex or an edge attracts from this many points away.
pub(super) const REACH: f32 = 12.0;
/// With its dark rim, it shows on any tint.
const MARK: Color32 = Color32::WHITE;
/// From the middle of a mark to its side, in points.
const MARK_RADIUS: f32 = 6.0;

/// What is snapped to.
#[derive(Resource, Default)]
pub(crate) struct Magnet {
    /// The level as it was before the gesture, so that what is dragged never snaps to itself.
    world: World,
    features: FeatureCache,
}

/// A point that the mouse has been taken to.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct SnappedPoint {
    pub position: Vec3,
    /// The unit normal of the surface under the mouse, or of the grid.
    pub normal: Vec3,
    pub to: SnappedTo,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum SnappedTo {
    Vertex,
    /// With its two ends.
    Edge([Vec3; 2]),
    Face,
    /// Only the grid: on bare ground, or on any surface while snapping to vertices is off.
    Grid,
}

impl ToolContext<'_> {
    /// The snapped point at a pixel: a vertex near it, or else an edge near it, if snapping to
    /// vertices is on. Otherwise it is the nearest point of the grid on the surface or the ground.
    pub fn snapped_point(&self, pixel: Vec2) -> Option<SnappedPoint> {
        if let Some(point) = self.snapped_among(pixel, |_| true) {
            return Some(point);
        }
        let hit = self.mouse_camera().pick(&self.magnet.world, pixel);
        let surface = match hit.filter(|hit| !self.is_behind_grid(hit, pixel)) {
            Some(hit) => hit.into(),
            None => self.grid_point(pixel)?,
        };
        Some(SnappedPoint {
            position: on_grid_in_plane(surface, self.snap.grid),
            normal: surface.normal,
            to: SnappedTo::Grid,
        })
    }

    /// The same, but only if it is on a vertex or an edge.
    pub fn vertex_or_edge(&self, pixel: Vec2) -> Option<SnappedPoint> {
        let point = self.snapped_among(pixel, |_| true)?;
        point.is_on_vertex_or_edge().then_some(point)
    }

    /// The vertex, edge or face at a pixel of something that is not selected.
    pub fn snapped_to_others(&self, pixel: Vec2) -> Option<SnappedPoint> {
        self.snapped_among(pixel, |node| !self.document.is_selected(node))
    }

    /// The vertex that an edge or a side is being lined up with, by pointing at it.
    pub fn pointed_vertex(&self) -> Option<SnappedPoint> {
        let point = self.snapped_to_others(self.pointer.position)?;
        (point.to == SnappedTo::Vertex).then_some(point)
    }

    /// The corner of the selection that is nearest to a point. What has no mesh has those of its box.
    pub fn selection_corner(&self, near: Vec3) -> Option<Vec3> {
        let frame = self.document.frame()?;
        let around = frame.aabb();
        let placed = self.magnet.world.meshes_where(|it| it.touches(around));
        let selected = placed
            .iter()
            .filter(|placed| self.document.is_selected(placed.node))
            .map(|placed| (placed.mesh, placed.to_world));
        if let Some(corner) = self.magnet.nearest_corner(selected, near) {
            return Some(corner);
        }
        let targets = self.document.selection().iter();
        targets
            .flat_map(|target| self.document.own_frame(*target).corners())
            .min_by(|a, b| a.distance(near).total_cmp(&b.distance(near)))
    }

    fn snapped_among(&self, pixel: Vec2, counts: impl Fn(NodeId) -> bool) -> Option<SnappedPoint> {
        if !self.snap.to_vertices {
            return None;
        }
        self.magnet
            .snap(self.mouse_camera(), pixel, self.snap.grid, counts)
    }
}

impl Magnet {
    /// Takes in the level as it is now, unless a gesture is changing it.
    pub(super) fn follow(&mut self, document: &Document) {
        if !document.is_previewing() {
            self.world = document.world().clone();
            self.features.forget_unused();
        }
    }

    /// The level as it was before the gesture.
    pub(super) fn world(&self) -> &World {
        &self.world
    }

    /// The vertex, edge or face at a pixel, among the nodes that `counts` accepts. Along an edge
    /// and across a face, the point goes in steps of `grid` metres.
    pub(super) fn snap(
        &self,
        camera: &ViewCamera,
        pixel: Vec2,
        grid: f32,
        counts: impl Fn(NodeId) -> bool,
    ) -> Option<SnappedPoint> {
        let search = Search::new(self, camera, pixel, &counts);
        let face = search.face();
        let normal = face.map_or(Vec3::Y, |face| face.normal);
        let (position, to) = if let Some(vertex) = search.vertex() {
            (vertex, SnappedTo::Vertex)
        } else if let Some(ends) = search.edge() {
            let nearest = search.nearest_on(ends);
            (on_grid_along(ends, nearest, grid), SnappedTo::Edge(ends))
        } else {
            (on_grid_in_plane(face?, grid), SnappedTo::Face)
        };
        Some(SnappedPoint {
            position,
            normal,
            to,
        })
    }

    /// Of some meshes, each with its transform to the world, the corner that is nearest to a point.
    pub(super) fn nearest_corner<'a>(
        &self,
        meshes: impl Iterator<Item = (&'a Arc<Mesh>, Affine3A)>,
        point: Vec3,
    ) -> Option<Vec3> {
        let mut nearest = None;
        let mut limit = f32::MAX;
        for (mesh, to_world) in meshes {
            let Some(features) = self.features.of(mesh) else {
                continue;
            };
            let found = features.best_corner(
                to_world,
                limit,
                |bounds| point.distance(point.clamp(bounds.min, bounds.max)),
                |corner, _| Some(point.distance(corner)),
            );
            if let Some((corner, distance)) = found {
                nearest = Some(corner);
                limit = distance;
            }
        }
        nearest
    }
}

/// Slides a point along its edge to where that crosses the grid, on the axis that it runs along.
fn on_grid_along([from, to]: [Vec3; 2], point: Vec3, grid: f32) -> Vec3 {
    let span = to - from;
    let axis = span.abs().max_position();
    if span[axis] == 0.0 {
        return from;
    }
    let share = (round_to_step(point[axis], grid) - from[axis]) / span[axis];
    from + span * share.clamp(0.0, 1.0)
}

impl SnappedPoint {
    pub fn surface(&self) -> SurfacePoint {
        SurfacePoint {
            position: self.position,
            normal: self.normal,
        }
    }

    pub fn is_on_vertex_or_edge(&self) -> bool {
        matches!(self.to, SnappedTo::Vertex | SnappedTo::Edge(_))
    }

    /// Marks a vertex with a square, an edge with a line along it, and a face with a ring on it.
    pub fn paint(&self, canvas: &Canvas) {
        let Some(center) = canvas.project(self.position) else {
            return;
        };
        let shadow = Stroke::new(4.5, Color32::from_black_alpha(220));
        for stroke in [shadow, Stroke::new(2.0, MARK)] {
            match self.to {
                SnappedTo::Vertex => {
                    let size = egui::Vec2::splat(2.0 * MARK_RADIUS);
                    let square = egui::Rect::from_center_size(center, size);
                    let painter = &canvas.painter;
                    painter.rect_stroke(square, 0.0, stroke, StrokeKind::Middle);
                }
                SnappedTo::Edge([from, to]) => {
                    canvas.line(from, to, stroke);
                    canvas.dot(self.position, stroke.width + 2.0, stroke.color);
                }
                SnappedTo::Face => {
                    let radius = 1.5 * MARK_RADIUS * canvas.camera.scale_at(self.position);
                    let (across, along) = self.normal.any_orthonormal_pair();
                    canvas.ring(self.position, [across * radius, along * radius], stroke);
                }
                SnappedTo::Grid => {}
            }
        }
    }
}

/// Marks the corner of the selection that is taken to what is snapped to.
pub(super) fn paint_carried_corner(canvas: &Canvas, corner: Vec3) {
    canvas.dot(corner, 4.5, Color32::BLACK);
    canvas.dot(corner, 3.5, MARK);
}
