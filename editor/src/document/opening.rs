//! Reading a level with all that showing it needs: its collision world and its textures.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use parapet_runtime::FileError;
use parapet_runtime::level::{Level, Object};
use parapet_runtime::plugin::meshes::pictures::Pictures;
use parapet_runtime::profile::Profile;
use parapet_runtime::world::World;

use super::profiles::ProfileChoice;
use super::saving::{LevelFile, name_of_file};
use super::slot::{Slot, UNTITLED};
use crate::levels::{self, BuiltIn};

// Where on the progress bar each stage begins, from 0 to 1.
const READING_BEGINS: f32 = 0.1;
const COLLISION_BEGINS: f32 = 0.4;
const TEXTURES_BEGIN: f32 = 0.6;

/// A level to open.
#[derive(Debug)]
pub(crate) enum Opening {
    BuiltIn(&'static BuiltIn),
    /// An empty level.
    New,
    /// A level file or a glTF.
    File(PathBuf),
    /// Work that another editor left unsaved.
    Recovered(Slot),
}

/// A level that is ready to show.
pub(crate) struct Opened {
    pub name: String,
    pub level: Level,
    pub world: World,
    pub pictures: Pictures,
    /// The profile to use. It is the default one if the level's own can't be read.
    pub profile: Profile,
    /// Why that can't be read.
    pub profile_error: Option<FileError>,
    /// Whether the profile that was in use stays so.
    pub(super) keeps_profile: bool,
    /// What was wrong, but did not stop it from opening.
    pub warnings: Vec<FileError>,
    pub(super) opening: Opening,
    /// The file that it is saved to.
    pub(super) file: Option<LevelFile>,
    /// Whether the level differs from what that file holds.
    pub(super) is_unsaved: bool,
    /// When reading began.
    pub(super) read_at: SystemTime,
    /// Unsaved changes to the profile that were recovered with it.
    pub(super) recovered_profile: Option<Profile>,
}

/// How far opening has come.
#[derive(Debug, Clone, Default)]
pub(crate) struct Progress {
    /// What is being done, for the user.
    pub stage: String,
    /// From 0 to 1.
    pub share: f32,
}

impl Progress {
    fn new(stage: impl Into<String>, share: f32) -> Self {
        Self {
            stage: stage.into(),
            share,
        }
    }

    /// `decoded` is the share of the textures that is done.
    fn of_textures(decoded: f32) -> Self {
        let share = TEXTURES_BEGIN + (1.0 - TEXTURES_BEGIN) * decoded;
        Self::new("Decoding textures", share)
    }
}

impl Opening {
    /// What a word on the command line names: a built-in level, or else a file.
    pub fn named(word: &Path) -> Self {
        match levels::named(word) {
            Some(built_in) => Self::BuiltIn(built_in),
            None => Self::File(word.into()),
        }
    }

    /// Whether the level is made now, for the profile that is in use.
    pub(super) fn is_made_for_profile(&self) -> bool {
        match self {
            Self::New => true,
            Self::BuiltIn(level) => std::ptr::eq(*level, &levels::GYM),
            Self::File(_) | Self::Recovered(_) => false,
        }
    }

    fn name(&self) -> String {
        match self {
            Self::BuiltIn(level) => level.title.into(),
            Self::New => UNTITLED.into(),
            Self::File(path) => name_of_file(path),
            Self::Recovered(slot) => slot.name().into(),
        }
    }

    /// The file that the level is saved to.
    fn level_file(&self) -> Option<LevelFile> {
        match self {
            Self::BuiltIn(_) | Self::New => None,
            Self::File(path) => LevelFile::read(path),
            Self::Recovered(slot) => match slot.saved_level() {
                Some(path) => LevelFile::read(path),
                None => slot.origin.file.clone(),
            },
        }
    }

    fn read_level(
        &self,
        profile: &Profile,
        scale: f32,
        warnings: &mut Vec<FileError>,
    ) -> Result<Level, FileError> {
        let loaded = match self {
            Self::BuiltIn(level) => return level.level(profile, scale),
            Self::New => return Ok(Level::default()),
            Self::File(path) => Level::open(path, scale)?,
            Self::Recovered(slot) => match slot.saved_level() {
                Some(path) => Level::open(path, scale)?,
                None => {
                    let prefabs = slot.origin.prefabs.iter();
                    let texts = prefabs.map(|it| (it.path.clone(), it.text.to_string()));
                    Level::open_with_texts(&slot.autosaved_level(), scale, &texts.collect())?
                }
            },
        };
        warnings.extend(loaded.warnings);
        Ok(loaded.level)
    }
}

impl Opened {
    /// Opens a level on this thread. `scale` multiplies every length in it.
    pub fn read(
        opening: Opening,
        scale: f32,
        choice: &ProfileChoice,
        report: impl Fn(Progress),
    ) -> Result<Self, FileError> {
        let name = opening.name();
        // These two come before the level, so that a write while it is read is noticed afterwards.
        let read_at = SystemTime::now();
        let file = opening.level_file();

        report(Progress::new(format!("Reading {name}"), READING_BEGINS));
        let mut warnings = Vec::new();
        let level = opening.read_level(&choice.current, scale, &mut warnings)?;
        let mut choice = choice.clone();
        choice.overrules |= opening.is_made_for_profile();
        let (profile, profile_error) = match choice.profile_for(&level) {
            Ok(profile) => (profile, None),
            Err(error) => (Profile::default(), Some(error)),
        };
        let recovered_profile = match &opening {
            Opening::Recovered(slot) => slot.profile()?,
            _ => None,
        };
        let is_unsaved = match &opening {
            Opening::Recovered(slot) => !slot.origin.is_level_saved,
            _ => scale != 1.0 && file.is_some(),
        };

        report(Progress::new("Preparing collision", COLLISION_BEGINS));
        let world = World::new(&level, &profile);

        let mut pictures = Pictures::decode(
            level.objects.values().map(|object| object.model()),
            |decoded| report(Progress::of_textures(decoded)),
            |image, cause| warnings.push(FileError::new(&name, cause).at(image)),
        );
        let sketches = level.objects.values().filter_map(Object::sketch_picture);
        pictures.extend(Pictures::decode_materials(
            sketches.map(|picture| &**picture.material()),
            |_decoded| {},
            |image, cause| warnings.push(FileError::new(&name, cause).at(image)),
        ));
        Ok(Self {
            name,
            level,
            world,
            pictures,
            profile,
            profile_error,
            keeps_profile: choice.overrules,
            warnings,
            opening,
            file,
            is_unsaved,
            read_at,
            recovered_profile,
        })
    }

    pub fn is_built_in(&self) -> bool {
        matches!(self.opening, Opening::BuiltIn(_))
    }
}
