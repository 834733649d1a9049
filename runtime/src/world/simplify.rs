//! Takes the detail out of a mesh that is too fine for a body to feel.
//!
//! The one operation is to collapse an edge: a vertex moves onto a neighbour, and the triangles
//! between them vanish.
//!
//! ```text
//!     a-----b          a-----b
//!    / \   / \        / `.   |
//!   c---v-----u  ->  c-------u
//!    \ /   \ /        \ .'   |
//!     d-----e          d-----e
//! ```
//!
//! So every vertex that is left is one of the source's, and a closed shell stays closed. Each
//! triangle carries a bound on how far it has strayed, and no collapse takes that past
//! [`MAX_ERROR`]. Broad triangles never change, which keeps a blockout exact. General simplifiers
//! promise neither, nor the same bits on every platform, which prediction over a network needs.

use glam::Vec3A;
use parry3d::query::PointQuery;
use parry3d::shape::{Segment, Triangle};
use smallvec::SmallVec;

use super::welded::{WeldedMesh, WeldedTriangle};

/// The farthest that a simplified surface is from its source, in metres.
pub const MAX_ERROR: f32 = 0.015;

/// Short edges and small errors go first. Otherwise one early collapse would use up the error that
/// many cheaper ones around it need.
const PASSES: [Pass; 6] = [
    Pass::new(0.02, 0.2 * MAX_ERROR),
    Pass::new(0.04, 0.35 * MAX_ERROR),
    Pass::new(0.08, 0.55 * MAX_ERROR),
    Pass::new(0.16, 0.8 * MAX_ERROR),
    Pass::new(LONGEST_EDGE, MAX_ERROR),
    Pass::new(LONGEST_EDGE, MAX_ERROR),
];
/// No edge that is longer than this, in metres, is collapsed.
const LONGEST_EDGE: f32 = 0.32;

/// Collapses that change nothing but how a flat face is cut up. Its error allows only for rounding.
const EXACT_PASS: Pass = Pass::new(LONGEST_EDGE, 2e-5);
/// That pass is made again while it leaves less than this share of the vertices.
const WORTH_REPEATING: f32 = 0.85;

/// A triangle is broad from this area, in square metres, if it is also [`BROAD_WIDTH`] wide.
const BROAD_AREA: f32 = 0.02;
/// In metres. The long strips of a pipe or a curtain are narrower.
const BROAD_WIDTH: f32 = 0.04;
/// A collapse turns no triangle by more than the angle with this cosine, so none folds over.
const MIN_COSINE: f32 = 0.3;
/// A vertex with more triangles than this waits for its neighbours to go, since trying it is slow.
const MAX_WEDGES: usize = 32;
/// Only this many of a vertex's edges are tried in a pass, the shortest first.
const TRIES: usize = 3;
/// Ends a list of corners, and marks a triangle that has vanished.
const NONE: u32 = u32::MAX;

/// One sweep over the vertices. Lengths are in metres.
#[derive(Clone, Copy)]
struct Pass {
    longest_edge: f32,
    error: f32,
}

/// One triangle around a vertex: the vertex, then `from`, then `to`.
#[derive(Clone, Copy)]
struct Wedge {
    /// Three times the triangle's index, plus the vertex's place in it.
    corner: u32,
    from: u32,
    to: u32,
    primitive: u32,
}

/// An edge from the vertex in question.
#[derive(Clone, Copy)]
struct Edge {
    end: u32,
    length_squared: f32,
}

struct Simplifier<'a> {
    /// In metres.
    positions: Vec<Vec3A>,
    triangles: &'a mut [WeldedTriangle],
    /// The corners at each vertex, as linked lists. They may still hold triangles that have
    /// vanished.
    first_corner: Vec<u32>,
    next_corner: Vec<u32>,
    /// The triangles around the vertex in question.
    fan: Vec<Wedge>,
}

