//! Autosave. Unsaved work is written after each edit, and offered again after a crash.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use bevy::prelude::{Local, ResMut, Resource};
use parapet_runtime::FileError;
use parapet_runtime::profile::Profile;

use super::Document;
use super::slot::{Origin, Slot, Snapshot};
use crate::disk::{data_folder, write_error};
use crate::job::Job;

/// An unfinished edit, such as a drag or a half-typed name, is autosaved after a pause this long.
const PREVIEW_PAUSE: Duration = Duration::from_secs(1);
/// A failed autosave is tried again after this long.
const RETRY_INTERVAL: Duration = Duration::from_secs(20);
/// The level's own file is looked for this often.
const FILE_CHECK_INTERVAL: Duration = Duration::from_secs(1);

/// Tells one unsaved state of a document from another.
#[derive(Clone, PartialEq)]
struct Version {
    generation: u64,
    content_id: u64,
    is_level_saved: bool,
    unsaved_profile: Option<Arc<Profile>>,
}

/// A version, and since when the document has had it.
struct Observed {
    version: Version,
    since: Instant,
}

/// Autosaves the document, and holds what crashed editors left behind.
#[derive(Resource, Default)]
pub(crate) struct Recovery {
    /// What other editors left unsaved, oldest first.
    pub found: Vec<Slot>,
    /// Why the last autosave failed, if it did.
    pub error: Option<FileError>,
    /// The folder that the slots are in. Without one, nothing is autosaved.
    root: Option<PathBuf>,
    own_slot: Option<Slot>,
    /// The version of the last write that was begun.
    written: Option<Version>,
    /// The document's version, as observed since that write.
    observed: Option<Observed>,
    writer: Option<Job<Result<(), FileError>>>,
}

impl Version {
    /// Returns `None` if all is saved.
    fn unsaved_in(document: &Document) -> Option<Self> {
        let is_level_saved = !document.has_unsaved_changes();
        let is_profile_saved = !document.has_unsaved_profile();
        if is_level_saved && is_profile_saved {
            return None;
        }
        Some(Self {
            generation: document.generation,
            content_id: document.content_id,
            is_level_saved,
            unsaved_profile: (!is_profile_saved).then(|| document.profile.clone()),
        })
    }
}

impl Recovery {
    /// Where autosaves go on this system.
    pub fn usual_root() -> Option<PathBuf> {
        data_folder("recovery")
    }

    /// Autosaves under `root`, and takes over the abandoned autosaves there.
    pub fn new(root: Option<PathBuf>) -> Self {
        let found = root.as_deref().map(Slot::lock_abandoned);
        Self {
            root,
            found: found.unwrap_or_default(),
            ..Self::default()
        }
    }

    /// Whether there is unsaved work that is not on disk yet.
    pub fn is_behind(&self, document: &Document) -> bool {
        let unsaved = Version::unsaved_in(document);
        let is_unwritten = unsaved.is_some() && unsaved != self.written;
        self.writer.is_some() || is_unwritten
    }

    /// Deletes this editor's autosave and makes no more, as the editor ends.
    pub fn close(&mut self) {
        self.discard_own();
        self.root = None;
    }

    /// Goes on autosaving in the slot that the open level was recovered from.
    pub(super) fn adopt(&mut self, slot: Slot) {
        self.discard_own();
        self.own_slot = Some(slot);
    }

    /// Starts an autosave if one is due, or deletes it if all is saved. One is written at a time.
    pub(super) fn update(&mut self, document: &Document) {
        self.finish_writing(document);
        if self.writer.is_some() {
            return;
        }
        let Some(version) = Version::unsaved_in(document) else {
            self.discard_own();
            return;
        };
        let unchanged_for = self.observe(&version);
        let is_new = self.written.as_ref() != Some(&version);
        let is_at_rest = !document.is_previewing() || unchanged_for > PREVIEW_PAUSE;
        let should_retry = self.error.is_some() && unchanged_for > RETRY_INTERVAL;
        if (is_new && is_at_rest) || should_retry {
            if let Err(error) = self.start_writing(document, &version) {
                self.error = Some(error);
            }
            self.written = Some(version);
            self.observed = None;
        }
    }

    /// Notes the document's version, and returns for how long it has been the same.
    fn observe(&mut self, version: &Version) -> Duration {
        if let Some(observed) = &self.observed
            && observed.version == *version
        {
            return observed.since.elapsed();
        }
        self.observed = Some(Observed {
            version: version.clone(),
            since: Instant::now(),
        });
        Duration::ZERO
    }

    fn start_writing(&mut self, document: &Document, version: &Version) -> Result<(), FileError> {
        let Some(root) = &self.root else {
            return Ok(());
        };
        let slot = match self.own_slot.take() {
            Some(slot) => slot,
            None => Slot::create(root).map_err(|error| write_error(root, error))?,
        };
        let folder = slot.folder.clone();
        self.own_slot = Some(slot);

        let snapshot = Snapshot {
            level: document.level.clone(),
            unsaved_profile: version.unsaved_profile.clone(),
            prefab_texts: document.prefab_texts.clone(),
            origin: Origin {
                name: document.name.clone(),
                file: document.file.clone(),
                is_level_saved: version.is_level_saved,
                prefabs: Vec::new(),
            },
        };
        self.writer = Some(Job::start("Autosaving", move |_| snapshot.write(&folder)));
        Ok(())
    }

    /// Takes the outcome of the write, if that has just ended.
    fn finish_writing(&mut self, document: &Document) {
        match Job::take_finished(&mut self.writer) {
            Some(Ok(written)) => self.error = written.err(),
            Some(Err(failure)) => self.error = Some(FileError::new(&document.name, failure)),
            None => {}
        }
    }

    /// Deletes this editor's autosave, because the work has been saved or given up.
    fn discard_own(&mut self) {
        // A write that is under way would bring the folder back. How it ends no longer matters.
        if let Some(writer) = self.writer.take() {
            let _ = writer.wait();
        }
        if let Some(slot) = self.own_slot.take() {
            slot.discard();
        }
        self.written = None;
        self.error = None;
    }
}

/// The system that autosaves.
pub(super) fn keep_current(
    mut document: ResMut<Document>,
    mut recovery: ResMut<Recovery>,
    mut last_file_check: Local<Option<Instant>>,
) {
    if last_file_check.is_none_or(|then| then.elapsed() > FILE_CHECK_INTERVAL) {
        *last_file_check = Some(Instant::now());
        document.look_for_file();
    }
    recovery.update(&document);
}
