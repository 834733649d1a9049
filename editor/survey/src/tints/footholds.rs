//! The places from which the character can leap at a wall. They decide how faint its tints are.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Vec3, Vec3Swizzles};
use parapet_runtime::profile::Profile;
use parapet_runtime::rules::Rules;
use parapet_runtime::world::Bounds;

use super::{StripColumn, TileKey};

/// The footholds within this many metres are tried first, since one of them usually does.
const CLOSE: f32 = 4.0;
/// Each search tries to see the wall from at most this many footholds.
const MAX_TRIES: usize = 8;

/// Where the feet get to: on floors, along runnable walls and under hooks. The default knows of
/// nothing, and so fades nothing.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Footholds {
    /// Each tile that has been searched, with or without footholds.
    tiles: BTreeMap<TileKey, Vec<Vec3>>,
    /// The longest level leap, in metres.
    range: f32,
}

/// A line up a wall, and the direction from which it must be approached.
#[derive(Clone, Copy)]
pub(crate) struct LeapTarget {
    pub column: StripColumn,
    /// Zero if any direction will do.
    pub out: Vec3,
}

/// How many metres the feet rise, with every jump that a profile has.
pub(crate) fn jump_height(profile: &Profile) -> f32 {
    let jump = &profile.jump;
    if !jump.enabled {
        0.0
    } else if jump.double_jump {
        jump.apex + jump.double_jump_apex
    } else {
        jump.apex
    }
}

/// How many metres above a foothold the hands get, by jumping alone.
pub(crate) fn jump_reach(rules: Rules) -> f32 {
    jump_height(rules.profile) + rules.profile.body.height
}

impl Footholds {
    pub(crate) fn new(range: f32, searched: impl Iterator<Item = TileKey>) -> Self {
        Self {
            tiles: searched.map(|key| (key, Vec::new())).collect(),
            range,
        }
    }

    pub(crate) fn add(&mut self, feet: Vec3) {
        self.tiles.entry(TileKey::at(feet)).or_default().push(feet);
    }

    /// Whether the search got as far as a tile.
    pub(super) fn knows(&self, key: TileKey) -> bool {
        self.tiles.contains_key(&key)
    }

    /// The tiles that are within a leap of a tile.
    pub(crate) fn tiles_in_range(&self, key: TileKey) -> impl Iterator<Item = TileKey> {
        let column = key.column(Bounds::around([Vec3::ZERO]));
        let rows = TileKey::rows(column.grown(Vec3::splat(self.range)));
        rows.flat_map(|row| self.tiles.range(row).map(|(key, _)| *key))
    }

    /// The tiles whose tints may fade otherwise than they did with `old`.
    pub(super) fn tiles_changed_since(&self, old: &Self) -> BTreeSet<TileKey> {
        let mut changed = BTreeSet::new();
        for &key in self.tiles.keys().chain(old.tiles.keys()) {
            if self.range != old.range || self.tiles.get(&key) != old.tiles.get(&key) {
                changed.insert(key);
                changed.extend(self.tiles_in_range(key));
            }
        }
        changed
    }

    /// The height of a foothold that is in range of a target and in sight of it. It is the highest
    /// that was found, or one from which a jump gets to the target's top.
    pub(crate) fn height_for(&self, rules: Rules, target: LeapTarget) -> Option<f32> {
        let foot = target.column.bottom;
        let high_enough = target.column.top.y - jump_reach(rules);
        let distance = |feet: &Vec3| feet.distance_squared(foot.with_y(high_enough.max(foot.y)));

        let mut close = self.in_front_of(target, CLOSE);
        close.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        let mut nearest = close.into_iter().take(MAX_TRIES);
        let from_close = nearest.find(|feet| target.is_seen_from(rules, *feet));
        let floor = from_close.map_or(f32::MIN, |feet| feet.y);
        if floor >= high_enough {
            return Some(floor);
        }

        let mut higher = self.in_front_of(target, self.range);
        higher.retain(|feet| feet.y > floor + rules.profile.body.step_height);
        higher.sort_by(|a, b| b.y.total_cmp(&a.y));
        // All of the highest may be on one roof, so some of each height are tried too.
        let stride = (higher.len() / MAX_TRIES).max(1);
        let sample = higher.iter().skip(MAX_TRIES).step_by(stride);
        let mut tried = higher.iter().take(MAX_TRIES).chain(sample).copied();
        let from_afar = tried.find(|feet| target.is_seen_from(rules, *feet));
        from_afar.or(from_close).map(|feet| feet.y)
    }

    fn in_front_of(&self, target: LeapTarget, within: f32) -> Vec<Vec3> {
        let foot = target.column.bottom;
        let region = Bounds::around([foot]).grown(Vec3::splat(within));
        let tiles = TileKey::rows(region).flat_map(|row| self.tiles.range(row));
        let footholds = tiles.flat_map(|(_, footholds)| footholds).copied();
        footholds
            .filter(|feet| feet.xz().distance_squared(foot.xz()) <= within * within)
            .filter(|feet| (*feet - foot).dot(target.out) >= 0.0)
            .collect()
    }
}

impl LeapTarget {
    /// Whether a head above a foothold has a clear line to the nearest height of the target.
    fn is_seen_from(self, rules: Rules, feet: Vec3) -> bool {
        let body = &rules.profile.body;
        let head = feet + Vec3::Y * body.crouch_height;
        let StripColumn { bottom, top } = self.column;
        let height = head.y.min(top.y).max(bottom.y);
        let beside = bottom.with_y(height) + self.out * body.radius;
        let (direction, distance) = (beside - head).normalize_and_length();
        rules.world.ray(head, direction, distance).is_none()
    }
}
