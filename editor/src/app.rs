//! The editor as a Bevy app.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use bevy::prelude::*;
use bevy::window::{PrimaryWindow, RequestRedraw, WindowCloseRequested, WindowEvent};
use bevy::winit::{EventLoopProxyWrapper, UpdateMode, WinitSettings, WinitUserEvent};
use parapet_runtime::profile::Profile;

use crate::document::{self, Document, Imports, Loading, Opening, Recovery};
use crate::job::JobError;
use crate::model::{self, Leaving, Model, Session};
use crate::panels::custom::CustomPanel;
use crate::settings::{Settings, Shading, Store, keep_saved};
use crate::viewport::{Orbit, ViewportPlugin};
use crate::{background, graphics, levels, panels, play, report};

/// After anything happens, this many frames are drawn before the editor sleeps, for it to reach the screen.
const LINGER: u32 = 5;

/// What the command line asks of the editor.
pub(crate) struct Launch {
    pub file: Option<PathBuf>,
    pub scale: f32,
    pub profile: Profile,
    /// The profile's file, or its name if it is built in.
    pub profile_source: PathBuf,
    pub orbit: Option<Orbit>,
    pub shading: Option<Shading>,
    pub default_shading: Shading,
    pub report: Option<PathBuf>,
    pub panels: Vec<CustomPanel>,
}

pub(crate) fn run(launch: Launch) -> Result<(), String> {
    let mut app = graphics::windowed_app(false, play::has_sound_device())?;
    let is_bare = launch.file.is_none() && launch.orbit.is_none();
    let mut document = Document::new(launch.profile);
    document.name_profile(&launch.profile_source);
    let mut loading = Loading::default();
    let opening = launch
        .file
        .as_deref()
        .map_or(Opening::BuiltIn(&levels::SAMPLE), Opening::named);
    loading.start(opening, launch.scale, document.profile().clone());
    let mut session = Session::default();
    let (store, mut settings) = Store::open(Settings::path(), false);
    session.start_screen = is_bare && settings.start_screen;
    settings.shading = launch.shading.or(settings.shading);
    session.keep_view = launch.orbit.is_some();
    let proxy = app
        .world()
        .get_resource::<EventLoopProxyWrapper>()
        .map(|proxy| (**proxy).clone());
    let wake = move || {
        proxy
            .iter()
            .for_each(|proxy| _ = proxy.send_event(WinitUserEvent::WakeUp))
    };
    model::insert_resources(app.world_mut(), document, Imports::new(Arc::new(wake)));
    let asleep = UpdateMode::reactive_low_power(Duration::from_secs(30));
    app.insert_resource(WinitSettings {
        focused_mode: asleep,
        unfocused_mode: asleep,
    })
    .insert_resource(launch.orbit.unwrap_or_default())
    .insert_resource(Recovery::new(Recovery::usual_root()))
    .insert_resource(panels::custom::CustomPanels(launch.panels))
    .insert_resource(loading)
    .insert_resource(session)
    .insert_resource(settings)
    .insert_resource(store)
    .add_plugins((
        ViewportPlugin {
            default_shading: launch.default_shading,
        },
        document::plugin,
        background::plugin,
        play::plugin,
        panels::plugin,
    ))
    .add_systems(
        Update,
        (
            hear_window.before(document::DocumentSystems),
            greet_level.after(document::DocumentSystems),
        ),
    )
    .add_systems(Last, (stay_awake, keep_saved));
    #[cfg(target_os = "macos")]
    app.add_systems(Startup, graphics::remove_system_quit);
    if let Some(path) = launch.report {
        report::keep(&mut app, path, model::describe);
    }
    graphics::run(app)
}

fn hear_window(
    mut drops: MessageReader<FileDragAndDrop>,
    mut closes: MessageReader<WindowCloseRequested>,
    mut failures: MessageReader<JobError>,
    mut store: ResMut<Store>,
    mut model: Model,
) {
    for failure in failures.read() {
        model.session.error = Some(failure.to_string());
    }
    if model.session.error.is_none() {
        model.session.error = store.error.take().or_else(|| model.play.failure.take());
    }
    for drop in drops.read() {
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = drop {
            model.use_dropped(path_buf);
        }
    }
    if closes.read().count() > 0 {
        model.session.leaving = Some(Leaving::Quit);
    }
    model.take_arrivals();
    model.hear_export();
}

/// Frames a level that has just opened, and keeps the title current.
fn greet_level(
    mut model: Model,
    mut window: Single<&mut Window, With<PrimaryWindow>>,
    mut greeted: Local<u64>,
) {
    // Framing needs the viewport's size, which the panels give on their first frame.
    if model.tools.lens.is_some()
        && std::mem::replace(&mut *greeted, model.document.generation())
            != model.document.generation()
    {
        model.play.stop();
        model.tools.reset();
        (*model.playtests, model.session.ghost) = default();
        model.session.notice.clear();
        let file = model
            .document
            .path()
            .or(model.loading.source.as_deref())
            .map(PathBuf::from);
        (model.dialogs.level, model.dialogs.exported) = (
            file.unwrap_or(model.document.name.to_lowercase().into()),
            None,
        );
        model.check_scale();
        model
            .loading
            .source
            .iter()
            .for_each(|file| model.settings.remember(file));
        if model.document.level().objects.is_empty() {
            model.tools.draw(None);
        }
        if !std::mem::take(&mut model.session.keep_view) {
            *model.orbit = Orbit::default();
            model
                .orbit
                .frame_level(model.document.world(), model.viewport.aspect());
        }
    }
    model.tints.focus = model.orbit.focus;
    let title = format!(
        "{}{} - Parapet",
        if model.document.has_unsaved_changes() {
            "*"
        } else {
            ""
        },
        model.document.name
    );
    if window.title != title {
        window.title = title;
    }
}

/// An idle editor sleeps.
fn stay_awake(
    model: Model,
    (keys, mouse): (Res<ButtonInput<KeyCode>>, Res<ButtonInput<MouseButton>>),
    mut events: MessageReader<WindowEvent>,
    mut redraw: MessageWriter<RequestRedraw>,
    mut idle: Local<u32>,
) {
    let working = !model.is_settled()
        || model.play.is_on()
        || model.dialogs.is_waiting()
        || model.session.is_scanning
        || model.session.ghost.is_some();
    let is_input = |event: &&WindowEvent| {
        !matches!(
            event,
            WindowEvent::MouseMotion(_) | WindowEvent::RequestRedraw(_)
        )
    };
    let input = events.read().filter(is_input).count()
        + keys.get_pressed().len()
        + mouse.get_pressed().len();
    *idle = if working || input > 0 {
        0
    } else {
        idle.saturating_add(1)
    };
    if *idle < LINGER {
        redraw.write(RequestRedraw);
    }
}
