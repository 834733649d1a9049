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
    pub velocity: Vec3,
    /// In radians a second.
    pub spin: Vec3,
}

impl PropShape {
    pub fn new(mesh: Arc<Mesh>) -> Self {
        Self(Arc::new(Shape::new(mesh, Detail::UNSCALED)))
    }
}

impl World {
    /// The same world with these props too. If they are `simulated`, the level's own are among them.
    pub(crate) fn with_props<'a>(
        &self,
        props: impl Iterator<Item = Prop<'a>>,
        simulated: bool,
    ) -> Self {
        let platforms = self
            .movers
            .iter()
            .filter(|mover| mover.shuttle.is_some() || !simulated)
            .cloned();
        let props = props.filter(|prop| prop.transform.is_finite()).map(|prop| {
            let PropShape(shape) = prop.shape;
            let tags = shape.mesh.primitives.iter().map(|_| prop.tags).collect();
            let instance =
                Instance::new(NodeId::NONE, "", &shape.mesh, prop.transform, tags, || {
                    shape.clone()
                });
            Mover {
                id: Carrier::Prop(prop.id),
                instance,
                shuttle: None,
                velocity: (prop.velocity, prop.spin),
            }
        });
        Self {
            movers: platforms.chain(props).collect(),
            ..self.clone()
        }
    }
}
