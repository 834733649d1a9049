//! The editor as a Bevy app.

mod describe;
mod new_level;
mod sleep;

use std::path::PathBuf;

use bevy::prelude::*;
use bevy::window::PrimaryWindow;
use parapet_runtime::movement::Stepper;
use parapet_runtime::plugin::meshes::pictures::Pictures;
use parapet_runtime::profile::Profile;

use crate::document::{self, Document, DocumentSystems, ImportWatcher, Loading, Opening, Recovery};
use crate::job::JobError;
use crate::notices::Notices;
use crate::play::Play;
use crate::settings::{Settings, SettingsStore, Shading, keep_saved};
use crate::shell::StartScreen;
use crate::shell::custom::{CustomPanel, CustomPanels};
use crate::viewport::{Orbit, ViewportPlugin};
use crate::{background, graphics, levels, play, report, shell, tools, workflows};

/// What the command line asks of the editor.
pub(crate) struct Launch {
    pub file: Option<PathBuf>,
    pub scale: f32,
    pub profile: Profile,
    pub stepper: Stepper,
    /// The file or the name of the profile, if one was asked for.
    pub profile_source: Option<PathBuf>,
    pub orbit: Option<Orbit>,
    pub shading: Option<Shading>,
    pub default_shading: Shading,
    pub report: Option<PathBuf>,
    pub panels: Vec<CustomPanel>,
}

pub(crate) fn run(launch: Launch) -> Result<(), String> {
    let mut app = graphics::windowed_app(false, play::has_sound_device())?;

    let mut document = Document::new(launch.profile).with_stepper(launch.stepper);
    match &launch.profile_source {
        Some(source) => document.force_profile(source),
        None => document.name_profile(document::DEFAULT_PROFILE.as_ref()),
    }
    let opening = match &launch.file {
        Some(file) => Opening::named(file),
        None => Opening::BuiltIn(&levels::SAMPLE),
    };
    let mut loading = Loading::default();
    loading.start(opening, launch.scale, document.profile_choice());

    let (store, mut settings) = SettingsStore::open(Settings::path(), false);
    settings.shading = launch.shading.or(settings.shading);
    let asks_for_nothing = launch.file.is_none() && launch.orbit.is_none();
    let start_screen = StartScreen {
        is_open: asks_for_nothing && settings.start_screen,
    };

    let imports = ImportWatcher::new(sleep::waker(app.world()));
    app.insert_resource(document)
        .insert_resource(imports)
        .insert_resource(loading)
        .insert_resource(Recovery::new(Recovery::usual_root()))
        .insert_resource(settings)
        .insert_resource(store)
        .insert_resource(start_screen)
        .insert_resource(CustomPanels(launch.panels))
        .insert_resource(launch.orbit.unwrap_or_default())
        .insert_resource(new_level::FirstView(launch.orbit))
        .init_resource::<Pictures>();
    play::insert_resources(app.world_mut());
    app.add_plugins((
        ViewportPlugin {
            default_shading: launch.default_shading,
        },
        document::plugin,
        background::plugin,
        play::plugin,
        tools::plugin,
        workflows::plugin,
        shell::plugin,
        sleep::plugin,
    ));
    let after_loading = (
        new_level::greet,
        keep_title_current,
        focus_tints,
        follow_storey,
    )
        .chain();
    app.add_systems(Update, after_loading.after(DocumentSystems))
        .add_systems(Update, show_failures)
        .add_systems(Last, keep_saved);
    #[cfg(target_os = "macos")]
    app.add_systems(Startup, graphics::remove_system_quit);
    if let Some(path) = launch.report {
        report::write_each_frame(&mut app, path, describe::describe);
    }
    graphics::run(app)
}

/// Tells the user what has gone wrong in the parts that have no way to.
fn show_failures(
    mut failed_jobs: MessageReader<JobError>,
    mut store: ResMut<SettingsStore>,
    mut play: ResMut<Play>,
    mut notices: ResMut<Notices>,
) {
    for failure in failed_jobs.read() {
        notices.show_error(failure);
    }
    if notices.error.is_none() {
        notices.error = store.error.take().or_else(|| play.failure.take());
    }
}

fn keep_title_current(
    document: Res<Document>,
    mut window: Single<&mut Window, With<PrimaryWindow>>,
) {
    let star = if document.has_unsaved_changes() {
        "*"
    } else {
        ""
    };
    let title = format!("{star}{} - Parapet", document.name);
    // Any write to the window counts as a change, and is sent to the system.
    if window.title != title {
        window.title = title;
    }
}

/// The tiles that the user looks at are tinted first, and the cover near the eye is marked.
fn focus_tints(
    orbit: Res<Orbit>,
    play: Res<Play>,
    mut tints: ResMut<background::Tints>,
    mut marks: ResMut<background::CoverMarks>,
) {
    tints.focus = orbit.focus;
    marks.eye = (!play.is_on()).then(|| orbit.transform().translation);
}

/// Keeps the chosen storey up to date, as edits move its floor and its ceiling.
fn follow_storey(storeys: Res<background::Storeys>, mut orbit: ResMut<Orbit>) {
    let index = orbit.storey.and_then(|storey| storeys.index_of(storey));
    orbit.storey = index.map(|index| storeys.all[index]);
}
