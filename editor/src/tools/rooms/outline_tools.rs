//! The outline tools: click a line of points for a wall or a corridor, or a ring for a prism or a
//! room.

use bevy::prelude::*;

use super::drag::paint_first_point;
use super::plotting::Plotting;
use super::points::drag_points;
use super::sizes::{Kind, LastSizes};
use crate::icons;
use crate::one_shot::{run, run_with};
use crate::tools::context::ToolContext;
use crate::tools::tool::{Outcome, Shelf, Tool, ToolMenu};
use crate::tools::toolbox::Toolbox;

const OUTLINE_TOOL: Tool = Tool {
    menu: Some(ToolMenu::Add),
    is_in_toolbar: false,
    is_temporary: true,
    ..Tool::BLANK
};

pub(crate) static CORRIDOR: Tool = Tool {
    name: "Corridor tool",
    label: "Corridor",
    icon: icons::ROAD_HORIZON,
    shelf: Some(Shelf::Rooms),
    hint: "Corridor: click a room's wall, each bend, and another wall  ·  O takes the next tool",
    update: |world| update(world, Kind::Corridor),
    reset: |world| world.insert_resource(LastKind::default()),
    ..OUTLINE_TOOL
};

pub(crate) static ANY_PLAN: Tool = Tool {
    name: "Room of any plan",
    label: "Any plan",
    icon: icons::POLYGON,
    shelf: Some(Shelf::Rooms),
    hint: "Room of any plan: click each corner of its floor  ·  O takes the next tool",
    update: |world| update(world, Kind::Room),
    ..OUTLINE_TOOL
};

pub(crate) static WALL: Tool = Tool {
    name: "Wall tool",
    label: "Wall",
    icon: icons::WALL,
    shelf: Some(Shelf::Blocks),
    hint: "Wall: click its ends and each bend  ·  O takes the next tool",
    update: |world| update(world, Kind::Wall),
    ..OUTLINE_TOOL
};

pub(crate) static PRISM: Tool = Tool {
    name: "Prism tool",
    label: "Prism",
    icon: icons::HEXAGON,
    shelf: Some(Shelf::Blocks),
    hint: "Prism: click each corner of its base  ·  O takes the next tool",
    update: |world| update(world, Kind::Prism),
    ..OUTLINE_TOOL
};

/// That of the outline tool which was last in hand.
#[derive(Resource, Default)]
pub(crate) struct LastKind(Kind);

/// Takes up the outline tool that was used last or, if that is in hand, the next.
pub(crate) fn take_up_outline_tool(mut last: ResMut<LastKind>, mut toolbox: ResMut<Toolbox>) {
    if toolbox.is_in_hand(tool_for(last.0)) {
        last.0 = match last.0 {
            Kind::Corridor => Kind::Room,
            Kind::Room => Kind::Wall,
            Kind::Wall => Kind::Prism,
            Kind::Prism => Kind::Corridor,
        };
    }
    toolbox.take_up(tool_for(last.0));
}

fn tool_for(kind: Kind) -> &'static Tool {
    match kind {
        Kind::Corridor => &CORRIDOR,
        Kind::Room => &ANY_PLAN,
        Kind::Wall => &WALL,
        Kind::Prism => &PRISM,
    }
}

/// What was just drawn keeps its handles. A drag moves one, and a click begins the next outline.
fn update(world: &mut World, kind: Kind) -> Outcome {
    world.resource_mut::<LastKind>().0 = kind;
    match run(world, drag_points) {
        Outcome::Began(gesture) => Outcome::Began(gesture),
        _ => run_with(world, begin, kind),
    }
}

fn begin(In(kind): In<Kind>, context: ToolContext, last: Res<LastSizes>) -> Outcome {
    let sizes = last.for_new(kind, context.document.profile());
    let pointer = &context.pointer;
    // The first half of a double-click may have closed a ring.
    let is_clicked = pointer.clicked && !pointer.double_clicked;
    if let Some(pixel) = pointer
        .drag_start
        .or(is_clicked.then_some(pointer.position))
        && let Some(plotting) = Plotting::begin(&context, pixel, kind, sizes)
    {
        return Outcome::began(plotting);
    }
    if pointer.is_over {
        paint_first_point(&context, kind, sizes);
    }
    Outcome::Used
}
