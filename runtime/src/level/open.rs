//! Opening a file as a level, and refusing what is past the limits.

use std::path::Path;
use std::sync::Arc;

use glam::Vec3;

use super::{
    Files, Kind, Level, MAX_COORDINATE, Object, ObjectId, PlacedNode, files, gltf, limits,
};
use crate::file::{FileError, MAX_TEXT_BYTES, decode_text};

/// A level fresh from a file.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Loaded {
    /// The level.
    pub level: Level,
    /// What was wrong with the file but did not stop it from opening.
    pub warnings: Vec<FileError>,
}

impl Level {
    /// Opens a `.glb`, a `.gltf` or a `.level.toml`, with all its lengths multiplied by `scale`.
    ///
    /// A glTF that was exported from Parapet gets its markers, platforms and props back.
    pub fn open(path: impl AsRef<Path>, scale: f32) -> Result<Loaded, FileError> {
        Self::open_from(&files::Disk, path.as_ref(), scale)
    }

    pub(crate) fn open_from(
        files: &dyn Files,
        path: &Path,
        scale: f32,
    ) -> Result<Loaded, FileError> {
        let name = path.display().to_string();
        let mut loaded = Loaded {
            level: Self::default(),
            warnings: Vec::new(),
        };
        if Self::is_level_file(path) {
            let text = files
                .read(path, MAX_TEXT_BYTES)
                .and_then(|bytes| decode_text(&bytes));
            loaded = Self::read_from(
                files,
                &name,
                &text.map_err(|cause| FileError::new(&name, cause))?,
            )?;
        } else {
            let id = loaded.level.add(Object::import(
                path,
                Arc::new(gltf::import(files, path, &mut loaded.warnings)?),
            ));
            loaded.warnings.extend(loaded.level.unpack_notes(id, &name));
        }
        loaded.level.check_size(&name)?;
        loaded.level.scale(scale);
        let ids: Vec<ObjectId> = loaded.level.objects.keys().copied().collect();
        for (id, error) in ids
            .into_iter()
            .filter_map(|id| Some((id, loaded.level.check_extent(id, &name).err()?)))
            .collect::<Vec<_>>()
        {
            let object = loaded.level.objects.get_mut(&id).filter(|it| {
                Self::is_level_file(path) && it.placement.at.abs().max_element() <= MAX_COORDINATE
            });
            // A re-export in another unit must not lock the designer out of the level that could mend it.
            let Some((Kind::Import(import), object)) =
                object.map(|object| (object.kind.clone(), object))
            else {
                return Err(error);
            };
            object.relink(import.path, Arc::default());
            loaded.warnings.push(error);
        }
        Ok(loaded)
    }

    /// Whether [`Level::open`] reads a file as a level of Parapet's own, and not as glTF.
    #[doc(hidden)]
    pub fn is_level_file(path: &Path) -> bool {
        path.extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
    }

    /// Refuses a level of `file` that shows too many triangles in all.
    fn check_size(&self, file: &str) -> Result<(), FileError> {
        let mut triangles = 0;
        for (id, object) in &self.objects {
            triangles += self
                .placed_nodes_of(*id)
                .iter()
                .flat_map(PlacedNode::primitives)
                .map(|part| part.triangles.len())
                .sum::<usize>();
            if triangles > limits::TRIANGLES {
                let cause = format!(
                    "with it the level passes the limit of {} triangles",
                    limits::TRIANGLES
                );
                return Err(FileError::new(file, cause).at(format_args!("{:?}", object.name)));
            }
        }
        Ok(())
    }

    /// Refuses an object of `file` that lies out of bounds.
    fn check_extent(&self, id: ObjectId, file: &str) -> Result<(), FileError> {
        let is_outside = |point: Vec3| !point.abs().cmple(Vec3::splat(MAX_COORDINATE)).all();
        let strays = |placed: &PlacedNode| {
            let vertices = placed.primitives().iter().flat_map(|part| &part.positions);
            vertices
                .chain(placed.node.is_start.then_some(&Vec3::ZERO))
                .any(|point| is_outside(placed.transform.transform_point3(*point)))
        };
        let whole = self
            .objects
            .get(&id)
            .filter(|object| is_outside(object.placement.at))
            .map(|object| object.name.as_str());
        let Some(name) = self
            .placed_nodes_of(id)
            .into_iter()
            .find(strays)
            .map(|placed| placed.name())
            .or(whole)
        else {
            return Ok(());
        };
        let cause = format!(
            "it reaches more than {} km from the origin; if the file is not in metres, give a scale",
            MAX_COORDINATE / 1000.0
        );
        Err(FileError::new(file, cause).at(format_args!("node {name:?}")))
    }
}
