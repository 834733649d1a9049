//! One triangle near a point of interest, and exact queries against it.
//!
//! These are written out because the body is always an upright capsule, which allows closed forms,
//! and because general shape casts stop short on large triangles and give poor grazing normals.

use glam::{Vec2, Vec3, Vec3A, Vec3Swizzles};
use wide::{CmpEq, CmpGt, CmpLt, f32x4};

use super::Bounds;
use crate::level::Tags;

/// A ray hits a triangle this far outside it, as a share of its size, so that none slips through
/// the seam between two.
const SEAM: f32 = 1e-6;
/// A triangle whose unit normal has less of an upward part than this is vertical. Seen from above
/// it has too little area to divide by.
const VERTICAL_NORMAL_Y: f32 = 1e-3;
/// An edge is vertical if the square of its horizontal length is at most this, in square metres.
const VERTICAL_EDGE_SQUARED: f32 = 1e-12;
/// An offset shorter than this, in metres, has no reliable direction.
const MIN_OFFSET: f32 = 1e-6;
/// The quick test of whether a ball touches a face lets through what is this many metres outside
/// an edge, and leaves those to the exact test.
const FACE_SLACK: f32 = 1e-3;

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
    /// In metres. Negative when an upright segment pierces the triangle.
    pub distance: f32,
    /// Whether the point is within the triangle rather than on an edge.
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
        let back = self.two_sided.then(|| self.flipped());
        std::iter::once(*self).chain(back)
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
        let a = Vec3A::from(self.corners[0]);
        let b = Vec3A::from(self.corners[1]);
        let c = Vec3A::from(self.corners[2]);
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

    /// The height of the triangle at a place in X and Z, if it covers that place seen from above.
    pub(crate) fn height_at(&self, place: Vec2) -> Option<f32> {
        if self.normal.y.abs() < VERTICAL_NORMAL_Y {
            return None;
        }
        let [a, b, c] = self.corners;
        let ab = (b - a).xz();
        let ac = (c - a).xz();
        let offset = place - a.xz();
        let twice_area = ab.perp_dot(ac);
        let u = offset.perp_dot(ac) / twice_area;
        let v = ab.perp_dot(offset) / twice_area;
        is_inside(u, v).then_some(a.y + u * (b.y - a.y) + v * (c.y - a.y))
    }

    /// The closest approach to the upright segment that rises `length` metres from `base`.
    pub(crate) fn closest_to_upright(&self, base: Vec3, length: f32) -> Closest {
        // The signed distances of the segment's ends from the plane.
        let base_distance = self.normal.dot(base - self.corners[0]);
        let top_distance = base_distance + self.normal.y * length;
        let is_base_nearer = base_distance.abs() <= top_distance.abs();
        let (near_distance, far_distance) = if is_base_nearer {
            (base_distance, top_distance)
        } else {
            (top_distance, base_distance)
        };
        // The segment is on the side of its farther end, even if the nearer has gone through.
        let side = far_distance.signum();
        let face_normal = self.normal * side;
        let pierces = base_distance * top_distance < 0.0;
        let on_plane = if pierces {
            base + Vec3::Y * (-base_distance / self.normal.y)
        } else {
            let near_height = if is_base_nearer { 0.0 } else { length };
            base + Vec3::Y * near_height - self.normal * near_distance
        };
        if self.is_over(on_plane) {
            return Closest {
                point: on_plane,
                normal: face_normal,
                distance: near_distance * side,
                on_face: true,
            };
        }

        // The segment passes beside the face, so the closest point is on an edge.
        let mut point = on_plane;
        let mut shortest = Vec3::INFINITY;
        for (from, to) in self.edges() {
            let on_edge = closest_on_edge(from, to, base, length);
            let offset = on_upright(base, length, on_edge.y) - on_edge;
            if offset.length_squared() < shortest.length_squared() {
                point = on_edge;
                shortest = offset;
            }
        }
        let distance = shortest.length();
        let normal = if distance > MIN_OFFSET {
            shortest / distance
        } else {
            face_normal
        };
        Closest {
            point,
            normal,
            distance,
            on_face: false,
        }
    }

    /// Slides a ball along the vertical line through `place`, and reports where it touches.
    ///
    /// From above and from below, the ball first touches either the face or an edge.
    #[inline]
    pub(crate) fn blocks_ball(&self, place: Vec2, radius: f32) -> Option<Blocked> {
        let edges = EdgeLanes::new(self.corners, place, radius);
        let from_above = edges.touch(edges.lead, 1.0);
        let from_below = edges.touch(-edges.lead, -1.0);
        let highs = from_above.center_heights;
        let lows = from_below.center_heights;
        let highest_edge = if highs[0] >= highs[1].max(highs[2]) {
            0
        } else {
            1 + usize::from(highs[2] > highs[1])
        };
        let mut blocked = Blocked {
            low: lows[0].min(lows[1]).min(lows[2]),
            high: highs[highest_edge],
            rests_on: from_above.contact_heights[highest_edge],
        };

        // From where a ball rests on the triangle's plane to its centre.
        let up = self.normal * radius.copysign(self.normal.y);
        if let Some(height) = self.face_contact_height(&edges, place, up, 1.0) {
            blocked.high = height + up.y;
            blocked.rests_on = height;
        }
        if let Some(height) = self.face_contact_height(&edges, place, up, -1.0) {
            blocked.low = height - up.y;
        }
        (blocked.low <= blocked.high).then_some(blocked)
    }

    /// The height at which the ball touches the triangle's plane, if that is within the face.
    /// `side` is 1 for a ball above it and −1 for one below.
    #[inline(always)]
    fn face_contact_height(
        &self,
        edges: &EdgeLanes,
        place: Vec2,
        up: Vec3,
        side: f32,
    ) -> Option<f32> {
        let shift = edges.heading_x * up.z - edges.heading_z * up.x;
        let winding = self.normal.y.signum();
        let outside_edges = (edges.aside - shift * side) * winding;
        if !outside_edges.cmp_lt(FACE_SLACK).all() {
            return None;
        }
        self.height_at(place - up.xz() * side)
    }
}

