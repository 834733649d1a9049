//! Everything that the user can ask for by name. Menus, keys, buttons, the command palette and the
//! page of keys all read this one list.
//!
//! An action is a system, declared in the file of its menu. One that has a button elsewhere is
//! handed out as a field, such as `actions.file.open`, so nothing finds an action by its name.

mod action;
mod add;
mod align;
mod analyse;
mod arrange;
mod edit;
mod file;
mod help;
mod menu;
mod play;
mod prefabs;
#[cfg(test)]
mod tests;
mod view;

pub(crate) use action::Action;
pub(crate) use add::{NEW_PROP, new_platform};
use bevy::prelude::*;
use menu::MenuBuilder;
pub(crate) use menu::{ActionId, KeysColumn, LabelledAction, Menu, MenuEntry};

use crate::notices::Notices;
use crate::one_shot::run;
use crate::tools::{self, Shelf, Tool, ToolMenu, abandon_gesture};

#[derive(Resource)]
pub(crate) struct Actions {
    all: Vec<Action>,
    pub menus: Vec<Menu>,
    /// The action that takes up each of [`tools::ALL`], for those that a menu has.
    tools: Vec<Option<LabelledAction>>,
    pub file: file::FileActions,
    pub edit: edit::EditActions,
    pub add: add::AddActions,
    pub prefab: prefabs::PrefabActions,
    pub arrange: arrange::ArrangeActions,
    pub view: view::ViewActions,
    pub analyse: analyse::AnalyseActions,
    pub play: play::PlayActions,
    pub help: help::HelpActions,
}

impl FromWorld for Actions {
    fn from_world(world: &mut World) -> Self {
        let mut builder = MenuBuilder::new(world);
        let file = file::declare(&mut builder);
        let edit = edit::declare(&mut builder);
        let add = add::declare(&mut builder);
        let arrange = arrange::declare(&mut builder);
        let prefab = prefabs::declare(&mut builder);
        let view = view::declare(&mut builder);
        let analyse = analyse::declare(&mut builder);
        let play = play::declare(&mut builder);
        let help = help::declare(&mut builder);
        Self {
            all: builder.actions,
            menus: builder.menus,
            tools: builder.tools,
            file,
            edit,
            add,
            arrange,
            prefab,
            view,
            analyse,
            play,
            help,
        }
    }
}

impl Actions {
    pub fn get(&self, id: ActionId) -> &Action {
        &self.all[id.0]
    }

    /// Those that take up one menu's tools, in the toolbar.
    pub fn toolbar_tools(&self, menu: ToolMenu) -> Vec<ActionId> {
        let tools = self.tools_where(|tool| tool.is_in_toolbar && tool.menu == Some(menu));
        tools.into_iter().map(|tool| tool.action).collect()
    }

    /// Those that take up the tools of one group in the Add panel.
    pub fn tools_on(&self, shelf: Shelf) -> Vec<LabelledAction> {
        self.tools_where(|tool| tool.shelf == Some(shelf))
    }

    fn tools_where(&self, counts: impl Fn(&Tool) -> bool) -> Vec<LabelledAction> {
        let pairs = tools::ALL.iter().zip(&self.tools);
        let chosen = pairs.filter(|(tool, _)| counts(tool));
        chosen.filter_map(|(_, action)| *action).collect()
    }

    /// In the order of the menus. Of two possible actions with one key, the first is taken.
    pub fn iter(&self) -> impl Iterator<Item = (ActionId, &Action)> + Clone {
        let numbered = self.all.iter().enumerate();
        numbered.map(|(index, action)| (ActionId(index), action))
    }
}

impl ActionId {
    /// Its place in [`Actions::iter`].
    pub fn index(self) -> usize {
        self.0
    }

    /// Takes the action, if it is possible now.
    pub fn take(self, world: &mut World) {
        run(world, abandon_gesture);
        let action = world.resource::<Actions>().get(self);
        if !action.is_possible(world) {
            return;
        }
        let system = action.system;
        world.resource_mut::<Notices>().remark = None;
        if let Err(failure) = world.run_system(system) {
            error!("{failure}");
        }
    }
}
