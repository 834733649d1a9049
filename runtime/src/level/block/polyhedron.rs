//! A closed mesh whose triangles remember where they came from, and its booleans, which Manifold
//! does.

use glam::{DAffine3, DVec3, Vec3};
use manifold_rust::manifold::Manifold;
use manifold_rust::types::MeshGL64;
use rustc_hash::FxHashMap;

use super::Block;
use super::solid::Triangle;
use crate::math::weld_key;

/// How a face of a block came to be.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Side {
    /// It is a face of a solid, or of the outside of a room's walls.
    Outside,
    /// It bounds the inside of a room.
    Inside,
    /// A cut made it.
    Reveal,
}

/// Where a triangle came from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Label {
    /// The block whose shape it lies on: 0 for the one that is carved, and then its neighbours.
    pub block: usize,
    pub side: Side,
    /// The index in [`Block::FACES`] of that block's face.
    pub face: usize,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Polyhedron {
    pub vertices: Vec<DVec3>,
    pub triangles: Vec<[usize; 3]>,
    /// One for each triangle.
    pub labels: Vec<Label>,
}

impl Label {
    const SIDES: [Side; 3] = [Side::Outside, Side::Inside, Side::Reveal];

    fn to_face_id(self) -> u64 {
        let side = self.block * Self::SIDES.len() + self.side as usize;
        (side * Block::FACES.len() + self.face) as u64
    }

    fn from_face_id(id: u64) -> Self {
        let side = id as usize / Block::FACES.len();
        Self {
            block: side / Self::SIDES.len(),
            side: Self::SIDES[side % Self::SIDES.len()],
            face: id as usize % Block::FACES.len(),
        }
    }
}

impl Polyhedron {
    /// Joins triangles at their equal corners.
    pub fn welded(triangles: &[Triangle], label: impl Fn(&Triangle) -> Label) -> Self {
        let mut welded = Self::default();
        let mut indices = FxHashMap::default();
        for triangle in triangles {
            let corners = triangle.map(|corner| {
                *indices.entry(weld_key(corner)).or_insert_with(|| {
                    welded.vertices.push(corner.as_dvec3());
                    welded.vertices.len() - 1
                })
            });
            welded.triangles.push(corners);
            welded.labels.push(label(triangle));
        }
        welded
    }

    pub fn corners(&self, triangle: [usize; 3]) -> [DVec3; 3] {
        triangle.map(|index| self.vertices[index])
    }

    /// Moves it, and keeps it facing outward if that mirrors it.
    pub fn transform(&mut self, by: &DAffine3) {
        for vertex in &mut self.vertices {
            *vertex = by.transform_point3(*vertex);
        }
        if by.matrix3.determinant() < 0.0 {
            for triangle in &mut self.triangles {
                triangle.swap(1, 2);
            }
        }
    }

    /// The least and the greatest corner of the box around it.
    pub fn bounds(&self) -> [DVec3; 2] {
        let vertices = self.vertices.iter().copied();
        let min = vertices.clone().fold(DVec3::MAX, DVec3::min);
        let max = vertices.fold(DVec3::MIN, DVec3::max);
        [min, max]
    }

    /// Whether the boxes of the two meet in more than an edge, give or take `tolerance` metres.
    pub fn may_share_a_face_with(&self, other: &Self, tolerance: f64) -> bool {
        let [min, max] = self.bounds();
        let [other_min, other_max] = other.bounds();
        let shared = (max.min(other_max) - min.max(other_min)).to_array();
        let do_touch = shared.iter().all(|side| *side >= -tolerance);
        do_touch && shared.iter().filter(|side| **side > tolerance).count() >= 2
    }

    /// Its triangles in single precision, without those that rounding leaves with two equal corners.
    pub fn rounded(&self) -> impl Iterator<Item = (Triangle, Label)> {
        let labelled = self.triangles.iter().zip(&self.labels);
        labelled.filter_map(|(triangle, label)| {
            let [a, b, c] = self
                .corners(*triangle)
                .map(|corner| corner.as_vec3() + Vec3::ZERO);
            (a != b && b != c && c != a).then_some(([a, b, c], *label))
        })
    }

    pub fn to_manifold(&self) -> Manifold {
        let indices = self.triangles.iter().flatten();
        Manifold::from_mesh_gl64(&MeshGL64 {
            num_prop: 3,
            vert_properties: self.vertices.iter().flat_map(DVec3::to_array).collect(),
            tri_verts: indices.map(|index| *index as u64).collect(),
            face_id: self.labels.iter().map(|label| label.to_face_id()).collect(),
            ..MeshGL64::default()
        })
    }

    pub fn from_manifold(manifold: &Manifold) -> Self {
        const NO_NORMALS: i32 = -1;
        let mesh = manifold.get_mesh_gl64(NO_NORMALS);
        let (vertices, _) = mesh.vert_properties.as_chunks();
        let (triangles, _) = mesh.tri_verts.as_chunks();
        let to_indices = |triangle: &[u64; 3]| triangle.map(|index| index as usize);
        Self {
            vertices: vertices.iter().copied().map(DVec3::from).collect(),
            triangles: triangles.iter().map(to_indices).collect(),
            labels: mesh.face_id.into_iter().map(Label::from_face_id).collect(),
        }
    }
}

/// What is left of a solid without some others.
///
/// A boolean costs much even on boxes, so solids that are apart are subtracted in one, as one mesh.
/// A wall with many windows then takes a single boolean.
pub(super) fn subtract(from: &Manifold, solids: Vec<Polyhedron>) -> Manifold {
    let mut batches: Vec<Batch> = Vec::new();
    for solid in solids {
        let bounds = solid.bounds();
        let index = batches.iter().position(|batch| batch.is_clear_of(bounds));
        let index = index.unwrap_or_else(|| {
            batches.push(Batch::default());
            batches.len() - 1
        });
        batches[index].add(solid, bounds);
    }
    let mut left = from.clone();
    for batch in batches {
        left = left.difference(&batch.mesh.to_manifold());
    }
    left
}

/// Solids whose boxes don't touch.
#[derive(Default)]
struct Batch {
    mesh: Polyhedron,
    boxes: Vec<[DVec3; 2]>,
}

impl Batch {
    fn is_clear_of(&self, [min, max]: [DVec3; 2]) -> bool {
        let is_apart = |[other_min, other_max]: &[DVec3; 2]| {
            min.cmpgt(*other_max).any() || max.cmplt(*other_min).any()
        };
        self.boxes.iter().all(is_apart)
    }

    fn add(&mut self, solid: Polyhedron, bounds: [DVec3; 2]) {
        let first = self.mesh.vertices.len();
        let shifted = |triangle: [usize; 3]| triangle.map(|index| first + index);
        self.mesh.vertices.extend(solid.vertices);
        self.mesh
            .triangles
            .extend(solid.triangles.into_iter().map(shifted));
        self.mesh.labels.extend(solid.labels);
        self.boxes.push(bounds);
    }
}
