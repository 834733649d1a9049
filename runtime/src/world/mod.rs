//! The collision world: an immutable tree over instances of shared meshes.
//!
//! Dense meshes are simplified to within about a centimetre, so that cost follows the surface and
//! not the triangles. Moving an object rebuilds no mesh and only a small second tree. A clone
//! copies a few pointers, so a snapshot is cheap to hand to a worker. Queries work relative to
//! their own origin, so they are as exact 5 km from the world's origin as at it.

mod anchors;
mod bounds;
mod build;
mod capsule;
mod cutaway;
mod differences;
mod faces;
mod features;
mod fixtures;
mod instance;
mod layer;
mod measures;
mod memo;
mod movers;
mod nearby;
#[cfg(feature = "plugin")]
mod props;
mod query;
mod raycast;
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
pub(crate) use capsule::Capsule;
#[doc(hidden)]
pub use differences::Differences;
#[doc(hidden)]
pub use features::{Features, PlacedMesh};
#[doc(hidden)]
pub use fixtures::{Cable, JumpPad, Platform};
use glam::Vec3;
use instance::Instance;
use layer::{Layer, LiveLayer};
#[doc(hidden)]
pub use measures::Measures;
pub(crate) use memo::Memo;
pub(crate) use movers::Carrier;
use movers::Mover;
#[cfg(feature = "plugin")]
pub(crate) use movers::Velocity;
pub(crate) use nearby::{Contact, Nearby};
#[cfg(feature = "plugin")]
pub(crate) use props::{Prop, PropShape};
pub(crate) use raycast::FaceId;
pub use raycast::Hit;
#[doc(hidden)]
pub use simplify::MAX_ERROR;
pub(crate) use tree::tree_over;
#[doc(hidden)]
pub use triangle::{Triangle, ray_hits};

use crate::level::{NodeId, ObjectId, Volume};
use crate::profile::Body;

/// A character has fallen out of a level this many metres below it.
pub(crate) const KILL_DEPTH: f32 = 12.0;

/// A level's geometry, ready for raycasts, sweeps and the surface rules.
#[derive(Clone, Default)]
pub struct World {
    /// The instances as of the last full build.
    settled: Arc<Layer>,
    /// Those that edits have made since.
    recent: Arc<Layer>,
    /// The indices of the settled instances that edits have changed or removed.
    replaced: Arc<BTreeSet<usize>>,
    roles: Arc<BTreeMap<ObjectId, build::Role>>,
    rooms: Arc<rooms::Rooms>,
    movers: Arc<[Mover]>,
    anchors: Arc<[Anchor]>,
    ladders: Arc<[fixtures::LadderBox]>,
    hazards: Arc<[Volume]>,
    jump_pads: Arc<[JumpPad]>,
    cables: Arc<[Cable]>,
    wall_run_opt_in: bool,
    /// Shared by the worlds that have the same fixed geometry.
    memo: Arc<Memo>,
}

impl World {
    /// A box around all geometry, whether it collides or not. After an edit it may be larger than
    /// need be.
    pub fn bounds(&self) -> Bounds {
        self.settled.bounds.union(self.recent.bounds)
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

    /// Whether a node moves in play.
    pub(crate) fn moves(&self, node: NodeId) -> bool {
        self.instance_of(node)
            .is_some_and(|instance| instance.moves)
    }

    /// The layers that have any instances, the settled one first.
    fn layers(&self) -> impl Iterator<Item = LiveLayer<'_>> {
        let settled = LiveLayer {
            layer: &self.settled,
            replaced: Some(&self.replaced),
        };
        let recent = LiveLayer {
            layer: &self.recent,
            replaced: None,
        };
        [settled, recent]
            .into_iter()
            .filter(|live| !live.layer.instances.is_empty())
    }

    fn instances(&self) -> impl Iterator<Item = &Instance> {
        self.layers().flat_map(LiveLayer::instances)
    }

    /// The instances whose boxes touch a region.
    fn instances_in(&self, region: Bounds) -> impl Iterator<Item = &Instance> {
        self.layers()
            .flat_map(move |layer| layer.instances_in(region))
    }

    /// Those of them that don't move.
    fn fixed_in(&self, region: Bounds) -> impl Iterator<Item = &Instance> {
        self.instances_in(region).filter(|instance| !instance.moves)
    }

    fn instances_of(&self, object: ObjectId) -> impl Iterator<Item = &Instance> {
        self.layers()
            .flat_map(move |layer| layer.instances_of(object))
    }

    fn instance_of(&self, node: NodeId) -> Option<&Instance> {
        self.layers().find_map(|layer| layer.instance_of(node))
    }

    /// The instances that have come or gone since the last full build.
    fn edited_instances(&self) -> impl Iterator<Item = &Instance> {
        let settled = &self.settled.instances;
        let gone = self.replaced.iter().map(|index| &settled[*index]);
        gone.chain(&self.recent.instances)
    }

    pub(crate) fn memo(&self) -> &Memo {
        &self.memo
    }

    pub(crate) fn anchors(&self) -> &[Anchor] {
        &self.anchors
    }

    /// Points to aim the hook at: each anchor, and the middle and the ends of each pole.
    #[doc(hidden)]
    pub fn hook_points(&self) -> Vec<Vec3> {
        let mut points = Vec::new();
        for anchor in self.anchors.iter() {
            let [from, to] = anchor.ends;
            points.push(from.midpoint(to));
            if from != to {
                points.extend([from, to]);
            }
        }
        points
    }

    pub(crate) fn hazards(&self) -> &[Volume] {
        &self.hazards
    }

    /// Whether a character with its feet at a point has fallen out of the level.
    #[doc(hidden)]
    pub fn is_fallen_out(&self, feet: Vec3) -> bool {
        feet.y < self.bounds().min.y - KILL_DEPTH
    }

    /// Whether a crouched body with its feet at a point touches a hazard marker.
    #[doc(hidden)]
    pub fn is_in_hazard(&self, feet: Vec3, body: &Body) -> bool {
        self.hazards
            .iter()
            .any(|hazard| hazard.is_touched([feet; 2], body, true))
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
