//! Menus, and how actions are declared in them.

use bevy::prelude::*;

use super::action::{Action, NewAction, editing};
use crate::tools::{self, Tool, ToolMenu, Toolbox};

/// Stands for one action. Only declaring an action makes one, so it is always valid.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct ActionId(pub(super) usize);

pub(crate) struct Menu {
    pub title: &'static str,
    pub keys_column: KeysColumn,
    pub entries: Vec<MenuEntry>,
}

/// Where the page of keys lists a menu.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum KeysColumn {
    Files,
    Editing,
    Tools,
    Play,
}

#[derive(Clone, Copy)]
pub(crate) enum MenuEntry {
    Action(ActionId),
    Separator,
    /// A submenu of actions that were declared one after another.
    Submenu {
        title: &'static str,
        first: ActionId,
        count: usize,
    },
    /// The submenu of recent files.
    RecentFiles,
    /// The submenu that opens and closes panels.
    Panels,
}

/// An action with a short label, for a row of buttons.
#[derive(Clone, Copy)]
pub(crate) struct LabelledAction {
    pub action: ActionId,
    pub label: &'static str,
}

/// Gathers the actions, menu by menu.
pub(super) struct MenuBuilder<'w> {
    world: &'w mut World,
    pub actions: Vec<Action>,
    pub menus: Vec<Menu>,
    /// The action that takes up each of [`tools::ALL`], for those that a menu has.
    pub tools: Vec<Option<LabelledAction>>,
}

impl Menu {
    pub fn actions(&self) -> impl Iterator<Item = ActionId> {
        self.entries.iter().flat_map(|entry| entry.actions())
    }
}

impl MenuEntry {
    pub fn actions(self) -> impl Iterator<Item = ActionId> {
        let indices = match self {
            Self::Action(id) => id.0..id.0 + 1,
            Self::Submenu { first, count, .. } => first.0..first.0 + count,
            _ => 0..0,
        };
        indices.map(ActionId)
    }
}

impl<'w> MenuBuilder<'w> {
    pub fn new(world: &'w mut World) -> Self {
        Self {
            world,
            actions: Vec::new(),
            menus: Vec::new(),
            tools: vec![None; tools::ALL.len()],
        }
    }

    /// Begins a menu. What is added from now on goes into it.
    pub fn begin(&mut self, title: &'static str, keys_column: KeysColumn) {
        self.menus.push(Menu {
            title,
            keys_column,
            entries: Vec::new(),
        });
    }

    pub fn add(&mut self, action: NewAction) -> ActionId {
        let id = ActionId(self.actions.len());
        self.actions.push(action.register(self.world));
        self.add_entry(MenuEntry::Action(id));
        id
    }

    pub fn add_labelled(&mut self, label: &'static str, action: NewAction) -> LabelledAction {
        let action = self.add(action);
        LabelledAction { action, label }
    }

    /// Puts the actions that `declare` adds into a submenu.
    pub fn submenu<T>(&mut self, title: &'static str, declare: impl FnOnce(&mut Self) -> T) -> T {
        let first = ActionId(self.actions.len());
        // Their own entries go into a menu that is thrown away.
        self.begin(title, KeysColumn::Tools);
        let declared = declare(self);
        self.menus.pop();
        let count = self.actions.len() - first.0;
        self.add_entry(MenuEntry::Submenu {
            title,
            first,
            count,
        });
        declared
    }

    pub fn separator(&mut self) {
        self.add_entry(MenuEntry::Separator);
    }

    pub fn add_entry(&mut self, entry: MenuEntry) {
        if let Some(menu) = self.menus.last_mut() {
            menu.entries.push(entry);
        }
    }

    /// Adds an action for each tool that asks to be in this menu.
    pub fn add_tools(&mut self, menu: ToolMenu) {
        for (index, tool) in tools::ALL.iter().enumerate() {
            if tool.menu == Some(menu) {
                self.tools[index] = Some(self.add_labelled(tool.label, take_up(tool)));
            }
        }
    }
}

fn take_up(tool: &'static Tool) -> NewAction {
    let system = move |mut toolbox: ResMut<Toolbox>| toolbox.take_up(tool);
    // The first of its hints says how to use it, unless it is a tool whose name is enough.
    let first_hint = tool.hint.split('·').next().unwrap_or_default().trim();
    let is_plain = tool.menu == Some(ToolMenu::Arrange);
    let action = editing(tool.name, system)
        .icon(tool.icon)
        .help(if is_plain { "" } else { first_hint })
        .on_if(|toolbox: &Toolbox| toolbox.is_in_hand(tool));
    match tool.key {
        Some(key) => action.key(key),
        None => action,
    }
}
