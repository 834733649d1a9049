//! Opening and saving profiles.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bevy::prelude::*;
use parapet_runtime::profile::{Figure, Profile};
use parapet_runtime::{FileError, read_text};

use crate::dialogs::Purpose;
use crate::disk::{check_not_a_model, write_atomically};
use crate::document::Document;
use crate::notices::Notices;

/// The profile as its panel has it, while its numbers conflict. Otherwise it is the document's.
#[derive(Resource, Default)]
pub(crate) struct ProfileDraft(pub Option<Profile>);

/// Switches to a built-in profile or a profile file, which the level then names.
pub(crate) fn open(
    In(name_or_path): In<PathBuf>,
    mut document: ResMut<Document>,
    mut draft: ResMut<ProfileDraft>,
    mut notices: ResMut<Notices>,
) {
    match Profile::load(&name_or_path) {
        Ok(profile) => {
            draft.0 = None;
            document.choose_profile(&name_or_path, profile);
        }
        Err(error) => notices.show_error(error),
    }
}

/// Gives the profile a model of its own, whose clips are all guessed.
pub(super) fn choose_figure(
    In(path): In<PathBuf>,
    mut document: ResMut<Document>,
    mut notices: ResMut<Notices>,
) {
    let whole = std::path::absolute(&path).unwrap_or_default();
    let is_model = Purpose::Figure.suits(&whole) && whole.is_file();
    let Some(file) = whole.to_str().filter(|_| is_model) else {
        notices.show_error(format!("{}: no such .glb or .gltf", path.display()));
        return;
    };
    let mut profile = Profile::clone(document.profile());
    profile.figure = Some(Arc::new(Figure::new(file)));
    document.apply("the figure", |edit| edit.set_profile(profile));
}

pub(super) fn save_as(
    In(path): In<PathBuf>,
    mut commands: Commands,
    document: Res<Document>,
    draft: Res<ProfileDraft>,
    mut notices: ResMut<Notices>,
) {
    match write(&path, &document, &draft) {
        Ok(()) => {
            notices.show_remark(format!("Saved {}", path.display()));
            commands.run_system_cached_with(open, path);
        }
        Err(error) => notices.show_error(error),
    }
}

fn write(path: &Path, document: &Document, draft: &ProfileDraft) -> Result<(), FileError> {
    if let Some(conflict) = draft.0.as_ref().and_then(Profile::conflict) {
        let cause = format!("it was not saved: {conflict}");
        return Err(FileError::new(path.display(), cause));
    }
    check_not_a_model(path, document.level(), document.path())?;
    // A profile that came from a file keeps that file's comments.
    let profile = document.profile().moved_to(path);
    let text = match document.profile_source().map(read_text) {
        Some(Ok(previous)) => profile.to_toml_over(&previous),
        _ => profile.to_toml(),
    };
    write_atomically(path, &text)
}
