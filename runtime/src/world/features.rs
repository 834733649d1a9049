//! The corners, edges and faces of a mesh as its author made them, for the editor to snap to.
//!
//! The collision triangles won't do for that, since they are simplified. An edge counts only where
//! the surface bends or ends, and a vertex only where such edges bend, meet or end:
//!
//! ```text
//!    C=====o=====C     C  corner
//!    ‖ \   |   / ‖     =  edge
//!    ‖   \ | /   ‖     The rest lies within a flat face or a straight edge.
//!    C=====o=====C
//! ```

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Affine3A, Vec3};
use parry3d::partitioning::{Bvh, BvhNode};

use super::tree::BoxRay;
use super::{Bounds, World, ray_hits, tree_over};
use crate::level::{Mesh, NodeId};
use crate::math::weld_key;

/// Faces or edges that agree within this cosine, about 2°, continue each other. Quantized meshes
/// are that rough, and a round shape that is meant to show its facets bends by more.
const FLAT_COSINE: f32 = 0.9994;
/// An edge that more triangles than this share is a feature, without comparing them all.
const MOST_FACES_COMPARED: usize = 8;

/// A node's mesh, where the level has it.
#[derive(Clone, Copy)]
pub struct PlacedMesh<'a> {
    /// The node.
    pub node: NodeId,
    /// Its mesh, unsimplified.
    pub mesh: &'a Arc<Mesh>,
    /// From the mesh's space to the world.
    pub to_world: Affine3A,
    /// A box round it, in the world.
    pub bounds: Bounds,
}

/// What there is to snap to in one mesh.
///
/// The searches work in the world, with a cost of the caller's own. `least_cost` is given a box,
/// and must return no more than the cost of anything in it.
pub struct Features {
    vertices: Vec<Vec3>,
    corners: Indexed<1>,
    edges: Indexed<2>,
    triangles: Indexed<3>,
}

/// Things of `N` vertices each, with a tree whose leaves are their indices.
struct Indexed<const N: usize> {
    items: Vec<[u32; N]>,
    tree: Bvh,
}

/// One side of one triangle.
struct HalfEdge {
    /// The vertices at its ends, the lower index first.
    ends: [u32; 2],
    /// Whether the triangle runs along it from the higher index to the lower.
    is_reversed: bool,
    face_normal: Vec3,
}

impl World {
    /// The meshes whose boxes `is_wanted` accepts. It must accept any box around one that it does.
    #[doc(hidden)]
    pub fn meshes_where(&self, is_wanted: impl Fn(Bounds) -> bool) -> Vec<PlacedMesh<'_>> {
        let mut meshes = Vec::new();
        for layer in self.layers() {
            let leaves = layer.tree().leaves(|node| is_wanted(bounds_of(node)));
            for instance in leaves.filter_map(|index| layer.get(index as usize)) {
                meshes.push(PlacedMesh {
                    node: instance.node,
                    mesh: &instance.shape.mesh,
                    to_world: instance.placement,
                    bounds: instance.bounds,
                });
            }
        }
        meshes
    }
}

impl Features {
    /// Finds them. That takes about a second for a million triangles.
    pub fn of(mesh: &Mesh) -> Self {
        let (vertices, triangles) = weld(mesh);
        let edges = feature_edges(&vertices, &triangles);
        let corners = corners(&vertices, &edges);
        Self {
            corners: Indexed::new(corners, &vertices),
            edges: Indexed::new(edges, &vertices),
            triangles: Indexed::new(triangles, &vertices),
            vertices,
        }
    }

    /// The corner that costs least, with its cost, if that is under `limit`.
    pub fn best_corner(
        &self,
        to_world: Affine3A,
        limit: f32,
        least_cost: impl Fn(Bounds) -> f32,
        cost: impl Fn(Vec3, f32) -> Option<f32>,
    ) -> Option<(Vec3, f32)> {
        let cost = |[corner]: [Vec3; 1], best| cost(corner, best);
        let ([corner], cost) = self.best(&self.corners, to_world, limit, least_cost, cost)?;
        Some((corner, cost))
    }

    /// The ends of the edge that costs least, with its cost, if that is under `limit`.
    pub fn best_edge(
        &self,
        to_world: Affine3A,
        limit: f32,
        least_cost: impl Fn(Bounds) -> f32,
        cost: impl Fn([Vec3; 2], f32) -> Option<f32>,
    ) -> Option<([Vec3; 2], f32)> {
        self.best(&self.edges, to_world, limit, least_cost, cost)
    }

