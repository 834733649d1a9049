//! Starts Bevy, having found out whether this machine can draw, before Bevy would panic over it.

use bevy::audio::AudioPlugin;
use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::settings::WgpuSettings;
use bevy::window::WindowResizeConstraints;

use crate::settings::Shading;

const NO_DRIVER: &str = "no graphics driver was found. Install one with Vulkan, Metal or DirectX 12; on Debian or Ubuntu, \
    `libvulkan1` and `mesa-vulkan-drivers` work even with no graphics card. Only the editor, `play` and `render` need one";
const NO_DISPLAY: &str = "there is no display to open a window on. Run the editor from a desktop, or under `xvfb-run`. \
    Only the editor and `play` need one";

/// The shading that suits the graphics adapter, or what to do if there is none.
pub(crate) fn check_driver() -> Result<Shading, String> {
    let backends = WgpuSettings::default().backends.unwrap_or_default();
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        backends,
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    });
    let adapters = bevy::tasks::block_on(instance.enumerate_adapters(backends));
    let in_software =
        |adapter: &wgpu::Adapter| adapter.get_info().device_type == wgpu::DeviceType::Cpu;
    match adapters.as_slice() {
        [] => Err(NO_DRIVER.into()),
        adapters if adapters.iter().all(in_software) => Ok(Shading::Solid),
        _ => Ok(Shading::Lit),
    }
}

/// An app with a window, and with sound if it is wanted.
pub(crate) fn windowed_app(close_when_requested: bool, has_sound: bool) -> Result<App, String> {
    let resize_constraints = WindowResizeConstraints {
        min_width: 800.0,
        min_height: 480.0,
        ..default()
    };
    let window = Window {
        title: "Parapet".into(),
        resolution: (1280, 720).into(),
        resize_constraints,
        ..default()
    };
    let plugins = bevy_plugins(WindowPlugin {
        primary_window: Some(window),
        close_when_requested,
        ..default()
    });
    let mut app = App::new();
    connect_display(
        &mut app,
        if has_sound {
            plugins.enable::<AudioPlugin>()
        } else {
            plugins
        },
    )?;
    Ok(app)
}

/// Whether a file can be dropped on the window. winit chooses Wayland by these variables, and has no drops there.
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
    app.run()
        .is_success()
        .then_some(())
        .ok_or_else(|| "Parapet had to stop; see above".into())
}

/// Adds plugins that open the display. Bevy panics if that fails, so the panic becomes a message.
fn connect_display(app: &mut App, plugins: bevy::app::PluginGroupBuilder) -> Result<(), String> {
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(|_| {}));
    let added = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
        _ = app.add_plugins(plugins)
    }));
    std::panic::set_hook(usual);
    added.map_err(|panic| match panic.downcast_ref::<String>() {
        Some(cause) if !cause.contains("event loop") => format!("can't start: {cause}"),
        _ => NO_DISPLAY.into(),
    })
}

/// Bevy's plugins as the editor, `play` and `render` all want them.
pub(crate) fn bevy_plugins(window: WindowPlugin) -> bevy::app::PluginGroupBuilder {
    // Compiling a pipeline before its first frame means that nothing is ever drawn without its tints.
    let render = RenderPlugin {
        synchronous_pipeline_compilation: true,
        ..default()
    };
    DefaultPlugins
        .set(window)
        .set(render)
        .set(LogPlugin {
            level: Level::ERROR,
            filter: "rfd=off".into(),
            ..default()
        })
        .disable::<AudioPlugin>()
}
