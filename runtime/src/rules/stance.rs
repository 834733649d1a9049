//! Stances: where beside a column of wall the crouched body fits on a floor.

use glam::{Vec2, Vec3};
use smallvec::SmallVec;

use super::{Site, Span, Spans};
use crate::math::TOLERANCE;

/// Shifted stances are looked for on a lattice with this spacing, in body radii, which neighbouring columns share.
pub(super) const LATTICE: f32 = 0.5;

#[derive(Debug, Clone, Copy)]
pub(super) struct Stance {
    pub feet: Vec3,
    pub floor: f32,
    pub can_stand: bool,
}

pub(super) type Stances = SmallVec<[Stance; 2]>;

impl Site<'_> {
    /// The heights of whatever might be a floor for a stance with the obstacle before it.
    pub(super) fn possible_floors(&self, along: f32, obstacle: &Spans) -> Spans {
        let body = &self.rules.profile.body;
        let floors = self.floor_bins.at(along, |places| {
            let depths = Span::over(self.axis_depths(body.crouch_height).map(|(depth, _)| depth));
            let places = places.within(self.along).grown(body.radius);
            let place = Vec2::new(places.middle(), depths.middle());
            let reach = (Vec2::new(places.length(), depths.length()) + self.rules.profile.wall.slit) / 2.0;
            let near = self.triangles.iter().filter(|(bounds, _)| super::site::is_near(bounds, place, reach));
            let level = near.filter(|(_, it)| body.is_floor(if it.solid { it.normal.y } else { it.normal.y.abs() }));
            let floors = level.map(|(bounds, triangle)| {
                let (corner, slope) =
                    (triangle.corners[0], Vec2::new(triangle.normal.x, triangle.normal.z) / triangle.normal.y);
                let plane =
                    Span::around(corner.y - slope.dot(place - Vec2::new(corner.x, corner.z)), slope.abs().dot(reach));
                plane.grown(TOLERANCE).within(Span::new(bounds.min.y, bounds.max.y))
            });
            let wanted = Span::new(self.heights.low - body.height, self.heights.high);
            floors.map(|floor| floor.within(wanted)).collect::<Spans>().iter().collect()
        });
        // Below these the obstacle starts too high, and above them it is no more than a step.
        let faced = obstacle
            .iter()
            .map(|span| Span::new(span.low - body.step_height - TOLERANCE, span.high - body.step_height - TOLERANCE));
        faced.collect::<Spans>().within(&floors.iter().copied().collect())
    }

    /// One stance for each floor: the nearest, unless another one has the room to stand that it lacks.
    pub(super) fn stances(&self, along: f32, obstacle: &Spans) -> Stances {
        let (body, full_height) = (&self.rules.profile.body, self.rules.profile.cover.full_height);
        let same_floor = |floor: f32| Span::around(floor, body.step_height + TOLERANCE);
        let mut unsettled = self.possible_floors(along, obstacle);
        let mut stances = Stances::new();
        let (spacing, depths) = (LATTICE * body.radius, || self.axis_depths(body.crouch_height));
        let cell = |place: f32| [(place / spacing + 1e-3).floor() as i32, (place / spacing - 1e-3).ceil() as i32];
        let [left, right] = cell(along);
        let lattice = [left, right, left - 1, right + 1].map(|index| index as f32 * spacing);
        let places = [along].into_iter().chain(lattice).chain([along - body.radius, along + body.radius]);
        for (turn, (place, (depth, valid))) in
            places.flat_map(|place| depths().map(move |line| (place, line))).enumerate()
        {
            if unsettled.is_empty() {
                break;
            }
            let floors = Span::new(valid.low - body.crouch_height / 2.0, valid.high - body.crouch_height / 2.0);
            let is_wanted = |floor: Span| unsettled.iter().any(|it| it.touches(floor));
            if !is_wanted(floors) {
                continue;
            }
            let promising = |index: &i32| {
                self.lattice_stances(*index, depth, floors).iter().any(|it| is_wanted(same_floor(it.floor)))
            };
            let found = match cell(place) {
                [index, same] if index == same => self.lattice_stances(index, depth, floors),
                // Off the lattice, the body fits only if it fits at a neighbour, or at the very first try.
                neighbours if turn == 0 || neighbours.iter().any(promising) => {
                    let wanted = Span::over(unsettled.iter().flat_map(|it| [it.low, it.high]));
                    self.stances_on_line(Vec2::new(place, depth), floors.within(wanted.grown(body.step_height)))
                }
                _ => continue,
            };
            for stance in found {
                if !unsettled.iter().any(|it| it.touches(same_floor(stance.floor))) {
                    continue;
                }
                match stances.iter_mut().find(|other| same_floor(stance.floor).contains(other.floor)) {
                    Some(cramped) if stance.can_stand && !cramped.can_stand => {
                        *cramped = Stance { floor: cramped.floor, ..stance }
                    }
                    Some(_) => {}
                    None => stances.push(stance),
                }
                if stance.can_stand || self.obstacle_height(stance.floor, obstacle) < full_height - TOLERANCE {
                    unsettled = unsettled.without(same_floor(stance.floor));
                }
            }
        }
        stances
    }

    fn lattice_stances(&self, index: i32, depth: f32, floors: Span) -> Stances {
        let body = &self.rules.profile.body;
        let wanted = Span::new(self.heights.low - body.height, self.heights.high).grown(body.step_height);
        let find =
            || self.stances_on_line(Vec2::new(index as f32 * (LATTICE * body.radius), depth), floors.within(wanted));
        self.lattice.borrow_mut().entry((index, depth.to_bits())).or_insert_with(find).clone()
    }

    /// The stances with their axis on one vertical line and their floor within `floors`, from the top down.
    fn stances_on_line(&self, place: Vec2, floors: Span) -> Stances {
        let body = &self.rules.profile.body;
        let within = Span::new(floors.low - TOLERANCE, floors.high + body.step_height + body.height);
        let stances = self.gaps(place, body.crouch_height, within).into_iter().filter_map(|gap| {
            let floor = self.floor_of(&gap).filter(|floor| floors.contains(*floor))?;
            let (feet, can_stand) =
                (Vec3::new(place.x, gap.room.low, place.y), gap.room.length() >= body.height - TOLERANCE);
            self.is_open(&gap, gap.room.low + body.radius).then_some(Stance { feet, floor, can_stand })
        });
        stances.collect()
    }
}
