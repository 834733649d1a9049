//! Where a wall is tall enough to run on, with room for the body beside it. Its length is not yet known.

use glam::Vec3;

use super::samples::{Sample, Samples};
use super::stations::Stations;
use super::sweep::{Column, EDGE, sweep};
use super::{Band, Trapezoid, WallClass, add_band};
use crate::math::TOLERANCE;
use crate::rules::column::Site;
use crate::rules::walls::WallShape;
use crate::rules::{Criteria, RunSpot, Span, Spans, WALL_GAP};

/// A run passes over a flaw in its wall that is up to this many body radii wide.
pub(super) const FLAW: f32 = 0.7;

#[derive(Debug, Default)]
pub(in crate::rules) struct RunRoom {
    pub(super) trapezoids: Box<[Trapezoid]>,
    /// Where the body must keep off the wall to clear something on it, and by how many metres.
    detours: Samples<f32>,
}

impl RunRoom {
    pub(super) fn new(site: &Site, shape: &WallShape, stations: &Stations) -> Self {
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

    /// The unbroken stretches at one height that have both room and the wall's own surface.
    pub(super) fn stretches_at(
        &self,
        height: f32,
        shape: &WallShape,
        criteria: &Criteria,
    ) -> Spans {
        let room = Spans::closing(
            TOLERANCE,
            self.trapezoids
                .iter()
                .map(|trapezoid| trapezoid.places_at(height)),
        );
        if room.is_empty() {
            return room;
        }
        // As high as a slit, so that a crack between two courses doesn't break the line.
        let course = Span::around(height, criteria.wall.slit / 2.0);
        room.within(&shape.places_at(course, FLAW * criteria.body.radius))
    }

    /// The one that holds a point of the wall's frame.
    pub(super) fn stretch_through(
        &self,
        point: Vec3,
        shape: &WallShape,
        criteria: &Criteria,
    ) -> Option<Span> {
        let stretches = self.stretches_at(point.y, shape, criteria);
        stretches
            .iter()
            .find(|stretch| stretch.grown(EDGE / 2.0).contains(point.x))
    }

    /// Where the body is as it runs past a point of the wall's frame.
    pub fn spot(&self, point: Vec3, shape: &WallShape, criteria: &Criteria) -> RunSpot {
        let body = &criteria.body;
        let near = self
            .detours
            .within(Span::around(point.x, FLAW * body.radius));
        let level = near
            .iter()
            .filter(|detour| detour.heights.contains(point.y));
        let detour = level.map(|detour| detour.value).fold(0.0, f32::max);
        let center = shape.plane.in_front(
            point.x,
            point.y,
            nearest_depth(shape.plane.lean, criteria) + detour,
        );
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
    body.radius * (1.0 + lean * lean).sqrt()
        + lean.abs() * (body.height / 2.0 - body.radius)
        + WALL_GAP
}

fn read(site: &Site, shape: &WallShape, along: f32, detours: &mut Vec<Sample<f32>>) -> Column {
    let criteria = site.criteria;
    // On a leaning wall the body is only tried on vertical lines, and may fit on none for a while where it fits between them.
    // Nothing that really blocks it does so for less than the length of its straight part.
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
    for heights in room
        .iter()
        .filter(|heights| heights.length() >= criteria.wall.slit - TOLERANCE)
    {
        add_band(
            &mut column,
            Band::new(WallClass::WallRun, heights),
            shape.heights,
        );
    }
    column
}
