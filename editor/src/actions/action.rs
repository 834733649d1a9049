//! One thing that the user can ask for by name.

use bevy::ecs::system::{BoxedSystem, SystemId};
use bevy::prelude::*;
use bevy_egui::egui::{Key, KeyboardShortcut, Modifiers};

use crate::document::Document;
use crate::play::Play;
use crate::settings::Control;

pub(super) const SHIFT_COMMAND: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

/// A question about the editor's state.
type Condition = Box<dyn Fn(&World) -> bool + Send + Sync>;

/// When an action can be taken.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum When {
    Editing,
    Playing,
    Always,
}

/// An action. While it is being declared it owns its system, and afterwards the world does.
pub(crate) struct Action<System = SystemId> {
    pub name: String,
    /// It is empty if there is none.
    pub icon: &'static str,
    /// What its tooltip says below its name, if that is not enough.
    pub help: &'static str,
    pub is_in_context_menu: bool,
    pub key: Option<KeyboardShortcut>,
    /// The player's control that does the same. Play hears that, so the action has no key itself.
    pub control: Option<Control>,
    pub(super) when: When,
    pub(super) system: System,
    is_possible: Condition,
    is_on: Condition,
}

pub(super) type NewAction = Action<BoxedSystem>;

/// An action for editing and for play alike.
pub(super) fn always<M>(name: impl Into<String>, system: impl IntoSystem<(), (), M>) -> NewAction {
    Action {
        name: name.into(),
        icon: "",
        help: "",
        is_in_context_menu: false,
        key: None,
        control: None,
        when: When::Always,
        system: Box::new(IntoSystem::into_system(system)),
        is_possible: Box::new(|_| true),
        is_on: Box::new(|_| false),
    }
}

pub(super) fn editing<M>(name: impl Into<String>, system: impl IntoSystem<(), (), M>) -> NewAction {
    Action {
        when: When::Editing,
        ..always(name, system)
    }
}

pub(super) fn playing<M>(name: impl Into<String>, system: impl IntoSystem<(), (), M>) -> NewAction {
    Action {
        when: When::Playing,
        ..always(name, system)
    }
}

/// An action on what is selected, locked or not.
pub(super) fn on_selection<M>(
    name: impl Into<String>,
    system: impl IntoSystem<(), (), M>,
) -> NewAction {
    editing(name, system).only_if(|document: &Document| !document.selection().is_empty())
}

/// An action that moves or removes what is selected.
pub(super) fn on_unlocked<M>(
    name: impl Into<String>,
    system: impl IntoSystem<(), (), M>,
) -> NewAction {
    editing(name, system).only_if(Document::can_change)
}

impl NewAction {
    pub(super) fn icon(mut self, icon: &'static str) -> Self {
        self.icon = icon;
        self
    }

    pub(super) fn help(mut self, help: &'static str) -> Self {
        self.help = help;
        self
    }

    /// Offers it on a right click too.
    pub(super) fn in_context_menu(mut self) -> Self {
        self.is_in_context_menu = true;
        self
    }

    pub(super) fn key(self, key: Key) -> Self {
        self.chord(Modifiers::NONE, key)
    }

    pub(super) fn chord(mut self, modifiers: Modifiers, key: Key) -> Self {
        self.key = Some(KeyboardShortcut::new(modifiers, key));
        self
    }

    pub(super) fn control(mut self, control: Control) -> Self {
        self.control = Some(control);
        self
    }

    /// Allows it only while something holds of one resource.
    pub(super) fn only_if<R: Resource>(
        self,
        holds: impl Fn(&R) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.only_if_world(move |world| holds(world.resource()))
    }

    pub(super) fn only_if_world(
        mut self,
        holds: impl Fn(&World) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.is_possible = Box::new(holds);
        self
    }

    /// Shows it as switched on while something holds of one resource.
    pub(super) fn on_if<R: Resource>(
        self,
        holds: impl Fn(&R) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.on_if_world(move |world| holds(world.resource()))
    }

    pub(super) fn on_if_world(
        mut self,
        holds: impl Fn(&World) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.is_on = Box::new(holds);
        self
    }

    pub(super) fn register(self, world: &mut World) -> Action {
        Action {
            name: self.name,
            icon: self.icon,
            help: self.help,
            is_in_context_menu: self.is_in_context_menu,
            key: self.key,
            control: self.control,
            when: self.when,
            system: world.register_boxed_system(self.system),
            is_possible: self.is_possible,
            is_on: self.is_on,
        }
    }
}

impl Action {
    pub fn is_possible(&self, world: &World) -> bool {
        let is_playing = world.resource::<Play>().is_on();
        let is_due = match self.when {
            When::Editing => !is_playing,
            When::Playing => is_playing,
            When::Always => true,
        };
        is_due && (self.is_possible)(world)
    }

    /// Whether it switches something that is on now.
    pub fn is_on(&self, world: &World) -> bool {
        (self.is_on)(world)
    }
}
