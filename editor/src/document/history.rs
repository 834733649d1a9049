//! Undo. A step holds only the objects that it changed, and undoing swaps them with the level's.

use std::collections::BTreeMap;
use std::sync::Arc;

use parapet_runtime::level::{Level, Object, ObjectId};
use parapet_runtime::profile::Profile;

use super::{Document, Selection};

/// The history holds at most this many objects and selected things, which is some hundred megabytes.
const MOST_HELD: usize = 500_000;

#[derive(Default)]
pub(super) struct History {
    done: Vec<Step>,
    undone: Vec<Step>,
    /// The step of a drag that is still going on.
    open: Option<Step>,
}

/// The other side of a change: what was there before it or, once undone, after it.
#[derive(Default)]
pub(super) struct Step {
    name: &'static str,
    pub objects: BTreeMap<ObjectId, Option<Object>>,
    pub selection: Selection,
    opt_in: Option<bool>,
    profile: Option<Arc<Profile>>,
    /// The name of the level's state, if the step changes the level.
    state: Option<u64>,
}

/// The means to change the level. It remembers what it changes.
pub(crate) struct Edit<'a> {
    pub selection: &'a mut Selection,
    level: &'a mut Level,
    profile: &'a mut Arc<Profile>,
    step: &'a mut Step,
}

impl History {
    pub fn steps_mut(&mut self) -> impl Iterator<Item = &mut Step> {
        self.done
            .iter_mut()
            .chain(&mut self.undone)
            .chain(&mut self.open)
    }
}

impl Step {
    fn changes_level(&self) -> bool {
        !self.objects.is_empty() || self.opt_in.is_some()
    }

    fn is_only_selection(&self) -> bool {
        !self.changes_level() && self.profile.is_none()
    }
}

impl Edit<'_> {
    pub fn level(&self) -> &Level {
        self.level
    }

    pub fn object(&mut self, id: ObjectId) -> Option<&mut Object> {
        let object = self.level.objects.get_mut(&id)?;
        self.step
            .objects
            .entry(id)
            .or_insert_with(|| Some(object.clone()));
        Some(object)
    }

    pub fn add(&mut self, object: Object) -> ObjectId {
        let id = self.level.add(object);
        self.step.objects.entry(id).or_insert(None);
        id
    }

    /// Puts an object under an id, or removes the one that is there.
    pub fn put(&mut self, id: ObjectId, object: Option<Object>) {
        let old = exchange(self.level, id, object);
        self.step.objects.entry(id).or_insert(old);
    }

    pub fn set_opt_in(&mut self, on: bool) {
        self.step
            .opt_in
            .get_or_insert(std::mem::replace(&mut self.level.wall_run_opt_in, on));
    }

    pub fn set_profile(&mut self, profile: Profile) {
        self.step
            .profile
            .get_or_insert(std::mem::replace(self.profile, Arc::new(profile)));
    }
}

fn exchange(level: &mut Level, id: ObjectId, object: Option<Object>) -> Option<Object> {
    match object {
        Some(object) => level.objects.insert(id, object),
        None => level.objects.remove(&id),
    }
}

impl Document {
    /// Makes a change as a step of its own.
    pub fn apply(&mut self, name: &'static str, change: impl FnOnce(&mut Edit)) {
        self.commit();
        self.preview(name, change);
        self.commit();
    }

