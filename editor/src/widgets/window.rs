//! A window that is all egui, with the viewport's picture as one of its images.

use bevy::camera::visibility::RenderLayers;
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use bevy_egui::egui::emath::GuiRounding;
use bevy_egui::egui::{self, Color32, Ui};
use bevy_egui::{
    EguiGlobalSettings, EguiPlugin, EguiPostUpdateSet, EguiTextureHandle, EguiUserTextures,
    PrimaryEguiContext,
};
use parapet_runtime::plugin::ParapetSystems;

use crate::viewport::{Plan, Viewport, ViewportSystems};

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins(EguiPlugin::default());
    app.add_systems(PreStartup, spawn_camera);
    // The panels run before the picture is updated, so that it shows this frame's edits under this
    // frame's gizmo.
    let panels = EguiPostUpdateSet::EndPass
        .after(ParapetSystems::Present)
        .before(ViewportSystems);
    app.configure_sets(PostUpdate, panels);
}

/// The window's own camera, which draws nothing but egui.
fn spawn_camera(
    mut commands: Commands,
    mut settings: ResMut<EguiGlobalSettings>,
    mut textures: ResMut<EguiUserTextures>,
    viewport: Res<Viewport>,
    plan: Res<Plan>,
) {
    // Otherwise egui would take the first camera, which may be the viewport's.
    settings.auto_create_primary_context = false;
    textures.add_image(EguiTextureHandle::Strong(viewport.image.clone()));
    textures.add_image(EguiTextureHandle::Strong(plan.image.clone()));
    commands.spawn((
        Name::new("Panels"),
        PrimaryEguiContext,
        Camera2d,
        Msaa::Off,
        Tonemapping::None,
        RenderLayers::none(),
    ));
}

/// A `Ui` that fills the window.
pub(crate) fn root_ui(context: &egui::Context) -> Ui {
    let builder = egui::UiBuilder::new()
        .layer_id(egui::LayerId::background())
        .max_rect(context.viewport_rect());
    Ui::new(context.clone(), "shell".into(), builder)
}

/// Fills what room is left with the picture. Returns a painter for it, and where it is.
pub(crate) fn picture(
    ui: &Ui,
    viewport: &mut Viewport,
    textures: &EguiUserTextures,
) -> (egui::Painter, Rect) {
    let rect = ui.available_rect_before_wrap();
    let (painter, area) = image(ui, rect, &viewport.image, textures);
    viewport.size = size_in_pixels(ui, area);
    (painter, area)
}

/// Fills a rectangle with a camera's image. Returns a painter for it, and just where it is.
pub(crate) fn image(
    ui: &Ui,
    rect: egui::Rect,
    image: &Handle<Image>,
    textures: &EguiUserTextures,
) -> (egui::Painter, Rect) {
    // Whole pixels, so that the picture is not resampled.
    let rect = rect.round_to_pixels(ui.pixels_per_point());
    let painter = ui.painter_at(rect);
    if let Some(picture) = textures.image_id(image) {
        let whole_image = egui::Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(1.0, 1.0));
        painter.image(picture, rect, whole_image, Color32::WHITE);
    }
    let area = Rect::new(rect.min.x, rect.min.y, rect.max.x, rect.max.y);
    (painter, area)
}

pub(crate) fn size_in_pixels(ui: &Ui, area: Rect) -> UVec2 {
    (area.size() * ui.pixels_per_point()).round().as_uvec2()
}
