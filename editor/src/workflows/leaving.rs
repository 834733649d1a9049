//! Leaving the open level, for another or for good.

use bevy::prelude::*;
use bevy::window::WindowCloseRequested;

use crate::document::{Document, Loading, Opening, Recovery};

/// What happens as soon as the level has no unsaved changes, or the user gives them up.
#[derive(Resource, Default)]
pub(crate) enum Leaving {
    #[default]
    Staying,
    Open(Opening),
    Quit,
}

impl Leaving {
    pub fn is_pending(&self) -> bool {
        !matches!(self, Self::Staying)
    }
}

pub(super) fn hear_close_button(
    mut closes: MessageReader<WindowCloseRequested>,
    mut leaving: ResMut<Leaving>,
) {
    if closes.read().count() > 0 {
        *leaving = Leaving::Quit;
    }
}

/// Goes ahead. The level's autosave stays until another has opened.
pub(crate) fn leave(
    document: Res<Document>,
    mut leaving: ResMut<Leaving>,
    mut loading: ResMut<Loading>,
    mut recovery: ResMut<Recovery>,
    mut exit: MessageWriter<AppExit>,
) {
    match std::mem::take(&mut *leaving) {
        Leaving::Staying => {}
        Leaving::Open(opening) => loading.start(opening, 1.0, document.profile_choice()),
        Leaving::Quit => {
            recovery.close();
            exit.write(AppExit::Success);
        }
    }
}
