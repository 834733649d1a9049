//! Keeping the settings file current, without undoing what another running Parapet changed in it.
//!
//! A save is a three-way merge. It reads the file again, and changes in it only what this program
//! has changed since its last save.

use std::error::Error;
use std::path::PathBuf;

use bevy::prelude::{ButtonInput, MouseButton, Res, ResMut, Resource};
use parapet_runtime::FileError;
use toml::{Table, Value};

use super::Settings;

/// The table of the player's preferences. Both the editor and `parapet play` change it, so it is
/// merged key by key. Any other table is replaced whole.
const PLAY_TABLE: &str = "play";

/// Saves the settings whenever they change.
#[derive(Resource, Default)]
pub(crate) struct SettingsStore {
    /// Without a file, the settings are not saved.
    file: Option<SettingsFile>,
    /// Whether only the player's preferences are this program's to change.
    only_play: bool,
    /// What went wrong with the file, until someone has told the user.
    pub error: Option<String>,
}

struct SettingsFile {
    path: PathBuf,
    /// This program's settings when it last loaded or saved them.
    base: Settings,
}

impl SettingsStore {
    /// Loads the settings. A file that can't be read gives the defaults, and is never overwritten.
    pub fn open(path: Option<PathBuf>, only_play: bool) -> (Self, Settings) {
        let mut store = Self {
            only_play,
            ..Self::default()
        };
        let Some(path) = path else {
            return (store, Settings::default());
        };
        match Settings::load(&path) {
            Ok(settings) => {
                let base = settings.clone();
                store.file = Some(SettingsFile { path, base });
                (store, settings)
            }
            Err(error) => {
                let advice = "Until that is mended or deleted, settings are not saved.";
                store.error = Some(format!("{error}\n{advice}"));
                (store, Settings::default())
            }
        }
    }

    fn save(&mut self, settings: &Settings) -> Result<(), FileError> {
        let Some(file) = &mut self.file else {
            return Ok(());
        };
        let is_unchanged = if self.only_play {
            settings.play == file.base.play
        } else {
            *settings == file.base
        };
        if is_unchanged {
            return Ok(());
        }
        let ours = if self.only_play {
            Settings {
                play: settings.play.clone(),
                ..file.base.clone()
            }
        } else {
            settings.clone()
        };
        let on_disk = Settings::load(&file.path)?;
        let merged = merge(&on_disk, &file.base, &ours)
            .map_err(|error| FileError::new(file.path.display(), error))?;
        file.base = ours;
        merged.save(&file.path)
    }
}

/// `on_disk`, with the changes that lead from `base` to `ours`.
fn merge(on_disk: &Settings, base: &Settings, ours: &Settings) -> Result<Settings, Box<dyn Error>> {
    let mut merged = Table::try_from(on_disk)?;
    let base = Table::try_from(base)?;
    let ours = Table::try_from(ours)?;
    apply_changes(&mut merged, &base, &ours);
    Ok(merged.try_into()?)
}

/// Changes in `table` only what differs between `old` and `new`.
fn apply_changes(table: &mut Table, old: &Table, new: &Table) {
    for key in old.keys() {
        if !new.contains_key(key) {
            table.remove(key);
        }
    }
    for (key, value) in new {
        if old.get(key) == Some(value) {
            continue;
        }
        if key == PLAY_TABLE
            && let Some(Value::Table(inner)) = table.get_mut(key)
            && let Some(Value::Table(old_inner)) = old.get(key)
            && let Value::Table(new_inner) = value
        {
            apply_changes(inner, old_inner, new_inner);
        } else {
            table.insert(key.clone(), value.clone());
        }
    }
}

/// The system that saves the settings.
pub(crate) fn keep_saved(
    settings: Res<Settings>,
    mouse: Res<ButtonInput<MouseButton>>,
    mut store: ResMut<SettingsStore>,
) {
    // Waiting for the end of a drag makes a slider write once.
    if mouse.pressed(MouseButton::Left) {
        return;
    }
    if let Err(error) = store.save(&settings) {
        // Giving up on the file reports the error once, rather than after every change.
        store.file = None;
        store.error = Some(format!("{error}\nSettings are not saved."));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_editor_and_a_player_that_run_at_once_keep_each_others_changes() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("settings.toml");
        let (mut editor, mut edited) = SettingsStore::open(Some(path.clone()), false);
        let (mut player, mut played) = SettingsStore::open(Some(path.clone()), true);

        edited.snap = 2.0;
        editor.save(&edited).unwrap();
        played.play.volume = 0.1;
        played.grid = false;
        player.save(&played).unwrap();
        edited.snap_angle = 5.0;
        edited.play.first_person = true;
        editor.save(&edited).unwrap();

        let kept = Settings::load(&path).unwrap();
        assert_eq!(kept.snap, 2.0);
        assert_eq!(kept.snap_angle, 5.0);
        assert_eq!(kept.play.volume, 0.1);
        assert!(kept.grid, "the grid is not the player's to change");
        assert!(kept.play.first_person);
    }
}
