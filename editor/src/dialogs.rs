//! Asking for a file: the system's dialog, or a typed path where none can open.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use bevy::prelude::Resource;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{IoTaskPool, Task};
use rfd::AsyncFileDialog;

use crate::document::level_path;

/// A dialog that is "cancelled" sooner than this never opened.
const TOO_QUICK: Duration = Duration::from_millis(700);

/// What a file is wanted for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    OpenLevel,
    SaveLevel,
    /// With the tints as meshes, or without.
    Export(bool),
    Import,
    Relink,
    AssetFolder,
    OpenProfile,
    SaveProfile,
}

#[derive(Resource, Default)]
pub(crate) struct Dialogs {
    waiting: Option<(Purpose, Task<Result<PathBuf, Duration>>)>,
    /// A path that is being typed instead.
    pub typing: Option<(Purpose, String)>,
    /// The open level's file or, if it has none, a name for one. Dialogs begin beside it.
    pub level: PathBuf,
    /// Where that level was last exported to.
    pub exported: Option<PathBuf>,
}

impl Purpose {
    /// The file that is written if the user names `path`, if this purpose writes one.
    pub fn written(self, path: &Path) -> Option<PathBuf> {
        match self {
            Self::SaveLevel => Some(level_path(path)),
            Self::Export(_) if path.extension().is_none() => Some(path.with_extension("glb")),
            Self::SaveProfile | Self::Export(_) => Some(path.into()),
            _ => None,
        }
    }

    /// The kinds of file that could be wanted, each with its name and its endings. Some systems mind their case.
    fn kinds(self) -> &'static [(&'static str, &'static [&'static str])] {
        const EXPORTS: &[(&str, &[&str])] = &[
            ("The level", &["glb"]),
            ("Cover, runs and ledges", &["json"]),
        ];
        match self {
            Self::OpenLevel => &[("Levels", &["glb", "gltf", "toml", "GLB", "GLTF"])],
            Self::SaveLevel => &[("Levels", &["toml"])],
            Self::Export(false) => EXPORTS,
            Self::Export(true) => &EXPORTS[..1],
            Self::Import | Self::Relink => &[("Models", &["glb", "gltf", "GLB", "GLTF"])],
            Self::OpenProfile | Self::SaveProfile => &[("Profiles", &["toml"])],
            Self::AssetFolder => &[],
        }
    }

    /// Whether a file of this name could be what is wanted.
    pub fn suits(self, file: &Path) -> bool {
        let mut endings = self.kinds().iter().flat_map(|(_, endings)| *endings);
        file.extension()
            .is_some_and(|own| endings.any(|ending| own.eq_ignore_ascii_case(ending)))
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::OpenLevel => "Open a level",
            Self::SaveLevel => "Save the level",
            Self::Export(false) => "Export the level as .glb, or its tints as .json",
            Self::Export(true) => "Export the level and its tints as .glb",
            Self::Import => "Import a model",
            Self::Relink => "Relink the import",
            Self::AssetFolder => "Add a folder of models",
            Self::OpenProfile => "Open a profile",
            Self::SaveProfile => "Save the profile",
        }
    }
}

impl Dialogs {
    pub fn is_waiting(&self) -> bool {
        self.waiting.is_some()
    }

    /// Where dialogs begin, and what a typed path is relative to.
    pub fn folder(&self) -> PathBuf {
        let parent = self.level.parent().filter(|folder| folder.is_dir());
        parent
            .and_then(|it| std::path::absolute(it).ok())
            .or_else(|| std::env::current_dir().ok())
            .unwrap_or_default()
    }

    /// A file as one would type it.
    fn shortest(&self, file: &Path) -> String {
        let whole = std::path::absolute(file).unwrap_or_default();
        whole
            .strip_prefix(self.folder())
            .unwrap_or(&whole)
            .display()
            .to_string()
    }

    /// A file to write, if the purpose writes one.
    fn suggested(&self, purpose: Purpose) -> Option<PathBuf> {
        let name = level_path(&self.level)
            .file_name()?
            .to_string_lossy()
            .into_owned();
        let stem = name.trim_end_matches(".toml").trim_end_matches(".level");
        match purpose {
            Purpose::SaveLevel => Some(level_path(&self.level)),
            // An import may well have the level's own name.
            Purpose::Export(_) => self.exported.clone().or(Some(
                self.level.with_file_name(format!("{stem}-export.glb")),
            )),
            Purpose::SaveProfile => Some(self.level.with_file_name("my-profile.toml")),
            _ => None,
        }
    }

    pub fn ask(&mut self, purpose: Purpose) {
        if self.is_waiting() {
            return;
        }
        let mut dialog = AsyncFileDialog::new()
            .set_title(purpose.title())
            .set_directory(self.folder());
        if let Some(name) = self.suggested(purpose).as_deref().and_then(Path::file_name) {
            dialog = dialog.set_file_name(name.to_string_lossy());
        }
        for (name, endings) in purpose.kinds() {
            dialog = dialog.add_filter(*name, endings);
        }
        let task = IoTaskPool::get().spawn(async move {
            let asked = Instant::now();
            let file = match purpose {
                Purpose::OpenLevel | Purpose::Import | Purpose::Relink | Purpose::OpenProfile => {
                    dialog.pick_file().await
                }
                Purpose::SaveLevel | Purpose::Export(_) | Purpose::SaveProfile => {
                    dialog.save_file().await
                }
                Purpose::AssetFolder => dialog.pick_folder().await,
            };
            file.map(|file| file.path().to_owned())
                .ok_or_else(|| asked.elapsed())
        });
        self.waiting = Some((purpose, task));
    }

    /// The file that the user has just chosen, if they have.
    pub fn chosen(&mut self) -> Option<(Purpose, PathBuf)> {
        let (purpose, answer) = self
            .waiting
            .as_mut()
            .and_then(|(purpose, task)| Some((*purpose, check_ready(task)?)))?;
        self.waiting = None;
        if answer.as_ref().is_err_and(|took| *took < TOO_QUICK) {
            self.typing = Some((
                purpose,
                self.suggested(purpose)
                    .map(|file| self.shortest(&file))
                    .unwrap_or_default(),
            ));
        }
        let path = answer.ok()?;
        // The system's dialog asked about replacing the name that was typed, not the one with its ending added.
        if let Some(other) = purpose
            .written(&path)
            .filter(|written| *written != path && written.exists())
        {
            self.typing = Some((purpose, self.shortest(&other)));
            return None;
        }
        Some((purpose, path))
    }
}

/// A path as people paste it: perhaps in quotes, or starting with `~`.
pub(crate) fn typed_path(text: &str) -> PathBuf {
    let text = text.trim().trim_matches(['"', '\'']);
    text.strip_prefix("~/")
        .and_then(|rest| Some(dirs::home_dir()?.join(rest)))
        .unwrap_or_else(|| text.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_suggested_name_is_beside_the_level_and_never_its_own_model() {
        let for_level = |level: &str| {
            let dialogs = Dialogs {
                level: level.into(),
                ..Dialogs::default()
            };
            [Purpose::SaveLevel, Purpose::Export(false)]
                .map(|purpose| dialogs.suggested(purpose).unwrap())
        };
        for level in ["art/yard.v2.glb", "art/yard.v2.level.toml"] {
            assert_eq!(
                for_level(level),
                ["art/yard.v2.level.toml", "art/yard.v2-export.glb"].map(PathBuf::from)
            );
        }
    }
}
