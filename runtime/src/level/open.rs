//! Opening a file as a level.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::files::{Disk, Overlaid};
use super::{Files, Level, MAX_COORDINATE, Model, Object, ObjectId};
use crate::file::FileError;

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
    /// Opens a `.glb`, a `.gltf`, a Quake `.map` or a `.level.toml`, with all its lengths
    /// multiplied by `scale`.
    ///
    /// A glTF that was exported from Parapet gets its markers, entities, platforms and props back.
    pub fn open(path: impl AsRef<Path>, scale: f32) -> Result<Loaded, FileError> {
        Self::open_from(&Disk, path.as_ref(), scale)
    }

    /// The same, but some files are taken to hold these texts.
    #[doc(hidden)]
    pub fn open_with_texts(
        path: &Path,
        scale: f32,
        texts: &BTreeMap<PathBuf, String>,
    ) -> Result<Loaded, FileError> {
        Self::open_from(&Overlaid(texts), path, scale)
    }

    pub(crate) fn open_from(
        files: &dyn Files,
        path: &Path,
        scale: f32,
    ) -> Result<Loaded, FileError> {
        let name = path.display().to_string();
        let is_level_file = Self::is_level_file(path);
        let mut loaded = if is_level_file {
            Self::read_from(files, &name, &files.read_text(path)?)?
        } else {
            open_model(files, path, &name)?
        };
        let level = &mut loaded.level;
        level.check_triangle_count(&name)?;
        if scale != 1.0 {
            level.scale(scale);
            level.check_numbers(&name)?;
        }
        let ids: Vec<ObjectId> = level.objects.keys().copied().collect();
        for id in ids {
            let Err(mut error) = level.check_extent(id, &name) else {
                continue;
            };
            // A re-export in another unit must not lock the designer out of the level that could
            // mend it, so there the import only loses its geometry.
            let copy = level.objects.get(&id).and_then(Object::copy);
            if let Some(copy) = copy {
                let name = &level.objects[&copy].name;
                error.place = error.place.map(|node| format!("{node} in {name:?}"));
            }
            if is_level_file && level.unload_oversized_import(copy.unwrap_or(id)) {
                loaded.warnings.push(error);
            } else {
                return Err(error);
            }
        }
        Ok(loaded)
    }

    /// Whether [`Level::open`] reads a file as a level of Parapet's own, and not as a model.
    #[doc(hidden)]
    pub fn is_level_file(path: &Path) -> bool {
        path.extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
    }

    /// Empties an object that reaches out of bounds, if it is an import whose origin is in bounds.
    /// Returns whether it did.
    fn unload_oversized_import(&mut self, id: ObjectId) -> bool {
        if let Some(object) = self.objects.get_mut(&id)
            && let Some(import) = object.as_import()
            && object.placement.at.abs().max_element() <= MAX_COORDINATE
        {
            object.relink(import.path.clone(), Arc::default());
            let members = self.expand_copies(&[id]);
            // Taking cuts away can't pass a limit.
            let _ = self.rebuild_blocks_near(&members);
            return true;
        }
        false
    }
}

fn open_model(files: &dyn Files, path: &Path, name: &str) -> Result<Loaded, FileError> {
    let mut warnings = Vec::new();
    let model = Model::import_from(files, path, &mut warnings)?;
    let mut level = Level::default();
    let id = level.add(Object::import(path, Arc::new(model)));
    warnings.extend(level.unpack_notes(id, name));
    Ok(Loaded { level, warnings })
}
