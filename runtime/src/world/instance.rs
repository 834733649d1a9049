//! A shape placed in the world.

use std::sync::Arc;

use glam::{Affine3A, DAffine3, DVec3, Mat3, Mat3A, Vec3, Vec3A};
use parry3d::partitioning::BvhNode;
use smallvec::SmallVec;

use super::faces::Face;
use super::shape::Shape;
use super::shells::Shell;
use super::{Bounds, Triangle};
use crate::level::{Built, Mesh, NodeId, Tag, Tags};

/// Boxes count as touching when they are this many metres apart, which is more than rounding moves
/// them.
const SLACK: f32 = 1e-3;
/// Half, with a little more for the rounding that grows with a box's size.
const GENEROUS_HALF: f32 = 0.5001;
/// A transform is singular if it leaves a cube with at most this share of the volume that its
/// longest axis would give.
const SINGULAR: f64 = 1e-9;

/// What lies within a shell.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Interior {
    /// Nothing: the shell is only a surface.
    Open,
    /// Matter. Players are outside it.
    Solid,
    /// Air. Players are inside it.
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
    /// Whether a shell that is wound as a solid is a room if it holds the player.
    pub may_be_room: bool,
    /// What it was carved from, if it is such a block.
    pub built: Option<Arc<Built>>,
    is_mirrored: bool,
}

/// The transform from a mesh's space to a query's frame.
///
/// It works from a pivot near both, so single precision is exact where it matters.
struct ToQuery {
    matrix: Mat3A,
    normal_matrix: Mat3A,
    pivot_in_mesh: Vec3A,
    pivot_in_query: Vec3A,
}

impl ToQuery {
    #[inline(always)]
    fn point(&self, point: Vec3A) -> Vec3A {
        self.matrix * (point - self.pivot_in_mesh) + self.pivot_in_query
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

/// A query's region, ready to be tested against the boxes of a mesh's tree.
struct RegionTest<'a> {
    to_query: &'a ToQuery,
    /// Turns the size of a box in the mesh's space into that of the box around it in the query's.
    size_matrix: Mat3A,
    /// The region, in the query's frame.
    center: Vec3A,
    half_size: Vec3A,
    /// The box around it in the mesh's space.
    local_min: Vec3A,
    local_max: Vec3A,
}

impl RegionTest<'_> {
    /// Tests along the axes of both spaces, since each rules out boxes that the other can't.
    #[inline(always)]
    fn touches(&self, node: &BvhNode) -> bool {
        let min = Vec3A::from(node.mins());
        let max = Vec3A::from(node.maxs());
        if !(min.cmple(self.local_max) & max.cmpge(self.local_min)).all() {
            return false;
        }
        let apart = (self.to_query.point((min + max) * 0.5) - self.center).abs();
        let node_half_size = self.size_matrix * (max - min) * GENEROUS_HALF;
        apart.cmple(self.half_size + node_half_size + SLACK).all()
    }
}

