//! Taking in models that have been read, on request or because their files have changed.

use std::path::Path;
use std::sync::Arc;

use bevy::prelude::*;
use parapet_runtime::FileError;
use parapet_runtime::level::Model;
use parapet_runtime::plugin::meshes::pictures::Pictures;

use super::clipboard::Copied;
use super::importing::{ImportRequests, WantedModel, forget_warnings};
use crate::document::{Document, ImportWatcher, ImportedFile, Loading, PrefabNews};
use crate::notices::Notices;
use crate::tools::Held;

pub(super) const STILL_SHOWN: &str = "What was last read of it is still shown.";

const EDITED_HERE_TOO: &str = "it has changed on disk, but has unsaved edits here, which are kept";

pub(super) fn take_imported_files(
    mut commands: Commands,
    mut imports: ResMut<ImportWatcher>,
    mut notices: ResMut<Notices>,
) {
    if let Some(failure) = imports.failure() {
        notices.show_error(failure);
    }
    while let Some(imported) = imports.take() {
        commands.run_system_cached_with(take_in, imported);
    }
}

fn take_in(
    In(imported): In<ImportedFile>,
    mut commands: Commands,
    mut document: ResMut<Document>,
    mut loading: ResMut<Loading>,
    imports: Res<ImportWatcher>,
    mut pictures: ResMut<Pictures>,
    mut requests: ResMut<ImportRequests>,
    mut held: ResMut<Held>,
    mut copied: ResMut<Copied>,
    mut notices: ResMut<Notices>,
) {
    let path = imported.path;
    let mut intent = None;
    if imported.asked {
        intent = requests.intents.pop_front();
    }
    let is_used = document.imports().any(|(_, used, _)| used == path);
    forget_warnings(&mut loading, &path);
    loading.warnings.extend(imported.warnings);

    let (model, its_pictures) = match imported.outcome {
        Ok(read) => read,
        Err(mut error) => {
            if document.class_models().any(|model| model == path) {
                error.cause += ". The editor shows a box in its place.";
                loading.warnings.push(error);
            } else if intent.is_some() {
                notices.show_error(error);
            } else if is_used {
                error.cause += &format!(". {STILL_SHOWN}");
                loading.warnings.push(error);
                notices.show_remark(not_reloaded(&path));
            }
            return;
        }
    };
    pictures.extend(its_pictures);
    document.offer_class_model(&path, &model);
    let mut newer = Some(model.clone());
    if let Some(prefab) = model.prefab() {
        imports.watch_too(prefab.level());
        newer = match document.hear_of_prefab(&path, &model) {
            PrefabNews::Changed(model) => Some(model),
            PrefabNews::Nothing if intent.is_some() => None,
            PrefabNews::Nothing => return,
            PrefabNews::Conflict => {
                loading
                    .warnings
                    .push(FileError::new(path.display(), EDITED_HERE_TOO));
                notices.show_remark(not_reloaded(&path));
                return;
            }
        };
    }
    if let Some(newer) = newer
        && let Err(refusal) = reload_within_limits(&mut document, &path, &newer)
    {
        let cause = format!("{refusal} {STILL_SHOWN}");
        loading.warnings.push(FileError::new(path.display(), cause));
        notices.show_remark(not_reloaded(&path));
        return;
    }
    loading.warnings.extend(document.lost_changes(&path));

    // What is held or copied must not bring the old model back.
    if let Some(stamp) = &mut held.stamp {
        stamp.reload(&path, &model, &document);
    }
    *copied = Copied::default();

    if let Some(intent) = intent {
        let wanted = WantedModel {
            path,
            model,
            intent,
        };
        wanted.deliver(&mut commands);
    } else if is_used {
        notices.show_remark(format!("Reloaded {}", path.display()));
    }
}

/// Someone who has just saved in another program must not think that the save has arrived.
pub(super) fn not_reloaded(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().display();
    format!("⚠ {name} changed, but was not reloaded. Problems says why.")
}

/// Gives each copy of a file its new model, unless that takes the level beyond its limits.
fn reload_within_limits(
    document: &mut Document,
    path: &Path,
    model: &Arc<Model>,
) -> Result<(), String> {
    let first_copy = document.imports().find(|(_, used, _)| *used == path);
    let old_model = first_copy.map(|(_, _, old)| old.clone());
    document.reload(path, model);
    let refusal = document
        .imports()
        .filter(|(_, used, _)| *used == path)
        .find_map(|(id, _, _)| document.beyond_limits(id))
        .or_else(|| document.too_large());
    if let (Some(old_model), Some(refusal)) = (old_model, refusal) {
        document.reload(path, &old_model);
        return Err(refusal);
    }
    Ok(())
}
