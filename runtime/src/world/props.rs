//! What a game moves on each tick: its own bodies, and the level's objects.

use std::sync::Arc;

use glam::{Affine3A, Vec3};

use super::instance::Instance;
use super::movers::Mover;
use super::shape::{Detail, Shape};
use super::{Carrier, Velocity, World};
use crate::level::{Level, Mesh, NodeId, ObjectId, Tags};
use crate::profile::Profile;

/// A body's geometry, prepared once however often it is placed.
#[derive(Clone)]
pub(crate) struct PropShape(Arc<Shape>);

/// One of a game's moving bodies, as it is this tick.
pub(crate) struct Prop<'a> {
    pub id: u64,
    pub shape: &'a PropShape,
    pub transform: Affine3A,
    pub tags: Tags,
    /// At its origin.
    pub velocity: Velocity,
}

impl PropShape {
    pub fn new(mesh: Arc<Mesh>) -> Self {
        Self(Arc::new(Shape::new(mesh, Detail::UNSCALED)))
    }
}

impl Prop<'_> {
    fn into_mover(self) -> Mover {
        let PropShape(shape) = self.shape;
        let mesh = &shape.mesh;
        let tags = mesh.primitives.iter().map(|_| self.tags).collect();
        let instance = Instance::new(NodeId::NONE, "", mesh, self.transform, tags, || {
            shape.clone()
        });
        Mover {
            id: Carrier::Prop(self.id),
            instance,
            shuttle: None,
            velocity: self.velocity,
        }
    }
}

impl World {
    /// The same as [`World::edited`], but if nothing that is fixed has changed, the walls that have
    /// been classified stay so.
    pub(crate) fn edited_in_play(
        &self,
        level: &Level,
        profile: &Profile,
        objects: &[ObjectId],
    ) -> Self {
        let mut edited = self.edited(level, profile, objects);
        let is_patched = Arc::ptr_eq(&self.settled, &edited.settled);
        if is_patched && !self.has_fixed_among(objects) && !edited.has_fixed_among(objects) {
            edited.memo = self.memo.clone();
        }
        edited
    }

    fn has_fixed_among(&self, objects: &[ObjectId]) -> bool {
        let mut instances = objects.iter().flat_map(|id| self.instances_of(*id));
        instances.any(|instance| !instance.moves)
    }

    /// Has a moving object carry its riders with the velocity that it has at `origin`.
    pub(crate) fn drive(&mut self, object: ObjectId, origin: Vec3, velocity: Velocity) {
        for mover in Arc::make_mut(&mut self.movers) {
            if mover.instance.node.object == object {
                let own_origin = Vec3::from(mover.instance.placement.translation);
                mover.velocity = velocity.at(own_origin - origin);
            }
        }
    }

    /// The same world with these props too.
    ///
    /// If they are `simulated`, the level's own props are among them, and only its platforms stay.
    pub(crate) fn with_props<'a>(
        &self,
        props: impl Iterator<Item = Prop<'a>>,
        simulated: bool,
    ) -> Self {
        let movers = self.movers.iter();
        let kept = movers.filter(|mover| mover.shuttle.is_some() || !simulated);
        let placed = props.filter(|prop| prop.transform.is_finite());
        Self {
            movers: kept.cloned().chain(placed.map(Prop::into_mover)).collect(),
            ..self.clone()
        }
    }
}
