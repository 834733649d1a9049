//! How a mode is presented: its name, label, colour and sounds.

use std::borrow::Cow;

/// How a mode is named, coloured and heard.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct ModeInfo {
    /// Its name in output and in events, such as `wall_run`.
    pub name: &'static str,
    /// `None` for a game's own mode, whose label is made from its name.
    label: Option<&'static str>,
    /// Its colour in a HUD or on a trail, as sRGB.
    pub color: [u8; 3],
    /// What is heard as it begins.
    pub start_sound: Option<ModeSound>,
    /// What is heard at each footfall.
    pub step_sound: Option<ModeSound>,
}

/// A kind of sound that a mode makes. What it sounds like is up to whoever plays it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ModeSound {
    /// A foot on the floor.
    Step,
    /// A foot on a wall.
    WallStep,
    /// A scrape along the ground.
    Slide,
    /// A rush of air.
    Dash,
    /// A thrown hook.
    Grapple,
    /// Clothes against a surface.
    Brush,
}

impl ModeInfo {
    /// A game's own mode, when it is not known which.
    pub(super) const UNKNOWN: Self = Self::custom("custom", [205, 205, 205]);

    pub(super) const fn new(name: &'static str, label: &'static str, color: [u8; 3]) -> Self {
        Self {
            label: Some(label),
            ..Self::custom(name, color)
        }
    }

    pub(super) const fn custom(name: &'static str, color: [u8; 3]) -> Self {
        Self {
            name,
            label: None,
            color,
            start_sound: None,
            step_sound: None,
        }
    }

    pub(super) const fn starting(self, sound: ModeSound) -> Self {
        Self {
            start_sound: Some(sound),
            ..self
        }
    }

    pub(super) const fn stepping(self, sound: ModeSound) -> Self {
        Self {
            step_sound: Some(sound),
            ..self
        }
    }

    /// Its name for people to read.
    pub fn label(&self) -> Cow<'static, str> {
        if let Some(label) = self.label {
            return label.into();
        }
        let mut label = self.name.replace(['_', '-'], " ");
        if let Some(first) = label.get_mut(..1) {
            first.make_ascii_uppercase();
        }
        label.into()
    }
}
