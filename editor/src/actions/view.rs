//! The View menu.

use bevy::prelude::Vec3;
use bevy_egui::egui::Key;

use super::{Action, always, editing};
use crate::model::Model;
use crate::settings::{Overlay, Shading};
use crate::viewport::Side;

const SIDES: [Side; 3] = [Side::Top, Side::Front, Side::Right];
/// A new section is this share of the body's height above the floor, so that it passes through doors and full cover.
const SECTION_SHARE: f32 = 1.05;

pub(super) static ACTIONS: &[Action] = &[
    overlay::<0>("Cover tints", Key::Num1),
    overlay::<1>("Wall-run tints", Key::Num2),
    overlay::<2>("Ledge tints", Key::Num3),
    overlay::<3>("Grapple tints", Key::Num4),
    always("Colour-blind palette", |model| {
        model.settings.overlays.colour_blind ^= true
    })
    .showing(|model| model.settings.overlays.colour_blind),
    always("Grey level under tints", |model| {
        model.settings.overlays.grey_level ^= true
    })
    .on(Key::K)
    .showing(|model| model.settings.overlays.grey_level),
    always("Lit shading", |model| {
        model.settings.shading = Some(if is_lit(model) {
            Shading::Solid
        } else {
            Shading::Lit
        })
    })
    .on(Key::L)
    .showing(is_lit)
    .apart(),
    editing("Grid", |model| model.settings.grid ^= true)
        .on(Key::G)
        .showing(|model| model.settings.grid),
    editing("Boxes around objects", |model| model.tools.boxes ^= true)
        .showing(|model| model.tools.boxes),
    editing("Frame the selection", frame).on(Key::F).apart(),
    side::<0>("Top view", Key::Num7),
    side::<1>("Front view", Key::Num8),
    side::<2>("Side view", Key::Num9),
    editing("Section cut", switch_section)
        .on(Key::C)
        .showing(|model| model.orbit.section.is_some()),
    editing("Reset the layout", |model| {
        model.session.reset_layout = true
    })
    .apart(),
];

const fn overlay<const INDEX: usize>(name: &'static str, key: Key) -> Action {
    always(name, |model| {
        model.settings.overlays.toggle(Overlay::ALL[INDEX])
    })
    .on(key)
    .showing(|model| model.settings.overlays.shows(Overlay::ALL[INDEX]))
}

const fn side<const INDEX: usize>(name: &'static str, key: Key) -> Action {
    editing(name, |model| model.orbit.look_from(SIDES[INDEX]))
        .on(key)
        .showing(|model| model.orbit.side == Some(SIDES[INDEX]))
}

fn is_lit(model: &Model) -> bool {
    model.viewport.shading(&model.settings) == Shading::Lit
}

fn frame(model: &mut Model) {
    match model.document.frame() {
        Some(frame) => model.orbit.frame(
            &frame.upright().grown(Vec3::ONE).corners(),
            model.viewport.aspect(),
        ),
        None => model
            .orbit
            .frame_level(model.document.world(), model.viewport.aspect()),
    }
}

/// Cuts above the floor that the selection stands on or, with none, the one where play would begin.
fn switch_section(model: &mut Model) {
    if model.orbit.section.take().is_none() {
        let selected = model
            .document
            .frame()
            .map(|frame| frame.center().with_y(frame.upright().min.y));
        let floor = selected
            .or_else(|| Some(model.document.start_or_guess()?.position))
            .unwrap_or_default();
        model.orbit.section =
            Some(floor + Vec3::Y * model.document.profile().body.height * SECTION_SHARE);
    }
}
