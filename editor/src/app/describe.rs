//! The editor's state as JSON, for its report.

use bevy::prelude::*;
use bevy::window::RequestRedraw;
use parapet_survey::{Class, Overlay};
use serde_json::{Value, json};

use super::sleep::PendingWork;
use crate::background::{Analysis, Storeys, TacticalViews, Tints, Verification};
use crate::dialogs::Dialogs;
use crate::document::{Document, Loading, Recovery};
use crate::notices::Notices;
use crate::one_shot::run;
use crate::play::{Combat, Play, PlayView, Playtests};
use crate::settings::Settings;
use crate::shell::{StartScreen, Thumbnails};
use crate::tools::{Arcs, Cursor};
use crate::viewport::{Orbit, ViewCamera};
use crate::workflows::leaving::Leaving;
use crate::workflows::saving::SaveConflict;

pub(super) fn describe(world: &mut World) -> Value {
    let is_settled: bool = run(world, |work: PendingWork| work.is_done());
    let play: Value = run(world, |play_view: PlayView, play: Res<Play>| {
        play_view.report(&play)
    });

    let document = world.resource::<Document>();
    let loading = world.resource::<Loading>();
    let analysis = world.resource::<Analysis>();
    let views = world.resource::<TacticalViews>();
    let cursor = world.resource::<Cursor>();
    let is_asking = world.resource::<Leaving>().is_pending()
        || world.resource::<SaveConflict>().is_open
        || !world.resource::<Recovery>().found.is_empty();
    let error = world.resource::<Notices>().error.as_ref();
    let verdict = world.resource::<Verification>().verdict.as_ref();
    let open_problems = analysis.problems.iter().filter(|it| !it.dismissed);
    let arcs = world.resource::<Arcs>().shown.iter();
    let playtest = world.resource::<Playtests>().current();
    let storeys = world.resource::<Storeys>().all.iter();
    json!({
        "start_screen": world.resource::<StartScreen>().is_open,
        "toured": world.resource::<Settings>().has_toured,
        "thumbnails": !world.resource::<Thumbnails>().is_busy(),
        "level": document.name,
        "objects": document.level().objects.len(),
        "settled": is_settled,
        "wants_redraw": !world.resource::<Messages<RequestRedraw>>().is_empty(),
        "starts": document.starts().len(),
        "unsaved": document.has_unsaved_changes(),
        "asking": is_asking,
        "typing": world.resource::<Dialogs>().typing.is_some(),
        "error": error.or(loading.error.as_ref()),
        "misses": verdict.map(|verdict| verdict.misses.len()),
        "problems": Vec::from_iter(open_problems.map(|problem| problem.check.name)),
        "route": describe_route(analysis),
        "arcs": Vec::from_iter(arcs.map(|arc| arc.lands)),
        "playtest": playtest.map(|(playtest, tick)| playtest.states[tick].position),
        "warnings": loading.warnings.len(),
        "selection": describe_selection(document),
        "hover": describe_hover(cursor, world.resource()),
        "camera": cursor.camera.map(describe_camera),
        "plan": cursor.plan_camera.map(describe_camera),
        "storeys": Vec::from_iter(storeys.map(|storey| storey.floor)),
        "storey": world.resource::<Orbit>().storey.map(|storey| storey.floor),
        "figure_faults": world.resource::<Play>().figure_faults,
        "wins": views.skirmish().map(|it| it.skirmish.to_json()["wins"].take()),
        "sightline": views.sightline,
        "combat": world.resource::<Combat>().report(),
        "play": play,
    })
}

/// The route's modes, which are none if there is no route.
fn describe_route(analysis: &Analysis) -> Option<Value> {
    Some(match analysis.route.as_ref()? {
        Ok(route) => json!(route.modes()),
        Err(_) => json!([]),
    })
}

fn describe_selection(document: &Document) -> Option<Value> {
    let first = document.selection().first()?;
    let frame = document.frame()?;
    Some(json!({
        "name": first.name(document.level()),
        "count": document.selection().len(),
        "middle": frame.center(),
        "size": frame.bounds.size(),
    }))
}

fn describe_hover(cursor: &Cursor, tints: &Tints) -> Option<Value> {
    let hit = cursor.hover.as_ref()?.hit;
    let reading = tints.survey.read(&hit);
    let cover = reading.class_in(Overlay::Cover);
    Some(json!({
        "at": hit.point,
        "cover": cover.map(|class| class.spec().name),
        "wall_run": reading.has(Class::WallRun),
    }))
}

fn describe_camera(camera: ViewCamera) -> Value {
    json!({
        "eye": camera.eye.translation,
        "rotation": camera.eye.rotation,
        "field_of_view": camera.field_of_view,
        "orthographic_height": camera.orthographic_height,
        "rect": [camera.rect.min, camera.rect.max],
    })
}
