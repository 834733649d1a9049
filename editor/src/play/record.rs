//! The best run of a course, as a file. Each level and profile has its own, so an edit starts afresh.

use std::path::{Path, PathBuf};

use parapet_runtime::level::Level;
use parapet_runtime::movement::Posture;
use parapet_runtime::profile::Profile;
use parapet_runtime::{FileError, read_text};
use serde::{Deserialize, Serialize};

use crate::disk::{data_folder, write_whole};

const VERSION: u32 = 1;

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
    /// Where it is kept, if the system has a place for such things.
    pub fn path(level: &Level, profile: &Profile) -> Option<PathBuf> {
        let short =
            |hash: [u8; 32]| String::from_iter(hash[..8].iter().map(|byte| format!("{byte:02x}")));
        let name = format!(
            "{}-{}.json",
            short(level.fingerprint()),
            short(profile.fingerprint())
        );
        Some(data_folder("records")?.join(name))
    }

    /// A file that doesn't exist gives none.
    pub fn load(path: &Path) -> Result<Option<Self>, FileError> {
        if !path.exists() {
            return Ok(None);
        }
        let fault = |cause: String| FileError::new(path.display(), cause);
        let value: serde_json::Value =
            serde_json::from_str(&read_text(path)?).map_err(|it| fault(it.to_string()))?;
        FileError::check_version(
            path.display(),
            value["version"].as_u64().unwrap_or_default(),
            VERSION,
        )?;
        serde_json::from_value(value)
            .map(Some)
            .map_err(|error| fault(error.to_string()))
    }

    pub(super) fn save(&self, path: &Path) -> Result<(), FileError> {
        write_whole(
            path,
            &serde_json::to_string(self).map_err(|error| FileError::new(path.display(), error))?,
        )
    }

    pub fn seconds(&self) -> f32 {
        self.splits.last().copied().unwrap_or(f32::INFINITY)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_release_looks_for_a_record_where_the_last_one_left_it() {
        let level = Level::open(
            concat!(
                env!("CARGO_MANIFEST_DIR"),
                "/../tests/frozen/level-1.level.toml"
            ),
            1.0,
        )
        .unwrap()
        .level;
        let profile = Profile::from_toml("", "walk.speed = 6\ndash.enabled = false").unwrap();
        assert_eq!(
            Record::path(&level, &profile).unwrap().file_name().unwrap(),
            "e5bd5d003e3253f5-1a67672d0161185f.json"
        );
    }

    #[test]
    fn version_1_opens_whole_and_a_newer_one_is_refused() {
        let frozen = Path::new(concat!(
            env!("CARGO_MANIFEST_DIR"),
            "/../tests/frozen/record-1.json"
        ));
        let record = Record::load(frozen).unwrap().unwrap();
        let modes = Vec::from_iter(record.ghost.iter().map(|posture| posture.act.mode_name()));
        assert_eq!(
            modes.join(" "),
            "walk fall slide dash wall_run climb climb grapple cover cover custom"
        );
        assert_eq!(
            (
                record.seconds(),
                record.ghost[1].position.y,
                record.ghost[2].crouched
            ),
            (7.25, 1.5, true)
        );
        let file = tempfile::NamedTempFile::new().unwrap();
        record.save(file.path()).unwrap();
        assert_eq!(Record::load(file.path()), Ok(Some(record)));
        std::fs::write(&file, r#"{"version": 2}"#).unwrap();
        assert!(
            Record::load(file.path())
                .unwrap_err()
                .cause
                .contains("newer")
        );
    }
}
