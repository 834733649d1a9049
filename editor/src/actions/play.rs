//! The Play menu.

use bevy::prelude::EulerRot;
use bevy_egui::egui::Key;
use parapet_runtime::level::Start;
use parapet_runtime::movement::start_near;

use super::{Action, always, editing, playing};
use crate::model::Model;
use crate::settings::Control;

pub(super) static ACTIONS: &[Action] = &[
    always("Play from the start", from_start).on(Key::F5),
    editing("Play from the cursor", from_cursor).on(Key::F6),
    editing("Resume the playtest from here", resume)
        .only_if(|model| model.playtests.current().is_some()),
    playing("Stop", |model| model.play.stop()).on(Key::Escape),
    playing("Respawn", |model| model.play.respawn = true)
        .like(Control::Respawn)
        .apart(),
    playing("First person", |model| {
        model.settings.play.first_person ^= true
    })
    .like(Control::View)
    .showing(|model| model.settings.play.first_person),
    playing("Free the mouse", |model| model.play.mouse_free ^= true)
        .on(Key::T)
        .showing(|model| model.play.mouse_free),
    always("Show probes and trail", |model| model.play.debug ^= true)
        .on(Key::F3)
        .showing(|model| model.play.debug)
        .apart(),
    playing("Pause", |model| model.play.paused ^= true)
        .on(Key::P)
        .showing(|model| model.play.paused),
    playing("Step one tick", |model| model.play.step_once()).on(Key::Period),
    playing("Slow motion", |model| model.play.slow ^= true)
        .on(Key::M)
        .showing(|model| model.play.slow),
    always("Play on a local server", |model| {
        model.network.enabled ^= true;
        model.session.reveal = Some("Network");
    })
    .showing(|model| model.network.enabled)
    .apart(),
    playing("Cut the line for a second", |model| model.network.cut())
        .on(Key::O)
        .only_if(|model| model.network.is_hosting()),
    always("Sound and controls…", |model| {
        model.session.reveal = Some("Controls")
    }),
];

fn from_start(model: &mut Model) {
    let selected = model.document.selected_start();
    match selected.or_else(|| model.document.start_or_guess()) {
        Some(start) => model.play.start(start),
        None => model.session.notice =
            "There is no floor with room for the character. Draw one, or check the level's scale."
                .into(),
    }
}

fn resume(model: &mut Model) {
    if let Some((playtest, tick)) = model.playtests.current() {
        model.play.resume(playtest.until(tick));
    }
}

/// From the surface under the mouse or, if the mouse is elsewhere, in the middle of the view.
fn from_cursor(model: &mut Model) {
    let (eye, world) = (model.orbit.transform(), model.document.world());
    let ahead = || {
        world
            .pick(eye.translation, *eye.forward())
            .map(|hit| (hit.point, hit.normal))
    };
    match model
        .tools
        .spot
        .or_else(ahead)
        .and_then(|(point, normal)| start_near(point, normal, model.document.profile(), world))
    {
        Some(position) => model.play.start(Start {
            position,
            yaw: eye.rotation.to_euler(EulerRot::YXZ).0.to_degrees(),
        }),
        None => model.session.notice = "Point at a floor to play from there.".into(),
    }
}
