//! Grouping. A group is only a path of names that its objects share, as a folder is for files.
//!
//! So two groups may have one name if they are in different groups, and a group with nothing in it
//! doesn't exist.

use std::collections::{BTreeMap, HashMap, HashSet};

use parapet_runtime::level::{Level, Object, ObjectId};

use super::names::Namer;
use super::target::Target;
use super::{Document, Edit};

/// The names of a group and of those that it is in, outermost first. With none, it is the level.
pub(crate) type GroupPath = Vec<String>;

/// What counts as one thing in a selection: a whole group, or a target that is not part of one.
pub(super) struct Thing {
    /// The group that it is in.
    pub parent: GroupPath,
    /// Its name, if it is a group.
    pub group: Option<String>,
    /// What is selected of it.
    pub targets: Vec<Target>,
}

impl Thing {
    /// Its own path, if it is a group.
    fn path(&self) -> Option<GroupPath> {
        let mut path = self.parent.clone();
        path.push(self.group.clone()?);
        Some(path)
    }

    /// Each of its targets as a thing by itself.
    fn taken_apart(self, level: &Level) -> impl Iterator<Item = Self> {
        self.targets.into_iter().filter_map(|target| {
            Some(Self {
                parent: path_of(target.object_in(level)?),
                group: None,
                targets: vec![target],
            })
        })
    }
}

pub(crate) fn path_of(object: &Object) -> GroupPath {
    object.group_path().map(String::from).collect()
}

/// How many of a path's groups, from the outermost, an object is in.
pub(super) fn shared_depth(object: &Object, path: &[String]) -> usize {
    let pairs = object.group_path().zip(path);
    pairs.take_while(|(own, name)| own == name).count()
}

/// The objects in a group, however deep.
pub(super) fn members<'a>(
    level: &'a Level,
    path: &'a [String],
) -> impl Iterator<Item = (ObjectId, &'a Object)> {
    let objects = level.objects.iter().map(|(id, object)| (*id, object));
    objects.filter(move |(_, object)| shared_depth(object, path) == path.len())
}

/// The innermost group that has all of these things in it.
fn common_parent(things: &[Thing]) -> GroupPath {
    let mut common = things
        .first()
        .map(|it| it.parent.clone())
        .unwrap_or_default();
    for thing in things {
        let pairs = common.iter().zip(&thing.parent);
        let shared = pairs.take_while(|(a, b)| a == b).count();
        common.truncate(shared);
    }
    common
}

/// The names of the groups that are directly in a group.
fn child_names(level: &Level, parent: &[String]) -> HashSet<String> {
    let names = members(level, parent).filter_map(|(_, it)| it.group_path().nth(parent.len()));
    names.map(String::from).collect()
}

/// The objects of each thing. Those of a group include its hidden and locked ones.
fn objects_of_each(things: &[Thing], level: &Level) -> Vec<Vec<ObjectId>> {
    let mut objects = vec![Vec::new(); things.len()];
    let mut groups = HashMap::new();
    for (index, thing) in things.iter().enumerate() {
        if let Some(path) = thing.path() {
            groups.insert(path, index);
        } else {
            objects[index].extend(thing.targets.iter().map(|target| target.object));
        }
    }
    for (id, object) in &level.objects {
        let path = path_of(object);
        if let Some(index) = (1..=path.len()).find_map(|depth| groups.get(&path[..depth])) {
            objects[*index].push(*id);
        }
    }
    objects
}

impl Edit<'_> {
    fn set_group_paths(&mut self, paths: BTreeMap<ObjectId, GroupPath>) {
        for (id, path) in paths {
            if let Some(object) = self.object(id) {
                object.set_group_path(path);
            }
        }
    }
}

impl Document {
    /// The selection as things. A group is one if all that can be picked of it is selected. A node
    /// goes with a selected parent.
    pub(super) fn selected_things(&self) -> Vec<Thing> {
        let mut incomplete: HashSet<Vec<&str>> = HashSet::new();
        for (&id, object) in &self.level.objects {
            let can_be_picked = !object.hidden && !object.locked;
            if object.group.is_some() && can_be_picked && !self.selection.contains(&id.into()) {
                let mut path: Vec<&str> = object.group_path().collect();
                while !path.is_empty() && incomplete.insert(path.clone()) {
                    path.pop();
                }
            }
        }

        let mut things = Vec::new();
        let mut groups: BTreeMap<GroupPath, Vec<Target>> = BTreeMap::new();
        for &target in &self.selection {
            let mut parents = target.lineage(&self.level).skip(1);
            let goes_with_parent = parents.any(|parent| self.selection.contains(&parent));
            let Some(object) = target.object_in(&self.level).filter(|_| !goes_with_parent) else {
                continue;
            };
            let names: Vec<&str> = object.group_path().collect();
            let mut path = path_of(object);
            match (1..=names.len()).find(|depth| !incomplete.contains(&names[..*depth])) {
                Some(depth) => {
                    path.truncate(depth);
                    groups.entry(path).or_default().push(target);
                }
                None => things.push(Thing {
                    parent: path,
                    group: None,
                    targets: vec![target],
                }),
            }
        }
        for (mut parent, targets) in groups {
            let group = parent.pop();
            things.push(Thing {
                parent,
                group,
                targets,
            });
        }
        things
    }

