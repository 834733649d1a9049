//! Some instances, with a bounding volume hierarchy over them.

use std::collections::BTreeSet;
use std::ops::Range;

use parry3d::bounding_volume::BoundingVolume;
use parry3d::partitioning::Bvh;

use super::instance::Instance;
use super::{Bounds, tree_over};
use crate::level::{NodeId, ObjectId};

pub(super) struct Layer {
    /// In the order of their nodes' ids.
    pub instances: Vec<Instance>,
    /// Its leaves are the indices of the instances.
    tree: Bvh,
    pub bounds: Bounds,
}

/// A layer without the instances that edits have replaced.
#[derive(Clone, Copy)]
pub(super) struct LiveLayer<'a> {
    pub layer: &'a Layer,
    /// Their indices.
    pub replaced: Option<&'a BTreeSet<usize>>,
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
    pub fn range_of(&self, object: ObjectId) -> Range<usize> {
        let instances = &self.instances;
        let first = instances.partition_point(|instance| instance.node.object < object);
        let count = instances[first..].partition_point(|instance| instance.node.object == object);
        first..first + count
    }
}

impl<'a> LiveLayer<'a> {
    /// It still has leaves for the replaced instances, which [`LiveLayer::get`] refuses.
    pub fn tree(self) -> &'a Bvh {
        &self.layer.tree
    }

    /// The instance with an index, unless it has been replaced.
    pub fn get(self, index: usize) -> Option<&'a Instance> {
        if self.replaced.is_some_and(|it| it.contains(&index)) {
            return None;
        }
        Some(&self.layer.instances[index])
    }

    pub fn instances(self) -> impl Iterator<Item = &'a Instance> {
        (0..self.layer.instances.len()).filter_map(move |index| self.get(index))
    }

    /// The instances whose boxes touch a region.
    pub fn instances_in(self, region: Bounds) -> impl Iterator<Item = &'a Instance> {
        let region = region.to_parry();
        let leaves = self
            .tree()
            .leaves(move |node| node.aabb().intersects(&region));
        leaves.filter_map(move |index| self.get(index as usize))
    }

    pub fn instances_of(self, object: ObjectId) -> impl Iterator<Item = &'a Instance> {
        let indices = self.layer.range_of(object);
        indices.filter_map(move |index| self.get(index))
    }

    pub fn instance_of(self, node: NodeId) -> Option<&'a Instance> {
        self.get(self.layer.index_of(node)?)
    }
}
