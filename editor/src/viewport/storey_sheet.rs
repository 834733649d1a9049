//! The sheet that an upper storey is drawn on: a grid at its floor, which dims all that is below.

use bevy::asset::embedded_asset;
use bevy::prelude::*;
use bevy::render::render_resource::AsBindGroup;
use bevy::shader::ShaderRef;

use super::orbit::Orbit;
use super::picture::Viewport;
use crate::settings::Settings;

const SHADER: &str = "embedded://parapet_editor/viewport/shaders/storey_sheet.wgsl";
/// In metres. It follows the camera's focus, so its edge is seldom seen.
const WIDTH: f32 = 4000.0;

#[derive(Asset, TypePath, AsBindGroup, Clone, Default)]
pub(super) struct SheetMaterial {
    /// In `x`: 1 to show the grid, 0 not to.
    #[uniform(0)]
    grid_strength: Vec4,
}

pub(super) fn plugin(app: &mut App) {
    embedded_asset!(app, "shaders/storey_sheet.wgsl");
    app.add_plugins(MaterialPlugin::<SheetMaterial>::default())
        .add_systems(Startup, spawn);
}

fn spawn(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<SheetMaterial>>,
) {
    // A few large triangles would give too rough a depth beside the floors.
    let plane = Plane3d::default()
        .mesh()
        .size(WIDTH, WIDTH)
        .subdivisions(32);
    commands.spawn((
        Name::new("Storey sheet"),
        Mesh3d(meshes.add(plane)),
        MeshMaterial3d(materials.add(SheetMaterial::default())),
        Visibility::Hidden,
    ));
}

pub(super) fn sync(
    viewport: Res<Viewport>,
    settings: Res<Settings>,
    orbit: Res<Orbit>,
    sheet: Single<(
        &MeshMaterial3d<SheetMaterial>,
        &mut Transform,
        &mut Visibility,
    )>,
    mut materials: ResMut<Assets<SheetMaterial>>,
) {
    let (material, mut transform, mut visibility) = sheet.into_inner();
    let storey = orbit.storey.filter(|_| !viewport.playing);
    let Some(bottom) = storey.and_then(|storey| storey.bottom) else {
        visibility.set_if_neq(Visibility::Hidden);
        return;
    };
    visibility.set_if_neq(Visibility::Visible);
    let center = orbit.focus.round().with_y(bottom);
    transform.set_if_neq(Transform::from_translation(center));

    let wanted = Vec4::splat(f32::from(settings.grid));
    if let Some(mut material) = materials.get_mut(material)
        && material.grid_strength != wanted
    {
        material.grid_strength = wanted;
    }
}

impl Material for SheetMaterial {
    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }

    fn alpha_mode(&self) -> AlphaMode {
        AlphaMode::Blend
    }

    /// It is drawn after all else that is translucent, so that it always dims the tints below it.
    fn depth_bias(&self) -> f32 {
        1e9
    }

    fn enable_prepass() -> bool {
        false
    }

    fn enable_shadows() -> bool {
        false
    }
}
