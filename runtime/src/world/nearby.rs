//! The few triangles around a body, gathered once so that many sweeps and raycasts are cheap.

use glam::{Vec3, Vec3A};

use super::capsule::{CONVERGED, Capsule, SKIN};
use super::triangle::{Closest, ray_hits};
use super::{Bounds, Carrier, Triangle, World};
use crate::level::Tags;
use crate::profile::Body;

/// A capsule overlaps what it is this deep in, in metres. A sweep may leave it up to [`SKIN`] deep.
const OVERLAP: f32 = 1.5 * SKIN;
/// A triangle whose unit normal has at least this upward or downward part is within 26° of level,
/// and surely no wall.
const LEVEL_NORMAL_Y: f32 = 0.9;

/// Where a capsule touches a surface.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Contact {
    pub point: Vec3,
    /// The unit direction from the point toward the capsule's axis.
    pub normal: Vec3,
    /// The space between them, in metres; negative if they overlap.
    pub gap: f32,
    /// Whether it is a triangle's face that touches, rather than an edge.
    pub on_face: bool,
    pub tags: Tags,
    /// The moving thing that it is on, if any.
    pub carrier: Option<Carrier>,
}

/// A triangle with its box.
#[derive(Debug)]
struct Gathered {
    min: Vec3A,
    max: Vec3A,
    triangle: Triangle,
    carrier: Option<Carrier>,
}

/// Triangles relative to an origin. All points given and returned are relative to it too.
#[derive(Debug, Default)]
pub(crate) struct Nearby {
    triangles: Vec<Gathered>,
}

impl World {
    /// Whether a body with its feet at a point overlaps nothing and is inside no solid, as play
    /// begins.
    pub fn has_room(&self, feet: Vec3, body: &Body, crouched: bool) -> bool {
        let capsule = Capsule {
            feet: Vec3::ZERO,
            radius: body.radius,
            height: body.height_when(crouched),
        };
        let nearby = Nearby::gather(self, feet, capsule.bounds(), 0.0);
        let overlaps = nearby.overlaps(capsule).next().is_some();
        !overlaps && self.solid_at(feet + capsule.center()).is_none()
    }

    /// Whether a standing body touches nothing as its feet go straight from one point to another.
    #[doc(hidden)]
    pub fn is_path_clear(&self, from: Vec3, to: Vec3, body: &Body) -> bool {
        let capsule = Capsule {
            feet: Vec3::ZERO,
            radius: body.radius,
            height: body.height,
        };
        let motion = to - from;
        let nearby = Nearby::gather(self, from, capsule.swept_bounds(motion), 0.0);
        nearby.sweep(capsule, motion).is_none()
    }

    /// Where a body's feet are when they first meet something, if it is lowered by up to `drop`
    /// metres.
    #[doc(hidden)]
    pub fn settle(&self, feet: Vec3, body: &Body, drop: f32) -> Option<Vec3> {
        let ball = Capsule::ball(Vec3::Y * body.radius, body.radius);
        let motion = Vec3::NEG_Y * drop;
        let nearby = Nearby::gather(self, feet, ball.swept_bounds(motion), 0.0);
        let (share, _) = nearby.sweep(ball, motion)?;
        Some(feet + motion * share)
    }
}

impl Gathered {
    fn contact(&self, capsule: Capsule, closest: Closest) -> Contact {
        Contact {
            point: closest.point,
            normal: closest.normal,
            gap: closest.distance - capsule.radius,
            on_face: closest.on_face,
            tags: self.triangle.tags,
            carrier: self.carrier,
        }
    }
}

impl Nearby {
    /// Gathers what touches `region`, which is relative to `origin`. Platforms are where they are
    /// after `seconds` of play.
    pub fn gather(world: &World, origin: Vec3, region: Bounds, seconds: f64) -> Self {
        let center = region.center();
        let half_size = region.size() / 2.0;
        // A large slanted triangle's box touches many a region that its plane doesn't.
        Self::gather_where(world, origin, region, seconds, |triangle| {
            let to_plane = triangle.normal.dot(center - triangle.corners[0]).abs();
            to_plane <= triangle.normal.abs().dot(half_size) + SKIN
        })
    }

    /// Gathers what a stack of horizontal rays along `path` can meet, which start at `from` and up
    /// to `height` metres above it.
    pub fn gather_for_ray_stack(
        world: &World,
        origin: Vec3,
        from: Vec3,
        path: Vec3,
        height: f32,
        seconds: f64,
    ) -> Self {
        let rays = Bounds::around([from, from + path + Vec3::Y * height]);
        let region = rays.grown(Vec3::splat(SKIN));
        // All the rays lie in one vertical plane, which a triangle must cross.
        let plane_normal = Vec3::Y.cross(path).normalize_or_zero();
        Self::gather_where(world, origin, region, seconds, |triangle| {
            let [a, b, c] = triangle
                .corners
                .map(|corner| plane_normal.dot(corner - from));
            a.min(b).min(c) <= SKIN && a.max(b).max(c) >= -SKIN
        })
    }

