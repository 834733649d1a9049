//! The Analyse menu.

use bevy_egui::egui::Key;

use super::{Action, always, editing};
use crate::model::Model;
use crate::settings::Floors;
use crate::tools::Tool;

pub(super) static ACTIONS: &[Action] = &[
    editing("Route tool", |model| {
        (model.tools.tool, model.session.reveal) = (Tool::Route, Some("Routes"))
    })
    .on(Key::Y)
    .showing(|model| model.tools.tool == Tool::Route),
    editing("Route round the whole course", round_course)
        .showing(|model| model.analysis.round_course),
    editing("Arc tool", |model| model.tools.tool = Tool::Arc)
        .on(Key::J)
        .showing(|model| model.tools.tool == Tool::Arc),
    editing("Play the route as a ghost", |model| {
        model.session.ghost = model.session.ghost.is_none().then_some(0.0)
    })
    .only_if(|model| matches!(model.analysis.route, Some(Ok(_))))
    .showing(|model| model.session.ghost.is_some()),
    editing("Clear the route and trails", clear).only_if(|model| {
        !model.analysis.ends.is_empty()
            || model.analysis.round_course
            || model.playtests.shown.is_some()
            || model.tools.arcs.is_pinned()
    }),
    always("Reach", |model| switch(model, Floors::Reach))
        .on(Key::Num5)
        .showing(|model| shows(model, Floors::Reach))
        .apart(),
    always("Exposure", |model| switch(model, Floors::Exposure))
        .on(Key::Num6)
        .showing(|model| shows(model, Floors::Exposure)),
    always("Only tints that are reached", |model| {
        model.settings.overlays.only_reached ^= true
    })
    .showing(|model| model.settings.overlays.only_reached),
    always("Problems", |model| model.session.reveal = Some("Problems"))
        .on(Key::F4)
        .apart(),
    editing("Verify the tints", |model| model.verify()).on(Key::F7),
];

fn shows(model: &Model, floors: Floors) -> bool {
    model.settings.overlays.floors == Some(floors)
}

fn switch(model: &mut Model, floors: Floors) {
    model.settings.overlays.floors = (!shows(model, floors)).then_some(floors);
}

fn round_course(model: &mut Model) {
    model.analysis.round_course ^= true;
    (
        model.analysis.ends,
        model.session.ghost,
        model.session.reveal,
    ) = (Vec::new(), None, Some("Routes"));
}

fn clear(model: &mut Model) {
    model.analysis.round_course = false;
    (
        model.analysis.ends,
        model.session.ghost,
        model.playtests.shown,
        model.tools.arcs,
    ) = Default::default();
}
