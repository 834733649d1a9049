//! The tints: one mesh for each tile of the survey, all with one translucent material.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::asset::{RenderAssetUsages, embedded_asset};
use bevy::mesh::{Indices, MeshVertexAttribute, MeshVertexBufferLayoutRef, PrimitiveTopology, VertexFormat};
use bevy::pbr::{MaterialPipeline, MaterialPipelineKey};
use bevy::prelude::*;
use bevy::render::render_resource::{AsBindGroup, RenderPipelineDescriptor, SpecializedMeshPipelineError};
use bevy::shader::ShaderRef;
use parapet_survey::{Class, Tile, TileKey};

use crate::document::Tints;
use crate::palette::{BARRED, SWATCHES, Swatch};
use crate::settings::{Overlays, Settings};

const SHADER: &str = "embedded://parapet_editor/viewport/shaders/tint.wgsl";
/// See `facts` in the shader.
const FACTS: MeshVertexAttribute = MeshVertexAttribute::new("Facts", 0x7061_7261_7065_7401, VertexFormat::Float32x4);
/// A tint over a void counts as this many metres above a floor.
const NO_FLOOR: f32 = 1000.0;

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
    tiles: BTreeMap<TileKey, (Arc<Tile>, Option<Entity>)>,
}

pub(super) fn plugin(app: &mut App) {
    embedded_asset!(app, "shaders/tint.wgsl");
    app.add_plugins(MaterialPlugin::<TintMaterial>::default());
}

pub(super) fn sync(
    mut commands: Commands,
    (tints, settings): (Res<Tints>, Res<Settings>),
    (mut meshes, mut materials): (ResMut<Assets<Mesh>>, ResMut<Assets<TintMaterial>>),
    mut drawn: Local<Drawn>,
) {
    let wanted = TintMaterial::new(&settings.overlays);
    let material = drawn.material.get_or_insert_with(|| materials.add(wanted.clone())).clone();
    if materials.get(&material) != Some(&wanted)
        && let Some(mut material) = materials.get_mut(&material)
    {
        *material = wanted;
    }
    let tiles = tints.survey.tiles();
    drawn.tiles.retain(|key, (tile, entity)| {
        let current = tiles.get(key).is_some_and(|now| Arc::ptr_eq(now, tile));
        entity.iter().filter(|_| !current).for_each(|entity| commands.entity(*entity).despawn());
        current
    });
    for (key, tile) in tiles {
        drawn.tiles.entry(*key).or_insert_with(|| {
            let (place, material) = (Transform::from_translation(key.origin()), MeshMaterial3d(material.clone()));
            let entity = mesh(*key, tile)
                .map(|mesh| commands.spawn((Name::new("Tints"), Mesh3d(meshes.add(mesh)), material, place)).id());
            (tile.clone(), entity)
        });
    }
}

fn mesh(key: TileKey, tile: &Tile) -> Option<Mesh> {
    let mut tints: Vec<_> = tile.tints().filter_map(|tint| Some((Swatch::index_of(tint.class)?, tint))).collect();
    tints.sort_by_key(|(swatch, _)| *swatch);
    let (mut positions, mut facts, mut indices) = (Vec::<Vec3>::new(), Vec::<Vec4>::new(), Vec::new());
    for (swatch, tint) in tints {
        let first = positions.len() as u32;
        // Stripes go by a world axis, so that they run on unbroken over bumps, curves and tiles.
        let along = if tint.normal.x.abs() > tint.normal.z.abs() + 0.01 { Vec3::Z } else { Vec3::X };
        for (corner, above_floor) in tint.corners() {
            positions.push(corner);
            facts.push(Vec4::new(
                swatch as f32,
                f32::from(tint.barred),
                above_floor.min(NO_FLOOR),
                along.dot(corner + key.origin()),
            ));
        }
        indices.extend((first + 2..positions.len() as u32).flat_map(|last| [first, last - 1, last]));
    }
    let mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default());
    (!indices.is_empty()).then(|| {
        mesh.with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
            .with_inserted_attribute(FACTS, facts)
            .with_inserted_indices(Indices::U32(indices))
    })
}

impl TintMaterial {
    fn new(overlays: &Overlays) -> Self {
        let linear = |[red, green, blue]: [u8; 3], alpha: f32| {
            Color::srgb_u8(red, green, blue).to_linear().with_alpha(alpha).to_vec4()
        };
        let colors = std::array::from_fn(|index| match SWATCHES.get(index) {
            Some(swatch) if overlays.shows(swatch.overlay) => {
                // Ledges and anchors are thin, and need more to show.
                let thin = matches!(swatch.class, Class::Ledge | Class::Grapple);
                linear(swatch.color(overlays.colour_blind), (overlays.opacity * if thin { 1.6 } else { 1.0 }).min(1.0))
            }
            Some(_) => Vec4::ZERO,
            None => linear(BARRED, 1.0),
        });
        let striped = Swatch::index_of(Class::WallRun).unwrap_or_default();
        Self { colors, settings: Vec4::new(overlays.fade_height, striped as f32, 0.0, 0.0) }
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
        descriptor.vertex.buffers =
            vec![layout.0.get_layout(&[Mesh::ATTRIBUTE_POSITION.at_shader_location(0), FACTS.at_shader_location(1)])?];
        // At a grazing angle, rounding a corner to the pixel grid moves its depth by more than the shader's nudge.
        if let Some(depth) = &mut descriptor.depth_stencil {
            depth.bias.slope_scale = 0.1;
        }
        Ok(())
    }
}
