//! How one file names another.

use std::path::{Component, Path, PathBuf};

/// An absolute path without `.` and `..`. Links stay as they are, so a linked folder of art is
/// named the same everywhere.
pub(crate) fn resolved(path: &Path) -> PathBuf {
    let path = if path.as_os_str().is_empty() {
        Path::new(".")
    } else {
        path
    };
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let mut resolved = PathBuf::new();
    for component in absolute.components() {
        if component != Component::ParentDir {
            resolved.push(component);
            continue;
        }
        // The system goes up from where a link leads, not from where it lies.
        if resolved.is_symlink()
            && let Ok(target) = resolved.canonicalize()
        {
            resolved = target;
        }
        resolved.pop();
    }
    resolved
}

/// How a file in `folder` names `file`, unless that is not Unicode. Both are [`resolved`].
pub(crate) fn name_from(folder: &Path, file: &Path) -> Option<String> {
    if let Some(name) = relative(file, folder)
        && resolved(&folder.join(&name)) == file
    {
        return Some(name);
    }
    // From a folder that is a link, `..` leads somewhere else.
    let target = folder.canonicalize().unwrap_or_else(|_| folder.into());
    relative(file, &target)
}

/// With `/` on every system. A file on another drive keeps its whole path.
fn relative(file: &Path, folder: &Path) -> Option<String> {
    let pairs = file.components().zip(folder.components());
    let shared = pairs.take_while(|(a, b)| a == b).count();
    if shared == 0 {
        return file.to_str().map(str::to_owned);
    }
    let mut steps = vec![".."; folder.components().count() - shared];
    for component in file.components().skip(shared) {
        steps.push(component.as_os_str().to_str()?);
    }
    Some(steps.join("/"))
}
