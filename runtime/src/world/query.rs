//! Rays, boxes and points against the whole world.

use std::sync::Arc;

use glam::{DAffine3, Mat3, Vec3};
use smallvec::SmallVec;

use super::faces::Face;
use super::instance::{Instance, Interior};
use super::tree::BoxRay;
use super::{Bounds, Triangle, World};
use crate::level::{NodeId, ObjectId, Tag, Tags};

/// Where a ray meets a surface.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The point, in the world.
    pub point: Vec3,
    /// The triangle's unit normal, on the ray's side.
    pub normal: Vec3,
    /// From the ray's origin, in metres.
    pub distance: f32,
    /// The surface's tags.
    pub tags: Tags,
    /// The node that the surface belongs to.
    pub node: NodeId,
    /// The index of the surface's primitive in that node's mesh.
    pub primitive: usize,
    /// Whether the ray met the side that a player can be on.
    pub(crate) is_front: bool,
    pub(crate) is_solid: bool,
    pub(crate) face: FaceId,
}

impl Hit {
    /// Whether the ray met the triangle from behind, even if that side is drawn too.
    pub(crate) fn is_from_behind(&self) -> bool {
        self.face.is_back
    }
}

/// Names one side of one triangle of the world.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct FaceId {
    object: ObjectId,
    node: u32,
    index: u32,
    is_back: bool,
}

impl FaceId {
    fn new(node: NodeId, index: u32, is_back: bool) -> Self {
        Self {
            object: node.object,
            node: node.node as u32,
            index,
            is_back,
        }
    }
}

impl World {
    /// The first fixed, colliding surface within `reach` metres along a unit `direction`, from either side.
    pub fn ray(&self, origin: Vec3, direction: Vec3, reach: f32) -> Option<Hit> {
        self.first_hit(origin, direction, reach, |instance, face, _| {
            !instance.moves && instance.collides(face.primitive)
        })
    }

    /// The first colliding surface of the nodes that `counts`, with what moves in play where it is placed.
    #[doc(hidden)]
    pub fn ray_among(
        &self,
        origin: Vec3,
        direction: Vec3,
        counts: impl Fn(NodeId) -> bool,
    ) -> Option<Hit> {
        self.first_hit(origin, direction, f32::MAX, |instance, face, _| {
            instance.collides(face.primitive) && counts(instance.node)
        })
    }

    /// The first surface that is drawn toward the viewer, colliding or not: what a click means.
    pub fn pick(&self, origin: Vec3, direction: Vec3) -> Option<Hit> {
        self.pick_among(origin, direction, |_| true)
    }

    /// The same, looking through the nodes that don't count.
    #[doc(hidden)]
    pub fn pick_among(
        &self,
        origin: Vec3,
        direction: Vec3,
        counts: impl Fn(NodeId) -> bool,
    ) -> Option<Hit> {
        self.first_hit(
            origin,
            direction,
            f32::MAX,
            |instance, face, local_direction| {
                let two_sided = instance.shape.mesh.primitives[face.primitive as usize]
                    .material
                    .two_sided;
                (two_sided || face.area_normal().dot(local_direction) < 0.0)
                    && counts(instance.node)
            },
        )
    }

    /// The first fixed, colliding triangle along `path` from a point. Both it and the point are relative to `origin`.
    pub(super) fn first_triangle(&self, origin: Vec3, from: Vec3, path: Vec3) -> Option<Triangle> {
        // A little over the whole path, since the caller tests the triangle again, and more exactly.
        const REACH: f32 = 1.001;
        let counts = |instance: &Instance, face: &Face, _| {
            !instance.moves && instance.collides(face.primitive)
        };
        let (instance, face, _) = self.first_face(origin + from, path, REACH, counts)?;
        instance.triangle(&instance.shape.faces.all[face as usize], origin.as_dvec3())
    }

    /// The first face that `counts` within `reach` lengths of `direction`: its instance, its index, and how far it is.
    fn first_face(
        &self,
        origin: Vec3,
        direction: Vec3,
        reach: f32,
        counts: impl Fn(&Instance, &Face, Vec3) -> bool,
    ) -> Option<(&Instance, u32, f32)> {
        let in_instance = |instance: &Instance, reach: f32| {
            let local_direction = instance
                .to_local
                .transform_vector3(direction.as_dvec3())
                .as_vec3();
            let counts = |face: &Face| counts(instance, face, local_direction);
            instance.shape.faces.first_hit(
                instance.local_point(origin),
                local_direction,
                reach,
                counts,
            )
        };
        let ray = BoxRay::new(origin, direction);
        // Of two surfaces in one place the first node wins, however the trees happen to be built.
        let nearest = std::cell::Cell::new(None::<(&Instance, u32, f32)>);
        let limit = || {
            nearest
                .get()
                .map_or(reach, |(.., distance)| distance.next_up())
        };
        for (layer, leaf) in self.layers() {
            let in_leaf = |index: u32, _| {
                let instance = leaf(index)?;
                let (distance, face) = in_instance(instance, limit())?;
                if nearest
                    .get()
                    .is_none_or(|(best, _, least)| distance < least || instance.node < best.node)
                {
                    nearest.set(Some((instance, face, distance)));
                }
                Some(distance.next_up())
            };
            layer
                .tree
                .find_best(limit(), |node, _| ray.entry(node), in_leaf);
        }
        nearest.get()
    }

