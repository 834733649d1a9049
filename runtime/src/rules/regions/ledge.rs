//! Ledges: where a wall's top is one, and the way onto it.

use std::fmt;

use glam::Vec3;

use super::patches::Patches;
use super::samples::{Sample, Samples};
use super::stations::Stations;
use super::sweep::{Column, add_band, sweep};
use super::{Band, Region, WallClass, WallRule};
use crate::level::Tag;
use crate::rules::column::{Climb, Site};
use crate::rules::tags::check_untagged;
use crate::rules::walls::WallShape;
use crate::rules::{Criteria, FACE_DEPTH, Refusal, Rules, Span};
use crate::world::Hit;

/// The landings of two columns are in line if their depths differ by less than this, in metres.
const SAME_LANDING_DEPTH: f32 = FACE_DEPTH / 2.0;

/// A point on a ledge.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct LedgeSpot {
    /// The edge above the point.
    pub lip: Vec3,
    /// The horizontal unit direction out of the wall.
    pub out: Vec3,
    /// Where the feet are when they are level with the lip, in front of it.
    pub front: Vec3,
    /// Where the feet end up on top.
    pub landing: Vec3,
    /// The drop in front, in metres; `None` if it is well over the body's height.
    pub drop: Option<f32>,
}

/// Where one wall is a ledge.
#[derive(Debug, Default)]
pub struct LedgeRegions {
    regions: Box<[Region]>,
    samples: Samples<Measured>,
}

/// One column's ledge, in the wall's frame.
#[derive(Debug, Clone, Copy)]
struct Measured {
    lip: f32,
    climb: Climb,
}

impl Rules<'_> {
    /// Whether a point is on a ledge, and how the body gets onto it.
    pub fn ledge(&self, hit: &Hit) -> Result<LedgeSpot, Refusal> {
        let point = self.usable_point(hit, self.profile.ledge.enabled)?;
        let ledges = &point.classes().ledge;
        let Some(spot) = ledges.spot_at(point.at, point.shape(), point.criteria()) else {
            point.site().check_ledge(point.at.x, point.at.y)?;
            return Err(Refusal::SmallPatch);
        };
        check_untagged(hit.tags, Tag::NoClimb)?;
        Ok(spot)
    }

    /// [`Rules::ledge`] for a ray from the open, without the reason for a refusal, which is slow.
    pub(crate) fn find_ledge(&self, hit: &Hit) -> Option<LedgeSpot> {
        check_untagged(hit.tags, Tag::NoClimb).ok()?;
        let point = self.wall_point(hit)?;
        let ledges = &point.classes().ledge;
        ledges.spot_at(point.at, point.shape(), point.criteria())
    }
}

impl WallRule for LedgeRegions {
    const DENIAL: &'static str = "No ledge";

    fn measure(site: &Site, shape: &WallShape, stations: &Stations) -> Self {
        if !site.criteria.ledge.enabled {
            return Self::default();
        }
        let mut samples = Vec::new();
        let trapezoids = sweep(stations, |along| read(site, shape, along, &mut samples));
        let read_only = |along| read(site, shape, along, &mut Vec::new());
        let patches = Patches::new(&trapezoids, site, shape, read_only);
        let mut regions = Vec::new();
        for trapezoid in &trapezoids {
            if patches.is_wide_enough(trapezoid, |_| true) {
                regions.push(Region {
                    // What stands farther from the plane has a top of its own.
                    depths: Span::around(0.0, FACE_DEPTH),
                    ..Region::whole(*trapezoid)
                });
            }
        }
        Self {
            regions: regions.into(),
            samples: Samples::new(samples),
        }
    }

    fn finished_regions(&self) -> &[Region] {
        &self.regions
    }
}

impl LedgeRegions {
    /// The ledge at a point of the wall's frame.
    fn spot_at(&self, point: Vec3, shape: &WallShape, criteria: &Criteria) -> Option<LedgeSpot> {
        let plane = &shape.plane;
        let region = self.regions.iter().find(|it| it.contains(point, plane))?;
        let columns = self.samples.around(&region.trapezoid, point.x)?;
        let lip = columns.lerp(|column| column.lip);
        let left = columns.left.value.climb;
        let right = columns.right.value.climb;
        let nearest = columns.nearest().value.climb;
        // Straight up from the point if both columns go the same way. Otherwise where the body is
        // known to fit.
        let are_in_line = left.front == right.front
            && (left.landing.z - right.landing.z).abs() < SAME_LANDING_DEPTH;
        let landing = if are_in_line {
            left.landing.lerp(right.landing, columns.share)
        } else {
            nearest.landing
        };
        Some(LedgeSpot {
            lip: plane.to_world(plane.in_front(point.x, lip, 0.0)),
            out: shape.out_at(point.x),
            front: plane.to_world(Vec3::new(landing.x, lip, nearest.front)),
            landing: plane.to_world(landing),
            drop: (nearest.drop < criteria.vertical_reach()).then_some(nearest.drop),
        })
    }
}

/// Reads one column, and adds its measurements to `samples`.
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

impl fmt::Display for LedgeSpot {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.drop {
            Some(drop) => write!(out, "Ledge: a drop of {drop:.2} m"),
            None => write!(out, "Ledge: a long drop"),
        }
    }
}
