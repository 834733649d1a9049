//! The collision world: an immutable tree over instances of shared meshes.
//!
//! Moving an object rebuilds no mesh, and a clone is a pointer, so a snapshot is cheap to hand to a
//! worker. Queries work relative to their own origin, so they are as exact 5 km out as at home.

mod anchors;
mod bounds;
mod instance;
mod movers;
mod nearby;
mod query;
mod rooms;
mod shape;
mod shells;
mod triangle;

use std::collections::HashMap;
use std::sync::Arc;

pub(crate) use anchors::Anchor;
pub use bounds::Bounds;
use glam::Mat3A;
use instance::{Instance, is_flattening};
pub(crate) use movers::Carrier;
use movers::Mover;
#[cfg(feature = "plugin")]
pub(crate) use movers::{Prop, PropShape};
pub(crate) use nearby::{Capsule, Contact, Nearby};
use parry3d::partitioning::Bvh;
pub use query::Hit;
use shape::Shape;
pub use triangle::Triangle;

use crate::level::{Level, Marker, Mesh, Motion, Volume};
use crate::profile::Profile;

/// A level's geometry, ready for rays, sweeps and the surface rules.
#[derive(Clone, Default)]
pub struct World {
    /// In the order of their nodes' ids.
    instances: Arc<[Instance]>,
    tree: Arc<Bvh>,
    movers: Arc<[Mover]>,
    anchors: Arc<[Anchor]>,
    hazards: Arc<[Volume]>,
    wall_run_opt_in: bool,
}

/// How much colliding geometry a world has.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Measures {
    /// The number of triangles, counting each instance.
    pub triangles: usize,
    /// Their area, in square metres.
    pub area: f64,
    /// The box around them, if there are any.
    pub bounds: Option<Bounds>,
}

impl World {
    /// Builds the world of a level. The body's size decides which closed shells are rooms.
    pub fn new(level: &Level, profile: &Profile) -> Self {
        Self::default().updated(level, profile)
    }

    /// The same as [`World::new`], but quick for a level that shares meshes with this world.
    #[must_use]
    pub fn updated(&self, level: &Level, profile: &Profile) -> Self {
        let reusable = self.instances.iter().filter(|instance| !is_flattening(&instance.placement));
        let mut shapes: HashMap<*const Mesh, Arc<Shape>> =
            reusable.map(|instance| (Arc::as_ptr(&instance.shape.mesh), instance.shape.clone())).collect();
        let mut instances = Vec::new();
        for placed in level.placed_nodes() {
            let Some(mesh) = placed.node.mesh.as_ref().filter(|_| placed.transform.is_finite()) else {
                continue;
            };
            let build = || Arc::new(Shape::new(mesh.clone(), Mat3A::IDENTITY));
            let shared = || shapes.entry(Arc::as_ptr(mesh)).or_insert_with(build).clone();
            let tags = placed.primitive_tags().collect();
            let mut instance = Instance::new(placed.id, placed.name(), mesh, placed.transform, tags, shared);
            instance.moves = placed.object.motion != Motion::Fixed;
            instances.push(instance);
        }
        instances.retain(|instance| instance.bounds.size().is_finite());
        rooms::mark(&mut instances, level.start().map(|start| start.position), &profile.body);
        let tree = shape::tree_over(instances.iter().map(|instance| instance.bounds).enumerate());
        let hazard = |(_, marker, transform)| match marker {
            Marker::Hazard { size } => Some(Volume::new(transform, size)),
            _ => None,
        };
        Self {
            movers: movers::platforms(&instances, level),
            anchors: instances.iter().filter_map(Anchor::of).collect(),
            hazards: level.markers().filter_map(hazard).collect(),
            instances: instances.into(),
            tree: Arc::new(tree),
            wall_run_opt_in: level.wall_run_opt_in,
        }
    }

    /// Boxes that together hold everything that differs between two worlds.
    pub fn differences(&self, other: &Self) -> Vec<Bounds> {
        let missing_from = |ours: &Self, theirs: &Self| -> Vec<Bounds> {
            let kept = |instance: &Instance| {
                let found = theirs.instances.binary_search_by_key(&instance.node, |twin| twin.node);
                ours.wall_run_opt_in == theirs.wall_run_opt_in
                    && found.is_ok_and(|at| theirs.instances[at].same_as(instance))
            };
            ours.instances.iter().filter(|instance| !kept(instance)).map(|instance| instance.bounds).collect()
        };
        [missing_from(self, other), missing_from(other, self)].concat()
    }

    /// A box around all geometry, whether it collides or not.
    pub fn bounds(&self) -> Bounds {
        self.instances.iter().map(|instance| instance.bounds).fold(Bounds::EMPTY, Bounds::union)
    }

    /// Counts and measures the colliding triangles.
    pub fn measure(&self) -> Measures {
        let (mut triangles, mut area, mut bounds) = (0, 0.0, Bounds::EMPTY);
        for instance in self.instances.iter() {
            for face in instance.shape.faces.iter().filter(|face| instance.collides(face.primitive)) {
                let corners @ [a, b, c] = instance.world_corners(face);
                triangles += 1;
                area += (b - a).cross(c - a).length() / 2.0;
                bounds = bounds.union(Bounds::around(corners.map(|corner| corner.as_vec3())));
            }
        }
        Measures { triangles, area, bounds: (triangles > 0).then_some(bounds) }
    }

    pub(crate) fn anchors(&self) -> &[Anchor] {
        &self.anchors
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
        formatter.debug_struct("World").field("instances", &self.instances.len()).finish_non_exhaustive()
    }
}
