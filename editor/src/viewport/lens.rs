//! The sums between the world and the picture.

use bevy::prelude::*;
use parapet_runtime::world::{Hit, World};

use super::NEAR;

/// A point that is this many metres behind a surface is still seen.
const SUNK: f32 = 0.3;

/// A camera and the rectangle that its picture fills.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Lens {
    pub eye: Transform,
    /// Vertical, in radians.
    pub field_of_view: f32,
    pub rect: Rect,
    /// If there is no perspective: how many metres high the picture is.
    pub flat: Option<f32>,
    /// Nothing above this height is seen.
    pub ceiling: Option<f32>,
}

impl Lens {
    fn seen(&self, point: Vec3) -> Vec3 {
        self.eye.rotation.inverse() * (point - self.eye.translation)
    }

    /// How many metres one unit of the picture is at a depth.
    fn scale_at_depth(&self, depth: f32) -> f32 {
        self.flat
            .unwrap_or(2.0 * depth * (self.field_of_view / 2.0).tan())
            / self.rect.height()
    }

    /// How many metres one unit of the picture is at a point.
    pub fn scale_at(&self, point: Vec3) -> f32 {
        self.scale_at_depth(self.seen(point).z.abs())
    }

    /// Where a point is in the picture, unless it is behind the camera.
    pub fn project(&self, point: Vec3) -> Option<Vec2> {
        let seen = self.seen(point);
        (self.flat.is_some() || seen.z < -NEAR / 2.0)
            .then(|| self.rect.center() + Vec2::new(seen.x, -seen.y) / self.scale_at_depth(-seen.z))
    }

    /// The part of a line that is in front of the camera, in the picture.
    pub fn project_line(&self, from: Vec3, to: Vec3) -> Option<[Vec2; 2]> {
        let [a, b] = [from, to].map(|end| {
            if self.flat.is_some() {
                1.0
            } else {
                -self.seen(end).z - NEAR
            }
        });
        let cut = from.lerp(to, a / (a - b));
        (a > 0.0 || b > 0.0).then_some(())?;
        Some([
            self.project(if a > 0.0 { from } else { cut })?,
            self.project(if b > 0.0 { to } else { cut })?,
        ])
    }

    /// The line of sight through a point of the picture. It starts where things begin to be seen.
    pub fn ray(&self, at: Vec2) -> Ray3d {
        let offset = self.eye.rotation
            * ((at - self.rect.center()) * Vec2::new(1.0, -1.0) * self.scale_at_depth(1.0))
                .extend(0.0);
        if self.flat.is_some() {
            return Ray3d::new(self.eye.translation + offset, self.eye.forward());
        }
        let ray = Ray3d::new(
            self.eye.translation,
            Dir3::new(*self.eye.forward() + offset).unwrap_or(Dir3::NEG_Z),
        );
        let skipped = self.ceiling.map_or(0.0, |ceiling| {
            (ray.origin.y - ceiling) / (-ray.direction.y).max(1e-6)
        });
        Ray3d {
            origin: ray.get_point(skipped),
            ..ray
        }
    }

    /// The surface that is drawn at a point of the picture.
    pub fn pick(&self, world: &World, at: Vec2) -> Option<Hit> {
        let ray = self.ray(at);
        world.pick(ray.origin, *ray.direction)
    }

    /// Whether a point is before the camera, and nothing hides it.
    pub fn sees(&self, world: &World, point: Vec3) -> bool {
        let is_clear = |at: Vec2| {
            self.pick(world, at)
                .is_none_or(|hit| (point - hit.point).dot(self.sight_of(point)) < SUNK)
        };
        self.project(point).is_some_and(is_clear)
    }

    /// The direction in which a point is seen.
    pub fn sight_of(&self, point: Vec3) -> Vec3 {
        (point - self.eye.translation)
            .try_normalize()
            .filter(|_| self.flat.is_none())
            .unwrap_or(*self.eye.forward())
    }

    /// The camera's projection that gives this picture. `depth` is how far a flat one reaches, in metres.
    pub(super) fn projection(&self, depth: f32) -> Projection {
        if let Some(viewport_height) = self.flat {
            let scaling_mode = bevy::camera::ScalingMode::FixedVertical { viewport_height };
            return Projection::Orthographic(OrthographicProjection {
                scaling_mode,
                far: depth,
                ..OrthographicProjection::default_3d()
            });
        }
        // A section is cut by tilting the near plane, which costs the shaders nothing.
        let below = |ceiling: f32| {
            (self.eye.rotation.inverse() * Vec3::NEG_Y).extend(ceiling - self.eye.translation.y)
        };
        let near_clip_plane = self.ceiling.map_or(Vec4::new(0.0, 0.0, -1.0, -NEAR), below);
        Projection::Perspective(PerspectiveProjection {
            fov: self.field_of_view,
            near: NEAR,
            far: 1e6,
            near_clip_plane,
            ..default()
        })
    }
}
