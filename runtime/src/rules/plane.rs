//! Which way a wall faces, judged at the body's scale rather than by one triangle.

use glam::{Mat3, Vec3, Vec3Swizzles};
use smallvec::SmallVec;

use super::{Polygon, Refusal, Rules, Span};
use crate::math::{TOLERANCE, flat, sin_cos};
use crate::world::Bounds;

/// A flat face speaks for itself if this much of it, in square body radii, is within a radius. With half as
/// much it does so unless it is a chamfer on a far larger one, or a leaning bevel on any other.
const BROAD_AREA: f32 = 1.0;
/// A face leans if its normal has this much of an upward or downward part.
const UPRIGHT: f32 = 0.1;
/// Trim, bevels and mortar this near a broad face, in metres, are part of it.
pub const RELIEF: f32 = 0.07;
/// Triangles whose normals have a dot product above this lie in one plane, or in parallel ones.
pub const PARALLEL: f32 = 0.9998;
/// Triangles this near each other's plane, in metres, lie in one.
pub const FLUSH: f32 = 0.005;
/// A facet whose normal has more than this upward or downward part is never part of a wall.
pub const FLATTEST_FACET: f32 = 0.75;

/// A wall's plane, and the frame that goes with it: x along the wall, y up, z out of it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct WallPlane {
    /// A point on the plane, and the frame's origin.
    pub origin: Vec3,
    /// The horizontal unit direction out of the wall.
    pub out: Vec3,
    /// How far the wall moves out for each metre up.
    pub lean: f32,
    /// Whether it is a real flat face, not the mean of many facets.
    pub exact: bool,
}

impl WallPlane {
    /// The horizontal unit direction along the wall: to the right, for someone who faces it.
    pub fn along(&self) -> Vec3 {
        Vec3::Y.cross(self.out)
    }

    /// Its unit normal.
    pub fn normal(&self) -> Vec3 {
        (self.out - Vec3::Y * self.lean).normalize()
    }

    /// Turns a direction, or an offset from the origin, into the wall's frame.
    pub fn to_frame(&self, offset: Vec3) -> Vec3 {
        Vec3::new(self.along().dot(offset), offset.y, self.out.dot(offset))
    }

    /// Turns a direction, or an offset from the origin, out of the wall's frame.
    pub fn turn_to_world(&self, offset: Vec3) -> Vec3 {
        self.along() * offset.x + Vec3::Y * offset.y + self.out * offset.z
    }

    /// The point in the world for a point in the wall's frame.
    pub fn to_world(&self, point: Vec3) -> Vec3 {
        self.origin + self.turn_to_world(point)
    }

    /// The point of the frame that lies `depth` in front of the wall.
    pub fn in_front(&self, along: f32, height: f32, depth: f32) -> Vec3 {
        Vec3::new(along, height, self.lean * height + depth)
    }

    /// How far a point of the frame lies in front of the wall.
    pub fn depth_of(&self, point: Vec3) -> f32 {
        point.z - self.lean * point.y
    }
}

/// Area that faces one way, at one distance from the point in question.
struct Face {
    normal: Vec3,
    distance: f32,
    area: f32,
}

