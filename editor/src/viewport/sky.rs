//! The backdrop: a sky, and a grid at height 0 that all geometry hides.

use bevy::asset::embedded_asset;
use bevy::camera::visibility::NoFrustumCulling;
use bevy::prelude::*;
use bevy::render::render_resource::AsBindGroup;
use bevy::shader::ShaderRef;

use super::orbit::Orbit;
use super::picture::Viewport;
use crate::settings::Settings;

const SHADER: &str = "embedded://parapet_editor/viewport/shaders/sky.wgsl";

#[derive(Asset, TypePath, AsBindGroup, Clone, Default)]
pub(super) struct SkyMaterial {
    /// In `x`: 1 to show the grid, 0 not to.
    #[uniform(0)]
    grid_strength: Vec4,
}

pub(super) fn plugin(app: &mut App) {
    embedded_asset!(app, "shaders/sky.wgsl");
    app.add_plugins(MaterialPlugin::<SkyMaterial>::default())
        .add_systems(Startup, spawn);
}

fn spawn(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<SkyMaterial>>,
) {
    // In clip space, where this one triangle covers the whole picture.
    let screen = Triangle3d::new(
        Vec3::new(-1.0, -1.0, 0.0),
        Vec3::new(3.0, -1.0, 0.0),
        Vec3::new(-1.0, 3.0, 0.0),
    );
    let material = MeshMaterial3d(materials.add(SkyMaterial::default()));
    commands.spawn((
        Name::new("Sky"),
        Mesh3d(meshes.add(screen)),
        material,
        NoFrustumCulling,
    ));
}

pub(super) fn sync(
    viewport: Res<Viewport>,
    settings: Res<Settings>,
    orbit: Res<Orbit>,
    sky: Single<&MeshMaterial3d<SkyMaterial>>,
    mut materials: ResMut<Assets<SkyMaterial>>,
) {
    // An upper storey's sheet has a grid of its own, which only a view from a side can't see.
    let has_sheet = orbit.storey.is_some_and(|storey| storey.bottom.is_some());
    let is_replaced = has_sheet && orbit.section_axis() == 1;
    let shows_grid = settings.grid && !viewport.playing && !is_replaced;
    let wanted = Vec4::splat(f32::from(shows_grid));
    if let Some(mut material) = materials.get_mut(*sky)
        && material.grid_strength != wanted
    {
        material.grid_strength = wanted;
    }
}

impl Material for SkyMaterial {
    fn vertex_shader() -> ShaderRef {
        SHADER.into()
    }

    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }

    /// Masked things are drawn after opaque ones, so only the pixels that the level leaves bare are
    /// shaded.
    fn alpha_mode(&self) -> AlphaMode {
        AlphaMode::Mask(0.0)
    }

    fn enable_shadows() -> bool {
        false
    }
}
