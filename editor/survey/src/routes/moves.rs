//! The moves that have been played, each with the box that its outcome depends on.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard};

use glam::Vec3;
use parapet_runtime::tactics::baked::BakedLeap;
use parapet_runtime::world::Bounds;
use rustc_hash::FxHashMap;

use super::plans::Plan;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum How {
    Walk { ducks: bool },
    Leap(Plan),
}

/// A move. Its ends are the bits of their floats, so that it can be hashed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    start: [u32; 3],
    goal: [u32; 3],
    how: How,
}

/// Where a move that worked came to rest, and after how many ticks.
#[derive(Clone)]
pub(super) struct Landing {
    pub feet: Vec3,
    pub ticks: u64,
    /// Its input, if it is a leap for bots. Its floors are not filled in.
    pub replay: Option<Arc<BakedLeap>>,
}

/// What came of a move.
#[derive(Clone)]
pub(super) struct Played {
    /// `None` if it failed.
    pub landing: Option<Landing>,
    /// No change outside this box can alter that.
    pub depends_on: Bounds,
}

#[derive(Default)]
pub(super) struct MoveCache {
    known: RwLock<FxHashMap<Key, Played>>,
    played: AtomicUsize,
}

impl MoveCache {
    pub fn played(&self) -> usize {
        self.played.load(Ordering::Relaxed)
    }

    fn read(&self) -> RwLockReadGuard<'_, FxHashMap<Key, Played>> {
        self.known.read().unwrap_or_else(PoisonError::into_inner)
    }

    /// A copy without the moves that some changes may affect.
    pub fn without(&self, changes: &[Bounds]) -> Self {
        let mut known = self.read().clone();
        known.retain(|_, played| {
            !changes
                .iter()
                .any(|change| change.touches(played.depends_on))
        });
        Self {
            known: known.into(),
            played: self.played().into(),
        }
    }

    /// Where a move lands, if it works. It is played only if it is not known.
    pub fn get_or_play(
        &self,
        start: Vec3,
        goal: Vec3,
        how: How,
        play: impl FnOnce() -> Played,
    ) -> Option<Landing> {
        let key = Key {
            start: start.to_array().map(f32::to_bits),
            goal: goal.to_array().map(f32::to_bits),
            how,
        };
        if let Some(known) = self.read().get(&key) {
            return known.landing.clone();
        }
        let played = play();
        self.played.fetch_add(1, Ordering::Relaxed);
        let mut known = self.known.write().unwrap_or_else(PoisonError::into_inner);
        known.insert(key, played.clone());
        played.landing
    }
}
