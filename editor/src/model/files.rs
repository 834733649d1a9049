//! Opening, saving and leaving levels and profiles.

use std::path::Path;

use bevy::prelude::AppExit;
use parapet_runtime::FileError;
use parapet_runtime::profile::Profile;

use super::{Intent, Leaving, Model};
use crate::background::Export;
use crate::dialogs::Purpose;
use crate::disk::{check_not_a_source, write_whole};
use crate::document::{Opening, level_path};

impl Model<'_> {
    /// Switches to a built-in profile or a profile file.
    pub fn load_profile(&mut self, name_or_path: &Path) {
        match Profile::load(name_or_path) {
            Ok(profile) => {
                self.session.draft = None;
                self.document
                    .apply("the profile", |edit| edit.set_profile(profile));
                self.document.name_profile(name_or_path);
            }
            Err(error) => self.session.error = Some(error.to_string()),
        }
    }

    /// Saves to the level's own file. It asks first if there is none, or something else has changed that.
    pub fn save(&mut self) {
        match self.document.path().map(Path::to_owned) {
            Some(_) if self.document.has_changed_on_disk() => self.session.conflict = true,
            Some(path) => self.save_as(&path),
            None => self.dialogs.ask(Purpose::SaveLevel),
        }
    }

    pub fn save_as(&mut self, path: &Path) {
        let allowed =
            check_not_a_source(path, self.document.level(), self.document.profile_source());
        let saved = allowed.and_then(|()| self.document.save_as(path));
        if self.report(saved, path) {
            self.dialogs.level = self.document.path().unwrap_or(path).into();
            self.settings.remember(&self.dialogs.level);
        }
    }

    fn export(&mut self, path: &Path, tints: bool) {
        let level = self.document.level();
        let export = check_not_a_source(path, level, self.document.profile_source())
            .and_then(|()| Export::new(path, level, tints, self.settings.overlays.only_reached));
        match export {
            Ok(export) => {
                self.exporting.start(export, &self.document, &self.tints);
                self.session.notice = "Exporting…".into();
                self.dialogs.exported = Some(path.into());
            }
            Err(error) => self.session.error = Some(error.to_string()),
        }
    }

    fn save_profile(&self, path: &Path) -> Result<(), FileError> {
        if let Some(conflict) = self.session.draft.as_ref().and_then(Profile::conflict) {
            return Err(FileError::new(
                path.display(),
                format_args!("it was not saved: {conflict}"),
            ));
        }
        check_not_a_source(path, self.document.level(), self.document.path())?;
        write_whole(path, &self.document.profile().to_toml())
    }

    /// Tells the user how an export went, once it is over.
    pub fn hear_export(&mut self) {
        match self.exporting.finished() {
            Some(Ok(path)) => {
                let only = if self.settings.overlays.only_reached {
                    ", with only the tints that are reached"
                } else {
                    ""
                };
                self.session.notice = format!("Exported {}{only}", path.display());
            }
            Some(Err(error)) => {
                self.session.error = Some(error);
                self.session.notice.clear();
            }
            None => {}
        }
    }

    /// Tells the user how a save went, and returns whether it worked.
    fn report(&mut self, saved: Result<(), FileError>, path: &Path) -> bool {
        match &saved {
            Ok(()) => self.session.notice = format!("Saved {}", path.display()),
            Err(error) => self.session.error = Some(error.to_string()),
        }
        saved.is_ok()
    }

    /// Goes ahead with leaving the level. Its autosave stays until another has opened.
    pub fn leave(&mut self) {
        match self.session.leaving.take() {
            Some(Leaving::Open(opening)) => {
                self.loading
                    .start(opening, 1.0, self.document.profile().clone())
            }
            Some(Leaving::Quit) => {
                self.recovery.close();
                self.exit.write(AppExit::Success);
            }
            None => {}
        }
    }

    /// Does what a file was asked for.
    pub fn use_file(&mut self, purpose: Purpose, path: &Path) {
        match purpose {
            Purpose::OpenLevel => {
                self.session.leaving = Some(Leaving::Open(Opening::File(path.into())))
            }
            Purpose::SaveLevel => self.save_as(&level_path(path)),
            Purpose::Export(tints) => {
                self.export(&purpose.written(path).unwrap_or_default(), tints)
            }
            Purpose::Import => self.import(path, Intent::Hold),
            Purpose::Relink => self
                .session
                .relinking
                .take()
                .into_iter()
                .for_each(|old| self.import(path, Intent::Relink(old))),
            Purpose::AssetFolder => self.add_asset_folder(path),
            Purpose::OpenProfile => self.load_profile(path),
            Purpose::SaveProfile => {
                let saved = self.save_profile(path);
                if self.report(saved, path) {
                    self.load_profile(path);
                }
            }
        }
    }

    /// A level opens, a folder joins the assets, and a model is placed unless nothing has been made yet to place it in.
    pub fn use_dropped(&mut self, path: &Path) {
        let is_fresh = self.loading.source.is_none()
            && self.document.path().is_none()
            && !self.document.has_unsaved_changes();
        if path.is_dir() {
            self.add_asset_folder(path);
        } else if is_fresh || parapet_runtime::level::Level::is_level_file(path) {
            self.use_file(Purpose::OpenLevel, path);
        } else {
            self.import(path, Intent::Put);
        }
    }

    fn add_asset_folder(&mut self, path: &Path) {
        match std::path::absolute(path)
            .ok()
            .filter(|folder| folder.is_dir() && folder.to_str().is_some())
        {
            Some(folder) if self.settings.asset_folders.contains(&folder) => {}
            Some(folder) => self.settings.asset_folders.push(folder),
            None => self.session.error = Some(format!("{}: no such folder", path.display())),
        }
    }
}
