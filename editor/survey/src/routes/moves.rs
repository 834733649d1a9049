//! The moves that have been played, each with the box that its outcome depends on.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{PoisonError, RwLock};

use glam::Vec3;
use parapet_runtime::world::Bounds;
use rustc_hash::FxHashMap;

use super::plans::Plan;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum How {
    Walk { ducks: bool },
    Leap(Plan),
}

/// From where to where, by its bits, and how.
type Key = ([[u32; 3]; 2], How);

/// Where a move that worked came to rest, and after how many ticks.
pub(super) type Outcome = Option<(Vec3, u64)>;

#[derive(Default)]
pub(super) struct Moves {
    known: RwLock<FxHashMap<Key, (Outcome, Bounds)>>,
    played: AtomicUsize,
}

impl Moves {
    pub fn played(&self) -> usize {
        self.played.load(Ordering::Relaxed)
    }

    /// A copy without those that some changes may affect.
    pub fn without(&self, changes: &[Bounds]) -> Self {
        let mut known = self
            .known
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .clone();
        known.retain(|_, (_, bounds)| !changes.iter().any(|change| change.touches(*bounds)));
        Self {
            known: known.into(),
            played: self.played().into(),
        }
    }

    /// The outcome of a move, which is played only if it is not known.
    pub fn recall(
        &self,
        ends: [Vec3; 2],
        how: How,
        play: impl FnOnce() -> (Outcome, Bounds),
    ) -> Outcome {
        let key = (ends.map(|end| end.to_array().map(f32::to_bits)), how);
        let known = self
            .known
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .get(&key)
            .copied();
        let (outcome, _) = known.unwrap_or_else(|| {
            let played = play();
            self.played.fetch_add(1, Ordering::Relaxed);
            self.known
                .write()
                .unwrap_or_else(PoisonError::into_inner)
                .insert(key, played);
            played
        });
        outcome
    }
}
