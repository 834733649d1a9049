//! Choosing spots: on walls that can be seen, and clear of the edges of tints.
//!
//! Most of a level is nowhere near any tint, and proves little. So half the untinted spots are near
//! misses: just beyond a tint, or refused by a measurement that is not far short.

use std::f32::consts::{FRAC_PI_4, TAU};

use glam::{Vec2, Vec3, Vec3Swizzles};
use parapet_runtime::rules::bulk::Span;
use parapet_runtime::rules::{CoverClass, Refusal};
use parapet_runtime::world::{Bounds, Hit};
use rayon::prelude::*;

use super::Move;
use super::surfaces::{Place, Surfaces};
use crate::fan::fan;
use crate::tints::{Class, Survey, TileKey, Tint};

/// The tints claim to be right to within this many metres of their edges.
pub(super) const MARGIN: f32 = 0.05;
/// At most this many places are drawn for each spot that is wanted.
const DRAWS: usize = 40;
/// A spot is just beyond a tint if it is within this many body radii of a point of it.
const JUST_BEYOND: f32 = 2.0;
/// A measurement is not far short from this share of what the rule needs.
const NEARLY: f32 = 0.75;

#[derive(Debug, Clone, Copy)]
pub(super) struct Spot {
    pub point: Vec3,
    pub normal: Vec3,
    /// Its tint, for the move in question.
    pub class: Option<Class>,
}

/// Draws the spots for one move.
pub(super) struct Sampler<'a> {
    survey: &'a Survey,
    tried: Move,
    walls: &'a Surfaces,
    tints: Surfaces,
    seed: u64,
}

/// The surfaces of a survey's world that are upright enough for a wall.
pub(super) fn walls(survey: &Survey) -> Surfaces {
    let mut walls = Surfaces::default();
    let bounds = survey.world.bounds();
    if !bounds.is_empty() {
        survey
            .world
            .for_each_triangle(Vec3::ZERO, bounds, |triangle| {
                for side in triangle
                    .sides()
                    .filter(|side| is_upright(survey, side.normal))
                {
                    walls.add(side.corners, side.normal);
                }
            });
    }
    walls
}

fn is_upright(survey: &Survey, normal: Vec3) -> bool {
    normal.y.abs() <= survey.profile.wall.max_tilt.to_radians().sin()
}

/// A point of a wall, moved along it and up it.
fn moved(place: Place, by: Vec2) -> Vec3 {
    place.point + Vec3::Y.cross(place.normal).normalize() * by.x + Vec3::Y * by.y
}

impl Move {
    fn is_offered_by(self, tint: &Tint) -> bool {
        let is_own = match self {
            Self::Cover => matches!(tint.class, Class::Cover(class) if class.hides()),
            Self::WallRun => tint.class == Class::WallRun,
            Self::Ledge => tint.class == Class::Ledge,
        };
        is_own && !tint.barred
    }
}

impl<'a> Sampler<'a> {
    pub fn new(survey: &'a Survey, walls: &'a Surfaces, tried: Move, seed: u64) -> Self {
        let mut tints = Surfaces::default();
        for (key, tile) in &survey.tiles {
            for tint in tile.tints().filter(|tint| tried.is_offered_by(tint)) {
                let corners: Vec<Vec3> = tint
                    .corners()
                    .map(|(corner, _)| corner + key.origin())
                    .collect();
                for triangle in fan(0, corners.len()) {
                    tints.add(triangle.map(|index| corners[index as usize]), tint.normal);
                }
            }
        }
        Self {
            survey,
            tried,
            walls,
            tints,
            seed,
        }
    }

    /// Up to `count` tinted spots, evenly by area.
    pub fn tinted(&self, count: usize) -> Vec<Spot> {
        self.draw(
            count,
            |random| self.tints.draw(random),
            |place| self.tinted_spot(place),
        )
    }

    /// Up to `count` untinted spots, and how many of them are near misses. That is half, if the level has so many.
    pub fn untinted(&self, count: usize) -> (Vec<Spot>, usize) {
        let any_wall = |random: &mut fastrand::Rng| self.walls.draw(random);
        let mut spots = self.draw(count / 4, any_wall, |place| {
            self.untinted_spot(place, |hit| self.is_not_far_short(hit))
        });
        let beyond = |random: &mut fastrand::Rng| self.draw_beyond_a_tint(random);
        spots.extend(self.draw(count / 2 - spots.len(), beyond, |place| {
            self.untinted_spot(place, |_| true)
        }));
        let near_misses = spots.len();
        spots.extend(self.draw(count - near_misses, any_wall, |place| {
            self.untinted_spot(place, |_| true)
        }));
        (spots, near_misses)
    }

    /// Draws places until `count` of them have been kept as spots, or there seem to be no more.
    fn draw(
        &self,
        count: usize,
        source: impl Fn(&mut fastrand::Rng) -> Option<Place>,
        keep: impl Fn(Place) -> Option<Spot> + Sync + Send,
    ) -> Vec<Spot> {
        // With the count in the seed, two draws from one source give different places.
        let mut random = fastrand::Rng::with_seed(self.seed ^ (count as u64) << 32);
        let mut spots = Vec::new();
        for _ in 0..DRAWS {
            if spots.len() >= count {
                break;
            }
            let places: Vec<Place> = (0..count).filter_map(|_| source(&mut random)).collect();
            spots.par_extend(places.into_par_iter().filter_map(&keep));
        }
        spots.truncate(count);
        spots
    }

