//! Starting Bevy. A missing driver or display becomes a message, where Bevy would panic.

use std::panic::{self, AssertUnwindSafe};

use bevy::app::PluginGroupBuilder;
use bevy::asset::UnapprovedPathMode;
use bevy::audio::AudioPlugin;
use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::settings::WgpuSettings;
use bevy::window::WindowResizeConstraints;

use crate::settings::Shading;

const NO_DRIVER: &str = "no graphics driver was found. Install one with Vulkan, Metal or \
    DirectX 12; on Debian or Ubuntu, `libvulkan1` and `mesa-vulkan-drivers` work even with no \
    graphics card. Only the editor, `play` and `render` need one";
const NO_DISPLAY: &str = "there is no display to open a window on. Run the editor from a \
    desktop, or under `xvfb-run`. Only the editor and `play` need one";

/// The window's size when it opens, in pixels.
const WINDOW_SIZE: UVec2 = UVec2::new(1280, 720);
/// The smallest that it can be made, in logical pixels.
const MIN_WINDOW_SIZE: Vec2 = Vec2::new(800.0, 480.0);

/// The shading that suits the graphics adapter, or advice for the user if there is no adapter.
pub(crate) fn check_driver() -> Result<Shading, String> {
    let backends = WgpuSettings::default().backends.unwrap_or_default();
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        backends,
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    });
    let adapters = bevy::tasks::block_on(instance.enumerate_adapters(backends));
    if adapters.is_empty() {
        Err(NO_DRIVER.into())
    } else if adapters.iter().all(is_software) {
        Ok(Shading::Solid)
    } else {
        Ok(Shading::Lit)
    }
}

fn is_software(adapter: &wgpu::Adapter) -> bool {
    adapter.get_info().device_type == wgpu::DeviceType::Cpu
}

/// An app with a window, and with sound if it is wanted.
pub(crate) fn windowed_app(close_when_requested: bool, has_sound: bool) -> Result<App, String> {
    let window = Window {
        title: "Parapet".into(),
        resolution: WINDOW_SIZE.into(),
        resize_constraints: WindowResizeConstraints {
            min_width: MIN_WINDOW_SIZE.x,
            min_height: MIN_WINDOW_SIZE.y,
            ..default()
        },
        ..default()
    };
    let mut plugins = bevy_plugins(WindowPlugin {
        primary_window: Some(window),
        close_when_requested,
        ..default()
    });
    if has_sound {
        plugins = plugins.enable::<AudioPlugin>();
    }
    let mut app = App::new();
    connect_display(&mut app, plugins)?;
    Ok(app)
}

/// Whether a file can be dropped on the window. winit reports no drops on Wayland, which it chooses
/// by these variables.
pub(crate) fn takes_dropped_files() -> bool {
    let is_set = |name: &str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    !is_set("WAYLAND_DISPLAY") && !is_set("WAYLAND_SOCKET")
}

/// Takes Quit out of the menu that winit gives a Mac, so that Cmd+Q reaches the editor.
///
/// That item ends the process at once, with no question about unsaved work.
#[cfg(target_os = "macos")]
pub(crate) fn remove_system_quit(_on_main_thread: bevy::ecs::system::NonSendMarker) {
    let Some(main_thread) = objc2::MainThreadMarker::new() else {
        return;
    };
    let bar = objc2_app_kit::NSApplication::sharedApplication(main_thread).mainMenu();
    let Some(menu) = bar.and_then(|bar| bar.itemArray().firstObject()?.submenu()) else {
        return;
    };
    for item in menu.itemArray().to_vec() {
        if item.action() == Some(objc2::sel!(terminate:)) {
            menu.removeItem(&item);
        }
    }
}

/// Runs an app until its window closes.
pub(crate) fn run(mut app: App) -> Result<(), String> {
    // The systems are many and small, so handing each to another thread costs more than it saves.
    for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
        schedule.set_executor(SingleThreadedExecutor::new());
    }
    match app.run() {
        AppExit::Success => Ok(()),
        AppExit::Error(_) => Err("Parapet had to stop; see above".into()),
    }
}

/// Adds plugins that open the display. Bevy panics if that fails, so the panic becomes a message.
fn connect_display(app: &mut App, plugins: PluginGroupBuilder) -> Result<(), String> {
    // The usual hook would print the panic as well.
    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let added = panic::catch_unwind(AssertUnwindSafe(|| {
        app.add_plugins(plugins);
    }));
    panic::set_hook(usual_hook);

    let Err(payload) = added else {
        return Ok(());
    };
    // With no display, what fails is building winit's event loop.
    match payload.downcast_ref::<String>() {
        Some(cause) if !cause.contains("event loop") => Err(format!("can't start: {cause}")),
        _ => Err(NO_DISPLAY.into()),
    }
}

/// Bevy's plugins as the editor, `play` and `render` all want them, with sound switched off.
pub(crate) fn bevy_plugins(window: WindowPlugin) -> PluginGroupBuilder {
    // Each pipeline is compiled before its first frame, so that no frame lacks its tints.
    let render = RenderPlugin {
        synchronous_pipeline_compilation: true,
        ..default()
    };
    let log = LogPlugin {
        level: Level::ERROR,
        filter: "rfd=off,bevy_asset=off".into(),
        ..default()
    };
    // The editor has no folder of assets, and watches a level's files itself. It loads a profile's
    // model by its whole path.
    let assets = AssetPlugin {
        watch_for_changes_override: Some(false),
        unapproved_path_mode: UnapprovedPathMode::Allow,
        // An empty path is relative to the executable, and a model's is to the working folder.
        file_path: std::env::current_dir()
            .unwrap_or_default()
            .display()
            .to_string(),
        ..default()
    };
    DefaultPlugins
        .set(assets)
        .set(window)
        .set(render)
        .set(log)
        .disable::<AudioPlugin>()
}
