//! The last pass: it puts each pane's picture in its place in the window, and inks its edges and
//! the outline of the selection on the way.
//!
//! Edges come from the depth buffer, so they cost the same on any art. The pass takes the place of
//! two others, Bevy's copy into the camera's image and egui's drawing of that, each of which costs
//! a software adapter a tenth of its frame.

use bevy::asset::{embedded_asset, load_embedded_asset};
use bevy::core_pipeline::{Core2d, Core2dSystems, FullscreenShader};
use bevy::prelude::*;
use bevy::render::extract_component::{ExtractComponent, ExtractComponentPlugin};
use bevy::render::render_resource::binding_types::{
    texture_2d, texture_depth_2d, texture_depth_2d_multisampled, uniform_buffer,
};
use bevy::render::render_resource::{
    BindGroupEntries, BindGroupLayoutDescriptor, BindGroupLayoutEntries, CachedRenderPipelineId,
    FragmentState, PipelineCache, RenderPassDescriptor, RenderPipelineDescriptor, ShaderStages,
    SpecializedRenderPipeline, SpecializedRenderPipelines, TextureFormat, TextureSampleType,
};
use bevy::render::renderer::{RenderContext, ViewQuery};
use bevy::render::view::{
    ExtractedView, ViewDepthTexture, ViewTarget, ViewUniform, ViewUniformOffset, ViewUniforms,
};
use bevy::render::{Render, RenderApp, RenderStartup, RenderSystems};
use bevy::shader::ShaderDefVal;

use crate::colors::SELECTED;

/// How a camera's picture is put into the window.
#[derive(Component, ExtractComponent, Clone, Copy, Default, PartialEq)]
pub(super) struct Ink {
    /// Its top left corner, in pixels.
    pub corner: UVec2,
    /// The width of an edge line, in pixels.
    pub line_width: u32,
    /// Whether anything marks itself as selected, by an alpha of 0.
    pub has_selection: bool,
}

#[derive(Resource)]
struct InkPipeline {
    shader: Handle<Shader>,
    fullscreen: FullscreenShader,
}

/// Each is a shader of its own, since a software adapter pays for both sides of a branch.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct InkKey {
    window_format: TextureFormat,
    samples: u32,
    line_width: u32,
    has_selection: bool,
    is_orthographic: bool,
}

#[derive(Component)]
struct InkPipelineId(CachedRenderPipelineId);

pub(super) fn plugin(app: &mut App) {
    embedded_asset!(app, "shaders/ink.wgsl");
    app.add_plugins(ExtractComponentPlugin::<Ink>::default());
    let Some(render_app) = app.get_sub_app_mut(RenderApp) else {
        return;
    };
    let under_the_panels = draw
        .after(Core2dSystems::MainPass)
        .before(bevy_egui::render::egui_pass)
        .before(Core2dSystems::PostProcess);
    render_app
        .init_resource::<SpecializedRenderPipelines<InkPipeline>>()
        .add_systems(RenderStartup, load_shader)
        .add_systems(Render, choose_pipelines.in_set(RenderSystems::Prepare))
        .add_systems(Core2d, under_the_panels);
}

fn load_shader(mut commands: Commands, assets: Res<AssetServer>, screen: Res<FullscreenShader>) {
    commands.insert_resource(InkPipeline {
        shader: load_embedded_asset!(assets.as_ref(), "shaders/ink.wgsl"),
        fullscreen: screen.clone(),
    });
}

fn layout(samples: u32) -> BindGroupLayoutDescriptor {
    let depth = if samples > 1 {
        texture_depth_2d_multisampled()
    } else {
        texture_depth_2d()
    };
    let entries = (
        uniform_buffer::<ViewUniform>(true),
        texture_2d(TextureSampleType::Float { filterable: false }),
        depth,
    );
    let entries = BindGroupLayoutEntries::sequential(ShaderStages::FRAGMENT, entries);
    BindGroupLayoutDescriptor::new("ink", &entries)
}

impl SpecializedRenderPipeline for InkPipeline {
    type Key = InkKey;

    fn specialize(&self, key: InkKey) -> RenderPipelineDescriptor {
        let selected = u32::from_le_bytes(SELECTED.to_array());
        let mut shader_defs = vec![
            ShaderDefVal::UInt("SAMPLES".into(), key.samples),
            ShaderDefVal::UInt("LINE_WIDTH".into(), key.line_width),
            ShaderDefVal::UInt("SELECTED_SRGBA".into(), selected),
        ];
        shader_defs.extend(key.has_selection.then(|| "SELECTION".into()));
        shader_defs.extend(key.is_orthographic.then(|| "ORTHOGRAPHIC".into()));
        RenderPipelineDescriptor {
            label: Some("ink".into()),
            layout: vec![layout(key.samples)],
            vertex: self.fullscreen.to_vertex_state(),
            fragment: Some(FragmentState {
                shader: self.shader.clone(),
                shader_defs,
                targets: vec![Some(key.window_format.into())],
                ..default()
            }),
            ..default()
        }
    }
}

fn choose_pipelines(
    mut commands: Commands,
    cache: Res<PipelineCache>,
    pipeline: Res<InkPipeline>,
    mut pipelines: ResMut<SpecializedRenderPipelines<InkPipeline>>,
    window: Single<&ExtractedView, With<Camera2d>>,
    panes: Query<(Entity, &Ink, &ExtractedView, &Msaa)>,
) {
    for (entity, ink, view, msaa) in &panes {
        let key = InkKey {
            window_format: window.target_format,
            samples: msaa.samples(),
            line_width: ink.line_width,
            has_selection: ink.has_selection,
            is_orthographic: view.clip_from_view.w_axis.w == 1.0,
        };
        let id = pipelines.specialize(&cache, &pipeline, key);
        commands.entity(entity).insert(InkPipelineId(id));
    }
}

fn draw(
    window: ViewQuery<&ViewTarget>,
    panes: Query<
        (
            &Ink,
            &InkPipelineId,
            &ViewTarget,
            &ViewDepthTexture,
            &ViewUniformOffset,
        ),
        With<ExtractedView>,
    >,
    cache: Res<PipelineCache>,
    uniforms: Res<ViewUniforms>,
    mut context: RenderContext,
) {
    let window = window.into_inner();
    for (ink, id, picture, depth, offset) in &panes {
        let Some(pipeline) = cache.get_render_pipeline(id.0) else {
            continue;
        };
        let Some(view) = uniforms.uniforms.binding() else {
            continue;
        };
        let layout = cache.get_bind_group_layout(&layout(depth.texture.sample_count()));
        let entries =
            BindGroupEntries::sequential((view, picture.main_texture_view(), depth.view()));
        let bindings = context
            .render_device()
            .create_bind_group("ink", &layout, &entries);

        let mut pass = context.begin_tracked_render_pass(RenderPassDescriptor {
            label: Some("ink"),
            color_attachments: &[Some(window.get_unsampled_color_attachment())],
            ..default()
        });
        let corner = ink.corner.as_vec2();
        let width = depth.texture.width() as f32;
        let height = depth.texture.height() as f32;
        pass.set_viewport(corner.x, corner.y, width, height, 0.0, 1.0);
        pass.set_render_pipeline(pipeline);
        pass.set_bind_group(0, &bindings, &[offset.offset]);
        pass.draw(0..3, 0..1);
    }
}
