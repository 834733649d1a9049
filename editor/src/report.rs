//! The program's state as a file, so that tests and benchmarks can wait for states instead of times.

use std::collections::VecDeque;
use std::io::Write;
use std::path::PathBuf;
use std::time::Instant;

use bevy::diagnostic::FrameCount;
use bevy::prelude::*;
use serde_json::{Value, json};

use crate::model::Model;
use crate::play::Stage;

/// The work of this many frames is reported, so that a reader who looks only now and then misses none.
const FRAMES: usize = 32;

#[derive(Resource)]
struct ReportFile {
    path: PathBuf,
    frame_began: Instant,
    /// How many milliseconds each frame took, rendering aside. The latest is first.
    work: VecDeque<f32>,
}

/// Keeps what `describe` says in a file, and draws without pause.
pub(crate) fn keep<M>(app: &mut App, path: PathBuf, describe: impl IntoSystem<(), Value, M>) {
    app.insert_resource(ReportFile { path, frame_began: Instant::now(), work: VecDeque::new() })
        .insert_resource(bevy::winit::WinitSettings::continuous())
        .add_systems(First, |mut file: ResMut<ReportFile>| file.frame_began = Instant::now())
        .add_systems(Last, describe.pipe(write));
}

fn write(In(mut report): In<Value>, mut file: ResMut<ReportFile>, frame: Res<FrameCount>) {
    let took = file.frame_began.elapsed().as_secs_f32() * 1e3;
    file.work.push_front(took);
    file.work.truncate(FRAMES);
    (report["frame"], report["work_ms"]) = (json!(frame.0), json!(file.work));
    if let Err(error) = crate::disk::replace(&file.path, |draft| draft.write_all(report.to_string().as_bytes())) {
        error!("{error}");
    }
}

pub(crate) fn of_editor(model: Model, stage: Stage) -> Value {
    let Model { document, session, tools, .. } = &model;
    let selection = document.selection().first().zip(document.frame()).map(|(target, frame)| {
        let (name, count) = (target.name(document.level()), document.selection().len());
        json!({"name": name, "count": count, "middle": frame.center(), "size": frame.bounds.size()})
    });
    let hover = tools.hover.as_ref().map(|hover| {
        let reading = model.tints.survey.read(&hover.hit);
        json!({"at": hover.hit.point, "cover": reading.cover.map(|class| class.name()), "wall_run": reading.wall_run})
    });
    json!({
        "start_screen": session.start_screen,
        "level": document.name,
        "objects": document.level().objects.len(),
        "settled": model.is_settled(),
        "unsaved": document.has_unsaved_changes(),
        "asking": session.leaving.is_some() || session.conflict || !model.recovery.found.is_empty(),
        "typing": model.dialogs.typing.is_some(),
        "error": session.error.as_ref().or(model.loading.error.as_ref()),
        "misses": model.proof.verdict.as_ref().map(|verdict| verdict.misses.len()),
        "problems": Vec::from_iter(model.analysis.problems.iter().filter(|it| !it.dismissed).map(|it| it.check.name)),
        "route": model.analysis.route.as_ref().map(|route| route.as_ref().map(|route| route.modes()).unwrap_or_default()),
        "arcs": Vec::from_iter(tools.arcs.shown.iter().map(|arc| arc.lands)),
        "playtest": model.playtests.current().map(|(playtest, tick)| playtest.states[tick].position),
        "warnings": model.loading.warnings.len(),
        "selection": selection,
        "hover": hover,
        "lens": tools.lens.map(|lens| json!({
            "eye": lens.eye.translation, "rotation": lens.eye.rotation, "field_of_view": lens.field_of_view, "rect": [lens.rect.min, lens.rect.max],
        })),
        "play": stage.report(&model.play),
    })
}
