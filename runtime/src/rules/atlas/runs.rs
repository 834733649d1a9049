//! Keeps the parts of a wall's running room that are long enough to run.
//!
//! At one height, the room is a few unbroken *stretches*. One that is too short by itself may go on
//! along other walls, which `follow` finds out.

use std::sync::Arc;

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::follow::{Dependencies, Follower};
use super::{Atlas, Wall};
use crate::math::bisect;
use crate::rules::regions::{Region, Trapezoid};
use crate::rules::{Refusal, Span, Spans, TileKey, WallPlane};
use crate::world::{Bounds, World};

/// Heights are tried this far apart, in metres.
const TRY_EVERY: f32 = 0.3;
/// On a wall so tall that this many would not cover it, they are farther apart.
const MAX_TRIES: f32 = 64.0;
/// The top and the bottom of a run are found to within this many metres.
const PRECISION: f32 = 0.02;

/// Where a wall is runnable.
#[derive(Debug)]
pub struct Runs {
    pub(super) regions: Box<[Region]>,
    dependencies: Dependencies,
}

/// Tests whether the stretches of one wall are long enough, and remembers the answers.
struct Lengths<'a> {
    wall: &'a Wall,
    follower: Follower<'a>,
    /// The stretches at a height, by the bits of that.
    stretches: FxHashMap<u32, Spans>,
    is_long: FxHashMap<StretchKey, bool>,
}

/// Identifies a stretch by the bits of its height and of its left end.
#[derive(PartialEq, Eq, Hash)]
struct StretchKey {
    height: u32,
    left_end: u32,
}

/// A height that has been tried.
#[derive(Clone, Copy)]
struct Tried {
    height: f32,
    runs: bool,
}

impl Runs {
    pub fn new(world: &World, atlas: &Atlas, wall: &Wall) -> Self {
        let mut lengths = Lengths::new(world, atlas, wall);
        let mut regions = Vec::new();
        for trapezoid in &wall.classes(world, atlas).wall_run.trapezoids {
            for heights in lengths.running_heights(trapezoid) {
                regions.push(Region {
                    heights,
                    ..Region::whole(*trapezoid)
                });
            }
        }
        Self {
            regions: regions.into(),
            dependencies: lengths.follower.into_dependencies(),
        }
    }

    /// Whether a point of the wall's frame is runnable.
    pub fn contains(&self, point: Vec3, plane: &WallPlane) -> bool {
        self.regions
            .iter()
            .any(|region| region.contains(point, plane))
    }

    /// Why a point of a wall's frame, which has room, is in no region.
    pub fn refusal(world: &World, atlas: &Atlas, wall: &Wall, point: Vec3) -> Refusal {
        let shape = wall.shape();
        let room = &wall.classes(world, atlas).wall_run;
        let Some(stretch) = room.stretch_through(point, shape, &atlas.criteria) else {
            return Refusal::SmallPatch;
        };
        let mut follower = Follower::new(world, atlas, shape.tags);
        match follower.check(shape, stretch, point.y) {
            Ok(()) => Refusal::SmallPatch,
            Err(refusal) => refusal,
        }
    }

    /// Whether a ray that followed the wall may have gone through one of some boxes.
    pub(super) fn has_ray_through(&self, boxes: &[Bounds]) -> bool {
        let rays = self.dependencies.ray_bounds;
        boxes.iter().any(|bounds| bounds.touches(rays))
    }

    /// The tiles of the faces that those rays met.
    pub(super) fn tiles_met(&self) -> impl Iterator<Item = TileKey> {
        self.dependencies.faces.iter().map(|met| met.tile)
    }

    /// Whether each face that they met is still part of the same wall, with the same classes.
    pub(super) fn still_hold(&self, world: &World, atlas: &Atlas) -> bool {
        self.dependencies.faces.iter().all(|met| {
            let wall = atlas.wall_of(world, met.tile, met.face);
            let classes = wall.as_ref().map(|wall| wall.classes(world, atlas));
            classes.map(Arc::as_ptr) == met.classes.as_ref().map(Arc::as_ptr)
        })
    }
}

