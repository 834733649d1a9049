//! Nodes where they end up in the world, with all that they inherit.

use glam::Affine3A;

use super::{
    Level, Node, NodeId, Object, ObjectId, Preset, Primitive, Shape, Surface, Tag, TagSwitches,
    Tags,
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
    inherited: Inherited,
}

/// What a node passes on to its children, apart from its transform.
#[derive(Debug, Clone, Copy)]
struct Inherited {
    /// The tags that the model's file gives.
    file_tags: TagSwitches,
    /// What the designer says, which overrules those.
    designer: Surface,
    is_hidden: bool,
    /// Whether it is among the nodes that an import is limited to, or there is no such limit.
    is_chosen: bool,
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

    /// The tags that hold for the whole node, before those of its materials.
    pub fn tags(&self) -> Tags {
        self.file_tags().then(self.inherited.designer.tags).tags()
    }

    /// The tags that the file gives the node and its mesh.
    fn file_tags(&self) -> TagSwitches {
        let mut tags = self.inherited.file_tags;
        if self.node.is_unseen {
            tags.set(Tag::CollisionOnly, true);
        }
        if self
            .object
            .as_block()
            .is_some_and(|it| it.shape == Shape::Ladder)
        {
            tags.set(Tag::Ladder, true);
        }
        match &self.node.mesh {
            Some(mesh) => tags.then(mesh.tags),
            None => tags,
        }
    }

    /// The primitives of the node's mesh, if it has one.
    pub fn primitives(&self) -> &'a [Primitive] {
        self.node.mesh.as_ref().map_or(&[], |mesh| &mesh.primitives)
    }

    /// The primitives that collide, each with its tags.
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
        let mut file_tags = self.file_tags();
        if self.node.passable {
            file_tags.set(Tag::NoCollision, true);
        }
        let primitives = self.primitives().iter();
        primitives.map(move |primitive| self.surface_of(primitive, file_tags))
    }

    /// From weakest to strongest: the file's node, its material, the designer's node, their part.
    fn surface_of(&self, primitive: &Primitive, file_tags: TagSwitches) -> (Tags, Option<Preset>) {
        let material = &primitive.material;
        let of_part = self.object.parts.get(primitive.part_name()).copied();
        let own = self.inherited.designer.then(of_part.unwrap_or_default());
        let borrowed = primitive.face.and_then(|face| face.surface);
        let designer = borrowed.unwrap_or(own);
        let tags = file_tags.then(material.tags).then(designer.tags).tags();
        let preset = designer.preset.filter(|preset| preset.holds_for(tags));
        (tags, preset)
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

    /// Every node of one object that is not hidden, placed in the world.
    pub fn placed_nodes_of(&self, id: ObjectId) -> Vec<PlacedNode<'_>> {
        self.objects
            .get(&id)
            .map(|object| object.placed_nodes(id))
            .unwrap_or_default()
    }
}

impl Object {
    /// The nodes that `only` has chosen, with those above and below them, in order. `None` if there
    /// is no such limit.
    ///
    /// Each prop of an export is a few nodes of one large model, and must not cost a walk through
    /// all of that.
    pub(super) fn limited_to(&self) -> Option<Vec<usize>> {
        // A chosen node that the file has lost still limits the object, if need be to nothing.
        let mut is_limited = self
            .as_import()
            .is_some_and(|import| import.unmatched.iter().any(|(_, change)| change.only));
        let mut nodes = Vec::new();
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
        let placed = self.nodes_in_place();
        let primitives = placed.iter().flat_map(PlacedNode::primitives);
        primitives.map(|part| part.triangles.len()).sum()
    }

    /// Its nodes that are not hidden, placed in the world. They have the id of no object.
    #[doc(hidden)]
    pub fn nodes_in_place(&self) -> Vec<PlacedNode<'_>> {
        self.placed_nodes(ObjectId(0))
    }

    pub(crate) fn placed_nodes(&self, id: ObjectId) -> Vec<PlacedNode<'_>> {
        let limit = self.limited_to();
        let is_whole = limit.is_none();
        let indices = limit.unwrap_or_else(|| (0..self.model.nodes.len()).collect());
        let has_members = self.is_expanded && self.brings_notes();
        let object_transform = self.placement.transform();
        let from_object = Inherited {
            file_tags: TagSwitches::default(),
            // This spells out the tags of the object's preset.
            designer: Surface::default().then(self.surface),
            is_hidden: self.hidden,
            is_chosen: is_whole,
        };

        // `placed` runs parallel to `indices`, where each parent comes before its children.
        let mut placed: Vec<PlacedNode> = Vec::with_capacity(indices.len());
        for &index in &indices {
            let node = &self.model.nodes[index];
            let parent_slot = match node.parent {
                Some(parent) if !is_whole => indices.binary_search(&parent).ok(),
                parent => parent,
            };
            let parent = parent_slot.and_then(|slot| placed.get(slot));
            let parent_transform = parent.map_or(object_transform, |parent| parent.transform);
            let from_parent = parent.map_or(from_object, |parent| parent.inherited);
            let change = self.overrides.get(&index).copied().unwrap_or_default();
            let is_member = has_members && self.model.notes.is_brought_geometry(index);
            placed.push(PlacedNode {
                id: NodeId {
                    object: id,
                    node: index,
                },
                object: self,
                node,
                transform: parent_transform * change.applied_to(node.transform),
                inherited: Inherited {
                    file_tags: from_parent.file_tags.then(node.tags),
                    designer: from_parent.designer.then(change.surface),
                    is_hidden: from_parent.is_hidden || change.hidden || is_member,
                    is_chosen: from_parent.is_chosen || change.only,
                },
            });
        }
        placed.retain(|placed| placed.inherited.is_chosen && !placed.inherited.is_hidden);
        placed
    }
}
