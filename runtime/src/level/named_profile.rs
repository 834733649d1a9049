//! The profile that a level is made for.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Files, Level};
use crate::file::table::Entry;
use crate::file::{FileError, MAX_TEXT_BYTES, name_from, resolved, same_name, unknown_name};
use crate::profile::Profile;

/// A profile as a level names it. Two are equal if they name the same one.
#[derive(Debug, Clone)]
pub struct NamedProfile {
    source: Source,
    /// As it was when it was read. One that can't be read keeps its name, for when it can.
    read: Result<Arc<Profile>, FileError>,
}

#[derive(Debug, Clone, PartialEq)]
enum Source {
    BuiltIn(&'static str),
    /// The path is absolute.
    File(PathBuf),
}

impl PartialEq for NamedProfile {
    fn eq(&self, other: &Self) -> bool {
        self.source == other.source
    }
}

impl Level {
    /// The profile that the level names, as it was when the level was read. That is the default
    /// one if it names none.
    ///
    /// A profile that is missing or broken doesn't stop a level from opening, so its error comes
    /// from here.
    pub fn profile(&self) -> Result<Profile, FileError> {
        match &self.profile {
            Some(named) => named.read.clone().map(Arc::unwrap_or_clone),
            None => Ok(Profile::default()),
        }
    }

    /// How it names its profile, if it does.
    #[doc(hidden)]
    pub fn named_profile(&self) -> Option<&NamedProfile> {
        self.profile.as_ref()
    }

    /// Has it name another profile, or none. Returns the one that it named before.
    #[doc(hidden)]
    pub fn name_profile(&mut self, profile: Option<NamedProfile>) -> Option<NamedProfile> {
        std::mem::replace(&mut self.profile, profile)
    }
}

impl NamedProfile {
    /// `profile` is what [`Profile::load`] has given for that name or path.
    pub fn new(name_or_path: &Path, profile: Profile) -> Self {
        let source = match built_in_name(&name_or_path.to_string_lossy()) {
            Some(name) => Source::BuiltIn(name),
            None => Source::File(resolved(name_or_path)),
        };
        Self {
            source,
            read: Ok(Arc::new(profile)),
        }
    }

    /// What [`Profile::load`] takes to give it.
    pub fn name_or_path(&self) -> &Path {
        match &self.source {
            Source::BuiltIn(name) => Path::new(name),
            Source::File(path) => path,
        }
    }

    /// Its file, unless it is built in.
    pub fn file(&self) -> Option<&Path> {
        matches!(self.source, Source::File(_)).then(|| self.name_or_path())
    }

    /// Reads the `profile` of a level file in `folder`.
    pub(super) fn read(files: &dyn Files, folder: &Path, entry: Entry) -> Result<Self, FileError> {
        let typed = entry.text()?.replace('\\', "/");
        if let Some(name) = built_in_name(&typed) {
            return Ok(Self {
                source: Source::BuiltIn(name),
                read: Profile::load(name).map(Arc::new),
            });
        }
        if typed.trim().is_empty() {
            return Err(entry.error("`profile` must name a built-in profile or a file"));
        }
        let found = files.find(folder, &typed);
        let is_likely_a_name = found.is_none() && !typed.contains(['.', '/']);
        let path = found.unwrap_or_else(|| folder.join(&typed));
        let read = if is_likely_a_name {
            let kind = "file or built-in profile";
            Err(entry.error(unknown_name(kind, &typed, Profile::built_in_names())))
        } else {
            read_file(files, &path)
                .map_err(|error| entry.error(format_args!("its profile can't be read: {error}")))
        };
        Ok(Self {
            source: Source::File(resolved(&path)),
            read: read.map(Arc::new),
        })
    }

    /// How a level file in `folder` names it, unless that is not Unicode.
    pub(super) fn name_from(&self, folder: &Path) -> Option<String> {
        let path = match &self.source {
            Source::BuiltIn(name) => return Some((*name).into()),
            Source::File(path) => path,
        };
        let relative = name_from(folder, path)?;
        // On its own, that would be read as the built-in profile.
        if relative.is_empty() || built_in_name(&relative).is_some() {
            return Some(format!("./{relative}"));
        }
        Some(relative)
    }
}

fn built_in_name(typed: &str) -> Option<&'static str> {
    Profile::built_in_names().find(|name| same_name(name, typed))
}

fn read_file(files: &dyn Files, path: &Path) -> Result<Profile, FileError> {
    let name = path.display().to_string();
    let fail = |cause| FileError::new(&name, cause);
    let bytes = files.read(path, MAX_TEXT_BYTES).map_err(fail)?;
    Profile::from_bytes(&name, &bytes)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    /// Opens `a.level.toml` in a folder, with this as its profile.
    fn naming(folder: &Path, profile: &str) -> Level {
        let path = folder.join("a.level.toml");
        fs::write(&path, format!("version = 2\nprofile = {profile:?}\n")).unwrap();
        Level::open(path, 1.0).unwrap().level
    }

    #[test]
    fn a_level_has_the_default_profile_a_built_in_one_or_that_of_a_file_beside_it() {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        assert_eq!(Level::default().profile(), Ok(Profile::default()));
        let tactical = Profile::load("tactical");
        assert_eq!(naming(folder, "Tactical").profile(), tactical);

        fs::write(folder.join("tactical"), "jump.apex = 1.5").unwrap();
        let level = naming(folder, "./tactical");
        assert_eq!(level.profile().unwrap().jump.apex, 1.5);
        let saved = level.to_toml(&folder.join("b.level.toml")).unwrap();
        assert!(saved.contains("profile = \"./tactical\""), "{saved}");
    }

    #[test]
    fn one_that_cannot_be_read_says_why_and_is_still_saved() {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        fs::write(folder.join("bad.toml"), "[body]\nraduis = 1").unwrap();
        let cases = [
            ("tactcal", "the nearest is `tactical`"),
            ("gone.toml", "gone.toml"),
            ("bad.toml", "bad.toml: line 2"),
        ];
        for (name, expected) in cases {
            let level = naming(folder, name);
            let error = level.profile().unwrap_err().to_string();
            assert!(error.contains("a.level.toml: line 2"), "{error}");
            assert!(error.contains(expected), "{error}");

            let previous = format!("# Ours.\nversion = 2\nprofile = '{name}' # Why.\n");
            let elsewhere = folder.join("deeper/b.level.toml");
            let saved = level.to_toml_over(&previous, &elsewhere).unwrap();
            let moved = previous.replace(&format!("'{name}'"), &format!("\"../{name}\""));
            assert_eq!(saved, moved);
        }
    }
}
