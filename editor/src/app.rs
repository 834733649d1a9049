//! The editor as a Bevy app.

use std::path::PathBuf;
use std::time::Duration;

use bevy::prelude::*;
use bevy::window::{PrimaryWindow, RequestRedraw, WindowCloseRequested, WindowEvent, WindowResizeConstraints};
use bevy::winit::{UpdateMode, WinitSettings};
use parapet_runtime::profile::Profile;

use crate::dialogs::Dialogs;
use crate::document::{self, Document, Loading, Tints};
use crate::model::{Leaving, Session};
use crate::pictures::Pictures;
use crate::play::{self, Play};
use crate::settings::{Settings, Shading};
use crate::viewport::{Orbit, Viewport, ViewportPlugin};
use crate::{graphics, panels, report};

/// After anything happens, this many frames are drawn before the editor sleeps, for it to reach the screen.
const LINGER: u32 = 5;

/// What the command line asks of the editor.
pub(crate) struct Launch {
    pub file: Option<PathBuf>,
    pub scale: f32,
    pub profile: Profile,
    pub profile_name: String,
    pub orbit: Option<Orbit>,
    pub shading: Option<Shading>,
    pub default_shading: Shading,
    pub report: Option<PathBuf>,
}

/// The settings as their file has them. Without this they are not saved.
#[derive(Resource)]
struct Saved(PathBuf, Settings);

pub(crate) fn run(launch: Launch) -> Result<(), String> {
    let resize_constraints = WindowResizeConstraints { min_width: 800.0, min_height: 480.0, ..default() };
    let window = Window { title: "Parapet".into(), resolution: (1280, 720).into(), resize_constraints, ..default() };
    let plugins =
        graphics::bevy_plugins(WindowPlugin { primary_window: Some(window), close_when_requested: false, ..default() });
    let mut app = App::new();
    graphics::connect_display(&mut app, plugins)?;

    let (document, mut loading) = (Document::new(launch.profile), Loading::default());
    loading.start(launch.file, launch.scale, document.profile().clone());
    let mut session = Session::new(launch.profile_name, document.profile());
    // A file that can't be read is left as it is, rather than overwritten with defaults.
    let mut settings = match Settings::path().map(|path| (Settings::load(&path), path)) {
        Some((Ok(settings), path)) => app.insert_resource(Saved(path, settings)).world().resource::<Saved>().1.clone(),
        Some((Err(error), _)) => {
            session.error = Some(format!("{error}\nUntil that is mended or deleted, settings are not saved."));
            Settings::default()
        }
        None => Settings::default(),
    };
    settings.shading = launch.shading.or(settings.shading);
    session.keep_view = launch.orbit.is_some();
    let asleep = UpdateMode::reactive_low_power(Duration::from_secs(30));
    app.insert_resource(WinitSettings { focused_mode: asleep, unfocused_mode: asleep })
        .insert_resource(launch.orbit.unwrap_or_default())
        .insert_resource(document)
        .insert_resource(loading)
        .insert_resource(session)
        .insert_resource(settings)
        .init_resource::<Pictures>()
        .init_resource::<Dialogs>()
        .add_plugins((
            ViewportPlugin { default_shading: launch.default_shading },
            document::plugin,
            play::plugin,
            panels::plugin,
        ))
        .add_systems(Update, (hear_window, greet_level.after(document::DocumentSystems)))
        .add_systems(Last, (stay_awake, save_settings.run_if(resource_exists::<Saved>)));
    if let Some(path) = launch.report {
        app.insert_resource(WinitSettings::continuous())
            .insert_resource(report::ReportFile(path))
            .add_systems(Last, report::write);
    }
    app.run().is_success().then_some(()).ok_or_else(|| "the editor had to stop; see above".into())
}

fn hear_window(
    mut drops: MessageReader<FileDragAndDrop>,
    mut closes: MessageReader<WindowCloseRequested>,
    mut session: ResMut<Session>,
) {
    for drop in drops.read() {
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = drop {
            session.leaving = Some(Leaving::Open(Some(path_buf.clone())));
        }
    }
    if closes.read().count() > 0 {
        session.leaving = Some(Leaving::Quit);
    }
}

/// Frames a level that has just opened, and keeps the title current.
fn greet_level(
    (document, viewport): (Res<Document>, Res<Viewport>),
    (mut session, mut orbit, mut tints, mut play): (ResMut<Session>, ResMut<Orbit>, ResMut<Tints>, ResMut<Play>),
    mut window: Single<&mut Window, With<PrimaryWindow>>,
    mut greeted: Local<u64>,
) {
    if std::mem::replace(&mut *greeted, document.generation()) != document.generation() {
        play.stop();
        if !std::mem::take(&mut session.keep_view) {
            *orbit = Orbit::default();
            orbit.frame_level(document.world(), viewport.size.x as f32 / viewport.size.y.max(1) as f32);
        }
    }
    tints.focus = orbit.focus;
    let title = format!("{}{} - Parapet", if document.has_unsaved_changes() { "*" } else { "" }, document.name);
    if window.title != title {
        window.title = title;
    }
}

/// An idle editor sleeps.
fn stay_awake(
    (document, loading, tints, play, dialogs): (Res<Document>, Res<Loading>, Res<Tints>, Res<Play>, Res<Dialogs>),
    (keys, mouse): (Res<ButtonInput<KeyCode>>, Res<ButtonInput<MouseButton>>),
    mut events: MessageReader<WindowEvent>,
    mut redraw: MessageWriter<RequestRedraw>,
    mut idle: Local<u32>,
) {
    let working =
        loading.progress().is_some() || tints.progress(&document).is_some() || play.is_on() || dialogs.is_waiting();
    let handled = events
        .read()
        .filter(|event| !matches!(event, WindowEvent::MouseMotion(_) | WindowEvent::RequestRedraw(_)))
        .count()
        > 0;
    *idle = if working || handled || keys.get_pressed().len() + mouse.get_pressed().len() > 0 {
        0
    } else {
        idle.saturating_add(1)
    };
    if *idle < LINGER {
        redraw.write(RequestRedraw);
    }
}

fn save_settings(
    settings: Res<Settings>,
    mouse: Res<ButtonInput<MouseButton>>,
    mut saved: ResMut<Saved>,
    mut session: ResMut<Session>,
) {
    if saved.1 != *settings && !mouse.pressed(MouseButton::Left) {
        saved.1 = settings.clone();
        if let Err(error) = settings.save(&saved.0) {
            session.notice = error.to_string();
        }
    }
}
