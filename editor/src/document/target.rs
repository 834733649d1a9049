//! What can be selected, and what the level says about it.

use std::ops::Range;

use bevy::math::Affine3A;
use parapet_runtime::level::{Kind, Level, Marker, NodeId, Object, ObjectId};

/// An object, or one node inside an import.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Target {
    pub object: ObjectId,
    pub node: Option<usize>,
}

impl From<ObjectId> for Target {
    fn from(object: ObjectId) -> Self {
        Self { object, node: None }
    }
}

impl From<NodeId> for Target {
    fn from(NodeId { object, node }: NodeId) -> Self {
        Self {
            object,
            node: Some(node),
        }
    }
}

impl Target {
    pub fn name(self, level: &Level) -> &str {
        let Some(object) = level.objects.get(&self.object) else {
            return "";
        };
        let node = self
            .node
            .and_then(|node| object.model().nodes.get(node))
            .filter(|_| object.model().nodes.len() > 1);
        node.map_or(&object.name, |node| &node.name)
    }

    /// Its name, with its number if it is a checkpoint.
    pub fn label(self, level: &Level) -> String {
        match level.objects.get(&self.object).map(Object::kind) {
            Some(Kind::Marker(Marker::Checkpoint { order, .. })) => {
                format!("{} {order}", self.name(level))
            }
            _ => self.name(level).into(),
        }
    }

    pub fn parent(self, level: &Level) -> Option<Self> {
        Some(Self {
            node: level
                .objects
                .get(&self.object)?
                .model()
                .nodes
                .get(self.node?)?
                .parent,
            ..self
        })
    }

    /// It, and all that it is inside.
    pub fn lineage(self, level: &Level) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |target| target.parent(level))
    }

    /// The indices of its own node and all below it.
    pub fn nodes(self, level: &Level) -> Range<usize> {
        let within = |model: &parapet_runtime::level::Model| {
            self.node
                .map_or(0..model.nodes.len(), |node| model.subtree(node))
        };
        level
            .objects
            .get(&self.object)
            .map_or(0..0, |object| within(object.model()))
    }

    /// From its own space to the world.
    pub fn transform(self, level: &Level) -> Affine3A {
        let Some(object) = level.objects.get(&self.object) else {
            return Affine3A::IDENTITY;
        };
        let local = |target: Self| {
            target.node.map_or_else(
                || Some(object.placement.transform()),
                |node| object.node_transform(node),
            )
        };
        self.lineage(level)
            .filter_map(local)
            .fold(Affine3A::IDENTITY, |below, above| above * below)
    }

    /// Whether it is itself marked as hidden.
    pub fn is_hidden(self, level: &Level) -> bool {
        level.objects.get(&self.object).is_some_and(|object| {
            self.node.map_or(object.hidden, |node| {
                object
                    .overrides
                    .get(&node)
                    .is_some_and(|change| change.hidden)
            })
        })
    }

    pub fn is_locked(self, level: &Level) -> bool {
        level
            .objects
            .get(&self.object)
            .is_some_and(|object| object.locked)
    }
}
