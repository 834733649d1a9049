//! Snapping to the grid, to angles, and to the heights that make good cover.

use std::ops::RangeInclusive;

use bevy::prelude::{Resource, Vec3};
use parapet_runtime::profile::Profile;

use super::cursor::SurfacePoint;
use crate::settings::Settings;

/// A recommended height wins over the grid even when it is this many metres farther from the mouse.
const HEIGHT_MAGNET: f32 = 0.06;
/// Heights that differ by less than this many metres are written alike, and so are the same.
const SAME_HEIGHT: f32 = 1e-3;
/// A side is dragged no shorter than one step of the grid, kept within these metres.
const SHORTEST_SIDES: RangeInclusive<f32> = 0.01..=0.25;

#[derive(Resource, Debug, Clone, Copy)]
pub(crate) struct Snap {
    /// In metres. 0 is off.
    pub grid: f32,
    /// In degrees. 0 is off.
    angle: f32,
    /// Whether what is dragged rests on the surface under the mouse.
    pub to_surfaces: bool,
    /// Whether points go to the vertices, edges and faces of the level.
    pub to_vertices: bool,
    /// Whether the key that switches all snapping off is held.
    pub is_ignored: bool,
    heights: Option<CoverHeights>,
}

/// Good heights for cover, in metres.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct CoverHeights {
    pub half: f32,
    pub full: f32,
}

impl CoverHeights {
    pub fn named(self) -> [(&'static str, f32); 2] {
        [("half cover", self.half), ("full cover", self.full)]
    }
}

/// The heights that a profile recommends, kept within what it counts as half and as full cover.
pub(crate) fn recommended_heights(profile: &Profile) -> CoverHeights {
    let cover = &profile.cover;
    let half_cover = cover.half_height..cover.full_height;
    let half = if half_cover.contains(&cover.recommended_half) {
        cover.recommended_half
    } else {
        cover.half_height
    };
    let full = cover.recommended_full.max(cover.full_height);
    CoverHeights { half, full }
}

/// The nearest multiple of a step. A step of 0 leaves the value alone.
pub(super) fn round_to_step(value: f32, step: f32) -> f32 {
    if step > 0.0 {
        (value / step).round() * step
    } else {
        value
    }
}

/// A point near one on a surface that is in the same plane, and on the grid along the two axes that
/// the plane is nearest to.
pub(super) fn on_grid_in_plane(surface: SurfacePoint, grid: f32) -> Vec3 {
    let SurfacePoint { position, normal } = surface;
    let axis = normal.abs().max_position();
    let mut point = position.map(|part| round_to_step(part, grid));
    point[axis] = position[axis];
    point[axis] -= (point - position).dot(normal) / normal[axis];
    point
}

impl Snap {
    /// Leaves everything as it is.
    pub const OFF: Self = Self::to_grid(0.0);

    /// Snaps only lengths, in steps of this many metres.
    pub const fn to_grid(grid: f32) -> Self {
        Self {
            grid,
            angle: 0.0,
            to_surfaces: false,
            to_vertices: false,
            is_ignored: false,
            heights: None,
        }
    }

    /// While `is_ignored`, lengths and angles are left as they are.
    pub fn new(settings: &Settings, profile: &Profile, is_ignored: bool) -> Self {
        if is_ignored {
            return Self {
                grid: 0.0,
                angle: 0.0,
                to_surfaces: settings.snap_to_surface,
                to_vertices: false,
                is_ignored,
                heights: None,
            };
        }
        Self {
            grid: settings.snap,
            angle: settings.snap_angle,
            to_surfaces: settings.snap_to_surface,
            to_vertices: settings.snap_to_vertices,
            is_ignored,
            heights: Some(recommended_heights(profile)),
        }
    }

    pub fn length(&self, length: f32) -> f32 {
        round_to_step(length, self.grid)
    }

    pub fn vector(&self, vector: Vec3) -> Vec3 {
        vector.map(|part| self.length(part))
    }

    /// Whether angles snap at all.
    pub fn has_angle(&self) -> bool {
        self.angle > 0.0
    }

    pub fn degrees(&self, degrees: f32) -> f32 {
        round_to_step(degrees, self.angle)
    }

    /// In metres.
    pub fn shortest_side(&self) -> f32 {
        self.grid
            .clamp(*SHORTEST_SIDES.start(), *SHORTEST_SIDES.end())
    }

    /// A recommended height that is near, or else `on_grid`, which is what the grid makes of it.
    pub fn height(&self, height: f32, on_grid: f32) -> f32 {
        let mut best = on_grid;
        let mut best_distance = (on_grid - height).abs() + HEIGHT_MAGNET;
        for (_, recommended) in self.named_heights() {
            let distance = (recommended - height).abs();
            if distance < best_distance {
                best = recommended;
                best_distance = distance;
            }
        }
        best
    }

    /// What a height is recommended for, if anything.
    pub fn name_of_height(&self, height: f32) -> Option<&'static str> {
        let mut heights = self.named_heights();
        let (name, _) = heights.find(|(_, good)| (good - height).abs() < SAME_HEIGHT)?;
        Some(name)
    }

    fn named_heights(&self) -> impl Iterator<Item = (&'static str, f32)> {
        self.heights.into_iter().flat_map(CoverHeights::named)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn heights_snap_to_cover_and_the_grid_beside_it_stays_in_reach() {
        let snap = Snap::new(&Settings::default(), &Profile::default(), false);
        let dragged = [0.98, 1.08, 1.2, 1.3, 1.9, 2.2];
        let snapped = dragged.map(|height| snap.height(height, snap.length(height)));
        assert_eq!(snapped, [1.0, 1.15, 1.15, 1.25, 2.0, 2.25]);
    }

    #[test]
    fn a_recommended_height_is_always_of_its_class() {
        let mut giant = Profile::default();
        giant.cover.half_height = 1.5;
        giant.cover.full_height = 3.0;
        let heights = recommended_heights(&giant);
        assert_eq!([heights.half, heights.full], [1.5, 3.0]);
    }
}
