//! Making edits, and undoing them.
//!
//! A step holds only the objects that it changed. Undo and redo are the same operation: swapping
//! the step's values with the document's.

use std::mem;

use parapet_runtime::level::Object;

use super::Document;
use super::edit::{Edit, Step, replace_object};

/// The oldest steps are forgotten once the history holds this many objects and selected targets,
/// which is some hundred megabytes.
const MAX_HISTORY_ITEMS: usize = 500_000;

#[derive(Default)]
pub(super) struct History {
    /// The steps to undo. The latest is last.
    done: Vec<Step>,
    /// The steps to redo. The next is last.
    undone: Vec<Step>,
    /// The step of a drag that is still going on.
    preview: Option<Step>,
}

impl History {
    /// Every step, whether done, undone or previewed.
    pub fn steps_mut(&mut self) -> impl Iterator<Item = &mut Step> {
        self.done
            .iter_mut()
            .chain(&mut self.undone)
            .chain(&mut self.preview)
    }

    /// The objects as they were before each step that is done, the latest first.
    pub fn replaced_objects(&self) -> impl Iterator<Item = &Object> {
        let steps = self.done.iter().rev();
        steps.flat_map(|step| step.objects.values().flatten())
    }

    /// Forgets the steps before the one that takes the history over its limit.
    fn forget_oldest(&mut self) {
        let mut items = 0;
        for (index, step) in self.done.iter().enumerate().rev() {
            items += 1 + step.objects.len() + step.selection.len();
            if items > MAX_HISTORY_ITEMS {
                self.done.drain(..index);
                return;
            }
        }
    }
}

impl Document {
    /// Makes a change as an undo step of its own.
    pub fn apply(&mut self, name: &'static str, change: impl FnOnce(&mut Edit)) {
        self.commit();
        self.preview(name, change);
        self.commit();
    }

    /// Makes a change in place of the last preview of that name. So a drag is one undo step, and
    /// its rounding errors don't add up.
    ///
    /// A change that breaks a limit is refused: the last preview stays, and `refusal` says why.
    pub fn preview(&mut self, name: &'static str, change: impl FnOnce(&mut Edit)) {
        if let Some(other) = &self.history.preview
            && other.name != name
        {
            self.commit();
        }
        let mut previous = self.history.preview.take();
        if let Some(previous) = &mut previous {
            self.swap_preview(previous);
        }
        let mut step = self.record(name, change);
        // The limits are checked against the world, so that is updated first.
        self.refresh(previous.as_ref(), &step);
        let Some(refusal) = self.limit_broken_by(&step) else {
            self.history.preview = Some(step);
            return;
        };

        self.refusal = Some(refusal);
        self.swap_preview(&mut step);
        if let Some(previous) = &mut previous {
            self.swap_preview(previous);
        }
        self.refresh(previous.as_ref(), &step);
        self.history.preview = previous;
    }

    /// Keeps the last preview as an undo step, unless it changed nothing.
    pub fn commit(&mut self) {
        let Some(step) = self.history.preview.take() else {
            return;
        };
        let changes_selection = step.selection != self.selection;
        if step.is_only_selection() && !changes_selection && step.pivot == self.pivot {
            return;
        }
        // Selecting something after an undo must not lose the redo.
        if !step.is_only_selection() {
            self.history.undone.clear();
        }
        if changes_selection {
            self.repeat = None;
        }
        self.history.forget_oldest();
        self.history.done.push(step);
    }

    /// Takes the last preview back.
    pub fn cancel(&mut self) {
        if let Some(mut step) = self.history.preview.take() {
            self.level.swap_id_mark(&mut step.id_mark);
            self.reverse(&mut step);
        }
    }

    /// Whether a preview has been neither committed nor cancelled.
    pub fn is_previewing(&self) -> bool {
        self.history.preview.is_some()
    }

