//! Wall-runs: where a wall is tall enough, with room for the body beside it. Whether that room is
//! long enough depends on other walls too, and is for the atlas to find.

use std::fmt;

use glam::Vec3;

use super::samples::{Sample, Samples};
use super::stations::{GRID, Stations};
use super::sweep::{Column, add_band, sweep};
use super::{Band, Region, Trapezoid, WallClass, WallRule};
use crate::math::TOLERANCE;
use crate::rules::column::Site;
use crate::rules::walls::WallShape;
use crate::rules::{Criteria, Refusal, Rules, Span, Spans, WALL_GAP};
use crate::world::Hit;

/// A run passes over a flaw in its wall that is up to this many body radii wide.
pub const MAX_FLAW: f32 = 0.7;

/// A point that the body's centre can run past.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct RunSpot {
    /// Where the feet are as it does.
    pub stance: Vec3,
    /// The horizontal unit direction out of the wall.
    pub out: Vec3,
    /// The length, in metres, that the wall is known to have. It may go on.
    pub length: f32,
}

/// Where one wall has room for a run.
#[derive(Debug, Default)]
pub struct RunRoom {
    pub trapezoids: Box<[Trapezoid]>,
    /// Where the body must keep off the wall to clear something on it, and by how many metres.
    detours: Samples<f32>,
}

impl Rules<'_> {
    /// Whether the body's centre can run past a point.
    pub fn wall_run(&self, hit: &Hit) -> Result<RunSpot, Refusal> {
        let point = self.usable_point(hit, self.profile.wall_run.enabled)?;
        let Some(spot) = point.wall_run() else {
            point.site().check_run_room(point.at.x, point.at.y)?;
            return Err(point.why_in_no_run());
        };
        if let Some(refusal) = self.wall_run_refusal(hit.tags) {
            return Err(refusal);
        }
        Ok(spot)
    }

    /// [`Rules::wall_run`] for a ray from the open, without the reason for a refusal, which is
    /// slow.
    #[doc(hidden)]
    pub fn find_wall_run(&self, hit: &Hit) -> Option<RunSpot> {
        if self.wall_run_refusal(hit.tags).is_some() {
            return None;
        }
        self.wall_point(hit)?.wall_run()
    }
}

impl WallRule for RunRoom {
    const DENIAL: &'static str = "Not runnable";

    fn measure(site: &Site, shape: &WallShape, stations: &Stations) -> Self {
        if !site.criteria.wall_run.enabled {
            return Self::default();
        }
        let mut detours = Vec::new();
        let trapezoids = sweep(stations, |along| read(site, shape, along, &mut detours));
        Self {
            trapezoids: trapezoids.into(),
            detours: Samples::new(detours),
        }
    }

    fn finished_regions(&self) -> &[Region] {
        &[]
    }
}

impl RunRoom {
    /// The unbroken stretches at one height that have both room and the wall's own surface.
    pub fn stretches_at(&self, height: f32, shape: &WallShape, criteria: &Criteria) -> Spans {
        let places = self.trapezoids.iter().map(|it| it.places_at(height));
        let room = Spans::closing(TOLERANCE, places);
        if room.is_empty() {
            return room;
        }
        // As high as a slit, so that a mortar line doesn't break the line.
        let course = Span::around(height, criteria.wall.slit / 2.0);
        room.within(&shape.places_at(course, MAX_FLAW * criteria.body.radius))
    }

    /// The stretch that holds a point of the wall's frame.
    pub fn stretch_through(
        &self,
        point: Vec3,
        shape: &WallShape,
        criteria: &Criteria,
    ) -> Option<Span> {
        let stretches = self.stretches_at(point.y, shape, criteria);
        stretches
            .iter()
            .find(|stretch| stretch.grown(GRID / 2.0).contains(point.x))
    }

    /// Where the body is as it runs past a point of the wall's frame.
    pub fn spot_at(&self, point: Vec3, shape: &WallShape, criteria: &Criteria) -> RunSpot {
        let body = &criteria.body;
        let mut detour: f32 = 0.0;
        for sample in self
            .detours
            .within(Span::around(point.x, MAX_FLAW * body.radius))
        {
            if sample.heights.contains(point.y) {
                detour = detour.max(sample.value);
            }
        }
        let depth = nearest_depth(shape.plane.lean, criteria) + detour;
        let center = shape.plane.in_front(point.x, point.y, depth);
        RunSpot {
            stance: shape.plane.to_world(center - Vec3::Y * body.height / 2.0),
            out: shape.out_at(point.x),
            length: criteria.wall_run.min_length,
        }
    }
}

/// How far the standing body's centre is from a bare wall that leans this much.
fn nearest_depth(lean: f32, criteria: &Criteria) -> f32 {
    let body = &criteria.body;
    let for_radius = body.radius * (1.0 + lean * lean).sqrt();
    let for_nearer_end = lean.abs() * (body.height / 2.0 - body.radius);
    for_radius + for_nearer_end + WALL_GAP
}

/// Reads one column, and adds its detours to `detours`.
fn read(site: &Site, shape: &WallShape, along: f32, detours: &mut Vec<Sample<f32>>) -> Column {
    let criteria = site.criteria;
    // The body is only tried on vertical lines. Beside a leaning wall it may fit on none of them
    // for some heights, yet fit between them. Such gaps are closed, which hides no real obstacle:
    // that would block the body for at least the length of its straight part.
    let gap = if shape.plane.lean == 0.0 {
        0.0
    } else {
        criteria.body.height - 2.0 * criteria.body.radius
    };
    let mut room = Spans::default();
    for lane in site.run_lanes(along) {
        room.add(lane.heights, gap);
        if lane.detour > 0.0 {
            detours.push(Sample {
                along,
                heights: lane.heights,
                value: lane.detour,
            });
        }
    }
    let room = room.within(&site.tall_heights(along));
    let mut column = Column::new();
    // A run rises and falls a little, so the body can't keep to a band that is thinner than a slit.
    for heights in room.iter() {
        if heights.length() >= criteria.wall.slit - TOLERANCE {
            let band = Band::new(WallClass::WallRun, heights);
            add_band(&mut column, band, shape.heights);
        }
    }
    column
}

impl fmt::Display for RunSpot {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Runnable: clear for {:.1} m or more", self.length)
    }
}
