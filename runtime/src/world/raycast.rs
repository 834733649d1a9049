//! Raycasts against the whole world.

use std::cell::Cell;

use glam::Vec3;

use super::faces::{Face, FaceHit};
use super::instance::Instance;
use super::tree::BoxRay;
use super::{Triangle, World};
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
    /// Whether the ray met a side that a player can be on.
    pub(crate) is_front: bool,
    /// Whether the surface bounds a solid.
    pub(crate) is_solid: bool,
    pub(crate) face: FaceId,
}

impl Hit {
    /// Whether the ray met the triangle from behind, even if that side is drawn too.
    pub(crate) fn is_from_behind(&self) -> bool {
        self.face.is_back
    }
}

/// Identifies one side of one triangle of the world.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct FaceId {
    object: ObjectId,
    node: u32,
    index: u32,
    is_back: bool,
}

impl FaceId {
    pub(super) fn new(node: NodeId, index: u32, is_back: bool) -> Self {
        Self {
            object: node.object,
            node: node.node as u32,
            index,
            is_back,
        }
    }
}

/// The face of an instance that a ray meets.
#[derive(Clone, Copy)]
struct InstanceHit<'a> {
    instance: &'a Instance,
    /// The face's index.
    face: u32,
    /// In lengths of the ray's direction.
    distance: f32,
}

impl World {
    /// The first fixed, colliding surface within `reach` metres along a unit `direction`, from
    /// either side.
    pub fn ray(&self, origin: Vec3, direction: Vec3, reach: f32) -> Option<Hit> {
        self.first_hit(origin, direction, reach, is_fixed_collider)
    }

    /// The first colliding surface of the nodes that `counts` accepts. What moves in play is where
    /// the level places it.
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

    /// The first surface that is drawn toward the viewer, colliding or not: what a click selects.
    pub fn pick(&self, origin: Vec3, direction: Vec3) -> Option<Hit> {
        self.pick_among(origin, direction, |_| true)
    }

    /// Like [`World::pick`], but only of the nodes that `counts` accepts.
    #[doc(hidden)]
    pub fn pick_among(
        &self,
        origin: Vec3,
        direction: Vec3,
        counts: impl Fn(NodeId) -> bool,
    ) -> Option<Hit> {
        self.first_hit(origin, direction, f32::MAX, |instance, face, local| {
            is_drawn_toward(instance, face, local) && counts(instance.node)
        })
    }

    /// The first fixed, colliding triangle along `path` from a point. Both the triangle and the
    /// point are relative to `origin`.
    pub(super) fn first_triangle(&self, origin: Vec3, from: Vec3, path: Vec3) -> Option<Triangle> {
        // A little over the whole path, since the caller tests the triangle again, more exactly.
        const REACH: f32 = 1.001;
        let hit = self.first_face(origin + from, path, REACH, is_fixed_collider)?;
        let face = hit.instance.face(hit.face);
        hit.instance.triangle(face, origin.as_dvec3())
    }

    /// The first triangle along `line` that hides what is behind it, relative to `eye`.
    pub(crate) fn first_opaque_triangle(&self, eye: Vec3, line: Vec3) -> Option<Triangle> {
        let hit = self.first_face(eye, line, 1.0, is_opaque)?;
        let face = hit.instance.face(hit.face);
        hit.instance.triangle(face, eye.as_dvec3())
    }

    /// Like [`World::ray`], but through invisible blockers, as sight and shots go.
    pub fn sightline(&self, origin: Vec3, direction: Vec3, reach: f32) -> Option<Hit> {
        self.first_hit(origin, direction, reach, is_opaque)
    }

    /// The first face within `reach` lengths of `direction` that `counts` accepts. That is given
    /// the ray's direction in the space of the face's mesh.
    fn first_face(
        &self,
        origin: Vec3,
        direction: Vec3,
        reach: f32,
        counts: impl Fn(&Instance, &Face, Vec3) -> bool,
    ) -> Option<InstanceHit<'_>> {
        let ray = BoxRay::new(origin, direction);
        let nearest: Cell<Option<InstanceHit>> = Cell::new(None);
        // Of two surfaces in one place the first node wins, however the trees happen to be built.
        // So the search goes on to just past the nearest hit so far.
        let limit = || nearest.get().map_or(reach, |hit| hit.distance.next_up());
        for layer in self.layers() {
            layer.tree().find_best(
                limit(),
                |node, _| ray.entry(node),
                |index, _| {
                    let instance = layer.get(index as usize)?;
                    let hit = cast_at(instance, origin, direction, limit(), &counts)?;
                    if nearest.get().is_none_or(|best| hit.precedes(best)) {
                        nearest.set(Some(hit));
                    }
                    Some(hit.distance.next_up())
                },
            );
        }
        nearest.get()
    }

    pub(super) fn first_hit(
        &self,
        origin: Vec3,
        direction: Vec3,
        reach: f32,
        counts: impl Fn(&Instance, &Face, Vec3) -> bool,
    ) -> Option<Hit> {
        let hit = self.first_face(origin, direction, reach, counts)?;
        let instance = hit.instance;
        let face = instance.face(hit.face);
        let triangle = instance.triangle(face, origin.as_dvec3())?;
        let faces_ray = triangle.normal.dot(direction) < 0.0;
        let normal = if faces_ray {
            triangle.normal
        } else {
            -triangle.normal
        };
        Some(Hit {
            point: origin + direction * hit.distance,
            normal,
            distance: hit.distance,
            tags: triangle.tags,
            node: instance.node,
            primitive: face.primitive as usize,
            is_front: faces_ray || triangle.two_sided,
            is_solid: triangle.solid,
            face: FaceId::new(instance.node, hit.face, !faces_ray),
        })
    }
}

impl InstanceHit<'_> {
    /// Whether it replaces another hit, which it is known to be no farther than.
    fn precedes(self, other: Self) -> bool {
        self.distance < other.distance || self.instance.node < other.instance.node
    }
}

/// One instance's part of [`World::first_face`].
fn cast_at<'a>(
    instance: &'a Instance,
    origin: Vec3,
    direction: Vec3,
    reach: f32,
    counts: &impl Fn(&Instance, &Face, Vec3) -> bool,
) -> Option<InstanceHit<'a>> {
    let local_origin = instance.local_point(origin);
    let local_direction = instance.to_local.transform_vector3(direction.as_dvec3());
    let local_direction = local_direction.as_vec3();
    let counts = |face: &Face| counts(instance, face, local_direction);
    let faces = &instance.shape.faces;
    let FaceHit { face, distance } =
        faces.first_hit(local_origin, local_direction, reach, counts)?;
    Some(InstanceHit {
        instance,
        face,
        distance,
    })
}

fn is_fixed_collider(instance: &Instance, face: &Face, _local_direction: Vec3) -> bool {
    !instance.moves && instance.collides(face.primitive)
}

fn is_opaque(instance: &Instance, face: &Face, local_direction: Vec3) -> bool {
    let tags = instance.tags[face.primitive as usize];
    let is_invisible_blocker = tags.has(Tag::CollisionOnly) && tags.has(Tag::NoCover);
    is_fixed_collider(instance, face, local_direction) && !is_invisible_blocker
}

pub(super) fn is_drawn_toward(instance: &Instance, face: &Face, local_direction: Vec3) -> bool {
    instance.is_two_sided(face.primitive) || face.area_normal().dot(local_direction) < 0.0
}
