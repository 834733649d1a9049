//! Projection from the world into the picture, and rays back out of it.

use bevy::camera::ScalingMode;
use bevy::prelude::*;
use parapet_runtime::level::NodeId;
use parapet_runtime::world::{Bounds, Hit, World};

use super::orbit::FLAT_REACH;
use super::under_ceiling::UnderCeiling;
use crate::background::Storey;

/// The distance of the near plane, in metres.
pub(super) const NEAR: f32 = 0.05;
/// The distance of the far plane in perspective, in metres. It is beyond any level.
const FAR: f32 = 1e6;
/// A point that is less than this many metres behind a surface still counts as seen, so that one
/// which lies on a surface is not hidden by it.
const SEEN_DEPTH: f32 = 0.3;
/// A block whose top is a storey's floor is in that storey if it is at most this many metres thick.
const THICKEST_FLOOR: f32 = 1.0;
/// A ray that doesn't descend is taken to have this slope, which avoids dividing by zero.
const LEAST_DESCENT: f32 = 1e-6;

/// A camera and the rectangle that its picture fills.
#[derive(Debug, Clone, Copy)]
pub(crate) struct ViewCamera {
    pub eye: Transform,
    /// Vertical, in radians.
    pub field_of_view: f32,
    /// In points or pixels, with y downward. Places in the picture have the same unit.
    pub rect: Rect,
    /// If the view is orthographic: how many metres high the picture is.
    pub orthographic_height: Option<f32>,
    /// Nothing above this height is seen.
    pub ceiling: Option<f32>,
    /// The storey that is worked on, if one is chosen.
    pub storey: Option<Storey>,
    /// Whether the exteriors of rooms are left out.
    pub is_cutaway: bool,
}

impl ViewCamera {
    /// A point in the camera's own space, in which the view is along −Z.
    fn in_view_space(&self, point: Vec3) -> Vec3 {
        self.eye.rotation.inverse() * (point - self.eye.translation)
    }

    /// How many metres one unit of the picture is at a depth.
    fn scale_at_depth(&self, depth: f32) -> f32 {
        let metres_high = match self.orthographic_height {
            Some(height) => height,
            None => 2.0 * depth * (self.field_of_view / 2.0).tan(),
        };
        metres_high / self.rect.height()
    }

    /// How many metres one unit of the picture is at a point.
    pub fn scale_at(&self, point: Vec3) -> f32 {
        self.scale_at_depth(self.in_view_space(point).z.abs())
    }

    /// Where a point is in the picture, unless it is behind the camera.
    pub fn project(&self, point: Vec3) -> Option<Vec2> {
        let in_view = self.in_view_space(point);
        let depth = -in_view.z;
        // Half of the near distance, so that rounding can't reject a point on the near plane.
        let is_in_front = self.orthographic_height.is_some() || depth > NEAR / 2.0;
        if !is_in_front {
            return None;
        }
        let offset = Vec2::new(in_view.x, -in_view.y) / self.scale_at_depth(depth);
        Some(self.rect.center() + offset)
    }

    /// The ends, in the picture, of the part of a line that is in front of the camera.
    pub fn project_line(&self, from: Vec3, to: Vec3) -> Option<[Vec2; 2]> {
        let [from, to] = self.clip_to_near_plane(from, to)?;
        Some([self.project(from)?, self.project(to)?])
    }

    fn clip_to_near_plane(&self, from: Vec3, to: Vec3) -> Option<[Vec3; 2]> {
        if self.orthographic_height.is_some() {
            return Some([from, to]);
        }
        // How far each end is beyond the near plane.
        let from_depth = -self.in_view_space(from).z - NEAR;
        let to_depth = -self.in_view_space(to).z - NEAR;
        let crossing = from.lerp(to, from_depth / (from_depth - to_depth));
        match (from_depth > 0.0, to_depth > 0.0) {
            (true, true) => Some([from, to]),
            (true, false) => Some([from, crossing]),
            (false, true) => Some([crossing, to]),
            (false, false) => None,
        }
    }

