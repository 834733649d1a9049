//! A game's own moving bodies, placed anew on each tick.

use std::sync::Arc;

use glam::{Affine3A, Vec3};

use super::instance::Instance;
use super::movers::Mover;
use super::shape::{Detail, Shape};
use super::{Carrier, World};
use crate::level::{Mesh, NodeId, Tags};

/// A body's geometry, prepared once however often it is placed.
#[derive(Clone)]
pub(crate) struct PropShape(Arc<Shape>);

/// One of a game's moving bodies, as it is this tick.
pub(crate) struct Prop<'a> {
    pub id: u64,
    pub shape: &'a PropShape,
    pub transform: Affine3A,
    pub tags: Tags,
    /// At its origin, in metres a second.
    pub velocity: Vec3,
    /// In radians a second.
    pub spin: Vec3,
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
            spin: self.spin,
        }
    }
}

impl World {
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
