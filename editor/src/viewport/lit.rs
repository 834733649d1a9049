//! Lit shading: Bevy's own material, with the metre grid and the toning of the level added.

use bevy::asset::embedded_asset;
use bevy::mesh::MeshVertexBufferLayoutRef;
use bevy::pbr::{
    ExtendedMaterial, MaterialExtension, MaterialExtensionKey, MaterialExtensionPipeline,
};
use bevy::prelude::*;
use bevy::render::render_resource::{
    AsBindGroup, RenderPipelineDescriptor, SpecializedMeshPipelineError,
};
use bevy::shader::ShaderRef;

use super::depth_bias;
use super::looks::Tone;

pub(super) type LitMaterial = ExtendedMaterial<StandardMaterial, LitExtras>;

pub(super) fn plugin(app: &mut App) {
    embedded_asset!(app, "shaders/lit.wgsl");
    app.add_plugins(MaterialPlugin::<LitMaterial>::default());
}

/// What Lit shading adds to Bevy's material.
#[derive(Asset, TypePath, AsBindGroup, Clone)]
#[bind_group_data(LitKey)]
pub(super) struct LitExtras {
    /// Each is 1 for on and 0 for off: the metre grid, the greying and the muting.
    #[uniform(100)]
    strength: Vec4,
    key: LitKey,
}

/// What needs a pipeline of its own.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct LitKey {
    /// Whether it covers other surfaces in the same plane.
    in_front: bool,
}

impl From<&LitExtras> for LitKey {
    fn from(extras: &LitExtras) -> Self {
        extras.key
    }
}

impl LitExtras {
    pub fn new(metre_grid: bool, tone: Tone, in_front: bool) -> Self {
        let grey = tone == Tone::Grey;
        let muted = tone == Tone::Muted;
        Self {
            strength: Vec4::new(metre_grid.into(), grey.into(), muted.into(), 0.0),
            key: LitKey { in_front },
        }
    }
}

impl MaterialExtension for LitExtras {
    fn fragment_shader() -> ShaderRef {
        "embedded://parapet_editor/viewport/shaders/lit.wgsl".into()
    }

    fn specialize(
        _: &MaterialExtensionPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        _: &MeshVertexBufferLayoutRef,
        key: MaterialExtensionKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        if key.bind_group_data.in_front {
            depth_bias::bring_to_front(descriptor, key.mesh_key);
        }
        Ok(())
    }
}
