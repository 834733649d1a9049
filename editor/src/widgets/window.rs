//! A window that is all egui, with the viewport's picture showing through it.

use bevy::prelude::*;
use bevy_egui::egui::emath::GuiRounding;
use bevy_egui::egui::{self, Ui};
use bevy_egui::{EguiGlobalSettings, EguiPlugin, EguiPostUpdateSet, PrimaryEguiContext};
use parapet_runtime::plugin::ParapetSystems;

use super::theme;
use crate::viewport::{Viewport, ViewportSystems, screen_camera};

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

/// The panels' background is the camera's clear colour, which costs a software adapter far less
/// than painting it.
fn spawn_camera(mut commands: Commands, mut settings: ResMut<EguiGlobalSettings>) {
    // Otherwise egui would take the first camera, which may be the viewport's.
    settings.auto_create_primary_context = false;
    let [red, green, blue, _] = theme::PANEL.to_array();
    let camera = Camera {
        clear_color: Color::srgb_u8(red, green, blue).into(),
        ..default()
    };
    commands.spawn((screen_camera(), camera, PrimaryEguiContext));
}

/// A `Ui` that fills the window.
pub(crate) fn root_ui(context: &egui::Context) -> Ui {
    let builder = egui::UiBuilder::new()
        .layer_id(egui::LayerId::background())
        .max_rect(context.viewport_rect());
    Ui::new(context.clone(), "shell".into(), builder)
}

/// Where a pane's picture is. Whatever egui paints there is over it.
pub(crate) struct PictureArea {
    pub painter: egui::Painter,
    /// In points.
    pub area: Rect,
    pub pixels: URect,
}

impl PictureArea {
    pub fn new(ui: &Ui, rect: egui::Rect) -> Self {
        let scale = ui.pixels_per_point();
        let rect = rect.round_to_pixels(scale);
        let area = Rect::new(rect.min.x, rect.min.y, rect.max.x, rect.max.y);
        let in_pixels = |point: Vec2| (point * scale).round().as_uvec2();
        Self {
            painter: ui.painter_at(rect),
            area,
            pixels: URect::from_corners(in_pixels(area.min), in_pixels(area.max)),
        }
    }

    /// The same for the main pane, which is told to go there.
    pub fn of_viewport(ui: &Ui, rect: egui::Rect, viewport: &mut Viewport) -> Self {
        let picture = Self::new(ui, rect);
        viewport.corner = Some(picture.pixels.min);
        viewport.size = picture.pixels.size();
        viewport.line_width = ui.pixels_per_point().round().max(1.0) as u32;
        picture
    }
}

/// Fills what room is left with the picture. Returns a painter for it, and where it is.
pub(crate) fn picture(ui: &Ui, viewport: &mut Viewport) -> (egui::Painter, Rect) {
    let picture = PictureArea::of_viewport(ui, ui.available_rect_before_wrap(), viewport);
    (picture.painter, picture.area)
}
