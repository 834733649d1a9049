//! Solid shading: colours and textures under sun and sky, light enough for a software adapter.

use bevy::asset::embedded_asset;
use bevy::mesh::MeshVertexBufferLayoutRef;
use bevy::pbr::{MaterialPipeline, MaterialPipelineKey};
use bevy::prelude::*;
use bevy::render::render_resource::{
    AsBindGroup, Face, RenderPipelineDescriptor, SpecializedMeshPipelineError,
};
use bevy::shader::{ShaderRef, load_shader_library};
use parapet_runtime::level::{self, Alpha};

pub(super) fn plugin(app: &mut App) {
    load_shader_library!(app, "shaders/common.wgsl");
    embedded_asset!(app, "shaders/solid.wgsl");

    app.add_plugins(MaterialPlugin::<SolidMaterial>::default());
}

#[derive(Asset, TypePath, AsBindGroup, Clone)]
#[bind_group_data(Features)]
pub(super) struct SolidMaterial {
    #[uniform(0)]
    color: Vec4,
    /// The glow, and in `w` the alpha below which there is a hole.
    #[uniform(0)]
    emissive: Vec4,
    #[uniform(0)]
    sun: Vec4,
    #[texture(1)]
    #[sampler(2)]
    texture: Option<Handle<Image>>,
    features: Features,
    alpha_mode: AlphaMode,
}

/// Each combination is a shader of its own, since a software adapter pays for both sides of a branch.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Features {
    two_sided: bool,
    defines: [Option<&'static str>; 6],
}

impl From<&SolidMaterial> for Features {
    fn from(material: &SolidMaterial) -> Self {
        material.features
    }
}

impl SolidMaterial {
    pub fn new(
        material: &level::Material,
        texture: Option<Handle<Image>>,
        alpha_mode: AlphaMode,
        grey: bool,
        lamps: bool,
    ) -> Self {
        let defines = [
            texture.is_some().then_some("TEXTURE"),
            grey.then_some("GREY"),
            lamps.then_some("LAMPS"),
            material.unlit.then_some("UNLIT"),
            material.metre_grid.then_some("METRE_GRID"),
            matches!(material.alpha, Alpha::Mask(_)).then_some("HOLES"),
        ];
        // A glow that a texture confines to a few spots would light up the whole surface here.
        let glow = if material.emissive_texture.is_some() {
            Vec3::ZERO
        } else {
            material.emissive.into()
        };
        Self {
            color: material.color.into(),
            emissive: glow.extend(if let Alpha::Mask(cutoff) = material.alpha {
                cutoff
            } else {
                0.0
            }),
            sun: super::SUN.extend(0.0),
            texture,
            features: Features {
                two_sided: material.two_sided,
                defines,
            },
            alpha_mode,
        }
    }
}

impl Material for SolidMaterial {
    fn fragment_shader() -> ShaderRef {
        "embedded://parapet_editor/viewport/shaders/solid.wgsl".into()
    }

    fn alpha_mode(&self) -> AlphaMode {
        self.alpha_mode
    }

    fn enable_prepass() -> bool {
        false
    }

    fn enable_shadows() -> bool {
        false
    }

    fn specialize(
        _: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        _: &MeshVertexBufferLayoutRef,
        key: MaterialPipelineKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        let Features { two_sided, defines } = key.bind_group_data;
        descriptor.primitive.cull_mode = (!two_sided).then_some(Face::Back);
        if let Some(fragment) = &mut descriptor.fragment {
            fragment
                .shader_defs
                .extend(defines.into_iter().flatten().map(Into::into));
        }
        Ok(())
    }
}
