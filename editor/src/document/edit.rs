//! Changing the level while recording what was there before.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use bevy::math::Vec3;
use parapet_runtime::level::{IdMark, Level, NamedGame, NamedProfile, Object, ObjectId, stem_of};
use parapet_runtime::profile::Profile;

use super::members::Withdrawn;
use super::names::Namer;
use super::scope::Scope;
use super::target::Selection;

/// One undo step: the values that a change replaced.
///
/// Undo swaps them with the document's, after which the same step holds the values for redo. What
/// the change left alone is absent or `None`.
#[derive(Default)]
pub(super) struct Step {
    /// What the Edit menu calls it, such as "moving".
    pub name: &'static str,
    /// `None` stands for an object that did not exist.
    pub objects: BTreeMap<ObjectId, Option<Object>>,
    pub selection: Selection,
    pub pivot: Option<Vec3>,
    /// Whether the change said where the pivot is. Otherwise another selection resets it.
    pub sets_pivot: bool,
    pub wall_run_opt_in: Option<bool>,
    pub dismissed_checks: Option<BTreeSet<String>>,
    pub profile: Option<Arc<Profile>>,
    /// The profile that the level named, or `Some(None)` if it named none.
    pub named_profile: Option<Option<NamedProfile>>,
    /// The same for its game.
    pub game: Option<Option<NamedGame>>,
    pub content_id: Option<u64>,
    /// Only taking back a preview restores this. The ids of a step that is undone stay used.
    pub id_mark: IdMark,
}

/// Write access to the level and the profile. It records what it replaces in an undo step.
pub(crate) struct Edit<'a> {
    pub selection: &'a mut Selection,
    pivot: &'a mut Option<Vec3>,
    level: &'a mut Level,
    profile: &'a mut Arc<Profile>,
    step: &'a mut Step,
    scope: &'a Scope,
    /// How many objects have been added to the open prefab.
    added: u32,
}

impl Step {
    pub fn changes_level(&self) -> bool {
        !self.objects.is_empty()
            || self.wall_run_opt_in.is_some()
            || self.dismissed_checks.is_some()
            || self.named_profile.is_some()
            || self.game.is_some()
    }

    pub fn is_only_selection(&self) -> bool {
        !self.changes_level() && self.profile.is_none()
    }

    /// Forgets the values that an edit touched but left as they were.
    pub fn forget_unchanged(&mut self, level: &mut Level, profile: &Arc<Profile>) {
        self.objects.retain(|id, old| {
            let is_changed = old.as_ref() != level.objects.get(id);
            if !is_changed {
                // A block that was set to what it was has been built as if it stood alone, and
                // nothing would cut it again.
                replace_object(level, *id, old.take());
            }
            is_changed
        });
        if self.wall_run_opt_in == Some(level.wall_run_opt_in) {
            self.wall_run_opt_in = None;
        }
        if self.dismissed_checks.as_ref() == Some(&level.dismissed_checks) {
            self.dismissed_checks = None;
        }
        if self.profile.as_ref() == Some(profile) {
            self.profile = None;
        }
        if self
            .game
            .as_ref()
            .is_some_and(|old| old.as_ref() == level.game())
        {
            self.game = None;
        }
        let old_name = self.named_profile.as_ref();
        if old_name.is_some_and(|old| old.as_ref() == level.named_profile()) {
            self.named_profile = None;
        }
    }
}

impl<'a> Edit<'a> {
    pub(super) fn new(
        level: &'a mut Level,
        selection: &'a mut Selection,
        pivot: &'a mut Option<Vec3>,
        profile: &'a mut Arc<Profile>,
        step: &'a mut Step,
        scope: &'a Scope,
    ) -> Self {
        Self {
            selection,
            pivot,
            level,
            profile,
            step,
            scope,
            added: 0,
        }
    }

    pub fn level(&self) -> &Level {
        self.level
    }

    pub fn scope(&self) -> &Scope {
        self.scope
    }

    /// Puts the touched objects that match back as they were, and returns what had become of them.
    pub(super) fn withdraw(&mut self, matches: impl Fn(&Object) -> bool) -> Vec<Withdrawn> {
        let mut withdrawn = Vec::new();
        for (id, before) in std::mem::take(&mut self.step.objects) {
            // An object that was added and removed again is no change.
            let Some(object) = before.as_ref().or(self.level.objects.get(&id)) else {
                continue;
            };
            if !matches(object) {
                self.step.objects.insert(id, before);
                continue;
            }
            let path = object
                .member()
                .map_or(vec![id.number()], |it| it.path().into());
            let after = replace_object(self.level, id, before.clone());
            if before != after {
                withdrawn.push(Withdrawn {
                    path,
                    before,
                    after,
                });
            }
        }
        withdrawn
    }

