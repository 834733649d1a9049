//! Choosing samples: on walls that can be seen, and clear of the edges of tints.
//!
//! Most of a level is nowhere near any tint, and proves little. So half the untinted samples are
//! near misses: just beyond a tint, or refused by a measurement that is not far short.

use std::f32::consts::{FRAC_PI_4, TAU};

use fastrand::Rng;
use glam::{Vec2, Vec3, Vec3Swizzles};
use parapet_runtime::rules::bulk::Span;
use parapet_runtime::world::{Bounds, Hit};
use rayon::prelude::*;

use super::surfaces::{SurfacePoint, Surfaces};
use crate::classes::{Class, EDGE_MARGIN, Move, Overlay, Sample};
use crate::fan::fan;
use crate::raycast;
use crate::tints::{Survey, Tint};

/// At most this many points are drawn for each sample that is wanted.
const MAX_DRAWS: usize = 40;
/// A sample is just beyond a tint if it is within this many body radii of a point of it.
const JUST_BEYOND: f32 = 2.0;
/// A ray has found the very point that it was aimed at if it ends within this many metres of it.
const SAME_POINT: f32 = EDGE_MARGIN / 10.0;
/// A tint faces away from a sample if the cosine between them is at most this, which is 120°. It
/// is then the far side of a thin wall, and of no use to a character on this side.
const FACING_AWAY: f32 = -0.5;

/// Draws the samples for the move of one overlay.
pub(super) struct Sampler<'a> {
    survey: &'a Survey,
    overlay: Overlay,
    walls: &'a Surfaces,
    /// The tints that promise the move.
    tints: Surfaces,
    seed: u64,
}

pub(super) struct UntintedSamples {
    pub all: Vec<Sample>,
    /// How many of them are near misses.
    pub near_misses: usize,
}

/// The surfaces of a survey's world that are upright enough for a wall.
pub(super) fn upright_surfaces(survey: &Survey) -> Surfaces {
    let mut walls = Surfaces::default();
    let world = &survey.world;
    if world.bounds().is_empty() {
        return walls;
    }
    world.for_each_triangle(Vec3::ZERO, world.bounds(), |triangle| {
        for side in triangle.sides() {
            if is_upright(survey, side.normal) {
                walls.add(side.corners, side.normal);
            }
        }
    });
    walls
}

fn is_upright(survey: &Survey, normal: Vec3) -> bool {
    normal.y.abs() <= survey.profile.wall.max_tilt.to_radians().sin()
}

impl<'a> Sampler<'a> {
    pub fn new(survey: &'a Survey, walls: &'a Surfaces, overlay: Overlay, seed: u64) -> Self {
        let mut tints = Surfaces::default();
        for (key, tile) in &survey.tiles {
            for tint in tile.tints().filter(|tint| tint.offers(overlay)) {
                let corners = tint.outline_in_world(*key).corners;
                for triangle in fan(0, corners.len()) {
                    tints.add(triangle.map(|index| corners[index as usize]), tint.normal);
                }
            }
        }
        Self {
            survey,
            overlay,
            walls,
            tints,
            seed,
        }
    }

    /// Up to `count` tinted samples, evenly by area.
    pub fn tinted(&self, count: usize) -> Vec<Sample> {
        let on_a_tint = |random: &mut Rng| self.tints.draw(random);
        self.draw(count, on_a_tint, |at| self.tinted_sample(at))
    }

    /// Up to `count` untinted samples. Half of them are near misses, if the level has so many.
    pub fn untinted(&self, count: usize, tried: &Move) -> UntintedSamples {
        let on_any_wall = |random: &mut Rng| self.walls.draw(random);
        let beyond_a_tint = |random: &mut Rng| self.draw_beyond_a_tint(random);
        let is_near_miss = |hit: &Hit| (tried.is_near_miss)(self.survey.rules(), hit);
        let if_near_miss = |at| self.untinted_sample(at, is_near_miss);
        let if_untinted = |at| self.untinted_sample(at, |_| true);

        // Near misses are of two kinds, in equal parts: points that only just fail a rule, and points
        // just beyond the edge of a tint. The second kind makes up for any lack of the first.
        let wanted_near_misses = count / 2;
        let mut all = self.draw(wanted_near_misses / 2, on_any_wall, if_near_miss);
        all.extend(self.draw(wanted_near_misses - all.len(), beyond_a_tint, if_untinted));
        let near_misses = all.len();
        all.extend(self.draw(count - near_misses, on_any_wall, if_untinted));
        UntintedSamples { all, near_misses }
    }

