//! Cuts a wall's facets into tints, by the regions that the rules have found on it.
//!
//! The work is in the wall's frame: X is along it, Y is up, and Z is out of it.

use glam::Vec3;
use parapet_runtime::rules::Rules;
use parapet_runtime::rules::bulk::{
    Band, Polygon, Reach, Region, Regions, Span, Spans, Trapezoid, WallShape,
};

use super::overlaps::{self, FacetPiece};
use super::strips::StripColumn;
use super::{Strip, Tint};
use crate::classes::{Class, Measure, Totals};
use crate::raycast::CLEAR_OF_SURFACE;

/// Tints with less area than this, in square metres, are rounding errors.
const MIN_TINT_AREA: f32 = 1e-6;

/// A wall with its tints.
#[derive(Debug, Clone)]
pub(crate) struct PaintedWall {
    pub regions: Regions,
    pub tints: Vec<Tint>,
    /// The same as flat pieces of wall, without what is barred or hidden behind trim.
    pub strips: Vec<Strip>,
    /// The whole of each region that has tints, in world space.
    pub extents: Vec<Strip>,
    pub totals: Totals,
    /// Changes outside this leave the tints as they are, so long as the regions stay.
    pub reach: Reach,
}

struct Painter<'a> {
    rules: Rules<'a>,
    /// The wall's origin, relative to the tile's.
    offset: Vec3,
    shape: &'a WallShape,
    facets: &'a [FacetPiece],
    wall: &'a mut PaintedWall,
}

/// What one region is painted with.
#[derive(Clone, Copy)]
struct Paint {
    class: Class,
    measure: Measure,
    barred: bool,
}

/// The part of one region that counts toward totals and strips.
struct Counted {
    /// In square metres.
    area: f32,
    /// Its stretches along the wall.
    along: Spans,
    heights: Span,
}

impl PaintedWall {
    /// Finds the tints of a wall, relative to `tile_origin`.
    pub(super) fn new(
        rules: Rules,
        tile_origin: Vec3,
        shape: &WallShape,
        regions: Regions,
        reach: Reach,
    ) -> Self {
        let mut wall = Self {
            regions: regions.clone(),
            tints: Vec::new(),
            strips: Vec::new(),
            extents: Vec::new(),
            totals: Totals::default(),
            reach,
        };
        if regions.iter().next().is_none() {
            return wall;
        }
        let mut painter = Painter {
            rules,
            offset: shape.plane.origin - tile_origin,
            shape,
            facets: &overlaps::without_overlaps(shape.facets()),
            wall: &mut wall,
        };
        for region in regions.iter() {
            painter.paint(region);
        }
        wall.tints.shrink_to_fit();
        wall.strips.shrink_to_fit();
        wall.extents.shrink_to_fit();
        wall
    }

    /// Its strip of a class that is nearest to a point in world space.
    pub fn nearest_strip(&self, class: Class, point: Vec3) -> Option<&Strip> {
        self.strips
            .iter()
            .filter(|strip| strip.class == class)
            .min_by(|a, b| a.distance_to(point).total_cmp(&b.distance_to(point)))
    }
}

