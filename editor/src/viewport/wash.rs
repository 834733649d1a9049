//! The reach and exposure overlays: one translucent mesh of shades over the floors.

use bevy::asset::{RenderAssetUsages, embedded_asset};
use bevy::mesh::{Indices, MeshVertexBufferLayoutRef, PrimitiveTopology};
use bevy::pbr::{MaterialPipeline, MaterialPipelineKey};
use bevy::prelude::*;
use bevy::render::render_resource::{
    AsBindGroup, RenderPipelineDescriptor, SpecializedMeshPipelineError,
};
use bevy::shader::ShaderRef;
use parapet_survey::Wash;

use super::decal::{self, LIFT};
use crate::background::Tints;
use crate::palette::shade_color;

const SHADER: &str = "embedded://parapet_editor/viewport/shaders/wash.wgsl";

/// It has no uniforms, since the colours are in the vertices.
#[derive(Asset, TypePath, AsBindGroup, Clone)]
pub(super) struct WashMaterial {}

pub(super) fn plugin(app: &mut App) {
    embedded_asset!(app, "shaders/wash.wgsl");
    app.add_plugins(MaterialPlugin::<WashMaterial>::default());
}

/// Replaces the mesh whenever new shades have come.
pub(super) fn sync(
    mut commands: Commands,
    mut tints: ResMut<Tints>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<WashMaterial>>,
    old: Query<Entity, With<MeshMaterial3d<WashMaterial>>>,
) {
    let Some(wash) = tints.wash.take() else {
        return;
    };
    for entity in &old {
        commands.entity(entity).despawn();
    }
    if !wash.indices.is_empty() {
        commands.spawn((
            Name::new("Floor shades"),
            Mesh3d(meshes.add(mesh_of(wash))),
            MeshMaterial3d(materials.add(WashMaterial {})),
        ));
    }
}

fn mesh_of(wash: Wash) -> Mesh {
    let mut positions = Vec::with_capacity(wash.vertices.len());
    let mut colors = Vec::with_capacity(wash.vertices.len());
    for (position, shade) in wash.vertices {
        positions.push(position);
        colors.push(LinearRgba::from(shade_color(shade)).to_f32_array());
    }
    let usage = RenderAssetUsages::default();
    Mesh::new(PrimitiveTopology::TriangleList, usage)
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colors)
        .with_inserted_attribute(LIFT, wash.lifts)
        .with_inserted_indices(Indices::U32(wash.indices))
}

impl Material for WashMaterial {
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
