//! Removing the steps and slivers that nudged booleans leave.
//!
//! Corners that nearly coincide are welded. A triangle that is then still thin has a corner on its
//! longest edge, and goes by splitting the triangle across that edge:
//!
//! ```text
//!     a-----c-----b        a-----c-----b
//!      \         /          \    |    /
//!        \     /      ->      \  |  /
//!           d                    d
//! ```
//!
//! Neither step can open a closed mesh, or move its surface by more than the [`RESOLUTION`].
//! Manifold's own simplification can fold a face that has such slivers on its rim.

use glam::DVec3;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::polyhedron::{Label, Polyhedron};

/// Nothing finer than this is kept, in metres.
const RESOLUTION: f64 = 5e-5;
/// Corners are sorted along this unit direction, which no face that a person builds is square to.
const SWEEP: DVec3 = DVec3::new(0.48, 0.6, 0.64);
/// A sliver next to another may need several passes. A few that remain do no harm.
const MAX_PASSES: usize = 16;

#[derive(Clone, Copy)]
struct Face {
    corners: [usize; 3],
    label: Label,
}

/// A mesh that knows which faces run along each edge.
#[derive(Default)]
struct Faces {
    /// One that has been removed is `None`.
    all: Vec<Option<Face>>,
    /// It still lists faces that have been removed.
    by_edge: FxHashMap<[usize; 2], SmallVec<[usize; 2]>>,
}

pub(super) fn remove(solid: &mut Polyhedron) {
    let welded = weld(&solid.vertices);
    let mut faces = Faces::default();
    for (triangle, &label) in solid.triangles.iter().zip(&solid.labels) {
        faces.add(triangle.map(|vertex| welded[vertex]), label);
    }
    for _ in 0..MAX_PASSES {
        let mut slivers: Vec<Sliver> = (0..faces.all.len())
            .filter_map(|index| Sliver::find(index, faces.all[index]?, &solid.vertices))
            .collect();
        if slivers.is_empty() {
            break;
        }
        // Longest first, so that the face across a sliver's edge is never a longer sliver.
        slivers.sort_by(|one, other| other.length.total_cmp(&one.length));
        for sliver in slivers {
            faces.dissolve(&sliver);
        }
    }
    let kept = faces.all.into_iter().flatten();
    (solid.triangles, solid.labels) = kept.map(|face| (face.corners, face.label)).unzip();
}

/// For each vertex, the one that stands for it.
fn weld(vertices: &[DVec3]) -> Vec<usize> {
    let along = |index: usize| vertices[index].dot(SWEEP);
    let mut order = Vec::from_iter(0..vertices.len());
    order.sort_by(|one, other| along(*one).total_cmp(&along(*other)));
    let mut welded = Vec::from_iter(0..vertices.len());
    for (place, &vertex) in order.iter().enumerate() {
        let earlier = order[..place].iter().rev().copied();
        let mut near = earlier.take_while(|other| along(vertex) - along(*other) < RESOLUTION);
        let is_twin = |other: &usize| vertices[*other].distance(vertices[vertex]) < RESOLUTION;
        if let Some(twin) = near.find(is_twin) {
            welded[vertex] = welded[twin];
        }
    }
    welded
}

/// A face whose corner `c` lies on its edge from `a` to `b`.
struct Sliver {
    index: usize,
    corners: [usize; 3],
    length: f64,
}

impl Sliver {
    fn find(index: usize, face: Face, vertices: &[DVec3]) -> Option<Self> {
        let length = |[a, b, _]: [usize; 3]| vertices[a].distance(vertices[b]);
        let rotations = rotations(face.corners).into_iter();
        let corners = rotations.max_by(|one, other| length(*one).total_cmp(&length(*other)))?;
        let [a, b, c] = corners.map(|corner| vertices[corner]);
        let height = (b - a).cross(c - a).length() / length(corners);
        (height < RESOLUTION).then(|| Self {
            index,
            corners,
            length: length(corners),
        })
    }
}

impl Faces {
    /// A face with two equal corners is left out, and one that is the reverse of another cancels it.
    fn add(&mut self, corners: [usize; 3], label: Label) {
        let [a, b, c] = corners;
        if a == b || b == c || c == a {
            return;
        }
        let reverse = self.along(b, a).find(|(_, third)| *third == c);
        if let Some((reverse, _)) = reverse {
            self.all[reverse] = None;
            return;
        }
        for [from, to, _] in rotations(corners) {
            let on_edge = self.by_edge.entry([from, to]).or_default();
            on_edge.push(self.all.len());
        }
        self.all.push(Some(Face { corners, label }));
    }

    /// The faces that have an edge from one vertex to another, each with its third corner.
    fn along(&self, from: usize, to: usize) -> impl Iterator<Item = (usize, usize)> {
        let indices = self.by_edge.get(&[from, to]).into_iter().flatten();
        indices.filter_map(move |&index| {
            let mut corners = self.all[index]?.corners.into_iter();
            let third = corners.find(|corner| *corner != from && *corner != to)?;
            Some((index, third))
        })
    }

    fn dissolve(&mut self, sliver: &Sliver) {
        let [a, b, c] = sliver.corners;
        let across = self.along(b, a).next();
        if self.all[sliver.index].is_some()
            && let Some((index, d)) = across
            && let Some(neighbour) = self.all[index].take()
        {
            self.all[sliver.index] = None;
            self.add([b, c, d], neighbour.label);
            self.add([c, a, d], neighbour.label);
        }
    }
}

fn rotations([a, b, c]: [usize; 3]) -> [[usize; 3]; 3] {
    [[a, b, c], [b, c, a], [c, a, b]]
}
