//! The surroundings of a piece of wall, gathered once in its own frame.

use std::cell::{OnceCell, RefCell};

use glam::{Mat3, Vec3};

use super::bins::Bins;
use super::boxes::Row;
use super::elevation::Elevation;
use super::floors::Layer;
use super::stance::Pocket;
use super::{Polygon, Span, Spans, WallPlane};
use crate::level::Tags;
use crate::math::TOLERANCE;
use crate::rules::{Criteria, FACE_DEPTH, Reach, WALL_GAP};
use crate::world::{Bounds, Triangle, World};

/// A site with this many triangles is likely to be cluttered.
const CROWDED: usize = 100;

/// A piece of wall with everything that its classes depend on. All coordinates are in its plane's frame.
pub struct Site<'a> {
    pub criteria: &'a Criteria,
    pub(super) world: &'a World,
    pub(super) plane: WallPlane,
    pub(super) tags: Tags,
    /// The heights for which answers are right.
    pub(super) heights: Span,
    /// The places along the wall for which geometry was gathered.
    pub(super) along: Span,
    region: Bounds,
    pub(super) triangles: Vec<(Bounds, Triangle)>,
    /// The triangles that a body beside the wall can touch.
    pub(super) front_bins: Bins<Row>,
    /// All that a body can touch.
    pub(super) all_bins: Bins<Row>,
    pub(super) layers: OnceCell<Vec<Layer>>,
    /// Where the columns so far have found room, other than straight before them.
    pub(super) pockets: RefCell<Vec<Pocket>>,
    /// The places along the wall that have something level behind the face, as a ledge needs.
    pub(super) tops: OnceCell<Spans>,
    /// All that counts as this wall.
    pub(super) wall: Elevation,
    face: OnceCell<Elevation>,
    pub(super) untagged_wall: OnceCell<Option<Elevation>>,
}

impl<'a> Site<'a> {
    /// Gathers what is needed to classify the part `along` × `heights` of a wall with these tags.
    pub fn new(
        world: &'a World,
        criteria: &'a Criteria,
        plane: WallPlane,
        tags: Tags,
        along: Span,
        heights: Span,
    ) -> Self {
        let region = Reach::new(criteria, plane, along, heights).region;
        let along = Span::new(region.min.x, region.max.x);
        let axes = Mat3::from_cols(plane.along(), Vec3::Y, plane.out);
        let mut triangles = Vec::with_capacity(256);
        world.for_each_triangle_in(plane.origin, axes, region, |triangle| {
            triangles.push((triangle.bounds(), triangle))
        });
        let settings = &criteria.wall;
        let within_set_back = Span::around(0.0, settings.set_back);
        let all = triangles.iter().map(|(_, triangle)| triangle);
        let diameter = 2.0 * criteria.body.radius;
        Self {
            wall: Elevation::new(all, &plane, within_set_back, settings.slit),
            criteria,
            world,
            plane,
            tags,
            heights,
            along,
            region,
            triangles,
            front_bins: Bins::new(along, 2.0 * diameter),
            all_bins: Bins::new(along, 2.0 * diameter),
            layers: OnceCell::new(),
            pockets: RefCell::default(),
            tops: OnceCell::new(),
            face: OnceCell::new(),
            untagged_wall: OnceCell::new(),
        }
    }

    pub fn triangle_count(&self) -> usize {
        self.triangles.len()
    }

    pub fn is_crowded(&self) -> bool {
        self.triangles.len() >= CROWDED
    }

    /// The places along the wall at which its outline may change.
    pub fn corners(&self) -> impl Iterator<Item = f32> {
        let heights = Span::new(self.region.min.y, self.region.max.y);
        self.wall
            .corners()
            .iter()
            .filter(move |corner| heights.contains(corner.y))
            .map(|corner| corner.x)
    }

    /// The places along the wall that a corner of something is within reach of.
    pub fn eventful(&self) -> Spans {
        let region = self.region;
        let mut places = Spans::default();
        for (_, triangle) in &self.triangles {
            let mut part = Polygon::new(&triangle.corners);
            part.clip_to(Span::new(region.min.y, region.max.y), |corner| corner.y);
            part.clip_to(Span::new(region.min.z, region.max.z), |corner| corner.z);
            for corner in &part.0 {
                places.add(Span::around(corner.x, self.criteria.cover_reach()), 0.0);
            }
        }
        places
    }

    /// Cuts the wall's outline at some places beforehand, so that neighbouring columns can share it.
    pub fn cut_at(&self, places: &[f32]) {
        for along in places {
            self.wall.heights_at(*along);
        }
    }

    /// The heights at which the wall's own face is, without what is set back from it.
    pub(super) fn face_heights(&self, along: f32) -> Spans {
        let face = self.face.get_or_init(|| {
            let settings = &self.criteria.wall;
            let triangles = self.triangles.iter().map(|(_, triangle)| triangle);
            let depths = Span::around(0.0, FACE_DEPTH.min(settings.set_back));
            Elevation::new(triangles, &self.plane, depths, settings.slit)
        });
        face.heights_at(along)
    }

    /// How far apart the vertical lines beside the wall are, in metres. Three of them span the set-back.
    pub(super) fn line_spacing(&self) -> f32 {
        (self.criteria.wall.set_back - WALL_GAP) / 2.0
    }

    /// How far from the wall the centre of a body of some height may be.
    fn allowed_depths(&self, body_height: f32) -> Span {
        let body = &self.criteria.body;
        let lean = self.plane.lean;
        // Under an overhang, it is the standing head that comes nearest.
        let slant = lean.abs() * (body_height / 2.0 - body.radius)
            + lean.max(0.0) * (body.height - body_height);
        Span::new(
            body.radius,
            body.radius + self.criteria.wall.set_back + TOLERANCE + slant,
        )
    }

    /// The depths in the frame that its axis may have, at any of the site's heights.
    pub(super) fn axis_range(&self, body_height: f32) -> Span {
        let allowed = self.allowed_depths(body_height);
        let centers = self.heights.grown(self.criteria.body.height);
        let wall = self.plane.depths_over(centers);
        Span::new(wall.low + allowed.low, wall.high + allowed.high)
    }

    /// The vertical lines that the body's axis may take beside the wall, nearest first.
    ///
    /// Each comes with the heights of the body's centre for which it is near enough, which matters on a leaning wall.
    pub(super) fn axis_depths(
        &self,
        body_height: f32,
    ) -> impl Iterator<Item = (f32, Span)> + use<> {
        let lean = self.plane.lean;
        let spacing = self.line_spacing();
        let nearest = self.criteria.body.radius + WALL_GAP;
        let allowed = self.allowed_depths(body_height);
        let range = self.axis_range(body_height);
        let first = ((range.low - nearest) / spacing).ceil() as i32;
        let last = ((range.high - nearest) / spacing).floor() as i32;
        (first..=last).map(move |index| {
            let depth = nearest + index as f32 * spacing;
            let valid = if lean == 0.0 {
                Span::ALL
            } else {
                Span::over([(depth - allowed.low) / lean, (depth - allowed.high) / lean])
            };
            (depth, valid)
        })
    }
}
