//! The one camera that both the editor's view and play's use.

use bevy::camera::RenderTarget;
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::prelude::*;

use super::orbit::{FLAT_REACH, Orbit};
use super::picture::Viewport;
use crate::settings::{Settings, Shading};

#[derive(Component)]
pub(crate) struct ViewportCamera;

pub(super) fn spawn(mut commands: Commands, viewport: Res<Viewport>) {
    commands.spawn((
        Name::new("Viewport camera"),
        ViewportCamera,
        Camera3d::default(),
        // Before the camera of the panels, which show its picture.
        Camera {
            order: -1,
            ..default()
        },
        RenderTarget::Image(viewport.image.clone().into()),
        // Tints must have the colours of their legend.
        Tonemapping::None,
        DebandDither::Disabled,
    ));
}

/// Applies the antialiasing and, outside play, the editor's own point of view.
pub(super) fn sync(
    viewport: Res<Viewport>,
    settings: Res<Settings>,
    orbit: Res<Orbit>,
    camera: Single<(&mut Transform, &mut Projection, &mut Msaa), With<ViewportCamera>>,
    mut was_playing: Local<bool>,
) {
    let (mut transform, mut projection, mut msaa) = camera.into_inner();
    let is_smooth = viewport.smooth || viewport.shading(&settings) == Shading::Lit;
    msaa.set_if_neq(if is_smooth { Msaa::Sample4 } else { Msaa::Off });

    let rect = Rect::from_corners(Vec2::ZERO, viewport.texture_size().as_vec2());
    let flat_depth = 2.0 * FLAT_REACH;
    if !viewport.playing {
        let camera = orbit.camera(rect);
        *projection = camera.projection(flat_depth);
        transform.set_if_neq(camera.eye);
    } else if !*was_playing {
        // Play sets its own place and field of view, but needs a perspective with no section cut.
        *projection = Orbit::default().camera(rect).projection(flat_depth);
    }
    *was_playing = viewport.playing;
}
