//! The best run of a course, as a file.
//!
//! The file is named by the fingerprints of the level and the profile, so an edit starts afresh.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use parapet_runtime::level::Level;
use parapet_runtime::movement::Posture;
use parapet_runtime::profile::Profile;
use parapet_runtime::{FileError, read_text};
use serde::{Deserialize, Serialize};

use crate::disk::{data_folder, write_atomically};

const VERSION: u32 = 1;
/// The folder for records, within the user's data.
const FOLDER: &str = "records";
/// A file's name has this many bytes of each fingerprint.
const NAME_BYTES: usize = 8;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Record {
    version: u32,
    /// The seconds at each checkpoint, and then at the finish.
    pub splits: Vec<f32>,
    /// The character on each tick of the clock.
    pub(super) ghost: Vec<Posture>,
}

impl Default for Record {
    fn default() -> Self {
        Self {
            version: VERSION,
            splits: Vec::new(),
            ghost: Vec::new(),
        }
    }
}

impl Record {
    /// Where it is kept, if the system has a folder for a user's data.
    pub fn path(level: &Level, profile: &Profile) -> Option<PathBuf> {
        let name = short_hex(level.fingerprint()) + &name_ending(profile);
        Some(data_folder(FOLDER)?.join(name))
    }

    /// The files of all the records that have been set with a profile, in whatever level.
    pub fn paths_for(profile: &Profile) -> BTreeSet<PathBuf> {
        let mut paths = BTreeSet::new();
        let Some(Ok(entries)) = data_folder(FOLDER).map(|folder| folder.read_dir()) else {
            return paths;
        };
        let ending = name_ending(profile);
        for entry in entries.flatten() {
            if entry.file_name().to_string_lossy().ends_with(&ending) {
                paths.insert(entry.path());
            }
        }
        paths
    }

    /// The time of the record in a file, if there is one and it can be read.
    pub fn seconds_in(path: &Path) -> Option<f32> {
        let record = Self::load(path).ok()??;
        Some(record.seconds())
    }

    /// A file that doesn't exist gives `None`.
    pub fn load(path: &Path) -> Result<Option<Self>, FileError> {
        if !path.exists() {
            return Ok(None);
        }
        let text = read_text(path)?;
        let json: serde_json::Value =
            serde_json::from_str(&text).map_err(|error| FileError::new(path.display(), error))?;
        // The version is checked first, since a newer file may have any other fields.
        let version = json["version"].as_u64().unwrap_or_default();
        FileError::check_version(path.display(), version, VERSION)?;
        let record =
            serde_json::from_value(json).map_err(|error| FileError::new(path.display(), error))?;
        Ok(Some(record))
    }

    pub(super) fn save(&self, path: &Path) -> Result<(), FileError> {
        let text =
            serde_json::to_string(self).map_err(|error| FileError::new(path.display(), error))?;
        write_atomically(path, &text)
    }

    /// The time at the finish. A record with no splits is slower than any other.
    pub fn seconds(&self) -> f32 {
        self.splits.last().copied().unwrap_or(f32::INFINITY)
    }
}

/// How the name of each record that was set with this profile ends.
fn name_ending(profile: &Profile) -> String {
    format!("-{}.json", short_hex(profile.fingerprint()))
}

fn short_hex(fingerprint: [u8; 32]) -> String {
    let bytes = fingerprint[..NAME_BYTES].iter();
    bytes.map(|byte| format!("{byte:02x}")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn frozen(name: &str) -> PathBuf {
        let editor = Path::new(env!("CARGO_MANIFEST_DIR"));
        editor.join("../tests/frozen").join(name)
    }

    #[test]
    fn a_release_looks_for_a_record_where_the_last_one_left_it() {
        let loaded = Level::open(frozen("level-1.level.toml"), 1.0).unwrap();
        let profile = Profile::from_toml("", "walk.speed = 6\ndash.enabled = false").unwrap();
        let path = Record::path(&loaded.level, &profile).unwrap();
        assert_eq!(
            path.file_name().unwrap(),
            "e5bd5d003e3253f5-1a67672d0161185f.json"
        );
    }

    #[test]
    fn version_1_opens_whole_and_a_newer_one_is_refused() {
        let record = Record::load(&frozen("record-1.json")).unwrap().unwrap();
        let postures = record.ghost.iter();
        let modes: Vec<&str> = postures.map(|posture| posture.act.mode_name()).collect();
        assert_eq!(
            modes.join(" "),
            "walk fall slide dash wall_run climb climb grapple cover cover custom"
        );
        assert_eq!(record.seconds(), 7.25);
        assert_eq!(record.ghost[1].position.y, 1.5);
        assert!(record.ghost[2].crouched);

        let file = tempfile::NamedTempFile::new().unwrap();
        record.save(file.path()).unwrap();
        assert_eq!(Record::load(file.path()), Ok(Some(record)));

        std::fs::write(&file, r#"{"version": 2}"#).unwrap();
        let error = Record::load(file.path()).unwrap_err();
        assert!(error.cause.contains("newer"));
    }
}
