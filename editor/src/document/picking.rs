//! What a click selects: one node, a whole object, or a whole group.

use std::collections::HashSet;

use parapet_runtime::level::{NodeId, Side};
use parapet_runtime::world::Hit;

use super::Document;
use super::groups::{GroupPath, members, path_of, shared_depth};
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
        let face = self.block_face(hit.node, hit.primitive);
        face.is_some_and(|face| face.side == Side::Inside)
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
    /// A member gives its copy, and what is outside the open prefab gives nothing.
    pub fn picked_with(&self, target: Target) -> Selection {
        let Some(holder) = self.scope.holder(&self.level, target.object) else {
            return Selection::new();
        };
        let whole = Target::from(holder);
        if holder != target.object && self.is_scenery(whole) {
            Selection::from([target.object.into()])
        } else if self.is_scenery(whole) {
            Selection::from([target])
        } else {
            self.with_groups(Selection::from([whole]))
        }
    }

    /// What a double click on a target selects: one level less than a click does.
    pub fn picked_within(&self, target: Target) -> Selection {
        let Some(holder) = self.scope.holder(&self.level, target.object) else {
            return Selection::new();
        };
        let target = if holder == target.object {
            target
        } else {
            target.object.into()
        };
        let by_click = self.picked_with(target);
        let path = path_of(&self.level.objects[&holder]);
        let groups = (1..=path.len()).map(|depth| self.members_of(&path[..depth]));
        let whole = Selection::from([holder.into()]);
        // A group that holds only another is passed over, since selecting it would change nothing.
        let mut narrowing = groups.chain([whole]);
        let narrower = narrowing.find(|inner| inner.len() < by_click.len());
        narrower.unwrap_or_else(|| Selection::from([target]))
    }

    /// Some targets, each with its group. That is the outermost one, unless the selection is within
    /// that already: then picking stays at the selection's level.
    pub fn with_groups(&self, mut targets: Selection) -> Selection {
        let entered = self.group_round_selection();
        let mut groups = HashSet::new();
        for object in targets.iter().filter_map(|it| it.object_in(&self.level)) {
            let depth = shared_depth(object, &entered) + 1;
            let path = path_of(object);
            groups.extend(path.get(..depth).map(<[String]>::to_vec));
        }
        targets.extend(self.members_of_any(&groups));
        targets
    }

    /// What is one level above the selection: the parents of nodes, the copies of members, or else
    /// the groups round things.
    pub fn selection_parents(&self) -> Selection {
        let targets = self.selection.iter();
        let mut parents: Selection = targets.filter_map(|it| it.parent(&self.level)).collect();
        if parents.is_empty() {
            let members = self.selection.iter().filter_map(|target| {
                let holder = self.scope.holder(&self.level, target.object)?;
                (holder != target.object).then_some(Target::from(holder))
            });
            parents = members.collect();
        }
        if parents.is_empty() {
            let things = self.selected_things().into_iter();
            let groups = things.map(|thing| thing.parent).collect();
            parents = &self.selection | &self.members_of_any(&groups);
        }
        parents
    }

    fn members_of(&self, path: &[String]) -> Selection {
        let objects = members(&self.level, path);
        objects.map(|(id, _)| Target::from(id)).collect()
    }

    /// The empty path, which stands for the level, has no members here.
    fn members_of_any(&self, groups: &HashSet<GroupPath>) -> Selection {
        let mut targets = Selection::new();
        for (&id, object) in &self.level.objects {
            let path = path_of(object);
            if (1..=path.len()).any(|depth| groups.contains(&path[..depth])) {
                targets.insert(id.into());
            }
        }
        targets
    }
}
