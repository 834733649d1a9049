//! The Help menu.

use bevy_egui::egui::{Key, Modifiers};

use super::action::always;
use super::menu::{KeysColumn, MenuBuilder};
use crate::requests::{ShellRequest, ask_shell};

pub(super) fn declare(menu: &mut MenuBuilder) {
    menu.begin("Help", KeysColumn::Files);
    menu.add(
        always("Commands…", ask_shell(ShellRequest::OpenCommandPalette))
            .chord(Modifiers::COMMAND, Key::P),
    );
    menu.add(always("Keys", ask_shell(ShellRequest::ToggleKeysPage)).key(Key::F1));
}
