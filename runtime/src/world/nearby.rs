//! The few triangles around a body, gathered once so that many sweeps and rays are cheap.

use glam::{Vec3, Vec3A};

use super::triangle::{Closest, ray_hits};
use super::{Bounds, Carrier, Triangle, World};
use crate::level::Tags;
use crate::profile::Body;

/// A sweep ignores what it would brush by less than this, in metres, so seams don't snag.
const BRUSH: f32 = 0.002;
/// A sweep has arrived when it is this close, in metres.
const ARRIVED: f32 = 1e-4;

/// An upright capsule.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Capsule {
    /// Its lowest point.
    pub feet: Vec3,
    pub radius: f32,
    /// From its lowest point to its highest.
    pub height: f32,
}

/// Where a capsule touches a surface.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Contact {
    pub point: Vec3,
    /// From the point toward the capsule's axis.
    pub normal: Vec3,
    /// The space between them; negative if they overlap.
    pub gap: f32,
    /// Whether it is a triangle's face that touches, rather than an edge.
    pub on_face: bool,
    pub tags: Tags,
    /// The moving thing that it is on, if any.
    pub carrier: Option<Carrier>,
}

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

impl Capsule {
    pub fn ball(center: Vec3, radius: f32) -> Self {
        Self {
            feet: center - Vec3::Y * radius,
            radius,
            height: 2.0 * radius,
        }
    }

    pub fn moved(self, by: Vec3) -> Self {
        Self {
            feet: self.feet + by,
            ..self
        }
    }

    pub fn center(self) -> Vec3 {
        self.feet + Vec3::Y * (self.height / 2.0)
    }

    pub fn bounds(self) -> Bounds {
        Bounds {
            min: self.feet,
            max: self.feet + Vec3::Y * self.height,
        }
        .grown(Vec3::new(self.radius, 0.0, self.radius))
    }

    /// The box around the segment that is within its radius of all of it.
    fn axis(self) -> Bounds {
        let lowest = self.feet + Vec3::Y * self.radius;
        Bounds {
            min: lowest,
            max: lowest + Vec3::Y * (self.height - 2.0 * self.radius).max(0.0),
        }
    }

    fn closest(self, triangle: &Triangle) -> Closest {
        triangle.closest_to_upright(
            self.feet + Vec3::Y * self.radius,
            (self.height - 2.0 * self.radius).max(0.0),
        )
    }

    /// Whether the capsule, all along `motion`, stays over `reach` from its axis to the triangle's plane.
    fn clears_plane(self, triangle: &Triangle, motion: Vec3, reach: f32) -> bool {
        let center = triangle.normal.dot(self.center() - triangle.corners[0]);
        let needed = reach + triangle.normal.y.abs() * (self.height / 2.0 - self.radius).max(0.0);
        center.abs() > needed && (center + triangle.normal.dot(motion)) * center.signum() > needed
    }

    fn contact(self, with: &Gathered, closest: Closest) -> Contact {
        let Closest {
            point,
            normal,
            distance,
            on_face,
        } = closest;
        Contact {
            point,
            normal,
            gap: distance - self.radius,
            on_face,
            tags: with.triangle.tags,
            carrier: with.carrier,
        }
    }

    /// The share of `motion` after which the capsule touches the triangle, if it is below `limit`.
    ///
    /// Distance is convex along the motion, so Newton's steps never pass the first touch.
    fn sweep(self, triangle: &Triangle, motion: Vec3, limit: f32) -> Option<(f32, Closest)> {
        let mut share = 0.0;
        for round in 0.. {
            let closest = self.moved(motion * share).closest(triangle);
            let (gap, closing) = (closest.distance - self.radius, -closest.normal.dot(motion));
            if closing <= 1e-5 * motion.length() {
                break;
            }
            if gap + BRUSH < ARRIVED || round == 16 {
                return Some(((share + gap / closing).clamp(0.0, share), closest));
            }
            share += (gap + BRUSH) / closing;
            if share > 1.0 || share - BRUSH / closing > limit {
                break;
            }
        }
        None
    }
}

impl World {
    /// Whether a body with its feet at a point overlaps nothing and is inside no solid, as play begins.
    pub fn has_room(&self, feet: Vec3, body: &Body, crouched: bool) -> bool {
        let capsule = Capsule {
            feet: Vec3::ZERO,
            radius: body.radius,
            height: body.height_when(crouched),
        };
        Nearby::gather(self, feet, capsule.bounds(), 0.0)
            .overlaps(capsule)
            .next()
            .is_none()
            && self.solid_at(feet + capsule.center()).is_none()
    }

    /// Whether a standing body gets from one place for its feet to another in a straight line, and touches nothing.
    #[doc(hidden)]
    pub fn is_way_clear(&self, from: Vec3, to: Vec3, body: &Body) -> bool {
        let capsule = Capsule {
            feet: Vec3::ZERO,
            radius: body.radius,
            height: body.height,
        };
        let region = capsule.bounds().union(capsule.moved(to - from).bounds());
        Nearby::gather(self, from, region, 0.0)
            .sweep(capsule, to - from)
            .is_none()
    }

