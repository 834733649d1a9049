//! The keys that name pictures: a block's materials, and a sketch's file.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use glam::{Vec2, Vec3};

use super::objects::Geometry;
use super::remarks::Remarks;
use crate::file::table::{Entry, Table};
use crate::file::{BACKSLASH_ADVICE, FileError, name_from, resolved, same_name, unknown_name};
use crate::level::{Files, Marker, Object, Paint, PaintSource, limits, sketch};

pub(super) const MATERIAL: &str = "material";
pub(super) const MATERIAL_SIZE: &str = "material_size";

/// Reads the pictures of one level file.
pub(super) struct PaintReader<'a> {
    files: &'a dyn Files,
    folder: &'a Path,
    geometry: Geometry,
    /// By the name in the level file, which saves looking for the file again.
    by_name: HashMap<String, Paint>,
    /// Each file is read once, however it is spelled.
    by_path: HashMap<PathBuf, Paint>,
    /// About pictures that can't be read.
    pub warnings: Vec<FileError>,
}

/// What the table of a block or of a face says about its material.
#[derive(Clone, Copy)]
pub(super) struct PaintKeys<'a> {
    material: Option<Entry<'a>>,
    size: Option<Entry<'a>>,
}

impl<'a> PaintKeys<'a> {
    pub fn take(table: &mut Table<'a>) -> Self {
        Self {
            material: table.take(MATERIAL),
            size: table.take(MATERIAL_SIZE),
        }
    }

    fn size_or(self, inherited: f32) -> Result<f32, FileError> {
        match self.size {
            Some(size) => size.number_in(&limits::MATERIAL_SIZE, "m"),
            None => Ok(inherited),
        }
    }
}

impl<'a> PaintReader<'a> {
    /// `folder` is what the files are relative to.
    pub fn new(files: &'a dyn Files, folder: &'a Path, geometry: Geometry) -> Self {
        Self {
            files,
            folder,
            geometry,
            by_name: HashMap::new(),
            by_path: HashMap::new(),
            warnings: Vec::new(),
        }
    }

    /// Gives a block its paints, without building its model. A face inherits what it leaves out.
    pub fn block(
        &mut self,
        object: &mut Object,
        own: PaintKeys,
        faces: &[(&'static str, PaintKeys)],
        remarks: &mut Remarks,
    ) -> Result<(), FileError> {
        let own_size = own.size_or(Paint::DEFAULT_SIZE)?;
        let whole = ("", own);
        for &(face, keys) in [whole].iter().chain(faces) {
            let size = keys.size_or(own_size)?;
            if let Some(material) = keys.material.or(keys.size.and(own.material)) {
                let paint = self.material(material, &object.name)?;
                object.paints.insert(face, paint.with_size(size));
            }
        }
        for &(face, keys) in [whole].iter().chain(faces) {
            let is_inherited = face.is_empty() && !object.paints.is_empty();
            let is_used = is_inherited || object.paints.contains_key(face);
            if let Some(size) = keys.size.filter(|_| !is_used) {
                let name = &object.name;
                let cause = format_args!("{name:?} has a `{MATERIAL_SIZE}` with no `{MATERIAL}`");
                remarks.add(size, cause);
            }
        }
        Ok(())
    }

    /// Makes an object the sketch that a table describes. `size` is the size if the table has none.
    pub fn sketch(
        &mut self,
        object: &mut Object,
        table: &mut Table,
        size: Vec2,
    ) -> Result<(), FileError> {
        let given = table.take("size");
        // Unless both sides are given, the size depends on the picture.
        let geometry = if given.is_some_and(Entry::is_list) {
            self.geometry
        } else {
            Geometry::Load
        };
        let picture = table.read("file", |file| self.file(file, &object.name, geometry))?;
        let size = match given {
            Some(sides) if sides.is_list() => sketch_sides(sides)?,
            Some(width) => sketch::size_of(picture.as_ref(), width.number_in(&limits::SIZE, "m")?),
            None => sketch::size_of(picture.as_ref(), size.x),
        };
        object.set_marker(Marker::Image { size });
        if let Some(picture) = picture {
            object.set_sketch_picture(picture);
        }
        Ok(())
    }

    fn material(&mut self, entry: Entry, user: &str) -> Result<Paint, FileError> {
        let name = entry.text()?;
        if let Some(paint) = self.by_name.get(name) {
            return Ok(paint.clone());
        }
        let paint = match Paint::built_in(name) {
            Some(paint) => paint,
            None => self.file(entry, user, self.geometry)?,
        };
        self.by_name.insert(name.into(), paint.clone());
        Ok(paint)
    }

    /// A file that can't be read is a warning and a stand-in, so that its name is kept for when it
    /// can. `user` is the name of the object.
    fn file(&mut self, entry: Entry, user: &str, geometry: Geometry) -> Result<Paint, FileError> {
        let relative = entry.text()?.replace('\\', "/");
        if Path::new(&relative).file_name().is_none() {
            let key = entry.key;
            return Err(entry.error(format_args!("the `{key}` of {user:?} names no picture")));
        }
        let path = self.files.locate(self.folder, &relative);
        if geometry == Geometry::Skip {
            return Ok(Paint::missing(&path));
        }
        let key = resolved(&path);
        if let Some(paint) = self.by_path.get(&key) {
            return Ok(paint.clone());
        }
        let paint = Paint::open_from(self.files, &path).unwrap_or_else(|error| {
            let cause = why_unread(entry, &relative, &error);
            let warning = format_args!("{user:?} shows a stand-in: {cause}");
            self.warnings.push(entry.error(warning));
            Paint::missing(&path)
        });
        self.by_path.insert(key, paint.clone());
        Ok(paint)
    }
}

fn why_unread(entry: Entry, name: &str, error: &FileError) -> String {
    // The `\t` of "art\tiles.png" has become a tab by now.
    if name.contains(char::is_control) {
        format!("{error}; {BACKSLASH_ADVICE}")
    } else if same_name(entry.key, MATERIAL) && !name.contains(['.', '/']) {
        unknown_name("built-in material", name, Paint::built_in_names())
    } else {
        error.to_string()
    }
}

/// A width and a depth. Of three numbers, as other markers have, the height counts only if the depth
/// is 0.
fn sketch_sides(entry: Entry) -> Result<Vec2, FileError> {
    if entry.items()?.len() != 3 {
        return entry.numbers(&limits::SIZE, "m").map(Vec2::from);
    }
    let (least, most) = limits::SIZE.into_inner();
    let Vec3 { x, y, z } = entry.vector(&(0.0..=most))?;
    let sides = Vec2::new(x, if z > 0.0 { z } else { y });
    if sides.min_element() < least {
        return Err(entry.error(format_args!("an image's sides must be at least {least} m")));
    }
    Ok(sides)
}

/// How a level file in `folder` names a picture, or why it can't.
pub(super) fn name_of(paint: &Paint, folder: &Path) -> Result<String, &'static str> {
    let path = match &paint.source {
        PaintSource::BuiltIn(name) => return Ok((*name).into()),
        PaintSource::File(path) => path,
    };
    let name = name_from(folder, path).ok_or("has a picture whose path is not valid Unicode")?;
    // A file that is simply called `brick` must not be taken for the built-in material.
    if Paint::built_in_names().any(|built_in| same_name(built_in, &name)) {
        return Ok(format!("./{name}"));
    }
    Ok(name)
}
