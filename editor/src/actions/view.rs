//! The View menu.

use bevy::prelude::*;
use bevy_egui::egui::{Key, Modifiers};
use parapet_survey::Overlay;

use super::action::{NewAction, always, editing};
use super::menu::{ActionId, KeysColumn, LabelledAction, MenuBuilder, MenuEntry};
use crate::background::{SECTION_SHARE, Storeys};
use crate::document::Document;
use crate::icons;
use crate::requests::{ShellRequest, ask_shell};
use crate::settings::{Settings, Shading};
use crate::tools::ObjectBoxes;
use crate::viewport::{Orbit, Plan, Side, Viewport};

/// The room that is left round a framed selection, in metres.
const FRAMING_MARGIN: f32 = 1.0;

pub(crate) struct ViewActions {
    pub mute: ActionId,
    pub cover_marks: ActionId,
    pub split: ActionId,
    pub cutaway: ActionId,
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
    let mute = menu.add(
        always("Mute the level under tints", switch_muting)
            .icon(icons::DROP_HALF)
            .help("Tones its colours down, so that they aren't mistaken for tints.")
            .chord(Modifiers::SHIFT, Key::K)
            .on_if(|settings: &Settings| settings.overlays.mute_level),
    );
    let cover_marks = menu.add(
        always("Mark what cover offers", switch_cover_marks)
            .icon(icons::SHIELD_CHEVRON)
            .help("Glyphs for peeks, corners, gaps and vaults.")
            .on_if(|settings: &Settings| settings.overlays.cover_marks),
    );
    menu.add(
        always("Grey level under tints", switch_grey_level)
            .key(Key::K)
            .on_if(|settings: &Settings| settings.overlays.grey_level),
    );

    menu.separator();
    let lit = menu.add(
        always("Lit shading", switch_shading)
            .icon(icons::SUN)
            .key(Key::L)
            .on_if_world(|world| is_lit(world.resource(), world.resource())),
    );
    menu.add(
        editing("Grid", switch_grid)
            .icon(icons::GRID_FOUR)
            .key(Key::G)
            .on_if(|settings: &Settings| settings.grid),
    );
    let boxes = menu.add(
        editing("Boxes around objects", switch_boxes).on_if(|boxes: &ObjectBoxes| boxes.are_shown),
    );

    menu.separator();
    let frame = menu.add(
        editing("Frame the selection", frame_selection)
            .icon(icons::FRAME_CORNERS)
            .in_context_menu()
            .key(Key::F),
    );
    let section = editing("Section cut", switch_section)
        .icon(icons::SQUARE_HALF_BOTTOM)
        .help("Cuts away all above a height.")
        .key(Key::C)
        .on_if(|orbit: &Orbit| orbit.section.is_some());
    let views = [
        menu.add_labelled("Top", look_from("Top view", Side::Top).key(Key::Num7)),
        menu.add_labelled("Front", look_from("Front view", Side::Front).key(Key::Num8)),
        menu.add_labelled("Side", look_from("Side view", Side::Right).key(Key::Num9)),
        menu.add_labelled("Section", section),
    ];
    let split = menu.add(
        editing("Split view", switch_split_view)
            .icon(icons::COLUMNS)
            .help("A plan beside the main view.")
            .key(Key::Num0)
            .on_if(|settings: &Settings| settings.split_view),
    );
    let cutaway = menu.add(
        editing("Cutaway", switch_cutaway)
            .icon(icons::CUBE_TRANSPARENT)
            .help("Leaves out the ceilings and near walls of rooms.")
            .chord(Modifiers::SHIFT, Key::C)
            .on_if(|settings: &Settings| settings.cutaway),
    );
    menu.add(editing("Storey above", storey_above).chord(Modifiers::SHIFT, Key::PageUp));
    menu.add(editing("Storey below", storey_below).chord(Modifiers::SHIFT, Key::PageDown));

    menu.separator();
    let reset_layout = ask_shell(ShellRequest::ResetLayout);
    menu.add(editing("Reset the layout", reset_layout));
    menu.add_entry(MenuEntry::Panels);
    ViewActions {
        mute,
        cover_marks,
        split,
        cutaway,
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

fn switch_muting(mut settings: ResMut<Settings>) {
    settings.overlays.mute_level = !settings.overlays.mute_level;
}

fn switch_cover_marks(mut settings: ResMut<Settings>) {
    settings.overlays.cover_marks = !settings.overlays.cover_marks;
}

fn switch_grey_level(mut settings: ResMut<Settings>) {
    settings.overlays.grey_level = !settings.overlays.grey_level;
}

fn switch_grid(mut settings: ResMut<Settings>) {
    settings.grid = !settings.grid;
}

fn switch_split_view(mut settings: ResMut<Settings>) {
    settings.split_view = !settings.split_view;
}

fn switch_cutaway(mut settings: ResMut<Settings>) {
    settings.cutaway = !settings.cutaway;
}

fn storey_above(storeys: Res<Storeys>, mut orbit: ResMut<Orbit>) {
    let above = storeys.above(orbit.storey);
    orbit.choose_storey(above);
}

fn storey_below(storeys: Res<Storeys>, mut orbit: ResMut<Orbit>) {
    let below = storeys.below(orbit.storey);
    orbit.choose_storey(below);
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
fn frame_selection(
    document: Res<Document>,
    viewport: Res<Viewport>,
    mut orbit: ResMut<Orbit>,
    mut plan: ResMut<Plan>,
) {
    match document.frame() {
        Some(frame) => {
            let bounds = frame.aabb().grown(Vec3::splat(FRAMING_MARGIN));
            orbit.frame(&bounds.corners(), viewport.aspect());
            plan.frame(&bounds.corners());
        }
        None => {
            orbit.frame_level(document.world(), viewport.aspect());
            plan.frame_level(document.world());
        }
    }
}

/// Cuts above the floor of the chosen storey, or else the one that the selection stands on, or else
/// the one where play would begin.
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
    let above_floor = floor.y + document.profile().body.height * SECTION_SHARE;
    let height = orbit.storey.map_or(above_floor, |storey| storey.plan_cut);
    orbit.section = Some(floor.with_y(height));
}
