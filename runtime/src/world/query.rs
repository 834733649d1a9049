//! Rays, boxes and points against the whole world.

use std::sync::Arc;

use glam::{DAffine3, Mat3, Vec3};
use parry3d::query::Ray;
use smallvec::SmallVec;

use super::instance::{Instance, Interior};
use super::shape::Face;
use super::triangle::ray_hits;
use super::{Bounds, Triangle, World};
use crate::level::{NodeId, Tags};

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

    fn first_hit(
        &self,
        origin: Vec3,
        direction: Vec3,
        reach: f32,
        counts: impl Fn(&Instance, &Face, Vec3) -> bool,
    ) -> Option<Hit> {
        let in_instance = |instance: &Instance, reach: f32| {
            let ray = Ray::new(
                instance.local_point(origin),
                instance
                    .to_local
                    .transform_vector3(direction.as_dvec3())
                    .as_vec3(),
            );
            instance.shape.tree.cast_ray(&ray, reach, |face, _| {
                let face = &instance.shape.faces[face as usize];
                ray_hits(face.corners, ray.origin, ray.dir)
                    .filter(|_| counts(instance, face, ray.dir))
            })
        };
        // Of two surfaces in one place the first node wins, however the trees happen to be built.
        let nearest = std::cell::Cell::new(None::<(&Instance, u32, f32)>);
        for (layer, leaf) in self.layers() {
            let limit = || {
                nearest
                    .get()
                    .map_or(reach, |(.., distance)| distance.next_up())
            };
            layer
                .tree
                .cast_ray(&Ray::new(origin, direction), limit(), |index, _| {
                    let instance = leaf(index)?;
                    let (face, distance) = in_instance(instance, limit())
                        .filter(|(_, distance)| *distance < limit())?;
                    if nearest.get().is_none_or(|(best, _, least)| {
                        distance < least || instance.node < best.node
                    }) {
                        nearest.set(Some((instance, face, distance)));
                    }
                    Some(distance.next_up())
                });
        }
        let (instance, face, distance) = nearest.get()?;
        let triangle =
            instance.triangle(&instance.shape.faces[face as usize], origin.as_dvec3())?;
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
            primitive: instance.shape.faces[face as usize].primitive as usize,
            is_front: facing || triangle.two_sided,
            is_solid: triangle.solid,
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
        let mut near: SmallVec<[&Instance; 32]> =
            self.fixed_in(region.transformed(&to_world)).collect();
        near.sort_unstable_by_key(|instance| instance.node);
        near.into_iter()
            .for_each(|instance| instance.for_each_triangle(origin, axes, region, &mut visit));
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
