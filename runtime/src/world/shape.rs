//! A mesh prepared for queries: welded, simplified and put in a tree. Instances of a like size
//! share one.

use std::sync::Arc;

use glam::{Mat3A, Vec3};
use parry3d::partitioning::Bvh;
use smallvec::SmallVec;

use super::Bounds;
use super::faces::Faces;
use super::shells::{self, INSIDE_TEST_RAY, Shell};
use super::simplify::simplify;
use super::tree::tree_over;
use super::welded::WeldedMesh;
use crate::level::Mesh;

pub(super) struct Shape {
    /// Keeps the mesh alive, since shapes are looked up by its address.
    pub mesh: Arc<Mesh>,
    pub detail: Detail,
    pub faces: Faces,
    pub bounds: Bounds,
    pub shells: Vec<Shell>,
    /// Its leaves are the indices of the closed shells.
    closed_shells: Bvh,
}

/// How large a mesh is placed, in steps of √2. The larger, the more of its detail a body feels.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Detail(i32);

/// How many more times a ray leaves a shell than it enters it.
struct Winding {
    shell: u32,
    count: i32,
}

impl Detail {
    /// For a mesh that is in metres.
    pub const UNSCALED: Self = Self(0);

    pub fn for_placement(matrix: Mat3A) -> Self {
        // Rotating a mesh changes its scale in the last bit, which must not change its step.
        const ROUNDING: f32 = 0.01;
        let mut longest_squared: f32 = 0.0;
        for axis in [matrix.x_axis, matrix.y_axis, matrix.z_axis] {
            longest_squared = longest_squared.max(axis.length_squared());
        }
        Self((libm::log2f(longest_squared) - ROUNDING).ceil() as i32)
    }

    /// The most metres that one unit of the mesh stands for.
    fn scale(self) -> f32 {
        libm::exp2f(self.0 as f32 / 2.0)
    }
}

impl Shape {
    pub fn new(mesh: Arc<Mesh>, detail: Detail) -> Self {
        Self::prepare(mesh, Mat3A::IDENTITY, detail)
    }

    /// Prepares a mesh with a matrix applied to its vertices, which leaves them in metres.
    pub fn baked(mesh: Arc<Mesh>, matrix: Mat3A) -> Self {
        Self::prepare(mesh, matrix, Detail::UNSCALED)
    }

    fn prepare(mesh: Arc<Mesh>, baked: Mat3A, detail: Detail) -> Self {
        let _span = tracing::debug_span!("prepare mesh").entered();
        let mut welded = WeldedMesh::new(&mesh, baked);
        simplify(&mut welded, detail.scale());
        let mut faces = Faces::new(&mut welded);
        let shells = shells::find(&mut faces, &welded.triangles);
        let closed = shells
            .iter()
            .enumerate()
            .filter(|(_, shell)| shell.volume.is_some());
        let closed_shells = tree_over(closed.map(|(index, shell)| (index, shell.bounds)));
        Self {
            mesh,
            detail,
            faces,
            bounds: welded.bounds,
            shells,
            closed_shells,
        }
    }

    /// The closed shells that hold a point: those that a ray from it leaves more often than it
    /// enters them.
    pub fn shells_holding(&self, point: Vec3) -> impl Iterator<Item = u32> + use<> {
        let here = Bounds::at(point).to_parry();
        let candidates = self.closed_shells.intersect_aabb(&here);
        let mut windings: SmallVec<[Winding; 4]> = candidates
            .map(|shell| Winding { shell, count: 0 })
            .collect();
        if !windings.is_empty() {
            self.faces.for_each_crossed(point, INSIDE_TEST_RAY, |face| {
                let Some(winding) = windings.iter_mut().find(|it| it.shell == face.shell) else {
                    return;
                };
                let is_along_normal = face.area_normal().dot(INSIDE_TEST_RAY) > 0.0;
                let is_leaving = is_along_normal != face.faces_in;
                winding.count += if is_leaving { 1 } else { -1 };
            });
        }
        windings
            .into_iter()
            .filter(|winding| winding.count > 0)
            .map(|winding| winding.shell)
    }
}
