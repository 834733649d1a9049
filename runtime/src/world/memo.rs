//! Room in a world for what higher layers have worked out about its fixed geometry.

use std::any::Any;
use std::sync::{Arc, PoisonError, RwLock};

/// Past this many entries the oldest goes. A game has one for each kind of character.
const MOST_ENTRIES: usize = 32;

/// Entries of any type. Nothing may depend on one being there, since it only saves work.
#[derive(Default)]
pub(crate) struct Memo(RwLock<Vec<Arc<dyn Any + Send + Sync>>>);

impl Memo {
    /// The newest entry that `is_wanted`.
    pub fn find<T: Any + Send + Sync>(&self, is_wanted: impl Fn(&T) -> bool) -> Option<Arc<T>> {
        let entries = self.0.read().unwrap_or_else(PoisonError::into_inner);
        let entry = entries
            .iter()
            .rfind(|entry| entry.downcast_ref().is_some_and(&is_wanted))?;
        entry.clone().downcast().ok()
    }

    pub fn insert<T: Any + Send + Sync>(&self, entry: Arc<T>) {
        let mut entries = self.0.write().unwrap_or_else(PoisonError::into_inner);
        if entries.len() == MOST_ENTRIES {
            entries.remove(0);
        }
        entries.push(entry);
    }

    /// Drops the entries that are `unwanted`.
    pub fn forget<T: Any>(&self, unwanted: impl Fn(&T) -> bool) {
        let mut entries = self.0.write().unwrap_or_else(PoisonError::into_inner);
        entries.retain(|entry| !entry.downcast_ref().is_some_and(&unwanted));
    }
}
