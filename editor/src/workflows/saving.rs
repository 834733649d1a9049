//! Saving the level.

use std::path::PathBuf;

use bevy::prelude::*;

use crate::dialogs::{Dialogs, Purpose};
use crate::disk::check_not_a_source;
use crate::document::Document;
use crate::notices::Notices;
use crate::settings::Settings;

#[derive(Resource, Default)]
pub(crate) struct SaveConflict {
    /// Whether a save waits to hear what to do about a file that something else has changed.
    pub is_open: bool,
    /// That file's name. It may be a prefab's.
    pub file_name: String,
}

/// Saves to the level's own file. It asks first if there is none, or if that has changed.
pub(crate) fn save(
    mut commands: Commands,
    document: Res<Document>,
    mut dialogs: ResMut<Dialogs>,
    mut conflict: ResMut<SaveConflict>,
) {
    match (document.path(), document.file_changed_on_disk()) {
        (Some(_), Some(changed)) => {
            conflict.is_open = true;
            conflict.file_name = changed
                .file_name()
                .unwrap_or_default()
                .display()
                .to_string();
        }
        (Some(path), None) => commands.run_system_cached_with(save_as, path.to_owned()),
        (None, _) => dialogs.ask(Purpose::SaveLevel),
    }
}

pub(crate) fn save_as(
    In(path): In<PathBuf>,
    mut document: ResMut<Document>,
    mut dialogs: ResMut<Dialogs>,
    mut settings: ResMut<Settings>,
    mut notices: ResMut<Notices>,
) {
    let allowed = check_not_a_source(&path, document.level(), document.profile_source());
    if let Err(error) = allowed.and_then(|()| document.save_as(&path)) {
        notices.show_error(error);
        return;
    }
    notices.show_remark(format!("Saved {}", path.display()));
    dialogs.level = document.path().unwrap_or(&path).into();
    settings.remember(&dialogs.level);
}
