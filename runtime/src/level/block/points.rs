//! Checking the points of an outline or a path.

use glam::{DVec2, Vec2};

use super::PointsInfo;
use crate::level::limits;
use crate::math::TOLERANCE;

/// A stretch from one point to the next.
#[derive(Clone, Copy)]
struct Side {
    from: DVec2,
    to: DVec2,
    /// The place of its first point in the list, from 1.
    number: usize,
}

/// Why some points make no shape, as the rest of a sentence about their block.
pub(super) fn fault(info: &PointsInfo, points: &[Vec2]) -> Option<String> {
    let key = info.key;
    if points.len() > limits::POINTS {
        let most = limits::POINTS;
        return Some(format!("has more than {most} points in its {key}"));
    }
    let farthest = *limits::POINT.end();
    let is_near = |point: &Vec2| point.abs().cmple(Vec2::splat(farthest)).all();
    if !points.iter().all(is_near) {
        return Some(format!(
            "has a point more than {farthest} m from its origin"
        ));
    }
    let sides = sides(points);
    let least = info.least();
    if sides.len() < least {
        return Some(format!(
            "needs at least {least} different points in its {key}"
        ));
    }
    if !info.is_outline {
        return None;
    }
    let [first, second] = crossing(&sides)?;
    Some(format!(
        "has an outline that crosses or touches itself, after point {first} and after point {second}"
    ))
}

/// The sides of the ring through some points. A point that is repeated, as the first often is at the
/// end, gives none.
fn sides(points: &[Vec2]) -> Vec<Side> {
    let next = points.iter().cycle().skip(1);
    let mut sides = Vec::new();
    for (index, (from, to)) in points.iter().zip(next).enumerate() {
        if from.distance(*to) >= TOLERANCE {
            sides.push(Side {
                from: from.as_dvec2(),
                to: to.as_dvec2(),
                number: index + 1,
            });
        }
    }
    sides
}

/// The numbers of the first two sides that meet other than at a shared end.
fn crossing(sides: &[Side]) -> Option<[usize; 2]> {
    for (index, one) in sides.iter().enumerate() {
        for (other_index, other) in sides.iter().enumerate().skip(index + 1) {
            let do_meet = if other_index == index + 1 {
                one.doubles_back_along(other)
            } else if index == 0 && other_index == sides.len() - 1 {
                other.doubles_back_along(one)
            } else {
                one.meets(other)
            };
            if do_meet {
                return Some([one.number, other.number]);
            }
        }
    }
    None
}

impl Side {
    fn doubles_back_along(&self, next: &Self) -> bool {
        self.passes(next.to) || next.passes(self.from)
    }

    fn meets(&self, other: &Self) -> bool {
        let do_cross = self.separates(other) && other.separates(self);
        // Each end is the start of some side, so the starts are enough.
        do_cross || self.passes(other.from) || other.passes(self.from)
    }

    /// Whether the ends of another side lie on either side of this one's line.
    fn separates(&self, other: &Self) -> bool {
        let along = self.to - self.from;
        along.perp_dot(other.from - self.from) * along.perp_dot(other.to - self.from) < 0.0
    }

    fn passes(&self, point: DVec2) -> bool {
        let along = self.to - self.from;
        let share = (point - self.from).dot(along) / along.length_squared();
        let nearest = self.from + along * share.clamp(0.0, 1.0);
        // Half, since the ends of the shortest side are a whole tolerance apart.
        nearest.distance(point) < f64::from(TOLERANCE) / 2.0
    }
}
