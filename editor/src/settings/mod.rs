//! What the editor remembers from one run to the next.

pub(crate) mod preferences;
mod store;

use std::path::{Path, PathBuf};

use bevy::prelude::Resource;
use parapet_runtime::{FileError, read_text};
pub(crate) use preferences::{Bound, Control, Key, Preferences};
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

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Shading {
    /// Physically based, with shadows
    Lit,
    /// Colours and textures under a simple light; quick without a graphics card
    #[default]
    Solid,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Overlay {
    Cover,
    WallRun,
    Ledge,
    Grapple,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Overlays {
    pub hidden: Vec<Overlay>,
    /// From 0 to 1.
    pub opacity: f32,
    pub colour_blind: bool,
    /// Whether the level loses its own colours while any tint is shown, so that they can't be mistaken for tints.
    pub grey_level: bool,
    /// Wall-run and ledge tints fade from this many metres above the floor.
    pub fade_height: f32,
    /// What the floors are shaded for. It is not kept, so that the editor always opens on the tints.
    #[serde(skip)]
    pub floors: Option<Floors>,
    /// Whether tints in sealed or unreached space are hidden, and left out of totals and exports. Not kept either.
    #[serde(skip)]
    pub only_reached: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Floors {
    /// What is reached from the start, what is not, and traps
    Reach,
    /// What the threats see, in place of the tints
    Exposure,
}

/// How the panels are docked.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum Layout {
    Tabs { tabs: Vec<String> },
    Split { side_by_side: bool, share: f32, first: Box<Layout>, second: Box<Layout> },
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

impl Default for Overlays {
    fn default() -> Self {
        Self {
            hidden: Vec::new(),
            opacity: 0.62,
            colour_blind: false,
            grey_level: false,
            fade_height: 5.0,
            floors: None,
            only_reached: false,
        }
    }
}

impl Overlay {
    pub const ALL: [Self; 4] = [Self::Cover, Self::WallRun, Self::Ledge, Self::Grapple];
}

impl Overlays {
    pub fn shows(&self, overlay: Overlay) -> bool {
        !self.hidden.contains(&overlay)
    }

    pub fn shows_any(&self) -> bool {
        Overlay::ALL.into_iter().any(|overlay| self.shows(overlay))
    }

    pub fn toggle(&mut self, overlay: Overlay) {
        self.hidden = Overlay::ALL.into_iter().filter(|other| self.shows(*other) == (*other == overlay)).collect();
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
        let settings: Self =
            toml::from_str(&text).map_err(|error| FileError::from_toml(&path.display().to_string(), &text, &error))?;
        let Overlays { opacity, fade_height, .. } = settings.overlays;
        match settings.version {
            version if version > VERSION => {
                Err(FileError::new(path.display(), format!("version {version} is from a newer Parapet")))
            }
            _ if ![opacity, fade_height, settings.snap, settings.snap_angle]
                .iter()
                .all(|number| number.is_finite() && *number >= 0.0) =>
            {
                Err(FileError::new(
                    path.display(),
                    "`opacity`, `fade_height`, `snap` and `snap_angle` must be numbers from 0",
                ))
            }
            _ => settings.play.fault().map_or(Ok(settings), |fault| Err(FileError::new(path.display(), fault))),
        }
    }

    /// Puts a file first among the recent ones. TOML can't hold a path that is not Unicode.
    pub fn remember(&mut self, file: &Path) {
        self.recent.retain(|other| other != file);
        self.recent.splice(0..0, file.to_str().map(PathBuf::from));
        self.recent.truncate(RECENT);
    }

    pub fn save(&self, path: &Path) -> Result<(), FileError> {
        write_whole(path, &toml::to_string(self).map_err(|error| FileError::new(path.display(), error))?)
    }
}

#[cfg(test)]
mod tests {
    use bevy::prelude::{GamepadButton, KeyCode, MouseButton};

    use super::*;

    #[test]
    fn version_1_opens_whole_and_saves_again() {
        let settings =
            Settings::load(Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/frozen/settings-1.toml"))).unwrap();
        let tabs = |name: &str| Box::new(Layout::Tabs { tabs: vec![name.into()] });
        let layout =
            Layout::Split { side_by_side: true, share: 0.25, first: tabs("Outliner"), second: tabs("Viewport") };
        let overlays = Overlays {
            hidden: vec![Overlay::WallRun],
            opacity: 0.75,
            colour_blind: true,
            grey_level: true,
            fade_height: 8.0,
            ..Overlays::default()
        };
        let jump = Bound { key: Key::Mouse(MouseButton::Middle), pad: Some(GamepadButton::DPadLeft) };
        let forward = Bound { key: Key::Keyboard(KeyCode::KeyZ), pad: None };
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
        assert!(Settings::load(file.path()).unwrap_err().cause.contains("newer"));
    }
}
