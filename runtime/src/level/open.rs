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
        if scale != 1.0 {
            loaded.level.check_numbers(&name)?;
        }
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

    /// Refuses a level of `file` that lacks an import, and so has holes in it. `advice` says what to do.
    #[doc(hidden)]
    pub fn check_whole(&self, file: impl std::fmt::Display, advice: &str) -> Result<(), FileError> {
        let mut shown = self.objects.values().filter(|object| !object.hidden);
        let Some(import) = shown.find_map(Object::unread_import) else {
            return Ok(());
        };
        let cause = format!("it needs {}. {advice}", import.path.display());
        Err(FileError::new(file, cause))
    }

    /// Whether [`Level::open`] reads a file as a level of Parapet's own, and not as glTF.
    #[doc(hidden)]
    pub fn is_level_file(path: &Path) -> bool {
        path.extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
    }

    /// Refuses a level of `file` that would not open again once it is saved or exported.
    #[doc(hidden)]
    pub fn check_limits(&self, file: &str) -> Result<(), FileError> {
        self.check_size(file)?;
        self.check_numbers(file)?;
        let mut ids = self.objects.keys();
        ids.try_for_each(|id| self.check_extent(*id, file))
    }

    /// Refuses a level of `file` whose numbers a scale has taken past what a level file may hold.
    fn check_numbers(&self, file: &str) -> Result<(), FileError> {
        for object in self.objects.values() {
            let scale = object.placement.scale.abs().to_array();
            let way = object
                .motion
                .shuttle()
                .map_or(Vec3::ZERO, |shuttle| shuttle.by);
            let cause = if !scale.iter().all(|part| limits::SCALE.contains(part)) {
                let (least, most) = limits::SCALE.into_inner();
                format!("its scale would not be from {least} to {most}")
            } else if way.abs().max_element() > MAX_COORDINATE {
                format!("it would move by more than {} km", MAX_COORDINATE / 1000.0)
            } else {
                continue;
            };
            return Err(FileError::new(file, cause).at(format_args!("{:?}", object.name)));
        }
        Ok(())
    }

    /// Refuses a level of `file` that shows too many triangles in all.
    #[doc(hidden)]
    pub fn check_size(&self, file: &str) -> Result<(), FileError> {
        let mut triangles = 0;
        for object in self.objects.values() {
            triangles += object.triangle_count();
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
