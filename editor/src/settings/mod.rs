//! What the editor remembers from one run to the next.

mod controls;
mod key_labels;
mod overlays;
pub(crate) mod preferences;
mod store;

use std::path::{Path, PathBuf};

use bevy::prelude::Resource;
pub(crate) use controls::{Bound, Control, Key};
pub(crate) use key_labels::learn_key_labels;
pub(crate) use overlays::{Floors, Overlay, Overlays};
use parapet_runtime::{FileError, read_text};
pub(crate) use preferences::Preferences;
use serde::{Deserialize, Serialize};
pub(crate) use store::{Store, keep_saved};

use crate::disk::write_whole;

const VERSION: u32 = 1;
/// How many files the File menu remembers.
const RECENT: usize = 8;

#[derive(Resource, Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Settings {
    version: u32,
    /// `None` leaves it to the graphics adapter.
    pub shading: Option<Shading>,
    pub grid: bool,
    /// Moves and sizes snap to this many metres; 0 is off.
    pub snap: f32,
    /// Turns snap to this many degrees; 0 is off.
    pub snap_angle: f32,
    /// Whether a thing that is dragged rests on the surface under the mouse.
    pub snap_to_surface: bool,
    /// The latest first.
    pub recent: Vec<PathBuf>,
    /// Where the Assets panel looks for models, besides the level's own folder.
    pub asset_folders: Vec<PathBuf>,
    /// Whether the editor offers its levels and the recent files when it is opened without one.
    pub start_screen: bool,
    pub overlays: Overlays,
    pub play: Preferences,
    pub layout: Option<Layout>,
}

#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize, clap::ValueEnum,
)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Shading {
    /// Physically based, with shadows
    Lit,
    /// Colours and textures under a simple light; quick without a graphics card
    #[default]
    Solid,
}

/// How the panels are docked.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum Layout {
    Tabs {
        tabs: Vec<String>,
    },
    Split {
        side_by_side: bool,
        share: f32,
        first: Box<Layout>,
        second: Box<Layout>,
    },
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            version: VERSION,
            shading: None,
            grid: true,
            snap: 0.25,
            snap_angle: 15.0,
            snap_to_surface: false,
            recent: Vec::new(),
            asset_folders: Vec::new(),
            start_screen: true,
            overlays: Overlays::default(),
            play: Preferences::default(),
            layout: None,
        }
    }
}

impl Settings {
    /// Where they are kept, if the system has a place for such things.
    pub fn path() -> Option<PathBuf> {
        Some(dirs::config_dir()?.join("parapet").join("settings.toml"))
    }

    /// Reads them. A file that doesn't exist gives the defaults.
    pub fn load(path: &Path) -> Result<Self, FileError> {
        if !path.exists() {
            return Ok(Self::default());
        }
        let text = read_text(path)?;
        let settings: Self = toml::from_str(&text)
            .map_err(|error| FileError::from_toml(&path.display().to_string(), &text, &error))?;
        FileError::check_version(path.display(), settings.version.into(), VERSION)?;
        settings.fault().map_or(Ok(settings), |fault| {
            Err(FileError::new(path.display(), fault))
        })
    }

    /// The first value that is out of its range, as a message.
    fn fault(&self) -> Option<String> {
        let Overlays {
            opacity,
            fade_height,
            ..
        } = self.overlays;
        let numbers = [
            ("overlays.opacity", opacity),
            ("overlays.fade_height", fade_height),
            ("snap", self.snap),
            ("snap_angle", self.snap_angle),
        ];
        let wrong = numbers
            .into_iter()
            .find(|(_, number)| !(number.is_finite() && *number >= 0.0));
        wrong
            .map(|(name, _)| format!("`{name}` must be a number from 0"))
            .or_else(|| self.play.fault())
    }

    /// Puts a file first among the recent ones. TOML can't hold a path that is not Unicode.
    pub fn remember(&mut self, file: &Path) {
        self.recent.retain(|other| other != file);
        self.recent.splice(0..0, file.to_str().map(PathBuf::from));
        self.recent.truncate(RECENT);
    }

    pub fn save(&self, path: &Path) -> Result<(), FileError> {
        write_whole(
            path,
            &toml::to_string(self).map_err(|error| FileError::new(path.display(), error))?,
        )
    }
}

#[cfg(test)]
mod tests {
    use bevy::prelude::{GamepadButton, KeyCode, MouseButton};

    use super::*;

    #[test]
    fn version_1_opens_whole_and_saves_again() {
        let settings = Settings::load(Path::new(concat!(
            env!("CARGO_MANIFEST_DIR"),
            "/../tests/frozen/settings-1.toml"
        )))
        .unwrap();
        let tabs = |name: &str| {
            Box::new(Layout::Tabs {
                tabs: vec![name.into()],
            })
        };
        let layout = Layout::Split {
            side_by_side: true,
            share: 0.25,
            first: tabs("Outliner"),
            second: tabs("Viewport"),
        };
        let overlays = Overlays {
            hidden: vec![Overlay::WallRun],
            opacity: 0.75,
            colour_blind: true,
            grey_level: true,
            fade_height: 8.0,
            ..Overlays::default()
        };
        let jump = Bound {
            key: Key::Mouse(MouseButton::Middle),
            pad: Some(GamepadButton::DPadLeft),
        };
        let forward = Bound {
            key: Key::Keyboard(KeyCode::KeyZ),
            pad: None,
        };
        let play = Preferences {
            volume: 0.5,
            movement_volume: 0.25,
            signal_volume: 0.75,
            mouse_sensitivity: 2.0,
            stick_sensitivity: 0.5,
            invert_look: true,
            field_of_view: Some(80.0),
            less_motion: true,
            first_person: true,
            ghost: false,
            tints: true,
            bindings: [("jump".into(), jump), ("forward".into(), forward)].into(),
        };
        assert_eq!(
            settings,
            Settings {
                version: 1,
                shading: Some(Shading::Lit),
                grid: false,
                snap: 0.5,
                snap_angle: 45.0,
                snap_to_surface: true,
                recent: vec!["/levels/yard.level.toml".into()],
                asset_folders: vec!["/art".into()],
                start_screen: false,
                overlays,
                play,
                layout: Some(layout)
            }
        );
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/settings.toml");
        settings.save(&path).unwrap();
        assert_eq!(Settings::load(&path), Ok(settings));
    }

    #[test]
    fn settings_from_a_newer_release_are_refused() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, "version = 2").unwrap();
        assert!(
            Settings::load(file.path())
                .unwrap_err()
                .cause
                .contains("newer")
        );
    }
}
