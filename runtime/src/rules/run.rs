//! Runnable walls: tall enough, with room beside them, for long enough.

use glam::{Vec2, Vec3};

use super::contour::Contour;
use super::elevation::Elevation;
use super::reach::Reach;
use super::{Refusal, Rules, Site, Span, Spans, WallPlane};
use crate::level::{Tag, Tags};
use crate::math::{TOLERANCE, bisect};
use crate::world::Bounds;

/// The room beside a wall is checked at least this often, in body radii. Nothing fits between two checks.
const CHECK_EVERY: f32 = 0.9;
/// One contour speaks for the heights at which a leaning wall is within this many metres of it.
const CONTOUR_SLACK: f32 = 0.06;

/// The checks made so far to one side of a point: how far, and the heights that are runnable all the way there.
struct Side {
    checks: Vec<(f32, Spans)>,
    end: f32,
    /// The nearest distance at which the point's own height is known to fail.
    blocked: Option<f32>,
}

impl Rules<'_> {
    /// What forbids running on a surface with these tags.
    #[doc(hidden)]
    pub fn bar_to_running(&self, tags: Tags) -> Option<Refusal> {
        if tags.has(Tag::NoWallRun) {
            return Some(Refusal::Tagged(Tag::NoWallRun));
        }
        (self.world.is_wall_run_opt_in() && !tags.has(Tag::WallRunnable))
            .then_some(Refusal::NotOptedIn)
    }
}

