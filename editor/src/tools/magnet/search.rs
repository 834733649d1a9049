//! Finding the vertex, the edge and the face that are seen at a pixel.
//!
//! What is within reach of a pixel lies in a thin cone round its line of sight. Each tree of boxes
//! is searched from the cone's axis outward, so dense art costs little more than a block does.

use std::cell::Cell;
use std::sync::Arc;

use bevy::math::Affine3A;
use bevy::prelude::*;
use parapet_runtime::level::NodeId;
use parapet_runtime::world::{Bounds, Features, Hit, MAX_ERROR};

use super::{Magnet, REACH};
use crate::tools::cursor::SurfacePoint;
use crate::viewport::ViewCamera;

/// Rays meet simplified surfaces, so a point that is this many metres behind one may be on it.
const SURFACE_SLACK: f32 = 2.0 * MAX_ERROR;
/// This many rays round the rim of the cone find how far into it one can see.
const RIM_RAYS: u32 = 8;
/// Of two vertices on one line of sight, as a box's are from the top, the one that is nearer to the
/// surface under the mouse wins. That adds at most this many points to a cost.
const DEPTH_PENALTY: f32 = 0.5;

/// A whole building that is seen from afar fits into the cone, with all that it hides. So a search
/// looks at no more meshes than this, those nearest to the surface under the mouse first.
const MOST_MESHES: usize = 64;
/// Likewise, it ends with what it has once it has found this many points to be hidden.
const MOST_HIDDEN: u32 = 200;

pub(super) struct Search<'a> {
    magnet: &'a Magnet,
    camera: &'a ViewCamera,
    counts: &'a dyn Fn(NodeId) -> bool,
    ray: Ray3d,
    /// The surface on that ray.
    hit: Option<Hit>,
    /// All that is more metres along the ray than this is hidden.
    farthest: f32,
    meshes: Vec<NearbyMesh>,
    /// How many points have been found to be hidden.
    hidden: Cell<u32>,
}

/// A mesh that reaches into the cone.
struct NearbyMesh {
    node: NodeId,
    features: Arc<Features>,
    to_world: Affine3A,
}

impl<'a> Search<'a> {
    pub fn new(
        magnet: &'a Magnet,
        camera: &'a ViewCamera,
        pixel: Vec2,
        counts: &'a dyn Fn(NodeId) -> bool,
    ) -> Self {
        let mut search = Self {
            magnet,
            camera,
            counts,
            ray: camera.ray(pixel),
            hit: None,
            farthest: f32::MAX,
            meshes: Vec::new(),
            hidden: Cell::new(0),
        };
        search.hit = search.pick(pixel);
        search.farthest = search.depth_seen_around(pixel);
        search.meshes = search.meshes_in_cone();
        search
    }

    /// The nearest vertex within reach that is seen.
    pub fn vertex(&self) -> Option<Vec3> {
        self.best(|mesh, limit| {
            let least_cost = |bounds| self.least_cost(bounds);
            let cost = |corner, best| self.cost(corner, best);
            mesh.features
                .best_corner(mesh.to_world, limit, least_cost, cost)
        })
    }

    /// The ends of the nearest edge within reach that is seen.
    pub fn edge(&self) -> Option<[Vec3; 2]> {
        self.best(|mesh, limit| {
            let least_cost = |bounds| self.least_cost(bounds);
            let cost = |ends, best| self.cost(self.nearest_on(ends), best);
            mesh.features
                .best_edge(mesh.to_world, limit, least_cost, cost)
        })
    }

    /// The surface at the pixel, as its mesh has it.
    pub fn face(&self) -> Option<SurfacePoint> {
        let hit = self.hit?;
        Some(self.unsimplified(hit).unwrap_or(hit.into()))
    }

    /// The point of an edge that is nearest to the line of sight.
    pub fn nearest_on(&self, [from, to]: [Vec3; 2]) -> Vec3 {
        let across = (to - from).reject_from_normalized(*self.ray.direction);
        let share = (self.ray.origin - from).dot(across) / across.length_squared();
        // An edge that is seen end-on has no nearest point.
        if share.is_finite() {
            from.lerp(to, share.clamp(0.0, 1.0))
        } else {
            from
        }
    }

    fn unsimplified(&self, hit: Hit) -> Option<SurfacePoint> {
        let mesh = self.meshes.iter().find(|mesh| mesh.node == hit.node)?;
        let outside = hit.point + hit.normal * SURFACE_SLACK;
        let inward = hit.normal * -2.0 * SURFACE_SLACK;
        let [a, b, c] = mesh
            .features
            .first_triangle(mesh.to_world, outside, inward)?;
        let normal = (b - a).cross(c - a).try_normalize()?;
        Some(SurfacePoint {
            position: hit.point - normal * (hit.point - a).dot(normal),
            normal: normal * normal.dot(hit.normal).signum(),
        })
    }

