//! A mesh's triangles in a tree. A leaf holds a few that lie together, which makes it quicker to build and to walk.

use std::ops::Range;

use glam::Vec3;
use parry3d::partitioning::{Bvh, BvhNode, TraversalAction};

use super::Bounds;
use super::tree::{BoxRay, tree_over};
use super::triangle::ray_hits;
use super::welded::WeldedMesh;

/// A leaf holds at most this many faces.
const LEAF_FACES: usize = 6;
/// A leaf is at most this many times as long as its longest face, so that it holds little empty space.
const LEAF_SPREAD: f32 = 2.0;
/// Faces are put in order by their cell of a grid that has this many along each axis.
const GRID: f32 = 65535.0;

#[derive(Debug, Clone, Copy)]
pub(super) struct Face {
    pub corners: [Vec3; 3],
    /// The unit normal by the winding, or zero if it has no area.
    pub normal: Vec3,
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

impl Face {
    /// Whether a ray crosses the face's plane within `reach`, give or take rounding. Most of a leaf's faces fail this.
    #[inline(always)]
    fn may_meet(&self, origin: Vec3, direction: Vec3, reach: f32) -> bool {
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
    /// The faces are in the order of the mesh's triangles, which this sorts.
    pub fn new(mesh: &mut WeldedMesh) -> Self {
        let mut triangles = std::mem::take(&mut mesh.triangles);
        triangles.sort_by_cached_key(|triangle| {
            sort_key(Bounds::around(mesh.corners(triangle)), mesh.bounds)
        });
        mesh.triangles = triangles;

        let mut all: Vec<Face> = Vec::with_capacity(mesh.triangles.len());
        let mut leaves: Vec<Bounds> = Vec::new();
        let mut leaf_starts: Vec<u32> = Vec::new();
        let mut longest: f32 = 0.0;
        for (index, triangle) in mesh.triangles.iter().enumerate() {
            let corners = mesh.corners(triangle);
            let [a, b, c] = corners.map(|corner| corner.as_dvec3());
            all.push(Face {
                corners,
                normal: (b - a).cross(c - a).normalize_or_zero().as_vec3(),
                primitive: triangle.primitive,
                shell: 0,
                faces_in: false,
                error: triangle.error,
            });

            let bounds = Bounds::around(corners);
            let length = bounds.size().max_element();
            longest = longest.max(length);
            let has_room = leaf_starts
                .last()
                .is_some_and(|start| index - (*start as usize) < LEAF_FACES);
            match leaves.last_mut() {
                Some(leaf)
                    if has_room
                        && leaf.union(bounds).size().max_element() <= LEAF_SPREAD * longest =>
                {
                    *leaf = leaf.union(bounds);
                }
                _ => {
                    leaves.push(bounds);
                    leaf_starts.push(index as u32);
                    longest = length;
                }
            }
        }
        leaf_starts.push(all.len() as u32);
        Self {
            all,
            leaf_starts,
            tree: tree_over(leaves.into_iter().enumerate()),
        }
    }

    fn leaf(&self, index: u32) -> Range<u32> {
        self.leaf_starts[index as usize]..self.leaf_starts[index as usize + 1]
    }

    /// Visits the faces of each leaf that is `wanted` along with all the nodes above it. Each comes with its index.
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

    /// The first face that `counts` within `reach` lengths of `direction`: how far it is, and its index.
    pub fn first_hit(
        &self,
        origin: Vec3,
        direction: Vec3,
        reach: f32,
        counts: impl Fn(&Face) -> bool,
    ) -> Option<(f32, u32)> {
        let ray = BoxRay::new(origin, direction);
        let in_leaf = |leaf: u32, mut limit: f32| {
            let mut first = None;
            for index in self.leaf(leaf) {
                let face = &self.all[index as usize];
                if face.may_meet(origin, direction, limit)
                    && let Some(distance) = ray_hits(face.corners, origin, direction)
                    && distance < limit
                    && counts(face)
                {
                    limit = distance;
                    first = Some((distance, index));
                }
            }
            first
        };
        let (_, hit) = self
            .tree
            .find_best(reach, |node, _| ray.entry(node), in_leaf)?;
        Some(hit)
    }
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
