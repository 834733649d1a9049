//! Choosing spots, evenly by area: on walls that can be seen, and clear of the edges of tints.

use glam::{Vec2, Vec3, Vec3Swizzles};
use parapet_runtime::rules::bulk::Span;
use parapet_runtime::world::Bounds;
use rayon::prelude::*;

use super::Move;
use crate::tints::{Class, Survey, TileKey, Tint};

/// The tints claim to be right to within this many metres of their edges.
pub(super) const MARGIN: f32 = 0.05;
/// At most this many places are drawn for each spot that is wanted.
const DRAWS: usize = 40;

#[derive(Debug, Clone, Copy)]
pub(super) struct Spot {
    pub point: Vec3,
    pub normal: Vec3,
    /// Its tint, for the move in question.
    pub class: Option<Class>,
}

/// Triangles with their normals, each with the area up to and including it.
#[derive(Default)]
struct Surfaces(Vec<(f64, [Vec3; 3], Vec3)>);

pub(super) struct Walls<'a> {
    survey: &'a Survey,
    all: Surfaces,
}

impl Surfaces {
    fn add(&mut self, corners @ [a, b, c]: [Vec3; 3], normal: Vec3) {
        let before = self.0.last().map_or(0.0, |(area, ..)| *area);
        self.0.push((
            before + f64::from((b - a).cross(c - a).length()),
            corners,
            normal,
        ));
    }

    fn draw(&self, random: &mut fastrand::Rng) -> Option<(Vec3, Vec3)> {
        let share = random.f64() * self.0.last()?.0;
        let &(_, [a, b, c], normal) = self
            .0
            .get(self.0.partition_point(|(area, ..)| *area < share))?;
        let (u, v) = (random.f32().sqrt(), random.f32());
        Some((a + (b.lerp(c, v) - a) * u, normal))
    }
}

impl Move {
    fn is_offered_by(self, tint: &Tint) -> bool {
        !tint.barred
            && match self {
                Self::Cover => matches!(tint.class, Class::Cover(class) if class.hides()),
                Self::WallRun => tint.class == Class::WallRun,
                Self::Ledge => tint.class == Class::Ledge,
            }
    }
}

impl<'a> Walls<'a> {
    pub fn new(survey: &'a Survey) -> Self {
        let (mut all, steepest) = (
            Surfaces::default(),
            survey.profile.wall.max_tilt.to_radians().sin(),
        );
        if !survey.world.bounds().is_empty() {
            survey
                .world
                .for_each_triangle(Vec3::ZERO, survey.world.bounds(), |triangle| {
                    triangle
                        .sides()
                        .filter(|side| side.normal.y.abs() <= steepest)
                        .for_each(|side| all.add(side.corners, side.normal));
                });
        }
        Self { survey, all }
    }

    pub fn sample(&self, tried: Move, tinted: bool, count: usize, seed: u64) -> Vec<Spot> {
        let (mut tints, mut random) = (Surfaces::default(), fastrand::Rng::with_seed(seed));
        for (key, tile) in self.survey.tiles.iter().filter(|_| tinted) {
            for tint in tile.tints().filter(|tint| tried.is_offered_by(tint)) {
                let corners: Vec<Vec3> = tint
                    .corners()
                    .map(|(corner, _)| corner + key.origin())
                    .collect();
                corners[1..]
                    .windows(2)
                    .for_each(|edge| tints.add([corners[0], edge[0], edge[1]], tint.normal));
            }
        }
        let (source, mut spots) = (if tinted { &tints } else { &self.all }, Vec::new());
        for _ in 0..DRAWS {
            let drawn: Vec<_> = (0..count)
                .filter_map(|_| source.draw(&mut random))
                .collect();
            spots.par_extend(
                drawn
                    .into_par_iter()
                    .filter_map(|(point, normal)| self.spot(tried, point, normal, tinted)),
            );
            if spots.len() >= count {
                break;
            }
        }
        spots.truncate(count);
        spots
    }

    fn class_at(&self, tried: Move, point: Vec3, normal: Vec3) -> Option<Class> {
        let reading = self.survey.read(&self.survey.surface_at(point, normal)?);
        match tried {
            Move::Cover => reading
                .cover
                .filter(|class| class.hides())
                .map(Class::Cover),
            Move::WallRun => reading.wall_run.then_some(Class::WallRun),
            Move::Ledge => reading.ledge.then_some(Class::Ledge),
        }
    }

    fn spot(&self, tried: Move, point: Vec3, normal: Vec3, tinted: bool) -> Option<Spot> {
        // A layer that lies behind another, or inside a solid, is no wall to anyone.
        let set_back = self.survey.profile.wall.set_back;
        let hit = self
            .survey
            .world
            .ray(point + normal * set_back, -normal, 2.0 * set_back)?;
        (hit.point.distance(point) < MARGIN / 10.0
            && self.survey.rules().check_exposed(&hit).is_ok())
        .then_some(())?;
        let (class, along) = (
            self.class_at(tried, point, normal),
            Vec3::Y.cross(normal).normalize(),
        );
        let around =
            (0..8).map(|turn| Vec2::from_angle(turn as f32 * std::f32::consts::FRAC_PI_4) * MARGIN);
        let is_clear = match class {
            Some(_) => {
                tinted && { around }.all(|by| {
                    self.class_at(tried, point + along * by.x + Vec3::Y * by.y, normal) == class
                })
            }
            None => !tinted && !self.has_tint_beside(tried, point, normal),
        };
        is_clear.then_some(Spot {
            point,
            normal,
            class,
        })
    }

    /// Whether a tint that doesn't face away is within a body's radius sideways, at about the same height.
    fn has_tint_beside(&self, tried: Move, point: Vec3, normal: Vec3) -> bool {
        let radius = self.survey.profile.body.radius;
        let rows = TileKey::rows(Bounds::around([point]).grown(Vec3::splat(radius)));
        rows.flat_map(|row| self.survey.tiles.range(row))
            .any(|(key, tile)| {
                let point = point - key.origin();
                tile.tints()
                    .filter(|tint| tried.is_offered_by(tint) && tint.normal.dot(normal) > -0.5)
                    .any(|tint| {
                        let mut part = tint.outline();
                        part.clip_to(Span::around(point.y, MARGIN), |corner| corner.y);
                        part.edges().any(|(from, to)| {
                            let (edge, offset) = ((to - from).xz(), (point - from).xz());
                            offset.distance(
                                edge * (offset.dot(edge) / edge.length_squared().max(1e-12))
                                    .clamp(0.0, 1.0),
                            ) <= radius
                        })
                    })
            })
    }
}
