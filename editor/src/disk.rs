//! Writing a file so that it is either all new or, whatever goes wrong, as it was.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use parapet_runtime::FileError;

/// Where Parapet keeps one kind of thing for itself, if the system has a place for that.
pub(crate) fn data_folder(kind: &str) -> Option<PathBuf> {
    Some(dirs::data_local_dir()?.join("parapet").join(kind))
}

pub(crate) fn write_whole(path: &Path, text: &str) -> Result<(), FileError> {
    replace(path, |draft| {
        draft
            .write_all(text.as_bytes())
            .and_then(|()| draft.sync_all())
    })
}

/// Has `write` fill a draft beside the file, which takes the file's place only if that succeeds.
pub(crate) fn replace(
    path: &Path,
    write: impl FnOnce(&mut File) -> io::Result<()>,
) -> Result<(), FileError> {
    // A link stays a link.
    let real = path.canonicalize().unwrap_or_else(|_| path.into());
    let draft = real.with_added_extension(format!("{}.tmp", std::process::id()));
    let attempt = || {
        let permissions = real.metadata().ok().map(|old| old.permissions());
        if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
            return Err(io::Error::other("it is read-only"));
        }
        real.parent().map_or(Ok(()), fs::create_dir_all)?;
        write(&mut File::create(&draft)?)?;
        // Some file systems have no permissions to keep.
        permissions
            .into_iter()
            .for_each(|permissions| _ = fs::set_permissions(&draft, permissions));
        fs::rename(&draft, &real)
    };
    attempt().map_err(|error| {
        let _ = fs::remove_file(&draft);
        FileError::new(path.display(), format_args!("can't be written: {error}"))
    })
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
