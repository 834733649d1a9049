//! A mesh's triangles in a tree. A leaf holds a few that lie together, which makes it quicker to
//! build and to walk.

use std::ops::Range;

use glam::Vec3;
use parry3d::partitioning::{Bvh, BvhLeafCost, BvhNode, TraversalAction};

use super::Bounds;
use super::tree::{BoxRay, tree_over};
use super::triangle::ray_hits;
use super::welded::{WeldedMesh, WeldedTriangle};

/// A leaf holds at most this many faces.
const LEAF_FACES: usize = 6;
/// A leaf is at most this many times as long as its longest face, so that it holds little empty
/// space.
const LEAF_SPREAD: f32 = 2.0;
/// Faces are put in order by their cell of a grid that has this many along each axis.
const GRID: f32 = 65535.0;

#[derive(Debug, Clone, Copy)]
pub(super) struct Face {
    pub corners: [Vec3; 3],
    /// The unit normal by the winding, or zero if it has no area.
    pub normal: Vec3,
    /// The indices of its primitive in the mesh, and of its shell in the shape.
    pub primitive: u32,
    pub shell: u32,
    /// Whether it is part of a closed shell and wound to face its inside.
    pub faces_in: bool,
    /// How far it may be from the mesh that is drawn, in metres.
    pub error: f32,
}

pub(super) struct Faces {
    pub all: Vec<Face>,
    /// The first face of each leaf, and then the number of faces.
    leaf_starts: Vec<u32>,
    tree: Bvh,
}

/// The face that a ray meets.
#[derive(Clone, Copy)]
pub(super) struct FaceHit {
    /// Its index.
    pub face: u32,
    /// In lengths of the ray's direction.
    pub distance: f32,
}

/// A run of faces that will be one leaf of the tree.
struct Leaf {
    first_face: usize,
    bounds: Bounds,
    /// The longest side of any of its faces' boxes.
    longest_face: f32,
}

impl BvhLeafCost for FaceHit {
    fn cost(&self) -> f32 {
        self.distance
    }
}

impl Face {
    /// A face that is not yet sorted into a shell.
    fn new(mesh: &WeldedMesh, triangle: &WeldedTriangle) -> Self {
        let corners = mesh.corners(triangle);
        let [a, b, c] = corners.map(|corner| corner.as_dvec3());
        Self {
            corners,
            normal: (b - a).cross(c - a).normalize_or_zero().as_vec3(),
            primitive: triangle.primitive,
            shell: 0,
            faces_in: false,
            error: triangle.error,
        }
    }

    /// Whether a ray crosses the face's plane within `reach`, give or take rounding. Most of a
    /// leaf's faces fail this.
    #[inline(always)]
    fn may_meet(&self, origin: Vec3, direction: Vec3, reach: f32) -> bool {
        // As a share of the distance to the face.
        const ROUNDING: f32 = 1e-5;
        let offset = self.corners[0] - origin;
        let closing = self.normal.dot(direction);
        let apart = self.normal.dot(offset) * closing.signum();
        let slack = ROUNDING * offset.abs().element_sum();
        apart >= -slack && apart <= closing.abs() * reach + slack
    }

    /// The normal by the winding, twice the area long.
    pub fn area_normal(&self) -> Vec3 {
        let [a, b, c] = self.corners;
        (b - a).cross(c - a)
    }
}

impl Faces {
    /// Sorts the mesh's triangles, and makes a face for each in the same order.
    pub fn new(mesh: &mut WeldedMesh) -> Self {
        let mut triangles = std::mem::take(&mut mesh.triangles);
        triangles.sort_by_cached_key(|triangle| {
            sort_key(Bounds::around(mesh.corners(triangle)), mesh.bounds)
        });
        mesh.triangles = triangles;

        let faces = mesh.triangles.iter().map(|it| Face::new(mesh, it));
        let all: Vec<Face> = faces.collect();
        let leaves = group_into_leaves(&all);
        let starts = leaves.iter().map(|leaf| leaf.first_face as u32);
        Self {
            leaf_starts: starts.chain([all.len() as u32]).collect(),
            tree: tree_over(leaves.iter().map(|leaf| leaf.bounds).enumerate()),
            all,
        }
    }

