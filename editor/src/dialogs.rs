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
    Export {
        /// Whether the tints go into it as meshes.
        with_tints: bool,
    },
    Import,
    Relink,
    Swap,
    MakePrefab,
    /// To name the definitions of a game.
    Game,
    /// To fill in a field of the selected entities.
    FileField,
    AssetFolder,
    Material,
    Sketch,
    OpenProfile,
    SaveProfile,
    /// For the profile's own character.
    Figure,
}

/// A kind of file that a dialog lists.
struct Filter {
    name: &'static str,
    /// Some systems mind their case.
    endings: &'static [&'static str],
}

const OPENED_LEVELS: Filter = Filter {
    name: "Levels",
    endings: &["glb", "gltf", "map", "toml", "GLB", "GLTF", "MAP"],
};
const SAVED_LEVELS: Filter = Filter {
    name: "Levels",
    endings: &["toml"],
};
const EXPORTED_LEVEL: Filter = Filter {
    name: "The level",
    endings: &["glb"],
};
const EXPORTED_TINTS: Filter = Filter {
    name: "Cover, runs and ledges",
    endings: &["json"],
};
const EXPORTED_TACTICS: Filter = Filter {
    name: "Tactics for a game's bots",
    endings: &["tactics"],
};
const MODELS: Filter = Filter {
    name: "Models and prefabs",
    endings: &["glb", "gltf", "map", "toml", "GLB", "GLTF", "MAP"],
};
const FIGURES: Filter = Filter {
    name: "Rigged models",
    endings: &["glb", "gltf", "GLB", "GLTF"],
};
const PICTURES: Filter = Filter {
    name: "Pictures",
    endings: &["png", "jpg", "jpeg", "webp", "PNG", "JPG", "JPEG", "WEBP"],
};
const DEFINITIONS: Filter = Filter {
    name: "Definitions",
    endings: &["toml"],
};
const PROFILES: Filter = Filter {
    name: "Profiles",
    endings: &["toml"],
};

/// A path that is being typed.
pub(crate) struct TypedPath {
    pub purpose: Purpose,
    pub text: String,
}

/// The system's dialog, while it is up.
struct SystemDialog {
    purpose: Purpose,
    answer: Task<Answer>,
}

enum Answer {
    Chosen(PathBuf),
    Cancelled,
    /// The system has no dialog, as on a desktop without a portal.
    NeverOpened,
}

#[derive(Resource, Default)]
pub(crate) struct Dialogs {
    /// What to suggest for a new prefab's file, without its ending.
    pub prefab_name: String,
    /// The field that [`Purpose::FileField`] is for.
    pub file_field: String,
    waiting: Option<SystemDialog>,
    /// A path that is being typed instead.
    pub typing: Option<TypedPath>,
    /// The open level's file or, if it has none, a name for one. Dialogs begin beside it.
    pub level: PathBuf,
    /// Where that level was last exported to.
    pub exported: Option<PathBuf>,
}

impl Purpose {
    /// The file that is written if the user names `path`, if this purpose writes one.
    pub fn written(self, path: &Path) -> Option<PathBuf> {
        match self {
            Self::SaveLevel | Self::MakePrefab => Some(level_path(path)),
            Self::Export { .. } if path.extension().is_none() => Some(path.with_extension("glb")),
            Self::SaveProfile | Self::Export { .. } => Some(path.into()),
            _ => None,
        }
    }

    fn filters(self) -> &'static [Filter] {
        match self {
            Self::OpenLevel => &[OPENED_LEVELS],
            Self::SaveLevel | Self::MakePrefab => &[SAVED_LEVELS],
            Self::Export { with_tints: false } => {
                &[EXPORTED_LEVEL, EXPORTED_TINTS, EXPORTED_TACTICS]
            }
            Self::Export { with_tints: true } => &[EXPORTED_LEVEL],
            Self::Import | Self::Relink | Self::Swap => &[MODELS],
            Self::OpenProfile | Self::SaveProfile => &[PROFILES],
            Self::Figure => &[FIGURES],
            Self::Game => &[DEFINITIONS],
            Self::AssetFolder | Self::FileField => &[],
            Self::Material | Self::Sketch => &[PICTURES],
        }
    }

    /// Whether a file of this name could be what is wanted.
    pub fn suits(self, file: &Path) -> bool {
        let own_ending = file.extension().unwrap_or_default();
        let mut endings = self.filters().iter().flat_map(|filter| filter.endings);
        matches!(self, Self::FileField)
            || endings.any(|ending| own_ending.eq_ignore_ascii_case(ending))
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::OpenLevel => "Open a level",
            Self::SaveLevel => "Save the level",
            Self::Export { with_tints: false } => {
                "Export the level as .glb, its tints as .json, or its .tactics"
            }
            Self::Export { with_tints: true } => "Export the level and its tints as .glb",
            Self::Import => "Import a model or a prefab",
            Self::MakePrefab => "Save the selection as a prefab",
            Self::Game => "Choose the game's definitions",
            Self::FileField => "Choose a file",
            Self::Relink => "Relink the import",
            Self::Swap => "Swap the model",
            Self::AssetFolder => "Add a folder of models",
            Self::Material => "Paint with a picture",
            Self::Sketch => "Add a sketch to trace",
            Self::Figure => "Choose a rigged model",
            Self::OpenProfile => "Open a profile",
            Self::SaveProfile => "Save the profile",
        }
    }
}

