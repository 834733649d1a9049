//! The sun and the skylight of Lit shading.

use bevy::light::CascadeShadowConfigBuilder;
use bevy::prelude::*;

use super::orbit::Orbit;
use super::picture::Viewport;
use crate::settings::{Settings, Shading};

/// Solid shading has its sun in the same place.
pub(super) const TOWARD_SUN: Vec3 = Vec3::new(0.58, 0.77, 0.266);

pub(super) fn skylight() -> GlobalAmbientLight {
    GlobalAmbientLight {
        color: Color::srgb(0.86, 0.92, 1.0),
        brightness: 430.0,
        ..default()
    }
}

pub(super) fn spawn(mut commands: Commands) {
    let sun = DirectionalLight {
        illuminance: 2300.0,
        color: Color::srgb(1.0, 0.96, 0.9),
        ..default()
    };
    let cascades = CascadeShadowConfigBuilder {
        num_cascades: 3,
        maximum_distance: 120.0,
        first_cascade_far_bound: 12.0,
        ..default()
    };
    commands.spawn((
        Name::new("Sun"),
        sun,
        cascades.build(),
        Transform::default().looking_to(-TOWARD_SUN, Vec3::Y),
    ));
}

/// Only Lit shading has shadows. A section turns them off, since what it cuts away would still cast
/// them.
pub(super) fn sync(
    viewport: Res<Viewport>,
    settings: Res<Settings>,
    orbit: Res<Orbit>,
    mut sun: Single<&mut DirectionalLight>,
) {
    let is_cut = orbit.is_cut() && !viewport.playing;
    let has_shadows = viewport.shading(&settings) == Shading::Lit && !is_cut;
    if sun.shadow_maps_enabled != has_shadows {
        sun.shadow_maps_enabled = has_shadows;
    }
}
