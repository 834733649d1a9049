//! The tints: one mesh for each tile of the survey, all with one translucent material.

use std::collections::BTreeMap;

use bevy::asset::{RenderAssetUsages, embedded_asset};
use bevy::mesh::{MeshVertexAttribute, MeshVertexBufferLayoutRef, PrimitiveTopology, VertexFormat};
use bevy::pbr::{MaterialPipeline, MaterialPipelineKey};
use bevy::prelude::*;
use bevy::render::render_resource::{
    AsBindGroup, RenderPipelineDescriptor, SpecializedMeshPipelineError,
};
use bevy::shader::{ShaderDefVal, ShaderRef};
use parapet_survey::{Class, Pattern, TileKey, TintMesh};

use super::cutaway::{Decal, spawn_decal};
use super::decal::{self, LIFT};
use super::picture::Viewport;
use crate::background::Tints;
use crate::colors::BARRED;
use crate::document::Document;
use crate::settings::{Overlays, Settings};

const SHADER: &str = "embedded://parapet_editor/viewport/shaders/tint.wgsl";
/// [`TintMesh::facts`] and [`TintMesh::flares`].
const FACTS: MeshVertexAttribute = decal::attribute("Facts", 1, VertexFormat::Float32x4);
const FLARE: MeshVertexAttribute = decal::attribute("Flare", 2, VertexFormat::Float32x2);
/// [`TintMesh::margins`].
const MARGINS: MeshVertexAttribute = decal::attribute("Margins", 4, VertexFormat::Float32x4);
/// The width of the outline of a patch, in points.
const OUTLINE_WIDTH: f32 = 1.5;
/// The share of their opacity that the tints keep while paint is being laid on.
const OVER_PAINT: f32 = 0.2;

/// Its fields are those of `Tints` in the shader.
#[derive(Asset, TypePath, AsBindGroup, Clone, PartialEq)]
pub(super) struct TintMaterial {
    #[uniform(0)]
    colors: [Vec4; Class::COUNT],
    #[uniform(0)]
    styles: [Vec4; Class::COUNT],
    #[uniform(0)]
    hatching: Vec4,
    #[uniform(0)]
    fade_height: f32,
    #[uniform(0)]
    outline_width: f32,
}

/// What is in the picture.
#[derive(Default)]
pub(super) struct Drawn {
    material: Option<Handle<TintMaterial>>,
    /// Which of the document's levels the tiles are of.
    generation: u64,
    tiles: BTreeMap<TileKey, Vec<Entity>>,
}

pub(super) fn plugin(app: &mut App) {
    embedded_asset!(app, "shaders/tint.wgsl");
    app.add_plugins(MaterialPlugin::<TintMaterial>::default());
}

pub(super) fn sync(
    mut commands: Commands,
    mut tints: ResMut<Tints>,
    settings: Res<Settings>,
    document: Res<Document>,
    viewport: Res<Viewport>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<TintMaterial>>,
    mut drawn: Local<Drawn>,
) {
    let wanted = TintMaterial::new(&viewport.overlays(&settings), &viewport);
    let material = drawn.update_material(wanted, &mut materials);
    if drawn.generation != document.generation() {
        drawn.generation = document.generation();
        for entity in std::mem::take(&mut drawn.tiles).into_values().flatten() {
            commands.entity(entity).despawn();
        }
    }

    // A tile may have been surveyed more than once since the last frame. The map keeps the newest.
    let newest = BTreeMap::from_iter(std::mem::take(&mut tints.meshes));
    for (key, tile) in newest {
        for old in drawn.tiles.remove(&key).unwrap_or_default() {
            commands.entity(old).despawn();
        }
        let bundle = (
            Name::new("Tints"),
            MeshMaterial3d(material.clone()),
            Transform::from_translation(key.origin()),
        );
        let entities = spawn_decal(&mut commands, &mut meshes, decal_of(tile), bundle);
        if !entities.is_empty() {
            drawn.tiles.insert(key, entities);
        }
    }
}

fn decal_of(tile: TintMesh) -> Decal {
    let usage = RenderAssetUsages::default();
    let vertices = Mesh::new(PrimitiveTopology::TriangleList, usage)
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, tile.positions)
        .with_inserted_attribute(FACTS, tile.facts)
        .with_inserted_attribute(FLARE, tile.flares)
        .with_inserted_attribute(LIFT, tile.lifts)
        .with_inserted_attribute(MARGINS, tile.margins);
    Decal {
        vertices,
        indices: tile.indices,
        exterior_indices: tile.exterior_indices,
    }
}

impl Drawn {
    /// Returns the tints' material, having made it or brought it into line with the settings.
    fn update_material(
        &mut self,
        wanted: TintMaterial,
        materials: &mut Assets<TintMaterial>,
    ) -> Handle<TintMaterial> {
        let handle = self
            .material
            .get_or_insert_with(|| materials.add(wanted.clone()));
        if let Some(mut material) = materials.get_mut(&*handle)
            && *material != wanted
        {
            *material = wanted;
        }
        handle.clone()
    }
}

impl TintMaterial {
    fn new(overlays: &Overlays, viewport: &Viewport) -> Self {
        let share = if viewport.is_painting {
            OVER_PAINT
        } else {
            1.0
        };
        let dimming = Vec3::ONE.extend(share);
        Self {
            colors: Class::ALL.map(|class| tint_color(class, overlays) * dimming),
            styles: Class::ALL.map(tint_style),
            hatching: linear(BARRED, 1.0),
            fade_height: overlays.fade_height,
            outline_width: OUTLINE_WIDTH * viewport.line_width as f32,
        }
    }
}

/// A hidden tint has no alpha.
fn tint_color(class: Class, overlays: &Overlays) -> Vec4 {
    if !overlays.shows(class.overlay()) || overlays.replaces_tints() {
        return Vec4::ZERO;
    }
    let look = class.spec().look;
    let alpha = (overlays.opacity * look.opacity_scale).min(1.0);
    linear(look.color(overlays.colour_blind), alpha)
}

/// The entries of a uniform array take four floats each, of which two are used.
fn tint_style(class: Class) -> Vec4 {
    let look = class.spec().look;
    let is_striped = look.pattern == Pattern::Stripes;
    Vec4::new(f32::from(is_striped), look.plan_width, 0.0, 0.0)
}

/// An sRGB colour as the shader takes it.
fn linear([red, green, blue]: [u8; 3], alpha: f32) -> Vec4 {
    let color = Color::srgb_u8(red, green, blue).to_linear();
    color.with_alpha(alpha).to_vec4()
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
        let class_count = ShaderDefVal::UInt("CLASS_COUNT".into(), Class::COUNT as u32);
        descriptor.vertex.shader_defs.push(class_count.clone());
        if let Some(fragment) = &mut descriptor.fragment {
            fragment.shader_defs.push(class_count);
        }
        let attributes = [Mesh::ATTRIBUTE_POSITION, FACTS, FLARE, LIFT, MARGINS];
        decal::specialize(descriptor, layout, &attributes)
    }
}
