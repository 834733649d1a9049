//! Drawing the viewport once, with no window.

use std::sync::mpsc::channel;

use bevy::app::PluginsState;
use bevy::camera::RenderTarget;
use bevy::gilrs::GilrsPlugin;
use bevy::prelude::*;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;
use image::RgbImage;

use crate::graphics;
use crate::settings::Shading;
use crate::viewport::{self, Viewport, ViewportPlugin};

/// Frames that pass before the picture is taken, for shaders and meshes to reach the adapter.
const WARM_UP_FRAMES: u32 = 6;
/// Frames after which a picture that has not come back from the adapter is given up on.
const MAX_READBACK_FRAMES: u32 = 200;

/// An app with a viewport and no window. The caller adds the resources that the viewport draws.
pub(super) fn headless_app(default_shading: Shading) -> App {
    let no_window = WindowPlugin {
        primary_window: None,
        exit_condition: ExitCondition::DontExit,
        ..default()
    };
    let plugins = graphics::bevy_plugins(no_window)
        .disable::<WinitPlugin>()
        .disable::<PipelinedRenderingPlugin>()
        .disable::<GilrsPlugin>();
    let mut app = App::new();
    app.add_plugins((plugins, ViewportPlugin { default_shading }));
    app
}

/// Runs such an app until it has drawn a picture of `size` pixels.
pub(super) fn take(app: &mut App, size: UVec2) -> Option<RgbImage> {
    let mut viewport = app.world_mut().resource_mut::<Viewport>();
    viewport.size = size;
    viewport.smooth = true;
    let target = app.world_mut().add_asset(viewport::blank_image(size));
    let screen = (
        viewport::screen_camera(),
        RenderTarget::Image(target.clone().into()),
    );
    app.world_mut().spawn(screen);

    finish_plugins(app);
    for _ in 0..WARM_UP_FRAMES {
        app.update();
    }

    let (sender, receiver) = channel();
    let mut screenshot = app.world_mut().spawn(Screenshot::image(target));
    screenshot.observe(move |captured: On<ScreenshotCaptured>| {
        // This fails only once the picture has been given up on.
        let _ = sender.send(captured.image.clone());
    });
    for _ in 0..MAX_READBACK_FRAMES {
        app.update();
        if let Ok(image) = receiver.try_recv() {
            return Some(image.try_into_dynamic().ok()?.to_rgb8());
        }
    }
    None
}

/// Does what `App::run` would before the first frame.
fn finish_plugins(app: &mut App) {
    while app.plugins_state() == PluginsState::Adding {
        bevy::tasks::tick_global_task_pools_on_main_thread();
    }
    app.finish();
    app.cleanup();
}