    /// The name of the step that undo would take back.
    pub fn undoable(&self) -> Option<&'static str> {
        self.history.done.last().map(|step| step.name)
    }

    /// The name of the step that redo would make again.
    pub fn redoable(&self) -> Option<&'static str> {
        self.history.undone.last().map(|step| step.name)
    }

    #[cfg(test)]
    pub fn undo_count(&self) -> usize {
        self.history.done.len()
    }

    pub fn undo(&mut self) {
        self.commit();
        if let Some(mut step) = self.history.done.pop() {
            self.reverse(&mut step);
            self.history.undone.push(step);
        }
    }

    pub fn redo(&mut self) {
        self.commit();
        if let Some(mut step) = self.history.undone.pop() {
            self.reverse(&mut step);
            self.history.done.push(step);
        }
    }

    /// Makes a change, and returns the step that undoes it.
    fn record(&mut self, name: &'static str, change: impl FnOnce(&mut Edit)) -> Step {
        let mut step = Step {
            name,
            selection: self.selection.clone(),
            pivot: self.pivot,
            id_mark: self.level.id_mark(),
            ..Step::default()
        };
        let mut edit = Edit::new(
            &mut self.level,
            &mut self.selection,
            &mut self.pivot,
            &mut self.profile,
            &mut step,
            &self.scope,
        );
        change(&mut edit);
        edit.bring_own_cuts();
        if let Some(refusal) = edit.settle_members() {
            self.refusal = Some(refusal.into());
        }
        step.forget_unchanged(&mut self.level, &self.profile);
        self.expand(&Vec::from_iter(step.objects.keys().copied()));
        if step.changes_level() {
            step.content_id = Some(self.content_id);
            // Revisions never repeat, so the next one is an id that no other contents have had.
            self.content_id = self.revision + 1;
        }
        self.deselect_what_is_gone();
        if step.selection != self.selection && !step.sets_pivot {
            self.pivot = None;
        }
        step
    }

    /// Undoes a step that is done, or redoes one that is undone.
    fn reverse(&mut self, step: &mut Step) {
        self.swap(step);
        self.repeat = None;
        self.refresh(None, step);
    }

    /// Takes a preview back or makes it again, with the ids that it used.
    fn swap_preview(&mut self, step: &mut Step) {
        self.swap(step);
        self.level.swap_id_mark(&mut step.id_mark);
    }

    /// Swaps a step's values with the document's. What is derived from them is left stale.
    fn swap(&mut self, step: &mut Step) {
        for (id, object) in &mut step.objects {
            *object = replace_object(&mut self.level, *id, object.take());
        }
        self.expand(&Vec::from_iter(step.objects.keys().copied()));
        mem::swap(&mut step.selection, &mut self.selection);
        // A prefab that has been read again may have lost what was selected.
        self.deselect_what_is_gone();
        mem::swap(&mut step.pivot, &mut self.pivot);
        if let Some(opt_in) = &mut step.wall_run_opt_in {
            mem::swap(opt_in, &mut self.level.wall_run_opt_in);
        }
        if let Some(checks) = &mut step.dismissed_checks {
            mem::swap(checks, &mut self.level.dismissed_checks);
        }
        if let Some(profile) = &mut step.profile {
            mem::swap(profile, &mut self.profile);
        }
        if let Some(named) = &mut step.named_profile {
            *named = self.level.name_profile(named.take());
        }
        if let Some(game) = &mut step.game {
            *game = self.level.name_game(game.take());
        }
        if let Some(content_id) = &mut step.content_id {
            mem::swap(content_id, &mut self.content_id);
        }
    }

    /// Updates all that is derived, after a step and the preview that it replaced were swapped.
    fn refresh(&mut self, replaced: Option<&Step>, step: &Step) {
        let steps = replaced.into_iter().chain([step]);
        if !steps.clone().all(Step::is_only_selection) {
            let mut changed = Vec::new();
            for step in steps {
                changed.extend(step.objects.keys());
                if step.game.is_some() {
                    changed.extend(self.make_stand_ins());
                }
            }
            self.begin_revision(changed);
        }
        self.frame = self.frame_of(&self.selection);
    }
}
