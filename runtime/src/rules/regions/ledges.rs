//! Where a wall's top is a ledge, and the way onto it.

use glam::Vec3;

use super::patches::Patches;
use super::samples::{Sample, Samples};
use super::stations::Stations;
use super::sweep::{Column, sweep};
use super::{Band, Region, WallClass, add_band};
use crate::rules::column::{Climb, Site};
use crate::rules::walls::WallShape;
use crate::rules::{Criteria, FACE_DEPTH, LedgeSpot, Span};

#[derive(Debug, Default)]
pub(in crate::rules) struct LedgeRegions {
    pub regions: Box<[Region]>,
    samples: Samples<Measured>,
}

/// One column's ledge, in the wall's frame.
#[derive(Debug, Clone, Copy)]
struct Measured {
    lip: f32,
    climb: Climb,
}

impl LedgeRegions {
    pub(super) fn new(site: &Site, shape: &WallShape, stations: &Stations) -> Self {
        if !site.criteria.ledge.enabled {
            return Self::default();
        }
        let mut samples = Vec::new();
        let trapezoids = sweep(stations, |along| read(site, shape, along, &mut samples));
        let patches = Patches::new(&trapezoids, site, shape, |along| {
            read(site, shape, along, &mut Vec::new())
        });
        let usable = trapezoids
            .iter()
            .filter(|trapezoid| patches.is_wide_enough(trapezoid, |_| true));
        // What stands farther from the plane has a top of its own.
        let depths = Span::around(0.0, FACE_DEPTH);
        Self {
            regions: usable
                .map(|trapezoid| Region {
                    depths,
                    ..Region::whole(*trapezoid)
                })
                .collect(),
            samples: Samples::new(samples),
        }
    }

    /// The ledge at a point of the wall's frame.
    pub fn at(&self, point: Vec3, shape: &WallShape, criteria: &Criteria) -> Option<LedgeSpot> {
        let plane = &shape.plane;
        let region = self
            .regions
            .iter()
            .find(|region| region.contains(point, plane))?;
        let columns = self.samples.around(&region.trapezoid, point.x)?;
        let lip = columns.mix(|column| column.lip);
        let left = columns.left.value.climb;
        let right = columns.right.value.climb;
        let climb = columns.nearest().value.climb;
        // Straight up from the point if both columns go the same way. Otherwise where the body is known to fit.
        let is_steady = left.front == right.front
            && (left.landing.z - right.landing.z).abs() < FACE_DEPTH / 2.0;
        let landing = if is_steady {
            left.landing.lerp(right.landing, columns.share)
        } else {
            climb.landing
        };
        Some(LedgeSpot {
            lip: plane.to_world(plane.in_front(point.x, lip, 0.0)),
            out: shape.out_at(point.x),
            front: plane.to_world(Vec3::new(landing.x, lip, climb.front)),
            landing: plane.to_world(landing),
            drop: (climb.drop < criteria.vertical_reach()).then_some(climb.drop),
        })
    }
}

fn read(site: &Site, shape: &WallShape, along: f32, samples: &mut Vec<Sample<Measured>>) -> Column {
    let mut column = Column::new();
    for ledge in site.ledge_bands(along) {
        let Ok(climb) = ledge.climb else {
            continue;
        };
        let band = Band::new(WallClass::Ledge, ledge.heights);
        if add_band(&mut column, band, shape.heights) {
            let value = Measured {
                lip: ledge.heights.high,
                climb,
            };
            samples.push(Sample {
                along,
                heights: ledge.heights,
                value,
            });
        }
    }
    column
}
