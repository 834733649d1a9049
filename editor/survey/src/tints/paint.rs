//! Cuts a wall's facets into tints, by the regions that the rules have found on it.

use glam::Vec3;
use parapet_runtime::level::Tag;
use parapet_runtime::rules::Rules;
use parapet_runtime::rules::bulk::{
    Band, Polygon, Reach, Region, Regions, Span, Spans, Trapezoid, WallShape,
};

use super::overlaps::{self, Visible};
use super::{Class, Strip, Tint, Totals};

/// The floor below a run or a ledge is looked for this often, in metres.
const FLOOR_EVERY: f32 = 1.0;
/// That floor is straight while it keeps this near a line, in metres. It only decides how faint a tint is.
const STRAIGHT_FLOOR: f32 = 0.1;
/// Tints with less area than this, in square metres, are rounding errors.
const SPECK: f32 = 1e-6;
/// A ray that looks out from a tint starts this many metres off it.
const CLEAR_OF_SURFACE: f32 = 0.01;

/// A wall with its tints.
#[derive(Debug, Clone)]
pub(crate) struct Painted {
    pub regions: Regions,
    pub tints: Vec<Tint>,
    /// The same as flat pieces of wall, without what is barred or hidden behind trim.
    pub strips: Vec<Strip>,
    pub totals: Totals,
    /// Changes outside this leave the tints as they are, so long as the regions stay.
    pub reach: Reach,
}

/// The floor under a body that is beside a place on the wall.
#[derive(Clone, Copy)]
struct Floor {
    along: f32,
    /// `None` over a void.
    height: Option<f32>,
}

struct Painter<'a> {
    rules: Rules<'a>,
    /// The wall's origin, relative to the tile's.
    offset: Vec3,
    shape: &'a WallShape,
    facets: &'a [Visible],
    painted: Painted,
}

impl Painted {
    /// Its strip of a class that is nearest to a point of the world.
    pub fn strip_near(&self, class: Class, point: Vec3) -> Option<&Strip> {
        let distance = |strip: &&Strip| {
            let [bottom, top] = strip.at(strip.share_of(point));
            point.distance(bottom.with_y(point.y.max(bottom.y).min(top.y)))
        };
        self.strips
            .iter()
            .filter(|strip| strip.class == class)
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }
}

/// Finds the tints of a wall, relative to `origin`.
pub(crate) fn wall(
    rules: Rules,
    origin: Vec3,
    shape: &WallShape,
    regions: Regions,
    reach: Reach,
) -> Painted {
    let painted = Painted {
        reach,
        regions: regions.clone(),
        tints: Vec::new(),
        strips: Vec::new(),
        totals: Totals::default(),
    };
    if regions.iter().next().is_none() {
        return painted;
    }
    let facets = overlaps::removed(shape.facets());
    let offset = shape.plane.origin - origin;
    let mut painter = Painter {
        rules,
        offset,
        shape,
        facets: &facets,
        painted,
    };
    for region in regions.iter() {
        painter.paint(region);
    }
    let mut painted = painter.painted;
    painted.tints.shrink_to_fit();
    painted.strips.shrink_to_fit();
    painted
}

impl Floor {
    /// The floor's height at a place on the way to the next.
    fn toward(self, next: Self, along: f32) -> Option<f32> {
        match (self.height, next.height) {
            (Some(own), Some(other)) => {
                Some(own + (other - own) * (along - self.along) / (next.along - self.along))
            }
            (own, other) => own.or(other),
        }
    }

    fn is_between(self, before: Self, after: Self) -> bool {
        match [before.height, self.height, after.height] {
            [None, None, None] => true,
            [Some(_), Some(own), Some(_)] => before
                .toward(after, self.along)
                .is_some_and(|line| (line - own).abs() <= STRAIGHT_FLOOR),
            _ => false,
        }
    }
}

