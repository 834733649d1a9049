//! A cache in a world, for what higher layers have worked out about its fixed geometry.

use std::any::Any;
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

/// Past this many entries the oldest goes. A game has one for each kind of character.
const MAX_ENTRIES: usize = 32;

/// Entries of any type. Nothing may depend on one being there, since it only saves work.
#[derive(Default)]
pub(crate) struct Memo {
    /// The oldest first.
    entries: RwLock<Vec<Entry>>,
}

type Entry = Arc<dyn Any + Send + Sync>;

impl Memo {
    /// The entry that `is_wanted`, which is made if there is none.
    pub fn find_or_insert<T: Any + Send + Sync>(
        &self,
        is_wanted: impl Fn(&T) -> bool,
        make: impl FnOnce() -> T,
    ) -> Arc<T> {
        if let Some(found) = find(&self.read(), &is_wanted) {
            return found;
        }
        // Another thread may have made it between the two locks.
        let mut entries = self.write();
        find(&entries, &is_wanted).unwrap_or_else(|| push(&mut entries, make()))
    }

    /// Adds an entry in place of those that it `supersedes`.
    pub fn replace<T: Any + Send + Sync>(&self, supersedes: impl Fn(&T) -> bool, entry: T) {
        let mut entries = self.write();
        entries.retain(|old| !matches(old, &supersedes));
        push(&mut entries, entry);
    }

    /// Drops each entry that `is_unwanted`.
    pub fn forget<T: Any>(&self, is_unwanted: impl Fn(&T) -> bool) {
        self.write().retain(|entry| !matches(entry, &is_unwanted));
    }

    fn read(&self) -> RwLockReadGuard<'_, Vec<Entry>> {
        self.entries.read().unwrap_or_else(PoisonError::into_inner)
    }

    fn write(&self) -> RwLockWriteGuard<'_, Vec<Entry>> {
        self.entries.write().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Whether an entry is a `T` that passes a test.
fn matches<T: Any>(entry: &Entry, test: &impl Fn(&T) -> bool) -> bool {
    entry.downcast_ref().is_some_and(test)
}

fn find<T: Any + Send + Sync>(
    entries: &[Entry],
    is_wanted: &impl Fn(&T) -> bool,
) -> Option<Arc<T>> {
    let entry = entries.iter().find(|entry| matches(entry, is_wanted))?;
    entry.clone().downcast().ok()
}

fn push<T: Any + Send + Sync>(entries: &mut Vec<Entry>, entry: T) -> Arc<T> {
    if entries.len() == MAX_ENTRIES {
        entries.remove(0);
    }
    let entry = Arc::new(entry);
    entries.push(entry.clone());
    entry
}
