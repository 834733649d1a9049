//! The few triangles around a body, gathered once so that many sweeps and rays are cheap.

use glam::Vec3;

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
    bounds: Bounds,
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
        let mut triangles = Vec::with_capacity(64);
        let (center, half) = (region.center(), region.size() / 2.0);
        let mut keep = |triangle: Triangle, carrier| {
            let bounds = triangle.bounds();
            let plane_crosses = triangle.normal.dot(center - triangle.corners[0]).abs()
                <= triangle.normal.abs().dot(half) + BRUSH;
            if plane_crosses && bounds.touches(region) {
                triangles.push(Gathered {
                    bounds,
                    triangle,
                    carrier,
                });
            }
        };
        world.for_each_triangle(origin, region, |triangle| keep(triangle, None));
        world.for_each_moving_triangle(origin, region, seconds, |triangle, carrier| {
            keep(triangle, Some(carrier))
        });
        Self { triangles }
    }

    fn touching(&self, region: Bounds) -> impl Iterator<Item = &Gathered> {
        self.triangles
            .iter()
            .filter(move |near| near.bounds.touches(region))
    }

    /// Whether anything here is not a floor or a ceiling.
    pub fn has_walls(&self) -> bool {
        self.triangles
            .iter()
            .any(|near| near.triangle.normal.y.abs() < 0.9)
    }

    /// Everything within `margin` of a capsule. With a negative margin, what it overlaps by more than that.
    pub fn contacts(&self, capsule: Capsule, margin: f32) -> impl Iterator<Item = Contact> {
        let near = self.touching(capsule.bounds().grown(Vec3::splat(margin)));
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
        for near in self.touching(capsule.bounds().union(capsule.moved(motion).bounds())) {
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
            .touching(Bounds::around([origin, origin + path]))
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
