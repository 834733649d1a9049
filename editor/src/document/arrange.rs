//! Adding, deleting, grouping, hiding, locking, and dropping to the floor.

use std::collections::{HashMap, HashSet};

use bevy::math::{Affine3A, Vec3};
use parapet_runtime::level::{Kind, Marker, Object, ObjectId};

use super::selection::movable;
use super::{Document, Edit, Target};

/// A drop looks down from a grid of this many points a side under each thing.
const FEELERS: u32 = 5;
/// Those points are this far within the thing's box, in metres, so that a neighbour's flush side is not a floor.
const INSET: f32 = 0.01;

impl Edit<'_> {
    /// Adds an object, and selects it alone.
    pub fn insert_selected(&mut self, object: Object) {
        *self.selection = [self.add(object).into()].into();
    }

    pub fn set_hidden(&mut self, target: Target, hidden: bool) {
        match (self.object(target.object), target.node) {
            (Some(object), None) => object.hidden = hidden,
            (Some(object), Some(node)) => object.overrides.entry(node).or_default().hidden = hidden,
            (None, _) => {}
        }
    }

    /// Changes each object that the selection has a part in.
    pub fn each_object(&mut self, mut change: impl FnMut(&mut Object)) {
        for target in self.selection.clone() {
            self.object(target.object).into_iter().for_each(&mut change);
        }
    }

    /// Changes each object of the level that `needs` it.
    fn each_where(&mut self, needs: impl Fn(&Object) -> bool, mut change: impl FnMut(&mut Object)) {
        let ids: Vec<ObjectId> = self
            .level()
            .objects
            .iter()
            .filter(|(_, it)| needs(it))
            .map(|(id, _)| *id)
            .collect();
        ids.into_iter()
            .for_each(|id| self.object(id).into_iter().for_each(&mut change));
    }

    /// Gives out names for groups that are not in use, each like the one that is asked for.
    pub(super) fn group_namer(&self) -> impl FnMut(&str) -> String + use<> {
        let mut used: HashSet<String> = self
            .level()
            .objects
            .values()
            .filter_map(|it| it.group.clone())
            .collect();
        let mut next: HashMap<String, u32> = HashMap::new();
        move |wanted| {
            let stem = wanted
                .trim_end_matches(|letter: char| letter.is_ascii_digit())
                .trim_end();
            let number = next.entry(stem.into()).or_default();
            let names = std::iter::repeat_with(|| {
                *number += 1;
                format!("{stem} {number}")
            });
            { names }
                .find(|name| used.insert(name.clone()))
                .unwrap_or_default()
        }
    }
}

impl Document {
    /// Removes objects. The nodes of an import belong to its file, so they are hidden instead.
    pub fn delete(&mut self) {
        self.apply("deleting", |edit| {
            for target in movable(edit.selection, edit.level()) {
                match target.node {
                    None => edit.put(target.object, None),
                    Some(_) => edit.set_hidden(target, true),
                }
            }
            edit.selection.clear();
        });
    }

    pub fn hide(&mut self) {
        self.apply("hiding", |edit| {
            std::mem::take(edit.selection)
                .into_iter()
                .for_each(|target| edit.set_hidden(target, true))
        });
    }

    /// How many objects and nodes are marked as hidden.
    pub fn hidden(&self) -> usize {
        self.level.objects.values().map(hidden_in).sum()
    }

    pub fn show_all(&mut self) {
        let show = |object: &mut Object| {
            object.hidden = false;
            object
                .overrides
                .values_mut()
                .for_each(|change| change.hidden = false);
        };
        self.apply("showing all", |edit| {
            edit.each_where(|object| hidden_in(object) > 0, show)
        });
    }

    pub fn lock(&mut self) {
        self.apply("locking", |edit| {
            edit.each_object(|object| object.locked = true);
            edit.selection.clear();
        });
    }

    pub fn unlock_all(&mut self) {
        self.apply("unlocking all", |edit| {
            edit.each_where(|object| object.locked, |object| object.locked = false)
        });
    }

    pub fn group(&mut self) {
        self.apply("grouping", |edit| {
            let name = edit.group_namer()("Group");
            edit.each_object(|object| object.group = Some(name.clone()));
            *edit.selection = edit
                .selection
                .iter()
                .map(|target| target.object.into())
                .collect();
        });
    }

    pub fn ungroup(&mut self) {
        self.apply("ungrouping", |edit| {
            edit.each_object(|object| object.group = None)
        });
    }

    /// Rests the selection, as one piece, on the highest thing under it. Returns whether there is any.
    pub fn drop_to_floor(&mut self) -> bool {
        let document = &*self;
        let fall = |target: Target| {
            let bounds = self.bounds_of(target);
            let inner = bounds.grown(-(bounds.size() / 2.0).min(Vec3::splat(INSET)));
            let share = |index: u32| index as f32 / (FEELERS - 1) as f32;
            (0..FEELERS * FEELERS).filter_map(move |index| {
                let from = inner.min
                    + inner.size() * Vec3::new(share(index % FEELERS), 0.5, share(index / FEELERS));
                let floor =
                    document
                        .world
                        .ray_among(from + Vec3::Y * INSET, Vec3::NEG_Y, |node| {
                            !document.is_selected(node)
                        })?;
                Some(floor.point.y - bounds.min.y)
            })
        };
        let Some(rise) = movable(&self.selection, &self.level)
            .into_iter()
            .flat_map(fall)
            .reduce(f32::max)
        else {
            return false;
        };
        // A box is a hair larger than what it holds, which must not make a resting thing move.
        self.transform(
            "dropping",
            Affine3A::from_translation(Vec3::Y * (rise * 1e3).round() / 1e3),
        );
        true
    }
}

fn hidden_in(object: &Object) -> usize {
    usize::from(object.hidden)
        + object
            .overrides
            .values()
            .filter(|change| change.hidden)
            .count()
}