    /// Draws points until `count` of them have been kept as samples, or there seem to be no more.
    fn draw(
        &self,
        count: usize,
        source: impl Fn(&mut Rng) -> Option<SurfacePoint>,
        keep: impl Fn(SurfacePoint) -> Option<Sample> + Sync + Send,
    ) -> Vec<Sample> {
        // With the count in the seed, two draws from one source give different points.
        let mut random = Rng::with_seed(self.seed ^ ((count as u64) << 32));
        let mut samples = Vec::new();
        for _ in 0..MAX_DRAWS {
            if samples.len() >= count {
                break;
            }
            let points: Vec<SurfacePoint> =
                (0..count).filter_map(|_| source(&mut random)).collect();
            samples.par_extend(points.into_par_iter().filter_map(&keep));
        }
        samples.truncate(count);
        samples
    }

    /// A point of a wall within a disc around a point of a tint.
    fn draw_beyond_a_tint(&self, random: &mut Rng) -> Option<SurfacePoint> {
        let on_tint = self.tints.draw(random)?;
        let radius = JUST_BEYOND * self.survey.profile.body.radius;
        let offset = Vec2::from_angle(random.f32() * TAU) * radius * random.f32().sqrt();
        let hit = raycast::wall_at(self.survey.rules(), on_tint.moved(offset), on_tint.normal)?;
        is_upright(self.survey, hit.normal).then_some(SurfacePoint {
            point: hit.point,
            normal: hit.normal,
        })
    }

    /// The surface at a point, unless it is behind another layer of its wall or inside a solid.
    fn exposed_surface(&self, at: SurfacePoint) -> Option<Hit> {
        let rules = self.survey.rules();
        let hit = raycast::wall_at(rules, at.point, at.normal)?;
        let is_foremost = hit.point.distance(at.point) < SAME_POINT;
        (is_foremost && rules.check_exposed(&hit).is_ok()).then_some(hit)
    }

    /// The class that promises the move at a point, if one does.
    fn class_at(&self, hit: &Hit) -> Option<Class> {
        let class = self.survey.read(hit).class_in(self.overlay)?;
        class.offers(self.overlay).then_some(class)
    }

    fn tinted_sample(&self, at: SurfacePoint) -> Option<Sample> {
        let hit = self.exposed_surface(at)?;
        let class = self.class_at(&hit)?;
        // The same class must be all round it, in eight directions.
        for eighth in 0..8 {
            let beside = at.moved(Vec2::from_angle(eighth as f32 * FRAC_PI_4) * EDGE_MARGIN);
            let hit_beside = self.survey.surface_at(beside, at.normal)?;
            if self.class_at(&hit_beside) != Some(class) {
                return None;
            }
        }
        Some(Sample {
            point: at.point,
            normal: at.normal,
            class: Some(class),
        })
    }

    fn untinted_sample(
        &self,
        at: SurfacePoint,
        is_wanted: impl Fn(&Hit) -> bool,
    ) -> Option<Sample> {
        let hit = self.exposed_surface(at)?;
        if self.class_at(&hit).is_some() || !is_wanted(&hit) || self.has_tint_beside(at) {
            return None;
        }
        Some(Sample {
            point: at.point,
            normal: at.normal,
            class: None,
        })
    }

    /// Whether a tint is within a body's radius sideways, at about the same height. A trial there
    /// could work on the tint, and be taken for one that worked on the sample.
    fn has_tint_beside(&self, at: SurfacePoint) -> bool {
        let radius = self.survey.profile.body.radius;
        let around = Bounds::around([at.point]).grown(Vec3::splat(radius));
        for (key, tile) in self.survey.tiles_near(around) {
            let point_in_tile = at.point - key.origin();
            for tint in tile.tints_near(around) {
                if tint.offers(self.overlay)
                    && tint.normal.dot(at.normal) > FACING_AWAY
                    && is_within_sideways(tint, point_in_tile, radius)
                {
                    return true;
                }
            }
        }
        false
    }
}

/// Whether the part of a tint that is level with a point is within `distance` of it.
fn is_within_sideways(tint: &Tint, point: Vec3, distance: f32) -> bool {
    let mut level_part = tint.outline();
    level_part.clip_to(Span::around(point.y, EDGE_MARGIN), |corner| corner.y);
    level_part.edges().any(|(from, to)| {
        let edge = (to - from).xz();
        let offset = (point - from).xz();
        let share = offset.dot(edge) / edge.length_squared().max(f32::MIN_POSITIVE);
        offset.distance(edge * share.clamp(0.0, 1.0)) <= distance
    })
}
