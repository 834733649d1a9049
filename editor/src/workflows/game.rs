//! Following the game's definitions file, and the models that it names.

use std::collections::HashSet;
use std::path::PathBuf;

use bevy::prelude::*;
use parapet_runtime::level::{FieldValue, NamedGame};

use super::importing::{ImportRequests, Intent, forget_warnings};
use super::reloading::{STILL_SHOWN, not_reloaded};
use crate::dialogs::Dialogs;
use crate::document::{Document, ImportWatcher, Loading};
use crate::notices::Notices;

/// What is being watched for the open level.
#[derive(Default)]
pub(super) struct Followed {
    generation: u64,
    file: Option<PathBuf>,
    /// The models that have been asked for.
    models: HashSet<PathBuf>,
}

pub(super) fn follow_definitions(
    mut document: ResMut<Document>,
    mut imports: ResMut<ImportWatcher>,
    mut requests: ResMut<ImportRequests>,
    mut loading: ResMut<Loading>,
    mut notices: ResMut<Notices>,
    mut followed: Local<Followed>,
) {
    let is_same_level = followed.generation == document.generation();
    let file = document.level().game().map(NamedGame::path);
    if !is_same_level || followed.file.as_deref() != file {
        imports.watch_definitions(file);
        followed.generation = document.generation();
        followed.file = file.map(PathBuf::from);
        followed.models.clear();
        // An undo may have brought back a file that has changed since.
        if is_same_level {
            reload(&mut document, &mut loading);
        }
    } else if imports.have_definitions_changed() {
        notices.show_remark(reload(&mut document, &mut loading));
    }
    for model in document.class_models() {
        if !followed.models.contains(model) {
            followed.models.insert(model.into());
            imports.ask(model);
            requests.intents.push_back(Intent::ShowClass);
        }
    }
}

/// Returns a remark on how it went.
fn reload(document: &mut Document, loading: &mut Loading) -> String {
    document.reload_game();
    let Some(game) = document.level().game() else {
        return String::new();
    };
    forget_warnings(loading, game.path());
    let Some(mut error) = game.error().cloned() else {
        return format!("Reloaded {}", game.path().display());
    };
    if !game.definitions().classes.is_empty() {
        error.cause += &format!(". {STILL_SHOWN}");
    }
    loading.warnings.push(error);
    not_reloaded(game.path())
}

pub(super) fn choose(
    In(path): In<PathBuf>,
    mut document: ResMut<Document>,
    mut notices: ResMut<Notices>,
) {
    let game = NamedGame::open(&path);
    match game.error() {
        Some(error) => notices.show_error(error),
        None => document.name_game(Some(game)),
    }
}

/// Sets the field that the dialog was opened for.
pub(super) fn set_file_field(
    In(path): In<PathBuf>,
    dialogs: Res<Dialogs>,
    mut document: ResMut<Document>,
) {
    if let Some(name) = document.level().game().and_then(|game| game.name_of(&path)) {
        document.preview_field(&dialogs.file_field, Some(FieldValue::Text(name)));
        document.commit();
    }
}
