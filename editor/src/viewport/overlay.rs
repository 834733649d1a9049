//! The tints: one mesh for each tile of the survey, all with one translucent material.

use std::collections::BTreeMap;

use bevy::asset::{RenderAssetUsages, embedded_asset};
use bevy::mesh::{
    Indices, MeshVertexAttribute, MeshVertexBufferLayoutRef, PrimitiveTopology, VertexFormat,
};
use bevy::pbr::{MaterialPipeline, MaterialPipelineKey};
use bevy::prelude::*;
use bevy::render::render_resource::{
    AsBindGroup, RenderPipelineDescriptor, SpecializedMeshPipelineError,
};
use bevy::shader::ShaderRef;
use parapet_survey::{Class, TileKey};

use crate::background::Tints;
use crate::document::Document;
use crate::palette::{BARRED, SWATCHES, Swatch};
use crate::settings::{Floors, Overlays, Settings};

const SHADER: &str = "embedded://parapet_editor/viewport/shaders/tint.wgsl";
/// See `facts` in the shader.
const FACTS: MeshVertexAttribute =
    MeshVertexAttribute::new("Facts", 0x7061_7261_7065_7401, VertexFormat::Float32x4);

const FLARE: MeshVertexAttribute =
    MeshVertexAttribute::new("Flare", 0x7061_7261_7065_7402, VertexFormat::Float32x2);

/// See `toward_eye` in the shaders.
pub(super) const LIFT: MeshVertexAttribute =
    MeshVertexAttribute::new("Lift", 0x7061_7261_7065_7403, VertexFormat::Float32x3);

#[derive(Asset, TypePath, AsBindGroup, Clone, PartialEq)]
pub(super) struct TintMaterial {
    #[uniform(0)]
    colors: [Vec4; SWATCHES.len() + 1],
    #[uniform(0)]
    settings: Vec4,
}

#[derive(Default)]
pub(super) struct Drawn {
    material: Option<Handle<TintMaterial>>,
    generation: u64,
    tiles: BTreeMap<TileKey, Entity>,
}

pub(super) fn plugin(app: &mut App) {
    embedded_asset!(app, "shaders/tint.wgsl");
    app.add_plugins(MaterialPlugin::<TintMaterial>::default());
}

pub(super) fn sync(
    mut commands: Commands,
    (mut tints, settings, document): (ResMut<Tints>, Res<Settings>, Res<Document>),
    (mut meshes, mut materials): (ResMut<Assets<Mesh>>, ResMut<Assets<TintMaterial>>),
    mut drawn: Local<Drawn>,
) {
    let wanted = TintMaterial::new(&settings.overlays);
    let material = drawn
        .material
        .get_or_insert_with(|| materials.add(wanted.clone()))
        .clone();
    if materials.get(&material) != Some(&wanted)
        && let Some(mut material) = materials.get_mut(&material)
    {
        *material = wanted;
    }
    if std::mem::replace(&mut drawn.generation, document.generation()) != document.generation() {
        std::mem::take(&mut drawn.tiles)
            .into_values()
            .for_each(|entity| commands.entity(entity).despawn());
    }
    for (key, tile) in std::mem::take(&mut tints.meshes)
        .into_iter()
        .collect::<BTreeMap<_, _>>()
    {
        drawn
            .tiles
            .remove(&key)
            .into_iter()
            .for_each(|old| commands.entity(old).despawn());
        if !tile.indices.is_empty() {
            let mesh = Mesh::new(
                PrimitiveTopology::TriangleList,
                RenderAssetUsages::default(),
            )
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, tile.positions)
            .with_inserted_attribute(FACTS, tile.facts)
            .with_inserted_attribute(FLARE, tile.flares)
            .with_inserted_attribute(LIFT, tile.lifts)
            .with_inserted_indices(Indices::U32(tile.indices));
            let look = (Mesh3d(meshes.add(mesh)), MeshMaterial3d(material.clone()));
            drawn.tiles.insert(
                key,
                commands
                    .spawn((
                        Name::new("Tints"),
                        look,
                        Transform::from_translation(key.origin()),
                    ))
                    .id(),
            );
        }
    }
}

impl TintMaterial {
    fn new(overlays: &Overlays) -> Self {
        let linear = |[red, green, blue]: [u8; 3], alpha: f32| {
            Color::srgb_u8(red, green, blue)
                .to_linear()
                .with_alpha(alpha)
                .to_vec4()
        };
        let colors = std::array::from_fn(|index| match SWATCHES.get(index) {
            Some(swatch)
                if overlays.shows(swatch.overlay) && overlays.floors != Some(Floors::Exposure) =>
            {
                // Ledges and anchors are thin, and need more to show.
                let thin = matches!(swatch.class, Class::Ledge | Class::Grapple);
                linear(
                    swatch.color(overlays.colour_blind),
                    (overlays.opacity * if thin { 1.6 } else { 1.0 }).min(1.0),
                )
            }
            Some(_) => Vec4::ZERO,
            None => linear(BARRED, 1.0),
        });
        let striped = Swatch::index_of(Class::WallRun).unwrap_or_default();
        Self {
            colors,
            settings: Vec4::new(overlays.fade_height, striped as f32, 0.0, 0.0),
        }
    }
}

impl Material for TintMaterial {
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
            &[Mesh::ATTRIBUTE_POSITION, FACTS, FLARE, LIFT],
        )
    }
}

/// Sets up a pipeline for meshes that lie on the level's own triangles, and have these attributes in this order.
pub(super) fn lay_on_surface(
    descriptor: &mut RenderPipelineDescriptor,
    layout: &MeshVertexBufferLayoutRef,
    attributes: &[MeshVertexAttribute],
) -> Result<(), SpecializedMeshPipelineError> {
    let located = Vec::from_iter(
        (0..)
            .zip(attributes)
            .map(|(location, attribute)| attribute.at_shader_location(location)),
    );
    descriptor.vertex.buffers = vec![layout.0.get_layout(&located)?];
    // At a grazing angle, rounding a corner to the pixel grid moves its depth by more than the shader's nudge.
    if let Some(depth) = &mut descriptor.depth_stencil {
        depth.bias.slope_scale = 0.1;
    }
    Ok(())
}