impl Painter<'_> {
    fn paint(&mut self, region: &Region) {
        let class = Class::from(region.trapezoid.class());
        let tags = self.shape.tags;
        let barred = match class {
            Class::Cover(_) => tags.has(Tag::NoCover),
            Class::Ledge => tags.has(Tag::NoClimb),
            _ => tags.has(Tag::NoWallRun),
        };
        // In an opt-in level most walls are not for running, and hatching them all would say nothing.
        if class == Class::WallRun && !barred && self.rules.bar_to_running(tags).is_some() {
            return;
        }
        if matches!(class, Class::Cover(_)) {
            return self.cut_facets(region, barred, |_| 0.0);
        }
        for pair in self.floors_below(&region.trapezoid).windows(2) {
            let mut part = *region;
            part.trapezoid = region
                .trapezoid
                .part(Span::new(pair[0].along, pair[1].along));
            self.cut_facets(&part, barred, |corner| {
                pair[0]
                    .toward(pair[1], corner.x)
                    .map_or(f32::INFINITY, |floor| corner.y - floor)
            });
        }
    }

    fn cut_facets(&mut self, region: &Region, barred: bool, above_floor: impl Fn(Vec3) -> f32) {
        let trapezoid = &region.trapezoid;
        let class = Class::from(trapezoid.class());
        let plane = &self.shape.plane;
        let slit = self.rules.profile.wall.slit;
        let heights = trapezoid.heights().within(region.heights);
        let mut area = 0.0;
        let mut places = Spans::default();
        let mut seen = Span::EMPTY;
        for facet in self.facets {
            if !facet.along.touches(trapezoid.along) || !facet.heights.touches(heights) {
                continue;
            }
            let mut outline = Polygon::new(&facet.outline.0);
            region.clip(&mut outline, plane);
            if outline.area() < SPECK {
                continue;
            }
            let counted = self.counted_places(trapezoid, &outline);
            let adds_something = class == Class::WallRun || !places.covers(counted);
            let counts = !barred && !region.is_borrowed && !counted.is_empty();
            if counts && adds_something && self.is_in_view(outline.center()) {
                area += outline.area();
                places.add(counted, slit);
                seen = seen.union(outline.span(|corner| corner.y));
            }
            let corners = outline.0.iter().map(|corner| {
                (
                    plane.turn_to_world(*corner) + self.offset,
                    above_floor(*corner),
                )
            });
            self.painted.tints.push(Tint {
                class,
                barred,
                normal: plane.turn_to_world(facet.normal),
                error: facet.error,
                corners: corners.collect(),
            });
        }
        let (limit, amount) = match class {
            Class::WallRun => (seen, area),
            _ => (Span::ALL, places.iter().map(Span::length).sum()),
        };
        for along in places.iter() {
            self.painted
                .strips
                .push(self.strip(trapezoid.part(along), limit));
        }
        self.painted.totals.add(class, amount);
    }

    /// The places along the wall for which a piece of tint counts.
    ///
    /// Cover and ledges count at one height only, so that walls which lie one above another don't count twice.
    fn counted_places(&self, trapezoid: &Trapezoid, outline: &Polygon) -> Span {
        let waist = |band: Band| match Class::from(band.class) {
            Class::Cover(_) => band.floor + self.rules.profile.body.step_height,
            _ => band.heights.middle(),
        };
        if Class::from(trapezoid.class()) == Class::WallRun {
            return outline.span(|corner| corner.x);
        }
        let course = Span::around(0.0, self.rules.profile.wall.slit / 2.0);
        outline.span_within(
            course,
            |corner| corner.y - waist(trapezoid.at(corner.x)),
            |corner| corner.x,
        )
    }

    /// A trapezoid as a strip, within some heights.
    fn strip(&self, trapezoid: Trapezoid, limit: Span) -> Strip {
        let plane = &self.shape.plane;
        let class = Class::from(trapezoid.class());
        let end = |along: f32, band: Band| {
            let bottom = if matches!(class, Class::Cover(_)) {
                band.floor
            } else {
                band.heights.low
            };
            let heights =
                [bottom, band.heights.high].map(|height| height.max(limit.low).min(limit.high));
            heights.map(|height| plane.to_world(plane.in_front(along, height, 0.0)))
        };
        let left = end(trapezoid.along.low, trapezoid.left);
        let right = end(trapezoid.along.high, trapezoid.right);
        Strip {
            class,
            out: plane.out,
            ends: [left, right],
        }
    }

    /// The floor under a trapezoid from end to end, at each place where its slope changes.
    fn floors_below(&mut self, trapezoid: &Trapezoid) -> Vec<Floor> {
        let mut floors: Vec<Floor> = Vec::new();
        for along in trapezoid.along.evenly(FLOOR_EVERY) {
            let floor = self.floor_below(trapezoid, along);
            if let [.., before, last] = floors[..]
                && last.is_between(before, floor)
            {
                floors.pop();
            }
            floors.push(floor);
        }
        floors
    }

    fn floor_below(&mut self, trapezoid: &Trapezoid, along: f32) -> Floor {
        let plane = &self.shape.plane;
        let bottom = trapezoid.at(along).heights.low;
        let beside = plane.to_world(plane.in_front(along, bottom, self.rules.profile.body.radius));
        let height = self
            .rules
            .world
            .ray(beside, Vec3::NEG_Y, f32::MAX)
            .map(|hit| bottom - hit.distance);
        self.painted.reach.go_down_to(height.unwrap_or(f32::MIN));
        Floor { along, height }
    }

    /// Whether a point is the foremost layer of its wall. One that is hidden behind trim is not counted twice.
    fn is_in_view(&self, point: Vec3) -> bool {
        let plane = &self.shape.plane;
        let from = plane.to_world(point + Vec3::Z * CLEAR_OF_SURFACE);
        let to_front = self.rules.profile.wall.set_back - plane.depth_of(point).max(0.0);
        self.rules.world.ray(from, plane.out, to_front).is_none()
    }
}
