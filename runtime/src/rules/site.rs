//! The surroundings of a piece of wall, gathered once in its own frame.
//!
//! Each rule answers for a whole column of the wall at a time. A question about one point reads one
//! column, and the survey reads many, so both run the same code.

use std::cell::{Cell, OnceCell, RefCell};

use glam::{Mat3, Vec3};

use super::bins::Bins;
use super::boxes::Row;
use super::elevation::Elevation;
use super::reach::Reach;
use super::{Polygon, Rules, Span, Spans, WallPlane};
use crate::level::Tags;
use crate::math::TOLERANCE;
use crate::world::{Bounds, Triangle};

/// The space that the body keeps from a wall when it can, in metres.
pub(crate) const WALL_GAP: f32 = 0.02;
/// A wall's own face, with its trim and bevels, reaches this deep, in metres. What lies farther back is another step.
pub(crate) const FACE_DEPTH: f32 = 0.12;

/// A site with this many triangles is likely to be cluttered.
pub(super) const CROWDED: usize = 200;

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
    pub(super) bins: [Bins<Row>; 2],
    pub(super) floor_bins: Bins<Span>,
    /// For each depth that has been asked about, the floors on which a body might fit at each lattice point.
    pub(super) lattice: RefCell<Vec<(f32, Vec<Option<Spans>>)>>,
    /// All that counts as this wall.
    pub(super) wall: Elevation,
    face: OnceCell<Elevation>,
    pub(super) untagged_wall: OnceCell<Option<Elevation>>,
    pub(super) reach: Cell<Reach>,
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
        Span::new(
            -diameter.max(set_back).max(self.profile.ledge.min_depth),
            diameter + set_back,
        )
        .grown(WALL_GAP)
    }
}

impl<'a> Site<'a> {
    /// Gathers what is needed to classify the part `along` × `heights` of a wall with these tags.
    pub fn new(rules: Rules<'a>, plane: WallPlane, tags: Tags, along: Span, heights: Span) -> Self {
        Self::within(
            rules,
            plane,
            tags,
            along.grown(rules.cover_reach()),
            heights,
        )
    }

    /// The same with no margin along the wall, for a caller that knows what it will ask.
    pub(super) fn within(
        rules: Rules<'a>,
        plane: WallPlane,
        tags: Tags,
        along: Span,
        heights: Span,
    ) -> Self {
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
            .for_each_triangle_in(plane.origin, axes, region, |triangle| {
                triangles.push((triangle.bounds(), triangle))
            });
        let (wall, wall_bin) = (&rules.profile.wall, rules.profile.wall.set_back);
        let wall = Elevation::new(
            triangles.iter().map(|(_, triangle)| triangle),
            &plane,
            along,
            Span::around(0.0, wall.set_back),
            wall.slit,
        );
        let (bins, floor_bins, lattice) = (
            [(); 2].map(|()| Bins::new(along, 2.0 * rules.profile.body.radius)),
            Bins::new(along, wall_bin),
            RefCell::default(),
        );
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
            reach: Cell::new(Reach {
                plane,
                around: region,
                beyond: Bounds::EMPTY,
            }),
        }
    }

    /// What the answers so far were made from.
    pub fn reach(&self) -> Reach {
        self.reach.get()
    }

    /// The places along the wall at which its outline may change.
    pub fn landmarks(&self) -> impl Iterator<Item = f32> {
        let heights = self.heights.grown(self.rules.vertical_reach());
        self.wall
            .corners()
            .iter()
            .filter(move |corner| heights.contains(corner.y))
            .map(|corner| corner.x)
    }

    /// The places along the wall that a corner of something is within reach of.
    pub fn eventful(&self) -> Spans {
        if self.triangles.len() >= CROWDED {
            return Spans::from_iter([Span::ALL]);
        }
        let (region, mut places) = (self.reach().around, Spans::default());
        for (_, triangle) in &self.triangles {
            let mut part = Polygon::new(&triangle.corners);
            part.clip_to(Span::new(region.min.y, region.max.y), |corner| corner.y);
            part.clip_to(Span::new(region.min.z, region.max.z), |corner| corner.z);
            part.0.iter().for_each(|corner| {
                places.add(Span::around(corner.x, self.rules.cover_reach()), 0.0)
            });
        }
        places
    }

    /// Whether the wall has the same outline at two places along it.
    pub fn is_alike(&self, a: f32, b: f32) -> bool {
        let within = Spans::from_iter([self.heights.grown(self.rules.profile.wall_run.min_height)]);
        let [a, b] = [a, b].map(|along| self.wall.heights_at(along).within(&within));
        a.iter().count() == b.iter().count()
            && a.iter()
                .zip(b.iter())
                .all(|(a, b)| (a.low - b.low).abs().max((a.high - b.high).abs()) < TOLERANCE)
    }

    /// The heights at which the wall's own face is, without what is set back from it.
    pub(super) fn face_heights(&self, along: f32) -> Spans {
        let wall = &self.rules.profile.wall;
        let triangles = self.triangles.iter().map(|(_, triangle)| triangle);
        let depths = Span::around(0.0, FACE_DEPTH.min(wall.set_back));
        let face = || Elevation::new(triangles, &self.plane, self.along, depths, wall.slit);
        self.face.get_or_init(face).heights_at(along)
    }

    /// The vertical lines that the body's axis may take beside the wall, nearest first.
    ///
    /// Each comes with the heights of the body's centre for which it is near enough, which matters on a leaning wall.
    pub(super) fn axis_depths(
        &self,
        body_height: f32,
    ) -> impl Iterator<Item = (f32, Span)> + use<> {
        let (radius, set_back, lean) = (
            self.rules.profile.body.radius,
            self.rules.profile.wall.set_back,
            self.plane.lean,
        );
        let stride = (set_back - WALL_GAP) / 2.0;
        // Under an overhang, it is the standing head that comes nearest.
        let slant = lean.abs() * (body_height / 2.0 - radius)
            + lean.max(0.0) * (self.rules.profile.body.height - body_height);
        let allowed = Span::new(radius, radius + set_back + TOLERANCE + slant);
        let centers = self.heights.grown(self.rules.profile.body.height);
        let wall = Span::over([centers.low * lean, centers.high * lean]);
        let index = move |depth: f32| (depth - radius - WALL_GAP) / stride;
        (index(wall.low + allowed.low).ceil() as i32
            ..=index(wall.high + allowed.high).floor() as i32)
            .map(move |index| {
                let depth = radius + WALL_GAP + index as f32 * stride;
                let valid = if lean == 0.0 {
                    Span::ALL
                } else {
                    Span::over([allowed.low, allowed.high].map(|it| (depth - it) / lean))
                };
                (depth, valid)
            })
    }
}
