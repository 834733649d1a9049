//! Nodes where they end up in the world, with all that they inherit.

use glam::Affine3A;

use super::{
    Kind, Level, Node, NodeId, Object, ObjectId, Preset, Primitive, Surface, Tag, TagSwitches, Tags,
};

/// A node where it ends up in the world, with everything inherited.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct PlacedNode<'a> {
    /// Which node this is.
    pub id: NodeId,
    /// The object that it is part of.
    pub object: &'a Object,
    /// The node as its model has it.
    pub node: &'a Node,
    /// From the node's space to the world.
    pub transform: Affine3A,
    file_tags: TagSwitches,
    designer: Surface,
    hidden: bool,
    /// Whether it is among the nodes that an import is limited to, or there is no such limit.
    chosen: bool,
}

impl<'a> PlacedNode<'a> {
    /// The node's name or, as for a block, its object's.
    pub fn name(&self) -> &'a str {
        if self.node.name.is_empty() {
            &self.object.name
        } else {
            &self.node.name
        }
    }

    /// The tags that hold for the whole node, before its materials have their say.
    pub fn tags(&self) -> Tags {
        let own = self
            .node
            .mesh
            .as_ref()
            .map(|mesh| mesh.tags)
            .unwrap_or_default();
        self.own_file_tags()
            .then(own)
            .then(self.designer.tags)
            .tags()
    }

    fn own_file_tags(&self) -> TagSwitches {
        let mut tags = self.file_tags;
        if self.node.is_unseen {
            tags.set(Tag::CollisionOnly, true);
        }
        tags
    }

    /// The primitives of the node's mesh, if it has one.
    pub fn primitives(&self) -> &'a [Primitive] {
        self.node.mesh.as_ref().map_or(&[], |mesh| &mesh.primitives)
    }

    /// Those that collide, each with its tags.
    pub fn colliding(&self) -> impl Iterator<Item = (&'a Primitive, Tags)> {
        self.primitives()
            .iter()
            .zip(self.primitive_tags())
            .filter(|(_, tags)| !tags.has(Tag::NoCollision))
    }

    /// The tags of each primitive of the node's mesh.
    pub fn primitive_tags(&self) -> impl Iterator<Item = Tags> {
        self.surfaces().map(|(tags, _)| tags)
    }

    /// The tags of each primitive of the node's mesh, and the preset whose look it wears.
    pub fn surfaces(&self) -> impl Iterator<Item = (Tags, Option<Preset>)> {
        self.node.mesh.iter().flat_map(move |mesh| {
            let mut inherited = self.own_file_tags().then(mesh.tags);
            if self.node.passable {
                inherited.set(Tag::NoCollision, true);
            }
            mesh.primitives.iter().map(move |part| {
                let designer = self.designer.then(
                    self.object
                        .parts
                        .get(&part.material.name)
                        .copied()
                        .unwrap_or_default(),
                );
                let tags = inherited
                    .then(part.material.tags)
                    .then(designer.tags)
                    .tags();
                (
                    tags,
                    designer.preset.filter(|preset| preset.holds_for(tags)),
                )
            })
        })
    }
}

impl Level {
    /// Every node that is not hidden, placed in the world, in the order of their ids.
    pub fn placed_nodes(&self) -> Vec<PlacedNode<'_>> {
        self.objects
            .iter()
            .flat_map(|(&id, object)| object.placed_nodes(id))
            .collect()
    }

    /// The same for one object.
    pub fn placed_nodes_of(&self, id: ObjectId) -> Vec<PlacedNode<'_>> {
        self.objects
            .get(&id)
            .map(|object| object.placed_nodes(id))
            .unwrap_or_default()
    }
}

impl Object {
    /// The nodes that `only` has chosen, with those above and below them, in order. `None` if there is no such limit.
    ///
    /// Each prop of an export is a few nodes of one large model, and must not cost a walk through all of that.
    pub(super) fn limited_to(&self) -> Option<Vec<usize>> {
        let is_lost = matches!(&self.kind, Kind::Import(import) if import.unmatched.iter().any(|(_, change)| change.only));
        let mut nodes = Vec::new();
        let mut is_limited = is_lost;
        for (node, _) in self.overrides.iter().filter(|(_, change)| change.only) {
            is_limited = true;
            nodes.extend(self.model.lineage(*node));
            nodes.extend(self.model.subtree(*node));
        }
        nodes.sort_unstable();
        nodes.dedup();
        is_limited.then_some(nodes)
    }

    /// How many triangles it has, counting each instance. One that is hidden has none.
    #[doc(hidden)]
    pub fn triangle_count(&self) -> usize {
        let placed = self.placed_nodes(ObjectId(0));
        let primitives = placed.iter().flat_map(PlacedNode::primitives);
        primitives.map(|part| part.triangles.len()).sum()
    }

    fn placed_nodes(&self, id: ObjectId) -> Vec<PlacedNode<'_>> {
        let limit = self.limited_to();
        let whole = limit.is_none();
        let indices = limit.unwrap_or_else(|| (0..self.model.nodes.len()).collect());
        let top = (
            self.placement.transform(),
            TagSwitches::default(),
            Surface::default().then(self.surface),
            self.hidden,
            whole,
        );
        let mut placed: Vec<PlacedNode> = Vec::with_capacity(indices.len());
        for &index in &indices {
            let node = &self.model.nodes[index];
            let place_of = |node: usize| {
                if whole {
                    Some(node)
                } else {
                    indices.binary_search(&node).ok()
                }
            };
            let parent = node.parent.and_then(|parent| placed.get(place_of(parent)?));
            let (transform, file_tags, designer, hidden, chosen) = parent.map_or(top, |it| {
                (
                    it.transform,
                    it.file_tags,
                    it.designer,
                    it.hidden,
                    it.chosen,
                )
            });
            let change = self.overrides.get(&index).copied().unwrap_or_default();
            placed.push(PlacedNode {
                id: NodeId {
                    object: id,
                    node: index,
                },
                object: self,
                node,
                transform: transform * change.applied_to(node.transform),
                file_tags: file_tags.then(node.tags),
                designer: designer.then(change.surface),
                hidden: hidden || change.hidden,
                chosen: chosen || change.only,
            });
        }
        placed.retain(|placed| placed.chosen && !placed.hidden);
        placed
    }
}
