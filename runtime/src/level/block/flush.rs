//! Making faces that are meant to be flush behave as flush.
//!
//! Designers build with flush faces: a door stands on the floor, and rooms touch. Once such blocks
//! are turned, rounding leaves the faces a hair apart, and an exact boolean would leave a skin that
//! closes the opening.
//!
//! ```text
//!     wall  ####|####        ####|####        ####     ####
//!           ####|####   ->   ####|####   ->   ####     ####
//!              ^ a hair      snapped, then    no skin, and no step
//!                short       pushed through
//! ```
//!
//! So each face of a solid that is subtracted is first put on any earlier face's plane that it nearly
//! lies in. Then it is pushed outward by a [`NUDGE`], which decides the boolean, and is far too small
//! to outlast its clean-up.

use glam::DVec3;
use smallvec::SmallVec;

use super::polyhedron::Polyhedron;

/// In metres. It is more than single precision bends a face by.
pub(super) const NUDGE: f64 = 1e-6;
/// Planes are parallel if the cosine between them is at least this, which is about 0.25°.
const PARALLEL_COSINE: f64 = 0.99999;
/// A plane adds nothing to those that already hold a vertex unless the square of its sine to them
/// is at least this, which is about 2°.
const INDEPENDENT: f64 = 1e-3;

#[derive(Debug, Clone, Copy)]
struct Plane {
    normal: DVec3,
    offset: f64,
}

/// The planes of the solids that have been settled so far.
#[derive(Clone)]
pub(super) struct Flush {
    /// How far from a plane a face may be to count as lying in it, in metres.
    tolerance: f64,
    settled: Vec<Settled>,
}

#[derive(Clone)]
struct Settled {
    bounds: [DVec3; 2],
    planes: Vec<Plane>,
}

impl Flush {
    /// Starts with the solid that the others will be subtracted from.
    pub fn new(target: &Polyhedron, tolerance: f64) -> Self {
        let mut flush = Self {
            tolerance,
            settled: Vec::new(),
        };
        let triangles = target.triangles.iter();
        let planes = triangles.filter_map(|triangle| Plane::of(target.corners(*triangle)));
        flush.remember(target, planes);
        flush
    }

    /// Snaps a solid's faces to the planes so far, and pushes them out by `depth` metres.
    pub fn settled(&mut self, mut solid: Polyhedron, depth: f64) -> Polyhedron {
        let nearby = self.planes_near(&solid);
        let mut planes = Vec::new();
        // The planes that each vertex should lie in. Those that were snapped to come first, as they
        // matter most.
        let mut holds: Vec<Vec<Plane>> = vec![Vec::new(); solid.vertices.len()];
        for &triangle in &solid.triangles {
            let corners = solid.corners(triangle);
            let Some(own) = Plane::of(corners) else {
                continue;
            };
            let mut candidates = nearby.iter();
            let snapped = candidates.find_map(|plane| plane.holding(own, corners, self.tolerance));
            for vertex in triangle {
                match snapped {
                    Some(plane) => holds[vertex].insert(0, plane),
                    None => holds[vertex].push(own),
                }
            }
            planes.push(snapped.unwrap_or(own));
        }
        for (vertex, holds) in solid.vertices.iter_mut().zip(&holds) {
            *vertex = onto_planes(*vertex, holds, depth);
        }
        self.remember(&solid, planes);
        solid
    }

    fn planes_near(&self, solid: &Polyhedron) -> Vec<Plane> {
        let [min, max] = solid.bounds();
        let mut planes = Vec::new();
        for settled in &self.settled {
            let [other_min, other_max] = settled.bounds;
            let gap = (min - other_max).max(other_min - max).max_element();
            if gap <= self.tolerance {
                planes.extend(&settled.planes);
            }
        }
        planes
    }

    fn remember(&mut self, solid: &Polyhedron, planes: impl IntoIterator<Item = Plane>) {
        let mut planes = Vec::from_iter(planes);
        // The triangles of one face mostly follow each other.
        planes.dedup_by(|one, other| one.normal == other.normal && one.offset == other.offset);
        self.settled.push(Settled {
            bounds: solid.bounds(),
            planes,
        });
    }
}

impl Plane {
    fn of([a, b, c]: [DVec3; 3]) -> Option<Self> {
        let normal = (b - a).cross(c - a).try_normalize()?;
        Some(Self {
            normal,
            offset: normal.dot(a),
        })
    }

    fn height_of(&self, point: DVec3) -> f64 {
        self.normal.dot(point) - self.offset
    }

    /// This plane, facing as a triangle does, if the triangle nearly lies in it.
    fn holding(&self, own: Self, corners: [DVec3; 3], tolerance: f64) -> Option<Self> {
        let cosine = self.normal.dot(own.normal);
        let is_near = |corner: &DVec3| self.height_of(*corner).abs() <= tolerance;
        (cosine.abs() >= PARALLEL_COSINE && corners.iter().all(is_near)).then(|| Self {
            normal: self.normal * cosine.signum(),
            offset: self.offset * cosine.signum(),
        })
    }
}

/// Moves a point to `depth` in front of each plane in turn, without leaving the earlier ones.
fn onto_planes(mut point: DVec3, planes: &[Plane], depth: f64) -> DVec3 {
    let mut fixed_directions: SmallVec<[DVec3; 3]> = SmallVec::new();
    for plane in planes {
        let mut free = plane.normal;
        for fixed in &fixed_directions {
            free = free.reject_from_normalized(*fixed);
        }
        if free.length_squared() >= INDEPENDENT {
            point += free * (depth - plane.height_of(point)) / free.dot(plane.normal);
            fixed_directions.push(free.normalize());
        }
    }
    point
}
