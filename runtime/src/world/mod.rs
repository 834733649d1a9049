//! The collision world: an immutable tree over instances of shared meshes.
//!
//! Dense meshes are simplified to within about a centimetre, so that cost follows the surface and not the triangles.
//! Moving an object rebuilds no mesh and only a small second tree, and a clone is a pointer, so a snapshot is cheap to hand to a
//! worker. Queries work relative to their own origin, so they are as exact 5 km out as at home.

mod anchors;
mod bounds;
mod build;
mod faces;
mod instance;
mod layer;
mod memo;
mod movers;
mod nearby;
#[cfg(feature = "plugin")]
mod props;
mod query;
mod rooms;
mod shape;
mod shells;
mod simplify;
mod tree;
mod triangle;
mod welded;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub(crate) use anchors::Anchor;
pub use bounds::Bounds;
use instance::Instance;
use layer::Layer;
pub(crate) use memo::Memo;
pub(crate) use movers::Carrier;
use movers::Mover;
pub(crate) use nearby::{Capsule, Contact, Nearby};
use parry3d::bounding_volume::BoundingVolume;
#[cfg(feature = "plugin")]
pub(crate) use props::{Prop, PropShape};
pub(crate) use query::FaceId;
pub use query::Hit;
#[doc(hidden)]
pub use simplify::MAX_ERROR;
pub(crate) use tree::tree_over;
#[doc(hidden)]
pub use triangle::Triangle;

use crate::level::{NodeId, ObjectId, Volume};

/// A level's geometry, ready for rays, sweeps and the surface rules.
#[derive(Clone, Default)]
pub struct World {
    /// The instances as of the last full build, and those that edits have made since.
    settled: Arc<Layer>,
    recent: Arc<Layer>,
    /// The indices of the settled instances that edits have done away with.
    replaced: Arc<BTreeSet<usize>>,
    roles: Arc<BTreeMap<ObjectId, build::Role>>,
    rooms: Arc<rooms::Verdict>,
    movers: Arc<[Mover]>,
    anchors: Arc<[Anchor]>,
    hazards: Arc<[Volume]>,
    wall_run_opt_in: bool,
    /// Shared by the worlds that have the same fixed geometry.
    memo: Arc<Memo>,
}

/// How much colliding geometry a world has.
#[derive(Debug, Clone, Copy, PartialEq)]
#[doc(hidden)]
pub struct Measures {
    /// The number of triangles, counting each instance.
    pub triangles: usize,
    /// Their area, in square metres.
    pub area: f64,
    /// The box around them, if there are any.
    pub bounds: Option<Bounds>,
}

impl World {
    /// A box around all geometry, whether it collides or not. After an edit it may be larger than need be.
    pub fn bounds(&self) -> Bounds {
        self.settled.bounds.union(self.recent.bounds)
    }

    fn instances(&self) -> impl Iterator<Item = &Instance> {
        let settled = self
            .settled
            .instances
            .iter()
            .enumerate()
            .filter(|(index, _)| !self.replaced.contains(index));
        settled
            .map(|(_, instance)| instance)
            .chain(&self.recent.instances)
    }

