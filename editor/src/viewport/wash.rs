//! The reach and the exposure: one translucent mesh over the floors.

use bevy::asset::{RenderAssetUsages, embedded_asset};
use bevy::mesh::{Indices, MeshVertexBufferLayoutRef, PrimitiveTopology};
use bevy::pbr::{MaterialPipeline, MaterialPipelineKey};
use bevy::prelude::*;
use bevy::render::render_resource::{
    AsBindGroup, RenderPipelineDescriptor, SpecializedMeshPipelineError,
};
use bevy::shader::ShaderRef;

use super::overlay::{LIFT, lay_on_surface};
use crate::background::Tints;
use crate::palette::shade_color;

const SHADER: &str = "embedded://parapet_editor/viewport/shaders/wash.wgsl";

#[derive(Asset, TypePath, AsBindGroup, Clone)]
pub(super) struct WashMaterial {}

pub(super) fn plugin(app: &mut App) {
    embedded_asset!(app, "shaders/wash.wgsl");
    app.add_plugins(MaterialPlugin::<WashMaterial>::default());
}

pub(super) fn sync(
    mut commands: Commands,
    mut tints: ResMut<Tints>,
    (mut meshes, mut materials): (ResMut<Assets<Mesh>>, ResMut<Assets<WashMaterial>>),
    old: Query<Entity, With<MeshMaterial3d<WashMaterial>>>,
) {
    let Some(wash) = tints.wash.take() else {
        return;
    };
    old.iter()
        .for_each(|entity| commands.entity(entity).despawn());
    if !wash.indices.is_empty() {
        let (positions, colors): (Vec<Vec3>, Vec<[f32; 4]>) = wash
            .vertices
            .into_iter()
            .map(|(position, shade)| {
                (
                    position,
                    LinearRgba::from(shade_color(shade)).to_f32_array(),
                )
            })
            .unzip();
        let mesh = Mesh::new(
            PrimitiveTopology::TriangleList,
            RenderAssetUsages::default(),
        )
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colors)
        .with_inserted_attribute(LIFT, wash.lifts)
        .with_inserted_indices(Indices::U32(wash.indices));
        commands.spawn((
            Name::new("Floor shades"),
            Mesh3d(meshes.add(mesh)),
            MeshMaterial3d(materials.add(WashMaterial {})),
        ));
    }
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
        lay_on_surface(
            descriptor,
            layout,
            &[Mesh::ATTRIBUTE_POSITION, Mesh::ATTRIBUTE_COLOR, LIFT],
        )
    }
}
