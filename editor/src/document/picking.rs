//! What a click selects: one node, a whole object, or a whole group.

use std::collections::BTreeSet;

use parapet_runtime::level::{NodeId, Primitive};
use parapet_runtime::world::Hit;

use super::Document;
use super::target::{Selection, Target, has_several_nodes};

/// An import that is at most this many metres across is a kit piece, which a click takes whole. A
/// larger one is scenery.
pub(crate) const MAX_PIECE_SIZE: f32 = 10.0;

impl Document {
    /// The smallest target that a node can be selected as. A model's only node is its object.
    pub fn target_of(&self, id: NodeId) -> Target {
        let object = self.level.objects.get(&id.object);
        if object.is_some_and(has_several_nodes) {
            Target::from(id)
        } else {
            Target::from(id.object)
        }
    }

    /// The target that is seen at a hit. Each side of a wall between two rooms belongs to the room
    /// that it looks into, whichever has the wall in its model.
    pub fn target_at(&self, hit: &Hit) -> Target {
        self.target_of(self.node_seen_at(hit))
    }

    /// Whether that target is selected, or inside something that is.
    pub fn is_selected_at(&self, hit: &Hit) -> bool {
        self.is_selected(self.node_seen_at(hit))
    }

    /// Whether a hit is on the inside of a room.
    pub fn is_inner_face(&self, hit: &Hit) -> bool {
        let object = self.level.objects.get(&hit.node.object);
        let node = object.and_then(|object| object.model().nodes.get(hit.node.node));
        let mesh = node.and_then(|node| node.mesh.as_ref());
        let primitive = mesh.and_then(|mesh| mesh.primitives.get(hit.primitive));
        primitive.is_some_and(Primitive::is_room_interior)
    }

    fn node_seen_at(&self, hit: &Hit) -> NodeId {
        let level = &self.level;
        match level.block_face_at(hit.node, hit.primitive, hit.point, hit.normal) {
            Some((object, _)) => NodeId { object, ..hit.node },
            None => hit.node,
        }
    }

    /// Whether the nodes of an object are picked one by one, as those of an imported level are.
    pub fn is_scenery(&self, whole: Target) -> bool {
        let Some(object) = whole.object_in(&self.level) else {
            return false;
        };
        object.group.is_none()
            && has_several_nodes(object)
            && self.bounds_of(whole).size().max_element() > MAX_PIECE_SIZE
    }

    /// What a click on a target selects: a node of scenery, or else the whole object and its group.
    pub fn picked_with(&self, target: Target) -> Selection {
        let whole = Target::from(target.object);
        if self.is_scenery(whole) {
            Selection::from([target])
        } else {
            self.with_groups(Selection::from([whole]))
        }
    }

    /// Some targets, and each object that shares a group with one of them.
    pub fn with_groups(&self, mut targets: Selection) -> Selection {
        let groups: BTreeSet<&String> = targets
            .iter()
            .filter_map(|target| target.object_in(&self.level)?.group.as_ref())
            .collect();
        for (id, object) in &self.level.objects {
            if let Some(group) = &object.group
                && groups.contains(group)
            {
                targets.insert(Target::from(*id));
            }
        }
        targets
    }
}
