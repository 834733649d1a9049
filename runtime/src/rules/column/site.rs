//! The surroundings of a piece of wall, gathered once in its own frame.

use std::cell::OnceCell;

use glam::{Mat3, Vec3};

use super::bins::Bins;
use super::boxes::Row;
use super::elevation::Elevation;
use super::layers::FloorLayer;
use super::pockets::Pockets;
use super::{Polygon, Span, Spans, WallPlane};
use crate::level::Tags;
use crate::math::TOLERANCE;
use crate::rules::{Criteria, FACE_DEPTH, Reach, WALL_GAP};
use crate::world::{Bounds, Triangle, World};

/// A site with this many triangles is likely to be cluttered.
const CROWDED: usize = 100;
/// The width of a bin of triangles, in body radii.
const BIN_WIDTH: f32 = 4.0;

/// A piece of wall with everything that its classes depend on, all in its plane's frame.
pub struct Site<'a> {
    pub criteria: &'a Criteria,
    pub world: &'a World,
    pub plane: WallPlane,
    /// The wall's own.
    pub tags: Tags,
    /// The heights for which answers are right.
    pub heights: Span,
    /// All that counts as this wall: whatever is within the set-back of its plane.
    pub wall: Elevation,
    /// The box in which geometry was gathered.
    pub(super) region: Bounds,
    pub(super) triangles: Vec<BoxedTriangle>,
    /// The triangles that reach in front of the wall, which are all that a body there can touch.
    pub(super) front_bins: Bins<Row>,
    /// All the triangles.
    pub(super) all_bins: Bins<Row>,
    pub(super) floor_layers: OnceCell<Vec<FloorLayer>>,
    pub(super) pockets: Pockets,
    /// The places along the wall that have something walkable behind the face, as a ledge needs.
    pub(super) tops: OnceCell<Spans>,
    /// The wall without what is set back from its face.
    face: OnceCell<Elevation>,
    /// The wall without what tags bar from running, if there is any such.
    pub(super) runnable_wall: OnceCell<Option<Elevation>>,
}

/// A triangle of a site, with its box.
pub(super) struct BoxedTriangle {
    pub bounds: Bounds,
    pub triangle: Triangle,
}

/// A depth at which the body's axis is tried.
#[derive(Clone, Copy)]
pub struct AxisDepth {
    pub depth: f32,
    /// The heights of the body's centre for which that is near enough to the wall. Only a leaning
    /// wall limits them.
    pub valid_centers: Span,
}

impl BoxedTriangle {
    pub fn along(&self) -> Span {
        Span::x_of(self.bounds)
    }

    pub fn heights(&self) -> Span {
        Span::y_of(self.bounds)
    }