impl Site<'_> {
    /// The heights in one column at which the wall is tall enough and the running body fits beside it.
    pub fn run_room(&self, along: f32) -> Spans {
        let mut wanted = self.tall_heights(along);
        let mut room = Spans::default();
        for (depth, valid) in self.axis_depths(self.rules.profile.body.height) {
            if wanted.iter().any(|span| span.touches(valid)) {
                for span in self
                    .room_on_line(Vec2::new(along, depth), valid, &wanted)
                    .iter()
                {
                    room.add(span, 0.0);
                    wanted = wanted.without(span);
                }
            }
        }
        room
    }

    /// The depth of the body's axis when it runs past a point, or why it can't.
    pub(super) fn run_depth(&self, along: f32, height: f32) -> Result<f32, Refusal> {
        let (body, run) = (&self.rules.profile.body, &self.rules.profile.wall_run);
        let wall = self
            .wall
            .heights_at(along)
            .iter()
            .find(|span| span.grown(TOLERANCE).contains(height));
        let tall = wall.map_or(0.0, Span::length);
        if tall < run.min_height - TOLERANCE {
            return Err(Refusal::LowWall {
                height: tall,
                needs: run.min_height,
            });
        }
        let wanted = Spans::from_iter([Span::around(height, 0.0)]);
        let mut lines = self
            .axis_depths(body.height)
            .filter(|(_, valid)| valid.contains(height));
        let fitting = lines.find(|(depth, valid)| {
            !self
                .room_on_line(Vec2::new(along, *depth), *valid, &wanted)
                .is_empty()
        });
        fitting.map(|(depth, _)| depth).ok_or_else(|| {
            let needs = body.height / 2.0 + run.floor_clearance;
            let beside = self.plane.in_front(along, height, body.radius);
            match self.surface_under(Vec2::new(beside.x, beside.z), height) {
                Some((floor, _)) if height - floor < needs => Refusal::NearFloor {
                    height: height - floor,
                    needs,
                },
                _ => Refusal::NoRoomToRun,
            }
        })
    }

    /// The heights within the site at which the wall is tall enough, and not tagged against running.
    fn tall_heights(&self, along: f32) -> Spans {
        let least = self.rules.profile.wall_run.min_height - TOLERANCE;
        let wall = self.wall.heights_at(along);
        let tall: Spans = wall
            .iter()
            .filter(|span| span.length() >= least)
            .map(|span| span.within(self.heights))
            .collect();
        let allowed = |tags: Tags| self.rules.bar_to_running(tags).is_none();
        let untagged = self.untagged_wall.get_or_init(|| {
            let (wall, triangles) = (
                &self.rules.profile.wall,
                self.triangles.iter().map(|(_, triangle)| triangle),
            );
            let mixed =
                allowed(self.tags) && triangles.clone().any(|triangle| !allowed(triangle.tags));
            mixed.then(|| {
                Elevation::new(
                    triangles.filter(|it| allowed(it.tags)),
                    &self.plane,
                    self.along,
                    Span::around(0.0, wall.set_back),
                    wall.slit,
                )
            })
        });
        match untagged {
            Some(untagged) => tall.within(&untagged.heights_at(along)),
            None => tall,
        }
    }

    /// The `wanted` heights at which the body's centre can be on one vertical line.
    fn room_on_line(&self, place: Vec2, valid: Span, wanted: &Spans) -> Spans {
        let (height, clearance) = (
            self.rules.profile.body.height,
            self.rules.profile.wall_run.floor_clearance,
        );
        let mut room = Spans::default();
        let all = Span::over(wanted.iter().flat_map(|span| [span.low, span.high]));
        for gap in self.gaps(
            place,
            height + clearance,
            Span::new(all.low - clearance, all.high).grown(height / 2.0 + TOLERANCE),
        ) {
            let centers = Span::new(gap.room.low + clearance, gap.room.high)
                .grown(TOLERANCE - height / 2.0)
                .within(valid);
            let found = || {
                wanted
                    .iter()
                    .map(|span| span.within(centers))
                    .filter(|span| !span.is_empty())
            };
            if found()
                .next()
                .is_some_and(|first| self.is_open(&gap, first.middle()))
            {
                found().for_each(|span| room.add(span, 0.0));
            }
        }
        room
    }

    /// Records that answers depend on a box that is relative to a point of the world.
    fn note_reach(&self, origin: Vec3, bounds: Bounds) {
        self.reach.update(|reach| Reach {
            beyond: reach.beyond.union(bounds.moved(origin)),
            ..reach
        });
    }

    /// Checks that the body can travel the least length through a point that has room.
    ///
    /// If so, returns all the site's heights for which the same line of wall proves that.
    pub fn long_run_heights(&self, along: f32, height: f32) -> Result<Spans, Refusal> {
        let needs = self.rules.profile.wall_run.min_length;
        let least = needs - TOLERANCE;
        let start = WallPlane {
            origin: self.plane.to_world(self.plane.in_front(along, height, 0.0)),
            ..self.plane
        };
        let contour = Contour::trace(
            self.rules,
            &start,
            self.rules.bar_to_running(self.tags).is_none(),
        );
        self.note_reach(
            start.origin,
            contour.bounds().grown(
                Vec3::splat(self.rules.profile.wall.set_back + 2.0 * self.rules.profile.wall.slit)
                    .with_y(self.rules.profile.wall.slit),
            ),
        );
        let (extent, sharp_turn) = (
            contour.extent(),
            Refusal::SharpTurn {
                most: self.rules.profile.wall_run.max_turn,
            },
        );
        if extent.length() < least {
            let length = contour.unbroken_length();
            return Err(if length < least {
                Refusal::ShortWall { length, needs }
            } else {
                sharp_turn
            });
        }
        let slack = Span::around(0.0, CONTOUR_SLACK / self.plane.lean.abs());
        let heights =
            Span::new(self.heights.low - height, self.heights.high - height).within(slack);
        let room_at = |distance: f32| {
            // The very end of a wall is checked from just within it.
            let step = contour.at(distance.clamp(extent.low + TOLERANCE, extent.high - TOLERANCE));
            let (offset, out) = (
                Vec3::new(step.place.x, 0.0, step.place.y),
                Vec3::new(step.out.x, 0.0, step.out.y),
            );
            let plane = WallPlane {
                origin: start.origin + offset,
                out,
                ..start
            };
            let site = Site::within(
                self.rules,
                plane,
                self.tags,
                Span::around(0.0, self.rules.profile.body.radius),
                heights,
            );
            self.note_reach(
                plane.origin,
                Bounds::around(
                    site.reach()
                        .around
                        .corners()
                        .map(|corner| plane.turn_to_world(corner)),
                ),
            );
            site.run_room(0.0)
        };
        let side = |end: f32| Side {
            checks: vec![(0.0, Spans::from_iter([heights]))],
            end,
            blocked: None,
        };
        let mut sides = [side(extent.low), side(extent.high)];
        let stride = CHECK_EVERY * self.rules.profile.body.radius;
        loop {
            let proven = proven(&sides, least, &contour);
            let length = sides[1].reached() - sides[0].reached();
            let open = sides
                .iter_mut()
                .filter(|side| side.blocked.is_none() && side.reached() != side.end);
            let open = open.min_by(|a, b| a.reached().abs().total_cmp(&b.reached().abs()));
            let complete = proven
                .holding(0.0)
                .is_some_and(|span| span.length() >= heights.length());
            match open {
                Some(side)
                    if !complete && (proven.holding(0.0).is_none() || length < 1.5 * needs) =>
                {
                    side.advance(stride, room_at)
                }
                _ if proven.holding(0.0).is_some() => {
                    return Ok(proven
                        .iter()
                        .map(|span| Span::new(span.low + height, span.high + height))
                        .collect());
                }
                _ if length >= least => return Err(sharp_turn),
                _ => {
                    let hope: f32 = sides
                        .iter()
                        .map(|side| side.blocked.unwrap_or(side.end).abs())
                        .sum();
                    match sides
                        .iter_mut()
                        .find(|side| side.blocked.is_some_and(|at| at != side.reached()))
                    {
                        Some(side) if hope >= least => side.close_in(room_at),
                        _ => return Err(Refusal::ShortWall { length, needs }),
                    }
                }
            }
        }
    }
}

