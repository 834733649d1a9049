//! Everything that the user can ask for by name. Menus, keys, the palette and the help page all read these lists.

mod add;
mod analyse;
mod arrange;
mod edit;
mod file;
mod play;
#[cfg(test)]
mod tests;
mod view;

pub(crate) use add::{NEW_PROP, new_platform};
use bevy_egui::egui::{Key, KeyboardShortcut, Modifiers};

use crate::model::Model;
use crate::settings::Control;

/// When an action can be taken.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum When {
    Editing,
    Playing,
    Always,
}

pub(crate) struct Action {
    pub name: &'static str,
    pub key: Option<KeyboardShortcut>,
    /// The player's control that does the same. Play hears that, so the action has no key of its own.
    pub control: Option<Control>,
    /// Whether its menu has a line above it.
    pub starts_group: bool,
    /// For an action that switches something: whether that is on.
    pub is_on: Option<fn(&Model) -> bool>,
    when: When,
    possible: fn(&Model) -> bool,
    run: fn(&mut Model),
}

/// Of two possible actions with one key, the first is taken.
pub(crate) static MENUS: [(&str, &[Action]); 8] = [
    ("File", file::ACTIONS),
    ("Edit", edit::ACTIONS),
    ("Add", add::ACTIONS),
    ("Arrange", arrange::ACTIONS),
    ("View", view::ACTIONS),
    ("Analyse", analyse::ACTIONS),
    ("Play", play::ACTIONS),
    ("Help", HELP),
];

static HELP: &[Action] = &[
    always("Commands…", |model| {
        model.session.palette = Some(String::new())
    })
    .with(Modifiers::COMMAND, Key::P),
    always("Keys", |model| model.session.help ^= true).on(Key::F1),
];

const SHIFT_COMMAND: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

pub(crate) fn all() -> impl Iterator<Item = &'static Action> + Clone {
    MENUS.iter().flat_map(|(_, actions)| *actions)
}

pub(crate) fn named(name: &str) -> Option<&'static Action> {
    let found = all().find(|action| action.name == name);
    debug_assert!(found.is_some(), "there is no action {name:?}");
    found
}

const fn always(name: &'static str, run: fn(&mut Model)) -> Action {
    Action {
        name,
        key: None,
        control: None,
        starts_group: false,
        is_on: None,
        when: When::Always,
        possible: |_| true,
        run,
    }
}

const fn editing(name: &'static str, run: fn(&mut Model)) -> Action {
    Action {
        when: When::Editing,
        ..always(name, run)
    }
}

const fn playing(name: &'static str, run: fn(&mut Model)) -> Action {
    Action {
        when: When::Playing,
        ..always(name, run)
    }
}

/// An action on what is selected, locked or not.
const fn selected(name: &'static str, run: fn(&mut Model)) -> Action {
    editing(name, run).only_if(|model| !model.document.selection().is_empty())
}

/// An action that moves or removes what is selected.
const fn unlocked(name: &'static str, run: fn(&mut Model)) -> Action {
    editing(name, run).only_if(|model| model.document.can_change())
}

impl Action {
    const fn with(self, modifiers: Modifiers, key: Key) -> Self {
        Self {
            key: Some(KeyboardShortcut::new(modifiers, key)),
            ..self
        }
    }

    const fn on(self, key: Key) -> Self {
        self.with(Modifiers::NONE, key)
    }

    const fn like(self, control: Control) -> Self {
        Self {
            control: Some(control),
            ..self
        }
    }

    const fn apart(self) -> Self {
        Self {
            starts_group: true,
            ..self
        }
    }

    const fn only_if(self, possible: fn(&Model) -> bool) -> Self {
        Self { possible, ..self }
    }

    const fn showing(self, is_on: fn(&Model) -> bool) -> Self {
        Self {
            is_on: Some(is_on),
            ..self
        }
    }

    pub fn is_possible(&self, model: &Model) -> bool {
        (self.when == When::Always || (self.when == When::Playing) == model.play.is_on())
            && (self.possible)(model)
    }

    pub fn take(&self, model: &mut Model) {
        model.tools.abandon(&mut model.document);
        if self.is_possible(model) {
            model.session.notice.clear();
            (self.run)(model);
        }
    }
}
