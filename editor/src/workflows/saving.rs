//! Saving the level.

use std::path::PathBuf;

use bevy::prelude::*;

use super::importing::forget_warnings;
use crate::dialogs::{Dialogs, Purpose};
use crate::disk::check_not_a_source;
use crate::document::{Document, Loading};
use crate::notices::Notices;
use crate::settings::Settings;

#[derive(Resource, Default)]
pub(crate) struct SaveConflict {
    /// Whether a save waits to hear what to do about a file that something else has changed.
    pub is_open: bool,
    /// Set if that file is a prefab's.
    pub prefab: Option<PrefabConflict>,
}

pub(crate) struct PrefabConflict {
    pub file: PathBuf,
    /// Where the level is to be saved afterwards.
    pub level: PathBuf,
}

/// Saves to the level's own file. It asks first if there is none, or if that has changed.
pub(crate) fn save(
    mut commands: Commands,
    document: Res<Document>,
    mut dialogs: ResMut<Dialogs>,
    mut conflict: ResMut<SaveConflict>,
) {
    match document.path() {
        Some(_) if document.has_changed_on_disk() => conflict.is_open = true,
        Some(path) => commands.run_system_cached_with(save_as, path.to_owned()),
        None => dialogs.ask(Purpose::SaveLevel),
    }
}

pub(crate) fn save_as(
    In(path): In<PathBuf>,
    mut document: ResMut<Document>,
    mut dialogs: ResMut<Dialogs>,
    mut settings: ResMut<Settings>,
    mut notices: ResMut<Notices>,
    mut conflict: ResMut<SaveConflict>,
) {
    if let Some(file) = document.prefab_changed_on_disk() {
        conflict.is_open = true;
        conflict.prefab = Some(PrefabConflict { file, level: path });
        return;
    }
    let allowed = check_not_a_source(&path, document.level(), document.profile_source());
    if let Err(error) = allowed.and_then(|()| document.save_as(&path)) {
        notices.show_error(error);
        return;
    }
    let mut remark = format!("Saved {}", path.display());
    if document.has_unsaved_profile() {
        remark += ", but not the changed profile: that has its own Save, in its panel";
    }
    notices.show_remark(remark);
    dialogs.level = document.path().unwrap_or(&path).into();
    settings.remember(&dialogs.level);
}

/// Keeps one version of a prefab, and goes on saving.
pub(crate) fn settle_prefab(
    (In(conflict), In(keeps_mine)): (In<PrefabConflict>, In<bool>),
    mut commands: Commands,
    mut document: ResMut<Document>,
    mut loading: ResMut<Loading>,
    mut notices: ResMut<Notices>,
) {
    forget_warnings(&mut loading, &conflict.file);
    if keeps_mine {
        document.overrule_prefab_file(&conflict.file);
    } else if let Err(error) = document.take_prefab_file(&conflict.file) {
        notices.show_error(error);
        return;
    }
    commands.run_system_cached_with(save_as, conflict.level);
}
