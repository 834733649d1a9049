//! Stances: where beside a column of wall the crouched body fits on a floor.
//!
//! The search tries vertical lines straight in front of the column, from the wall outward, and then
//! the same lines shifted along the wall. It ends when every floor has a stance that no other could
//! better.

use glam::{Vec2, Vec3, Vec3Swizzles};
use smallvec::SmallVec;

use super::pockets::StanceLine;
use super::site::AxisDepth;
use super::{Site, Span, Spans};
use crate::math::TOLERANCE;

/// How far the stance is shifted along the wall, in body radii, in the order of trying.
const SHIFTS: [&[f32]; 3] = [&[0.0], &[-0.5, 0.5], &[-1.0, 1.0]];
/// A shifted stance needs this many metres of slack along the wall, since the character can't be
/// steered into a pocket that only just holds it.
const SLACK: f32 = 0.05;

/// A place where the crouched body fits.
#[derive(Debug, Clone, Copy)]
pub struct Stance {
    pub feet: Vec3,
    /// The height of the floor under its axis. On a slope or a stair the feet are above that.
    pub floor: f32,
    /// Whether there is room to stand. That is only tested where the obstacle is tall enough for it
    /// to matter.
    pub can_stand: bool,
}

type Stances = SmallVec<[Stance; 2]>;

/// The search for one column's stances.
struct Search<'a> {
    /// The heights at which the column has wall.
    obstacle: &'a Spans,
    /// The heights of the floors that have no stance yet, or may have a better one.
    unsettled: Spans,
    /// The best so far for each floor.
    stances: Stances,
}