    /// The line of sight through a point of the picture. It starts at the section cut, if any.
    pub fn ray(&self, at: Vec2) -> Ray3d {
        let y_upward = (at - self.rect.center()) * Vec2::new(1.0, -1.0);
        // From the middle of the view, one metre ahead.
        let offset = self.eye.rotation * (y_upward * self.scale_at_depth(1.0)).extend(0.0);
        if self.orthographic_height.is_some() {
            return Ray3d::new(self.eye.translation + offset, self.eye.forward());
        }
        let direction = Dir3::new(*self.eye.forward() + offset).unwrap_or(Dir3::NEG_Z);
        let mut ray = Ray3d::new(self.eye.translation, direction);
        if let Some(ceiling) = self.ceiling_below_eye() {
            let descent = (-direction.y).max(LEAST_DESCENT);
            ray.origin = ray.get_point((ray.origin.y - ceiling) / descent);
        }
        ray
    }

    /// The height of the section, if the view is down through it.
    pub fn ceiling_below_eye(&self) -> Option<f32> {
        let eye_height = self.eye.translation.y;
        self.ceiling.filter(|ceiling| *ceiling < eye_height)
    }

    /// Whether a point is in the part of the level that a section or a storey cuts away.
    pub fn is_cut_off(&self, point: Vec3) -> bool {
        if self.orthographic_height.is_some() {
            return self.in_view_space(point).z > 0.0;
        }
        self.ceiling.is_some_and(|ceiling| point.y > ceiling)
    }

    /// Whether some of a box is not cut away and, if a storey is chosen, its middle is not in a
    /// lower one.
    pub fn is_worked_on(&self, bounds: Bounds) -> bool {
        let is_cut_off = bounds.corners().iter().all(|it| self.is_cut_off(*it));
        let is_lower = self
            .storey
            .is_some_and(|storey| storey.is_above(bounds.center().y + THICKEST_FLOOR / 2.0));
        !is_cut_off && !is_lower
    }

    /// The surface that is drawn at a point of the picture.
    pub fn pick(&self, world: &World, at: Vec2) -> Option<Hit> {
        self.pick_among(world, at, |_| true)
    }

    /// The same, of the nodes that `counts` accepts. What is not drawn is never picked.
    pub fn pick_among(
        &self,
        world: &World,
        at: Vec2,
        counts: impl Fn(NodeId) -> bool,
    ) -> Option<Hit> {
        let ray = self.ray(at);
        let hit = if self.is_cutaway {
            world.pick_in_cutaway(ray.origin, *ray.direction, counts)
        } else {
            world.pick_among(ray.origin, *ray.direction, counts)
        };
        hit.filter(|hit| !self.is_cut_off(hit.point))
    }

    /// Whether a point is in front of the camera, and nothing hides it.
    pub fn sees(&self, world: &World, point: Vec3) -> bool {
        let Some(at) = self.project(point).filter(|_| !self.is_cut_off(point)) else {
            return false;
        };
        let Some(hit) = self.pick(world, at) else {
            return true;
        };
        let depth_behind_hit = (point - hit.point).dot(self.direction_to(point));
        depth_behind_hit < SEEN_DEPTH
    }

    /// The unit direction in which a point is seen.
    pub fn direction_to(&self, point: Vec3) -> Vec3 {
        let forward = *self.eye.forward();
        if self.orthographic_height.is_some() {
            return forward;
        }
        (point - self.eye.translation).normalize_or(forward)
    }

    /// The projection that gives this picture.
    ///
    /// A section is cut by laying the near or the far plane along it, which costs the shaders
    /// nothing.
    pub(super) fn projection(&self) -> Projection {
        if let Some(viewport_height) = self.orthographic_height {
            return Projection::Orthographic(OrthographicProjection {
                scaling_mode: ScalingMode::FixedVertical { viewport_height },
                far: 2.0 * FLAT_REACH,
                ..OrthographicProjection::default_3d()
            });
        }
        let mut perspective = PerspectiveProjection {
            fov: self.field_of_view,
            near: NEAR,
            far: FAR,
            near_clip_plane: Vec3::NEG_Z.extend(-NEAR),
            ..default()
        };
        if let Some(height) = self.ceiling {
            let down = self.eye.rotation.inverse() * Vec3::NEG_Y;
            let ceiling = down.extend(height - self.eye.translation.y);
            if self.ceiling_below_eye().is_none() {
                return Projection::custom(UnderCeiling {
                    perspective,
                    ceiling,
                });
            }
            perspective.near_clip_plane = ceiling;
        }
        Projection::Perspective(perspective)
    }
}
