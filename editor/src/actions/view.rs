//! The View menu.

use bevy::prelude::*;
use bevy_egui::egui::Key;
use parapet_survey::Overlay;

use super::action::{NewAction, always, editing};
use super::menu::{ActionId, KeysColumn, LabelledAction, MenuBuilder, MenuEntry};
use crate::document::Document;
use crate::requests::{ShellRequest, ask_shell};
use crate::settings::{Settings, Shading};
use crate::tools::ObjectBoxes;
use crate::viewport::{Orbit, Side, Viewport};

/// A new section is this share of the body's height above the floor, so that it passes through
/// doors and full cover.
const SECTION_SHARE: f32 = 1.05;
/// The room that is left round a framed selection, in metres.
const FRAMING_MARGIN: f32 = 1.0;

pub(crate) struct ViewActions {
    pub lit: ActionId,
    pub boxes: ActionId,
    pub frame: ActionId,
    /// The views from the top and the sides, and the section cut.
    pub views: [LabelledAction; 4],
}

pub(super) fn declare(menu: &mut MenuBuilder) -> ViewActions {
    menu.begin("View", KeysColumn::Editing);
    for overlay in Overlay::ALL {
        menu.add(switch_overlay(overlay));
    }
    menu.add(
        always("Colour-blind palette", switch_palette)
            .on_if(|settings: &Settings| settings.overlays.colour_blind),
    );
    menu.add(
        always("Grey level under tints", switch_grey_level)
            .key(Key::K)
            .on_if(|settings: &Settings| settings.overlays.grey_level),
    );

    menu.separator();
    let lit = menu.add(
        always("Lit shading", switch_shading)
            .key(Key::L)
            .on_if_world(|world| is_lit(world.resource(), world.resource())),
    );
    menu.add(
        editing("Grid", switch_grid)
            .key(Key::G)
            .on_if(|settings: &Settings| settings.grid),
    );
    let boxes = menu.add(
        editing("Boxes around objects", switch_boxes).on_if(|boxes: &ObjectBoxes| boxes.are_shown),
    );

    menu.separator();
    let frame = menu.add(editing("Frame the selection", frame_selection).key(Key::F));
    let section = editing("Section cut", switch_section)
        .key(Key::C)
        .on_if(|orbit: &Orbit| orbit.section.is_some());
    let views = [
        menu.add_labelled("Top", look_from("Top view", Side::Top).key(Key::Num7)),
        menu.add_labelled("Front", look_from("Front view", Side::Front).key(Key::Num8)),
        menu.add_labelled("Side", look_from("Side view", Side::Right).key(Key::Num9)),
        menu.add_labelled("Section", section),
    ];

    menu.separator();
    let reset_layout = ask_shell(ShellRequest::ResetLayout);
    menu.add(editing("Reset the layout", reset_layout));
    menu.add_entry(MenuEntry::Panels);
    ViewActions {
        lit,
        boxes,
        frame,
        views,
    }
}

fn switch_overlay(overlay: Overlay) -> NewAction {
    let spec = overlay.spec();
    let toggle = move |mut settings: ResMut<Settings>| settings.overlays.toggle(overlay);
    let action = always(spec.toggle_label, toggle)
        .on_if(move |settings: &Settings| settings.overlays.shows(overlay));
    let digit = spec.shortcut.map(|digit| digit.to_string());
    match digit.and_then(|digit| Key::from_name(&digit)) {
        Some(key) => action.key(key),
        None => action,
    }
}

fn look_from(name: &str, side: Side) -> NewAction {
    editing(name, move |mut orbit: ResMut<Orbit>| orbit.look_from(side))
        .on_if(move |orbit: &Orbit| orbit.side == Some(side))
}

fn switch_palette(mut settings: ResMut<Settings>) {
    settings.overlays.colour_blind = !settings.overlays.colour_blind;
}

fn switch_grey_level(mut settings: ResMut<Settings>) {
    settings.overlays.grey_level = !settings.overlays.grey_level;
}

fn switch_grid(mut settings: ResMut<Settings>) {
    settings.grid = !settings.grid;
}

fn switch_boxes(mut boxes: ResMut<ObjectBoxes>) {
    boxes.are_shown = !boxes.are_shown;
}

fn is_lit(viewport: &Viewport, settings: &Settings) -> bool {
    viewport.shading(settings) == Shading::Lit
}

fn switch_shading(viewport: Res<Viewport>, mut settings: ResMut<Settings>) {
    settings.shading = if is_lit(&viewport, &settings) {
        Some(Shading::Solid)
    } else {
        Some(Shading::Lit)
    };
}

/// With nothing selected, frames the whole level.
fn frame_selection(document: Res<Document>, viewport: Res<Viewport>, mut orbit: ResMut<Orbit>) {
    match document.frame() {
        Some(frame) => {
            let bounds = frame.aabb().grown(Vec3::splat(FRAMING_MARGIN));
            orbit.frame(&bounds.corners(), viewport.aspect());
        }
        None => orbit.frame_level(document.world(), viewport.aspect()),
    }
}

/// Cuts above the floor that the selection stands on or, with none, the one where play would begin.
fn switch_section(document: Res<Document>, mut orbit: ResMut<Orbit>) {
    if orbit.section.is_some() {
        orbit.section = None;
        return;
    }
    let floor = match document.frame() {
        Some(frame) => frame.center().with_y(frame.aabb().min.y),
        None => document
            .start_or_guess()
            .map_or(Vec3::ZERO, |start| start.position),
    };
    let height = document.profile().body.height * SECTION_SHARE;
    orbit.section = Some(floor + Vec3::Y * height);
}