    fn leaf(&self, index: u32) -> Range<u32> {
        self.leaf_starts[index as usize]..self.leaf_starts[index as usize + 1]
    }

    /// Visits the faces, with their indices, of each leaf that is `wanted` and is under no node
    /// that is not.
    #[inline(always)]
    pub fn for_each_in(
        &self,
        wanted: impl Fn(&BvhNode) -> bool,
        mut visit: impl FnMut(&Face, u32),
    ) {
        self.tree.traverse(|node| {
            if !wanted(node) {
                return TraversalAction::Prune;
            }
            if let Some(leaf) = node.leaf_data() {
                for index in self.leaf(leaf) {
                    visit(&self.all[index as usize], index);
                }
            }
            TraversalAction::Continue
        });
    }

    /// Visits each face that an endless ray passes through.
    pub fn for_each_crossed(&self, origin: Vec3, direction: Vec3, mut visit: impl FnMut(&Face)) {
        let ray = BoxRay::new(origin, direction);
        self.for_each_in(
            |node| ray.entry(node) < f32::MAX,
            |face, _| {
                if face.may_meet(origin, direction, f32::MAX)
                    && ray_hits(face.corners, origin, direction).is_some()
                {
                    visit(face);
                }
            },
        );
    }

    /// The first face within `reach` lengths of `direction` that `counts` accepts.
    pub fn first_hit(
        &self,
        origin: Vec3,
        direction: Vec3,
        reach: f32,
        counts: impl Fn(&Face) -> bool,
    ) -> Option<FaceHit> {
        let ray = BoxRay::new(origin, direction);
        let (_, hit) = self.tree.find_best(
            reach,
            |node, _| ray.entry(node),
            |leaf, limit| self.first_hit_in_leaf(leaf, origin, direction, limit, &counts),
        )?;
        Some(hit)
    }

    #[inline(always)]
    fn first_hit_in_leaf(
        &self,
        leaf: u32,
        origin: Vec3,
        direction: Vec3,
        mut limit: f32,
        counts: &impl Fn(&Face) -> bool,
    ) -> Option<FaceHit> {
        let mut first = None;
        for index in self.leaf(leaf) {
            let face = &self.all[index as usize];
            if face.may_meet(origin, direction, limit)
                && let Some(distance) = ray_hits(face.corners, origin, direction)
                && distance < limit
                && counts(face)
            {
                limit = distance;
                first = Some(FaceHit {
                    face: index,
                    distance,
                });
            }
        }
        first
    }
}

/// Cuts sorted faces into runs that are short and compact.
fn group_into_leaves(faces: &[Face]) -> Vec<Leaf> {
    let mut leaves: Vec<Leaf> = Vec::new();
    for (index, face) in faces.iter().enumerate() {
        let bounds = Bounds::around(face.corners);
        let length = bounds.size().max_element();
        if let Some(leaf) = leaves.last_mut() {
            let joined = leaf.bounds.union(bounds);
            let longest_face = leaf.longest_face.max(length);
            let has_room = index - leaf.first_face < LEAF_FACES;
            if has_room && joined.size().max_element() <= LEAF_SPREAD * longest_face {
                leaf.bounds = joined;
                leaf.longest_face = longest_face;
                continue;
            }
        }
        leaves.push(Leaf {
            first_face: index,
            bounds,
            longest_face: length,
        });
    }
    leaves
}

/// Brings together faces of a like size that are near each other, along a Morton curve.
fn sort_key(face: Bounds, mesh: Bounds) -> u64 {
    // The float's exponent without its last bit: sizes within a factor of four.
    let size_class = u64::from(face.size().max_element().to_bits() >> 24);
    let cell = ((face.center() - mesh.min) / mesh.size().max_element() * GRID).as_u16vec3();
    size_class << 48 | spread(cell.x) << 2 | spread(cell.y) << 1 | spread(cell.z)
}

/// Puts two zeros between each bit and the next.
fn spread(bits: u16) -> u64 {
    let mut bits = u64::from(bits);
    bits = (bits | bits << 16) & 0x0000_ff00_00ff;
    bits = (bits | bits << 8) & 0x00f0_0f00_f00f;
    bits = (bits | bits << 4) & 0x0c30_c30c_30c3;
    (bits | bits << 2) & 0x2492_4924_9249
}
