//! The tints of one square of the ground plan, with everything above and below it.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::Vec3;
use parapet_runtime::level::Tag;
use parapet_runtime::rules::Rules;
use parapet_runtime::rules::bulk::{Atlas, FLATTEST_FACET, Polygon, Span, TileKey, Wall};
use parapet_runtime::world::{Bounds, Triangle, World};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Class, Painted, Strip, Tint, Totals, paint};

/// More changed regions than this are handled as one.
const MAX_REGIONS: usize = 64;

/// The tints of one tile.
#[derive(Debug, Default)]
pub struct Tile {
    /// One for each wall that the rules find there, in their order.
    walls: Vec<Arc<Painted>>,
    /// The tints that need no wall: where the hook holds.
    holds: Vec<Tint>,
    totals: Totals,
}

/// The regions, or one around them all if there are many.
pub(crate) fn merged(regions: impl Iterator<Item = Bounds>) -> Vec<Bounds> {
    let regions: Vec<Bounds> = regions.filter(|region| !region.is_empty()).collect();
    if regions.len() > MAX_REGIONS {
        vec![regions.into_iter().fold(Bounds::EMPTY, Bounds::union)]
    } else {
        regions
    }
}

/// Adds the tiles that hold something tintable within `region`, so that empty extent costs nothing.
pub(crate) fn find_occupied(world: &World, region: Bounds, keys: &mut BTreeSet<TileKey>) {
    find_holding(world, region, keys, |triangle| {
        triangle.normal.y.abs() <= FLATTEST_FACET || triangle.tags.has(Tag::Grapple)
    });
}

/// Adds the tiles that hold a triangle that `counts` within `region`.
pub(crate) fn find_holding(
    world: &World,
    region: Bounds,
    keys: &mut BTreeSet<TileKey>,
    counts: impl Fn(&Triangle) -> bool,
) {
    let mut last = None;
    world.for_each_triangle(Vec3::ZERO, region, |triangle| {
        let is_in_last = triangle
            .corners
            .iter()
            .all(|corner| Some(TileKey::at(*corner)) == last);
        if is_in_last || !counts(&triangle) {
            return;
        }
        let outline = Polygon::new(&triangle.corners);
        let across = outline
            .span(|corner| corner.x)
            .within(Span::new(region.min.x, region.max.x));
        for x in TileKey::index(across.low)..=TileKey::index(across.high) {
            let along = outline.span_within(TileKey::span(x), |corner| corner.x, |corner| corner.z);
            let along = along.within(Span::new(region.min.z, region.max.z));
            for z in TileKey::index(along.low)..=TileKey::index(along.high) {
                last = Some(TileKey { x, z });
                keys.insert(TileKey { x, z });
            }
        }
    });
}

impl Tile {
    fn new(walls: Vec<Arc<Painted>>, holds: Vec<Tint>) -> Self {
        let totals = walls
            .iter()
            .fold(Totals::default(), |sum, painted| sum.plus(painted.totals));
        Self {
            walls,
            holds,
            totals,
        }
    }

    /// The tints, in no special order.
    pub fn tints(&self) -> impl Iterator<Item = &Tint> {
        self.walls
            .iter()
            .flat_map(|painted| &painted.tints)
            .chain(&self.holds)
    }

    pub(crate) fn strips(&self) -> impl Iterator<Item = &Strip> {
        self.walls.iter().flat_map(|painted| &painted.strips)
    }

    pub(crate) fn walls(&self) -> &[Arc<Painted>] {
        &self.walls
    }

    /// A copy with each wall changed, for drawing and counting only.
    pub(crate) fn with_walls(&self, change: impl Fn(&Arc<Painted>) -> Arc<Painted>) -> Self {
        Self::new(self.walls.iter().map(change).collect(), self.holds.clone())
    }

    pub(crate) fn totals(&self) -> Totals {
        self.totals
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.walls.is_empty() && self.holds.is_empty()
    }

    /// Surveys a tile, reusing what of `old` the `changes` since have left alone. Gives `None` if that is all of it.
    pub(crate) fn survey(
        rules: Rules,
        atlas: &Atlas,
        key: TileKey,
        old: &Self,
        changes: &[Bounds],
    ) -> Option<Self> {
        let _span = tracing::debug_span!("survey tile", x = key.x, z = key.z).entered();
        let untouched = old
            .walls
            .iter()
            .filter(|painted| !changes.iter().any(|change| painted.reach.touches(*change)));
        let kept: FxHashMap<usize, &Arc<Painted>> = untouched
            .map(|painted| (painted.regions.wall_identity(), painted))
            .collect();
        let found = atlas.tile(rules.world, key);
        let paint = |wall: &Wall| {
            let regions = wall.regions(rules.world, atlas, &found);
            match kept.get(&regions.wall_identity()) {
                Some(&painted) if painted.regions.iter().eq(regions.iter()) => painted.clone(),
                _ => Arc::new(paint::wall(
                    rules,
                    key.origin(),
                    wall.shape(),
                    regions,
                    atlas.reach_of(wall),
                )),
            }
        };
        let walls: Vec<Arc<Painted>> = found
            .walls()
            .par_iter()
            .with_max_len(4)
            .map(paint)
            .collect();

        let is_touched = changes.iter().any(|change| key.is_near(*change, 0.0));
        let holds = if is_touched {
            hook_holds(rules, atlas, key)
        } else {
            old.holds.clone()
        };
        let is_same = walls
            .iter()
            .map(Arc::as_ptr)
            .eq(old.walls.iter().map(Arc::as_ptr))
            && holds == old.holds;
        (!is_same).then(|| Self::new(walls, holds))
    }
}

fn hook_holds(rules: Rules, atlas: &Atlas, key: TileKey) -> Vec<Tint> {
    let mut holds = Vec::new();
    if !atlas.has_hook() || rules.world.bounds().is_empty() {
        return holds;
    }
    let column = key.column(rules.world.bounds()).moved(-key.origin());
    rules
        .world
        .for_each_tagged_side(Tag::Grapple, key.origin(), column, |side, error| {
            let mut outline = Polygon::new(&side.corners);
            TileKey::clip(&mut outline, 0.0);
            if !outline.is_empty() {
                let corners = outline.0.iter().map(|corner| (*corner, 0.0)).collect();
                holds.push(Tint {
                    class: Class::Grapple,
                    barred: false,
                    normal: side.normal,
                    error,
                    corners,
                });
            }
        });
    holds
}
