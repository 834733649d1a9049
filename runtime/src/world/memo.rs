//! Room in a world for what higher layers have worked out about its fixed geometry.

use std::any::Any;
use std::sync::{Arc, PoisonError, RwLock};

/// Past this many entries the oldest goes. A game has one for each kind of character.
const MOST_ENTRIES: usize = 32;

/// Entries of any type. Nothing may depend on one being there, since it only saves work.
#[derive(Default)]
pub(crate) struct Memo(RwLock<Vec<Entry>>);

type Entry = Arc<dyn Any + Send + Sync>;

impl Memo {
    /// The entry that `is_wanted`, which is made if there is none.
    pub fn find_or_insert<T: Any + Send + Sync>(
        &self,
        is_wanted: impl Fn(&T) -> bool,
        make: impl FnOnce() -> T,
    ) -> Arc<T> {
        let find = |entries: &[Entry]| {
            let entry = entries
                .iter()
                .find(|entry| entry.downcast_ref().is_some_and(&is_wanted))?;
            entry.clone().downcast().ok()
        };
        if let Some(found) = find(&self.0.read().unwrap_or_else(PoisonError::into_inner)) {
            return found;
        }
        let mut entries = self.0.write().unwrap_or_else(PoisonError::into_inner);
        find(&entries).unwrap_or_else(|| push(&mut entries, make()))
    }

    /// Adds an entry in place of those that it `supersedes`.
    pub fn replace<T: Any + Send + Sync>(&self, supersedes: impl Fn(&T) -> bool, entry: T) {
        let mut entries = self.0.write().unwrap_or_else(PoisonError::into_inner);
        entries.retain(|old| !old.downcast_ref().is_some_and(&supersedes));
        push(&mut entries, entry);
    }

    /// Drops the entries that are `unwanted`.
    pub fn forget<T: Any>(&self, unwanted: impl Fn(&T) -> bool) {
        let mut entries = self.0.write().unwrap_or_else(PoisonError::into_inner);
        entries.retain(|entry| !entry.downcast_ref().is_some_and(&unwanted));
    }
}

fn push<T: Any + Send + Sync>(entries: &mut Vec<Entry>, entry: T) -> Arc<T> {
    if entries.len() == MOST_ENTRIES {
        entries.remove(0);
    }
    let entry = Arc::new(entry);
    entries.push(entry.clone());
    entry
}
