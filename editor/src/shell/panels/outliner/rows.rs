//! The level's tree of groups, objects and nodes, flattened into the rows that are unfolded.

use std::collections::{HashMap, HashSet};

use parapet_runtime::level::{Level, Object, ObjectId};

use super::search::Search;
use crate::document::{Document, GroupPath, Target};

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Item {
    Group(GroupPath),
    Thing(Target),
}

pub(super) struct Row {
    pub item: Item,
    /// What it selects.
    pub targets: Vec<Target>,
    pub depth: usize,
    pub can_unfold: bool,
}

impl Row {
    pub fn is_selected(&self, document: &Document) -> bool {
        let selection = document.selection();
        self.targets.iter().all(|target| selection.contains(target))
    }
}

struct Listing<'a> {
    level: &'a Level,
    unfolded: &'a HashSet<Item>,
    /// In lower case.
    search: Search,
    rows: Vec<Row>,
}

/// With a search, the rows that match are listed flat, however deep they are.
pub(super) fn list(level: &Level, unfolded: &HashSet<Item>, search: &str) -> Vec<Row> {
    let mut listing = Listing {
        level,
        unfolded,
        search: Search::new(search),
        rows: Vec::new(),
    };
    let everything: Vec<ObjectId> = level.own_objects().map(|(id, _)| id).collect();
    listing.add_contents(&[], &everything);
    listing.rows
}

impl Listing<'_> {
    fn is_searching(&self) -> bool {
        !self.search.is_empty()
    }

    fn is_unfolded(&self, item: &Item) -> bool {
        self.is_searching() || self.unfolded.contains(item)
    }

    /// Lists what is in a group, or in the level.
    fn add_contents(&mut self, path: &[String], members: &[ObjectId]) {
        let level = self.level;
        let depth = path.len();
        let inner_group = |id: &ObjectId| level.objects[id].group_path().nth(depth);
        let mut groups: HashMap<&str, Vec<ObjectId>> = HashMap::new();
        for id in members {
            if let Some(name) = inner_group(id) {
                groups.entry(name).or_default().push(*id);
            }
        }
        for id in members {
            let Some(name) = inner_group(id) else {
                self.add_object(*id, depth);
                continue;
            };
            // A group is listed where its first member would be.
            if let Some(members) = groups.remove(name) {
                self.add_group(path, name, &members);
            }
        }
    }

    fn add_group(&mut self, parent: &[String], name: &str, members: &[ObjectId]) {
        let mut path = parent.to_vec();
        path.push(name.into());
        let item = Item::Group(path.clone());
        let is_unfolded = self.is_unfolded(&item);
        let is_searching = self.is_searching();
        if self.search.finds_name(name) {
            self.rows.push(Row {
                item,
                targets: members.iter().copied().map(Target::from).collect(),
                depth: if is_searching { 0 } else { parent.len() },
                can_unfold: !is_searching,
            });
        }
        if is_unfolded {
            self.add_contents(&path, members);
        }
    }

    /// It uses a stack of its own, since a model's nodes can be nested very deep.
    fn add_object(&mut self, object: ObjectId, depth: usize) {
        let nodes = &self.level.objects[&object].model().nodes;
        let members = self.own_members(object);
        if is_excerpt(&self.level.objects[&object]) {
            self.add_thing(object.into(), depth, false);
            return;
        }
        let mut waiting = vec![(Target::from(object), depth)];
        while let Some((target, depth)) = waiting.pop() {
            // A node's range includes itself, and an object's only node is not worth a row.
            let subtree = target.nodes(self.level);
            let has_members = target.node.is_none() && !members.is_empty();
            let has_children = subtree.len() > 1 || has_members;
            let is_unfolded = self.is_unfolded(&Item::Thing(target));
            if subtree.len() > 1 && is_unfolded {
                for node in subtree.rev() {
                    if nodes[node].parent == target.node
                        && !self.level.objects[&object].has_object_for(node)
                    {
                        let node = Some(node);
                        waiting.push((Target { object, node }, depth + 1));
                    }
                }
            }
            self.add_thing(target, depth, has_children);
            if has_members && is_unfolded {
                for member in &members {
                    self.add_object(*member, depth + 1);
                }
            }
        }
    }

    /// The members of a copy, without those of copies within it.
    fn own_members(&self, copy: ObjectId) -> Vec<ObjectId> {
        if self.level.objects[&copy].as_import().is_none() {
            return Vec::new();
        }
        let depth = self.level.path_to(copy).len() + 1;
        let mut members = self.level.members_of(copy);
        members.retain(|id| self.level.path_to(*id).len() == depth);
        members
    }

    fn add_thing(&mut self, target: Target, depth: usize, has_children: bool) {
        let is_searching = self.is_searching();
        if is_searching && !self.search.finds(self.level, target) {
            return;
        }
        self.rows.push(Row {
            item: Item::Thing(target),
            targets: vec![target],
            depth: if is_searching { 0 } else { depth },
            can_unfold: has_children && !is_searching,
        });
    }
}

/// Whether it is a member that shows only one part of a model, as a door of a placed export does.
/// The model's other nodes have rows under the import already.
fn is_excerpt(object: &Object) -> bool {
    object.member().is_some() && object.overrides.values().any(|node| node.only)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_entity_of_a_placed_export_has_one_row() {
        let text = "block = [{ name = 'Gate', size = [2, 2, 1], class = 'door' }]
                    entity = [{ name = 'Plate', class = 'trigger' }]";
        let folder = tempfile::tempdir().unwrap();
        let export = folder.path().join("a.glb");
        let glb = Level::from_toml("", text).unwrap().to_glb(&export).unwrap();
        std::fs::write(&export, glb).unwrap();
        let placing = folder.path().join("b.level.toml");
        std::fs::write(&placing, "import = [{ file = 'a.glb' }]").unwrap();
        let level = Level::open(&placing, 1.0).unwrap().level;
        for name in ["gate", "plate"] {
            assert_eq!(list(&level, &HashSet::new(), name).len(), 1, "{name}");
        }
    }
}
