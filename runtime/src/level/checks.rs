//! Refusing a level that is past the limits, or incomplete.

use std::fmt::Display;

use glam::Vec3;

use super::{Level, MAX_COORDINATE, Object, ObjectId, Paint, PlacedNode, limits};
use crate::file::FileError;

const MAX_KILOMETRES: f32 = MAX_COORDINATE / 1000.0;

impl Level {
    /// Refuses a level of `file` that lacks an import, and so has holes in it. `advice` says what
    /// to do.
    #[doc(hidden)]
    pub fn check_imports_present(&self, file: impl Display, advice: &str) -> Result<(), FileError> {
        let mut shown = self.objects.values().filter(|object| !object.hidden);
        let Some(import) = shown.find_map(Object::unread_import) else {
            return Ok(());
        };
        let cause = format!("it needs {}. {advice}", import.path.display());
        Err(FileError::new(file, cause))
    }

    /// Refuses a level of `file` with a block whose picture could not be read.
    #[doc(hidden)]
    pub fn check_paints_present(&self, file: impl Display) -> Result<(), FileError> {
        let shown = self.objects.values().filter(|object| !object.hidden);
        for block in shown.filter(|object| !object.is_sketch()) {
            let missing = block.paints().find(|paint| paint.is_missing());
            if let Some(path) = missing.and_then(Paint::file) {
                let cause = format!(
                    "{:?} needs {}. Put that picture back, or paint the block with another",
                    block.name,
                    path.display()
                );
                return Err(FileError::new(file, cause));
            }
        }
        Ok(())
    }

    /// Refuses a level of `file` that would not open again once it is saved or exported.
    #[doc(hidden)]
    pub fn check_limits(&self, file: &str) -> Result<(), FileError> {
        self.check_prefab_limits(file)?;
        self.check_triangle_count(file)?;
        self.check_numbers(file)?;
        self.check_overlaps().map_err(|error| error.in_file(file))?;
        for id in self.objects.keys() {
            self.check_extent(*id, file)?;
        }
        Ok(())
    }

    /// Refuses a level of `file` that shows too many triangles in all.
    #[doc(hidden)]
    pub fn check_triangle_count(&self, file: &str) -> Result<(), FileError> {
        let limit = limits::TRIANGLES;
        let mut triangles = 0;
        for object in self.objects.values() {
            triangles += object.triangle_count();
            if triangles > limit {
                let cause = format!("with it the level passes the limit of {limit} triangles");
                return Err(object_error(file, object, cause));
            }
        }
        Ok(())
    }

    /// Refuses a level of `file` whose numbers a scale has taken past what a level file may hold.
    pub(super) fn check_numbers(&self, file: &str) -> Result<(), FileError> {
        for object in self.objects.values() {
            let scale = object.placement.scale.abs().to_array();
            if !scale.iter().all(|part| limits::SCALE.contains(part)) {
                let (least, most) = limits::SCALE.into_inner();
                let cause = format!("its scale would not be from {least} to {most}");
                return Err(object_error(file, object, cause));
            }
            if let Some(shuttle) = object.motion.shuttle()
                && shuttle.by.abs().max_element() > MAX_COORDINATE
            {
                let cause = format!("it would move by more than {MAX_KILOMETRES} km");
                return Err(object_error(file, object, cause));
            }
        }
        Ok(())
    }

    /// Refuses an object of `file` that lies out of bounds.
    pub(super) fn check_extent(&self, id: ObjectId, file: &str) -> Result<(), FileError> {
        let nodes = self.placed_nodes_of(id);
        let name = if let Some(placed) = nodes.iter().find(|placed| reaches_out_of_bounds(placed)) {
            placed.name()
        } else if let Some(object) = self.objects.get(&id)
            && !is_in_bounds(object.placement.at)
        {
            &object.name
        } else {
            return Ok(());
        };
        let cause = format!(
            "it reaches more than {MAX_KILOMETRES} km from the origin; \
             if the file is not in metres, give a scale"
        );
        Err(FileError::new(file, cause).at(format_args!("node {name:?}")))
    }
}

fn object_error(file: &str, object: &Object, cause: String) -> FileError {
    FileError::new(file, cause).at(format_args!("{:?}", object.name))
}

/// A point that is not a number is out of bounds.
fn is_in_bounds(point: Vec3) -> bool {
    point.abs().cmple(Vec3::splat(MAX_COORDINATE)).all()
}

fn reaches_out_of_bounds(placed: &PlacedNode) -> bool {
    let is_outside = |point: &Vec3| !is_in_bounds(placed.transform.transform_point3(*point));
    let mut vertices = placed.primitives().iter().flat_map(|part| &part.positions);
    vertices.any(is_outside) || (placed.node.is_start && is_outside(&Vec3::ZERO))
}
