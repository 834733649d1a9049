//! Room for a run in one column: a wall that is tall enough, and a body that fits beside it.

use glam::Vec2;
use smallvec::SmallVec;

use super::elevation::Elevation;
use super::{Polygon, Refusal, Site, Span, Spans};
use crate::level::Tags;
use crate::math::TOLERANCE;
use crate::rules::{WALL_GAP, bar_to_running};

/// A wall that leans this many metres between its bottom and its top needs too many vertical lines to try each.
const LONG_SLOPE: f32 = 2.0;
/// Heights of one column at which the body's centre can pass.
#[derive(Debug, Clone, Copy)]
pub struct Lane {
    pub heights: Span,
    /// How much farther from the wall the body must be than on a bare one, in metres.
    pub detour: f32,
}

impl Site<'_> {
    /// The heights in one column at which the wall is tall enough and the running body fits beside it.
    pub fn run_lanes(&self, along: f32) -> SmallVec<[Lane; 4]> {
        let mut wanted = self.tall_heights(along);
        let mut lanes = SmallVec::new();
        if self.plane.lean.abs() * self.heights.length() > LONG_SLOPE {
            for detour in [0.0, 1.0, 2.0].map(|lines| lines * self.line_spacing()) {
                for heights in self.bare_heights(along, &wanted, detour).iter() {
                    lanes.push(Lane { heights, detour });
                    wanted = wanted.without(heights);
                }
            }
            // What is left is a matter of how near the body gets to a floor or a ceiling, which only shows at the ends.
            for heights in wanted.clone().iter() {
                let middle = heights.grown(-self.criteria.body.height);
                if !middle.is_empty() {
                    wanted = wanted.without(middle);
                }
            }
        }
        let mut refused = Spans::default();
        for (depth, valid) in self.axis_depths(self.criteria.body.height) {
            if wanted.is_empty() {
                break;
            }
            if !wanted.touches(valid) {
                continue;
            }
            for heights in self
                .room_on_line(Vec2::new(along, depth), valid, &wanted)
                .iter()
            {
                // On a leaning wall the nearest line may just miss, so one step out is no detour yet.
                let is_blocked_nearer = refused.holding(heights.middle()).is_some();
                let detour = if is_blocked_nearer {
                    self.detour_at(depth, heights.middle())
                } else {
                    0.0
                };
                lanes.push(Lane { heights, detour });
                wanted = wanted.without(heights);
            }
            refused.add(valid, 0.0);
        }
        lanes
    }

    /// How much farther out than the nearest one a line is, for a centre at some height.
    fn detour_at(&self, depth: f32, height: f32) -> f32 {
        let body = &self.criteria.body;
        let lean = self.plane.lean;
        let nearest = lean * height + lean.abs() * (body.height / 2.0 - body.radius) + body.radius;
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
        let wanted = Spans::from(Span::around(height, 0.0));
        let mut lines = self
            .axis_depths(body.height)
            .filter(|(_, valid)| valid.contains(height));
        if lines.any(|(depth, valid)| {
            !self
                .room_on_line(Vec2::new(along, depth), valid, &wanted)
                .is_empty()
        }) {
            return Ok(());
        }
        let needs = body.height / 2.0 + run.floor_clearance;
        let beside = self.plane.in_front(along, height, body.radius);
        match self.surface_under(Vec2::new(beside.x, beside.z), height) {
            Some((floor, _)) if height - floor < needs => Err(Refusal::NearFloor {
                height: height - floor,
                needs,
            }),
            _ => Err(Refusal::NoRoomToRun),
        }
    }

    /// The heights within the site at which the wall is tall enough, and not tagged against running.
    pub fn tall_heights(&self, along: f32) -> Spans {
        let least = self.criteria.wall_run.min_height - TOLERANCE;
        let wall = self.wall.heights_at(along);
        let tall = wall.iter().filter(|span| span.length() >= least);
        let tall: Spans = tall.map(|span| span.within(self.heights)).collect();
        if tall.is_empty() {
            return tall;
        }
        match self
            .untagged_wall
            .get_or_init(|| self.wall_without_barred())
        {
            Some(untagged) => tall.within(&untagged.heights_at(along)),
            None => tall,
        }
    }

    /// The wall without what tags rule out, if it is itself allowed and something around it is not.
    fn wall_without_barred(&self) -> Option<Elevation> {
        let is_allowed = |tags: Tags| bar_to_running(self.world, tags).is_none();
        let triangles = self.triangles.iter().map(|(_, triangle)| triangle);
        if !is_allowed(self.tags) || triangles.clone().all(|triangle| is_allowed(triangle.tags)) {
            return None;
        }
        let wall = &self.criteria.wall;
        let allowed = triangles.filter(|triangle| is_allowed(triangle.tags));
        Some(Elevation::new(
            allowed,
            &self.plane,
            Span::around(0.0, wall.set_back),
            wall.slit,
        ))
    }

    /// The `wanted` heights at which nothing stands before the wall by more than a detour, so that the body surely fits.
    fn bare_heights(&self, along: f32, wanted: &Spans, detour: f32) -> Spans {
        if wanted.is_empty() {
            return Spans::default();
        }
        let body = &self.criteria.body;
        let set_back = self.criteria.wall.set_back;
        let slant = self.plane.lean.abs() * body.height;
        let in_the_way = Span::new(WALL_GAP, 2.0 * (body.radius + WALL_GAP) + slant).moved(detour);
        let beside = Span::around(along, body.radius);
        let mut bare = wanted.clone();
        for (_, triangle) in &self.triangles {
            if !Span::over(triangle.corners.map(|corner| self.plane.depth_of(corner)))
                .touches(in_the_way)
            {
                continue;
            }
            let mut part = Polygon::new(&triangle.corners);
            part.clip_to(in_the_way, |corner| self.plane.depth_of(corner));
            let heights = part.span_within(beside, |corner| corner.x, |corner| corner.y);
            if !heights.is_empty() {
                bare = bare.without(
                    heights.grown(body.height / 2.0 + self.criteria.wall_run.floor_clearance),
                );
            }
        }
        let is_open = |heights: &Span| {
            let center = self
                .plane
                .in_front(along, heights.middle(), body.radius + set_back);
            self.world.solid_at(self.plane.to_world(center)).is_none()
        };
        bare.iter().filter(is_open).collect()
    }

    /// The `wanted` heights at which the body's centre can be on one vertical line.
    fn room_on_line(&self, place: Vec2, valid: Span, wanted: &Spans) -> Spans {
        let height = self.criteria.body.height;
        let clearance = self.criteria.wall_run.floor_clearance;
        let all = wanted.iter().fold(Span::EMPTY, Span::union).within(valid);
        let within = Span::new(all.low - clearance, all.high).grown(height / 2.0 + TOLERANCE);
        let mut room = Spans::default();
        for gap in self.gaps(place, height + clearance, within) {
            let feet_to_head = Span::new(gap.room.low + clearance, gap.room.high);
            let centers = feet_to_head.grown(TOLERANCE - height / 2.0).within(valid);
            let found = wanted.within(&Spans::from(centers));
            if found
                .iter()
                .next()
                .is_some_and(|first| self.is_open(&gap, first.middle()))
            {
                for heights in found.iter() {
                    room.add(heights, 0.0);
                }
            }
        }
        room
    }
}
