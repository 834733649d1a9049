//! Searching the level's folder, and those that the user has added, in the background.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use crate::dialogs::Purpose;
use crate::document::{Document, Loading};
use crate::job::{Job, JobError};
use crate::settings::Settings;

/// A search of a folder stops after this many entries, the least deep first, in case it is a disk.
const MOST_ENTRIES: usize = 50_000;

/// What the latest search found, and the next one if it is under way.
pub(super) struct FolderScan<T> {
    pub found: Vec<T>,
    /// The folders that were last searched.
    folders: Vec<PathBuf>,
    job: Option<Job<Vec<T>>>,
    was_window_focused: bool,
}

impl<T> Default for FolderScan<T> {
    fn default() -> Self {
        Self {
            found: Vec::new(),
            folders: Vec::new(),
            job: None,
            was_window_focused: false,
        }
    }
}

impl<T: Send + 'static> FolderScan<T> {
    pub fn is_running(&self) -> bool {
        self.job.is_some()
    }

    /// Searches again when the folders change, and when the user comes back to the window, which is
    /// when something new has been exported. Returns whether a search has begun.
    pub fn keep_current(
        &mut self,
        folders: Vec<PathBuf>,
        is_window_focused: bool,
        search: fn(&[PathBuf]) -> Vec<T>,
    ) -> bool {
        let has_come_back = is_window_focused && !self.was_window_focused;
        self.was_window_focused = is_window_focused;
        if !has_come_back && self.folders == folders {
            return false;
        }
        self.folders = folders.clone();
        self.job = Some(Job::start("Looking for files", move |_| search(&folders)));
        true
    }

    /// Takes in the search, if it has finished.
    pub fn finish_job(&mut self) -> Result<(), JobError> {
        if let Some(outcome) = Job::take_finished(&mut self.job) {
            self.found = outcome?;
        }
        Ok(())
    }
}

/// The level's folder, and those that the user has added.
pub(super) fn searched_folders(
    document: &Document,
    loading: &Loading,
    settings: &Settings,
) -> Vec<PathBuf> {
    let level_file = document.path().or(loading.source.as_deref());
    let mut folders = Vec::from_iter(level_file.and_then(Path::parent).map(Path::to_owned));
    folders.extend_from_slice(&settings.asset_folders);
    folders
}

/// The files in and below a folder that suit a purpose.
pub(super) fn files_in(root: &Path, purpose: Purpose) -> Vec<PathBuf> {
    let mut files = Vec::new();
    let mut waiting = VecDeque::from([root.to_owned()]);
    let mut entries_left = MOST_ENTRIES;
    while entries_left > 0
        && let Some(folder) = waiting.pop_front()
    {
        let Ok(entries) = folder.read_dir() else {
            continue;
        };
        for entry in entries.flatten().take(entries_left) {
            entries_left -= 1;
            let path = entry.path();
            let is_hidden = entry.file_name().to_string_lossy().starts_with('.');
            if path.is_dir() && !is_hidden {
                waiting.push_back(path);
            } else if purpose.suits(&path) {
                files.push(path);
            }
        }
    }
    files
}
