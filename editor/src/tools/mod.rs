//! What the mouse does in the viewport.
//!
//! A tool is one file that declares a [`Tool`], and a line in [`ALL`]. The toolbar, the menus, the
//! keys and the status line all read that list.

mod arcs;
mod clip;
mod context;
mod cursor;
mod cut_outlines;
mod draw;
mod figures;
mod fit;
mod frame;
mod handles;
mod height_gauge;
mod labels;
mod links;
mod magnet;
mod navigate;
mod openings;
mod outlines;
mod paint;
mod pins;
mod pivot;
mod place;
mod pointer;
mod rooms;
mod rotate;
mod route;
mod ruler;
mod scale;
mod section;
mod select;
mod snap;
mod stamp;
mod stance;
mod targets;
mod tool;
mod toolbox;
mod translate;

pub(crate) use arcs::Arcs;
use bevy::prelude::*;
use bevy_egui::EguiPostUpdateSet;
pub(crate) use cursor::{Cursor, Hover, SurfacePoint};
pub(crate) use draw::{DrawnShape, TOOL as DRAW};
pub(crate) use fit::wall_thickness;
pub(crate) use frame::{PaneView, interact};
pub(crate) use links::{Linking, TOOL as LINK, begin as begin_link};
pub(crate) use navigate::{FLYING_KEYS, Flight, TURN_RATE};
pub(crate) use openings::cut_through_walls;
pub(crate) use outlines::ObjectBoxes;
pub(crate) use paint::{HeldPaint, TOOL as PAINT};
pub(crate) use pivot::TOOL as PIVOT;
pub(crate) use place::{Held, TOOL as PLACE};
pub(crate) use rooms::take_up_outline_tool;
pub(crate) use snap::recommended_heights;
pub(crate) use stamp::Stamp;
pub(crate) use tool::{Shelf, Tool, ToolMenu};
pub(crate) use toolbox::{Toolbox, abandon_gesture, hold};

use crate::viewport::ViewportSystems;

/// Every tool, in the order of the toolbar.
pub(crate) static ALL: &[&Tool] = &[
    &select::TOOL,
    &translate::TOOL,
    &rotate::TOOL,
    &scale::TOOL,
    &draw::TOOL,
    &rooms::ROOM,
    &rooms::CORRIDOR,
    &rooms::ANY_PLAN,
    &rooms::WALL,
    &rooms::PRISM,
    &place::TOOL,
    &openings::DOOR,
    &openings::WINDOW,
    &openings::ARCH,
    &clip::TOOL,
    &links::TOOL,
    &pivot::TOOL,
    &paint::TOOL,
    &ruler::TOOL,
    &route::TOOL,
    &arcs::TOOL,
];

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Cursor>()
        .init_resource::<Flight>()
        .init_resource::<magnet::Magnet>()
        .init_resource::<ObjectBoxes>()
        .init_resource::<pins::Pins>()
        .init_resource::<targets::Trips>()
        .add_systems(Update, (stance::show, navigate::read_flying_keys));
    // After the panels have made this frame's edits.
    let figures = (figures::sync, figures::sync_model)
        .chain()
        .after(EguiPostUpdateSet::EndPass)
        .before(ViewportSystems);
    app.add_systems(PostUpdate, figures);
    reset(app.world_mut());
}

/// Forgets all that belongs to one level.
pub(crate) fn reset(world: &mut World) {
    world.insert_resource(Toolbox::default());
    world.resource_mut::<Cursor>().forget_level();
    for tool in ALL {
        (tool.reset)(world);
    }
}
