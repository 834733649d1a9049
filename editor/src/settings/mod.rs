//! What the editor remembers from one run to the next.

mod controls;
mod key_labels;
mod overlays;
pub(crate) mod preferences;
mod store;

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use bevy::prelude::Resource;
use parapet_runtime::{FileError, read_text};
use serde::{Deserialize, Serialize};

pub(crate) use self::controls::{Control, ControlBinding, Key};
pub(crate) use self::key_labels::learn_key_labels;
pub(crate) use self::overlays::{Floors, Overlays};
pub(crate) use self::preferences::Preferences;
pub(crate) use self::store::{SettingsStore, keep_saved};
use crate::disk::write_atomically;

/// The version of the settings file's format.
const VERSION: u32 = 1;
/// How many files the File menu remembers.
const MAX_RECENT_FILES: usize = 8;
/// How much of the viewport's width the plan may have, so that neither pane vanishes.
pub(crate) const PLAN_SHARES: RangeInclusive<f32> = 0.15..=0.85;

/// All that is in the settings file.
#[derive(Resource, Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Settings {
    version: u32,
    /// `None` leaves it to the graphics adapter.
    pub shading: Option<Shading>,
    /// Whether the ground grid is drawn.
    pub grid: bool,
    /// Whether the near walls and the ceilings of rooms are left out of the editor's view.
    pub cutaway: bool,
    /// Whether a plan is shown beside the main view.
    pub split_view: bool,
    /// How much of the viewport's width that plan has, within [`PLAN_SHARES`].
    pub plan_share: f32,
    /// Moves and sizes snap to this many metres; 0 is off.
    pub snap: f32,
    /// Turns snap to this many degrees; 0 is off.
    pub snap_angle: f32,
    /// Whether a thing that is dragged rests on the surface under the mouse.
    pub snap_to_surface: bool,
    /// Whether moving, drawing and placing snap to vertices, edges and faces.
    pub snap_to_vertices: bool,
    /// The files that were last opened or saved. The latest is first.
    pub recent: Vec<PathBuf>,
    /// Where the Assets panel looks for models, besides the level's own folder.
    pub asset_folders: Vec<PathBuf>,
    /// Whether the editor offers its levels and the recent files when it is opened without one.
    pub start_screen: bool,
    /// Whether the user has been through the tour, or closed it.
    pub has_toured: bool,
    pub overlays: Overlays,
    pub play: Preferences,
    /// `None` is the default layout.
    pub layout: Option<Layout>,
    /// Tells which panels there were when the layout was saved.
    pub layout_version: u32,
}

/// How the level is drawn.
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
    /// Panels that share one place, by title.
    Tabs { tabs: Vec<String> },
    /// Two layouts, side by side or one above the other.
    Split {
        side_by_side: bool,
        /// How much of the space the first has, from 0 to 1.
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
            cutaway: true,
            split_view: false,
            plan_share: 0.42,
            snap: 0.25,
            snap_angle: 15.0,
            snap_to_surface: false,
            snap_to_vertices: false,
            recent: Vec::new(),
            asset_folders: Vec::new(),
            start_screen: true,
            has_toured: false,
            overlays: Overlays::default(),
            play: Preferences::default(),
            layout: None,
            layout_version: 0,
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
        let file = path.display().to_string();
        let text = read_text(path)?;
        let settings: Self =
            toml::from_str(&text).map_err(|error| FileError::from_toml(&file, &text, &error))?;
        FileError::check_version(&file, settings.version.into(), VERSION)?;
        if let Err(cause) = settings.check_ranges() {
            return Err(FileError::new(&file, cause));
        }
        Ok(settings)
    }

    pub fn save(&self, path: &Path) -> Result<(), FileError> {
        let text = toml::to_string(self).map_err(|error| FileError::new(path.display(), error))?;
        write_atomically(path, &text)
    }

    /// Puts a file first among the recent ones.
    pub fn remember(&mut self, file: &Path) {
        self.recent.retain(|other| other != file);
        // TOML can't hold a path that is not Unicode.
        if file.to_str().is_some() {
            self.recent.insert(0, file.into());
        }
        self.recent.truncate(MAX_RECENT_FILES);
    }

    /// Fails with a message about the first value that is out of its range.
    fn check_ranges(&self) -> Result<(), String> {
        check_not_negative("overlays.opacity", self.overlays.opacity)?;
        check_not_negative("overlays.fade_height", self.overlays.fade_height)?;
        check_not_negative("snap", self.snap)?;
        check_not_negative("snap_angle", self.snap_angle)?;
        if !PLAN_SHARES.contains(&self.plan_share) {
            let (least, most) = PLAN_SHARES.into_inner();
            return Err(format!("`plan_share` must be from {least} to {most}"));
        }
        self.play.check_ranges()
    }
}

fn check_not_negative(name: &str, value: f32) -> Result<(), String> {
    if value.is_finite() && value >= 0.0 {
        Ok(())
    } else {
        Err(format!("`{name}` must be a number from 0"))
    }
}

#[cfg(test)]
mod tests {
    use bevy::prelude::{GamepadButton, KeyCode, MouseButton};

    use super::*;

    const FROZEN: &str = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../tests/frozen/settings-1.toml"
    );

    fn frozen_preferences() -> Preferences {
        let jump = ControlBinding {
            key: Key::Mouse(MouseButton::Middle),
            pad: Some(GamepadButton::DPadLeft),
        };
        let forward = ControlBinding {
            key: Key::Keyboard(KeyCode::KeyZ),
            pad: None,
        };
        Preferences {
            volume: 0.5,
            movement_volume: 0.25,
            signal_volume: 0.75,
            mouse_sensitivity: 2.0,
            stick_sensitivity: 0.5,
            invert_look: true,
            field_of_view: Some(80.0),
            less_motion: true,
            first_person: true,
            first_person_in_cover: false,
            fills_window: true,
            opponents: false,
            ghost: false,
            tints: true,
            bindings: [("jump".into(), jump), ("forward".into(), forward)].into(),
            key_labels: [].into(),
        }
    }

    fn one_tab(title: &str) -> Box<Layout> {
        let tabs = vec![title.into()];
        Box::new(Layout::Tabs { tabs })
    }

    #[test]
    fn version_1_opens_whole_and_saves_again() {
        let expected = Settings {
            version: 1,
            shading: Some(Shading::Lit),
            grid: false,
            cutaway: true,
            split_view: false,
            plan_share: 0.42,
            snap: 0.5,
            snap_angle: 45.0,
            snap_to_surface: true,
            snap_to_vertices: false,
            recent: vec!["/levels/yard.level.toml".into()],
            asset_folders: vec!["/art".into()],
            start_screen: false,
            has_toured: false,
            overlays: Overlays {
                hidden: vec![parapet_survey::Overlay::WallRun],
                opacity: 0.75,
                colour_blind: true,
                grey_level: true,
                fade_height: 8.0,
                ..Overlays::default()
            },
            play: frozen_preferences(),
            layout: Some(Layout::Split {
                side_by_side: true,
                share: 0.25,
                first: one_tab("Outliner"),
                second: one_tab("Viewport"),
            }),
            layout_version: 0,
        };
        let settings = Settings::load(Path::new(FROZEN)).unwrap();
        assert_eq!(settings, expected);

        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/settings.toml");
        settings.save(&path).unwrap();
        assert_eq!(Settings::load(&path), Ok(settings));
    }

    #[test]
    fn settings_from_a_newer_release_are_refused() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, "version = 2").unwrap();
        let error = Settings::load(file.path()).unwrap_err();
        assert!(error.cause.contains("newer"));
    }
}