    /// The first triangle along `path` from a point, from either side.
    pub fn first_triangle(&self, to_world: Affine3A, from: Vec3, path: Vec3) -> Option<[Vec3; 3]> {
        let to_mesh = to_world.inverse();
        let origin = to_mesh.transform_point3(from);
        let direction = to_mesh.transform_vector3(path);
        let ray = BoxRay::new(origin, direction);
        let triangles = &self.triangles;
        let (index, _) = triangles.tree.find_best(
            1.0,
            |node, _| ray.entry(node),
            |index, _| {
                let corners = triangles.placed(index, &self.vertices, Affine3A::IDENTITY);
                ray_hits(corners, origin, direction)
            },
        )?;
        Some(triangles.placed(index, &self.vertices, to_world))
    }

    /// `cost` is also told the best cost so far, so that it can leave out its slow tests.
    fn best<const N: usize>(
        &self,
        among: &Indexed<N>,
        to_world: Affine3A,
        limit: f32,
        least_cost: impl Fn(Bounds) -> f32,
        cost: impl Fn([Vec3; N], f32) -> Option<f32>,
    ) -> Option<([Vec3; N], f32)> {
        let exact_to_world = to_world.as_daffine3();
        let (index, cost) = among.tree.find_best(
            limit,
            |node, _| least_cost(bounds_of(node).transformed(&exact_to_world)),
            |index, best| cost(among.placed(index, &self.vertices, to_world), best),
        )?;
        (cost < limit).then(|| (among.placed(index, &self.vertices, to_world), cost))
    }
}

impl<const N: usize> Indexed<N> {
    fn new(items: Vec<[u32; N]>, vertices: &[Vec3]) -> Self {
        let boxes = items
            .iter()
            .map(|item| Bounds::around(item.map(|vertex| vertices[vertex as usize])));
        Self {
            tree: tree_over(boxes.enumerate()),
            items,
        }
    }

    fn placed(&self, index: u32, vertices: &[Vec3], to_world: Affine3A) -> [Vec3; N] {
        let item = self.items[index as usize];
        item.map(|vertex| to_world.transform_point3(vertices[vertex as usize]))
    }
}

fn bounds_of(node: &BvhNode) -> Bounds {
    Bounds {
        min: node.mins(),
        max: node.maxs(),
    }
}

/// Joins the vertices that are in one place, which a file splits by normal, UV and material.
fn weld(mesh: &Mesh) -> (Vec<Vec3>, Vec<[u32; 3]>) {
    let mut vertices = Vec::new();
    let mut triangles = Vec::new();
    let mut known: HashMap<[u32; 3], u32> = HashMap::new();
    for primitive in &mesh.primitives {
        let mut welded = Vec::with_capacity(primitive.positions.len());
        for &position in &primitive.positions {
            let index = known.entry(weld_key(position)).or_insert_with(|| {
                vertices.push(position);
                vertices.len() as u32 - 1
            });
            welded.push(*index);
        }
        for triangle in &primitive.triangles {
            if let [Some(a), Some(b), Some(c)] = triangle.map(|index| welded.get(index as usize)) {
                triangles.push([*a, *b, *c]);
            }
        }
    }
    (vertices, triangles)
}

fn feature_edges(vertices: &[Vec3], triangles: &[[u32; 3]]) -> Vec<[u32; 2]> {
    let mut halves = Vec::with_capacity(3 * triangles.len());
    for &[first, second, third] in triangles {
        let [a, b, c] = [first, second, third].map(|index| vertices[index as usize]);
        let Some(face_normal) = (b - a).cross(c - a).try_normalize() else {
            continue;
        };
        for (from, to) in [(first, second), (second, third), (third, first)] {
            halves.push(HalfEdge {
                ends: [from.min(to), from.max(to)],
                is_reversed: from > to,
                face_normal,
            });
        }
    }
    halves.sort_unstable_by_key(|half| half.ends);
    let edges = halves.chunk_by(|a, b| a.ends == b.ends);
    let features = edges.filter(|halves| !is_seam(halves));
    features.map(|halves| halves[0].ends).collect()
}

/// Whether each triangle at an edge is continued, flat, by another on its far side.
fn is_seam(halves: &[HalfEdge]) -> bool {
    halves.len() <= MOST_FACES_COMPARED
        && halves
            .iter()
            .all(|half| halves.iter().any(|other| half.is_continued_by(other)))
}

