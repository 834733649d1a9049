//! A shape placed in the world.

use std::sync::Arc;

use glam::{Affine3A, DAffine3, DVec3, Mat3, Mat3A, Vec3, Vec3A};
use parry3d::partitioning::BvhNode;
use smallvec::SmallVec;

use super::faces::Face;
use super::shape::Shape;
use super::shells::Shell;
use super::{Bounds, Triangle};
use crate::level::{Mesh, NodeId, Tag, Tags};

/// What lies within a shell.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Interior {
    /// It is not closed, so it has no within.
    Open,
    Solid,
    Room,
}

#[derive(Clone)]
pub(super) struct Instance {
    pub node: NodeId,
    pub name: Arc<str>,
    pub shape: Arc<Shape>,
    /// The node's transform as the level gives it.
    pub placement: Affine3A,
    /// In double precision, so that geometry far from the origin is exact near a query.
    pub to_world: DAffine3,
    pub to_local: DAffine3,
    pub bounds: Bounds,
    /// The tags of each primitive.
    pub tags: SmallVec<[Tags; 4]>,
    /// Shells that would be solids, but hold the player.
    pub rooms: SmallVec<[u32; 1]>,
    /// Whether it moves in play. The rules don't see what does.
    pub moves: bool,
    mirrored: bool,
}

/// Boxes count as touching when they are this many metres apart, which is more than rounding moves them.
const SLACK: f32 = 1e-3;

/// From a mesh's space to a query's. It works from a point near both, so single precision is exact where it matters.
struct View {
    matrix: Mat3A,
    normals: Mat3A,
    pivot: Vec3A,
    rest: Vec3A,
}

impl View {
    #[inline(always)]
    fn point(&self, point: Vec3A) -> Vec3A {
        self.matrix * (point - self.pivot) + self.rest
    }

    #[inline(always)]
    fn corners(&self, face: &Face) -> [Vec3A; 3] {
        let [a, b, c] = face.corners;
        [
            self.point(a.into()),
            self.point(b.into()),
            self.point(c.into()),
        ]
    }
}

/// Whether a transform squashes space so flat that it has no usable inverse.
pub(super) fn is_flattening(placement: &Affine3A) -> bool {
    let matrix = placement.as_daffine3().matrix3;
    let longest = matrix
        .x_axis
        .length()
        .max(matrix.y_axis.length())
        .max(matrix.z_axis.length());
    matrix.determinant().abs() <= 1e-9 * longest.powi(3)
}

impl Instance {
    /// Places a mesh. `shared` gives its shape, unless the placement needs one of its own.
    pub fn new(
        node: NodeId,
        name: &str,
        mesh: &Arc<Mesh>,
        placement: Affine3A,
        tags: SmallVec<[Tags; 4]>,
        shared: impl FnOnce() -> Arc<Shape>,
    ) -> Self {
        let (shape, transform) = match is_flattening(&placement) {
            true => (
                Arc::new(Shape::baked(mesh.clone(), placement.matrix3)),
                Affine3A {
                    matrix3: Mat3A::IDENTITY,
                    ..placement
                },
            ),
            false => (shared(), placement),
        };
        let to_world = transform.as_daffine3();
        Self {
            node,
            name: name.into(),
            bounds: shape.bounds.transformed(&to_world),
            shape,
            placement,
            to_world,
            to_local: to_world.inverse(),
            tags,
            rooms: SmallVec::new(),
            moves: false,
            mirrored: to_world.matrix3.determinant() < 0.0,
        }
    }

