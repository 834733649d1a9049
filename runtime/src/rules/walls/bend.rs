//! How a curved wall turns away from the plane that stands for it, seen from above.

use glam::{Vec3, Vec3Swizzles};

use super::flats::Flats;
use super::growth::Group;
use crate::rules::FLUSH;

/// A rough or curved wall that turns by less than this many radians from end to end is straight.
const MIN_TURN: f32 = 0.2;
/// No part of a wall is turned farther from its plane than the angle with this sine, about 45°.
const MAX_SINE: f32 = 0.7;

/// The sine of the angle between a wall and its plane is `at_origin + per_metre * along`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Bend {
    at_origin: f32,
    per_metre: f32,
}

/// One flat's part in the fit.
struct Observation {
    area: f32,
    /// Where it is along the wall.
    place: f32,
    /// The sine of its angle to the wall's plane.
    sine: f32,
}

impl Bend {
    /// The line that best fits which way a wall's flats face, by least squares weighted by area.
    /// `None` if the wall is straight.
    pub fn fit(group: &Group, flats: &Flats) -> Option<Self> {
        if group.is_flat {
            return None;
        }
        let along = group.plane.along().xz();
        let observations = group.flats.iter().map(|&index| {
            let flat = flats.get(index);
            Observation {
                area: flat.area,
                place: along.dot((flat.center - group.plane.origin).xz()),
                sine: along.dot(flat.normal.xz().normalize()),
            }
        });

        let mut total_area = 0.0;
        let mut mean_place = 0.0;
        let mut mean_sine = 0.0;
        for Observation { area, place, sine } in observations.clone() {
            total_area += area;
            mean_place += area * place;
            mean_sine += area * sine;
        }
        mean_place /= total_area;
        mean_sine /= total_area;

        let mut variance = 0.0;
        let mut covariance = 0.0;
        for Observation { area, place, sine } in observations {
            variance += area * (place - mean_place) * (place - mean_place);
            covariance += area * (place - mean_place) * (sine - mean_sine);
        }
        // Flats that are all one above another say nothing about a curve.
        if variance <= total_area * FLUSH * FLUSH {
            return None;
        }
        let per_metre = covariance / variance;
        let turn = per_metre.abs() * group.along.length();
        (turn >= MIN_TURN).then_some(Self {
            at_origin: mean_sine - per_metre * mean_place,
            per_metre,
        })
    }

    /// The horizontal unit direction out of the wall at a place along it, in the wall's frame.
    pub fn out_at(self, along: f32) -> Vec3 {
        let sine = (self.at_origin + self.per_metre * along).clamp(-MAX_SINE, MAX_SINE);
        Vec3::new(sine, 0.0, (1.0 - sine * sine).sqrt())
    }
}