/// A triangle's edges, one in each SIMD lane, against a ball on a vertical line. The fourth lane
/// repeats the first.
///
/// The vertical plane through an edge cuts a disc out of the ball. The disc touches the edge at a
/// tangent, or at an end if the tangent lies beyond that.
///
/// ```text
///   in the edge's plane:        .-''-.        _.-' edge
///                              /   o  \   _.-'
///                              \   :  /.-'
///                               '-.:.*      the tangent
///                           _.-'   : :
///                 start _.-'       : :
///                       |- center -|-| lead
/// ```
struct EdgeLanes {
    start_y: f32x4,
    /// How far each edge rises, and its horizontal length.
    rise: f32x4,
    run: f32x4,
    /// Its horizontal unit direction.
    heading_x: f32x4,
    heading_z: f32x4,
    /// The signed distance of the ball's line from the edge's plane.
    aside: f32x4,
    /// The horizontal distance along the edge from its start to the disc's centre.
    center: f32x4,
    disc_radius_squared: f32x4,
    /// The horizontal distance from the centre to the tangent, for a disc that rests on top.
    lead: f32x4,
    /// A mask of the edges that the ball may touch.
    may_touch: f32x4,
}

/// Where a ball first touches each edge.
struct EdgeTouches {
    /// Infinitely far on for an edge that it misses.
    center_heights: [f32; 4],
    contact_heights: [f32; 4],
}

impl EdgeLanes {
    #[inline(always)]
    fn new([a, b, c]: [Vec3; 3], place: Vec2, radius: f32) -> Self {
        let start_x = f32x4::new([a.x, b.x, c.x, a.x]);
        let start_y = f32x4::new([a.y, b.y, c.y, a.y]);
        let start_z = f32x4::new([a.z, b.z, c.z, a.z]);
        let run_x = f32x4::new([b.x, c.x, a.x, b.x]) - start_x;
        let rise = f32x4::new([b.y, c.y, a.y, b.y]) - start_y;
        let run_z = f32x4::new([b.z, c.z, a.z, b.z]) - start_z;
        let run_squared = run_x * run_x + run_z * run_z;
        let run = run_squared.sqrt();
        let heading_x = run_x / run;
        let heading_z = run_z / run;

        let offset_x = place.x - start_x;
        let offset_z = place.y - start_z;
        let aside = heading_x * offset_z - heading_z * offset_x;
        let disc_radius_squared = radius * radius - aside * aside;
        let slope_sine_squared = rise * rise / (run_squared + rise * rise);
        let lead = (disc_radius_squared * slope_sine_squared).sqrt();
        Self {
            start_y,
            rise,
            run,
            heading_x,
            heading_z,
            aside,
            center: heading_x * offset_x + heading_z * offset_z,
            disc_radius_squared,
            lead: lead.copysign(rise),
            // A vertical edge can be skipped, since its ends belong to the other edges too.
            may_touch: run_squared.cmp_gt(VERTICAL_EDGE_SQUARED) & disc_radius_squared.cmp_gt(0.0),
        }
    }