/// Simplifies a mesh, one unit of which is at most `scale` metres long.
pub(super) fn simplify(mesh: &mut WeldedMesh, scale: f32) {
    let positions: Vec<Vec3A> = mesh
        .positions
        .iter()
        .map(|position| Vec3A::from(*position) * scale)
        .collect();
    let mut removable: Vec<u32> = (0..positions.len() as u32).collect();
    let mut simplifier = Simplifier::new(positions, &mut mesh.triangles);
    simplifier.pin_broad_triangles(&mut removable);
    // A flat face that was cut into small triangles becomes broad again, and so stays exact.
    loop {
        let before = removable.len();
        removable.retain(|&vertex| !simplifier.try_remove(vertex, EXACT_PASS));
        if removable.len() as f32 >= before as f32 * WORTH_REPEATING {
            break;
        }
    }
    simplifier.pin_broad_triangles(&mut removable);
    for pass in PASSES {
        removable.retain(|&vertex| !simplifier.try_remove(vertex, pass));
    }
    mesh.triangles.retain(|triangle| !has_vanished(triangle));
}

fn has_vanished(triangle: &WeldedTriangle) -> bool {
    triangle.primitive == NONE
}

impl Pass {
    const fn new(longest_edge: f32, error: f32) -> Self {
        Self {
            longest_edge,
            error,
        }
    }
}

impl Wedge {
    fn triangle(self) -> usize {
        self.corner as usize / 3
    }

    fn touches(self, vertex: u32) -> bool {
        self.from == vertex || self.to == vertex
    }
}

impl<'a> Simplifier<'a> {
    fn new(positions: Vec<Vec3A>, triangles: &'a mut [WeldedTriangle]) -> Self {
        let mut first_corner = vec![NONE; positions.len()];
        let mut next_corner = Vec::with_capacity(3 * triangles.len());
        let corner_vertices = triangles.iter().flat_map(|triangle| triangle.vertices);
        for (corner, vertex) in (0..).zip(corner_vertices) {
            next_corner.push(first_corner[vertex as usize]);
            first_corner[vertex as usize] = corner;
        }
        Self {
            positions,
            triangles,
            first_corner,
            next_corner,
            fan: Vec::new(),
        }
    }

    fn position(&self, vertex: u32) -> Vec3A {
        self.positions[vertex as usize]
    }

    fn is_broad(&self, triangle: &WeldedTriangle) -> bool {
        let [a, b, c] = triangle.vertices.map(|vertex| self.position(vertex));
        let twice_area_squared = (b - a).cross(c - a).length_squared();
        let longest_squared = a
            .distance_squared(b)
            .max(b.distance_squared(c))
            .max(c.distance_squared(a));
        let is_large = twice_area_squared >= 4.0 * BROAD_AREA * BROAD_AREA;
        // Its width is twice its area over its longest side.
        let is_wide = twice_area_squared >= BROAD_WIDTH * BROAD_WIDTH * longest_squared;
        is_large && is_wide
    }

    /// Takes the vertices of broad triangles out of a list.
    fn pin_broad_triangles(&self, removable: &mut Vec<u32>) {
        let mut is_pinned = vec![false; self.positions.len()];
        for triangle in self.triangles.iter() {
            if !has_vanished(triangle) && self.is_broad(triangle) {
                for vertex in triangle.vertices {
                    is_pinned[vertex as usize] = true;
                }
            }
        }
        removable.retain(|vertex| !is_pinned[*vertex as usize]);
    }

    /// Collapses one of a vertex's edges, if the pass allows any. Returns whether the vertex is
    /// gone.
    fn try_remove(&mut self, vertex: u32, pass: Pass) -> bool {
        self.gather_fan(vertex);
        if self.fan.len() > MAX_WEDGES {
            return false;
        }
        let mut error_so_far: f32 = 0.0;
        let mut edges: SmallVec<[Edge; 16]> = SmallVec::new();
        for wedge in &self.fan {
            error_so_far = error_so_far.max(self.triangles[wedge.triangle()].error);
            edges.push(self.edge(vertex, wedge.from));
        }
        let longest_squared = pass.longest_edge * pass.longest_edge;
        if edges
            .iter()
            .all(|edge| edge.length_squared > longest_squared)
        {
            // A vertex that has no triangle left is gone already.
            return self.fan.is_empty();
        }

        // A vertex on a border may only slide along it, and one where borders meet must stay.
        let border = self.border_neighbours();
        match border[..] {
            [] => {}
            [one, other] => {
                edges.clear();
                edges.push(self.edge(vertex, one));
                edges.push(self.edge(vertex, other));
            }
            _ => return false,
        }
        edges.retain(|edge| edge.length_squared <= longest_squared);
        edges.sort_unstable_by_key(|edge| (edge.length_squared.to_bits(), edge.end));
        let budget = pass.error - error_so_far;
        for edge in edges.into_iter().take(TRIES) {
            if let Some(error) = self.error_of(vertex, edge.end, &border, budget) {
                self.collapse(edge.end, error_so_far + error);
                return true;
            }
        }
        false
    }