impl HalfEdge {
    fn is_continued_by(&self, other: &Self) -> bool {
        self.is_reversed != other.is_reversed
            && self.face_normal.dot(other.face_normal) > FLAT_COSINE
    }
}

/// The ends of the edges, but not those where one edge only runs straight on into another.
fn corners(vertices: &[Vec3], edges: &[[u32; 2]]) -> Vec<[u32; 1]> {
    let mut spokes: Vec<(u32, Vec3)> = Vec::with_capacity(2 * edges.len());
    for &[from, to] in edges {
        let direction = (vertices[to as usize] - vertices[from as usize]).normalize_or_zero();
        spokes.push((from, direction));
        spokes.push((to, -direction));
    }
    spokes.sort_unstable_by_key(|(vertex, _)| *vertex);
    let mut corners = Vec::new();
    for at_vertex in spokes.chunk_by(|(a, _), (b, _)| a == b) {
        let is_straight = matches!(at_vertex, [(_, a), (_, b)] if a.dot(*b) < -FLAT_COSINE);
        if !is_straight {
            let (vertex, _) = at_vertex[0];
            corners.push([vertex]);
        }
    }
    corners
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::level::{Block, Object, Placement, Primitive, Shape};

    fn features_of(shape: Shape) -> Features {
        let object = Object::block("", Block::new(shape, Vec3::new(4.0, 3.0, 2.0)));
        Features::of(object.model().nodes[0].mesh.as_ref().unwrap())
    }

    /// A square of `side` by `side` cells of a metre, whose vertices are at these heights.
    fn terrain(side: u32, mut height: impl FnMut() -> f32) -> Mesh {
        let mut primitive = Primitive::default();
        for z in 0..=side {
            for x in 0..=side {
                let here = primitive.positions.len() as u32;
                let position = Vec3::new(x as f32, height(), z as f32);
                primitive.positions.push(position);
                if x < side && z < side {
                    let beyond = here + side + 1;
                    primitive.triangles.push([here, beyond, here + 1]);
                    primitive.triangles.push([here + 1, beyond, beyond + 1]);
                }
            }
        }
        Mesh {
            primitives: vec![primitive],
            ..Mesh::default()
        }
    }

    #[test]
    fn a_box_has_eight_corners_and_twelve_edges_and_no_diagonals() {
        let features = features_of(Shape::Box);
        assert_eq!(features.corners.items.len(), 8);
        assert_eq!(features.edges.items.len(), 12);
    }

    #[test]
    fn a_finely_divided_sheet_has_only_its_rim_and_four_corners() {
        let features = Features::of(&terrain(20, || 0.0));
        assert_eq!(features.corners.items.len(), 4);
        assert_eq!(features.edges.items.len(), 4 * 20);
    }

    #[test]
    fn a_mesh_with_no_triangles_has_nothing_to_find() {
        let features = Features::of(&Mesh::default());
        let found = features.best_corner(Affine3A::IDENTITY, 1.0, |_| 0.0, |_, _| Some(0.0));
        assert_eq!(found, None);
        let below = features.first_triangle(Affine3A::IDENTITY, Vec3::Y, Vec3::NEG_Y);
        assert_eq!(below, None);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(32))]

        #[test]
        fn the_searches_find_what_trying_everything_finds(seed: u64, yaw in 0f32..360.0) {
            let mut random = fastrand::Rng::with_seed(seed);
            let features = Features::of(&terrain(12, || random.f32()));
            let placement = Placement {
                at: Vec3::new(40.0, 2.0, -7.0),
                turn: Vec3::Y * yaw,
                scale: Vec3::new(-2.0, 0.5, 1.0),
            };
            let to_world = placement.transform();
            let above = Vec3::new(12.0 * random.f32(), 2.0, 12.0 * random.f32());
            let point = to_world.transform_point3(above);

            let (_, distance) = features.best_corner(
                to_world,
                f32::MAX,
                |bounds| point.distance(point.clamp(bounds.min, bounds.max)),
                |corner, _| Some(point.distance(corner)),
            ).unwrap();
            let least = (0..features.corners.items.len() as u32)
                .map(|index| features.corners.placed(index, &features.vertices, to_world))
                .map(|[corner]| point.distance(corner))
                .fold(f32::MAX, f32::min);
            prop_assert_eq!(distance, least);

            let below = features.first_triangle(to_world, point, Vec3::NEG_Y * 2.0).unwrap();
            let around = Bounds::around(below).grown(Vec3::new(1e-4, 2.0, 1e-4));
            prop_assert!(around.contains(point));
        }
    }
}
