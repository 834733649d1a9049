//! What happens when a level has just opened.

use std::path::PathBuf;

use bevy::prelude::*;

use crate::dialogs::Dialogs;
use crate::document::{Document, Loading};
use crate::notices::Notices;
use crate::one_shot::run;
use crate::play::{Play, Playtests};
use crate::settings::Settings;
use crate::tools::{self, Cursor, Toolbox};
use crate::viewport::{Orbit, Plan, Viewport};
use crate::workflows::scale_offer::check_opened_model;

/// The point of view that the command line gave, until the first level has opened with it.
#[derive(Resource)]
pub(super) struct FirstView(pub Option<Orbit>);

pub(super) fn greet(world: &mut World, mut greeted_generation: Local<u64>) {
    let generation = world.resource::<Document>().generation();
    // Framing needs the viewport's size, which the shell gives on its first frame.
    let is_viewport_laid_out = world.resource::<Cursor>().camera.is_some();
    if generation == *greeted_generation || !is_viewport_laid_out {
        return;
    }
    *greeted_generation = generation;
    tools::reset(world);
    run(world, forget_old_level);
    run(world, remember_file);
    run(world, check_opened_model);
    run(world, begin_work);
}

fn forget_old_level(
    mut play: ResMut<Play>,
    mut playtests: ResMut<Playtests>,
    mut notices: ResMut<Notices>,
) {
    play.stop();
    *playtests = Playtests::default();
    notices.remark = None;
}

fn remember_file(
    document: Res<Document>,
    loading: Res<Loading>,
    mut dialogs: ResMut<Dialogs>,
    mut settings: ResMut<Settings>,
) {
    dialogs.level = match document.path().or(loading.source.as_deref()) {
        Some(file) => file.to_owned(),
        None => PathBuf::from(document.name.to_lowercase()),
    };
    dialogs.exported = None;
    if let Some(file) = &loading.source {
        settings.remember(file);
    }
}

/// Frames the level, and takes up the draw tool if it is empty.
fn begin_work(
    document: Res<Document>,
    viewport: Res<Viewport>,
    mut first_view: ResMut<FirstView>,
    mut orbit: ResMut<Orbit>,
    mut plan: ResMut<Plan>,
    mut toolbox: ResMut<Toolbox>,
) {
    plan.is_framed = false;
    if let Some(view) = first_view.0.take() {
        *orbit = view;
    } else {
        *orbit = Orbit::default();
        orbit.frame_level(document.world(), viewport.aspect());
    }
    if document.level().objects.is_empty() {
        toolbox.take_up(&tools::DRAW);
    }
}