    fn first_hit(
        &self,
        origin: Vec3,
        direction: Vec3,
        reach: f32,
        counts: impl Fn(&Instance, &Face, Vec3) -> bool,
    ) -> Option<Hit> {
        let (instance, face, distance) = self.first_face(origin, direction, reach, counts)?;
        let triangle =
            instance.triangle(&instance.shape.faces.all[face as usize], origin.as_dvec3())?;
        let facing = triangle.normal.dot(direction) < 0.0;
        Some(Hit {
            point: origin + direction * distance,
            normal: if facing {
                triangle.normal
            } else {
                -triangle.normal
            },
            distance,
            tags: triangle.tags,
            node: instance.node,
            primitive: instance.shape.faces.all[face as usize].primitive as usize,
            is_front: facing || triangle.two_sided,
            is_solid: triangle.solid,
            face: FaceId::new(instance.node, face, !facing),
        })
    }

    /// Visits at least the colliding triangles that touch `region`, in an order that depends only on them.
    ///
    /// The region and the triangles are both relative to `origin`.
    #[doc(hidden)]
    pub fn for_each_triangle(&self, origin: Vec3, region: Bounds, visit: impl FnMut(Triangle)) {
        self.for_each_triangle_in(origin, Mat3::IDENTITY, region, visit);
    }

    /// The same in a turned frame, whose unit `axes` are the columns of a matrix.
    pub(crate) fn for_each_triangle_in(
        &self,
        origin: Vec3,
        axes: Mat3,
        region: Bounds,
        mut visit: impl FnMut(Triangle),
    ) {
        let origin = origin.as_dvec3();
        let to_world = DAffine3::from_mat3_translation(axes.as_dmat3(), origin);
        for instance in self.fixed_in_order(region.transformed(&to_world)) {
            instance.for_each_triangle(origin, axes, region, |triangle, _| visit(triangle));
        }
    }

    /// Like [`World::for_each_triangle`], but once for each side that a player can be on.
    ///
    /// Each side comes with its name, and with how many metres it may be from the mesh that is drawn.
    pub(crate) fn for_each_side(
        &self,
        origin: Vec3,
        region: Bounds,
        mut visit: impl FnMut(Triangle, FaceId, f32),
    ) {
        let to_world = DAffine3::from_translation(origin.as_dvec3());
        for instance in self.fixed_in_order(region.transformed(&to_world)) {
            visit_sides(instance, origin, region, &mut visit);
        }
    }

    /// Like [`World::for_each_triangle`], for each side that has a tag.
    ///
    /// Each comes with how many metres it may be from the mesh that is drawn.
    #[doc(hidden)]
    pub fn for_each_tagged_side(
        &self,
        tag: Tag,
        origin: Vec3,
        region: Bounds,
        mut visit: impl FnMut(Triangle, f32),
    ) {
        for instance in self.fixed_in_order(region.moved(origin)) {
            if instance.tags.iter().any(|tags| tags.has(tag)) {
                visit_sides(instance, origin, region, |side, _, error| {
                    if side.tags.has(tag) {
                        visit(side, error);
                    }
                });
            }
        }
    }

    /// In the order of their nodes, so that no answer depends on the edits that led to a world.
    fn fixed_in_order(&self, region: Bounds) -> SmallVec<[&Instance; 32]> {
        let mut instances: SmallVec<[&Instance; 32]> = self.fixed_in(region).collect();
        instances.sort_unstable_by_key(|instance| instance.node);
        instances
    }

    /// Whether a node moves in play.
    pub(crate) fn moves(&self, node: NodeId) -> bool {
        self.instance_of(node)
            .is_some_and(|instance| instance.moves)
    }

    /// The name of the solid that a point is in. A room within a solid, as in a hollow building, is not solid.
    pub(crate) fn solid_at(&self, point: Vec3) -> Option<&Arc<str>> {
        let holders = self.fixed_in(Bounds::around([point])).flat_map(|instance| {
            let shells = instance.shape.shells_holding(instance.local_point(point));
            shells.map(move |shell| (instance, instance.interior(shell), instance.volume(shell)))
        });
        let closed = holders.filter(|(_, interior, _)| *interior != Interior::Open);
        let (instance, interior, _) =
            closed.min_by(|a, b| a.2.total_cmp(&b.2).then(a.0.node.cmp(&b.0.node)))?;
        (interior == Interior::Solid).then_some(&instance.name)
    }

    /// A box around a node's own geometry, if it has any.
    pub fn bounds_of(&self, node: NodeId) -> Option<Bounds> {
        self.instance_of(node).map(|instance| instance.bounds)
    }

    /// A box around a node's own geometry in the space of its mesh, if it has any.
    #[doc(hidden)]
    pub fn mesh_bounds_of(&self, node: NodeId) -> Option<Bounds> {
        self.instance_of(node).map(|instance| instance.shape.bounds)
    }

    /// The name of a node that has geometry.
    pub(crate) fn name_of(&self, node: NodeId) -> Option<&Arc<str>> {
        self.instance_of(node).map(|instance| &instance.name)
    }
}

/// One instance's part of [`World::for_each_side`].
fn visit_sides(
    instance: &Instance,
    origin: Vec3,
    region: Bounds,
    mut visit: impl FnMut(Triangle, FaceId, f32),
) {
    let origin = origin.as_dvec3();
    instance.for_each_triangle(origin, Mat3::IDENTITY, region, |triangle, index| {
        let error = instance.shape.faces.all[index as usize].error;
        for (side, is_back) in triangle.sides().zip([false, true]) {
            visit(side, FaceId::new(instance.node, index, is_back), error);
        }
    });
}
