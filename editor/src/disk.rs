//! Writing files safely. A file is either all new or, whatever goes wrong, as it was.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use parapet_runtime::FileError;
use parapet_runtime::level::{Level, NamedProfile, Paint};

/// Paths of streams that the shell has opened. One may lead to a plain file, which must not be
/// replaced, since the shell goes on writing to it.
const OPEN_STREAMS: [&str; 4] = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"];

/// Where Parapet keeps one kind of data for itself, if the system has a place for that.
pub(crate) fn data_folder(kind: &str) -> Option<PathBuf> {
    Some(dirs::data_local_dir()?.join("parapet").join(kind))
}

/// The error for a file that could not be written.
pub(crate) fn write_error(path: &Path, cause: impl Display) -> FileError {
    FileError::new(path.display(), format_args!("can't be written: {cause}"))
}

/// Refuses to write over a file that a level is made from, its profile, or any of `others`.
pub(crate) fn check_not_a_source<'a>(
    path: &Path,
    level: &'a Level,
    others: impl IntoIterator<Item = &'a Path>,
) -> Result<(), FileError> {
    let profile = level.named_profile().and_then(NamedProfile::file);
    check_not_a_model(path, level, others.into_iter().chain(profile))
}

/// The same, but the level's profile may be written.
pub(crate) fn check_not_a_model<'a>(
    path: &Path,
    level: &'a Level,
    others: impl IntoIterator<Item = &'a Path>,
) -> Result<(), FileError> {
    // A file that doesn't exist yet is no source.
    let Ok(real_path) = path.canonicalize() else {
        return Ok(());
    };
    let mut sources = BTreeSet::from_iter(others);
    for object in level.objects.values() {
        if let Some(import) = object.as_import() {
            sources.insert(&import.path);
        }
        sources.extend(object.paints().filter_map(Paint::file));
        sources.extend(object.model().files.iter().map(PathBuf::as_path));
    }
    for source in sources {
        if source.canonicalize().is_ok_and(|real| real == real_path) {
            let cause = "the level is made from this file, or it is the profile; give another name";
            return Err(FileError::new(path.display(), cause));
        }
    }
    Ok(())
}

/// Writes text as [`replace`] does, and returns only once it is safe on the disk.
pub(crate) fn write_atomically(path: &Path, text: &str) -> Result<(), FileError> {
    replace(path, |draft| {
        draft.write_all(text.as_bytes())?;
        // Syncing a pipe or a terminal is an error.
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
        append_to_stream(path, write)
    } else {
        replace_file(path, write)
    };
    written.map_err(|error| write_error(path, error))
}

fn is_stream(path: &Path) -> bool {
    let metadata = path.metadata();
    let is_special = metadata.is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir());
    is_special || OPEN_STREAMS.iter().any(|stream| path.starts_with(stream))
}

fn append_to_stream(
    path: &Path,
    write: impl FnOnce(&mut File) -> io::Result<()>,
) -> io::Result<()> {
    let mut stream = File::options().append(true).open(path)?;
    write(&mut stream)
}

fn replace_file(path: &Path, write: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    // A symbolic link stays a link: what is replaced is the file that it leads to.
    let real_path = path.canonicalize().unwrap_or_else(|_| path.into());
    let draft = real_path.with_added_extension(format!("{}.tmp", std::process::id()));
    let written = write_draft_and_rename(&real_path, &draft, write);
    if written.is_err() {
        // It may never have been created.
        let _ = fs::remove_file(&draft);
    }
    written
}

fn write_draft_and_rename(
    path: &Path,
    draft: &Path,
    write: impl FnOnce(&mut File) -> io::Result<()>,
) -> io::Result<()> {
    let permissions = path.metadata().ok().map(|old| old.permissions());
    // On Unix, renaming over a read-only file would succeed.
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
        write_atomically(&path, "old").unwrap();
        let failed = replace(&path, |draft| {
            draft.write_all(b"half of the n")?;
            let midway = fs::read_to_string(&path).unwrap();
            assert_eq!(midway, "old", "so a crash now loses nothing either");
            Err(io::ErrorKind::StorageFull.into())
        });
        let message = failed.unwrap_err().to_string();
        assert!(message.ends_with("yard.level.toml: can't be written: no storage space"));
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }

    #[test]
    #[cfg(unix)]
    fn a_link_is_written_through_and_a_read_only_file_is_refused() {
        use std::os::unix::fs::{PermissionsExt, symlink};

        let folder = tempfile::tempdir().unwrap();
        let real = folder.path().join("real");
        let link = folder.path().join("link");
        write_atomically(&real, "old").unwrap();
        symlink(&real, &link).unwrap();
        write_atomically(&link, "new").unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read_to_string(&real).unwrap(), "new");

        fs::set_permissions(&real, fs::Permissions::from_mode(0o444)).unwrap();
        let refusal = write_atomically(&real, "newer").unwrap_err();
        assert!(refusal.cause.ends_with("read-only"));
    }
}
