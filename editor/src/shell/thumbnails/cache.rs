//! A large file takes seconds to read, so its thumbnail is kept on disk, beside a list of the files
//! that it was made from.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use image::{ImageFormat, RgbaImage};

use super::Subject;
use crate::disk;

/// A file, and when it was last changed. That is `None` for one that is missing.
type Source = (PathBuf, Option<SystemTime>);

fn source(file: &Path) -> Source {
    let modified = file.metadata().and_then(|it| it.modified());
    (file.into(), modified.ok())
}

fn path_for(subject: &Subject, extension: &str) -> Option<PathBuf> {
    let mut hasher = DefaultHasher::new();
    subject.hash(&mut hasher);
    let folder = dirs::cache_dir()?.join("parapet").join("thumbnails");
    Some(folder.join(format!("{:016x}.{extension}", hasher.finish())))
}

/// The thumbnail that was kept, unless any of its files has changed since.
pub(super) fn read(subject: &Subject) -> Option<RgbaImage> {
    let list = std::fs::read(path_for(subject, "json")?).ok()?;
    let sources: Vec<Source> = serde_json::from_slice(&list).ok()?;
    if sources.iter().any(|then| source(&then.0) != *then) {
        return None;
    }
    Some(image::open(path_for(subject, "png")?).ok()?.into_rgba8())
}

pub(super) fn write(subject: &Subject, picture: &RgbaImage, files: &BTreeSet<&Path>) -> Option<()> {
    let mut encoded = Cursor::new(Vec::new());
    picture.write_to(&mut encoded, ImageFormat::Png).ok()?;
    let path = path_for(subject, "png")?;
    std::fs::create_dir_all(path.parent()?).ok()?;
    disk::replace(&path, |draft| draft.write_all(encoded.get_ref())).ok()?;

    let sources: Vec<Source> = files.iter().map(|file| source(file)).collect();
    let list = serde_json::to_vec(&sources).ok()?;
    disk::replace(&path_for(subject, "json")?, |draft| draft.write_all(&list)).ok()
}
