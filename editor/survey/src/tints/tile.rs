//! The tints of one square of the ground plan, with everything above and below it.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::Vec3;
use parapet_runtime::level::Tag;
use parapet_runtime::rules::Rules;
use parapet_runtime::rules::bulk::{Atlas, FLATTEST_FACET, Polygon, Span, TileKey};
use parapet_runtime::world::{Bounds, Triangle, World};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{PaintedWall, Strip, Tint};
use crate::classes::{Class, Source, Totals};

/// More changed regions than this are handled as one, since each is tested against each wall.
const MAX_REGIONS: usize = 64;
/// A thread takes at most this many walls at a time, since some cost far more than others.
const WALLS_PER_TASK: usize = 4;

/// The tints of one tile.
#[derive(Debug, Default)]
pub struct Tile {
    /// One for each wall that the rules find there, in their order.
    walls: Vec<Arc<PaintedWall>>,
    /// The tints that a tag gives, which need no wall.
    tagged: Vec<Tint>,
    totals: Totals,
}

impl Tile {
    fn new(walls: Vec<Arc<PaintedWall>>, tagged: Vec<Tint>) -> Self {
        let mut totals = Totals::default();
        for wall in &walls {
            totals += wall.totals;
        }
        Self {
            walls,
            tagged,
            totals,
        }
    }

    /// The tints, in no special order.
    pub fn tints(&self) -> impl Iterator<Item = &Tint> {
        let on_walls = self.walls.iter().flat_map(|wall| &wall.tints);
        on_walls.chain(&self.tagged)
    }

    /// At least the tints that touch a region.
    pub(crate) fn tints_near(&self, region: Bounds) -> impl Iterator<Item = &Tint> {
        let walls = self.walls.iter();
        let near = walls.filter(move |wall| wall.reach.touches(region));
        near.flat_map(|wall| &wall.tints).chain(&self.tagged)
    }

    pub(super) fn tagged_tints(&self) -> &[Tint] {
        &self.tagged
    }

    pub(super) fn strips(&self) -> impl Iterator<Item = &Strip> {
        self.walls.iter().flat_map(|wall| &wall.strips)
    }

    pub(crate) fn walls(&self) -> &[Arc<PaintedWall>] {
        &self.walls
    }

    /// A copy with each wall changed, for drawing and counting only.
    pub(crate) fn with_walls(
        &self,
        change: impl Fn(&Arc<PaintedWall>) -> Arc<PaintedWall>,
    ) -> Self {
        Self::new(self.walls.iter().map(change).collect(), self.tagged.clone())
    }

    pub(super) fn totals(&self) -> Totals {
        self.totals
    }

    pub(super) fn is_empty(&self) -> bool {
        self.walls.is_empty() && self.tagged.is_empty()
    }

    /// Surveys the tile again after some `changes`, and reuses what they have left alone. Gives
    /// `None` if that is all of it.
    pub(super) fn resurvey(
        &self,
        rules: Rules,
        atlas: &Atlas,
        key: TileKey,
        changes: &[Bounds],
    ) -> Option<Self> {
        let _span = tracing::debug_span!("survey tile", x = key.x, z = key.z).entered();
        let walls = self.repaint_walls(rules, atlas, key, changes);
        let tagged = if changes.iter().any(|change| key.is_near(*change, 0.0)) {
            find_tagged_tints(rules.world, atlas, key)
        } else {
            self.tagged.clone()
        };
        let old_walls = self.walls.iter().map(Arc::as_ptr);
        let has_same_walls = walls.iter().map(Arc::as_ptr).eq(old_walls);
        if has_same_walls && tagged == self.tagged {
            return None;
        }
        Some(Self::new(walls, tagged))
    }