    fn best<T>(&self, best_in: impl Fn(&NearbyMesh, f32) -> Option<(T, f32)>) -> Option<T> {
        self.hidden.set(0);
        let mut best = None;
        let mut limit = REACH;
        for mesh in &self.meshes {
            if let Some((found, cost)) = best_in(mesh, limit) {
                best = Some(found);
                limit = cost;
            }
        }
        best
    }

    fn pick(&self, pixel: Vec2) -> Option<Hit> {
        self.camera
            .pick_among(&self.magnet.world, pixel, self.counts)
    }

    /// How many metres along the ray the farthest surface in the cone is. Where some of the cone
    /// shows the sky, there is no limit.
    fn depth_seen_around(&self, pixel: Vec2) -> f32 {
        let mut farthest = 0.0_f32;
        for index in 0..RIM_RAYS {
            let angle = std::f32::consts::TAU * index as f32 / RIM_RAYS as f32;
            let Some(hit) = self.pick(pixel + Vec2::from_angle(angle) * REACH) else {
                return f32::MAX;
            };
            farthest = farthest.max(self.depth_of(hit.point));
        }
        farthest = farthest.max(self.hit.map_or(0.0, |hit| hit.distance));
        // The inner corner of a room lies deeper than the walls round it do.
        let cone_width = 2.0 * REACH * self.camera.scale_at(self.ray.get_point(farthest));
        farthest + 2.0 * cone_width + SURFACE_SLACK
    }

    fn meshes_in_cone(&self) -> Vec<NearbyMesh> {
        let world = &self.magnet.world;
        let mut in_cone = world.meshes_where(|bounds| self.least_cost(bounds) < REACH);
        in_cone.retain(|placed| (self.counts)(placed.node));
        let pointed = self.hit.map_or(self.ray.origin, |hit| hit.point);
        in_cone.sort_by_cached_key(|placed| {
            let is_hit = self.hit.is_some_and(|hit| hit.node == placed.node);
            let distance = pointed.distance(pointed.clamp(placed.bounds.min, placed.bounds.max));
            // Floats that are not negative sort as their bits do.
            (!is_hit, distance.to_bits(), placed.node)
        });
        let mut meshes = Vec::new();
        for placed in in_cone.iter().take(MOST_MESHES) {
            if let Some(features) = self.magnet.features.of(placed.mesh) {
                meshes.push(NearbyMesh {
                    node: placed.node,
                    features,
                    to_world: placed.to_world,
                });
            }
        }
        meshes
    }

    fn depth_of(&self, point: Vec3) -> f32 {
        (point - self.ray.origin).dot(*self.ray.direction)
    }

    /// How many points from the pixel a ball is seen, at least.
    fn gap_to(&self, center: Vec3, radius: f32) -> f32 {
        let depth = self.depth_of(center);
        if depth + radius <= 0.0 || depth - radius > self.farthest {
            return f32::MAX;
        }
        let metres = self.ray.get_point(depth).distance(center) - radius;
        metres.max(0.0) / self.camera.scale_at(self.ray.get_point(depth + radius))
    }

    fn least_cost(&self, bounds: Bounds) -> f32 {
        if self.hidden.get() >= MOST_HIDDEN {
            return f32::MAX;
        }
        self.gap_to(bounds.center(), bounds.size().length() / 2.0)
    }

    /// About how many points from the pixel a point is, if it is seen and that is under `best`.
    fn cost(&self, point: Vec3, best: f32) -> Option<f32> {
        let from_surface = self.hit.map_or(0.0, |hit| hit.point.distance(point));
        let penalty = DEPTH_PENALTY * from_surface / (from_surface + 1.0);
        let cost = self.gap_to(point, 0.0) + penalty;
        if cost >= best {
            return None;
        }
        if !self.is_seen(point) {
            self.hidden.set(self.hidden.get() + 1);
            return None;
        }
        Some(cost)
    }

    fn is_seen(&self, point: Vec3) -> bool {
        let Some(pixel) = self.camera.project(point) else {
            return false;
        };
        let Some(hit) = self.pick(pixel) else {
            return true;
        };
        let is_beyond_hit = (point - hit.point).dot(self.camera.direction_to(point)) > 0.0;
        let depth_under_surface = (hit.point - point).dot(hit.normal);
        !is_beyond_hit || depth_under_surface < SURFACE_SLACK
    }
}
