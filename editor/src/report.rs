//! The editor's state as a file, so that tests and benchmarks can wait for states instead of times.

use std::collections::VecDeque;
use std::io::Write;
use std::path::PathBuf;
use std::time::Instant;

use bevy::diagnostic::FrameCount;
use bevy::prelude::*;
use parapet_runtime::plugin::Character;
use serde_json::json;

use crate::model::Model;

/// The work of this many frames is reported, so that a reader who looks only now and then misses none.
const FRAMES: usize = 32;

#[derive(Resource)]
struct ReportFile {
    path: PathBuf,
    frame_began: Instant,
    /// How many milliseconds each frame took, rendering aside. The latest is first.
    work: VecDeque<f32>,
}

pub(crate) fn keep(app: &mut App, path: PathBuf) {
    app.insert_resource(ReportFile { path, frame_began: Instant::now(), work: VecDeque::new() })
        .add_systems(First, |mut file: ResMut<ReportFile>| file.frame_began = Instant::now())
        .add_systems(Last, write);
}

fn write(mut file: ResMut<ReportFile>, frame: Res<FrameCount>, model: Model, character: Option<Single<&Character>>) {
    let took = file.frame_began.elapsed().as_secs_f32() * 1e3;
    file.work.push_front(took);
    file.work.truncate(FRAMES);
    let Model { document, session, tools, .. } = &model;
    let selection = document.selection().first().zip(document.frame()).map(|(target, frame)| {
        let (name, count) = (target.name(document.level()), document.selection().len());
        json!({"name": name, "count": count, "middle": frame.center(), "size": frame.bounds.size()})
    });
    let hover = tools.hover.as_ref().map(|hover| {
        let reading = model.tints.survey.read(&hover.hit);
        json!({"at": hover.hit.point, "cover": reading.cover.map(|class| class.name()), "wall_run": reading.wall_run})
    });
    let report = json!({
        "frame": frame.0,
        "work_ms": file.work,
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
        "play": character.map(|character| json!({
            "mode": character.state.mode.name(), "at": character.state.position, "speed": character.state.velocity.length(),
            "crouched": character.state.crouched, "modes": model.play.modes_used(),
            "finished": model.play.course().map(|course| course.is_finished()),
        })),
    });
    if let Err(error) = crate::disk::replace(&file.path, |draft| draft.write_all(report.to_string().as_bytes())) {
        error!("{error}");
    }
}
