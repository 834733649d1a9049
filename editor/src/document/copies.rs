//! Duplicating, repeating, copying and pasting.

use std::collections::{BTreeMap, HashMap};

use bevy::math::{Affine3A, Vec3};
use parapet_runtime::level::{Kind, Level, Marker, Object, ObjectId, limits};

use super::frame::Frame;
use super::groups::path_of;
use super::names::Namer;
use super::own_cuts::cuts_going_with;
use super::prefab_files::use_known_prefabs;
use super::rounding::round_to_millimetre;
use super::target::{Target, checkpoint_order};
use super::{Document, Edit};

/// A selection that is over this many times as long as it is thick counts as a wall.
const WALL_ASPECT: f32 = 2.0;
/// How many metres away the duplicate goes if the selection has no length, as a light has none.
const POINT_SPACING: f32 = 1.0;

const X_AXIS: usize = 0;
const Z_AXIS: usize = 2;

impl Edit<'_> {
    /// Adds copies of a level's objects, and selects them. They get groups of their own, and their
    /// checkpoints are numbered on from this level's last.
    pub fn paste(&mut self, copied: &Level) {
        self.paste_into(&[], copied);
    }

    /// The same, within a group.
    fn paste_into(&mut self, parent: &[String], copied: &Level) {
        let last_existing = checkpoint_orders(self.level()).max().unwrap_or(0);
        let first_copied = checkpoint_orders(copied).min().unwrap_or(0);
        let mut namer = Namer::of_groups(self.level());
        let others = self.scope().objects(self.level());
        let mut names = Namer::avoiding(others.map(|(_, object)| object.name.as_str()));
        let mut new_groups: HashMap<String, String> = HashMap::new();
        self.selection.clear();
        let mut with_known_prefabs = use_known_prefabs(self.level());
        let mut new_numbers = HashMap::new();
        self.adopt_game_of(copied);
        for (old_id, object) in copied.own_objects() {
            let mut object = object.clone();
            with_known_prefabs.apply(&mut object);
            names.number_if_taken(&mut object);
            // Under a new outermost name, the groups within are new ones too.
            let mut path = path_of(&object);
            if let Some(outermost) = path.first_mut() {
                let entry = new_groups.entry(outermost.clone());
                outermost.clone_from(entry.or_insert_with_key(|old| namer.unused_like(old)));
            }
            object.set_group_path(parent.iter().cloned().chain(path));
            if let Kind::Marker(Marker::Checkpoint { order, size, .. }) = *object.kind() {
                let order = order - first_copied + last_existing + 1;
                let highest = *limits::ORDER.end() as u32;
                object.set_marker(Marker::checkpoint(order.min(highest), size));
            }
            let id = self.add(object);
            new_numbers.insert(old_id.number(), self.scope().number_of(self.level(), id));
            self.selection.insert(id.into());
        }
        self.link_to_copies(&new_numbers);
    }

    /// A level that names no game takes that of what is pasted, or of a prefab among that.
    fn adopt_game_of(&mut self, copied: &Level) {
        let has_class = copied.objects.values().any(|it| it.class.is_some());
        let prefabs = copied.objects.values().filter_map(Object::prefab);
        let mut of_prefabs = prefabs.filter_map(|prefab| prefab.level().game());
        if has_class && self.level().game().is_none() {
            self.name_game(copied.game().or_else(|| of_prefabs.next()).cloned());
        }
    }

    /// Has the selected copies link to each other where their originals did.
    fn link_to_copies(&mut self, new_numbers: &HashMap<u32, u32>) {
        let definitions = self.level().definitions().clone();
        self.each_object(|object| {
            object.change_links(&definitions, &|link| {
                let first = new_numbers.get(&link[0]).unwrap_or(&link[0]);
                Some([&[*first], &link[1..]].concat())
            });
        });
    }
}

impl Document {
    /// The selection as a level of its own. Selected nodes become a copy of their import that shows
    /// only them. The groups that the selection is only a part of are left out.
    pub fn copied(&self) -> Level {
        let depth = self.group_round_selection().len();
        let mut level = Level::default();
        // Otherwise its text would mark a block that is around others as a room.
        level.make_blocks_solid();
        level.name_game(self.level.game().cloned());
        let mut copies = BTreeMap::new();
        for target in self.copied_targets() {
            let object = &self.level.objects[&target.object];
            let entry = copies.entry(target.object);
            let copy = entry.or_insert_with(|| self.copy_of(object, target, depth));
            let is_whole_selected = self.selection.contains(&target.object.into());
            if let Some(node) = target.node
                && !is_whole_selected
            {
                copy.overrides.entry(node).or_default().only = true;
            }
        }
        for id in self.cuts_to_copy() {
            let copy = self.copy_of(&self.level.objects[&id], id.into(), depth);
            copies.insert(id, copy);
        }
        for (id, copy) in copies {
            level.insert_numbered(self.scope.number_of(&self.level, id), copy);
        }
        level
    }