impl Side {
    fn reached(&self) -> f32 {
        self.checks.last().map_or(0.0, |(distance, _)| *distance)
    }

    /// Checks one place, and records it if the point's own height gets there.
    fn try_at(&mut self, distance: f32, room_at: impl Fn(f32) -> Spans) -> bool {
        let alive = self
            .checks
            .last()
            .map(|(_, alive)| alive.within(&room_at(distance)))
            .unwrap_or_default();
        let passed = alive.holding(0.0).is_some();
        if passed {
            self.checks.push((distance, alive));
        }
        passed
    }

    fn advance(&mut self, stride: f32, room_at: impl Fn(f32) -> Spans) {
        let distance = (self.reached().abs() + stride)
            .min(self.end.abs())
            .copysign(self.end);
        self.blocked = (!self.try_at(distance, room_at)).then_some(distance);
    }

    /// Finds just where the way is blocked.
    fn close_in(&mut self, room_at: impl Fn(f32) -> Spans + Copy) {
        let (good, bad) = (self.reached(), self.blocked.unwrap_or(self.end));
        self.blocked = Some(bisect(good, bad, 0.005, |distance| {
            self.try_at(distance, room_at)
        }));
    }
}

/// The heights that get through some gentle stretch of the least length.
fn proven([left, right]: &[Side; 2], least: f32, contour: &Contour) -> Spans {
    let mut proven = Spans::default();
    for (from, alive_left) in &left.checks {
        let Some((to, alive_right)) = right.checks.iter().find(|(to, _)| to - from >= least) else {
            continue;
        };
        if contour.is_gentle(Span::new(*from, (from + least).clamp(0.0, *to))) {
            alive_left
                .within(alive_right)
                .iter()
                .for_each(|span| proven.add(span, 0.0));
        }
    }
    proven
}
