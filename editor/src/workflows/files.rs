//! Sends a file that was chosen or dropped to whatever it is for.

use std::path::PathBuf;

use bevy::prelude::*;
use parapet_runtime::level::Level;

use super::importing::{self, ImportRequests, Intent};
use super::leaving::Leaving;
use super::{exporting, game, pictures, profiles, saving};
use crate::dialogs::{Dialogs, Purpose};
use crate::document::{Document, Loading, Opening, PictureUse};
use crate::notices::Notices;
use crate::settings::Settings;

pub(super) fn use_chosen_file(mut commands: Commands, mut dialogs: ResMut<Dialogs>) {
    if let Some(chosen) = dialogs.chosen() {
        commands.run_system_cached_with(use_file, chosen);
    }
}

/// Does what a file was asked for.
pub(crate) fn use_file(
    (In(purpose), In(path)): (In<Purpose>, In<PathBuf>),
    mut commands: Commands,
    mut leaving: ResMut<Leaving>,
    mut requests: ResMut<ImportRequests>,
) {
    let path = purpose.written(&path).unwrap_or(path);
    match purpose {
        Purpose::OpenLevel => *leaving = Leaving::Open(Opening::File(path)),
        Purpose::SaveLevel => commands.run_system_cached_with(saving::save_as, path),
        Purpose::Export { with_tints } => {
            commands.run_system_cached_with(exporting::start, (path, with_tints));
        }
        Purpose::Import => commands.run_system_cached_with(importing::import, (path, Intent::Hold)),
        Purpose::Relink => {
            if let Some(old) = requests.relinking.take() {
                commands.run_system_cached_with(importing::import, (path, Intent::Relink(old)));
            }
        }
        Purpose::MakePrefab => commands.run_system_cached_with(importing::make_prefab, path),
        Purpose::Game => commands.run_system_cached_with(game::choose, path),
        Purpose::FileField => commands.run_system_cached_with(game::set_file_field, path),
        Purpose::Swap => commands.run_system_cached_with(importing::swap_selected, path),
        Purpose::Material => {
            commands.run_system_cached_with(pictures::fetch, (path, PictureUse::Hold));
        }
        Purpose::Sketch => {
            commands.run_system_cached_with(pictures::fetch, (path, PictureUse::Sketch));
        }
        Purpose::AssetFolder => commands.run_system_cached_with(add_asset_folder, path),
        Purpose::Figure => commands.run_system_cached_with(profiles::choose_figure, path),
        Purpose::OpenProfile => commands.run_system_cached_with(profiles::open, path),
        Purpose::SaveProfile => commands.run_system_cached_with(profiles::save_as, path),
    }
}

/// A level opens, a folder joins the assets, and a picture becomes a sketch. A model is placed,
/// unless nothing has been made yet to place it in: then it opens as the level.
pub(super) fn use_dropped_files(
    mut commands: Commands,
    mut drops: MessageReader<FileDragAndDrop>,
    document: Res<Document>,
    loading: Res<Loading>,
    mut leaving: ResMut<Leaving>,
) {
    for drop in drops.read() {
        let FileDragAndDrop::DroppedFile { path_buf, .. } = drop else {
            continue;
        };
        let path = path_buf.clone();
        let has_file = loading.source.is_some() || document.path().is_some();
        let is_untouched = !has_file && !document.has_unsaved_changes();
        if path.is_dir() {
            commands.run_system_cached_with(add_asset_folder, path);
        } else if Purpose::Sketch.suits(&path) {
            commands.run_system_cached_with(pictures::fetch, (path, PictureUse::Sketch));
        } else if is_untouched || Level::is_level_file(&path) {
            *leaving = Leaving::Open(Opening::File(path));
        } else {
            commands.run_system_cached_with(importing::import, (path, Intent::Put));
        }
    }
}

fn add_asset_folder(
    In(path): In<PathBuf>,
    mut settings: ResMut<Settings>,
    mut notices: ResMut<Notices>,
) {
    let folder = std::path::absolute(&path).unwrap_or_default();
    // The settings are text, so they can't hold a name that isn't.
    if !folder.is_dir() || folder.to_str().is_none() {
        notices.show_error(format!("{}: no such folder", path.display()));
    } else if !settings.asset_folders.contains(&folder) {
        settings.asset_folders.push(folder);
    }
}
