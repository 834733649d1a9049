//! A team's own character: a rigged glTF, and which of its clips shows what.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Profile;
use crate::file::table::Entry;
use crate::file::{FileError, lookup, name_from, resolved};

/// The `[figure]` of a profile. It changes only how the character is drawn.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Figure {
    /// A `.glb` or a `.gltf`, relative to the profile's file.
    pub file: String,
    /// Turns a model that doesn't face +Z, as glTF says it should, by this many degrees.
    pub yaw: f32,
    /// Multiplies the model's size. With `None` it is made as tall as the body.
    pub scale: Option<f32>,
    /// The names of clips. Those of the other roles are guessed.
    pub clips: BTreeMap<ClipRole, String>,
    /// That of the profile's file.
    folder: PathBuf,
}

/// Declares [`ClipRole`] from lines of `Variant: "name";`.
macro_rules! roles {
    ($(#[doc = $doc:literal] $variant:ident: $name:literal;)*) => {
        /// Something that a clip of a [`Figure`] shows.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum ClipRole {
            $(#[doc = $doc] $variant,)*
        }

        const ROLES: &[(&str, ClipRole)] = &[$(($name, ClipRole::$variant)),*];
    };
}

roles! {
    /// Standing still.
    Idle: "idle";
    /// The slowest gait.
    Walk: "walk";
    /// A faster one.
    Run: "run";
    /// The fastest.
    Sprint: "sprint";
    /// Crouching still.
    Crouch: "crouch";
    /// Moving while crouched.
    CrouchWalk: "crouch_walk";
    /// Going up in a jump. It plays once.
    Jump: "jump";
    /// In the air after that.
    Fall: "fall";
    /// Coming down. It plays once.
    Land: "land";
    /// Sliding.
    Slide: "slide";
    /// Dashing.
    Dash: "dash";
    /// Running along a wall.
    WallRun: "wall_run";
    /// Going up onto a ledge. It is stretched over the climb.
    Climb: "climb";
    /// Going over half cover. It is stretched over the vault or the hurdle.
    Vault: "vault";
    /// Hanging from a ledge.
    Hang: "hang";
    /// Climbing a ladder.
    Ladder: "ladder";
    /// On the grappling rope.
    Swing: "swing";
    /// On a zipline.
    Zipline: "zipline";
    /// Standing with the back to cover.
    Cover: "cover";
    /// Crouching with the back to cover.
    CoverCrouch: "cover_crouch";
    /// Aiming, in a peek.
    Aim: "aim";
}

impl ClipRole {
    /// Every role.
    pub fn all() -> impl Iterator<Item = Self> {
        ROLES.iter().map(|(_, role)| *role)
    }

    /// Its key under `[figure.clips]`.
    pub fn name(self) -> &'static str {
        ROLES[self as usize].0
    }
}

impl PartialEq for Figure {
    /// Two are equal if their files would say the same, wherever those are.
    fn eq(&self, other: &Self) -> bool {
        let Self {
            file,
            yaw,
            scale,
            clips,
            folder: _,
        } = self;
        *file == other.file && *yaw == other.yaw && *scale == other.scale && *clips == other.clips
    }
}

impl Profile {
    /// The same profile for a file at `path`, from which its figure still finds its model.
    #[doc(hidden)]
    #[must_use]
    pub fn moved_to(&self, path: &Path) -> Self {
        let mut moved = self.clone();
        if let Some(figure) = &mut moved.figure {
            let folder = resolved(path.parent().unwrap_or(path));
            let model = resolved(&figure.path());
            if resolved(&folder.join(&figure.file)) != model
                || Path::new(&figure.file).is_absolute()
            {
                let figure = Arc::make_mut(figure);
                figure.file = name_from(&folder, &model).unwrap_or(figure.file.clone());
                figure.folder = folder;
            }
        }
        moved
    }
}

impl Figure {
    /// What [`scale`](Self::scale) may be.
    #[doc(hidden)]
    pub const SCALES: RangeInclusive<f32> = 1e-4..=1e4;
    pub(super) const SECTION: &str = "figure";

    /// A figure with this model, whose clips are all guessed.
    pub fn new(file: impl Into<String>) -> Self {
        Self {
            file: file.into(),
            ..Self::default()
        }
    }

    /// Where its model is: on the disk for a profile that was read from there, and among a game's
    /// assets for one that was loaded as an asset.
    pub fn path(&self) -> PathBuf {
        self.folder.join(&self.file)
    }

