//! Snapping to the grid, to angles, and to the heights that make good cover.

use bevy::prelude::Vec3;
use parapet_runtime::profile::Profile;

use crate::settings::Settings;

/// A recommended height wins over the grid even when it is this many metres farther from the mouse.
const PULL: f32 = 0.06;

#[derive(Debug, Clone, Copy)]
pub(super) struct Snap {
    /// In metres and in degrees. 0 is off.
    pub grid: f32,
    angle: f32,
    pub surface: bool,
    heights: Option<[(&'static str, f32); 2]>,
}

/// The heights for half and full cover, kept within what the profile counts as those.
pub(crate) fn recommended_heights(profile: &Profile) -> [(&'static str, f32); 2] {
    let cover = &profile.cover;
    let half = Some(cover.recommended_half)
        .filter(|half| (cover.half_height..cover.full_height).contains(half));
    [
        ("half cover", half.unwrap_or(cover.half_height)),
        ("full cover", cover.recommended_full.max(cover.full_height)),
    ]
}

fn to_step(value: f32, step: f32) -> f32 {
    if step > 0.0 {
        (value / step).round() * step
    } else {
        value
    }
}

impl Snap {
    /// With `free`, nothing snaps.
    pub fn new(settings: &Settings, profile: &Profile, free: bool) -> Self {
        let (grid, angle) = if free {
            (0.0, 0.0)
        } else {
            (settings.snap, settings.snap_angle)
        };
        Self {
            grid,
            angle,
            surface: settings.snap_to_surface,
            heights: (!free).then(|| recommended_heights(profile)),
        }
    }

    pub fn length(&self, length: f32) -> f32 {
        to_step(length, self.grid)
    }

    pub fn vector(&self, vector: Vec3) -> Vec3 {
        vector.map(|part| self.length(part))
    }

    pub fn degrees(&self, degrees: f32) -> f32 {
        to_step(degrees, self.angle)
    }

    /// The least that a side can be, in metres.
    pub fn least(&self) -> f32 {
        self.grid.clamp(0.01, 0.25)
    }

    /// A recommended height, or else `on_grid`, which is what the grid makes of `height`.
    pub fn height(&self, height: f32, on_grid: f32) -> f32 {
        let is_near = |good: &f32| (good - height).abs() < (on_grid - height).abs() + PULL;
        let good = self
            .heights
            .into_iter()
            .flatten()
            .map(|(_, good)| good)
            .filter(is_near);
        good.min_by(|a, b| (a - height).abs().total_cmp(&(b - height).abs()))
            .unwrap_or(on_grid)
    }

    /// What a height is recommended for, if anything.
    pub fn name_of(&self, height: f32) -> Option<&'static str> {
        self.heights?
            .into_iter()
            .find(|(_, good)| (good - height).abs() < 1e-3)
            .map(|(name, _)| name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn heights_snap_to_cover_and_the_grid_beside_it_stays_in_reach() {
        let snap = Snap::new(&Settings::default(), &Profile::default(), false);
        let snapped =
            [0.98, 1.08, 1.2, 1.3, 1.9, 2.2].map(|height| snap.height(height, snap.length(height)));
        assert_eq!(snapped, [1.0, 1.15, 1.15, 1.25, 2.0, 2.25]);
    }

    #[test]
    fn a_recommended_height_is_always_of_its_class() {
        let mut giant = Profile::default();
        (giant.cover.half_height, giant.cover.full_height) = (1.5, 3.0);
        assert_eq!(
            recommended_heights(&giant).map(|(_, height)| height),
            [1.5, 3.0]
        );
    }
}