    pub fn depths(&self) -> Span {
        Span::z_of(self.bounds)
    }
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
        let axes = Mat3::from_cols(plane.along(), Vec3::Y, plane.out);
        let mut triangles = Vec::with_capacity(256);
        world.for_each_triangle_in(plane.origin, axes, region, |triangle| {
            let bounds = triangle.bounds();
            triangles.push(BoxedTriangle { bounds, triangle });
        });
        let settings = &criteria.wall;
        let within_set_back = Span::around(0.0, settings.set_back);
        let all = triangles.iter().map(|boxed| &boxed.triangle);
        let wall = Elevation::new(all, &plane, within_set_back, settings.slit);
        let bin_width = BIN_WIDTH * criteria.body.radius;
        Self {
            criteria,
            world,
            plane,
            tags,
            heights,
            wall,
            region,
            triangles,
            front_bins: Bins::new(Span::x_of(region), bin_width),
            all_bins: Bins::new(Span::x_of(region), bin_width),
            floor_layers: OnceCell::new(),
            pockets: Pockets::default(),
            tops: OnceCell::new(),
            face: OnceCell::new(),
            runnable_wall: OnceCell::new(),
        }
    }

    pub fn triangle_count(&self) -> usize {
        self.triangles.len()
    }

    pub fn is_crowded(&self) -> bool {
        self.triangles.len() >= CROWDED
    }

    /// The triangles, without their boxes.
    pub(super) fn bare_triangles(&self) -> impl Iterator<Item = &Triangle> {
        self.triangles.iter().map(|boxed| &boxed.triangle)
    }

    /// The places along the wall at which its outline may change.
    pub fn outline_corners(&self) -> impl Iterator<Item = f32> {
        let heights = Span::y_of(self.region);
        let corners = self.wall.corners().iter();
        corners
            .filter(move |corner| heights.contains(corner.y))
            .map(|corner| corner.x)
    }

    /// The places along the wall that have a corner of any triangle within reach. Elsewhere all
    /// measurements change steadily.
    pub fn places_near_corners(&self) -> Spans {
        let mut places = Spans::default();
        for triangle in self.bare_triangles() {
            let mut part = Polygon::new(&triangle.corners);
            part.clip_to(Span::y_of(self.region), |corner| corner.y);
            part.clip_to(Span::z_of(self.region), |corner| corner.z);
            for corner in &part.corners {
                places.add(Span::around(corner.x, self.criteria.cover_reach()), 0.0);
            }
        }
        places
    }

    /// Cuts the wall's outline at some places beforehand, so that neighbouring columns can share
    /// the cuts.
    pub fn cut_at(&self, places: &[f32]) {
        for along in places {
            self.wall.heights_at(*along);
        }
    }

    /// The heights at which the wall's own face is, without what is set back from it.
    pub fn face_heights(&self, along: f32) -> Spans {
        let face = self.face.get_or_init(|| {
            let settings = &self.criteria.wall;
            let depths = Span::around(0.0, FACE_DEPTH.min(settings.set_back));
            Elevation::new(self.bare_triangles(), &self.plane, depths, settings.slit)
        });
        face.heights_at(along)
    }

    /// How far apart the depths are at which the body's axis is tried. Three span the set-back.
    pub(super) fn line_spacing(&self) -> f32 {
        (self.criteria.wall.set_back - WALL_GAP) / 2.0
    }

    /// How far from the wall the centre of a body of some height may be.
    fn allowed_depths(&self, body_height: f32) -> Span {
        let body = &self.criteria.body;
        let lean = self.plane.lean;
        // A leaning wall meets an end of the capsule first, which keeps the centre farther off.
        let for_end = lean.abs() * (body_height / 2.0 - body.radius);
        // Under an overhang, a crouched body also leaves room to stand up.
        let for_standing = lean.max(0.0) * (body.height - body_height);
        let slant = for_end + for_standing;
        let farthest = body.radius + self.criteria.wall.set_back + TOLERANCE + slant;
        Span::new(body.radius, farthest)
    }

    /// The depths in the frame that its axis may have, at any of the site's heights.
    pub(super) fn axis_range(&self, body_height: f32) -> Span {
        let allowed = self.allowed_depths(body_height);
        let centers = self.heights.grown(self.criteria.body.height);
        let wall = self.plane.depths_over(centers);
        Span::new(wall.low + allowed.low, wall.high + allowed.high)
    }

    /// The depths at which the axis of a body of some height is tried, the nearest first.
    pub fn axis_depths(&self, body_height: f32) -> impl Iterator<Item = AxisDepth> + use<> {
        let lean = self.plane.lean;
        let spacing = self.line_spacing();
        let nearest = self.criteria.body.radius + WALL_GAP;
        let allowed = self.allowed_depths(body_height);
        let range = self.axis_range(body_height);
        let first = ((range.low - nearest) / spacing).ceil() as i32;
        let last = ((range.high - nearest) / spacing).floor() as i32;
        (first..=last).map(move |index| {
            let depth = nearest + index as f32 * spacing;
            let valid_centers = if lean == 0.0 {
                Span::ALL
            } else {
                Span::over([(depth - allowed.low) / lean, (depth - allowed.high) / lean])
            };
            AxisDepth {
                depth,
                valid_centers,
            }
        })
    }
}
