//! What can have a thumbnail, and how each kind is pictured.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use bevy::math::UVec2;
use image::{ImageFormat, RgbaImage};
use parapet_runtime::level::{Level, Paint, PaintSource};
use parapet_runtime::profile::Profile;
use parapet_runtime::world::World;
use parapet_survey::Survey;

use crate::viewport::Sitter;
use crate::{disk, levels};

/// Sizes are in pixels. Each stays sharp on a display with two pixels to the point.
const SQUARE: UVec2 = UVec2::splat(128);
const WIDE: UVec2 = UVec2::new(400, 210);

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Subject {
    Material(PaintSource),
    /// A model or a prefab, in its own colours.
    Model(PathBuf),
    /// A level file with its tints.
    Level(PathBuf),
    /// A built-in level with its tints, by its name.
    BuiltIn(&'static str),
}

impl Subject {
    /// Whether its picture can change while the editor runs.
    pub(super) fn is_file(&self) -> bool {
        !matches!(
            self,
            Self::BuiltIn(_) | Self::Material(PaintSource::BuiltIn(_))
        )
    }

    /// `None` if it can't be read.
    pub(super) fn picture(&self) -> Option<RgbaImage> {
        let open = |path: &Path| Some(Level::open(path, 1.0).ok()?.level);
        match self {
            Self::Material(source) => swatch(source),
            Self::Model(path) => self.cached(path, || Some(portrait(&open(path)?, false))),
            Self::Level(path) => self.cached(path, || Some(portrait(&open(path)?, true))),
            Self::BuiltIn(name) => {
                let built_in = levels::ALL.into_iter().find(|level| level.name == *name)?;
                let level = built_in.level(&Profile::default(), 1.0).ok()?;
                Some(portrait(&level, true))
            }
        }
    }

    /// A large file takes seconds to read, so its picture is kept on disk until the file changes.
    fn cached(&self, file: &Path, make: impl FnOnce() -> Option<RgbaImage>) -> Option<RgbaImage> {
        let Some(path) = self.cache_path() else {
            return make();
        };
        let modified = |path: &Path| path.metadata().and_then(|it| it.modified()).ok();
        if modified(&path) > Some(modified(file)?)
            && let Ok(kept) = image::open(&path)
        {
            return Some(kept.into_rgba8());
        }
        let picture = make()?;
        // A picture that can't be kept is only made again.
        let _ = keep(&picture, &path);
        Some(picture)
    }

    fn cache_path(&self) -> Option<PathBuf> {
        let mut hasher = DefaultHasher::new();
        self.hash(&mut hasher);
        let folder = dirs::cache_dir()?.join("parapet").join("thumbnails");
        Some(folder.join(format!("{:016x}.png", hasher.finish())))
    }
}

fn keep(picture: &RgbaImage, path: &Path) -> Option<()> {
    let mut encoded = Cursor::new(Vec::new());
    picture.write_to(&mut encoded, ImageFormat::Png).ok()?;
    std::fs::create_dir_all(path.parent()?).ok()?;
    disk::replace(path, |draft| draft.write_all(encoded.get_ref())).ok()
}

fn portrait(level: &Level, is_tinted: bool) -> RgbaImage {
    let profile = Profile::default();
    let world = World::new(level, &profile);
    let survey = is_tinted.then(|| Survey::new(&world, &profile));
    let sitter = Sitter {
        level,
        world: &world,
        survey: survey.as_ref(),
    };
    sitter.portrait(if is_tinted { WIDE } else { SQUARE })
}

/// The square in the middle of a material's picture, scaled down.
fn swatch(source: &PaintSource) -> Option<RgbaImage> {
    let (paint, share) = match source {
        // Only part of a repeat, so that single bricks can be made out.
        PaintSource::BuiltIn(name) => (Paint::built_in(name)?, 0.6),
        PaintSource::File(path) => (Paint::open(path).ok()?, 1.0),
        _ => return None,
    };
    let texture = paint.material().color_texture.as_ref()?;
    let whole = image::load_from_memory(&texture.image.bytes).ok()?;
    let side = (whole.width().min(whole.height()) as f32 * share) as u32;
    let left = (whole.width() - side) / 2;
    let top = (whole.height() - side) / 2;
    let square = whole.crop_imm(left, top, side, side).into_rgba8();
    Some(image::imageops::thumbnail(&square, SQUARE.x, SQUARE.y))
}
