//! Where things happened in a skirmish, as shades on the floors.

use glam::{IVec3, Vec3};
use parapet_runtime::math::flat;
use parapet_runtime::tactics::CELL;
use rayon::prelude::*;

use super::Skirmish;
use crate::floor_overlay::{FloorOverlay, Shade};
use crate::spatial_grid::SpatialGrid;
use crate::tints::Strip;

/// A death or a kill warms the floor within this many metres, and a step within this many.
const EVENT_RADIUS: f32 = 2.5;
const TRAFFIC_RADIUS: f32 = 1.2;
/// It warms floors that are up to this many metres above or below it.
const MAX_RISE: f32 = 1.3;
/// A stance is at a stretch of cover within this many body radii, if it faces within 60° of it.
const STANCE_REACH: f32 = 2.5;
const STANCE_FACING: f32 = 0.5;

/// What a heat map counts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum HeatMap {
    /// Where bots fell.
    #[default]
    Deaths,
    /// Where they were shot from.
    Kills,
    /// Where they went.
    Traffic,
}

impl Skirmish {
    /// The floors by how much happened on them, up to the most that did anywhere, and the cover
    /// that was never taken.
    pub fn heat_map(&self, map: HeatMap) -> FloorOverlay {
        let deaths = self.deaths();
        let (sources, radius): (Vec<(Vec3, f32)>, f32) = match map {
            HeatMap::Deaths => (deaths.map(|it| (it.at, 1.0)).collect(), EVENT_RADIUS),
            HeatMap::Kills => {
                let killers = deaths.filter_map(|it| it.from);
                (killers.map(|it| (it, 1.0)).collect(), EVENT_RADIUS)
            }
            HeatMap::Traffic => (self.traffic(), TRAFFIC_RADIUS),
        };
        let places = sources.iter().map(|(at, _)| *at);
        let lookup = SpatialGrid::new(radius.max(MAX_RISE), places.enumerate());
        let ground = self.field.ground();
        let heat_at = |place: Vec3| -> f32 {
            let near = lookup.near(place).map(|index| sources[index]);
            near.map(|(at, weight)| weight * falloff(at - place, radius))
                .sum()
        };
        let heats = ground.samples.par_iter().map(|sample| heat_at(sample.feet));
        let hottest = heats.reduce(|| f32::MIN_POSITIVE, f32::max);
        let floors = ground.drawn(|cell, overlay| {
            // The root keeps one crowded place from hiding all the others.
            let corners = cell.polygon.corners.iter();
            let corners = corners.map(|it| (*it, (heat_at(*it) / hottest).sqrt().min(1.0)));
            let corners = Vec::from_iter(corners);
            if corners.iter().any(|(_, heat)| *heat > 0.0) {
                let shaded = corners
                    .into_iter()
                    .map(|(at, heat)| (at, Shade::Heat(heat)));
                overlay.add_floor(cell.is_exterior, shaded);
            }
        });

        let mut unused = FloorOverlay::default();
        for Strip {
            out, left, right, ..
        } in self.unused_of(&self.offered_cover())
        {
            let corners = [left.bottom, right.bottom, right.top, left.top];
            unused.add(out, corners.map(|corner| (corner, Shade::UnusedCover)));
        }
        floors.joined(unused.with_exterior_apart(self.field.rules().world))
    }

    fn traffic(&self) -> Vec<(Vec3, f32)> {
        let mut sums = std::collections::BTreeMap::<[i32; 3], f32>::new();
        for (cube, metres) in self.rounds.iter().flat_map(|round| &round.traffic) {
            *sums.entry(*cube).or_default() += metres;
        }
        let place = |cube: [i32; 3]| IVec3::from(cube).as_vec3() * CELL;
        sums.into_iter()
            .map(|(cube, sum)| (place(cube), sum))
            .collect()
    }

    /// How many metres of cover a bot could take, and how many of those none did.
    pub fn cover_metres(&self) -> (f32, f32) {
        let offered = self.offered_cover();
        (
            total_length(&offered),
            total_length(&self.unused_of(&offered)),
        )
    }

    fn offered_cover(&self) -> Vec<Strip> {
        let spots = self.field.tactics().network().baked.spots.iter();
        let stances = Vec::from_iter(spots.map(|spot| (spot.stance, spot.out)));
        self.sort_cover(self.field.cover(), &stances).0
    }

    fn unused_of(&self, offered: &[Strip]) -> Vec<Strip> {
        let taken = self.rounds.iter().flat_map(|round| &round.stances);
        let stances = Vec::from_iter(taken.copied());
        self.sort_cover(offered, &stances).1
    }

    /// The strips that have one of some stances, and those that have none.
    fn sort_cover(&self, strips: &[Strip], stances: &[(Vec3, Vec3)]) -> (Vec<Strip>, Vec<Strip>) {
        let reach = STANCE_REACH * self.field.rules().profile.body.radius;
        let places = stances.iter().map(|(feet, _)| *feet);
        let lookup = SpatialGrid::new(2.0 * reach, places.enumerate());
        strips.par_iter().partition(|strip| {
            let steps = (strip.length() / reach).ceil().max(1.0);
            let along = (0..=steps as u32).map(|it| strip.at(it as f32 / steps).bottom);
            along.flat_map(|foot| lookup.near(foot)).any(|index| {
                let (feet, out) = stances[index];
                strip.nearest(feet).bottom.distance(feet) <= reach
                    && out.dot(strip.out) > STANCE_FACING
            })
        })
    }
}

fn total_length(strips: &[Strip]) -> f32 {
    // An empty sum is −0.
    strips.iter().map(Strip::length).sum::<f32>().abs()
}

/// How much of its weight something gives to a place that is `offset` from it.
fn falloff(offset: Vec3, radius: f32) -> f32 {
    if offset.y.abs() > MAX_RISE {
        return 0.0;
    }
    let nearness = (1.0 - flat(offset).length_squared() / (radius * radius)).max(0.0);
    nearness.powi(3)
}
