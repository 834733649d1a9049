//! One triangle near a point of interest, and exact queries against it.
//!
//! These are written out because the body is always an upright capsule, which allows closed forms,
//! and because general shape casts stop short on large triangles and give poor grazing normals.

use glam::{Vec2, Vec3, Vec3A, Vec3Swizzles};
use wide::{CmpEq, CmpGt, CmpLt, f32x4};

use super::Bounds;
use crate::level::Tags;

/// Rays count as hits this far outside a triangle, as a share of its size, so none slips through a seam.
const SEAM: f32 = 1e-6;

/// A colliding triangle, relative to the origin of the query that found it.
#[derive(Debug, Clone, Copy)]
pub struct Triangle {
    /// Counter-clockwise about the normal.
    pub corners: [Vec3; 3],
    /// The unit normal, on the side that a player can be on.
    pub normal: Vec3,
    /// Whether a player can be on the other side too.
    pub two_sided: bool,
    /// Whether it bounds a solid, which then lies behind it.
    pub solid: bool,
    /// Its tags.
    pub tags: Tags,
}

/// Where a triangle comes closest to something.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Closest {
    /// The point on the triangle.
    pub point: Vec3,
    /// The unit direction from there to the other thing.
    pub normal: Vec3,
    /// Negative when an upright segment pierces the triangle.
    pub distance: f32,
    /// Whether the point is within the triangle rather than on its rim.
    pub on_face: bool,
}

/// The heights at which a ball on a vertical line touches a triangle.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Blocked {
    /// The lowest such height of its centre.
    pub low: f32,
    /// The highest.
    pub high: f32,
    /// The height of the point on which it rests at `high`.
    pub rests_on: f32,
}

impl Triangle {
    /// The same triangle, facing the other way.
    #[must_use]
    pub fn flipped(&self) -> Self {
        let [a, b, c] = self.corners;
        Self {
            corners: [a, c, b],
            normal: -self.normal,
            ..*self
        }
    }

    /// The triangle once for each side that a player can be on, facing that side.
    pub fn sides(&self) -> impl Iterator<Item = Self> + use<> {
        std::iter::once(*self).chain(self.two_sided.then(|| self.flipped()))
    }

    /// Its mirror image, so that a query about a vertical line serves for a line along X.
    pub(crate) fn with_x_and_y_swapped(&self) -> Self {
        let [a, b, c] = self.corners;
        Self {
            corners: [a.yxz(), c.yxz(), b.yxz()],
            normal: self.normal.yxz(),
            ..*self
        }
    }

    pub(crate) fn bounds(&self) -> Bounds {
        let [a, b, c] = self.corners;
        let (a, b, c) = (Vec3A::from(a), Vec3A::from(b), Vec3A::from(c));
        Bounds {
            min: a.min(b).min(c).into(),
            max: a.max(b).max(c).into(),
        }
    }

    fn edges(&self) -> [(Vec3, Vec3); 3] {
        let [a, b, c] = self.corners;
        [(a, b), (b, c), (c, a)]
    }

    /// Whether a point lies over the triangle, seen along the normal.
    fn is_over(&self, point: Vec3) -> bool {
        self.edges()
            .iter()
            .all(|&(from, to)| (to - from).cross(point - from).dot(self.normal) >= 0.0)
    }

    /// The height of the triangle at a place, if it covers that place seen from above.
    pub(crate) fn height_at(&self, place: Vec2) -> Option<f32> {
        if self.normal.y.abs() < 1e-3 {
            return None;
        }
        let [a, b, c] = self.corners;
        let (ab, ac, to) = ((b - a).xz(), (c - a).xz(), place - a.xz());
        let area = ab.perp_dot(ac);
        let (u, v) = (to.perp_dot(ac) / area, ab.perp_dot(to) / area);
        (u >= -SEAM && v >= -SEAM && u + v <= 1.0 + SEAM)
            .then_some(a.y + u * (b.y - a.y) + v * (c.y - a.y))
    }