    fn edge(&self, start: u32, end: u32) -> Edge {
        Edge {
            end,
            length_squared: self.position(start).distance_squared(self.position(end)),
        }
    }

    /// Fills `self.fan`, and unlinks the triangles that have vanished.
    fn gather_fan(&mut self, vertex: u32) {
        self.fan.clear();
        let mut corner = std::mem::replace(&mut self.first_corner[vertex as usize], NONE);
        while corner != NONE {
            let next = self.next_corner[corner as usize];
            let triangle = &self.triangles[corner as usize / 3];
            if !has_vanished(triangle) {
                let place = corner as usize % 3;
                self.fan.push(Wedge {
                    corner,
                    from: triangle.vertices[(place + 1) % 3],
                    to: triangle.vertices[(place + 2) % 3],
                    primitive: triangle.primitive,
                });
                self.link(corner, vertex);
            }
            corner = next;
        }
    }

    fn link(&mut self, corner: u32, vertex: u32) {
        self.next_corner[corner as usize] = self.first_corner[vertex as usize];
        self.first_corner[vertex as usize] = corner;
    }

    /// The far ends of the fan's edges at which the surface ends, or its material and tags change.
    fn border_neighbours(&self) -> SmallVec<[u32; 4]> {
        let mut neighbours = SmallVec::new();
        for wedge in &self.fan {
            let mut is_followed = false;
            let mut is_preceded = false;
            for other in &self.fan {
                let is_alike = other.primitive == wedge.primitive;
                is_followed |= is_alike & (other.from == wedge.to);
                is_preceded |= is_alike & (other.to == wedge.from);
            }
            if !is_followed && !neighbours.contains(&wedge.to) {
                neighbours.push(wedge.to);
            }
            if !is_preceded && !neighbours.contains(&wedge.from) {
                neighbours.push(wedge.from);
            }
        }
        neighbours
    }

    /// How far the surface moves if `vertex` goes to `target`, unless that is over `budget` or
    /// folds it.
    fn error_of(&self, vertex: u32, target: u32, border: &[u32], budget: f32) -> Option<f32> {
        let old_apex = self.position(vertex);
        let new_apex = self.position(target);
        let survivors = self.fan.iter().filter(|wedge| !wedge.touches(target));

        // Each triangle sweeps a tetrahedron as its apex moves. The surface moves by its thickness.
        let mut error_squared: f32 = 0.0;
        for wedge in survivors.clone() {
            let from = self.position(wedge.from);
            let base = self.position(wedge.to) - from;
            let old_normal = base.cross(old_apex - from);
            let new_normal = base.cross(new_apex - from);
            let old_squared = old_normal.length_squared();
            let new_squared = new_normal.length_squared();
            let lengths = (old_squared * new_squared).sqrt();
            let folds = old_normal.dot(new_normal) < MIN_COSINE * lengths;
            if new_squared == 0.0 || folds {
                return None;
            }
            let volume = old_normal.dot(new_apex - old_apex);
            error_squared = error_squared.max(volume * volume / old_squared.max(new_squared));
            if error_squared > budget * budget {
                return None;
            }
        }
        let mut error = error_squared.sqrt();

        // The tip of a spike sweeps next to nothing, so the vertex itself must stay near what is
        // left.
        let mut left_behind = f32::INFINITY;
        for wedge in survivors {
            let [a, b, c] =
                [target, wedge.from, wedge.to].map(|corner| self.position(corner).into());
            let distance = Triangle::new(a, b, c).distance_to_local_point(old_apex.into(), true);
            left_behind = left_behind.min(distance);
            if left_behind <= error {
                break;
            }
        }
        error = error.max(left_behind);

        // On a border, the outline must stay near the vertex too.
        if let [one, other] = *border {
            let new_border = Segment::new(self.position(one).into(), self.position(other).into());
            error = error.max(new_border.distance_to_local_point(old_apex.into(), true));
        }
        (error <= budget).then_some(error)
    }

