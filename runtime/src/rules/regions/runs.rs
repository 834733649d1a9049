//! Keeps the parts of a wall's running room that are long enough to run.

use std::sync::Arc;

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::follow::{Follower, Trail};
use super::{Region, Trapezoid};
use crate::math::bisect;
use crate::rules::atlas::{Atlas, Wall};
use crate::rules::{Refusal, Span, Spans, TileKey};
use crate::world::{Bounds, World};

/// Heights are tried this far apart, in metres.
const TRY_EVERY: f32 = 0.3;
/// On a wall so tall that this many would not cover it, they are farther apart.
const MOST_TRIES: f32 = 64.0;
/// The top and the bottom of a run are found to within this many metres.
const PRECISION: f32 = 0.02;

/// Where a wall is runnable.
#[derive(Debug)]
pub(in crate::rules) struct Runs {
    pub regions: Box<[Region]>,
    trail: Trail,
}

/// Asks whether the stretches of one wall are long enough, and remembers the answers.
struct Lengths<'a> {
    wall: &'a Wall,
    follower: Follower<'a>,
    /// By the bits of the height: the stretches there.
    stretches: FxHashMap<u32, Spans>,
    /// By the bits of the height and of the stretch's left end.
    is_long: FxHashMap<[u32; 2], bool>,
}

impl Runs {
    pub fn new(world: &World, atlas: &Atlas, wall: &Wall) -> Self {
        let mut lengths = Lengths::new(world, atlas, wall);
        let mut regions = Vec::new();
        for trapezoid in &wall.classes(world, atlas).run_room.trapezoids {
            for heights in lengths.running_heights(trapezoid) {
                regions.push(Region {
                    heights,
                    ..Region::whole(*trapezoid)
                });
            }
        }
        Self {
            regions: regions.into(),
            trail: lengths.follower.into_trail(),
        }
    }

    /// Why a point of a wall's frame, which has room, is in no region.
    pub fn refusal(world: &World, atlas: &Atlas, wall: &Wall, point: Vec3) -> Refusal {
        let shape = wall.shape();
        let stretch =
            wall.classes(world, atlas)
                .run_room
                .stretch_through(point, shape, &atlas.criteria);
        let mut follower = Follower::new(world, atlas, shape.tags);
        let refusal = stretch.and_then(|stretch| follower.check(shape, stretch, point.y).err());
        refusal.unwrap_or(Refusal::SmallPatch)
    }

    /// Whether a ray that followed the wall went through one of some boxes.
    pub fn looked_into(&self, changes: &[Bounds]) -> bool {
        changes
            .iter()
            .any(|change| change.touches(self.trail.bounds))
    }

    /// The tiles of the walls that those rays met.
    pub fn tiles_seen(&self) -> impl Iterator<Item = TileKey> {
        self.trail.sightings.iter().map(|sighting| sighting.tile)
    }

    /// Whether each face that they met is still part of the same wall, with the same classes.
    pub fn still_hold(&self, world: &World, atlas: &Atlas) -> bool {
        self.trail.sightings.iter().all(|sighting| {
            let wall = atlas.wall_of(world, sighting.tile, sighting.face);
            let classes = wall.as_ref().map(|wall| wall.classes(world, atlas));
            classes.map(Arc::as_ptr) == sighting.classes.as_ref().map(Arc::as_ptr)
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
        let room = &self.wall.classes(world, atlas).run_room;
        let find = || room.stretches_at(height, self.wall.shape(), &atlas.criteria);
        self.stretches.entry(height.to_bits()).or_insert_with(find)
    }

    /// Whether the stretch that a trapezoid is most part of, at one height, is long enough. `None` if there is none.
    fn runs_at(&mut self, trapezoid: &Trapezoid, height: f32) -> Option<bool> {
        let own = trapezoid.places_at(height);
        let shared = |stretch: &Span| stretch.within(own).length();
        let touching = self
            .stretches_at(height)
            .iter()
            .filter(|stretch| stretch.touches(own));
        let stretch = touching.max_by(|a, b| shared(a).total_cmp(&shared(b)))?;
        if self.follower.is_long_by_itself(self.wall.shape(), stretch) {
            return Some(true);
        }
        let check = || {
            self.follower
                .check(self.wall.shape(), stretch, height)
                .is_ok()
        };
        Some(
            *self
                .is_long
                .entry([height.to_bits(), stretch.low.to_bits()])
                .or_insert_with(check),
        )
    }

    /// The heights at which a trapezoid runs. One that goes on to the trapezoid's top or bottom has no end there.
    fn running_heights(&mut self, trapezoid: &Trapezoid) -> Vec<Span> {
        let mut found: Vec<Span> = Vec::new();
        let mut below: Option<(f32, bool)> = None;
        for height in tried_heights(trapezoid.heights()) {
            // Where the wall has no facet, either answer will do.
            let Some(runs) = self.runs_at(trapezoid, height) else {
                continue;
            };
            let mut holds = |height: f32| self.runs_at(trapezoid, height) == Some(true);
            match (below, found.last_mut()) {
                (None, _) if runs => found.push(Span::ALL),
                (Some((lower, false)), _) if runs => {
                    found.push(Span::new(
                        bisect(height, lower, PRECISION, &mut holds),
                        f32::INFINITY,
                    ));
                }
                (Some((lower, true)), Some(open)) if !runs => {
                    open.high = bisect(lower, height, PRECISION, &mut holds)
                }
                _ => {}
            }
            below = Some((height, runs));
        }
        // A thin stripe is no use, unless the run goes on in the wall above or below.
        let own = self.wall.shape().heights;
        let slit = self.follower.atlas.criteria.wall.slit;
        found.retain(|heights| {
            let stripe = heights.within(trapezoid.heights());
            *heights == Span::ALL
                || stripe.length() >= slit
                || !own.grown(-PRECISION).encloses(stripe)
        });
        found
    }
}

/// Just within both ends, and between them on a grid that all trapezoids share, so that they share answers too.
fn tried_heights(heights: Span) -> impl Iterator<Item = f32> {
    let heights = heights.grown(-(PRECISION / 2.0).min(heights.length() / 2.0));
    let mut spacing = TRY_EVERY;
    while heights.length() > MOST_TRIES * spacing {
        spacing *= 2.0;
    }
    let first = (heights.low / spacing).floor() as i32 + 1;
    let grid = (first..).map(move |index| index as f32 * spacing);
    let between = grid.take_while(move |height| *height < heights.high);
    std::iter::once(heights.low)
        .chain(between)
        .chain([heights.high])
}