impl Dialogs {
    /// Whether the system's dialog is up.
    pub fn is_waiting(&self) -> bool {
        self.waiting.is_some()
    }

    /// Whether a file is being asked for, in either way.
    pub fn is_open(&self) -> bool {
        self.is_waiting() || self.typing.is_some()
    }

    /// Where dialogs begin, and what a typed path is relative to.
    pub fn folder(&self) -> PathBuf {
        let beside_level = self.level.parent().filter(|folder| folder.is_dir());
        std::path::absolute(beside_level.unwrap_or(Path::new("."))).unwrap_or_default()
    }

    /// A file as one would type it.
    fn as_typed(&self, file: &Path) -> String {
        let whole = std::path::absolute(file).unwrap_or_default();
        let shortest = whole.strip_prefix(self.folder()).unwrap_or(&whole);
        shortest.display().to_string()
    }

    /// A file to write, if the purpose writes one.
    fn suggested(&self, purpose: Purpose) -> Option<PathBuf> {
        let level_file = level_path(&self.level);
        match purpose {
            Purpose::SaveLevel => Some(level_file),
            Purpose::Export { .. } if self.exported.is_some() => self.exported.clone(),
            Purpose::Export { .. } => {
                let name = level_file.file_name()?.to_string_lossy();
                let stem = name.trim_end_matches(".toml").trim_end_matches(".level");
                // An import may well have the level's own name.
                Some(self.level.with_file_name(format!("{stem}-export.glb")))
            }
            Purpose::MakePrefab => Some(level_path(&self.level.with_file_name(&self.prefab_name))),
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
        for filter in purpose.filters() {
            dialog = dialog.add_filter(filter.name, filter.endings);
        }
        let answer = IoTaskPool::get().spawn(show(dialog, purpose));
        self.waiting = Some(SystemDialog { purpose, answer });
    }

    /// The file that the user has just chosen, if they have.
    pub fn chosen(&mut self) -> Option<(Purpose, PathBuf)> {
        let dialog = self.waiting.as_mut()?;
        let answer = check_ready(&mut dialog.answer)?;
        let purpose = dialog.purpose;
        self.waiting = None;
        match answer {
            Answer::Cancelled => {}
            Answer::NeverOpened => self.begin_typing(purpose, self.suggested(purpose)),
            Answer::Chosen(path) => match purpose.written(&path) {
                // The dialog asked about replacing the name that was typed, not the one that has
                // its ending added.
                Some(written) if written != path && written.exists() => {
                    self.begin_typing(purpose, Some(written));
                }
                _ => return Some((purpose, path)),
            },
        }
        None
    }

    fn begin_typing(&mut self, purpose: Purpose, suggestion: Option<PathBuf>) {
        let text = suggestion.map_or(String::new(), |file| self.as_typed(&file));
        self.typing = Some(TypedPath { purpose, text });
    }
}

async fn show(dialog: AsyncFileDialog, purpose: Purpose) -> Answer {
    let began = Instant::now();
    let file = match purpose {
        Purpose::OpenLevel
        | Purpose::Import
        | Purpose::Relink
        | Purpose::Swap
        | Purpose::Game
        | Purpose::FileField
        | Purpose::Figure
        | Purpose::OpenProfile => dialog.pick_file().await,
        Purpose::SaveLevel
        | Purpose::MakePrefab
        | Purpose::Export { .. }
        | Purpose::SaveProfile => dialog.save_file().await,
        Purpose::AssetFolder => dialog.pick_folder().await,
        Purpose::Material | Purpose::Sketch => dialog.pick_file().await,
    };
    match file {
        Some(file) => Answer::Chosen(file.path().to_owned()),
        None if began.elapsed() < TOO_QUICK => Answer::NeverOpened,
        None => Answer::Cancelled,
    }
}

/// A path as people paste it: perhaps in quotes, or starting with `~`.
pub(crate) fn expand_typed_path(text: &str) -> PathBuf {
    let text = text.trim().trim_matches(['"', '\'']);
    match (text.strip_prefix("~/"), dirs::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => text.into(),
    }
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
            [Purpose::SaveLevel, Purpose::Export { with_tints: false }]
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
