//! Which wall a small facet belongs to. Finding out is slow, so a tile keeps the answers for its next survey.

use std::collections::HashMap;

use glam::Vec3;
use parapet_runtime::rules::Rules;
use parapet_runtime::rules::bulk::WallPlane;
use parapet_runtime::world::Bounds;

/// By the bits of a facet's middle and normal.
pub(crate) type KnownPlanes = HashMap<[u32; 6], Option<WallPlane>>;

pub(crate) struct Planes<'a> {
    pub rules: Rules<'a>,
    /// What the facets are relative to.
    pub origin: Vec3,
    pub found: KnownPlanes,
    old: Option<&'a KnownPlanes>,
    changes: &'a [Bounds],
}

impl<'a> Planes<'a> {
    pub fn new(
        rules: Rules<'a>,
        origin: Vec3,
        old: Option<&'a KnownPlanes>,
        changes: &'a [Bounds],
    ) -> Self {
        Self {
            rules,
            origin,
            found: KnownPlanes::new(),
            old,
            changes,
        }
    }

    pub fn at(&mut self, middle: Vec3, normal: Vec3) -> Option<WallPlane> {
        let (key, point) = (
            [middle.x, middle.y, middle.z, normal.x, normal.y, normal.z].map(f32::to_bits),
            self.origin + middle,
        );
        let is_changed = || {
            self.changes.iter().any(|change| {
                change
                    .grown(Vec3::splat(self.rules.plane_reach()))
                    .contains(point)
            })
        };
        let known = self
            .old
            .and_then(|old| old.get(&key))
            .filter(|_| !is_changed())
            .copied();
        let plane = known.unwrap_or_else(|| self.rules.wall_plane(point, normal).ok());
        self.found.insert(key, plane);
        plane
    }
}
