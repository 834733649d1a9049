//! A window that is all egui, with the viewport's picture as one of its images.

use bevy::camera::visibility::RenderLayers;
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, Ui};
use bevy_egui::{
    EguiGlobalSettings, EguiPlugin, EguiTextureHandle, EguiUserTextures, PrimaryEguiContext,
};
use parapet_runtime::plugin::ParapetSystems;

use crate::viewport::{Viewport, ViewportSystems};

pub(crate) fn plugin(app: &mut App) {
    // So that the picture shows this frame's edits, under this frame's gizmo.
    let panels = bevy_egui::EguiPostUpdateSet::EndPass
        .after(ParapetSystems::Present)
        .before(ViewportSystems);
    app.add_plugins(EguiPlugin::default())
        .add_systems(PreStartup, spawn)
        .configure_sets(PostUpdate, panels);
}

fn spawn(
    mut commands: Commands,
    mut settings: ResMut<EguiGlobalSettings>,
    mut textures: ResMut<EguiUserTextures>,
    viewport: Res<Viewport>,
) {
    settings.auto_create_primary_context = false;
    textures.add_image(EguiTextureHandle::Strong(viewport.image.clone()));
    commands.spawn((
        Name::new("Panels"),
        PrimaryEguiContext,
        Camera2d,
        Msaa::Off,
        Tonemapping::None,
        RenderLayers::none(),
    ));
}

/// A place to lay things out that fills the window.
pub(crate) fn whole(context: &egui::Context) -> Ui {
    let builder = egui::UiBuilder::new()
        .layer_id(egui::LayerId::background())
        .max_rect(context.viewport_rect());
    Ui::new(context.clone(), "shell".into(), builder)
}

/// Fills what room is left with the picture. Gives a painter for it, and where it is.
pub(crate) fn picture(
    ui: &Ui,
    viewport: &mut Viewport,
    textures: &EguiUserTextures,
) -> (egui::Painter, Rect) {
    let rect = egui::emath::GuiRounding::round_to_pixels(
        ui.available_rect_before_wrap(),
        ui.pixels_per_point(),
    );
    let (pixels, painter) = (
        (rect.size() * ui.pixels_per_point()).round(),
        ui.painter_at(rect),
    );
    viewport.size = UVec2::new(pixels.x as u32, pixels.y as u32);
    if let Some(picture) = textures.image_id(&viewport.image) {
        painter.image(
            picture,
            rect,
            egui::Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(1.0, 1.0)),
            Color32::WHITE,
        );
    }
    (
        painter,
        Rect::new(rect.min.x, rect.min.y, rect.max.x, rect.max.y),
    )
}
