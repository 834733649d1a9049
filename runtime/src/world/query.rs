//! What of the fixed geometry is in a box, or around a point.

use std::sync::Arc;

use glam::{DAffine3, Mat3, Vec3};
use smallvec::SmallVec;

use super::instance::{Instance, Interior};
use super::{Bounds, FaceId, Triangle, World};
use crate::level::Tag;

/// A solid or a room that holds a point.
struct Holder<'a> {
    instance: &'a Instance,
    interior: Interior,
    volume: f64,
}

impl World {
    /// Visits at least the colliding triangles that touch `region`, in an order that depends only
    /// on them.
    ///
    /// The region and the triangles are both relative to `origin`.
    #[doc(hidden)]
    pub fn for_each_triangle(&self, origin: Vec3, region: Bounds, visit: impl FnMut(Triangle)) {
        self.for_each_triangle_in(origin, Mat3::IDENTITY, region, visit);
    }

    /// Like [`World::for_each_triangle`], in a rotated frame whose unit `axes` are the columns of a
    /// matrix.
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
    /// Each side comes with its id, and with how many metres it may be from the mesh that is drawn.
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
            if !instance.tags.iter().any(|tags| tags.has(tag)) {
                continue;
            }
            visit_sides(instance, origin, region, |side, _, error| {
                if side.tags.has(tag) {
                    visit(side, error);
                }
            });
        }
    }

    /// The fixed instances in a region. They are in the order of their nodes, so that no answer
    /// depends on the edits that led to a world.
    fn fixed_in_order(&self, region: Bounds) -> SmallVec<[&Instance; 32]> {
        let mut instances: SmallVec<[&Instance; 32]> = self.fixed_in(region).collect();
        instances.sort_unstable_by_key(|instance| instance.node);
        instances
    }

    /// The name of the solid that a point is in.
    ///
    /// The smallest shell around the point decides, so a room within a solid, as in a hollow
    /// building, is not solid.
    pub(crate) fn solid_at(&self, point: Vec3) -> Option<&Arc<str>> {
        let mut smallest: Option<Holder> = None;
        for instance in self.fixed_in(Bounds::at(point)) {
            for shell in instance.shells_holding(point) {
                let holder = Holder {
                    instance,
                    interior: instance.interior(shell),
                    volume: instance.volume(shell),
                };
                let is_smallest = smallest.as_ref().is_none_or(|it| holder.precedes(it));
                if holder.interior != Interior::Open && is_smallest {
                    smallest = Some(holder);
                }
            }
        }
        let holder = smallest?;
        (holder.interior == Interior::Solid).then_some(&holder.instance.name)
    }
}

impl Holder<'_> {
    /// Whether it is the smaller, or as large and of an earlier node.
    fn precedes(&self, other: &Self) -> bool {
        let by_volume = self.volume.total_cmp(&other.volume);
        let by_node = self.instance.node.cmp(&other.instance.node);
        by_volume.then(by_node).is_lt()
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
        let error = instance.face(index).error;
        for (side, is_back) in triangle.sides().zip([false, true]) {
            visit(side, FaceId::new(instance.node, index, is_back), error);
        }
    });
}