    /// Each object that has been touched so far, as it was before.
    pub(super) fn replaced(&self) -> &BTreeMap<ObjectId, Option<Object>> {
        &self.step.objects
    }

    /// Whether an object is new with this edit.
    pub(super) fn has_added(&self, id: ObjectId) -> bool {
        matches!(self.step.objects.get(&id), Some(None))
    }

    /// Where the pivot has been moved to, if it has.
    pub fn pivot(&self) -> Option<Vec3> {
        *self.pivot
    }

    /// Moves the pivot or, given `None`, puts it back in the middle of the selection.
    pub fn set_pivot(&mut self, pivot: Option<Vec3>) {
        *self.pivot = pivot;
        self.step.sets_pivot = true;
    }

    /// An object to change, if the level has it.
    pub fn object(&mut self, id: ObjectId) -> Option<&mut Object> {
        let object = self.level.objects.get_mut(&id)?;
        let recorded = self.step.objects.entry(id);
        recorded.or_insert_with(|| Some(object.clone()));
        Some(object)
    }

    /// Adds an object to the level, or to the prefab that is being edited.
    pub fn add(&mut self, object: Object) -> ObjectId {
        let copy = self.scope.copy(self.level);
        let id = match copy.and_then(|copy| self.level.objects[&copy].prefab()) {
            Some(prefab) => {
                let number = prefab.level().next_id() + self.added;
                self.added += 1;
                self.level.add_member(self.scope.path_of(number), object)
            }
            None => self.level.add(object),
        };
        self.step.objects.entry(id).or_insert(None);
        id
    }

    /// Adds an object under a numbered name, and selects it alone.
    pub fn insert_selected(&mut self, mut object: Object) {
        // Only names of the same kind can clash, and a drag asks this on every frame.
        let stem = stem_of(&object.name);
        let names = self
            .scope
            .objects(self.level)
            .map(|(_, it)| it.name.as_str());
        Namer::avoiding(names.filter(|name| name.starts_with(stem))).number(&mut object);
        let id = self.add(object);
        *self.selection = Selection::from([id.into()]);
    }

    /// Puts an object under an id, or removes the one that is there.
    pub fn put(&mut self, id: ObjectId, object: Option<Object>) {
        self.level.retire_id(id);
        let old = replace_object(self.level, id, object);
        self.step.objects.entry(id).or_insert(old);
    }

    /// Changes the object of each selected target.
    pub fn each_object(&mut self, mut change: impl FnMut(&mut Object)) {
        for target in self.selection.clone() {
            if let Some(object) = self.object(target.object) {
                change(object);
            }
        }
    }

    /// Changes each object of the file being edited that `matches`. The others are not copied into
    /// the step.
    pub(super) fn each_matching(
        &mut self,
        matches: impl Fn(&Object) -> bool,
        mut change: impl FnMut(&mut Object),
    ) {
        for (id, object) in &mut self.level.objects {
            if matches(object) && self.scope.owns(object) {
                let recorded = self.step.objects.entry(*id);
                recorded.or_insert_with(|| Some(object.clone()));
                change(object);
            }
        }
    }

    /// Sets whether only the walls that are tagged for it can be run on.
    pub fn set_wall_run_opt_in(&mut self, on: bool) {
        let old = std::mem::replace(&mut self.level.wall_run_opt_in, on);
        self.step.wall_run_opt_in.get_or_insert(old);
    }

    /// Sets the checks whose problems are all dismissed.
    pub fn set_dismissed_checks(&mut self, checks: BTreeSet<String>) {
        let old = std::mem::replace(&mut self.level.dismissed_checks, checks);
        self.step.dismissed_checks.get_or_insert(old);
    }

    /// Sets the definitions that the level's file names.
    pub(super) fn name_game(&mut self, game: Option<NamedGame>) {
        let old = self.level.name_game(game);
        self.step.game.get_or_insert(old);
    }

    pub fn set_profile(&mut self, profile: Profile) {
        let old = std::mem::replace(self.profile, Arc::new(profile));
        self.step.profile.get_or_insert(old);
    }

    /// Sets the profile that the level's file names.
    pub(super) fn name_profile(&mut self, profile: NamedProfile) {
        let old = self.level.name_profile(Some(profile));
        self.step.named_profile.get_or_insert(old);
    }
}

/// Inserts an object or, given `None`, removes one. Returns what was under that id.
pub(super) fn replace_object(
    level: &mut Level,
    id: ObjectId,
    object: Option<Object>,
) -> Option<Object> {
    match object {
        Some(object) => level.objects.insert(id, object),
        None => level.objects.remove(&id),
    }
}
