//! The surroundings of a piece of wall, gathered once in its own frame.
//!
//! Each rule answers for a whole column of the wall at a time. A question about one point reads one
//! column, and the survey reads many, so both run the same code.

use std::cell::OnceCell;

use glam::{Vec2, Vec3};
use smallvec::SmallVec;

use super::elevation::Elevation;
use super::{Rules, Span, Spans, WallPlane};
use crate::level::Tags;
use crate::math::TOLERANCE;
use crate::world::{Bounds, Triangle};

/// The space that the body keeps from a wall when it can, in metres.
pub(crate) const WALL_GAP: f32 = 0.02;
/// A wall's own face, with its trim and bevels, reaches this deep, in metres. What lies farther back is another step.
pub(crate) const FACE_DEPTH: f32 = 0.12;

/// A piece of wall with everything that its classes depend on. All coordinates are in its plane's frame.
pub struct Site<'a> {
    pub(super) rules: Rules<'a>,
    pub(super) plane: WallPlane,
    pub(super) tags: Tags,
    /// The heights for which answers are right.
    pub(super) heights: Span,
    pub(super) triangles: Vec<(Bounds, Triangle)>,
    /// All that counts as this wall.
    pub(super) wall: Elevation,
    face: OnceCell<Elevation>,
    pub(super) untagged_wall: OnceCell<Option<Elevation>>,
}

/// A stretch of a vertical line in which a ball of the body's radius is free.
#[derive(Debug, Clone, Copy)]
pub(super) struct Gap {
    /// Where the line is.
    pub place: Vec2,
    /// From the ball's lowest underside to its highest top.
    pub room: Span,
    /// The upward part of the normal on which the ball rests.
    pub rest_normal_y: f32,
}

impl Rules<'_> {
    /// How far above and below a point, in metres, geometry can change its class.
    #[doc(hidden)]
    pub fn vertical_reach(&self) -> f32 {
        let profile = self.profile;
        let (body, run, ledge) = (&profile.body, &profile.wall_run, &profile.ledge);
        let needs = [
            body.height,
            profile.cover.full_height,
            run.min_height,
            body.height / 2.0 + run.floor_clearance,
            ledge.min_drop,
            ledge.band + body.crouch_height,
        ];
        needs.into_iter().fold(0.0, f32::max) + body.step_height + profile.wall.slit
    }

    /// How far along a wall cover looks, in metres.
    pub(super) fn cover_reach(&self) -> f32 {
        (2.0 * self.profile.body.radius).max(self.profile.cover.min_width) + self.profile.wall.slit
    }

    /// The depths before and behind a wall's plane, in metres, that can change its class.
    pub(super) fn depth_reach(&self) -> Span {
        let (diameter, set_back) = (2.0 * self.profile.body.radius, self.profile.wall.set_back);
        Span::new(-diameter.max(set_back).max(self.profile.ledge.min_depth), diameter + set_back).grown(WALL_GAP)
    }
}

impl<'a> Site<'a> {
    /// Gathers what is needed to classify the part `along` × `heights` of a wall with these tags.
    pub fn new(rules: Rules<'a>, plane: WallPlane, tags: Tags, along: Span, heights: Span) -> Self {
        Self::within(rules, plane, tags, along.grown(rules.cover_reach()), heights)
    }

    /// The same with no margin along the wall, for a caller that knows what it will ask.
    pub(super) fn within(rules: Rules<'a>, plane: WallPlane, tags: Tags, along: Span, heights: Span) -> Self {
        let (up, depths) = (heights.grown(rules.vertical_reach()), rules.depth_reach());
        let leaning = Span::over([up.low * plane.lean, up.high * plane.lean]);
        let region = Bounds {
            min: Vec3::new(along.low, up.low, leaning.low + depths.low),
            max: Vec3::new(along.high, up.high, leaning.high + depths.high),
        };
        let (center, half) = (region.center(), region.size() / 2.0);
        let center = plane.turn_to_world(center);
        let reach = plane.along().abs() * half.x + Vec3::Y * half.y + plane.out.abs() * half.z;
        let mut triangles = Vec::with_capacity(64);
        rules.world.for_each_triangle(plane.origin, Bounds::around([center]).grown(reach), |triangle| {
            let corners = triangle.corners.map(|corner| plane.to_frame(corner));
            let triangle = Triangle { corners, normal: plane.to_frame(triangle.normal), ..triangle };
            let bounds = triangle.bounds();
            if bounds.touches(region) {
                triangles.push((bounds, triangle));
            }
        });
        let wall = &rules.profile.wall;
        let wall = Elevation::new(triangles.iter().map(|(_, triangle)| triangle), &plane, wall.set_back, wall.slit);
        Self { rules, plane, tags, heights, triangles, wall, face: OnceCell::new(), untagged_wall: OnceCell::new() }
    }

    /// The places along the wall at which its outline may change.
    pub fn landmarks(&self) -> impl Iterator<Item = f32> {
        let heights = self.heights.grown(self.rules.vertical_reach());
        self.wall.corners().filter(move |corner| heights.contains(corner.y)).map(|corner| corner.x)
    }

