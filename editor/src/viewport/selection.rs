//! Marks the pixels of what is selected, through walls too, for [`ink`](super::ink) to outline.

use bevy::asset::embedded_asset;
use bevy::mesh::MeshVertexBufferLayoutRef;
use bevy::pbr::{MaterialPipeline, MaterialPipelineKey};
use bevy::prelude::*;
use bevy::render::render_resource::{
    AsBindGroup, ColorWrites, CompareFunction, RenderPipelineDescriptor,
    SpecializedMeshPipelineError,
};
use bevy::shader::ShaderRef;

use super::looks::LevelPart;
use super::picture::Viewport;
use crate::document::{Document, Selection};

/// Sorts the mark after everything else that is blended, which would raise its alpha again.
const DRAWN_LAST: f32 = 1e9;

#[derive(Asset, TypePath, AsBindGroup, Clone)]
pub(super) struct SelectionMaterial {}

/// A second drawing of a selected part, as a child of that.
#[derive(Component)]
pub(super) struct SelectionMark;

/// What is in the picture.
#[derive(Default)]
pub(super) struct Drawn {
    selection: Selection,
    material: Option<Handle<SelectionMaterial>>,
}

pub(super) fn plugin(app: &mut App) {
    embedded_asset!(app, "shaders/selection.wgsl");
    app.add_plugins(MaterialPlugin::<SelectionMaterial>::default());
}

pub(super) fn sync(
    mut commands: Commands,
    document: Res<Document>,
    viewport: Res<Viewport>,
    parts: Query<(Entity, Ref<LevelPart>, &Mesh3d)>,
    marks: Query<Entity, With<SelectionMark>>,
    mut materials: ResMut<Assets<SelectionMaterial>>,
    mut drawn: Local<Drawn>,
) {
    let nothing = Selection::new();
    let wanted = if viewport.playing {
        &nothing
    } else {
        document.selection()
    };
    let is_new_selection = drawn.selection != *wanted;
    if is_new_selection {
        drawn.selection.clone_from(wanted);
        for mark in &marks {
            commands.entity(mark).despawn();
        }
    }
    if wanted.is_empty() {
        return;
    }
    let material = drawn
        .material
        .get_or_insert_with(|| materials.add(SelectionMaterial {}));
    for (entity, part, mesh) in &parts {
        if (is_new_selection || part.is_added()) && is_marked(&document, &part) {
            let material = MeshMaterial3d(material.clone());
            commands.spawn((SelectionMark, ChildOf(entity), mesh.clone(), material));
        }
    }
}

/// A copy of a prefab has no mesh of its own, so its members are marked.
fn is_marked(document: &Document, part: &LevelPart) -> bool {
    let level = document.level();
    let holder = document.scope().holder(level, part.node.object);
    let is_held = holder.is_some_and(|id| document.selection().contains(&id.into()));
    is_held || document.is_selected(part.node)
}

impl Material for SelectionMaterial {
    fn fragment_shader() -> ShaderRef {
        "embedded://parapet_editor/viewport/shaders/selection.wgsl".into()
    }

    fn alpha_mode(&self) -> AlphaMode {
        AlphaMode::Blend
    }

    fn depth_bias(&self) -> f32 {
        DRAWN_LAST
    }

    fn enable_shadows() -> bool {
        false
    }

    fn specialize(
        _: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        _: &MeshVertexBufferLayoutRef,
        _: MaterialPipelineKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        if let Some(depth) = &mut descriptor.depth_stencil {
            depth.depth_compare = Some(CompareFunction::Always);
        }
        let fragment = descriptor.fragment.iter_mut();
        for target in fragment.flat_map(|it| &mut it.targets).flatten() {
            target.blend = None;
            target.write_mask = ColorWrites::ALPHA;
        }
        Ok(())
    }
}