    /// Moves the fan's vertex to `target`.
    fn collapse(&mut self, target: u32, error: f32) {
        for index in 0..self.fan.len() {
            let wedge = self.fan[index];
            let triangle = &mut self.triangles[wedge.triangle()];
            if wedge.touches(target) {
                triangle.primitive = NONE;
            } else {
                triangle.vertices[wedge.corner as usize % 3] = target;
                triangle.error = error;
                self.link(wedge.corner, target);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::{Mat3A, Vec3};
    use proptest::prelude::*;

    use super::*;
    use crate::level::{Mesh, Primitive};

    const SIDE: u32 = 24;

    /// A square of rolling, noisy ground, whose two halves have a material each.
    fn ground(spacing: f32, swell: f32, noise: f32, seed: u64) -> Mesh {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut half = Primitive::default();
        for row in 0..=SIDE {
            for column in 0..=SIDE {
                let x = column as f32 * spacing;
                let z = row as f32 * spacing;
                let height = swell * (7.0 * x).sin() * (5.0 * z).cos() + noise * random.f32();
                half.positions.push(Vec3::new(x, height, z));
            }
        }
        let mut primitives = vec![half.clone(), half];
        for row in 0..SIDE {
            for column in 0..SIDE {
                let here = row * (SIDE + 1) + column;
                let next = here + SIDE + 1;
                let half = &mut primitives[usize::from(column >= SIDE / 2)];
                half.triangles.push([here, next, next + 1]);
                half.triangles.push([here, next + 1, here + 1]);
            }
        }
        Mesh {
            primitives,
            ..Mesh::default()
        }
    }

    /// How far a point is from the triangles of one primitive.
    fn distance_to(mesh: &WeldedMesh, primitive: u32, point: Vec3) -> f32 {
        let mut nearest = f32::INFINITY;
        for triangle in &mesh.triangles {
            if triangle.primitive == primitive {
                let [a, b, c] = mesh.corners(triangle);
                nearest = nearest.min(Triangle::new(a, b, c).distance_to_local_point(point, true));
            }
        }
        nearest
    }

    /// The farthest that the middle of a triangle of one mesh is from its primitive in another.
    fn farthest(from: &WeldedMesh, to: &WeldedMesh) -> f32 {
        let mut farthest: f32 = 0.0;
        for triangle in &from.triangles {
            let center = from.corners(triangle).into_iter().sum::<Vec3>() / 3.0;
            farthest = farthest.max(distance_to(to, triangle.primitive, center));
        }
        farthest
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(24))]

        #[test]
        fn each_material_stays_within_the_error_both_ways(
            spacing in 0.005f32..0.03,
            swell in 0.0f32..0.1,
            noise in 0.0f32..0.004,
            seed: u64,
        ) {
            let mesh = ground(spacing, swell, noise, seed);
            let source = WeldedMesh::new(&mesh, Mat3A::IDENTITY);
            let mut simplified = WeldedMesh::new(&mesh, Mat3A::IDENTITY);
            simplify(&mut simplified, 1.0);
            prop_assert!(simplified.triangles.len() < source.triangles.len() / 2);
            prop_assert!(farthest(&source, &simplified) <= MAX_ERROR);
            prop_assert!(farthest(&simplified, &source) <= MAX_ERROR);
        }
    }

    #[test]
    fn broad_triangles_never_change() {
        let mut mesh = WeldedMesh::new(&ground(0.25, 0.0, 0.002, 1), Mat3A::IDENTITY);
        simplify(&mut mesh, 1.0);
        assert_eq!(mesh.triangles.len() as u32, 2 * SIDE * SIDE);
    }
}