    /// The objects that [`Document::copied`] has copies of.
    pub(super) fn objects_to_copy(&self) -> Vec<ObjectId> {
        let mut ids = self.cuts_to_copy();
        ids.extend(self.copied_targets().map(|target| target.object));
        ids
    }

    fn cuts_to_copy(&self) -> Vec<ObjectId> {
        cuts_going_with(&self.level, &Vec::from_iter(self.copied_targets()))
    }

    /// A selected member stands for its whole copy.
    fn copied_targets(&self) -> impl Iterator<Item = Target> {
        self.selection.iter().filter_map(|target| {
            let holder = self.scope.holder(&self.level, target.object)?;
            Some(if holder == target.object {
                *target
            } else {
                holder.into()
            })
        })
    }

    /// Puts a copy of the selection right beside it, on the side that faces most nearly `toward`.
    /// A wall's copy goes end to end with it.
    pub fn duplicate(&mut self, toward: Vec3) {
        if let Some(frame) = self.frame {
            let gap = self.shared_wall().max(self.pier(frame));
            let offset = offset_beside(frame, toward, gap);
            self.duplicate_by(Affine3A::from_translation(offset));
        }
    }

    /// How many metres to leave between the selection and its duplicate, so that rooms share one
    /// wall. Corridors run on into each other.
    fn shared_wall(&self) -> f32 {
        let targets = self.selection.iter();
        let blocks = targets.filter_map(|target| target.object_in(&self.level)?.as_block());
        let rooms = blocks.filter_map(|block| block.room().filter(|_| !block.is_corridor()));
        rooms.map(|room| room.walls).fold(0.0, f32::max)
    }

    /// How many metres of wall to leave between a selected opening and its duplicate, which would
    /// otherwise only widen it.
    fn pier(&self, frame: Frame) -> f32 {
        let is_opening = |id| self.cut(id).is_some() && self.is_opening(id);
        if !self.selected().is_some_and(|it| is_opening(it.object)) {
            return 0.0;
        }
        let size = frame.bounds.size();
        size.x.max(size.z) / 2.0
    }

    /// Whether the selection is still the last duplicate.
    pub fn can_repeat(&self) -> bool {
        self.repeat.is_some()
    }

    /// Duplicates again, with all the moves and turns that the last copies have had.
    pub fn repeat(&mut self) {
        if let Some(by) = self.repeat {
            self.duplicate_by(by);
        }
    }

    fn duplicate_by(&mut self, by: Affine3A) {
        let copied = self.copied();
        if copied.objects.is_empty() {
            return;
        }
        let count = self.level.objects.len();
        let parent = self.group_round_selection();
        self.apply("duplicating", |edit| {
            edit.paste_into(&parent, &copied);
            edit.transform(by);
        });
        let was_refused = self.level.objects.len() == count;
        if !was_refused {
            self.repeat = Some(by);
        }
    }

    /// An unlocked copy of an object. It leaves its outermost `depth` groups. One that is made
    /// for a node leaves all, takes the node's name, and forgets which nodes the original was
    /// limited to.
    fn copy_of(&self, object: &Object, target: Target, depth: usize) -> Object {
        let mut copy = object.clone();
        copy.locked = false;
        // The links among the open copy's overrides would mean other objects within the prefab.
        if let Some(open) = self.scope.copy(&self.level)
            && let Some(original) = self.level.objects[&open]
                .original_at(&[self.scope.number_of(&self.level, target.object)])
        {
            copy.fields.clone_from(&original.fields);
        }
        copy.set_group_path(object.group_path().skip(depth));
        if target.node.is_some() {
            copy.class = None;
            copy.fields.clear();
            copy.name = target.name(&self.level).into();
            copy.group = None;
            for node in copy.overrides.values_mut() {
                node.only = false;
            }
        }
        copy
    }
}

fn checkpoint_orders(level: &Level) -> impl Iterator<Item = u32> {
    level.objects.values().filter_map(checkpoint_order)
}

/// The world-space offset that puts a copy of a box `gap` metres from one of its sides.
fn offset_beside(frame: Frame, toward: Vec3, gap: f32) -> Vec3 {
    let local_toward = frame.space.inverse().transform_vector3(toward);
    let size = frame.bounds.size();
    let axis = if size.x > WALL_ASPECT * size.z {
        X_AXIS
    } else if size.z > WALL_ASPECT * size.x {
        Z_AXIS
    } else {
        local_toward.abs().max_position()
    };
    let length = if size[axis] > 0.0 {
        round_to_millimetre(size[axis] + gap)
    } else {
        POINT_SPACING
    };
    let direction = Vec3::AXES[axis] * local_toward[axis].signum();
    frame.space.transform_vector3(direction * length)
}
