//! Squares of the ground plan, each with everything above and below it.

use std::collections::{BTreeSet, HashMap};
use std::ops::RangeInclusive;
use std::sync::Arc;

use glam::Vec3;
use parapet_runtime::level::Tag;
use parapet_runtime::rules::Rules;
use parapet_runtime::rules::bulk::{FLATTEST_FACET, Polygon, Span};
use parapet_runtime::world::{Bounds, Triangle, World};
use rayon::prelude::*;

use super::planes::{KnownPlanes, Planes};
use super::walls::{self, Facet, Wall};
use super::{Class, Painted, Strip, Tint, Totals, paint};

/// A tile's side, in metres.
pub(crate) const SIZE: f32 = 8.0;
/// Tiles are shifted off the grid by this many metres, so that no modelled wall lies on a border.
const SHIFT: f32 = 0.34375;
/// More changed regions than this are handled as one.
const MAX_REGIONS: usize = 64;

/// Which tile.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TileKey(i32, i32);

/// The tints of one tile.
#[derive(Debug, Default)]
pub struct Tile {
    walls: Vec<Arc<Painted>>,
    /// The tints that need no wall: where the hook holds.
    holds: Vec<Tint>,
    planes: KnownPlanes,
    totals: Totals,
}

fn index(coordinate: f32) -> i32 {
    ((coordinate - SHIFT) / SIZE).round() as i32
}

fn middle(index: i32) -> f32 {
    index as f32 * SIZE + SHIFT
}

impl TileKey {
    pub(crate) fn at(point: Vec3) -> Self {
        Self(index(point.x), index(point.z))
    }

    /// The point that the tile's tints are relative to: its middle, at height 0.
    pub fn origin(self) -> Vec3 {
        Vec3::new(middle(self.0), 0.0, middle(self.1))
    }

    /// The tiles that a region touches, a row at a time.
    pub(crate) fn rows(region: Bounds) -> impl Iterator<Item = RangeInclusive<Self>> {
        let (low, high) = (Self::at(region.min), Self::at(region.max));
        (low.0..=high.0).map(move |x| Self(x, low.1)..=Self(x, high.1))
    }

    /// The tile's box, between the heights of `extent`.
    pub(crate) fn column(self, extent: Bounds) -> Bounds {
        let line = Bounds {
            min: self.origin().with_y(extent.min.y),
            max: self.origin().with_y(extent.max.y),
        };
        line.grown(Vec3::new(SIZE / 2.0, 0.0, SIZE / 2.0))
    }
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

fn is_steep(triangle: &Triangle) -> bool {
    triangle.normal.y.abs() <= FLATTEST_FACET
}

/// Adds the tiles that hold something tintable within `region`, so that empty extent costs nothing.
pub(crate) fn find_occupied(world: &World, region: Bounds, keys: &mut BTreeSet<TileKey>) {
    find_holding(world, region, keys, |triangle| {
        is_steep(triangle) || triangle.tags.has(Tag::Grapple)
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
        if !counts(&triangle) {
            return;
        }
        let outline = Polygon::new(&triangle.corners);
        let across = outline
            .span(|corner| corner.x)
            .within(Span::new(region.min.x, region.max.x));
        for x in index(across.low)..=index(across.high) {
            let along = outline.span_within(
                Span::around(middle(x), SIZE / 2.0),
                |corner| corner.x,
                |corner| corner.z,
            );
            let along = along.within(Span::new(region.min.z, region.max.z));
            for key in (index(along.low)..=index(along.high)).map(|z| TileKey(x, z)) {
                if last.replace(key) != Some(key) {
                    keys.insert(key);
                }
            }
        }
    });
}

impl Tile {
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
        let walls: Vec<_> = self.walls.iter().map(change).collect();
        let totals = walls
            .iter()
            .fold(Totals::default(), |sum, painted| sum.plus(painted.totals));
        Self {
            walls,
            totals,
            holds: self.holds.clone(),
            ..Self::default()
        }
    }

    pub(crate) fn totals(&self) -> Totals {
        self.totals
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.walls.is_empty() && self.holds.is_empty()
    }

    /// Surveys a tile, reusing what of `old` is out of reach of the `changes` since. Gives `None` if that is all of it.
    pub(crate) fn survey(
        rules: Rules,
        key: TileKey,
        extent: Bounds,
        old: Option<&Self>,
        changes: &[Bounds],
    ) -> Option<Self> {
        let is_touched =
            |painted: &Painted| changes.iter().any(|change| painted.reach.touches(*change));
        let neighbourhood = key.column(extent).grown(Vec3::new(
            rules.plane_reach(),
            f32::MAX,
            rules.plane_reach(),
        ));
        if old.is_some_and(|old| !old.walls.iter().any(|it| is_touched(it)))
            && !changes.iter().any(|change| change.touches(neighbourhood))
        {
            return None;
        }
        let (origin, mut tile, mut facets) = (key.origin(), Self::default(), Vec::new());
        let column = key.column(extent);
        rules
            .world
            .for_each_triangle(origin, column.moved(-origin), |triangle| {
                let holds_hook = rules.profile.grapple.enabled && triangle.tags.has(Tag::Grapple);
                for side in triangle.sides().filter(|side| holds_hook || is_steep(side)) {
                    let mut outline = Polygon::new(&side.corners);
                    outline.clip_to(Span::around(0.0, SIZE / 2.0), |corner| corner.x);
                    outline.clip_to(Span::around(0.0, SIZE / 2.0), |corner| corner.z);
                    if holds_hook && !outline.is_empty() {
                        let corners = outline.0.iter().map(|corner| (*corner, 0.0)).collect();
                        tile.holds.push(Tint {
                            class: Class::Grapple,
                            barred: false,
                            normal: side.normal,
                            corners,
                        });
                    }
                    if is_steep(&side) {
                        facets.extend(Facet::new(outline, side.normal, side.tags));
                    }
                }
            });
        let kept = old
            .iter()
            .flat_map(|old| &old.walls)
            .filter(|painted| !is_touched(painted));
        let kept: HashMap<u64, &Arc<Painted>> =
            kept.map(|painted| (painted.print, painted)).collect();
        let paint = |wall: Wall| {
            kept.get(&wall.print()).map_or_else(
                || Arc::new(paint::wall(rules, origin, &wall)),
                |it| Arc::clone(it),
            )
        };
        let mut planes = Planes::new(rules, origin, old.map(|old| &old.planes), changes);
        let walls = walls::group(&mut planes, facets);
        tile.walls = walls.into_par_iter().with_max_len(1).map(paint).collect();
        tile.planes = planes.found;
        tile.totals = tile
            .walls
            .iter()
            .fold(Totals::default(), |sum, painted| sum.plus(painted.totals));
        Some(tile)
    }
}
