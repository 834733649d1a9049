//! A material that is projected onto blocks from the world's axes.

use std::fmt::{self, Display, Formatter};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3};

use super::prototypes;
use crate::file::{FileError, resolved, same_name};
use crate::level::files::Disk;
use crate::level::{EncodedImage, Files, Material, Object, limits};

/// A wall that runs at just 45° is as near to one axis as to the other. Weighing the axes a little
/// unequally keeps rounding from giving its triangles different ones.
const AXIS_WEIGHTS: Vec3 = Vec3::new(1.0, 1.02, 1.01);

/// The material of a block or of one of its faces. Clones share its picture.
///
/// ```
/// use parapet_runtime::glam::Vec3;
/// use parapet_runtime::level::{Block, Object, Paint, Shape};
///
/// let mut wall = Object::block("Wall", Block::new(Shape::Box, Vec3::new(4.0, 3.0, 0.3)));
/// wall.set_paint(None, Paint::built_in("brick"));
/// wall.set_paint(Some("top"), Paint::built_in("stone").map(|stone| stone.with_size(1.0)));
/// ```
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Paint {
    /// Where its picture comes from.
    pub source: PaintSource,
    /// The metres that one repeat covers across. Its height follows from the picture's proportions.
    pub size: f32,
    /// The picture's width over its height.
    aspect: f32,
    pub(in crate::level) material: Arc<Material>,
}

/// Where the picture of a [`Paint`] comes from.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PaintSource {
    /// One of the prototype materials, by name.
    BuiltIn(&'static str),
    /// An image file, as an absolute path.
    File(PathBuf),
}

/// The name of a built-in material, or that of a file without its folder.
impl Display for PaintSource {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        match self {
            Self::BuiltIn(name) => name.fmt(formatter),
            Self::File(path) => path
                .file_name()
                .unwrap_or_default()
                .display()
                .fmt(formatter),
        }
    }
}

impl Paint {
    /// Its [`size`](Self::size) unless another is given, in metres.
    pub const DEFAULT_SIZE: f32 = 2.0;

    /// The names of the prototype materials.
    pub fn built_in_names() -> impl Iterator<Item = &'static str> {
        prototypes::ALL.iter().map(|prototype| prototype.name)
    }

    /// The prototype material of this name, if there is one.
    pub fn built_in(name: &str) -> Option<Self> {
        let mut all = prototypes::ALL.iter();
        let prototype = all.find(|prototype| same_name(prototype.name, name))?;
        let source = PaintSource::BuiltIn(prototype.name);
        Some(Self::square(source, prototype.material().clone()))
    }

    /// Reads a PNG, JPEG or WebP file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, FileError> {
        Self::open_from(&Disk, path.as_ref())
    }

    pub(in crate::level) fn open_from(files: &dyn Files, path: &Path) -> Result<Self, FileError> {
        let fail = |cause: &str| FileError::new(path.display(), cause);
        let bytes = files.read(path, limits::PICTURE_BYTES);
        let file_name = path.file_name().unwrap_or_default();
        let image = EncodedImage {
            name: file_name.to_string_lossy().into(),
            bytes: bytes.map_err(|cause| fail(&cause))?,
        };
        let pixels = image.size().map_err(fail)?.as_vec2();
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        Ok(Self {
            source: PaintSource::File(resolved(path)),
            size: Self::DEFAULT_SIZE,
            aspect: pixels.x / pixels.y,
            material: Arc::new(Material::paint(&name, image)),
        })
    }

    /// Stands in for a file that can't be read.
    pub(in crate::level) fn missing(path: &Path) -> Self {
        let source = PaintSource::File(resolved(path));
        Self::square(source, prototypes::STAND_IN.material().clone())
    }

    fn square(source: PaintSource, material: Arc<Material>) -> Self {
        Self {
            source,
            size: Self::DEFAULT_SIZE,
            aspect: 1.0,
            material,
        }
    }

    /// The same with a repeat of this many metres, or of the nearest that a level file may hold.
    #[must_use]
    pub fn with_size(self, size: f32) -> Self {
        let (least, most) = limits::MATERIAL_SIZE.into_inner();
        let size = if size >= least { size.min(most) } else { least };
        Self { size, ..self }
    }

    /// How it looks.
    pub fn material(&self) -> &Arc<Material> {
        &self.material
    }

    /// Its picture's width over its height.
    pub fn aspect(&self) -> f32 {
        self.aspect
    }

    /// Its picture's file, unless it is built in.
    pub fn file(&self) -> Option<&Path> {
        match &self.source {
            PaintSource::BuiltIn(_) => None,
            PaintSource::File(path) => Some(path),
        }
    }

    /// Whether its file could not be read, so that it shows a stand-in.
    pub fn is_missing(&self) -> bool {
        prototypes::STAND_IN.is(&self.material)
    }

    /// Takes the picture of a paint with the same source. Returns whether the source is the same.
    #[doc(hidden)]
    pub fn reload(&mut self, fresh: &Self) -> bool {
        let is_same = self.source == fresh.source;
        if is_same {
            *self = fresh.clone().with_size(self.size);
        }
        is_same
    }

    /// The metres that one repeat covers across and down.
    pub(super) fn repeat(&self) -> Vec2 {
        Vec2::new(self.size, self.size / self.aspect)
    }
}

impl PartialEq for Paint {
    fn eq(&self, other: &Self) -> bool {
        self.source == other.source && self.size == other.size
    }
}

impl Object {
    /// The paints of a block and of its faces, or the picture of a sketch.
    #[doc(hidden)]
    pub fn paints(&self) -> impl Iterator<Item = &Paint> {
        self.paints.values()
    }

    /// Gives its uses of a file that file's new picture, and returns whether it has any. Its model
    /// follows when the level's blocks are rebuilt.
    #[doc(hidden)]
    pub fn reload_paint(&mut self, fresh: &Paint) -> bool {
        let mut is_used = false;
        for paint in self.paints.values_mut() {
            is_used |= paint.reload(fresh);
        }
        is_used
    }
}

/// The texture coordinates of a triangle that `to_world` places, where one repeat covers `repeat`
/// metres. The picture is upright on walls, and is never mirrored.
pub(in crate::level) fn project(
    triangle: [Vec3; 3],
    to_world: Affine3A,
    repeat: Vec2,
) -> [Vec2; 3] {
    // From the block's own space, where a small triangle far from the origin keeps its shape.
    let [a, b, c] = triangle;
    let [along, across] = [b - a, c - a].map(|edge| to_world.transform_vector3(edge));
    let normal = along.cross(across) * to_world.matrix3.determinant().signum();
    let axis = (normal.abs() * AXIS_WEIGHTS).max_position();
    let sign = normal[axis].signum();
    triangle.map(|corner| {
        let point = to_world.transform_point3(corner);
        let metres = match axis {
            0 => Vec2::new(-sign * point.z, -point.y),
            1 => Vec2::new(point.x, sign * point.z),
            _ => Vec2::new(sign * point.x, -point.y),
        };
        metres / repeat
    })
}
