//! The one camera that both the editor's view and play's use.

use bevy::camera::visibility::RenderLayers;
use bevy::camera::{CameraOutputMode, RenderTarget};
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::prelude::*;
use bevy::render::render_resource::TextureUsages;

use super::ink::Ink;
use super::orbit::Orbit;
use super::picture::Viewport;
use super::selection::SelectionMark;
use crate::settings::{Settings, Shading};

#[derive(Component)]
pub(crate) struct ViewportCamera;

pub(super) fn spawn(mut commands: Commands, viewport: Res<Viewport>) {
    let camera = drawing_into(&viewport.image, -1);
    commands.spawn((Name::new("Viewport camera"), ViewportCamera, camera));
}

/// A camera for the level. Its `order` must be below 0, since its picture is inked onto the
/// screen afterwards. The image only gives it a size and textures of its own.
pub(super) fn drawing_into(image: &Handle<Image>, order: isize) -> impl Bundle {
    let depth_usages = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
    (
        Camera3d {
            depth_texture_usages: depth_usages.into(),
            ..default()
        },
        Camera {
            order,
            output_mode: CameraOutputMode::Skip,
            // The sky covers every pixel, and Bevy skips a camera that would only clear.
            clear_color: ClearColorConfig::None,
            ..default()
        },
        Ink::default(),
        RenderTarget::Image(image.clone().into()),
        // Tints must have the colours of their legend.
        Tonemapping::None,
        DebandDither::Disabled,
    )
}

/// The camera of the screen itself. It draws nothing of the level: the panes are inked onto it.
pub(crate) fn screen_camera() -> impl Bundle {
    (
        Name::new("Screen"),
        Camera2d,
        Msaa::Off,
        Tonemapping::None,
        RenderLayers::none(),
    )
}

pub(super) fn antialiasing(viewport: &Viewport, settings: &Settings) -> Msaa {
    let is_smooth = viewport.smooth || viewport.shading(settings) == Shading::Lit;
    if is_smooth { Msaa::Sample4 } else { Msaa::Off }
}

/// Applies the antialiasing and, outside play, the editor's own point of view.
pub(super) fn sync(
    viewport: Res<Viewport>,
    settings: Res<Settings>,
    orbit: Res<Orbit>,
    camera: Single<(&mut Transform, &mut Projection, &mut Msaa), With<ViewportCamera>>,
    output: Single<(&mut Camera, &mut Ink), With<ViewportCamera>>,
    marks: Query<(), With<SelectionMark>>,
    mut was_playing: Local<bool>,
) {
    let (mut transform, mut projection, mut msaa) = camera.into_inner();
    msaa.set_if_neq(antialiasing(&viewport, &settings));
    let (mut output, mut ink) = output.into_inner();
    output.is_active = viewport.corner.is_some();
    *ink = viewport.ink(viewport.corner.unwrap_or_default(), !marks.is_empty());

    let rect = Rect::from_corners(Vec2::ZERO, viewport.texture_size().as_vec2());
    if !viewport.playing {
        let camera = orbit.camera(rect);
        *projection = camera.projection();
        transform.set_if_neq(camera.eye);
    } else if !*was_playing {
        // Play sets its own place and field of view, but needs a perspective with no section cut.
        *projection = Orbit::default().camera(rect).projection();
    }
    *was_playing = viewport.playing;
}