    /// `side` is 1 for a ball that comes from above, and −1 for one from below.
    #[inline(always)]
    fn touch(&self, lead: f32x4, side: f32) -> EdgeTouches {
        let tangent = self.center + lead;
        let contact = tangent.fast_max(f32x4::ZERO).fast_min(self.run);
        let contact_height = self.start_y + self.rise * (contact / self.run);
        let from_center = lead + (contact - tangent);
        let clearance_squared = self.disc_radius_squared - from_center * from_center;
        let center_height = contact_height + clearance_squared.fast_max(f32x4::ZERO).sqrt() * side;
        // A tangent within the edge touches even if rounding has left it no clearance.
        let touches = self.may_touch & (clearance_squared.cmp_gt(0.0) | contact.cmp_eq(tangent));
        let missed = f32x4::splat(-side * f32::INFINITY);
        EdgeTouches {
            center_heights: touches.blend(center_height, missed).to_array(),
            contact_heights: contact_height.to_array(),
        }
    }
}

/// Whether barycentric coordinates are those of a point in the triangle.
#[inline(always)]
fn is_inside(u: f32, v: f32) -> bool {
    u >= -SEAM && v >= -SEAM && u + v <= 1.0 + SEAM
}

/// The point of an upright segment that is nearest to a height.
#[inline(always)]
fn on_upright(base: Vec3, length: f32, height: f32) -> Vec3 {
    base.with_y(height.max(base.y).min(base.y + length))
}

/// The point of an edge that is closest to an upright segment.
fn closest_on_edge(from: Vec3, to: Vec3, base: Vec3, length: f32) -> Vec3 {
    let edge = to - from;
    // The closest point seen from above tells which point of the segment is closest.
    let run_squared = edge.xz().length_squared();
    let share_from_above = if run_squared > VERTICAL_EDGE_SQUARED {
        (edge.xz().dot((base - from).xz()) / run_squared).clamp(0.0, 1.0)
    } else {
        0.0
    };
    let on_segment = on_upright(base, length, from.y + edge.y * share_from_above);
    let share = edge.dot(on_segment - from) / edge.length_squared();
    from + edge * share.clamp(0.0, 1.0)
}

/// How many lengths of `direction` a ray travels before it meets a triangle, from either side.
/// This is the Möller–Trumbore test.
pub fn ray_hits([a, b, c]: [Vec3; 3], origin: Vec3, direction: Vec3) -> Option<f32> {
    let ab = b - a;
    let ac = c - a;
    let offset = origin - a;
    let direction_cross_ac = direction.cross(ac);
    let offset_cross_ab = offset.cross(ab);
    let inverse_determinant = ab.dot(direction_cross_ac).recip();
    let u = offset.dot(direction_cross_ac) * inverse_determinant;
    let v = direction.dot(offset_cross_ab) * inverse_determinant;
    let travel = ac.dot(offset_cross_ab) * inverse_determinant;
    (is_inside(u, v) && travel >= 0.0).then_some(travel)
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
            let area_normal = (b - a).cross(c - a);
            (area_normal.length() > 0.01).then(|| Triangle {
                corners,
                normal: area_normal.normalize(),
                two_sided: false,
                solid: false,
                tags: Tags::default(),
            })
        })
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(2000))]

        #[test]
        fn the_distance_to_an_upright_segment_matches_parry(
            triangle in triangle(),
            base in point(),
            length in 0.1f32..2.0,
        ) {
            let [a, b, c] = triangle.corners;
            let segment = parry3d::shape::Segment::new(base, base + Vec3::Y * length);
            let shape = parry3d::shape::Triangle::new(a, b, c);
            let pose = Pose::IDENTITY;
            let expected = parry3d::query::distance(&pose, &segment, &pose, &shape).unwrap();
            let found = triangle.closest_to_upright(base, length).distance.max(0.0);
            prop_assert!((found - expected).abs() < 3e-3, "{found} against {expected}");
        }

        #[test]
        fn a_ball_is_blocked_exactly_where_it_is_within_its_radius(
            triangle in triangle(),
            center in point(),
        ) {
            let radius = 0.8;
            let blocked = triangle.blocks_ball(center.xz(), radius);
            let distance = triangle.closest_to_upright(center, 0.0).distance;
            let is_blocked = blocked.is_some_and(|it| (it.low..=it.high).contains(&center.y));
            let is_grazing = (distance - radius).abs() < 1e-3;
            prop_assert!(
                is_blocked == (distance < radius) || is_grazing,
                "{blocked:?} at {distance}"
            );
        }
    }
}
