//! Writing a file so that it is either all new or, whatever goes wrong, as it was.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use parapet_runtime::FileError;
use parapet_runtime::level::Level;

/// Names for what the shell has opened. Behind one may be a plain file, which the shell goes on writing to.
const OPEN_STREAMS: [&str; 4] = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"];

/// Where Parapet keeps one kind of thing for itself, if the system has a place for that.
pub(crate) fn data_folder(kind: &str) -> Option<PathBuf> {
    Some(dirs::data_local_dir()?.join("parapet").join(kind))
}

/// Refuses to write over a file that a level is made from, or over any other that has been read.
pub(crate) fn check_not_a_source<'a>(
    path: &Path,
    level: &'a Level,
    others: impl IntoIterator<Item = &'a Path>,
) -> Result<(), FileError> {
    let Ok(real) = path.canonicalize() else {
        return Ok(());
    };
    let mut sources = BTreeSet::from_iter(others);
    for object in level.objects.values() {
        sources.extend(object.as_import().map(|import| import.path.as_path()));
        sources.extend(object.model().files.iter().map(PathBuf::as_path));
    }
    let mut real_sources = sources
        .iter()
        .filter_map(|source| source.canonicalize().ok());
    if real_sources.any(|source| source == real) {
        let cause = "the level is made from this file, or it is the profile; give another name";
        return Err(FileError::new(path.display(), cause));
    }
    Ok(())
}

/// The same as [`replace`], and it returns only once the text is safe on the disk.
pub(crate) fn write_whole(path: &Path, text: &str) -> Result<(), FileError> {
    replace(path, |draft| {
        draft.write_all(text.as_bytes())?;
        if draft.metadata()?.is_file() {
            draft.sync_all()?;
        }
        Ok(())
    })
}

/// Has `write` fill a draft beside the file, which takes the file's place only if that succeeds.
///
/// A pipe or a device has no contents to keep, so it is simply written to.
pub(crate) fn replace(
    path: &Path,
    write: impl FnOnce(&mut File) -> io::Result<()>,
) -> Result<(), FileError> {
    let written = if is_stream(path) {
        let stream = File::options().append(true).open(path);
        stream.and_then(|mut stream| write(&mut stream))
    } else {
        // A link stays a link.
        let real = path.canonicalize().unwrap_or_else(|_| path.into());
        let draft = real.with_added_extension(format!("{}.tmp", std::process::id()));
        write_by_draft(&real, &draft, write).inspect_err(|_| _ = fs::remove_file(&draft))
    };
    written
        .map_err(|error| FileError::new(path.display(), format_args!("can't be written: {error}")))
}

fn is_stream(path: &Path) -> bool {
    let is_special = path
        .metadata()
        .is_ok_and(|kind| !kind.is_file() && !kind.is_dir());
    is_special || OPEN_STREAMS.iter().any(|stream| path.starts_with(stream))
}

fn write_by_draft(
    path: &Path,
    draft: &Path,
    write: impl FnOnce(&mut File) -> io::Result<()>,
) -> io::Result<()> {
    let permissions = path.metadata().ok().map(|old| old.permissions());
    if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(io::Error::other("it is read-only"));
    }
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    write(&mut File::create(draft)?)?;
    if let Some(permissions) = permissions {
        // Some file systems have no permissions to keep.
        let _ = fs::set_permissions(draft, permissions);
    }
    fs::rename(draft, path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_save_that_fails_midway_says_why_and_leaves_the_old_file_alone() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("yard.level.toml");
        write_whole(&path, "old").unwrap();
        let failed = replace(&path, |draft| {
            draft.write_all(b"half of the n")?;
            assert_eq!(
                fs::read_to_string(&path).unwrap(),
                "old",
                "so a crash now loses nothing either"
            );
            Err(io::ErrorKind::StorageFull.into())
        });
        assert!(
            failed
                .unwrap_err()
                .to_string()
                .ends_with("yard.level.toml: can't be written: no storage space")
        );
        assert_eq!(
            (
                fs::read_to_string(&path).unwrap().as_str(),
                fs::read_dir(&folder).unwrap().count()
            ),
            ("old", 1)
        );
    }

    #[test]
    #[cfg(unix)]
    fn a_link_is_written_through_and_a_read_only_file_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        let (real, link) = (folder.path().join("real"), folder.path().join("link"));
        write_whole(&real, "old").unwrap();
        std::os::unix::fs::symlink(&real, &link).unwrap();
        write_whole(&link, "new").unwrap();
        assert!(link.is_symlink() && fs::read_to_string(&real).unwrap() == "new");
        fs::set_permissions(&real, std::os::unix::fs::PermissionsExt::from_mode(0o444)).unwrap();
        assert!(
            write_whole(&real, "newer")
                .unwrap_err()
                .cause
                .ends_with("read-only")
        );
    }
}
