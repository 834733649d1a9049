//! Keeps the settings file current, without undoing what another running Parapet has changed in it.

use std::path::PathBuf;

use bevy::prelude::*;
use parapet_runtime::FileError;
use toml::{Table, Value};

use super::Settings;

#[derive(Resource, Default)]
pub(crate) struct Store {
    /// The file, and the settings as of the last save. Without it they are not saved.
    saved: Option<(PathBuf, Settings)>,
    /// Whether only the player's preferences are this program's to change.
    only_play: bool,
    /// What went wrong with the file, until someone has told the user.
    pub error: Option<String>,
}

impl Store {
    /// A file that can't be read is left as it is, rather than overwritten with defaults.
    pub fn open(path: Option<PathBuf>, only_play: bool) -> (Self, Settings) {
        match path
            .map(|path| Settings::load(&path).map(|settings| (path, settings)))
            .transpose()
        {
            Ok(saved) => {
                let settings = saved
                    .as_ref()
                    .map(|(_, settings)| settings.clone())
                    .unwrap_or_default();
                (
                    Self {
                        saved,
                        only_play,
                        error: None,
                    },
                    settings,
                )
            }
            Err(error) => {
                let error = Some(format!(
                    "{error}\nUntil that is mended or deleted, settings are not saved."
                ));
                (
                    Self {
                        saved: None,
                        only_play,
                        error,
                    },
                    Settings::default(),
                )
            }
        }
    }

    fn save(&mut self, settings: &Settings) -> Result<(), FileError> {
        let differs = |old: &Settings| {
            if self.only_play {
                old.play != settings.play
            } else {
                old != settings
            }
        };
        let Some((path, old)) = self.saved.as_mut().filter(|(_, old)| differs(old)) else {
            return Ok(());
        };
        let (old, on_disk) = (
            std::mem::replace(old, settings.clone()),
            Settings::load(path)?,
        );
        let new = Settings {
            play: settings.play.clone(),
            ..if self.only_play { &old } else { settings }.clone()
        };
        let merged = || -> Result<Settings, Box<dyn std::error::Error>> {
            let mut table = Table::try_from(on_disk)?;
            apply_changes(&mut table, &Table::try_from(old)?, Table::try_from(new)?);
            Ok(table.try_into()?)
        };
        merged()
            .map_err(|error| FileError::new(path.display(), error))?
            .save(path)
    }
}

/// Changes in `table` only what differs between `old` and `new`. Tables other than `play` go as a whole.
fn apply_changes(table: &mut Table, old: &Table, new: Table) {
    table.retain(|key, _| new.contains_key(key) || !old.contains_key(key));
    for (key, value) in new
        .into_iter()
        .filter(|(key, value)| old.get(key) != Some(value))
    {
        match (table.get_mut(&key), old.get(&key), value) {
            (Some(Value::Table(table)), Some(Value::Table(old)), Value::Table(new))
                if key == "play" =>
            {
                apply_changes(table, old, new)
            }
            (.., value) => _ = table.insert(key, value),
        }
    }
}

/// Waits for the end of a drag, so that a slider writes once.
pub(crate) fn keep_saved(
    settings: Res<Settings>,
    mouse: Res<ButtonInput<MouseButton>>,
    mut store: ResMut<Store>,
) {
    if !mouse.pressed(MouseButton::Left)
        && let Err(error) = store.save(&settings)
    {
        // Said once, rather than after every change.
        (store.saved, store.error) = (None, Some(format!("{error}\nSettings are not saved.")));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_editor_and_a_player_that_run_at_once_keep_each_others_changes() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("settings.toml");
        let [(mut editor, mut edited), (mut player, mut played)] =
            [false, true].map(|it| Store::open(Some(path.clone()), it));
        (edited.snap, played.play.volume, played.grid) = (2.0, 0.1, false);
        editor.save(&edited).and(player.save(&played)).unwrap();
        (edited.snap_angle, edited.play.first_person) = (5.0, true);
        editor.save(&edited).unwrap();
        let kept = Settings::load(&path).unwrap();
        assert_eq!(
            (kept.snap, kept.snap_angle, kept.play.volume, kept.grid),
            (2.0, 5.0, 0.1, true)
        );
        assert!(kept.play.first_person);
    }
}