    pub(super) fn read(section: Entry, profile_file: &Path) -> Result<Self, FileError> {
        let mut table = section.table()?;
        let yaw = table.read("yaw", Entry::number)?;
        let scale = table.read("scale", |scale| scale.number_in(&Self::SCALES, ""))?;
        let mut clips = BTreeMap::new();
        for clip in table.read("clips", Entry::entries)?.unwrap_or_default() {
            let role = lookup("posture", clip.key, ROLES).map_err(|cause| clip.error(cause))?;
            clips.insert(role, clip.text()?.to_owned());
        }
        let file = table.take_required("figure", "file")?;
        table.finish()?;
        let name = file.text()?.replace('\\', "/");
        let extension = Path::new(&name).extension().unwrap_or_default();
        if !extension.eq_ignore_ascii_case("glb") && !extension.eq_ignore_ascii_case("gltf") {
            return Err(file.expected("a .glb or a .gltf"));
        }
        Ok(Self {
            file: name,
            yaw: yaw.unwrap_or_default(),
            scale,
            clips,
            folder: profile_file.parent().unwrap_or(Path::new("")).into(),
        })
    }

    /// Its tables in a profile file.
    pub(super) fn to_toml(&self) -> String {
        let file = toml::Value::from(self.file.as_str());
        let mut text = format!("\n[{}]\nfile = {file}\n", Self::SECTION);
        if self.yaw != 0.0 {
            text += &format!("yaw = {:?}\n", self.yaw);
        }
        if let Some(scale) = self.scale {
            text += &format!("scale = {scale:?}\n");
        }
        if !self.clips.is_empty() {
            text += &format!("\n[{}.clips]\n", Self::SECTION);
        }
        for (role, clip) in &self.clips {
            text += &format!("{} = {}\n", role.name(), toml::Value::from(clip.as_str()));
        }
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = r#"
# Ours.
[Figure]
file = 'art\hero.GLB' # The second one.
yaw = 180

[Figure.clips]
crouch-walk = 'Sneak "low"'
"#;

    #[test]
    fn the_model_is_beside_the_profile_and_bears_on_no_fingerprint() {
        let profile = Profile::from_toml("team/a.toml", TEXT).unwrap();
        let figure = profile.figure.as_ref().unwrap();
        assert_eq!(figure.path(), Path::new("team/art/hero.GLB"));
        assert_eq!(figure.clips[&ClipRole::CrouchWalk], "Sneak \"low\"");
        assert_eq!(profile.fingerprint(), Profile::default().fingerprint());
    }

    #[test]
    fn a_figure_survives_saving_and_can_be_taken_out() {
        let mut profile = Profile::from_toml("", TEXT).unwrap();
        assert_eq!(Profile::from_toml("", &profile.to_toml()).unwrap(), profile);
        assert_eq!(profile.to_toml_over(TEXT), TEXT);

        profile.figure = None;
        let without = profile.to_toml_over(TEXT);
        assert_eq!(Profile::from_toml("", &without).unwrap(), profile);
    }

    #[test]
    fn a_profile_that_is_saved_elsewhere_still_finds_its_model() {
        let profile = Profile::from_toml("team/a.toml", TEXT).unwrap();
        let file_in = |path: &str| profile.moved_to(path.as_ref()).figure.unwrap().file.clone();
        assert_eq!(file_in("team/b.toml"), "art/hero.GLB");
        assert_eq!(file_in("team/tests/b.toml"), "../art/hero.GLB");
        assert_eq!(file_in("b.toml"), "team/art/hero.GLB");
    }

    #[test]
    fn mistakes_are_refused_at_their_line() {
        for (text, expected) in [
            ("[figure]\nyaw = 1", "this figure has no `file`"),
            ("[figure]\nfile = 'a.fbx'", "line 2: `file` must be a .glb"),
            (
                "[figure]\nfile = 'a.glb'\nclips.wlak = 'A'",
                "the nearest is `walk`",
            ),
            (
                "[figure]\nfile = 'a.glb'\nscale = 0",
                "line 3: `scale` must be",
            ),
            ("[figrue]", "the nearest is `figure`"),
        ] {
            let error = Profile::from_toml("a.toml", text).unwrap_err().to_string();
            assert!(error.contains(expected), "{error}");
        }
    }
}
