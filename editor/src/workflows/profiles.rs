//! Opening and saving profiles.

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use parapet_runtime::profile::Profile;
use parapet_runtime::{FileError, read_text};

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
    let profile = document.profile();
    let text = match document.profile_source().map(read_text) {
        Some(Ok(previous)) => profile.to_toml_over(&previous),
        _ => profile.to_toml(),
    };
    write_atomically(path, &text)
}