    /// Each layer, with the instance for a leaf of its tree unless that has been replaced.
    fn layers<'a>(
        &'a self,
    ) -> impl Iterator<Item = (&'a Layer, impl Fn(u32) -> Option<&'a Instance> + Copy)> {
        let layers = [
            (&*self.settled, Some(&*self.replaced)),
            (&*self.recent, None),
        ];
        layers
            .into_iter()
            .filter(|(layer, _)| !layer.instances.is_empty())
            .map(|(layer, replaced)| {
                let leaf = move |index: u32| {
                    Some(&layer.instances[index as usize])
                        .filter(|_| replaced.is_none_or(|it| !it.contains(&(index as usize))))
                };
                (layer, leaf)
            })
    }

    /// The instances whose boxes touch a region.
    fn instances_in(&self, region: Bounds) -> impl Iterator<Item = &Instance> {
        let region = region.to_parry();
        self.layers().flat_map(move |(layer, leaf)| {
            layer
                .tree
                .leaves(move |node| node.aabb().intersects(&region))
                .filter_map(leaf)
        })
    }

    /// Those of them that don't move.
    fn fixed_in(&self, region: Bounds) -> impl Iterator<Item = &Instance> {
        self.instances_in(region).filter(|instance| !instance.moves)
    }

    fn instances_of(&self, object: ObjectId) -> impl Iterator<Item = &Instance> {
        self.layers().flat_map(move |(layer, leaf)| {
            layer
                .range_of(object)
                .filter_map(move |index| leaf(index as u32))
        })
    }

    /// The instances that have come or gone since the last full build.
    fn edited_instances(&self) -> impl Iterator<Item = &Instance> {
        let gone = self
            .replaced
            .iter()
            .map(|index| &self.settled.instances[*index]);
        gone.chain(&self.recent.instances)
    }

    fn instance_of(&self, node: NodeId) -> Option<&Instance> {
        self.layers()
            .find_map(|(layer, leaf)| leaf(layer.index_of(node)? as u32))
    }

    /// Counts and measures the colliding triangles, as the level has them.
    #[doc(hidden)]
    pub fn measure(&self) -> Measures {
        let mut triangles = 0;
        let mut area = 0.0;
        let mut bounds = Bounds::EMPTY;
        self.for_each_source_triangle(|corners| {
            let [a, b, c] = corners;
            triangles += 1;
            area += (b - a).cross(c - a).length() / 2.0;
            bounds = bounds.union(Bounds::around(corners.map(|corner| corner.as_vec3())));
        });
        Measures {
            triangles,
            area,
            bounds: (triangles > 0).then_some(bounds),
        }
    }

    /// Visits the corners of each colliding triangle as the level has it, before it is simplified.
    #[doc(hidden)]
    pub fn for_each_source_triangle(&self, mut visit: impl FnMut([glam::DVec3; 3])) {
        for instance in self.instances() {
            let to_world = instance.placement.as_daffine3();
            let primitives = (0..).zip(&instance.shape.mesh.primitives);
            for (_, part) in primitives.filter(|(index, _)| instance.collides(*index)) {
                for indices in &part.triangles {
                    if let [Some(a), Some(b), Some(c)] =
                        indices.map(|index| part.positions.get(index as usize))
                        && [a, b, c].iter().all(|corner| corner.is_finite())
                    {
                        visit([a, b, c].map(|corner| to_world.transform_point3(corner.as_dvec3())));
                    }
                }
            }
        }
    }

    pub(crate) fn memo(&self) -> &Memo {
        &self.memo
    }

    pub(crate) fn anchors(&self) -> &[Anchor] {
        &self.anchors
    }

    /// Places on the axes of the anchors and poles: the ends and the middle.
    #[doc(hidden)]
    pub fn hook_points(&self) -> Vec<glam::Vec3> {
        let points = |&Anchor { ends: [a, b], .. }: &Anchor| {
            [a.midpoint(b), a, b]
                .into_iter()
                .take(if a == b { 1 } else { 3 })
        };
        self.anchors.iter().flat_map(points).collect()
    }

    /// Whether a crouched body with its feet at a point touches a hazard marker.
    #[doc(hidden)]
    pub fn is_in_hazard(&self, feet: glam::Vec3, body: &crate::profile::Body) -> bool {
        self.hazards
            .iter()
            .any(|hazard| hazard.is_touched([feet; 2], body, true))
    }

    /// Boxes around what differs between two worlds only in play: hazard markers, and the ways of platforms.
    #[doc(hidden)]
    pub fn play_differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = Bounds> {
        let only = |ours: &'a Self, theirs: &'a Self| {
            ours.hazards
                .iter()
                .filter(|hazard| !theirs.hazards.contains(hazard))
        };
        let hazards = only(self, other)
            .chain(only(other, self))
            .map(|hazard| Bounds::around(hazard.extremes()));
        hazards
            .chain(self.ways_not_in(other))
            .chain(other.ways_not_in(self))
    }

    pub(crate) fn hazards(&self) -> &[Volume] {
        &self.hazards
    }

    pub(crate) fn is_wall_run_opt_in(&self) -> bool {
        self.wall_run_opt_in
    }
}

impl std::fmt::Debug for World {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_struct("World")
            .field("instances", &self.instances().count())
            .finish_non_exhaustive()
    }
}
