//! Some instances, with a tree over them.

use parry3d::partitioning::Bvh;

use super::instance::Instance;
use super::{Bounds, tree_over};
use crate::level::{NodeId, ObjectId};

pub(super) struct Layer {
    /// In the order of their nodes' ids.
    pub instances: Vec<Instance>,
    pub tree: Bvh,
    pub bounds: Bounds,
}

impl Default for Layer {
    fn default() -> Self {
        Self::new(Vec::new())
    }
}

impl Layer {
    pub fn new(instances: Vec<Instance>) -> Self {
        let boxes = instances.iter().map(|instance| instance.bounds);
        Self {
            tree: tree_over(boxes.clone().enumerate()),
            bounds: boxes.fold(Bounds::EMPTY, Bounds::union),
            instances,
        }
    }

    pub fn index_of(&self, node: NodeId) -> Option<usize> {
        self.instances
            .binary_search_by_key(&node, |instance| instance.node)
            .ok()
    }

    /// The indices of one object's instances.
    pub fn range_of(&self, object: ObjectId) -> std::ops::Range<usize> {
        let first = self
            .instances
            .partition_point(|instance| instance.node.object < object);
        first
            ..first
                + self.instances[first..].partition_point(|instance| instance.node.object == object)
    }
}
