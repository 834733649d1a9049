//! The editor's state as JSON, for its report.

use bevy::prelude::{Messages, Res};
use bevy::window::RequestRedraw;
use serde_json::{Value, json};

use super::Model;
use crate::play::Stage;

pub(crate) fn describe(model: Model, stage: Stage, redraws: Res<Messages<RequestRedraw>>) -> Value {
    let Model {
        document,
        session,
        tools,
        ..
    } = &model;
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
        "wants_redraw": !redraws.is_empty(),
        "starts": document.starts().len(),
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