    /// Whether the two give the same answer to every query.
    pub fn same_as(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.shape.mesh, &other.shape.mesh)
            && (self.node, self.placement, self.moves) == (other.node, other.placement, other.moves)
            && (&self.tags, &self.rooms) == (&other.tags, &other.rooms)
    }

    pub fn collides(&self, primitive: u32) -> bool {
        !self.tags[primitive as usize].has(Tag::NoCollision)
    }

    fn is_two_sided(&self, primitive: u32) -> bool {
        self.shape.mesh.primitives[primitive as usize]
            .material
            .two_sided
    }

    pub fn is_tagged(&self, shell: &Shell, tag: Tag) -> bool {
        shell
            .primitives
            .iter()
            .any(|&primitive| self.tags[primitive as usize].has(tag))
    }

    /// What a shell holds by its tags, material and winding alone.
    pub fn plain_interior(&self, shell: &Shell) -> Interior {
        match shell.wound_inward {
            _ if shell.volume.is_none() || self.is_tagged(shell, Tag::NoCollision) => {
                Interior::Open
            }
            _ if self.is_tagged(shell, Tag::Solid) => Interior::Solid,
            _ if self.is_tagged(shell, Tag::Room) => Interior::Room,
            _ if shell
                .primitives
                .iter()
                .any(|&primitive| self.is_two_sided(primitive)) =>
            {
                Interior::Solid
            }
            Some(false) => Interior::Solid,
            Some(true) => Interior::Room,
            None => Interior::Open,
        }
    }

    pub fn interior(&self, shell: u32) -> Interior {
        if self.rooms.contains(&shell) {
            Interior::Room
        } else {
            self.plain_interior(&self.shape.shells[shell as usize])
        }
    }

    pub fn local_point(&self, point: Vec3) -> Vec3 {
        self.to_local.transform_point3(point.as_dvec3()).as_vec3()
    }

    pub fn world_corners(&self, face: &Face) -> [DVec3; 3] {
        face.corners
            .map(|corner| self.to_world.transform_point3(corner.as_dvec3()))
    }

    /// The volume of a closed shell, in cubic metres.
    pub fn volume(&self, shell: u32) -> f64 {
        f64::from(self.shape.shells[shell as usize].volume.unwrap_or(0.0))
            * self.to_world.matrix3.determinant().abs()
    }

    /// Visits the colliding triangles whose boxes touch `region`. It and they are in the frame with `axes` at `origin`.
    ///
    /// Each comes with the index of its face.
    pub fn for_each_triangle(
        &self,
        origin: DVec3,
        axes: Mat3,
        region: Bounds,
        mut visit: impl FnMut(Triangle, u32),
    ) {
        let view = self.view(origin, axes);
        let (center, half) = (
            Vec3A::from(region.center()),
            Vec3A::from(region.size()) * 0.5,
        );
        // The box around the region in the mesh's own space rules out what the region's own axes can't.
        let local = region.transformed(
            &(self.to_local * DAffine3::from_mat3_translation(axes.as_dmat3(), origin)),
        );
        let (low, high, spread) = (
            Vec3A::from(local.min),
            Vec3A::from(local.max),
            view.matrix.abs(),
        );
        let touches = |node: &BvhNode| {
            let (min, max) = (Vec3A::from(node.mins()), Vec3A::from(node.maxs()));
            (min.cmple(high) & max.cmpge(low)).all()
                && (view.point((min + max) * 0.5) - center)
                    .abs()
                    .cmple(half + spread * (max - min) * 0.5001 + SLACK)
                    .all()
        };
        let region_min = Vec3A::from(region.min);
        let region_max = Vec3A::from(region.max);
        // Neighbouring faces are mostly of one shell.
        let mut known = (u32::MAX, Interior::Open);
        self.shape.faces.for_each_in(touches, |face, index| {
            let [a, b, c] = view.corners(face);
            let is_near =
                (a.min(b).min(c).cmple(region_max) & a.max(b).max(c).cmpge(region_min)).all();
            if !is_near || !self.collides(face.primitive) {
                return;
            }
            if known.0 != face.shell {
                known = (face.shell, self.interior(face.shell));
            }
            if let Some(triangle) = self.triangle_of(face, known.1, &view, [a, b, c]) {
                visit(triangle, index);
            }
        });
    }

    fn view(&self, origin: DVec3, axes: Mat3) -> View {
        let (into, pivot) = (
            axes.as_dmat3().transpose(),
            self.to_local.transform_point3(origin).as_vec3(),
        );
        // The nearest point of the mesh, so that one far from the origin keeps its own precision.
        let pivot = pivot.max(self.shape.bounds.min).min(self.shape.bounds.max);
        let matrix = into * self.to_world.matrix3;
        let normals = into
            * self.to_local.matrix3.transpose()
            * matrix
                .abs()
                .to_cols_array()
                .into_iter()
                .fold(0.0, f64::max)
                .copysign(matrix.determinant());
        let rest = into * (self.to_world.transform_point3(pivot.as_dvec3()) - origin);
        View {
            matrix: matrix.as_mat3().into(),
            normals: normals.as_mat3().into(),
            pivot: pivot.into(),
            rest: rest.as_vec3a(),
        }
    }

    /// A face as a triangle relative to `origin`, or `None` if it has no area.
    pub fn triangle(&self, face: &Face, origin: DVec3) -> Option<Triangle> {
        let view = self.view(origin, Mat3::IDENTITY);
        self.triangle_of(face, self.interior(face.shell), &view, view.corners(face))
    }

    #[inline(always)]
    fn triangle_of(
        &self,
        face: &Face,
        interior: Interior,
        view: &View,
        [a, b, c]: [Vec3A; 3],
    ) -> Option<Triangle> {
        let normal = view.normals * Vec3A::from(face.normal);
        let squared = Some(normal.length_squared()).filter(|squared| *squared > 0.0)?;
        let triangle = Triangle {
            corners: [a.into(), b.into(), c.into()],
            normal: (normal / squared.sqrt()).into(),
            two_sided: interior == Interior::Open && self.is_two_sided(face.primitive),
            solid: interior == Interior::Solid,
            tags: self.tags[face.primitive as usize],
        };
        let backward = match interior {
            Interior::Open => false,
            Interior::Solid => face.faces_in,
            Interior::Room => !face.faces_in,
        };
        Some(if backward != self.mirrored {
            triangle.flipped()
        } else {
            triangle
        })
    }
}