    /// A wall keeps its tints if no change is within its reach, and its regions are as they were.
    fn repaint_walls(
        &self,
        rules: Rules,
        atlas: &Atlas,
        key: TileKey,
        changes: &[Bounds],
    ) -> Vec<Arc<PaintedWall>> {
        let mut untouched = FxHashMap::default();
        for wall in &self.walls {
            if !changes.iter().any(|change| wall.reach.touches(*change)) {
                untouched.insert(wall.regions.wall_identity(), wall);
            }
        }
        let found = atlas.tile(rules.world, key);
        let walls = found.walls().par_iter().with_max_len(WALLS_PER_TASK);
        let painted = walls.map(|wall| {
            let regions = wall.regions(rules.world, atlas, &found);
            if let Some(&old) = untouched.get(&regions.wall_identity())
                && old.regions.iter().eq(regions.iter())
            {
                return old.clone();
            }
            let reach = atlas.reach_of(wall);
            let new = PaintedWall::new(rules, key.origin(), wall.shape(), regions, reach);
            Arc::new(new)
        });
        painted.collect()
    }
}

/// The tints in a tile of each class that a tag gives.
fn find_tagged_tints(world: &World, atlas: &Atlas, key: TileKey) -> Vec<Tint> {
    let mut tints = Vec::new();
    if world.bounds().is_empty() {
        return tints;
    }
    let column = key.column(world.bounds()).moved(-key.origin());
    for class in Class::ALL {
        let Source::Tagged { tag, is_usable } = class.spec().source else {
            continue;
        };
        world.for_each_tagged_side(tag, key.origin(), column, |side, error| {
            if is_usable(atlas, side.normal) {
                tints.extend(tint_within_tile(class, &side, error));
            }
        });
    }
    tints
}

/// The part of a triangle that is in the tile to whose origin it is relative.
fn tint_within_tile(class: Class, side: &Triangle, error: f32) -> Option<Tint> {
    let mut outline = Polygon::new(&side.corners);
    TileKey::clip(&mut outline, 0.0);
    if outline.is_empty() {
        return None;
    }
    Some(Tint {
        class,
        barred: false,
        normal: side.normal,
        error,
        corners: outline.corners.iter().copied().collect(),
        extent: None,
    })
}

/// The regions that are not empty, or one around them all if there are many.
pub(crate) fn merged(regions: impl Iterator<Item = Bounds>) -> Vec<Bounds> {
    let regions: Vec<Bounds> = regions.filter(|region| !region.is_empty()).collect();
    if regions.len() > MAX_REGIONS {
        vec![regions.into_iter().fold(Bounds::EMPTY, Bounds::union)]
    } else {
        regions
    }
}

/// Adds the tiles that hold something tintable within `region`, so that empty space costs nothing.
pub(super) fn find_tintable(world: &World, region: Bounds, keys: &mut BTreeSet<TileKey>) {
    let mut tinted_tags: Vec<Tag> = Vec::new();
    for class in Class::ALL {
        if let Source::Tagged { tag, .. } = class.spec().source {
            tinted_tags.push(tag);
        }
    }
    find_holding(world, region, keys, |triangle| {
        let may_be_wall = triangle.normal.y.abs() <= FLATTEST_FACET;
        may_be_wall || tinted_tags.iter().any(|tag| triangle.tags.has(*tag))
    });
}

/// Adds the tiles that hold a triangle that `counts` within `region`.
pub(crate) fn find_holding(
    world: &World,
    region: Bounds,
    keys: &mut BTreeSet<TileKey>,
    counts: impl Fn(&Triangle) -> bool,
) {
    let region_x = Span::new(region.min.x, region.max.x);
    let region_z = Span::new(region.min.z, region.max.z);
    let mut last_added = None;
    world.for_each_triangle(Vec3::ZERO, region, |triangle| {
        // Most triangles of dense art are wholly in the same tile as the one before.
        let mut corners = triangle.corners.iter();
        let is_in_last = corners.all(|corner| Some(TileKey::at(*corner)) == last_added);
        if is_in_last || !counts(&triangle) {
            return;
        }
        // Row by row, since the box around a long diagonal triangle is mostly empty.
        let outline = Polygon::new(&triangle.corners);
        let span_x = outline.span(|corner| corner.x).within(region_x);
        for x in TileKey::index(span_x.low)..=TileKey::index(span_x.high) {
            let in_row = outline.span_within(TileKey::span(x), |it| it.x, |it| it.z);
            let span_z = in_row.within(region_z);
            for z in TileKey::index(span_z.low)..=TileKey::index(span_z.high) {
                let key = TileKey { x, z };
                keys.insert(key);
                last_added = Some(key);
            }
        }
    });
}