    /// The closest approach to the upright segment that rises `length` from `base`.
    pub(crate) fn closest_to_upright(&self, base: Vec3, length: f32) -> Closest {
        let below = self.normal.dot(base - self.corners[0]);
        let above = below + self.normal.y * length;
        let (height, depth, far) = if below.abs() <= above.abs() {
            (0.0, below, above)
        } else {
            (length, above, below)
        };
        let pierces = below * above < 0.0;
        let normal = self.normal * far.signum();
        let point = match pierces {
            true => base + Vec3::Y * (-below / self.normal.y),
            false => base + Vec3::Y * height - self.normal * depth,
        };
        if self.is_over(point) {
            return Closest {
                point,
                normal,
                distance: depth * far.signum(),
                on_face: true,
            };
        }
        let (mut point, mut apart) = (point, Vec3::INFINITY);
        for (from, to) in self.edges() {
            let on_edge = closest_on_edge(from, to, base, length);
            let offset = base.with_y(on_edge.y.max(base.y).min(base.y + length)) - on_edge;
            if offset.length_squared() < apart.length_squared() {
                (point, apart) = (on_edge, offset);
            }
        }
        let distance = apart.length();
        Closest {
            point,
            normal: if distance > 1e-6 {
                apart / distance
            } else {
                normal
            },
            distance,
            on_face: false,
        }
    }

    /// Slides a ball along the vertical line through `place`, and reports where it touches.
    ///
    /// In an edge's vertical plane the ball is a disc, which touches at a tangent or at an end. Each edge is one lane.
    #[inline]
    pub(crate) fn blocks_ball(&self, place: Vec2, radius: f32) -> Option<Blocked> {
        let [a, b, c] = self.corners;
        let lanes = |axis: usize| {
            (
                f32x4::new([a[axis], b[axis], c[axis], a[axis]]),
                f32x4::new([b[axis], c[axis], a[axis], b[axis]]),
            )
        };
        let [(x, dx), (y, dy), (z, dz)] =
            [lanes(0), lanes(1), lanes(2)].map(|(from, to)| (from, to - from));
        let (run_squared, (off_x, off_z)) = (dx * dx + dz * dz, (place.x - x, place.y - z));
        let (run, steepness) = (run_squared.sqrt(), dy * dy / (run_squared + dy * dy));
        let (heading_x, heading_z) = (dx / run, dz / run);
        let (aside, center) = (
            heading_x * off_z - heading_z * off_x,
            heading_x * off_x + heading_z * off_z,
        );
        let disc = radius * radius - aside * aside;
        // An upright edge's ends belong to the other edges too.
        let (live, lead) = (
            run_squared.cmp_gt(1e-12) & disc.cmp_gt(0.0),
            (disc * steepness).sqrt().copysign(dy),
        );
        let touch = |lead: f32x4, side: f32| {
            let along = (center + lead).fast_max(f32x4::ZERO).fast_min(run);
            let beyond = lead + (along - (center + lead));
            let (rise, on_edge) = (disc - beyond * beyond, y + dy * (along / run));
            let touches = live & (rise.cmp_gt(0.0) | along.cmp_eq(center + lead));
            (
                touches
                    .blend(
                        on_edge + rise.fast_max(f32x4::ZERO).sqrt() * side,
                        f32x4::splat(-side * f32::INFINITY),
                    )
                    .to_array(),
                on_edge.to_array(),
            )
        };
        let ((highs, rests), (lows, _)) = (touch(lead, 1.0), touch(-lead, -1.0));
        let best = if highs[0] >= highs[1].max(highs[2]) {
            0
        } else {
            1 + usize::from(highs[2] > highs[1])
        };
        let mut blocked = Blocked {
            low: lows[0].min(lows[1]).min(lows[2]),
            high: highs[best],
            rests_on: rests[best],
        };
        let up = self.normal * radius.copysign(self.normal.y);
        let (shift, winding) = (heading_x * up.z - heading_z * up.x, self.normal.y.signum());
        let on_face = |side: f32| {
            let is_within = ((aside - shift * side) * winding).cmp_lt(1e-3).all();
            if is_within {
                self.height_at(place - up.xz() * side)
            } else {
                None
            }
        };
        if let Some(height) = on_face(1.0) {
            (blocked.high, blocked.rests_on) = (height + up.y, height);
        }
        if let Some(height) = on_face(-1.0) {
            blocked.low = height - up.y;
        }
        (blocked.low <= blocked.high).then_some(blocked)
    }
}