    fn draw_beyond_a_tint(&self, random: &mut fastrand::Rng) -> Option<Place> {
        let on_tint = self.tints.draw(random)?;
        let reach = JUST_BEYOND * self.survey.profile.body.radius;
        let offset = Vec2::from_angle(random.f32() * TAU) * reach * random.f32().sqrt();
        let hit = self.foremost(Place {
            point: moved(on_tint, offset),
            ..on_tint
        })?;
        is_upright(self.survey, hit.normal).then_some(Place {
            point: hit.point,
            normal: hit.normal,
        })
    }

    /// What is seen of a wall at a place, within the set-back.
    fn foremost(&self, place: Place) -> Option<Hit> {
        let set_back = self.survey.profile.wall.set_back;
        self.survey.world.ray(
            place.point + place.normal * set_back,
            -place.normal,
            2.0 * set_back,
        )
    }

    /// The surface at a place. A layer that lies behind another, or inside a solid, is no wall to anyone.
    fn in_view(&self, place: Place) -> Option<Hit> {
        let hit = self
            .foremost(place)
            .filter(|hit| hit.point.distance(place.point) < MARGIN / 10.0)?;
        self.survey
            .rules()
            .check_exposed(&hit)
            .is_ok()
            .then_some(hit)
    }

    fn class_of(&self, hit: &Hit) -> Option<Class> {
        let reading = self.survey.read(hit);
        match self.tried {
            Move::Cover => reading
                .cover
                .filter(|class| class.hides())
                .map(Class::Cover),
            Move::WallRun => reading.wall_run.then_some(Class::WallRun),
            Move::Ledge => reading.ledge.then_some(Class::Ledge),
        }
    }

    fn tinted_spot(&self, place: Place) -> Option<Spot> {
        let class = self.class_of(&self.in_view(place)?)?;
        let is_clear_of_edges = (0..8).all(|turn| {
            let beside = moved(place, Vec2::from_angle(turn as f32 * FRAC_PI_4) * MARGIN);
            self.survey
                .surface_at(beside, place.normal)
                .and_then(|hit| self.class_of(&hit))
                == Some(class)
        });
        is_clear_of_edges.then_some(Spot {
            point: place.point,
            normal: place.normal,
            class: Some(class),
        })
    }

    fn untinted_spot(&self, place: Place, is_wanted: impl Fn(&Hit) -> bool) -> Option<Spot> {
        let hit = self.in_view(place)?;
        let is_kept =
            self.class_of(&hit).is_none() && is_wanted(&hit) && !self.has_tint_beside(place);
        is_kept.then_some(Spot {
            point: place.point,
            normal: place.normal,
            class: None,
        })
    }

    /// Whether the rules refuse a point by a measurement that is nearly enough, or only for the size of its patch.
    fn is_not_far_short(&self, hit: &Hit) -> bool {
        let rules = self.survey.rules();
        let refusal = match self.tried {
            Move::Cover => match rules.cover(hit) {
                Ok(spot) => {
                    let least = NEARLY * rules.profile.cover.half_height;
                    return spot.class == CoverClass::Low
                        && spot.height.is_none_or(|height| height >= least);
                }
                Err(refusal) => Some(refusal),
            },
            Move::WallRun => rules.wall_run(hit).err(),
            Move::Ledge => rules.ledge(hit).err(),
        };
        match refusal {
            Some(
                Refusal::Narrow {
                    width: has, needs, ..
                }
                | Refusal::LowWall {
                    height: has, needs, ..
                }
                | Refusal::ShortWall {
                    length: has, needs, ..
                }
                | Refusal::ShallowTop {
                    depth: has, needs, ..
                }
                | Refusal::ShortDrop {
                    drop: has, needs, ..
                },
            ) => has >= NEARLY * needs,
            Some(Refusal::SmallPatch | Refusal::SharpTurn { .. }) => true,
            _ => false,
        }
    }

    /// Whether a tint that doesn't face away is within a body's radius sideways, at about the same height.
    fn has_tint_beside(&self, place: Place) -> bool {
        let radius = self.survey.profile.body.radius;
        let around = Bounds::around([place.point]).grown(Vec3::splat(radius));
        let mut tiles = TileKey::rows(around).flat_map(|row| self.survey.tiles.range(row));
        tiles.any(|(key, tile)| {
            let walls = tile
                .walls()
                .iter()
                .filter(|wall| wall.reach.touches(around));
            let mut tints = walls.flat_map(|wall| &wall.tints);
            tints.any(|tint| {
                self.tried.is_offered_by(tint)
                    && tint.normal.dot(place.normal) > -0.5
                    && is_within_sideways(tint, place.point - key.origin(), radius)
            })
        })
    }
}

fn is_within_sideways(tint: &Tint, point: Vec3, distance: f32) -> bool {
    let mut level_part = tint.outline();
    level_part.clip_to(Span::around(point.y, MARGIN), |corner| corner.y);
    level_part.edges().any(|(from, to)| {
        let edge = (to - from).xz();
        let offset = (point - from).xz();
        let share = offset.dot(edge) / edge.length_squared().max(f32::MIN_POSITIVE);
        offset.distance(edge * share.clamp(0.0, 1.0)) <= distance
    })
}
