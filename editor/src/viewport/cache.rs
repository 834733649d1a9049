//! Things that are made from a level's shared data, and kept for as long as that is.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Weak};

/// Values of `T`, each made from an `Arc<S>`.
///
/// A key may hold the address of its source. Each entry has a `Weak` to the source, which stops
/// that address from being reused, and tells when the entry is no longer needed.
pub(super) struct Cache<K, S, T> {
    entries: HashMap<K, Entry<S, T>>,
}

struct Entry<S, T> {
    source: Weak<S>,
    value: T,
}

impl<K, S, T> Default for Cache<K, S, T> {
    fn default() -> Self {
        Self {
            entries: HashMap::new(),
        }
    }
}

impl<K: Eq + Hash, S, T: Clone> Cache<K, S, T> {
    pub fn get(&self, key: &K) -> Option<T> {
        Some(self.entries.get(key)?.value.clone())
    }

    pub fn get_or_make(&mut self, key: K, source: &Arc<S>, make: impl FnOnce() -> T) -> T {
        let entry = self.entries.entry(key).or_insert_with(|| Entry {
            source: Arc::downgrade(source),
            value: make(),
        });
        entry.value.clone()
    }

    /// Forgets each value whose source has been dropped.
    pub fn prune(&mut self) {
        self.prune_except(|_| false);
    }

    /// The same, but keeps those that `is_wanted` says are still of use.
    pub fn prune_except(&mut self, is_wanted: impl Fn(&T) -> bool) {
        self.entries
            .retain(|_, entry| entry.source.strong_count() > 0 || is_wanted(&entry.value));
    }

    pub fn clear(&mut self) {
        self.entries.clear();
    }
}
