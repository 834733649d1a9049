//! Reach, exposure and the tactical views: one translucent mesh of shades over the floors.

use bevy::asset::{RenderAssetUsages, embedded_asset};
use bevy::mesh::{MeshVertexBufferLayoutRef, PrimitiveTopology};
use bevy::pbr::{MaterialPipeline, MaterialPipelineKey};
use bevy::prelude::*;
use bevy::render::render_resource::{
    AsBindGroup, RenderPipelineDescriptor, SpecializedMeshPipelineError,
};
use bevy::shader::ShaderRef;
use parapet_survey::FloorOverlay;

use super::cutaway::{Decal, spawn_decal};
use super::decal::{self, LIFT};
use super::picture::Viewport;
use crate::background::Tints;
use crate::colors::shade_color;

const SHADER: &str = "embedded://parapet_editor/viewport/shaders/floor_overlay.wgsl";

/// It has no uniforms, since the colours are in the vertices.
#[derive(Asset, TypePath, AsBindGroup, Clone)]
pub(super) struct FloorOverlayMaterial {}

pub(super) fn plugin(app: &mut App) {
    embedded_asset!(app, "shaders/floor_overlay.wgsl");
    app.add_plugins(MaterialPlugin::<FloorOverlayMaterial>::default());
}

/// The latest shades, and whether they were last left out of the picture.
#[derive(Default)]
pub(super) struct Latest {
    shades: FloorOverlay,
    is_hidden: bool,
}

/// Replaces the mesh whenever new shades have come, or they are hidden or shown.
pub(super) fn sync(
    mut commands: Commands,
    mut tints: ResMut<Tints>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<FloorOverlayMaterial>>,
    old: Query<Entity, With<MeshMaterial3d<FloorOverlayMaterial>>>,
    viewport: Res<Viewport>,
    mut latest: Local<Latest>,
) {
    match tints.floor_overlay.take() {
        Some(shades) => latest.shades = shades,
        None if latest.is_hidden == viewport.hides_floors => return,
        None => {}
    }
    latest.is_hidden = viewport.hides_floors;
    for entity in &old {
        commands.entity(entity).despawn();
    }
    if latest.is_hidden {
        return;
    }
    let material = MeshMaterial3d(materials.add(FloorOverlayMaterial {}));
    let bundle = (Name::new("Floor shades"), material);
    spawn_decal(&mut commands, &mut meshes, decal_of(&latest.shades), bundle);
}

fn decal_of(floor_overlay: &FloorOverlay) -> Decal {
    let mut positions = Vec::with_capacity(floor_overlay.vertices.len());
    let mut colors = Vec::with_capacity(floor_overlay.vertices.len());
    for &(position, shade) in &floor_overlay.vertices {
        positions.push(position);
        colors.push(LinearRgba::from(shade_color(shade)).to_f32_array());
    }
    let usage = RenderAssetUsages::default();
    let vertices = Mesh::new(PrimitiveTopology::TriangleList, usage)
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colors)
        .with_inserted_attribute(LIFT, floor_overlay.lifts.clone());
    Decal {
        vertices,
        indices: floor_overlay.indices.clone(),
        exterior_indices: floor_overlay.exterior_indices.clone(),
    }
}

impl Material for FloorOverlayMaterial {
    fn vertex_shader() -> ShaderRef {
        SHADER.into()
    }

    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }

    fn alpha_mode(&self) -> AlphaMode {
        AlphaMode::Blend
    }

    fn enable_shadows() -> bool {
        false
    }

    fn specialize(
        _: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        layout: &MeshVertexBufferLayoutRef,
        _: MaterialPipelineKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        let attributes = [Mesh::ATTRIBUTE_POSITION, Mesh::ATTRIBUTE_COLOR, LIFT];
        decal::specialize(descriptor, layout, &attributes)
    }
}
