//! Room for a wall-run in one column: a wall that is tall enough, and a body that fits beside it.

use glam::Vec2;
use smallvec::SmallVec;

use super::elevation::Elevation;
use super::site::AxisDepth;
use super::{Polygon, Refusal, Site, Span, Spans};
use crate::level::Tags;
use crate::math::TOLERANCE;
use crate::rules::WALL_GAP;
use crate::rules::tags::wall_run_refusal;

/// A wall that leans this many metres between its bottom and its top has too many vertical lines
/// beside it to try each.
const LONG_SLOPE: f32 = 2.0;

/// Heights of one column at which the body's centre can pass.
#[derive(Debug, Clone, Copy)]
pub struct Lane {
    pub heights: Span,
    /// How much farther from the wall the body must be than on a bare one, in metres.
    pub detour: f32,
}

type Lanes = SmallVec<[Lane; 4]>;

impl Site<'_> {
    /// The heights in one column at which the wall is tall enough and the body fits beside it.
    pub fn run_lanes(&self, along: f32) -> Lanes {
        let mut wanted = self.tall_heights(along);
        let mut lanes = Lanes::new();
        if self.plane.lean.abs() * self.heights.length() > LONG_SLOPE {
            wanted = self.add_bare_lanes(along, wanted, &mut lanes);
        }
        // The heights that a nearer line was tried for.
        let mut tried = Spans::default();
        for axis in self.axis_depths(self.criteria.body.height) {
            if wanted.is_empty() {
                break;
            }
            if !wanted.touches(axis.valid_centers) {
                continue;
            }
            for heights in self.room_on_line(along, axis, &wanted).iter() {
                let is_blocked_nearer = tried.holding(heights.middle()).is_some();
                let detour = if is_blocked_nearer {
                    self.detour_at(axis.depth, heights.middle())
                } else {
                    0.0
                };
                lanes.push(Lane { heights, detour });
                wanted = wanted.without(heights);
            }
            tried.add(axis.valid_centers, 0.0);
        }
        lanes
    }

    /// The short cut for a long slope: adds the lanes that have nothing in front of them. Returns
    /// the `wanted` heights that are still worth trying line by line.
    fn add_bare_lanes(&self, along: f32, mut wanted: Spans, lanes: &mut Lanes) -> Spans {
        for lines_out in [0.0, 1.0, 2.0] {
            let detour = lines_out * self.line_spacing();
            for heights in self.bare_heights(along, &wanted, detour).iter() {
                lanes.push(Lane { heights, detour });
                wanted = wanted.without(heights);
            }
        }
        // That test keeps well clear of a floor or a ceiling. The exact one can only gain on it
        // near the ends of what is left.
        for heights in wanted.clone().iter() {
            let middle = heights.grown(-self.criteria.body.height);
            if !middle.is_empty() {
                wanted = wanted.without(middle);
            }
        }
        wanted
    }

    /// How much farther out a line is than the body is from a bare wall, with its centre at a
    /// height.
    fn detour_at(&self, depth: f32, height: f32) -> f32 {
        let body = &self.criteria.body;
        let lean = self.plane.lean;
        let nearest = lean * height + lean.abs() * (body.height / 2.0 - body.radius) + body.radius;
        // On a leaning wall the nearest line may just miss, so one step out is no detour yet.
        let allowance = if lean == 0.0 {
            WALL_GAP
        } else {
            self.line_spacing()
        };
        depth - nearest - allowance
    }

    /// Checks that the body has room to run past a point.
    pub fn check_run_room(&self, along: f32, height: f32) -> Result<(), Refusal> {
        let body = &self.criteria.body;
        let run = &self.criteria.wall_run;
        let wall = self.wall.heights_at(along);
        let through_point = wall
            .iter()
            .find(|span| span.grown(TOLERANCE).contains(height));
        let wall_height = through_point.map_or(0.0, Span::length);
        if wall_height < run.min_height - TOLERANCE {
            return Err(Refusal::LowWall {
                height: wall_height,
                needs: run.min_height,
            });
        }

        let wanted = Spans::from(Span::at(height));
        for axis in self.axis_depths(body.height) {
            if axis.valid_centers.contains(height)
                && !self.room_on_line(along, axis, &wanted).is_empty()
            {
                return Ok(());
            }
        }

        let needs = body.height / 2.0 + run.floor_clearance;
        let beside = self.plane.in_front(along, height, body.radius);
        if let Some(floor) = self.surface_under(Vec2::new(beside.x, beside.z), height)
            && height - floor.height < needs
        {
            return Err(Refusal::NearFloor {
                height: height - floor.height,
                needs,
            });
        }
        Err(Refusal::NoRoomToRun)
    }

    /// The heights within the site at which the wall is tall enough, and tags allow running.
    pub fn tall_heights(&self, along: f32) -> Spans {
        let min_height = self.criteria.wall_run.min_height - TOLERANCE;
        let mut tall = Spans::default();
        for span in self.wall.heights_at(along).iter() {
            if span.length() >= min_height {
                tall.add(span.within(self.heights), 0.0);
            }
        }
        if tall.is_empty() {
            return tall;
        }
        match self
            .runnable_wall
            .get_or_init(|| self.wall_without_barred())
        {
            Some(runnable) => tall.within(&runnable.heights_at(along)),
            None => tall,
        }
    }

    /// The wall without what tags rule out, if it is itself allowed and something around it is not.
    fn wall_without_barred(&self) -> Option<Elevation> {
        let is_allowed = |tags: Tags| wall_run_refusal(self.world, tags).is_none();
        if !is_allowed(self.tags) || self.bare_triangles().all(|it| is_allowed(it.tags)) {
            return None;
        }
        let settings = &self.criteria.wall;
        let allowed = self.bare_triangles().filter(|it| is_allowed(it.tags));
        let depths = Span::around(0.0, settings.set_back);
        Some(Elevation::new(allowed, &self.plane, depths, settings.slit))
    }

    /// The `wanted` heights at which nothing stands out from the wall by more than a detour, so
    /// that the body surely fits.
    fn bare_heights(&self, along: f32, wanted: &Spans, detour: f32) -> Spans {
        if wanted.is_empty() {
            return Spans::default();
        }
        let body = &self.criteria.body;
        let slant = self.plane.lean.abs() * body.height;
        let body_depths = Span::new(WALL_GAP, 2.0 * (body.radius + WALL_GAP) + slant).moved(detour);
        let body_places = Span::around(along, body.radius);
        let clearance = body.height / 2.0 + self.criteria.wall_run.floor_clearance;
        let depth_of = |corner| self.plane.depth_of(corner);
        let mut bare = wanted.clone();
        for triangle in self.bare_triangles() {
            if !Span::over(triangle.corners.map(depth_of)).touches(body_depths) {
                continue;
            }
            let mut part = Polygon::new(&triangle.corners);
            part.clip_to(body_depths, depth_of);
            let heights = part.span_within(body_places, |corner| corner.x, |corner| corner.y);
            if !heights.is_empty() {
                bare = bare.without(heights.grown(clearance));
            }
        }

        // The inside of a solid has no triangles in the way either.
        let mut open = Spans::default();
        let depth = body.radius + self.criteria.wall.set_back;
        for heights in bare.iter() {
            let center = self.plane.in_front(along, heights.middle(), depth);
            if self.world.solid_at(self.plane.to_world(center)).is_none() {
                open.add(heights, 0.0);
            }
        }
        open
    }

    /// The `wanted` heights at which the body's centre can be on one vertical line.
    fn room_on_line(&self, along: f32, axis: AxisDepth, wanted: &Spans) -> Spans {
        let height = self.criteria.body.height;
        let clearance = self.criteria.wall_run.floor_clearance;
        let all_centers = wanted.hull().within(axis.valid_centers);
        let with_clearance = Span::new(all_centers.low - clearance, all_centers.high);
        let within = with_clearance.grown(height / 2.0 + TOLERANCE);
        let mut room = Spans::default();
        for gap in self.gaps(Vec2::new(along, axis.depth), height + clearance, within) {
            let feet_to_head = Span::new(gap.room.low + clearance, gap.room.high);
            let centers = feet_to_head.grown(TOLERANCE - height / 2.0);
            let found = wanted.within(&Spans::from(centers.within(axis.valid_centers)));
            // A gap is all in the open or all in a solid, so one point tells.
            let Some(first) = found.iter().next() else {
                continue;
            };
            if self.is_open(&gap, first.middle()) {
                for heights in found.iter() {
                    room.add(heights, 0.0);
                }
            }
        }
        room
    }
}
