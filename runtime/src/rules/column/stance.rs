//! Stances: where beside a column of wall the crouched body fits on a floor.

use glam::{Vec2, Vec3, Vec3Swizzles};
use smallvec::SmallVec;

use super::{Site, Span, Spans};
use crate::math::TOLERANCE;

/// How far the stance is shifted along the wall, in body radii, in the order of trying. Each is tried to both sides.
const SHIFTS: [&[f32]; 3] = [&[0.0], &[-0.5, 0.5], &[-1.0, 1.0]];
/// A shifted stance needs this many metres of play along the wall. A pocket that only just holds the body is no place to go.
const PLAY: f32 = 0.05;
/// A column that finds no stance itself tries this many of those that others have found.
const MOST_POCKETS: usize = 2;

#[derive(Debug, Clone, Copy)]
pub struct Stance {
    pub feet: Vec3,
    pub floor: f32,
    /// Whether there is room to stand. That is only asked where the obstacle is tall enough for it to matter.
    pub can_stand: bool,
}

/// A place beside the wall where the body fits, with play.
///
/// Each column tries only a few places, so in clutter one finds a pocket that its neighbour misses. They share their
/// finds, or the cover would come out in stripes.
#[derive(Debug, Clone, Copy)]
pub(super) struct Pocket {
    place: Vec2,
    line: usize,
    valid_floors: Span,
}

type Stances = SmallVec<[Stance; 2]>;

impl Site<'_> {
    /// One stance for each of some possible floors: the nearest, unless another has the room to stand that it lacks.
    pub(super) fn stances(&self, along: f32, obstacle: &Spans, mut unsettled: Spans) -> Stances {
        let body = &self.criteria.body;
        let mut stances = Stances::new();
        for shifts in SHIFTS {
            for (line, (depth, valid)) in self.axis_depths(body.crouch_height).enumerate() {
                if unsettled.is_empty() {
                    return stances;
                }
                let valid_floors = valid.moved(-body.crouch_height / 2.0);
                if !unsettled.touches(valid_floors) {
                    continue;
                }
                let mut found = Stances::new();
                for shift in shifts {
                    let place = Vec2::new(along + shift * body.radius, depth);
                    for stance in self.stances_on_line(place, line, &unsettled, valid_floors) {
                        if *shift == 0.0 {
                            found.push(stance);
                        } else if self.has_play(&stance, line, *shift) {
                            found.push(stance);
                            self.pockets.borrow_mut().push(Pocket {
                                place,
                                line,
                                valid_floors,
                            });
                        }
                    }
                }
                // From the top down, so that neither side is preferred.
                found.sort_by(|a, b| b.floor.total_cmp(&a.floor));
                for stance in found {
                    self.weigh(stance, obstacle, &mut unsettled, &mut stances);
                }
            }
        }
        for pocket in self.pockets_near(along) {
            if unsettled.is_empty() {
                break;
            }
            for stance in
                self.stances_on_line(pocket.place, pocket.line, &unsettled, pocket.valid_floors)
            {
                self.weigh(stance, obstacle, &mut unsettled, &mut stances);
            }
        }
        stances
    }

    /// Whether any column has found room from which the body reaches this one.
    pub fn has_pocket_near(&self, along: f32) -> bool {
        !self.pockets_near(along).is_empty()
    }

    /// The nearest first.
    fn pockets_near(&self, along: f32) -> SmallVec<[Pocket; 4]> {
        let distance = |pocket: &Pocket| (pocket.place.x - along).abs();
        let mut near = SmallVec::<[Pocket; 4]>::new();
        for pocket in self.pockets.borrow().iter() {
            if distance(pocket) <= self.criteria.body.radius {
                near.push(*pocket);
            }
        }
        near.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        near.truncate(MOST_POCKETS);
        near
    }

    /// Keeps a stance if it is the first on its floor or a better one, and settles that floor if none can be better.
    fn weigh(
        &self,
        mut stance: Stance,
        obstacle: &Spans,
        unsettled: &mut Spans,
        stances: &mut Stances,
    ) {
        let same_floor = self.same_floor(stance.floor);
        if !unsettled.touches(same_floor) {
            return;
        }
        let height = self.obstacle_height(stance.floor, obstacle) + TOLERANCE;
        let cover = &self.criteria.cover;
        let is_faced = |height: f32| height > self.criteria.body.step_height + 2.0 * TOLERANCE;
        stance.can_stand = height >= cover.half_height && self.has_room_to_stand(stance.feet);
        match stances
            .iter_mut()
            .find(|other| same_floor.contains(other.floor))
        {
            Some(lower)
                if is_faced(height)
                    && !is_faced(self.obstacle_height(lower.floor, obstacle) + TOLERANCE) =>
            {
                *lower = stance;
            }
            Some(cramped) if stance.can_stand && !cramped.can_stand => {
                *cramped = Stance {
                    floor: cramped.floor,
                    ..stance
                };
            }
            Some(_) => {}
            None => stances.push(stance),
        }
        if !is_faced(height) {
            // Beside a stair, a wall that hangs too high over this tread may be cover from the next.
            let no_higher = Span::new(same_floor.low, stance.floor + TOLERANCE);
            *unsettled = unsettled.without(no_higher);
        } else if stance.can_stand || height < cover.full_height {
            *unsettled = unsettled.without(same_floor);
        }
    }

    fn same_floor(&self, floor: f32) -> Span {
        Span::around(floor, self.criteria.body.step_height + TOLERANCE)
    }

    fn has_room_to_stand(&self, feet: Vec3) -> bool {
        let body = &self.criteria.body;
        // The crouched body is known to fit.
        let above = Span::new(
            feet.y + body.crouch_height - 2.0 * body.radius + TOLERANCE,
            feet.y + body.height,
        );
        !self.gaps(feet.xz(), above.length(), above).is_empty()
    }

    fn has_play(&self, stance: &Stance, line: usize, shift: f32) -> bool {
        let floors = Spans::from(self.same_floor(stance.floor));
        // Away from the column first, where there is more likely to be room.
        [PLAY, -PLAY].into_iter().any(|play| {
            let place = stance.feet.xz() + Vec2::X * play * shift.signum();
            !self
                .stances_on_line(place, line, &floors, Span::ALL)
                .is_empty()
        })
    }

    /// The stances with their axis on one vertical line, and their floor among `wanted` and within `valid`.
    fn stances_on_line(&self, place: Vec2, line: usize, wanted: &Spans, valid: Span) -> Stances {
        let body = &self.criteria.body;
        let mut stances = Stances::new();
        let hopeful =
            self.hopeful_floors(Span::around(place.x, 0.0), Some((line, place.y)), wanted);
        // One floor at a time, since in so short a piece of the line the first obstacle ends the search.
        for under_axis in Spans::closing(body.step_height, hopeful.iter()).iter() {
            let floors = under_axis.grown(body.step_height).within(valid);
            let within = Span::new(
                under_axis.low - self.criteria.wall.slit,
                floors.high + body.crouch_height,
            );
            for gap in self.gaps(place, body.crouch_height, within) {
                if let Some(floor) = self.floor_of(&gap).filter(|floor| floors.contains(*floor))
                    && self.is_open(&gap, gap.room.low + body.radius)
                {
                    stances.push(Stance {
                        feet: Vec3::new(place.x, gap.room.low, place.y),
                        floor,
                        can_stand: false,
                    });
                }
            }
        }
        stances
    }
}
