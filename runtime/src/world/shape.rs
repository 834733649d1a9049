//! A mesh prepared for queries, shared by all its instances.

use std::sync::Arc;

use glam::{Mat3A, Vec3};
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use parry3d::query::Ray;
use smallvec::SmallVec;

use super::Bounds;
use super::shells::{self, Shell};
use super::triangle::ray_hits;
use crate::level::Mesh;

/// Inside tests look this way: mostly up, and along no edge that a person would model.
pub(super) const SKEW: Vec3 = Vec3::new(0.137_41, 0.972_33, 0.188_93);

pub(super) struct Shape {
    /// Keeps the mesh alive, since shapes are looked up by its address.
    pub mesh: Arc<Mesh>,
    pub faces: Vec<Face>,
    pub tree: Bvh,
    pub bounds: Bounds,
    pub shells: Vec<Shell>,
    closed_shells: Bvh,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Face {
    pub corners: [Vec3; 3],
    /// The unit normal by the winding, or zero if it has no area.
    pub normal: Vec3,
    pub primitive: u32,
    pub shell: u32,
    /// Whether it is part of a closed shell and wound to face its inside.
    pub faces_in: bool,
}

impl Face {
    /// The normal by the winding, twice the area long.
    pub fn area_normal(&self) -> Vec3 {
        let [a, b, c] = self.corners;
        (b - a).cross(c - a)
    }
}

impl Shape {
    /// Prepares a mesh, with `baked` applied to its vertices.
    pub fn new(mesh: Arc<Mesh>, baked: Mat3A) -> Self {
        let mut faces = Vec::new();
        for (index, primitive) in mesh.primitives.iter().enumerate() {
            let vertex = |index: u32| {
                primitive
                    .positions
                    .get(index as usize)
                    .map(|position| baked * *position)
            };
            faces.extend(primitive.triangles.iter().filter_map(|&[a, b, c]| {
                let corners = [vertex(a)?, vertex(b)?, vertex(c)?];
                let [a, b, c] = corners.map(|corner| corner.as_dvec3());
                let normal = (b - a).cross(c - a).normalize_or_zero().as_vec3();
                let face = Face {
                    corners,
                    normal,
                    primitive: index as u32,
                    shell: 0,
                    faces_in: false,
                };
                corners
                    .iter()
                    .all(|corner| corner.is_finite())
                    .then_some(face)
            }));
        }
        let boxes: Vec<Bounds> = faces
            .iter()
            .map(|face| Bounds::around(face.corners))
            .collect();
        let tree = tree_over(boxes.iter().copied().enumerate());
        let shells = shells::find(&mut faces, &tree);
        let closed = shells
            .iter()
            .enumerate()
            .filter(|(_, shell)| shell.volume.is_some());
        let closed_shells = tree_over(closed.map(|(index, shell)| (index, shell.bounds)));
        let bounds = boxes.into_iter().fold(Bounds::EMPTY, Bounds::union);
        Self {
            mesh,
            faces,
            tree,
            bounds,
            shells,
            closed_shells,
        }
    }

    /// The closed shells that hold a point.
    pub fn shells_holding(&self, point: Vec3) -> impl Iterator<Item = u32> + use<> {
        let here = Bounds::around([point]).to_parry();
        let mut windings: SmallVec<[(u32, i32); 4]> = self
            .closed_shells
            .intersect_aabb(&here)
            .map(|shell| (shell, 0))
            .collect();
        if !windings.is_empty() {
            for face in faces_crossed(&self.faces, &self.tree, point, SKEW) {
                if let Some((_, winding)) =
                    windings.iter_mut().find(|(shell, _)| *shell == face.shell)
                {
                    *winding += if (face.area_normal().dot(SKEW) > 0.0) != face.faces_in {
                        1
                    } else {
                        -1
                    };
                }
            }
        }
        windings
            .into_iter()
            .filter(|(_, winding)| *winding > 0)
            .map(|(shell, _)| shell)
    }
}

/// Every face that an endless ray passes through.
pub(super) fn faces_crossed<'a>(
    faces: &'a [Face],
    tree: &'a Bvh,
    origin: Vec3,
    direction: Vec3,
) -> impl Iterator<Item = &'a Face> {
    let ray = Ray::new(origin, direction);
    let near = tree.leaves(move |node| node.cast_ray(&ray, f32::MAX) < f32::MAX);
    near.map(|index| &faces[index as usize])
        .filter(move |face| ray_hits(face.corners, origin, direction).is_some())
}

/// Builds a tree whose leaves carry the given indices.
pub(super) fn tree_over(boxes: impl Iterator<Item = (usize, Bounds)>) -> Bvh {
    // A flat box would lose rays that run exactly along its face.
    let padded = |bounds: Bounds| {
        bounds
            .grown((bounds.size() + bounds.center().abs()) * 1e-6 + 1e-9)
            .to_parry()
    };
    let mut leaves: Vec<_> = boxes
        .map(|(index, bounds)| (index, padded(bounds)))
        .collect();
    if leaves.len() > 2 {
        return Bvh::from_iter(BvhBuildStrategy::Binned, leaves);
    }
    // Building in bulk assumes that the first two leaves have the indices 0 and 1.
    let mut tree = Bvh::new();
    leaves
        .drain(..)
        .for_each(|(index, bounds)| tree.insert(bounds, index as u32));
    tree
}
