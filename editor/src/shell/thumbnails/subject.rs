//! What can have a thumbnail, and how each kind is pictured.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use bevy::math::UVec2;
use image::RgbaImage;
use parapet_runtime::level::{Level, NamedProfile, Object, Paint, PaintSource};
use parapet_runtime::profile::Profile;
use parapet_runtime::world::World;
use parapet_survey::{ProgressMonitor, Survey};

use super::cache;
use crate::levels;
use crate::viewport::ThumbnailScene;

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

    /// `None` if it can't be read, or the work was stopped.
    pub(super) fn picture(&self, monitor: &ProgressMonitor) -> Option<RgbaImage> {
        match self {
            Self::Material(source) => swatch(source),
            Self::Model(path) | Self::Level(path) => {
                cache::read(self).or_else(|| self.picture_of_file(path, monitor))
            }
            Self::BuiltIn(name) => {
                let built_in = levels::ALL.into_iter().find(|level| level.name == *name)?;
                self.render(&built_in.level(&Profile::default(), 1.0).ok()?, monitor)
            }
        }
    }

    fn picture_of_file(&self, path: &Path, monitor: &ProgressMonitor) -> Option<RgbaImage> {
        let level = Level::open(path, 1.0).ok()?.level;
        let picture = self.render(&level, monitor)?;
        let imports = level.objects.values().filter_map(Object::as_import);
        let mut files = BTreeSet::from([path]);
        files.extend(imports.map(|import| import.path.as_path()));
        files.extend(level.named_profile().and_then(NamedProfile::file));
        // A picture that can't be kept is only made again.
        let _ = cache::write(self, &picture, &files);
        Some(picture)
    }

    fn render(&self, level: &Level, monitor: &ProgressMonitor) -> Option<RgbaImage> {
        let profile = level.profile().unwrap_or_default();
        let world = World::new(level, &profile);
        let is_tinted = !matches!(self, Self::Model(_));
        let survey = is_tinted.then(|| Survey::monitored(&world, &profile, monitor));
        if monitor.is_stopped() {
            return None;
        }
        let scene = ThumbnailScene {
            level,
            world: &world,
            survey: survey.as_ref(),
        };
        Some(scene.render(if is_tinted { WIDE } else { SQUARE }))
    }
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
