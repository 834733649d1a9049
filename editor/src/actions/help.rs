//! The Help menu.

use bevy::prelude::ResMut;
use bevy_egui::egui::{Key, Modifiers};

use super::action::{always, editing};
use super::menu::{ActionId, KeysColumn, MenuBuilder};
use crate::document::Opening;
use crate::requests::{ShellRequest, ask_shell};
use crate::workflows::leaving::Leaving;
use crate::{icons, levels};

pub(crate) struct HelpActions {
    pub tour: ActionId,
}

pub(super) fn declare(menu: &mut MenuBuilder) -> HelpActions {
    menu.begin("Help", KeysColumn::Files);
    menu.add(
        always("Commands…", ask_shell(ShellRequest::OpenCommandPalette))
            .chord(Modifiers::COMMAND, Key::P),
    );
    menu.add(always("Keys", ask_shell(ShellRequest::ToggleKeysPage)).key(Key::F1));
    let tour = menu.add(editing("Take the tour", open_tour).icon(icons::COMPASS));
    HelpActions { tour }
}

fn open_tour(mut leaving: ResMut<Leaving>) {
    *leaving = Leaving::Open(Opening::BuiltIn(&levels::TOUR));
}