impl Site<'_> {
    /// One stance for each of some floors: the nearest, unless another has the room to stand that
    /// it lacks. `obstacle` is the heights at which the column has wall.
    pub(super) fn stances(&self, along: f32, obstacle: &Spans, floors: Spans) -> Stances {
        let body = &self.criteria.body;
        let mut search = Search {
            obstacle,
            unsettled: floors,
            stances: Stances::new(),
        };
        for shifts in SHIFTS {
            for (depth_index, axis) in self.axis_depths(body.crouch_height).enumerate() {
                if search.unsettled.is_empty() {
                    return search.stances;
                }
                let line = self.line_before(along, depth_index, axis);
                if !search.unsettled.touches(line.valid_floors) {
                    continue;
                }
                for stance in self.shifted_stances(line, shifts, &search.unsettled) {
                    self.offer(stance, &mut search);
                }
            }
        }
        for pocket in self.pockets.near(along, body.radius) {
            if search.unsettled.is_empty() {
                break;
            }
            for stance in self.stances_on(&pocket, &search.unsettled) {
                self.offer(stance, &mut search);
            }
        }
        search.stances
    }

    /// Whether any column has found room from which the body reaches this one.
    pub fn has_pocket_near(&self, along: f32) -> bool {
        let pockets = self.pockets.near(along, self.criteria.body.radius);
        !pockets.is_empty()
    }

    /// The line straight in front of a column, at one depth.
    fn line_before(&self, along: f32, depth_index: usize, axis: AxisDepth) -> StanceLine {
        let center_to_feet = -self.criteria.body.crouch_height / 2.0;
        StanceLine {
            place: Vec2::new(along, axis.depth),
            depth_index,
            valid_floors: axis.valid_centers.moved(center_to_feet),
        }
    }

    /// The stances on some shifted copies of a line. Records the pockets that it finds.
    fn shifted_stances(&self, straight: StanceLine, shifts: &[f32], wanted: &Spans) -> Stances {
        let mut found = Stances::new();
        for &shift in shifts {
            let mut line = straight;
            line.place.x += shift * self.criteria.body.radius;
            for stance in self.stances_on(&line, wanted) {
                if shift == 0.0 {
                    found.push(stance);
                } else if self.has_slack(&stance, line.depth_index, shift) {
                    found.push(stance);
                    self.pockets.add(line);
                }
            }
        }
        // From the top down, so that neither side is preferred.
        found.sort_by(|a, b| b.floor.total_cmp(&a.floor));
        found
    }

    /// Keeps a stance if it is the first on its floor or a better one, and settles that floor if
    /// none can be better.
    fn offer(&self, mut stance: Stance, search: &mut Search) {
        let cover = &self.criteria.cover;
        let same_floor = self.same_floor(stance.floor);
        if !search.unsettled.touches(same_floor) {
            return;
        }
        let height = self.obstacle_height(stance.floor, search.obstacle) + TOLERANCE;
        let faces_obstacle = self.faces_obstacle(stance.floor, search.obstacle);
        stance.can_stand = height >= cover.half_height && self.has_room_to_stand(stance.feet);

        let mut kept = search.stances.iter_mut();
        if let Some(rival) = kept.find(|other| same_floor.contains(other.floor)) {
            if faces_obstacle && !self.faces_obstacle(rival.floor, search.obstacle) {
                *rival = stance;
            } else if stance.can_stand && !rival.can_stand {
                rival.feet = stance.feet;
                rival.can_stand = true;
            }
        } else {
            search.stances.push(stance);
        }

        if !faces_obstacle {
            // Beside a stair, a wall that hangs too high over this tread may be cover from the
            // next one up.
            let no_higher = Span::new(same_floor.low, stance.floor + TOLERANCE);
            search.unsettled = search.unsettled.without(no_higher);
        } else if stance.can_stand || height < cover.full_height {
            search.unsettled = search.unsettled.without(same_floor);
        }
    }

    /// How far above `floor` the obstacle goes on. A gap under step height at its foot is no
    /// opening.
    pub(super) fn obstacle_height(&self, floor: f32, obstacle: &Spans) -> f32 {
        let foot = floor + self.criteria.body.step_height + TOLERANCE;
        match obstacle.iter().rfind(|span| span.low <= foot) {
            Some(span) => (span.high - floor).max(0.0),
            None => 0.0,
        }
    }

    /// The least height of an obstacle that the body can't step onto, clear of the tolerance that
    /// both heights have.
    pub(super) fn over_a_step(&self) -> f32 {
        self.criteria.body.step_height + 2.0 * TOLERANCE
    }

    /// Whether the obstacle is more than a step to a body on a floor.
    fn faces_obstacle(&self, floor: f32, obstacle: &Spans) -> bool {
        self.obstacle_height(floor, obstacle) + TOLERANCE > self.over_a_step()
    }

    /// The heights that count as one floor with this one.
    fn same_floor(&self, floor: f32) -> Span {
        Span::around(floor, self.criteria.body.step_height + TOLERANCE)
    }

    fn has_room_to_stand(&self, feet: Vec3) -> bool {
        let body = &self.criteria.body;
        // The crouched body is known to fit, so the test starts with the ball at its top.
        let bottom = feet.y + body.crouch_height - 2.0 * body.radius + TOLERANCE;
        let above = Span::new(bottom, feet.y + body.height);
        self.fits(feet.xz(), above.length(), above)
    }

    /// Whether the body also fits a little to one side of a stance.
    fn has_slack(&self, stance: &Stance, depth_index: usize, shift: f32) -> bool {
        let floors = Spans::from(self.same_floor(stance.floor));
        // Away from the column first, where there is more likely to be room.
        [SLACK, -SLACK].into_iter().any(|slack| {
            let beside = StanceLine {
                place: stance.feet.xz() + Vec2::X * slack * shift.signum(),
                depth_index,
                valid_floors: Span::ALL,
            };
            !self.stances_on(&beside, &floors).is_empty()
        })
    }

    /// The stances with their axis on one line, and their floor among the `wanted`.
    fn stances_on(&self, line: &StanceLine, wanted: &Spans) -> Stances {
        let body = &self.criteria.body;
        let mut stances = Stances::new();
        let candidates = self.candidate_floors_on(line, wanted);
        // One floor at a time, since in so short a piece of the line the first obstacle ends the
        // search.
        for under_axis in Spans::closing(body.step_height, candidates.iter()).iter() {
            let floors = under_axis.grown(body.step_height).within(line.valid_floors);
            let bottom = under_axis.low - self.criteria.wall.slit;
            let within = Span::new(bottom, floors.high + body.crouch_height);
            for gap in self.gaps(line.place, body.crouch_height, within) {
                if let Some(floor) = self.floor_of(&gap)
                    && floors.contains(floor)
                    && self.is_open(&gap, gap.room.low + body.radius)
                {
                    stances.push(Stance {
                        feet: Vec3::new(line.place.x, gap.room.low, line.place.y),
                        floor,
                        can_stand: false,
                    });
                }
            }
        }
        stances
    }
}
