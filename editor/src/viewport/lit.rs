//! Lit shading: Bevy's own material, with the metre grid and the grey level added.

use bevy::asset::embedded_asset;
use bevy::pbr::{ExtendedMaterial, MaterialExtension};
use bevy::prelude::*;
use bevy::render::render_resource::AsBindGroup;
use bevy::shader::ShaderRef;

pub(super) type LitMaterial = ExtendedMaterial<StandardMaterial, LitExtras>;

pub(super) fn plugin(app: &mut App) {
    embedded_asset!(app, "shaders/lit.wgsl");
    app.add_plugins(MaterialPlugin::<LitMaterial>::default());
}

/// What Lit shading adds to Bevy's material.
#[derive(Asset, TypePath, AsBindGroup, Clone)]
pub(super) struct LitExtras {
    /// Each is 1 for on and 0 for off: in `x` the metre grid, and in `y` the greying.
    #[uniform(100)]
    strength: Vec4,
}

impl LitExtras {
    pub fn new(metre_grid: bool, grey: bool) -> Self {
        Self {
            strength: Vec4::new(metre_grid.into(), grey.into(), 0.0, 0.0),
        }
    }
}

impl MaterialExtension for LitExtras {
    fn fragment_shader() -> ShaderRef {
        "embedded://parapet_editor/viewport/shaders/lit.wgsl".into()
    }
}
