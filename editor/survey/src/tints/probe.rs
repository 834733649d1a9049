//! Reads the survey back at a point: what the overlay shows there.

use glam::Vec3;
use parapet_runtime::math::TOLERANCE;
use parapet_runtime::rules::CoverClass;
use parapet_runtime::rules::bulk::FLUSH;
use parapet_runtime::world::Hit;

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

    /// The classes that are drawn where a ray has met the level.
    pub fn read(&self, hit: &Hit) -> Reading {
        let (key, mut reading) = (TileKey::at(hit.point), Reading::default());
        let tile = self
            .tiles
            .get(&key)
            .filter(|_| self.rules().check_exposed(hit).is_ok());
        let tints = tile.iter().flat_map(|tile| tile.tints());
        for tint in
            tints.filter(|tint| !tint.barred && tint.holds(hit.point - key.origin(), hit.normal))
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
    fn holds(&self, point: Vec3, normal: Vec3) -> bool {
        if self.normal.dot(normal) <= 0.5
            || self.normal.dot(point - self.corners[0].0).abs() > 2.0 * FLUSH
        {
            return false;
        }
        let outline = self.outline();
        let within = |(from, to): (Vec3, Vec3)| {
            (to - from).cross(point - from).dot(self.normal)
                >= -TOLERANCE * from.distance(to) - 1e-6
        };
        // The box keeps a sliver's edges from claiming points far beyond its tip.
        let near = || {
            parapet_runtime::world::Bounds::around(outline.0.iter().copied())
                .grown(Vec3::splat(2.0 * FLUSH))
                .contains(point)
        };
        outline.edges().all(within) && near()
    }
}
