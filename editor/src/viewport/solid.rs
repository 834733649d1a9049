//! Solid shading: colours and textures under sun and sky, light enough for a software adapter.

use bevy::asset::embedded_asset;
use bevy::mesh::MeshVertexBufferLayoutRef;
use bevy::pbr::{MaterialPipeline, MaterialPipelineKey};
use bevy::prelude::*;
use bevy::render::render_resource::{
    AsBindGroup, Face, RenderPipelineDescriptor, SpecializedMeshPipelineError,
};
use bevy::shader::ShaderRef;
use parapet_runtime::level::{self, Alpha};
use parapet_runtime::plugin::meshes::convert::alpha_mode;

use super::depth_bias;
use super::looks::Tone;
use super::sun::TOWARD_SUN;

const SHADER: &str = "embedded://parapet_editor/viewport/shaders/solid.wgsl";

pub(super) fn plugin(app: &mut App) {
    embedded_asset!(app, "shaders/solid.wgsl");
    app.add_plugins(MaterialPlugin::<SolidMaterial>::default());
}

/// Its uniforms are the fields of `Solid` in the shader.
#[derive(Asset, TypePath, AsBindGroup, Clone)]
#[bind_group_data(Features)]
pub(super) struct SolidMaterial {
    #[uniform(0)]
    color: Vec4,
    #[uniform(0)]
    emissive: Vec3,
    #[uniform(0)]
    alpha_cutoff: f32,
    #[uniform(0)]
    toward_sun: Vec3,
    #[texture(1)]
    #[sampler(2)]
    texture: Option<Handle<Image>>,
    features: Features,
    alpha_mode: AlphaMode,
}

/// Each combination is a shader of its own, since a software adapter pays for both sides of a
/// branch.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Features {
    two_sided: bool,
    texture: bool,
    tone: Tone,
    lamps: bool,
    unlit: bool,
    glows: bool,
    metre_grid: bool,
    alpha_mask: bool,
    blended: bool,
    in_front: bool,
}

impl Features {
    /// The names that the shader tests with `#ifdef`.
    fn defines(self) -> impl Iterator<Item = &'static str> {
        let defines = [
            self.texture.then_some("TEXTURE"),
            (self.tone == Tone::Grey).then_some("GREY"),
            (self.tone == Tone::Muted).then_some("MUTED"),
            self.blended.then_some("BLENDED"),
            self.lamps.then_some("LAMPS"),
            self.unlit.then_some("UNLIT"),
            self.glows.then_some("GLOW"),
            self.two_sided.then_some("TWO_SIDED"),
            (self.blended || self.alpha_mask).then_some("SEE_THROUGH"),
            (self.lamps || self.metre_grid).then_some("PLACED"),
            self.metre_grid.then_some("METRE_GRID"),
            self.alpha_mask.then_some("ALPHA_MASK"),
        ];
        defines.into_iter().flatten()
    }
}

impl From<&SolidMaterial> for Features {
    fn from(material: &SolidMaterial) -> Self {
        material.features
    }
}

impl SolidMaterial {
    /// `lamps` says whether the level has any to light it.
    pub fn new(
        material: &level::Material,
        texture: Option<Handle<Image>>,
        tone: Tone,
        lamps: bool,
    ) -> Self {
        // The emissive texture is not drawn, so a glow that it confines to a few spots would light
        // up the whole surface.
        let emissive = if material.emissive_texture.is_some() {
            Vec3::ZERO
        } else {
            material.emissive.into()
        };
        let alpha_cutoff = match material.alpha {
            Alpha::Mask(cutoff) => Some(cutoff),
            _ => None,
        };
        let features = Features {
            two_sided: material.two_sided,
            texture: texture.is_some(),
            tone,
            lamps: lamps && !material.unlit,
            glows: emissive != Vec3::ZERO && tone == Tone::Own,
            unlit: material.unlit,
            metre_grid: material.metre_grid,
            alpha_mask: alpha_cutoff.is_some(),
            blended: material.alpha == Alpha::Blend,
            in_front: false,
        };
        Self {
            color: material.color.into(),
            emissive,
            alpha_cutoff: alpha_cutoff.unwrap_or_default(),
            toward_sun: TOWARD_SUN,
            texture,
            features,
            alpha_mode: alpha_mode(material.alpha),
        }
    }

    /// Sets whether it covers other surfaces in the same plane.
    pub fn in_front_if(mut self, is_in_front: bool) -> Self {
        self.features.in_front = is_in_front;
        self
    }
}

impl Material for SolidMaterial {
    fn vertex_shader() -> ShaderRef {
        SHADER.into()
    }

    fn fragment_shader() -> ShaderRef {
        SHADER.into()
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
        let features = key.bind_group_data;
        descriptor.primitive.cull_mode = (!features.two_sided).then_some(Face::Back);
        if features.in_front {
            depth_bias::bring_to_front(descriptor, key.mesh_key);
        }
        let defines = || features.defines().map(Into::into);
        descriptor.vertex.shader_defs.extend(defines());
        if let Some(fragment) = &mut descriptor.fragment {
            fragment.shader_defs.extend(defines());
        }
        Ok(())
    }
}