impl Painter<'_> {
    fn paint(&mut self, region: &Region) {
        let class = Class::from(region.trapezoid.class());
        let Some(source) = class.wall_source() else {
            return;
        };
        let paint = Paint {
            class,
            measure: source.measure,
            barred: self.shape.tags.has(source.barred_by),
        };
        if !paint.barred && (source.is_skipped)(self.rules, self.shape.tags) {
            return;
        }
        self.cut_facets(region, paint);
    }

    /// Adds a tint for the part of each facet that is in a region, and counts those.
    fn cut_facets(&mut self, region: &Region, paint: Paint) {
        let trapezoid = &region.trapezoid;
        let plane = &self.shape.plane;
        let heights = trapezoid.heights().within(region.heights);
        let mut counted = Counted {
            area: 0.0,
            along: Spans::default(),
            heights: Span::EMPTY,
        };
        let tints_before = self.wall.tints.len();
        for facet in self.facets {
            if !facet.along.touches(trapezoid.along) || !facet.heights.touches(heights) {
                continue;
            }
            let mut outline = Polygon::new(&facet.outline.corners);
            region.clip(&mut outline, plane);
            if outline.area() < MIN_TINT_AREA {
                continue;
            }
            if !paint.barred && !region.is_borrowed {
                self.count(&outline, trapezoid, paint.measure, &mut counted);
            }
            let corners = outline.corners.iter();
            let corners = corners.map(|corner| plane.rotate_to_world(*corner) + self.offset);
            self.wall.tints.push(Tint {
                class: paint.class,
                barred: paint.barred,
                normal: plane.rotate_to_world(facet.normal),
                error: facet.error,
                corners: corners.collect(),
                extent: Some(self.wall.extents.len() as u32),
            });
        }
        if self.wall.tints.len() > tints_before {
            let extent = self.strip(trapezoid, paint, Span::ALL);
            self.wall.extents.push(extent);
        }
        self.add_strips_and_total(trapezoid, paint, &counted);
    }

    /// Adds a tint to what is counted, unless it is hidden or its length is counted already.
    fn count(
        &self,
        outline: &Polygon,
        trapezoid: &Trapezoid,
        measure: Measure,
        counted: &mut Counted,
    ) {
        let along = self.counted_stretch(outline, trapezoid, measure);
        let adds_something = measure == Measure::Area || !counted.along.covers(along);
        if along.is_empty() || !adds_something || !self.is_foremost(outline.center()) {
            return;
        }
        counted.area += outline.area();
        counted.along.add(along, self.rules.profile.wall.slit);
        counted.heights = counted.heights.union(outline.span(|corner| corner.y));
    }

    /// The stretch along the wall for which a tint counts.
    ///
    /// A length is taken at one height only, so that walls which lie one above another don't both
    /// count it.
    fn counted_stretch(&self, outline: &Polygon, trapezoid: &Trapezoid, measure: Measure) -> Span {
        if measure == Measure::Area {
            return outline.span(|corner| corner.x);
        }
        let profile = self.rules.profile;
        let near_the_line = Span::around(0.0, profile.wall.slit / 2.0);
        outline.span_within(
            near_the_line,
            |corner| corner.y - self.counting_height(trapezoid.at(corner.x), measure),
            |corner| corner.x,
        )
    }

    fn counting_height(&self, band: Band, measure: Measure) -> f32 {
        if measure == Measure::FloorLength {
            band.floor + self.rules.profile.body.step_height
        } else {
            band.heights.middle()
        }
    }

    /// Whether a point is the foremost layer of its wall. One behind trim would be counted twice.
    fn is_foremost(&self, point: Vec3) -> bool {
        let plane = &self.shape.plane;
        let origin = plane.to_world(point + Vec3::Z * CLEAR_OF_SURFACE);
        let to_front = self.rules.profile.wall.set_back - plane.depth_of(point).max(0.0);
        self.rules.world.ray(origin, plane.out, to_front).is_none()
    }

    fn add_strips_and_total(&mut self, trapezoid: &Trapezoid, paint: Paint, counted: &Counted) {
        // The strip of an area is only as tall as its tints. One of a length has its whole band.
        let is_area = paint.measure == Measure::Area;
        let heights = if is_area { counted.heights } else { Span::ALL };
        for along in counted.along.iter() {
            let strip = self.strip(&trapezoid.part(along), paint, heights);
            self.wall.strips.push(strip);
        }
        let amount = if is_area {
            counted.area
        } else {
            counted.along.iter().map(Span::length).sum()
        };
        self.wall.totals.add(paint.class, amount);
    }

    /// A trapezoid, kept within some heights, in world space.
    fn strip(&self, trapezoid: &Trapezoid, paint: Paint, heights: Span) -> Strip {
        let Trapezoid { along, left, right } = *trapezoid;
        Strip {
            class: paint.class,
            out: self.shape.plane.out,
            left: self.strip_end(along.low, left, paint.measure, heights),
            right: self.strip_end(along.high, right, paint.measure, heights),
        }
    }

    /// A band at one place along the wall, kept within some heights, in world space.
    fn strip_end(&self, along: f32, band: Band, measure: Measure, heights: Span) -> StripColumn {
        let bottom = if measure == Measure::FloorLength {
            band.floor
        } else {
            band.heights.low
        };
        let plane = &self.shape.plane;
        let clamped = |height: f32| height.max(heights.low).min(heights.high);
        StripColumn {
            bottom: plane.to_world(plane.in_front(along, clamped(bottom), 0.0)),
            top: plane.to_world(plane.in_front(along, clamped(band.heights.high), 0.0)),
        }
    }
}