    /// The heights at which the wall's own face is, without what is set back from it.
    pub(super) fn face_heights(&self, along: f32) -> Spans {
        let wall = &self.rules.profile.wall;
        let triangles = self.triangles.iter().map(|(_, triangle)| triangle);
        let face = || Elevation::new(triangles, &self.plane, FACE_DEPTH.min(wall.set_back), wall.slit);
        self.face.get_or_init(face).heights_at(along)
    }

    /// The triangles that come within `reach` of a vertical line.
    pub(super) fn near(&self, place: Vec2, reach: Vec2) -> impl Iterator<Item = &(Bounds, Triangle)> {
        let (min, max) = (place - reach, place + reach);
        self.triangles
            .iter()
            .filter(move |(it, _)| it.min.x <= max.x && it.max.x >= min.x && it.min.z <= max.y && it.max.z >= min.y)
    }

    /// The highest surface on a vertical line up to `ceiling`: its height, and how upward it faces.
    pub(super) fn surface_under(&self, place: Vec2, ceiling: f32) -> Option<(f32, f32)> {
        let hits = self
            .near(place, Vec2::splat(TOLERANCE))
            .filter_map(|(_, it)| Some((it.height_at(place)?, it.normal.y.abs())));
        hits.filter(|(height, _)| *height <= ceiling).max_by(|a, b| a.0.total_cmp(&b.0))
    }

    /// The vertical lines that the body's axis may take beside the wall, nearest first.
    ///
    /// Each comes with the heights of the body's centre for which it is near enough, which matters on a leaning wall.
    pub(super) fn axis_depths(&self, body_height: f32) -> impl Iterator<Item = (f32, Span)> + use<> {
        let (radius, set_back, lean) =
            (self.rules.profile.body.radius, self.rules.profile.wall.set_back, self.plane.lean);
        let stride = (set_back - WALL_GAP) / 2.0;
        let allowed = Span::new(radius, radius + set_back + TOLERANCE + lean.abs() * (body_height / 2.0 - radius));
        let centers = self.heights.grown(self.rules.profile.body.height);
        let wall = Span::over([centers.low * lean, centers.high * lean]);
        let index = move |depth: f32| (depth - radius - WALL_GAP) / stride;
        (index(wall.low + allowed.low).ceil() as i32..=index(wall.high + allowed.high).floor() as i32).map(
            move |index| {
                let depth = radius + WALL_GAP + index as f32 * stride;
                let valid = if lean == 0.0 {
                    Span::ALL
                } else {
                    Span::over([allowed.low, allowed.high].map(|it| (depth - it) / lean))
                };
                (depth, valid)
            },
        )
    }

    /// Where on a vertical line a body of this height fits, from the top down.
    pub(super) fn gaps(&self, place: Vec2, height: f32) -> SmallVec<[Gap; 4]> {
        let radius = self.rules.profile.body.radius - TOLERANCE;
        let touched =
            self.near(place, Vec2::splat(radius)).filter_map(|(_, triangle)| triangle.blocks_ball(place, radius));
        let mut blocks: SmallVec<[_; 32]> = touched.collect();
        blocks.sort_unstable_by(|a, b| a.low.total_cmp(&b.low));
        let mut gaps = SmallVec::new();
        let (mut lowest, mut rest_normal_y) = (f32::NEG_INFINITY, 0.0);
        for block in blocks.iter().map(Some).chain([None]) {
            let highest = block.map_or(f32::INFINITY, |block| block.low);
            let room = Span::new(lowest - radius, highest + radius);
            if highest >= lowest && room.length() >= height - TOLERANCE {
                gaps.push(Gap { place, room, rest_normal_y });
            }
            if let Some(block) = block.filter(|block| block.high > lowest) {
                (lowest, rest_normal_y) = (block.high, (block.high - block.rests_on) / radius);
            }
        }
        gaps.reverse();
        gaps
    }

    /// The height of the floor under the axis of a body at the bottom of a gap, if it can stand there.
    pub(super) fn floor_of(&self, gap: &Gap) -> Option<f32> {
        let (body, feet) = (&self.rules.profile.body, gap.room.low);
        let off_axis = body.radius * (1.0 - gap.rest_normal_y * gap.rest_normal_y).max(0.0).sqrt();
        if off_axis <= self.rules.profile.wall.slit / 2.0 {
            // A groove or a crack under the axis doesn't matter, since the body rests beside it.
            return Some(feet - body.radius * (gap.rest_normal_y.recip() - 1.0));
        }
        let (floor, normal_y) = self.surface_under(gap.place, feet + TOLERANCE)?;
        (feet - floor <= body.step_height && body.is_floor(normal_y.max(gap.rest_normal_y))).then_some(floor)
    }

    /// Whether a gap is open air at this height, and not the inside of a solid.
    pub(super) fn is_open(&self, gap: &Gap, height: f32) -> bool {
        self.rules.world.solid_at(self.plane.to_world(Vec3::new(gap.place.x, height, gap.place.y))).is_none()
    }
}