/// Whether a transform squashes space so flat that it has no usable inverse.
pub(super) fn is_singular(placement: &Affine3A) -> bool {
    let matrix = placement.as_daffine3().matrix3;
    let x_scale = matrix.x_axis.length();
    let y_scale = matrix.y_axis.length();
    let z_scale = matrix.z_axis.length();
    let longest = x_scale.max(y_scale).max(z_scale);
    matrix.determinant().abs() <= SINGULAR * longest.powi(3)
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
        let mut transform = placement;
        let shape = if is_singular(&placement) {
            // Queries need the inverse, so the matrix is applied to the vertices instead.
            transform.matrix3 = Mat3A::IDENTITY;
            Arc::new(Shape::baked(mesh.clone(), placement.matrix3))
        } else {
            shared()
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
            may_be_room: true,
            built: None,
            is_mirrored: to_world.matrix3.determinant() < 0.0,
        }
    }

    /// Whether the two give the same answer to every query.
    pub fn same_as(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.shape.mesh, &other.shape.mesh)
            && self.node == other.node
            && self.placement == other.placement
            && self.moves == other.moves
            && self.may_be_room == other.may_be_room
            && self.tags == other.tags
            && self.rooms == other.rooms
    }

    /// If this is another with different cuts: boxes around those that the other lacks.
    pub fn recut_regions(&self, other: &Self) -> Option<Vec<Bounds>> {
        // A first door joins the inside of a sealed room to its outside, which changes what it is.
        let is_otherwise_same = self.placement == other.placement
            && self.moves == other.moves
            && self.rooms == other.rooms
            && self.shape.shells.len() == other.shape.shells.len();
        let built = self.built.as_ref().filter(|_| is_otherwise_same)?;
        let regions = built.recut_regions(other.built.as_ref()?)?;
        let in_world = |corners| Bounds::around(corners).transformed(&self.to_world);
        Some(regions.into_iter().map(in_world).collect())
    }

    pub fn face(&self, index: u32) -> &Face {
        &self.shape.faces.all[index as usize]
    }

    pub fn collides(&self, primitive: u32) -> bool {
        !self.tags[primitive as usize].has(Tag::NoCollision)
    }

    pub fn is_two_sided(&self, primitive: u32) -> bool {
        let primitive = &self.shape.mesh.primitives[primitive as usize];
        primitive.material.two_sided
    }

    /// Whether any part of a shell has a tag.
    pub fn is_tagged(&self, shell: &Shell, tag: Tag) -> bool {
        let mut primitives = shell.primitives.iter();
        primitives.any(|&primitive| self.tags[primitive as usize].has(tag))
    }

    /// What a shell holds by its tags, material and winding alone, wherever the player starts.
    pub fn declared_interior(&self, shell: &Shell) -> Interior {
        if shell.volume.is_none() || self.is_tagged(shell, Tag::NoCollision) {
            return Interior::Open;
        }
        if self.is_tagged(shell, Tag::Solid) {
            return Interior::Solid;
        }
        if self.is_tagged(shell, Tag::Room) {
            return Interior::Room;
        }
        // What is drawn from both sides looks right however it is wound, so that tells nothing.
        let mut primitives = shell.primitives.iter();
        if primitives.any(|&primitive| self.is_two_sided(primitive)) {
            return Interior::Solid;
        }
        match shell.wound_inward {
            Some(false) => Interior::Solid,
            Some(true) => Interior::Room,
            None => Interior::Open,
        }
    }

    pub fn interior(&self, shell: u32) -> Interior {
        if self.rooms.contains(&shell) {
            Interior::Room
        } else {
            self.declared_interior(&self.shape.shells[shell as usize])
        }
    }

    pub fn local_point(&self, point: Vec3) -> Vec3 {
        self.to_local.transform_point3(point.as_dvec3()).as_vec3()
    }

    /// The closed shells that hold a point of the world.
    pub fn shells_holding(&self, point: Vec3) -> impl Iterator<Item = u32> + use<> {
        self.shape.shells_holding(self.local_point(point))
    }

    pub fn world_corners(&self, face: &Face) -> [DVec3; 3] {
        face.corners
            .map(|corner| self.to_world.transform_point3(corner.as_dvec3()))
    }

    /// The volume of a closed shell, in cubic metres.
    pub fn volume(&self, shell: u32) -> f64 {
        let local_volume = self.shape.shells[shell as usize].volume.unwrap_or(0.0);
        f64::from(local_volume) * self.to_world.matrix3.determinant().abs()
    }

    /// Visits the colliding triangles whose boxes touch `region`, each with the index of its face.
    ///
    /// The region and the triangles are in the frame that has `axes` at `origin`.
    pub fn for_each_triangle(
        &self,
        origin: DVec3,
        axes: Mat3,
        region: Bounds,
        mut visit: impl FnMut(Triangle, u32),
    ) {
        let to_query = self.to_query(origin, axes);
        let query_to_world = DAffine3::from_mat3_translation(axes.as_dmat3(), origin);
        let local_region = region.transformed(&(self.to_local * query_to_world));
        let test = RegionTest {
            to_query: &to_query,
            size_matrix: to_query.matrix.abs(),
            center: region.center().into(),
            half_size: Vec3A::from(region.size()) * 0.5,
            local_min: local_region.min.into(),
            local_max: local_region.max.into(),
        };
        let region_min = Vec3A::from(region.min);
        let region_max = Vec3A::from(region.max);
        // Neighbouring faces are mostly of one shell, so its interior is kept for the next.
        let mut last_shell = u32::MAX;
        let mut interior = Interior::Open;
        let touches = |node: &BvhNode| test.touches(node);
        self.shape.faces.for_each_in(touches, |face, index| {
            let [a, b, c] = to_query.corners(face);
            let min = a.min(b).min(c);
            let max = a.max(b).max(c);
            let is_near = (min.cmple(region_max) & max.cmpge(region_min)).all();
            if !is_near || !self.collides(face.primitive) {
                return;
            }
            if face.shell != last_shell {
                last_shell = face.shell;
                interior = self.interior(face.shell);
            }
            if let Some(triangle) = self.triangle_of(face, interior, &to_query, [a, b, c]) {
                visit(triangle, index);
            }
        });
    }

    fn to_query(&self, origin: DVec3, axes: Mat3) -> ToQuery {
        let world_to_query = axes.as_dmat3().transpose();
        let matrix = world_to_query * self.to_world.matrix3;

        // The point of the mesh's box that is nearest to the origin. One outside that box would
        // cost a distant mesh its own precision.
        let local_origin = self.to_local.transform_point3(origin).as_vec3();
        let bounds = self.shape.bounds;
        let pivot = local_origin.max(bounds.min).min(bounds.max);
        let pivot_in_world = self.to_world.transform_point3(pivot.as_dvec3());

        // Normals go by the inverse transpose. The factor undoes its scale, so that they fit in
        // single precision, and makes them follow the winding of a mirrored mesh.
        let entries = matrix.abs().to_cols_array();
        let scale = entries.into_iter().fold(0.0, f64::max);
        let factor = scale.copysign(matrix.determinant());
        let normal_matrix = world_to_query * self.to_local.matrix3.transpose() * factor;
        ToQuery {
            matrix: matrix.as_mat3().into(),
            normal_matrix: normal_matrix.as_mat3().into(),
            pivot_in_mesh: pivot.into(),
            pivot_in_query: (world_to_query * (pivot_in_world - origin)).as_vec3a(),
        }
    }

    /// A face as a triangle relative to `origin`, or `None` if it has no area.
    pub fn triangle(&self, face: &Face, origin: DVec3) -> Option<Triangle> {
        let to_query = self.to_query(origin, Mat3::IDENTITY);
        let interior = self.interior(face.shell);
        self.triangle_of(face, interior, &to_query, to_query.corners(face))
    }

    /// A face as a triangle that faces the side which a player can be on.
    #[inline(always)]
    fn triangle_of(
        &self,
        face: &Face,
        interior: Interior,
        to_query: &ToQuery,
        [a, b, c]: [Vec3A; 3],
    ) -> Option<Triangle> {
        let normal = to_query.normal_matrix * Vec3A::from(face.normal);
        let length_squared = normal.length_squared();
        let has_area = length_squared > 0.0;
        if !has_area {
            return None;
        }
        let triangle = Triangle {
            corners: [a.into(), b.into(), c.into()],
            normal: (normal / length_squared.sqrt()).into(),
            two_sided: interior == Interior::Open && self.is_two_sided(face.primitive),
            solid: interior == Interior::Solid,
            tags: self.tags[face.primitive as usize],
        };
        let is_wound_backward = match interior {
            Interior::Open => false,
            Interior::Solid => face.faces_in,
            Interior::Room => !face.faces_in,
        };
        if is_wound_backward == self.is_mirrored {
            Some(triangle)
        } else {
            Some(triangle.flipped())
        }
    }
}
