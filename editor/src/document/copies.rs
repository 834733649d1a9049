//! Duplicating, repeating, copying and pasting.

use std::collections::{BTreeMap, HashMap};

use bevy::math::{Affine3A, Vec3};
use parapet_runtime::level::{Kind, Level, Marker, Object, ObjectId, limits};

use super::{Document, Edit};

/// A thing that is this many times as long as it is thick is a wall.
const ELONGATED: f32 = 2.0;

fn orders(level: &Level) -> impl Iterator<Item = u32> {
    level.objects.values().filter_map(|it| {
        if let Kind::Marker(Marker::Checkpoint { order, .. }) = it.kind() {
            Some(*order)
        } else {
            None
        }
    })
}

impl Edit<'_> {
    /// Adds copies of a level's objects, in groups of their own and after the last checkpoint, and selects them.
    pub fn paste(&mut self, copied: &Level) {
        let mut groups: HashMap<String, String> = HashMap::new();
        let (last, first) = (
            orders(self.level()).max().unwrap_or(0),
            orders(copied).min().unwrap_or(0),
        );
        let mut namer = self.group_namer();
        self.selection.clear();
        for mut object in copied.objects.values().cloned() {
            object.group = object.group.map(|old| {
                groups
                    .entry(old)
                    .or_insert_with_key(|old| namer(old))
                    .clone()
            });
            if let Kind::Marker(Marker::Checkpoint { order, size, .. }) = *object.kind() {
                let order = (order - first + last + 1).min(*limits::ORDER.end() as u32);
                object.set_marker(Marker::checkpoint(order, size));
            }
            let id = self.add(object);
            self.selection.insert(id.into());
        }
    }
}

impl Document {
    /// The selection as a level of its own. Nodes become a copy of their import that shows only them.
    pub fn copied(&self) -> Level {
        let mut copies: BTreeMap<ObjectId, Object> = BTreeMap::new();
        for target in &self.selection {
            let Some(object) = self.level.objects.get(&target.object) else {
                continue;
            };
            let copy = copies.entry(target.object).or_insert_with(|| {
                let mut copy = object.clone();
                copy.locked = false;
                if target.node.is_some() {
                    copy.overrides
                        .values_mut()
                        .for_each(|change| change.only = false);
                    (copy.name, copy.group) = (target.name(&self.level).into(), None);
                }
                copy
            });
            if let Some(node) = target
                .node
                .filter(|_| !self.selection.contains(&target.object.into()))
            {
                copy.overrides.entry(node).or_default().only = true;
            }
        }
        let mut level = Level::default();
        level.objects = copies;
        level
    }

    /// Puts a copy of the selection right beside it, on the side that is nearest to `toward`. A wall goes end to end.
    pub fn duplicate(&mut self, toward: Vec3) {
        let Some(frame) = self.frame else {
            return;
        };
        let local = frame.space.inverse().transform_vector3(toward);
        let (size, squarest) = (frame.bounds.size(), local.abs().max_position());
        let axis = [0, 2]
            .into_iter()
            .find(|axis| size[*axis] > ELONGATED * size[2 - axis])
            .unwrap_or(squarest);
        let length = Some(frame.bounds.size()[axis])
            .filter(|length| *length > 0.0)
            .unwrap_or(1.0);
        let beside = Vec3::AXES[axis] * local[axis].signum() * (length * 1e3).round() / 1e3;
        self.duplicate_by(Affine3A::from_translation(
            frame.space.transform_vector3(beside),
        ));
    }

    pub fn can_repeat(&self) -> bool {
        self.repeat.is_some()
    }

    /// Duplicates again, with all the moves and turns that the last copies have had.
    pub fn repeat(&mut self) {
        self.repeat.into_iter().for_each(|by| self.duplicate_by(by));
    }

    fn duplicate_by(&mut self, by: Affine3A) {
        let copied = self.copied();
        if !copied.objects.is_empty() {
            self.apply("duplicating", |edit| {
                edit.paste(&copied);
                edit.transform(by);
            });
            self.repeat = Some(by);
        }
    }
}