    /// Makes a change in place of the last preview of that name, so a drag is one step and gathers no rounding.
    pub fn preview(&mut self, name: &'static str, change: impl FnOnce(&mut Edit)) {
        if self
            .history
            .open
            .as_ref()
            .is_some_and(|open| open.name != name)
        {
            self.commit();
        }
        let mut previous = self.history.open.take();
        previous.iter_mut().for_each(|step| self.swap(step));
        let mut step = Step {
            name,
            selection: self.selection.clone(),
            ..Step::default()
        };
        change(&mut Edit {
            level: &mut self.level,
            selection: &mut self.selection,
            profile: &mut self.profile,
            step: &mut step,
        });
        step.objects
            .retain(|id, old| old.as_ref() != self.level.objects.get(id));
        step.opt_in
            .take_if(|old| *old == self.level.wall_run_opt_in);
        step.profile.take_if(|old| *old == self.profile);
        step.state = step
            .changes_level()
            .then(|| std::mem::replace(&mut self.state, self.revision + 1));
        self.selection
            .retain(|target| self.level.objects.contains_key(&target.object));
        self.follow(previous.iter().chain([&step]));
        if let Some(refusal) = self.objection_to(&step) {
            self.refusal = Some(refusal);
            self.swap(&mut step);
            previous.iter_mut().for_each(|step| self.swap(step));
            self.follow(previous.iter().chain([&step]));
            self.history.open = previous;
        } else {
            self.history.open = Some(step);
        }
    }

    /// Why a step that has just been made can't stay, if it can't.
    fn objection_to(&self, step: &Step) -> Option<String> {
        let old = step.objects.values().flatten();
        let new = step
            .objects
            .keys()
            .filter_map(|id| self.level.objects.get(id));
        let before: usize = old.map(Object::triangle_count).sum();
        let after: usize = new.map(Object::triangle_count).sum();
        let too_large = (after > before).then(|| self.too_large()).flatten();
        too_large.or_else(|| step.objects.keys().find_map(|id| self.beyond_limits(*id)))
    }

    /// Keeps the last preview.
    pub fn commit(&mut self) {
        let Some(step) = self
            .history
            .open
            .take()
            .filter(|step| !step.is_only_selection() || step.selection != self.selection)
        else {
            return;
        };
        // Looking around after an undo must not cost the redo.
        if !step.is_only_selection() {
            self.history.undone.clear();
        }
        if step.selection != self.selection {
            self.repeat = None;
        }
        let mut held = 0;
        let too_old = self.history.done.iter().rposition(|step| {
            held += 1 + step.objects.len() + step.selection.len();
            held > MOST_HELD
        });
        self.history.done.drain(..too_old.unwrap_or(0));
        self.history.done.push(step);
    }

    /// Takes the last preview back.
    pub fn cancel(&mut self) {
        if let Some(step) = self.history.open.take() {
            self.reverse(step);
        }
    }

    pub fn is_previewing(&self) -> bool {
        self.history.open.is_some()
    }

    /// The name of the step that undo would take back.
    pub fn undoable(&self) -> Option<&'static str> {
        self.history.done.last().map(|step| step.name)
    }

    pub fn redoable(&self) -> Option<&'static str> {
        self.history.undone.last().map(|step| step.name)
    }

    pub fn undo(&mut self) {
        self.commit();
        let step = self.history.done.pop().map(|step| self.reverse(step));
        self.history.undone.extend(step);
    }

    pub fn redo(&mut self) {
        self.commit();
        let step = self.history.undone.pop().map(|step| self.reverse(step));
        self.history.done.extend(step);
    }

    fn reverse(&mut self, mut step: Step) -> Step {
        self.swap(&mut step);
        self.repeat = None;
        self.follow([&step].into_iter());
        step
    }

    fn swap(&mut self, step: &mut Step) {
        for (id, object) in &mut step.objects {
            *object = exchange(&mut self.level, *id, object.take());
        }
        std::mem::swap(&mut step.selection, &mut self.selection);
        step.opt_in
            .iter_mut()
            .for_each(|on| std::mem::swap(on, &mut self.level.wall_run_opt_in));
        step.profile
            .iter_mut()
            .for_each(|profile| std::mem::swap(profile, &mut self.profile));
        step.state
            .iter_mut()
            .for_each(|state| std::mem::swap(state, &mut self.state));
    }

    fn follow<'a>(&mut self, steps: impl Iterator<Item = &'a Step> + Clone) {
        if !steps.clone().all(Step::is_only_selection) {
            self.changed(
                steps
                    .flat_map(|step| step.objects.keys().copied())
                    .collect(),
            );
        }
        self.frame = self.frame_of(&self.selection);
    }
}