impl<'a> Lengths<'a> {
    fn new(world: &'a World, atlas: &'a Atlas, wall: &'a Wall) -> Self {
        Self {
            wall,
            follower: Follower::new(world, atlas, wall.shape().tags),
            stretches: FxHashMap::default(),
            is_long: FxHashMap::default(),
        }
    }

    fn stretches_at(&mut self, height: f32) -> &Spans {
        let Follower { world, atlas, .. } = self.follower;
        let room = &self.wall.classes(world, atlas).wall_run;
        let entry = self.stretches.entry(height.to_bits());
        entry.or_insert_with(|| room.stretches_at(height, self.wall.shape(), &atlas.criteria))
    }

    /// The stretch at one height that shares most with a trapezoid.
    fn stretch_of(&mut self, trapezoid: &Trapezoid, height: f32) -> Option<Span> {
        let own = trapezoid.places_at(height);
        let shared = |stretch: &Span| stretch.within(own).length();
        let stretches = self.stretches_at(height).iter();
        stretches
            .filter(|stretch| stretch.touches(own))
            .max_by(|a, b| shared(a).total_cmp(&shared(b)))
    }

    /// Whether a trapezoid's stretch at one height is long enough. `None` if it has none there.
    fn runs_at(&mut self, trapezoid: &Trapezoid, height: f32) -> Option<bool> {
        let stretch = self.stretch_of(trapezoid, height)?;
        let shape = self.wall.shape();
        if self.follower.is_long_by_itself(shape, stretch) {
            return Some(true);
        }
        let entry = self.is_long.entry(StretchKey {
            height: height.to_bits(),
            left_end: stretch.low.to_bits(),
        });
        let is_long = entry.or_insert_with(|| self.follower.check(shape, stretch, height).is_ok());
        Some(*is_long)
    }

    /// Where a run ends, between a height at which it is long enough and one at which it is not.
    fn limit_between(&mut self, trapezoid: &Trapezoid, runs: f32, fails: f32) -> f32 {
        bisect(runs, fails, PRECISION, |height| {
            self.runs_at(trapezoid, height) == Some(true)
        })
    }

    /// The heights at which a trapezoid is runnable. A span that goes on to the trapezoid's top or
    /// bottom is endless there.
    fn running_heights(&mut self, trapezoid: &Trapezoid) -> Vec<Span> {
        let mut found: Vec<Span> = Vec::new();
        let mut previous: Option<Tried> = None;
        for height in tried_heights(trapezoid.heights()) {
            // Where the wall has no facet, either answer will do.
            let Some(runs) = self.runs_at(trapezoid, height) else {
                continue;
            };
            match previous {
                None if runs => found.push(Span::ALL),
                Some(below) if runs && !below.runs => {
                    let bottom = self.limit_between(trapezoid, height, below.height);
                    found.push(Span::new(bottom, f32::INFINITY));
                }
                Some(below) if !runs && below.runs => {
                    if let Some(open) = found.last_mut() {
                        open.high = self.limit_between(trapezoid, below.height, height);
                    }
                }
                _ => {}
            }
            previous = Some(Tried { height, runs });
        }
        found.retain(|heights| self.is_usable(*heights, trapezoid));
        found
    }

    /// A thin stripe is no use, unless the run may go on in the wall above or below.
    fn is_usable(&self, heights: Span, trapezoid: &Trapezoid) -> bool {
        let stripe = heights.within(trapezoid.heights());
        let is_thick = stripe.length() >= self.follower.atlas.criteria.wall.slit;
        let inner_heights = self.wall.shape().heights.grown(-PRECISION);
        heights == Span::ALL || is_thick || !inner_heights.encloses(stripe)
    }
}

/// The heights to try: just within both ends, and between them on a grid. All trapezoids share
/// that, so that they share answers too.
fn tried_heights(heights: Span) -> impl Iterator<Item = f32> {
    let inset = (PRECISION / 2.0).min(heights.length() / 2.0);
    let heights = heights.grown(-inset);
    let mut spacing = TRY_EVERY;
    while heights.length() > MAX_TRIES * spacing {
        spacing *= 2.0;
    }
    let first = (heights.low / spacing).floor() as i32 + 1;
    let grid = (first..).map(move |index| index as f32 * spacing);
    let between = grid.take_while(move |height| *height < heights.high);
    std::iter::once(heights.low)
        .chain(between)
        .chain([heights.high])
}
