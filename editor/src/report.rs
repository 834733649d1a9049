//! The editor's state as a file, so that tests and benchmarks can wait for states instead of times.

use std::path::PathBuf;

use bevy::diagnostic::FrameCount;
use bevy::prelude::*;
use parapet_runtime::plugin::Character;
use serde_json::json;

use crate::dialogs::Dialogs;
use crate::document::{Document, Loading, Tints};
use crate::model::Session;
use crate::play::Play;
use crate::settings::write_whole;
use crate::tools::Tools;

#[derive(Resource)]
pub(crate) struct ReportFile(pub PathBuf);

pub(crate) fn write(
    (file, frame, session, tools, play): (Res<ReportFile>, Res<FrameCount>, Res<Session>, Res<Tools>, Res<Play>),
    (document, loading, tints, dialogs): (Res<Document>, Res<Loading>, Res<Tints>, Res<Dialogs>),
    character: Option<Single<&Character>>,
) {
    let reading = tools.hover.as_ref().map(|hover| tints.survey.read(&hover.hit));
    let report = json!({
        "frame": frame.0,
        "level": document.name,
        "settled": loading.progress().is_none() && tints.progress(&document).is_none(),
        "unsaved": document.has_unsaved_changes(),
        "asking": session.leaving.is_some(),
        "typing": dialogs.typing.is_some(),
        "error": session.error.as_ref().or(loading.error.as_ref()),
        "selection": document.selection.map(|target| json!({"name": document.name_of(target), "at": document.position_of(target)})),
        "hover": tools.hover.as_ref().zip(reading).map(|(hover, reading)| {
            json!({"at": hover.hit.point, "cover": reading.cover.map(|class| class.name()), "wall_run": reading.wall_run})
        }),
        "lens": tools.lens.map(|lens| json!({
            "eye": lens.eye.translation, "rotation": lens.eye.rotation, "field_of_view": lens.field_of_view, "rect": [lens.rect.min, lens.rect.max],
        })),
        "play": character.map(|character| json!({
            "mode": character.state.mode.name(), "at": character.state.position, "speed": character.state.velocity.length(),
            "crouched": character.state.crouched, "modes": play.modes_used(),
        })),
    });
    if let Err(error) = write_whole(&file.0, &report.to_string()) {
        error!("{error}");
    }
}
