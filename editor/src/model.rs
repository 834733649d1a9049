//! What panels and actions work on, and what they do with files.

use std::path::{Path, PathBuf};

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use parapet_runtime::profile::Profile;

use crate::dialogs::{Dialogs, Purpose};
use crate::document::{Document, Loading, Tints, level_path};
use crate::play::Play;
use crate::settings::{Settings, write_whole};
use crate::tools::Tools;
use crate::viewport::{Orbit, Viewport};

/// Something that would discard unsaved changes.
#[derive(Debug, Clone)]
pub(crate) enum Leaving {
    /// A file, or the sample.
    Open(Option<PathBuf>),
    Quit,
}

/// What the user is in the middle of, apart from the level itself.
#[derive(Resource, Default)]
pub(crate) struct Session {
    pub profile_name: String,
    /// The profile as the panel has it. It reaches the document only while it is free of conflicts.
    pub draft: Profile,
    /// Something that went wrong, until the user has read it.
    pub error: Option<String>,
    /// A remark for the status line.
    pub notice: String,
    /// What has been typed into the command palette, while it is open.
    pub palette: Option<String>,
    /// What happens as soon as the level has no unsaved changes, or the user gives them up.
    pub leaving: Option<Leaving>,
    pub help: bool,
    /// Whether the next level to open leaves the camera where it is.
    pub keep_view: bool,
    pub reset_layout: bool,
}

/// All that panels and actions work on.
#[derive(SystemParam)]
pub(crate) struct Model<'w> {
    pub document: ResMut<'w, Document>,
    pub loading: ResMut<'w, Loading>,
    pub tints: Res<'w, Tints>,
    pub settings: ResMut<'w, Settings>,
    pub session: ResMut<'w, Session>,
    pub dialogs: ResMut<'w, Dialogs>,
    pub viewport: ResMut<'w, Viewport>,
    pub orbit: ResMut<'w, Orbit>,
    pub tools: ResMut<'w, Tools>,
    pub play: ResMut<'w, Play>,
    exit: MessageWriter<'w, AppExit>,
}

impl Session {
    pub fn new(profile_name: String, profile: &Profile) -> Self {
        Self { profile_name, draft: profile.clone(), ..default() }
    }
}

impl Model<'_> {
    /// Switches to a built-in profile or a profile file.
    pub fn load_profile(&mut self, name_or_path: &Path) {
        match Profile::load(name_or_path) {
            Ok(profile) => {
                self.session.profile_name = name_or_path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
                self.session.draft = profile.clone();
                self.document.set_profile(profile);
            }
            Err(error) => self.session.error = Some(error.to_string()),
        }
    }

    pub fn save(&mut self) {
        match self.document.path() {
            Some(_) => self.session.error = self.document.save().err().map(|error| error.to_string()),
            None => self.dialogs.ask(Purpose::SaveLevel),
        }
    }

    /// Goes ahead with leaving the level.
    pub fn leave(&mut self) {
        match self.session.leaving.take() {
            Some(Leaving::Open(path)) => self.loading.start(path, 1.0, self.document.profile().clone()),
            Some(Leaving::Quit) => _ = self.exit.write(AppExit::Success),
            None => {}
        }
    }

    /// Does what a file was asked for.
    pub fn use_file(&mut self, purpose: Purpose, path: &Path) {
        match purpose {
            Purpose::OpenLevel => self.session.leaving = Some(Leaving::Open(Some(path.into()))),
            Purpose::SaveLevel => {
                self.session.error = self.document.save_as(&level_path(path)).err().map(|error| error.to_string())
            }
            Purpose::OpenProfile => self.load_profile(path),
            Purpose::SaveProfile => {
                let conflict =
                    self.session.draft.conflict().map(|conflict| format!("The profile was not saved: {conflict}"));
                self.session.error = conflict
                    .or_else(|| write_whole(path, &self.session.draft.to_toml()).err().map(|error| error.to_string()));
                if self.session.error.is_none() {
                    self.load_profile(path);
                    self.session.notice = format!("Saved {}", path.display());
                }
            }
        }
    }
}