    /// Where the feet of a crouched body first meet something when it is lowered by up to `drop` metres.
    #[doc(hidden)]
    pub fn settle(&self, feet: Vec3, body: &Body, drop: f32) -> Option<Vec3> {
        let (capsule, down) = (
            Capsule::ball(Vec3::Y * body.radius, body.radius),
            Vec3::NEG_Y * drop,
        );
        let (share, _) = Nearby::gather(
            self,
            feet,
            capsule.bounds().union(capsule.moved(down).bounds()),
            0.0,
        )
        .sweep(capsule, down)?;
        Some(feet + down * share)
    }
}

impl Nearby {
    /// Gathers what touches `region`, which is relative to `origin`, with platforms where they are after `seconds`.
    pub fn gather(world: &World, origin: Vec3, region: Bounds, seconds: f64) -> Self {
        let center = region.center();
        let half = region.size() / 2.0;
        Self::gather_where(world, origin, region, seconds, |triangle| {
            let apart = triangle.normal.dot(center - triangle.corners[0]).abs();
            apart <= triangle.normal.abs().dot(half) + BRUSH
        })
    }

    /// Gathers what level rays along `path` can meet, from a point and from up to `height` metres above it.
    pub fn gather_for_ladder(
        world: &World,
        origin: Vec3,
        from: Vec3,
        path: Vec3,
        height: f32,
        seconds: f64,
    ) -> Self {
        let region =
            Bounds::around([from, from + path + Vec3::Y * height]).grown(Vec3::splat(BRUSH));
        let aside = Vec3::Y.cross(path).normalize_or_zero();
        Self::gather_where(world, origin, region, seconds, |triangle| {
            let [a, b, c] = triangle.corners.map(|corner| aside.dot(corner - from));
            a.min(b).min(c) <= BRUSH && a.max(b).max(c) >= -BRUSH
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
        let mut keep = |triangle: Triangle, carrier: Option<Carrier>| {
            if is_wanted(&triangle) {
                nearby.push(triangle, carrier);
            }
        };
        world.for_each_triangle(origin, region, |triangle| keep(triangle, None));
        world.for_each_moving_triangle(origin, region, seconds, |triangle, carrier| {
            keep(triangle, Some(carrier))
        });
        nearby
    }

    /// The first surface along `path` from a point that is relative to `origin`, with nothing gathered beforehand.
    pub fn ray_in(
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
            nearby.push(triangle, Some(carrier))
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

    /// Whether anything here is not a floor or a ceiling.
    pub fn has_walls(&self) -> bool {
        self.triangles
            .iter()
            .any(|near| near.triangle.normal.y.abs() < 0.9)
    }

    /// Everything within `margin` of a capsule. With a negative margin, what it overlaps by more than that.
    pub fn contacts(&self, capsule: Capsule, margin: f32) -> impl Iterator<Item = Contact> {
        let near = self.within(capsule.radius + margin, capsule.axis());
        near.filter(move |near| {
            !capsule.clears_plane(&near.triangle, Vec3::ZERO, capsule.radius + margin)
        })
        .map(move |near| capsule.contact(near, capsule.closest(&near.triangle)))
        .filter(move |contact| contact.gap <= margin)
    }

    /// What the capsule overlaps by more than a sweep would allow.
    pub fn overlaps(&self, capsule: Capsule) -> impl Iterator<Item = Contact> {
        self.contacts(capsule, -1.5 * BRUSH)
    }

    /// Moves a capsule until it touches something, and returns the share of `motion` that it made.
    pub fn sweep(&self, capsule: Capsule, motion: Vec3) -> Option<(f32, Contact)> {
        let mut first: Option<(f32, Contact)> = None;
        for near in self.within(
            capsule.radius - BRUSH + ARRIVED,
            capsule.axis().union(capsule.moved(motion).axis()),
        ) {
            if capsule.clears_plane(&near.triangle, motion, capsule.radius - BRUSH) {
                continue;
            }
            let Some((share, closest)) = capsule.sweep(
                &near.triangle,
                motion,
                first.map_or(1.0, |(share, _)| share),
            ) else {
                continue;
            };
            // At a seam an edge and a face touch together, and only the face has the true normal.
            let rank = |share: f32, on_face: bool| {
                share
                    - if on_face {
                        ARRIVED / motion.length()
                    } else {
                        0.0
                    }
            };
            if first.is_none_or(|(best, contact)| {
                rank(share, closest.on_face) < rank(best, contact.on_face)
            }) {
                first = Some((share, capsule.contact(near, closest)));
            }
        }
        first
    }

    /// The first surface along `path` from `origin`, as a contact whose gap is its distance.
    pub fn ray(&self, origin: Vec3, path: Vec3) -> Option<Contact> {
        let hit = |near: &Gathered| {
            ray_hits(near.triangle.corners, origin, path).filter(|share| *share <= 1.0)
        };
        let hits = self
            .within(ARRIVED, Bounds::around([origin, origin + path]))
            .filter_map(|near| Some((hit(near)?, near)));
        hits.min_by(|a, b| a.0.total_cmp(&b.0)).map(
            |(
                share,
                Gathered {
                    triangle, carrier, ..
                },
            )| Contact {
                point: origin + path * share,
                normal: triangle.normal * -triangle.normal.dot(path).signum(),
                gap: path.length() * share,
                on_face: true,
                tags: triangle.tags,
                carrier: *carrier,
            },
        )
    }
}
