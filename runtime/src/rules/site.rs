//! The surroundings of a piece of wall, gathered once in its own frame.
//!
//! Each rule answers for a whole column of the wall at a time. A question about one point reads one
//! column, and the survey reads many, so both run the same code.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeMap;

use glam::{Mat3, Vec2, Vec3, Vec3Swizzles};
use smallvec::{SmallVec, smallvec};

use super::bins::Bins;
use super::elevation::Elevation;
use super::reach::Reach;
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
    /// The places along the wall for which geometry was gathered.
    pub(super) along: Span,
    pub(super) triangles: Vec<(Bounds, Triangle)>,
    /// The triangles that a body beside the wall can touch, and all that a body can touch.
    bins: [Bins<(Bounds, u32)>; 2],
    pub(super) floor_bins: Bins<Span>,
    /// The floors on which a body might fit, by lattice point and depth.
    pub(super) lattice: RefCell<BTreeMap<(i32, u32), Spans>>,
    /// All that counts as this wall.
    pub(super) wall: Elevation,
    face: OnceCell<Elevation>,
    pub(super) untagged_wall: OnceCell<Option<Elevation>>,
    pub(super) reach: Cell<Reach>,
}

/// A stretch of a vertical line in which a ball of the body's radius is free.
#[derive(Debug, Clone, Copy)]
pub(super) struct Gap {
    /// Where the line is.
    pub place: Vec2,
    /// From the ball's lowest underside to its highest top.
    pub room: Span,
    /// The upward part of the normal on which the ball rests, or 0 if it rests on nothing.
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
        let mut triangles = Vec::with_capacity(256);
        let axes = Mat3::from_cols(plane.along(), Vec3::Y, plane.out);
        rules
            .world
            .for_each_triangle_in(plane.origin, axes, region, |triangle| triangles.push((triangle.bounds(), triangle)));
        // From the top down, so that the surface on which a body rests is met early and hides the rest.
        let mut order: Vec<(f32, u32)> = triangles.iter().map(|(bounds, _)| -bounds.max.y).zip(0..).collect();
        order.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        let triangles: Vec<_> = order.into_iter().map(|(_, index)| triangles[index as usize]).collect();
        let wall = &rules.profile.wall;
        let wall =
            Elevation::new(triangles.iter().map(|(_, triangle)| triangle), &plane, along, wall.set_back, wall.slit);
        let (bins, floor_bins, lattice) = ([Bins::new(along), Bins::new(along)], Bins::new(along), RefCell::default());
        Self {
            rules,
            plane,
            tags,
            heights,
            along,
            triangles,
            bins,
            floor_bins,
            lattice,
            wall,
            face: OnceCell::new(),
            untagged_wall: OnceCell::new(),
            reach: Cell::new(Reach { plane, around: region, beyond: Bounds::EMPTY }),
        }
    }

    /// What the answers so far were made from.
    pub fn reach(&self) -> Reach {
        self.reach.get()
    }

    /// The places along the wall at which its outline may change.
    pub fn landmarks(&self) -> impl Iterator<Item = f32> {
        let heights = self.heights.grown(self.rules.vertical_reach());
        self.wall.corners().filter(move |corner| heights.contains(corner.y)).map(|corner| corner.x)
    }

    /// Whether something other than a floor stands before the wall here. Room for the body may then come and go quickly.
    pub fn is_cluttered(&self, along: f32) -> bool {
        let radius = self.rules.profile.body.radius;
        let stands_before = |triangle: &Triangle| {
            !self.rules.profile.body.is_floor(triangle.normal.y.abs())
                && triangle.corners.iter().any(|corner| self.plane.depth_of(*corner) > FACE_DEPTH)
        };
        [-radius, radius].into_iter().any(|shift| {
            self.axis_depths(self.rules.profile.body.height)
                .any(|(depth, _)| self.near(Vec2::new(along + shift, depth), radius).any(|(_, it)| stands_before(it)))
        })
    }

    /// The heights at which the wall's own face is, without what is set back from it.
    pub(super) fn face_heights(&self, along: f32) -> Spans {
        let wall = &self.rules.profile.wall;
        let triangles = self.triangles.iter().map(|(_, triangle)| triangle);
        let face = || Elevation::new(triangles, &self.plane, self.along, FACE_DEPTH.min(wall.set_back), wall.slit);
        self.face.get_or_init(face).heights_at(along)
    }

    /// The triangles whose boxes come within `reach` of a vertical line, which is at most the body's radius.
    fn near(&self, place: Vec2, reach: f32) -> impl Iterator<Item = (&Bounds, &Triangle)> {
        let radius = self.rules.profile.body.radius;
        // The wall's own triangles are most of all, and are behind this depth.
        let front = WALL_GAP / 2.0;
        let (bins, back) = if place.y - reach >= front { (&self.bins[0], front) } else { (&self.bins[1], f32::MIN) };
        let near = bins.at(place.x, |places| {
            let reaches = |bounds: &Bounds| {
                bounds.max.z >= back && places.grown(radius).touches(Span::new(bounds.min.x, bounds.max.x))
            };
            (0..)
                .zip(&self.triangles)
                .filter(|(_, (bounds, _))| reaches(bounds))
                .map(|(index, (bounds, _))| (*bounds, index))
                .collect()
        });
        let near = near.iter().filter(move |(bounds, _)| is_near(bounds, place, Vec2::splat(reach)));
        near.map(|(bounds, index)| (bounds, &self.triangles[*index as usize].1))
    }

    /// The highest surface on a vertical line up to `ceiling`: its height, and how upward it faces.
    pub(super) fn surface_under(&self, place: Vec2, ceiling: f32) -> Option<(f32, f32)> {
        let mut best: Option<(f32, f32)> = None;
        for (bounds, triangle) in self.near(place, TOLERANCE).filter(|(bounds, _)| bounds.min.y <= ceiling) {
            if best.is_some_and(|(height, _)| bounds.max.y <= height) {
                break;
            }
            let higher = |height: &f32| *height <= ceiling && best.is_none_or(|(best, _)| *height > best);
            best = triangle.height_at(place).filter(higher).map(|height| (height, triangle.normal.y.abs())).or(best);
        }
        best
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

    /// Where between some heights on a vertical line a body of this height fits, from the top down.
    ///
    /// A gap that goes on beyond `within` is cut off there.
    pub(super) fn gaps(&self, place: Vec2, height: f32, within: Span) -> SmallVec<[Gap; 4]> {
        self.gaps_for(self.rules.profile.body.radius, place, height, within)
    }

    /// The same for a body of a smaller radius.
    pub(super) fn gaps_for(&self, radius: f32, place: Vec2, height: f32, within: Span) -> SmallVec<[Gap; 4]> {
        let radius = radius - TOLERANCE;
        let mut gaps: SmallVec<[Gap; 4]> = smallvec![Gap { place, room: within, rest_normal_y: 0.0 }];
        for (bounds, triangle) in self.near(place, radius) {
            let (lowest, highest) = (gaps[gaps.len() - 1].room.low, gaps[0].room.high);
            if bounds.max.y <= lowest {
                break;
            }
            // Most triangles are seen from their boxes to narrow no gap that is left.
            let aside = (bounds.min.xz() - place).max(place - bounds.max.xz()).max(Vec2::ZERO).length_squared();
            let most = radius - (radius * radius - aside).max(0.0).sqrt();
            let narrows = |gap: &Gap| gap.room.low < bounds.max.y - most && gap.room.high > bounds.min.y + most;
            if aside >= radius * radius || !gaps.iter().any(narrows) {
                continue;
            }
            let centers = [(lowest + radius).max(bounds.min.y - radius), (highest - radius).min(bounds.max.y + radius)];
            let apart =
                centers.map(|height| triangle.normal.dot(Vec3::new(place.x, height, place.y) - triangle.corners[0]));
            if apart[0].min(apart[1]) >= radius || apart[0].max(apart[1]) <= -radius {
                continue;
            }
            let Some(block) = triangle.blocks_ball(place, radius) else {
                continue;
            };
            let (floor, ceiling) = (block.high - radius, block.low + radius);
            if !gaps.iter().any(|gap| gap.room.low < floor && gap.room.high > ceiling) {
                continue;
            }
            let mut left = SmallVec::new();
            for gap in gaps {
                let rest_normal_y = (block.high - block.rests_on) / radius;
                let above = Gap { room: Span::new(floor, gap.room.high), rest_normal_y, ..gap };
                let below = Gap { room: Span::new(gap.room.low, ceiling), ..gap };
                match gap.room.low < floor && gap.room.high > ceiling {
                    true => left.extend([above, below].into_iter().filter(|it| it.room.length() >= height - TOLERANCE)),
                    false => left.push(gap),
                }
            }
            gaps = left;
            if gaps.is_empty() {
                break;
            }
        }
        gaps
    }

    /// The height of the floor under the axis of a body at the bottom of a gap, if it can stand there.
    pub(super) fn floor_of(&self, gap: &Gap) -> Option<f32> {
        let (body, feet) = (&self.rules.profile.body, gap.room.low);
        if gap.rest_normal_y <= 0.0 {
            return None;
        }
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

/// Whether a box comes within `reach` of a vertical line.
pub(super) fn is_near(bounds: &Bounds, place: Vec2, reach: Vec2) -> bool {
    let (min, max) = (place - reach, place + reach);
    (bounds.min.x <= max.x) & (bounds.max.x >= min.x) & (bounds.min.z <= max.y) & (bounds.max.z >= min.y)
}
