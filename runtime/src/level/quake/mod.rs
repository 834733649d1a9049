//! The importer of Quake's `.map` files, standard and Valve 220. No file can make it panic.
//!
//! 1. [`parse`] turns the text into entities, with all their properties and their brushes' planes.
//! 2. [`outline`] sorts the entities into TrenchBroom's layers and groups.
//! 3. [`scene`] makes a node of each. [`contents`] says what each brush is for, [`solid`] finds its
//!    corners, and [`meshes`] gathers its triangles by texture.

mod contents;
mod entities;
mod meshes;
mod outline;
mod parse;
mod scanner;
mod scene;
mod solid;
#[cfg(test)]
mod tests;

use std::fmt::{self, Display};
use std::path::Path;

use glam::{DVec3, Vec3};

use super::{Files, Model};
use crate::file::{FileError, MAX_TEXT_BYTES, decode_text_lossy};

const UNITS_PER_METRE: f64 = 32.0;
/// A map gets at most this many warnings, and then one that counts the rest.
const MAX_WARNINGS: usize = 20;

pub(super) fn import(
    files: &dyn Files,
    path: &Path,
    warnings: &mut Vec<FileError>,
) -> Result<Model, FileError> {
    let bytes = files
        .read(path, MAX_TEXT_BYTES)
        .map_err(|cause| FileError::new(path.display(), cause))?;
    read(path, &bytes, warnings)
}

fn read(path: &Path, bytes: &[u8], warnings: &mut Vec<FileError>) -> Result<Model, FileError> {
    let _span = tracing::debug_span!("read map").entered();
    let file = path.display();
    // Maps have no one encoding, and Quake's own messages use the upper 128 bytes for gold letters.
    let text = decode_text_lossy(bytes).map_err(|cause| FileError::new(&file, cause))?;
    let entities = parse::entities(&text).map_err(|fault| fault.in_file(path))?;
    if entities.is_empty() {
        return Err(FileError::new(file, "the file has no entities"));
    }
    let outline = outline::of(&entities).map_err(|fault| fault.in_file(path))?;
    let mut faults = Vec::new();
    let model = scene::build(&outline, &mut faults);

    faults.sort_by_key(|fault| fault.place.line);
    let unlisted = faults.len().saturating_sub(MAX_WARNINGS);
    faults.truncate(MAX_WARNINGS);
    warnings.extend(faults.into_iter().map(|fault| fault.in_file(path)));
    if unlisted > 0 {
        let cause = format!("further warnings that are not listed: {unlisted}");
        warnings.push(FileError::new(file, cause));
    }
    Ok(model)
}

/// A point of a map, where Z is up, in metres with Y up. The map's north, +Y, becomes −Z.
fn to_metres(point: DVec3) -> Vec3 {
    let turned = DVec3::new(point.x, point.z, -point.y);
    // Adding zero turns -0 into 0, so that equal points have equal bits.
    (turned / UNITS_PER_METRE).as_vec3() + Vec3::ZERO
}

/// A place in a map. Entities and brushes count from 0, as in the comments that editors write.
#[derive(Debug, Clone, Copy)]
struct Place {
    line: usize,
    entity: Option<usize>,
    brush: Option<usize>,
}

impl Place {
    fn fault(self, cause: impl Display) -> Fault {
        Fault {
            place: self,
            cause: cause.to_string(),
        }
    }
}

impl Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "line {}", self.line)?;
        if let Some(entity) = self.entity {
            write!(out, ", entity {entity}")?;
        }
        if let Some(brush) = self.brush {
            write!(out, ", brush {brush}")?;
        }
        Ok(())
    }
}

/// Something that is wrong with a map.
#[derive(Debug)]
struct Fault {
    place: Place,
    cause: String,
}

impl Fault {
    fn in_file(self, path: &Path) -> FileError {
        FileError::new(path.display(), self.cause).at(self.place)
    }
}
