//! Reads the survey back at a point: what the overlay shows there.

use glam::Vec3;
use parapet_runtime::rules::CoverClass;
use parapet_runtime::rules::bulk::{FLUSH, PARALLEL, SEAM};
use parapet_runtime::world::{Bounds, Hit};

use super::{Class, Survey, TileKey, Tint};

/// A probe starts this far in front of its point, in metres, and looks twice as far.
const STAND_OFF: f32 = 0.1;

/// The classes that are drawn at one point.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reading {
    /// Its cover, if any.
    pub cover: Option<CoverClass>,
    /// Whether it is runnable.
    pub wall_run: bool,
    /// Whether it is a ledge.
    pub ledge: bool,
}

impl Survey {
    /// Finds the surface at a point, looking against its unit `normal`.
    pub fn surface_at(&self, point: Vec3, normal: Vec3) -> Option<Hit> {
        self.world
            .ray(point + normal * STAND_OFF, -normal, 2.0 * STAND_OFF)
    }

    /// The classes that are drawn where a ray has met the level. No tile may be stale.
    pub fn read(&self, hit: &Hit) -> Reading {
        let mut reading = Reading::default();
        let key = TileKey::at(hit.point);
        let rules = self.rules();
        let painted = rules
            .wall_index(hit)
            .and_then(|index| self.tiles.get(&key)?.walls().get(index));
        let Some(painted) = painted.filter(|_| rules.check_exposed(hit).is_ok()) else {
            return reading;
        };
        let point = hit.point - key.origin();
        // Far from the world's origin, the point itself is only so exact.
        let slack = SEAM.max(hit.point.abs().max_element() * f32::EPSILON);
        for tint in painted
            .tints
            .iter()
            .filter(|tint| !tint.barred && tint.holds(point, hit.normal, slack))
        {
            match tint.class {
                Class::Cover(class) => reading.cover = reading.cover.max(Some(class)),
                Class::WallRun => reading.wall_run = true,
                Class::Ledge => reading.ledge = true,
                Class::Grapple => {}
            }
        }
        reading
    }
}

impl Tint {
    fn holds(&self, point: Vec3, normal: Vec3, slack: f32) -> bool {
        if self.normal.dot(normal) <= PARALLEL
            || self.normal.dot(point - self.corners[0].0).abs() > 2.0 * FLUSH
        {
            return false;
        }
        let outline = self.outline();
        // Clipping leaves edges so short that their direction is only rounding.
        let mut edges = outline
            .edges()
            .filter(|(from, to)| from.distance(*to) > SEAM);
        let is_within = edges.all(|(from, to)| {
            (to - from).normalize().cross(point - from).dot(self.normal) >= -slack
        });
        // The box keeps a sliver's edges from claiming points far beyond its tip.
        let margin = self.normal.abs() * 2.0 * FLUSH + slack;
        is_within
            && Bounds::around(outline.0.iter().copied())
                .grown(margin)
                .contains(point)
    }
}
