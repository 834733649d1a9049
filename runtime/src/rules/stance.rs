//! Stances: where beside a column of wall the crouched body fits on a floor.

use glam::{Vec2, Vec3};
use smallvec::SmallVec;

use super::site::CROWDED;
use super::{Site, Span, Spans};
use crate::math::TOLERANCE;
use crate::world::Bounds;

/// How far the stance is shifted along the wall, in body radii, in the order of trying. Each is tried to both sides.
const SHIFTS: [f32; 3] = [0.0, 0.5, 1.0];
/// Neighbouring columns share what they learn about clutter on a lattice with this spacing, in body radii.
const LATTICE: f32 = 0.4;

/// A shifted stance needs this many metres of play along the wall. A pocket that only just holds the body is no place to go.
const PLAY: f32 = 0.05;

#[derive(Debug, Clone, Copy)]
pub(super) struct Stance {
    pub feet: Vec3,
    pub floor: f32,
    pub can_stand: bool,
}

type Stances = SmallVec<[Stance; 2]>;

impl Site<'_> {
    /// The heights of whatever might be a floor for a stance with the obstacle before it.
    pub(super) fn possible_floors(&self, along: f32, obstacle: &Spans) -> Spans {
        let body = &self.rules.profile.body;
        let floors = self.floor_bins.at(along, |places| {
            let depths = Span::over(self.axis_depths(body.crouch_height).map(|(depth, _)| depth));
            let places = places.within(self.along).grown(body.radius);
            let place = Vec2::new(places.middle(), depths.middle());
            let reach =
                (Vec2::new(places.length(), depths.length()) + self.rules.profile.wall.slit) / 2.0;
            let (min, max) = (place - reach, place + reach);
            let is_near = |it: &Bounds| {
                (it.min.x <= max.x)
                    & (it.max.x >= min.x)
                    & (it.min.z <= max.y)
                    & (it.max.z >= min.y)
            };
            let near = self.triangles.iter().filter(|(bounds, _)| is_near(bounds));
            let level = near.filter(|(_, it)| {
                body.is_floor(if it.solid {
                    it.normal.y
                } else {
                    it.normal.y.abs()
                })
            });
            let floors = level.map(|(bounds, triangle)| {
                let (corner, slope) = (
                    triangle.corners[0],
                    Vec2::new(triangle.normal.x, triangle.normal.z) / triangle.normal.y,
                );
                let plane = Span::around(
                    corner.y - slope.dot(place - Vec2::new(corner.x, corner.z)),
                    slope.abs().dot(reach),
                );
                plane
                    .grown(TOLERANCE)
                    .within(Span::new(bounds.min.y, bounds.max.y))
            });
            let wanted = Span::new(self.heights.low - body.height, self.heights.high);
            floors
                .map(|floor| floor.within(wanted))
                .collect::<Spans>()
                .iter()
                .collect()
        });
        // Below these the obstacle starts too high, and above them it is no more than a step.
        let faced = obstacle.iter().map(|span| {
            Span::new(
                span.low - body.step_height - TOLERANCE,
                span.high - body.step_height - TOLERANCE,
            )
        });
        faced
            .collect::<Spans>()
            .within(&floors.iter().copied().collect())
    }

    /// One stance for each floor: the nearest, unless another one has the room to stand that it lacks.
    pub(super) fn stances(&self, along: f32, obstacle: &Spans) -> SmallVec<[Stance; 2]> {
        let (body, full_height) = (
            &self.rules.profile.body,
            self.rules.profile.cover.full_height,
        );
        let same_floor = |floor: f32| Span::around(floor, body.step_height + TOLERANCE);
        let mut unsettled = self.possible_floors(along, obstacle);
        let mut stances = Stances::new();
        let lines = SHIFTS.iter().flat_map(|shift| {
            self.axis_depths(body.crouch_height)
                .map(move |line| (shift * body.radius, line))
        });
        for (turn, (shift, (depth, valid))) in lines.enumerate() {
            let floors = Span::new(
                valid.low - body.crouch_height / 2.0,
                valid.high - body.crouch_height / 2.0,
            );
            let wanted = Span::over(
                unsettled
                    .iter()
                    .filter(|it| it.touches(floors))
                    .flat_map(|it| [it.low, it.high]),
            );
            if wanted.is_empty() {
                continue;
            }
            let places = [-shift, shift]
                .into_iter()
                .take(if shift == 0.0 { 1 } else { 2 })
                .map(|shift| Vec2::new(along + shift, depth));
            // The first try in the open usually succeeds, and needs no screening.
            let places = places.filter(|place| {
                (turn == 0 && self.triangles.len() < CROWDED) || self.might_fit(*place, &unsettled)
            });
            let (floors, mut found) = (
                floors.within(wanted.grown(body.step_height)),
                Stances::new(),
            );
            for place in places {
                let has_play = |stance: &Stance| {
                    let beside = |by: f32| {
                        self.stances_on_line(place + Vec2::X * by, same_floor(stance.floor))
                    };
                    shift == 0.0
                        || [PLAY, -PLAY]
                            .into_iter()
                            .any(|by| !beside(by.copysign(by * (place.x - along))).is_empty())
                };
                found.extend(
                    self.stances_on_line(place, floors)
                        .into_iter()
                        .filter(has_play),
                );
            }
            // From the top down, so that neither side is preferred.
            found.sort_by(|a, b| b.floor.total_cmp(&a.floor));
            for stance in found {
                if !unsettled
                    .iter()
                    .any(|it| it.touches(same_floor(stance.floor)))
                {
                    continue;
                }
                match stances
                    .iter_mut()
                    .find(|other| same_floor(stance.floor).contains(other.floor))
                {
                    Some(cramped) if stance.can_stand && !cramped.can_stand => {
                        *cramped = Stance {
                            floor: cramped.floor,
                            ..stance
                        }
                    }
                    Some(_) => {}
                    None => stances.push(stance),
                }
                if stance.can_stand
                    || self.obstacle_height(stance.floor, obstacle) < full_height - TOLERANCE
                {
                    unsettled = unsettled.without(same_floor(stance.floor));
                }
            }
        }
        stances
    }

    /// Rules out most places in clutter cheaply, and never one where the body fits on one of the `floors`.
    ///
    /// If the body fits, then one that is thinner by half the lattice's spacing fits at the nearest lattice point,
    /// and comes to rest no lower than about the same floor.
    fn might_fit(&self, place: Vec2, floors: &Spans) -> bool {
        let body = &self.rules.profile.body;
        let spacing = LATTICE * body.radius;
        let (index, height) = ((place.x / spacing).round(), body.crouch_height - spacing);
        let find = || {
            let within = Span::new(
                self.heights.low - body.height,
                self.heights.high + body.crouch_height,
            )
            .grown(2.0 * body.step_height);
            let gaps = self.gaps_for(
                body.radius - spacing / 2.0,
                Vec2::new(index * spacing, place.y),
                height,
                within,
            );
            gaps.iter()
                .map(|gap| {
                    Span::new(
                        gap.room.low - body.step_height - spacing,
                        gap.room.low + spacing / 2.0,
                    )
                })
                .collect()
        };
        let mut lattice = self.lattice.borrow_mut();
        let line = lattice
            .iter()
            .position(|(depth, _)| *depth == place.y)
            .unwrap_or_else(|| {
                lattice.push((
                    place.y,
                    vec![None; (self.along.length() / spacing) as usize + 3],
                ));
                lattice.len() - 1
            });
        let Some(possible) = lattice[line]
            .1
            .get_mut((index - (self.along.low / spacing).floor()) as usize)
        else {
            return true;
        };
        let possible = possible.get_or_insert_with(find);
        floors
            .iter()
            .any(|floor| possible.iter().any(|span| span.touches(floor)))
    }

    /// The stances with their axis on one vertical line and their floor within `floors`, from the top down.
    fn stances_on_line(&self, place: Vec2, floors: Span) -> Stances {
        let body = &self.rules.profile.body;
        let within = Span::new(
            floors.low - TOLERANCE,
            floors.high + body.step_height + body.height,
        );
        let stances = self
            .gaps(place, body.crouch_height, within)
            .into_iter()
            .filter_map(|gap| {
                let floor = self
                    .floor_of(&gap)
                    .filter(|floor| floors.contains(*floor))?;
                let (feet, can_stand) = (
                    Vec3::new(place.x, gap.room.low, place.y),
                    gap.room.length() >= body.height - TOLERANCE,
                );
                self.is_open(&gap, gap.room.low + body.radius)
                    .then_some(Stance {
                        feet,
                        floor,
                        can_stand,
                    })
            });
        stances.collect()
    }
}