    /// The innermost group that the selection is only a part of.
    pub fn group_round_selection(&self) -> GroupPath {
        common_parent(&self.selected_things())
    }

    /// The group that is selected, if nothing else is.
    pub fn selected_group(&self) -> Option<GroupPath> {
        // This is asked on every frame, and most selections are ruled out by their first object.
        self.selection
            .first()?
            .object_in(&self.level)?
            .group
            .as_ref()?;
        match self.selected_things().as_slice() {
            [only] => only.path(),
            _ => None,
        }
    }

    /// Wraps the selected things in a new group, within the innermost group that they share. Only
    /// whole objects can be in one, so a selected node brings its object.
    pub fn group(&mut self) {
        self.commit();
        let things = self.selected_things();
        let mut wrapper = common_parent(&things);
        wrapper.push(Namer::of_groups(&self.level).unused_like("Group"));
        self.put_into(&things, &wrapper);
    }

    /// Moves the selected things into a group or, given no path, out of all. A group can't go into
    /// itself, and stays where it is. If the selection is `held` by one object, that leaves its
    /// group even if it is all there is in it.
    pub fn move_into_group(&mut self, path: &[String], held: Option<ObjectId>) {
        self.commit();
        let mut things = Vec::new();
        for thing in self.selected_things() {
            if thing.targets.iter().any(|it| Some(it.object) == held) {
                things.extend(thing.taken_apart(&self.level));
            } else {
                things.push(thing);
            }
        }
        things.retain(|thing| {
            let holds_goal = thing.path().is_some_and(|own| path.starts_with(&own));
            thing.parent != path && !holds_goal
        });
        self.put_into(&things, path);
    }

    fn put_into(&mut self, things: &[Thing], wrapper: &[String]) {
        let objects = objects_of_each(things, &self.level);
        let mut namer = Namer::of_groups(&self.level);
        let mut siblings = child_names(&self.level, wrapper);
        // An object comes up once for each of its selected nodes, and is moved only once.
        let mut new_paths = BTreeMap::new();
        for (thing, ids) in things.iter().zip(objects) {
            let name = thing.group.as_ref();
            let name = name.map(|name| namer.apart_from(&mut siblings, name));
            for id in ids {
                let inner = self.level.objects[&id].group_path();
                let mut path = wrapper.to_vec();
                path.extend(name.clone());
                path.extend(inner.skip(thing.parent.len() + 1).map(String::from));
                new_paths.insert(id, path);
            }
        }
        self.apply("grouping", |edit| {
            edit.set_group_paths(new_paths);
            let objects = edit.selection.iter().map(|target| target.object);
            *edit.selection = objects.map(Target::from).collect();
        });
    }

    /// Takes one level off: each selected group gives way to what is in it, and an object that is
    /// selected on its own leaves its innermost group.
    pub fn ungroup(&mut self) {
        self.commit();
        let things = self.selected_things();
        let objects = objects_of_each(&things, &self.level);
        let mut namer = Namer::of_groups(&self.level);
        let mut siblings: HashMap<&GroupPath, HashSet<String>> = HashMap::new();
        let mut new_paths = BTreeMap::new();
        for (thing, ids) in things.iter().zip(objects) {
            let depth = thing.parent.len();
            let siblings = siblings
                .entry(&thing.parent)
                .or_insert_with(|| child_names(&self.level, &thing.parent));
            if let Some(name) = &thing.group {
                siblings.remove(name);
            }
            let mut freed: HashMap<String, String> = HashMap::new();
            for id in ids {
                let mut path = path_of(&self.level.objects[&id]);
                if thing.group.is_some() {
                    path.remove(depth);
                } else {
                    path.pop();
                }
                if let Some(child) = path.get_mut(depth) {
                    let name = freed.entry(child.clone());
                    child.clone_from(name.or_insert_with(|| namer.apart_from(siblings, child)));
                }
                new_paths.insert(id, path);
            }
        }
        self.apply("ungrouping", |edit| edit.set_group_paths(new_paths));
    }

    /// Fails with a message for the user, if a group can't be given a name.
    pub fn check_group_name(&self, path: &[String], name: &str) -> Result<(), &'static str> {
        let Some((current, parent)) = path.split_last() else {
            return Ok(());
        };
        if name == current {
            Ok(())
        } else if name.trim().is_empty() {
            Err("A group needs a name.")
        } else if child_names(&self.level, parent).contains(name) {
            Err("Another group here has that name.")
        } else {
            Ok(())
        }
    }

    /// Previews a new name for a group, which [`Document::check_group_name`] has accepted.
    pub fn preview_group_name(&mut self, path: &[String], name: &str) {
        let Some(depth) = path.len().checked_sub(1) else {
            return;
        };
        let mut new_paths = BTreeMap::new();
        for (id, object) in members(&self.level, path) {
            let mut new_path = path_of(object);
            new_path[depth] = name.into();
            new_paths.insert(id, new_path);
        }
        self.preview("renaming the group", |edit| edit.set_group_paths(new_paths));
    }
}
