//! Which tool is in hand, and the gesture that is under way.

use bevy::prelude::*;
use parapet_runtime::level::Object;

use super::navigate::FLYING_KEYS;
use super::place::{self, Held};
use super::stamp::Stamp;
use super::tool::{Gesture, Tool};
use super::translate;
use crate::document::Document;
use crate::settings::Preferences;

/// The tool that is in hand when no other has been taken up.
static USUAL: &Tool = &translate::TOOL;

#[derive(Resource)]
pub(crate) struct Toolbox {
    tool: &'static Tool,
    /// The tool to go back to when this one is put down.
    resumed: &'static Tool,
    /// Whether the tool has yet to have its first frame.
    pub(super) is_newly_taken_up: bool,
    pub(super) gesture: Option<Box<dyn Gesture>>,
    /// The digits that have been typed during the gesture.
    pub(super) typed: String,
    /// Stands in for the tool's hint while the selection has handles of its own.
    pub(super) handle_hint: Option<&'static str>,
}

impl Default for Toolbox {
    fn default() -> Self {
        Self {
            tool: USUAL,
            resumed: USUAL,
            is_newly_taken_up: true,
            gesture: None,
            typed: String::new(),
            handle_hint: None,
        }
    }
}

impl Toolbox {
    pub fn in_hand(&self) -> &'static Tool {
        self.tool
    }

    pub fn is_in_hand(&self, tool: &Tool) -> bool {
        std::ptr::eq(self.tool, tool)
    }

    pub fn take_up(&mut self, tool: &'static Tool) {
        self.tool = tool;
        self.resumed = USUAL;
        self.is_newly_taken_up = true;
        self.handle_hint = None;
    }

    /// Takes up a tool for one job, after which the one that is in hand now comes back.
    pub fn interrupt_with(&mut self, tool: &'static Tool) {
        if !self.is_in_hand(tool) {
            let interrupted = self.tool;
            self.take_up(tool);
            self.resumed = interrupted;
        }
    }

    pub fn put_down(&mut self) {
        self.take_up(self.resumed);
    }

    pub fn is_dragging(&self) -> bool {
        self.gesture.is_some()
    }

    /// Ends a gesture as if it had never begun.
    pub fn abandon(&mut self, document: &mut Document) {
        if self.gesture.take().is_some() {
            document.cancel();
        }
    }

    /// What the mouse and keys do now, for the status line.
    pub fn hint(&self, is_view_flat: bool, preferences: &Preferences) -> String {
        if let Some(gesture) = &self.gesture {
            return gesture.hint().into();
        }
        let flat_view_hint = self.tool.flat_view_hint.filter(|_| is_view_flat);
        let hint = self
            .handle_hint
            .or(flat_view_hint)
            .unwrap_or(self.tool.hint);
        let level_keys = FLYING_KEYS.iter().filter(|(_, way)| way.y == 0.0);
        let labels: String = level_keys.map(|(key, _)| preferences.label(*key)).collect();
        hint.replace("{fly}", &labels)
    }
}

/// [`Toolbox::abandon`] as a system.
pub(crate) fn abandon_gesture(mut toolbox: ResMut<Toolbox>, mut document: ResMut<Document>) {
    toolbox.abandon(&mut document);
}

/// Takes up an object, so that each click puts one down.
pub(crate) fn hold(
    In(object): In<Object>,
    document: Res<Document>,
    mut held: ResMut<Held>,
    mut toolbox: ResMut<Toolbox>,
) {
    held.stamp = Some(Stamp::of(object, &document));
    toolbox.take_up(&place::TOOL);
}