/// The point of an edge that is closest to an upright segment.
fn closest_on_edge(from: Vec3, to: Vec3, base: Vec3, length: f32) -> Vec3 {
    let edge = to - from;
    let run_squared = edge.xz().length_squared();
    let share = if run_squared > 1e-12 {
        (edge.xz().dot((base - from).xz()) / run_squared).clamp(0.0, 1.0)
    } else {
        0.0
    };
    let level = base.with_y((from.y + edge.y * share).max(base.y).min(base.y + length));
    from + edge * (edge.dot(level - from) / edge.length_squared()).clamp(0.0, 1.0)
}

/// How many lengths of `direction` a ray travels before it meets a triangle, from either side.
pub(crate) fn ray_hits([a, b, c]: [Vec3; 3], origin: Vec3, direction: Vec3) -> Option<f32> {
    let (ab, ac, to) = (b - a, c - a, origin - a);
    let (across, up) = (direction.cross(ac), to.cross(ab));
    let scale = ab.dot(across).recip();
    let (u, v, travel) = (
        to.dot(across) * scale,
        direction.dot(up) * scale,
        ac.dot(up) * scale,
    );
    (u >= -SEAM && v >= -SEAM && u + v <= 1.0 + SEAM && travel >= 0.0).then_some(travel)
}

#[cfg(test)]
mod tests {
    use parry3d::math::Pose;
    use proptest::prelude::*;

    use super::*;

    fn point() -> impl Strategy<Value = Vec3> {
        // Whole numbers make level, upright and shared coordinates common.
        let coordinate = || prop_oneof![-2.0f32..2.0, (-2i8..=2).prop_map(f32::from)];
        [coordinate(), coordinate(), coordinate()].prop_map(Vec3::from)
    }

    fn triangle() -> impl Strategy<Value = Triangle> {
        [point(), point(), point()].prop_filter_map("no area", |corners @ [a, b, c]| {
            let normal = Some((b - a).cross(c - a))
                .filter(|normal| normal.length() > 0.01)?
                .normalize();
            Some(Triangle {
                corners,
                normal,
                two_sided: false,
                solid: false,
                tags: Tags::default(),
            })
        })
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(2000))]

        #[test]
        fn the_distance_to_an_upright_segment_matches_parry(triangle in triangle(), base in point(), length in 0.1f32..2.0) {
            let [a, b, c] = triangle.corners;
            let segment = parry3d::shape::Segment::new(base, base + Vec3::Y * length);
            let shape = parry3d::shape::Triangle::new(a, b, c);
            let expected = parry3d::query::distance(&Pose::IDENTITY, &segment, &Pose::IDENTITY, &shape).unwrap();
            let found = triangle.closest_to_upright(base, length).distance.max(0.0);
            prop_assert!((found - expected).abs() < 3e-3, "{found} against {expected}");
        }

        #[test]
        fn a_ball_is_blocked_exactly_where_it_is_within_its_radius(triangle in triangle(), center in point()) {
            let blocked = triangle.blocks_ball(center.xz(), 0.8);
            let distance = triangle.closest_to_upright(center, 0.0).distance;
            let inside = blocked.is_some_and(|blocked| (blocked.low..=blocked.high).contains(&center.y));
            prop_assert!(inside == (distance < 0.8) || (distance - 0.8).abs() < 1e-3, "{blocked:?} at {distance}");
        }
    }
}
