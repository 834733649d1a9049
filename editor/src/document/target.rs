//! What can be selected, and what the level says about it.

use std::collections::BTreeSet;
use std::ops::Range;

use bevy::math::Affine3A;
use parapet_runtime::level::{Kind, Level, Marker, NodeId, Object, ObjectId, Room};

/// An object, or one node inside an import.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Target {
    pub object: ObjectId,
    /// An index into the nodes of the object's model. `None` is the whole object.
    pub node: Option<usize>,
}

/// A set of targets. Those of one object are next to each other, with the whole object first.
pub(crate) type Selection = BTreeSet<Target>;

impl From<ObjectId> for Target {
    fn from(object: ObjectId) -> Self {
        Self { object, node: None }
    }
}

impl From<NodeId> for Target {
    fn from(id: NodeId) -> Self {
        Self {
            object: id.object,
            node: Some(id.node),
        }
    }
}

impl Target {
    /// The name of its node or its object. A model's only node goes by the object's name.
    pub fn name(self, level: &Level) -> &str {
        let Some(object) = self.object_in(level) else {
            return "";
        };
        if has_several_nodes(object)
            && let Some(index) = self.node
            && let Some(node) = object.model().nodes.get(index)
        {
            return &node.name;
        }
        &object.name
    }

    /// Its name, with its number if it is a checkpoint.
    pub fn label(self, level: &Level) -> String {
        let name = self.name(level);
        match self.object_in(level).and_then(checkpoint_order) {
            Some(order) => format!("{name} {order}"),
            None => name.into(),
        }
    }

    /// The node above it. A root node's parent is the whole object, and an object has none.
    pub fn parent(self, level: &Level) -> Option<Self> {
        let model = self.object_in(level)?.model();
        let node = model.nodes.get(self.node?)?;
        Some(Self {
            object: self.object,
            node: node.parent,
        })
    }

    /// Itself, then its parent, and so on up to the whole object.
    pub fn lineage(self, level: &Level) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |target| target.parent(level))
    }

    /// The indices of its own node and all below it.
    pub fn nodes(self, level: &Level) -> Range<usize> {
        let Some(object) = self.object_in(level) else {
            return 0..0;
        };
        match self.node {
            Some(node) => object.model().subtree(node),
            None => 0..object.model().nodes.len(),
        }
    }

    /// The same nodes, by id.
    pub(super) fn node_ids(self, level: &Level) -> impl Iterator<Item = NodeId> {
        let object = self.object;
        self.nodes(level).map(move |node| NodeId { object, node })
    }

    /// From its own space to the world.
    pub fn transform(self, level: &Level) -> Affine3A {
        let mut to_world = Affine3A::IDENTITY;
        for target in self.lineage(level) {
            if let Some(to_parent) = target.local_transform(level) {
                to_world = to_parent * to_world;
            }
        }
        to_world
    }

    /// Whether it is itself marked as hidden, whatever its parents are.
    pub fn is_hidden(self, level: &Level) -> bool {
        let Some(object) = self.object_in(level) else {
            return false;
        };
        match self.node {
            Some(node) => object.overrides.get(&node).is_some_and(|node| node.hidden),
            None => object.hidden,
        }
    }

    /// Whether its object is locked. Nodes have no locks of their own.
    pub fn is_locked(self, level: &Level) -> bool {
        self.object_in(level).is_some_and(|object| object.locked)
    }

    /// Its walls, if it is a room.
    pub fn room(self, level: &Level) -> Option<Room> {
        self.object_in(level)?.as_block()?.room()
    }

    /// The object that it is, or is part of.
    pub(super) fn object_in(self, level: &Level) -> Option<&Object> {
        level.objects.get(&self.object)
    }

    /// From its own space to its parent's.
    fn local_transform(self, level: &Level) -> Option<Affine3A> {
        let object = self.object_in(level)?;
        match self.node {
            Some(node) => object.node_transform(node),
            None => Some(object.placement.transform()),
        }
    }
}

/// Whether an object's nodes can be told apart from the object itself.
pub(super) fn has_several_nodes(object: &Object) -> bool {
    object.model().nodes.len() > 1
}

/// An object's number, if it is a checkpoint.
pub(super) fn checkpoint_order(object: &Object) -> Option<u32> {
    match object.kind() {
        Kind::Marker(Marker::Checkpoint { order, .. }) => Some(*order),
        _ => None,
    }
}

/// The selected targets that an edit may move or delete. That leaves out the locked ones, and those
/// that already go with a selected parent.
pub(super) fn movable(selection: &Selection, level: &Level) -> Vec<Target> {
    let mut targets = Vec::new();
    for target in selection {
        let mut parents = target.lineage(level).skip(1);
        let has_selected_parent = parents.any(|parent| selection.contains(&parent));
        if !has_selected_parent && !target.is_locked(level) {
            targets.push(*target);
        }
    }
    targets
}