    fn gather_where(
        world: &World,
        origin: Vec3,
        region: Bounds,
        seconds: f64,
        is_wanted: impl Fn(&Triangle) -> bool,
    ) -> Self {
        let mut nearby = Self {
            triangles: Vec::with_capacity(16),
        };
        world.for_each_triangle(origin, region, |triangle| {
            if is_wanted(&triangle) {
                nearby.push(triangle, None);
            }
        });
        world.for_each_moving_triangle(origin, region, seconds, |triangle, carrier| {
            if is_wanted(&triangle) {
                nearby.push(triangle, Some(carrier));
            }
        });
        nearby
    }

    /// Like [`Nearby::ray`], with nothing gathered beforehand. `from` is relative to `origin`.
    pub fn raycast_world(
        world: &World,
        origin: Vec3,
        from: Vec3,
        path: Vec3,
        seconds: f64,
    ) -> Option<Contact> {
        let mut nearby = Self::default();
        if let Some(triangle) = world.first_triangle(origin, from, path) {
            nearby.push(triangle, None);
        }
        let region = Bounds::around([from, from + path]);
        world.for_each_moving_triangle(origin, region, seconds, |triangle, carrier| {
            nearby.push(triangle, Some(carrier));
        });
        nearby.ray(from, path)
    }

    fn push(&mut self, triangle: Triangle, carrier: Option<Carrier>) {
        let bounds = triangle.bounds();
        self.triangles.push(Gathered {
            min: bounds.min.into(),
            max: bounds.max.into(),
            triangle,
            carrier,
        });
    }

    /// The triangles whose boxes come within `reach` metres of a box.
    fn within(&self, reach: f32, of: Bounds) -> impl Iterator<Item = &Gathered> {
        let min = Vec3A::from(of.min);
        let max = Vec3A::from(of.max);
        self.triangles.iter().filter(move |near| {
            let apart = (near.min - max).max(min - near.max).max(Vec3A::ZERO);
            apart.length_squared() <= reach * reach
        })
    }

    /// Whether anything here is steep enough that it might be a wall.
    pub fn has_walls(&self) -> bool {
        self.triangles
            .iter()
            .any(|near| near.triangle.normal.y.abs() < LEVEL_NORMAL_Y)
    }

    /// Everything within `margin` metres of a capsule. With a negative margin, what it overlaps by
    /// more than that.
    pub fn contacts(&self, capsule: Capsule, margin: f32) -> impl Iterator<Item = Contact> {
        let reach = capsule.radius + margin;
        let candidates = self.within(reach, capsule.axis_bounds());
        candidates.filter_map(move |near| {
            if capsule.clears_plane(&near.triangle, Vec3::ZERO, reach) {
                return None;
            }
            let contact = near.contact(capsule, capsule.closest(&near.triangle));
            (contact.gap <= margin).then_some(contact)
        })
    }

    /// What the capsule overlaps by more than a sweep would allow.
    pub fn overlaps(&self, capsule: Capsule) -> impl Iterator<Item = Contact> {
        self.contacts(capsule, -OVERLAP)
    }

    /// Moves a capsule until it touches something, and returns the share of `motion` that it made.
    pub fn sweep(&self, capsule: Capsule, motion: Vec3) -> Option<(f32, Contact)> {
        let reach = capsule.radius - SKIN;
        let swept_axis = capsule
            .axis_bounds()
            .union(capsule.moved(motion).axis_bounds());
        let mut first: Option<(f32, Contact)> = None;
        for near in self.within(reach + CONVERGED, swept_axis) {
            if capsule.clears_plane(&near.triangle, motion, reach) {
                continue;
            }
            let limit = first.map_or(1.0, |(share, _)| share);
            let Some((share, closest)) = capsule.sweep(&near.triangle, motion, limit) else {
                continue;
            };
            let is_first = first.is_none_or(|(first_share, contact)| {
                rank(share, closest.on_face, motion) < rank(first_share, contact.on_face, motion)
            });
            if is_first {
                first = Some((share, near.contact(capsule, closest)));
            }
        }
        first
    }

    /// The first surface along `path` from `origin`, as a contact whose gap is its distance.
    pub fn ray(&self, origin: Vec3, path: Vec3) -> Option<Contact> {
        let candidates = self.within(CONVERGED, Bounds::around([origin, origin + path]));
        let hits = candidates.filter_map(|near| {
            let share = ray_hits(near.triangle.corners, origin, path)?;
            (share <= 1.0).then_some((share, near))
        });
        let (share, near) = hits.min_by(|(a, _), (b, _)| a.total_cmp(b))?;
        let normal = near.triangle.normal;
        Some(Contact {
            point: origin + path * share,
            normal: normal * -normal.dot(path).signum(),
            gap: path.length() * share,
            on_face: true,
            tags: near.triangle.tags,
            carrier: near.carrier,
        })
    }
}

/// Orders the touches of a sweep, the first lowest. At a seam an edge and a face touch together,
/// and only the face has the true normal, so it gets a head start.
fn rank(share: f32, on_face: bool, motion: Vec3) -> f32 {
    if on_face {
        share - CONVERGED / motion.length()
    } else {
        share
    }
}
