//! Stances: where beside a column of wall the crouched body fits on a floor.

use glam::{Vec2, Vec3, Vec3Swizzles};
use smallvec::SmallVec;

use super::{Site, Span, Spans};
use crate::math::TOLERANCE;

/// How far the stance is shifted along the wall, in body radii, in the order of trying. Each is tried to both sides.
const SHIFTS: [&[f32]; 3] = [&[0.0], &[-0.5, 0.5], &[-1.0, 1.0]];
/// A shifted stance needs this many metres of play along the wall. A pocket that only just holds the body is no place to go.
const PLAY: f32 = 0.05;

#[derive(Debug, Clone, Copy)]
pub struct Stance {
    pub feet: Vec3,
    pub floor: f32,
    /// Whether there is room to stand. That is only asked where the obstacle is tall enough for it to matter.
    pub can_stand: bool,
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
                    let on_line = self
                        .stances_on_line(place, line, &unsettled, valid_floors)
                        .into_iter();
                    found.extend(
                        on_line
                            .filter(|stance| *shift == 0.0 || self.has_play(stance, line, *shift)),
                    );
                }
                // From the top down, so that neither side is preferred.
                found.sort_by(|a, b| b.floor.total_cmp(&a.floor));
                for stance in found {
                    self.weigh(stance, obstacle, &mut unsettled, &mut stances);
                }
            }
        }
        stances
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
        stance.can_stand = height >= cover.half_height && self.has_room_to_stand(stance.feet);
        match stances
            .iter_mut()
            .find(|other| same_floor.contains(other.floor))
        {
            Some(cramped) if stance.can_stand && !cramped.can_stand => {
                *cramped = Stance {
                    floor: cramped.floor,
                    ..stance
                };
            }
            Some(_) => {}
            None => stances.push(stance),
        }
        if stance.can_stand || height < cover.full_height {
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