impl Rules<'_> {
    /// The wall that a point belongs to. `normal` is that of its own triangle.
    #[doc(hidden)]
    pub fn wall_plane(&self, point: Vec3, normal: Vec3) -> Result<WallPlane, Refusal> {
        if normal.y.abs() > FLATTEST_FACET {
            return self.plane_through(point, normal, true);
        }
        let faces = self.faces_around(point, normal);
        let broad = || {
            faces.iter().filter(|face| {
                face.area >= self.broad_area() / 2.0 && face.distance.abs() <= RELIEF
            })
        };
        let own = broad()
            .find(|face| face.normal.dot(normal) > PARALLEL && face.distance.abs() <= FLUSH)
            .map(|it| it.area);
        let is_bevel = normal.y.abs() >= UPRIGHT;
        let outweighs = |face: &Face| {
            own.is_none_or(|own| own < self.broad_area() && (is_bevel || face.area >= 2.0 * own))
        };
        let hosts = broad()
            .filter(|face| face.normal.dot(normal) > 0.3 && outweighs(face))
            .filter_map(|face| {
                Some((
                    face.area,
                    self.plane_through(point + face.normal * face.distance, face.normal, true)
                        .ok()?,
                ))
            });
        if let Some((_, host)) = hosts.max_by(|a, b| a.0.total_cmp(&b.0)) {
            return Ok(host);
        }
        if own.is_some() {
            return self.plane_through(point, normal, true);
        }
        let mean = (0..2).fold(normal, |toward, _| {
            let alike = faces.iter().filter(|face| {
                face.normal.dot(toward) > 0.6 && face.normal.y.abs() <= FLATTEST_FACET
            });
            alike
                .map(|face| face.normal * face.area)
                .sum::<Vec3>()
                .normalize_or(toward)
        });
        self.plane_through(point, mean, false)
    }

    /// How far from a point, in metres, geometry can change which wall it belongs to.
    #[doc(hidden)]
    pub fn plane_reach(&self) -> f32 {
        1.2 * self.profile.body.radius
    }

    /// The area, in square metres, from which a flat face is a wall of its own.
    #[doc(hidden)]
    pub fn broad_area(&self) -> f32 {
        BROAD_AREA * self.profile.body.radius * self.profile.body.radius
    }

    /// The plane with this normal, if it is upright enough for a wall.
    #[doc(hidden)]
    pub fn plane_through(
        &self,
        origin: Vec3,
        normal: Vec3,
        exact: bool,
    ) -> Result<WallPlane, Refusal> {
        let most = self.profile.wall.max_tilt;
        if normal.y.abs() > sin_cos(most).0 + TOLERANCE {
            return Err(Refusal::Tilted {
                tilt: libm::asinf(normal.y.abs().min(1.0)).to_degrees(),
                most,
            });
        }
        let lean = -normal.y / normal.xz().length();
        Ok(WallPlane {
            origin,
            out: flat(normal).normalize(),
            lean: if lean.abs() < 1e-4 { 0.0 } else { lean },
            exact,
        })
    }

    /// The faces within a box of the body's width, turned with the surface so that turning the scene changes nothing.
    fn faces_around(&self, point: Vec3, normal: Vec3) -> SmallVec<[Face; 16]> {
        let radius = self.profile.body.radius;
        let out = flat(normal).normalize();
        let half = Vec3::new(radius, radius, radius / 2.0);
        let axes = Mat3::from_cols(Vec3::Y.cross(out), Vec3::Y, out);
        let mut faces: SmallVec<[Face; 16]> = SmallVec::new();
        let own = axes.transpose() * normal;
        self.world.for_each_triangle_in(
            point,
            axes,
            Bounds {
                min: -half,
                max: half,
            },
            |triangle| {
                let Some(triangle) = triangle.sides().find(|side| side.normal.dot(own) > 0.0)
                else {
                    return;
                };
                let mut part = Polygon::new(&triangle.corners);
                let bounds = triangle.bounds();
                for axis in (0..3)
                    .filter(|&axis| bounds.min[axis] < -half[axis] || bounds.max[axis] > half[axis])
                {
                    part.clip_to(Span::around(0.0, half[axis]), |corner| corner[axis]);
                }
                if part.is_empty() {
                    return;
                }
                let (normal, distance, area) = (
                    axes * triangle.normal,
                    triangle.normal.dot(part.0[0]),
                    part.area(),
                );
                match faces.iter_mut().find(|it| {
                    it.normal.dot(normal) > PARALLEL && (it.distance - distance).abs() <= FLUSH
                }) {
                    Some(face) => face.area += area,
                    None => faces.push(Face {
                        normal,
                        distance,
                        area,
                    }),
                }
            },
        );
        faces
    }
}
