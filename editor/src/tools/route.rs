//! Asking for a route, with a click at each end.

use bevy::prelude::*;
use bevy_egui::egui::Key;
use parapet_runtime::movement::start_near;

use super::context::ToolContext;
use super::cursor::SurfacePoint;
use super::pins::Pins;
use super::tool::{Outcome, Tool, ToolMenu};
use crate::background::RouteQuery;
use crate::icons;
use crate::one_shot::run;
use crate::requests::{Panel, ShellRequest};

pub(super) static TOOL: Tool = Tool {
    name: "Route tool",
    label: "Route",
    icon: icons::PATH,
    key: Some(Key::Y),
    menu: Some(ToolMenu::Analyse),
    hint: "Click a floor or a marker where the route starts, and then where it ends  ·  Esc ends",
    is_temporary: true,
    update: |world| run(world, update),
    ..Tool::BLANK
};

fn update(
    context: ToolContext,
    pins: Res<Pins>,
    mut query: ResMut<RouteQuery>,
    mut shell: MessageWriter<ShellRequest>,
) -> Outcome {
    if context.pointer.is_first_frame {
        shell.write(ShellRequest::Reveal(Panel::Routes));
    }
    if context.pointer.clicked
        && let Some(end) = floor_under_mouse(&context, &pins)
    {
        query.add_end(end);
        shell.write(ShellRequest::Reveal(Panel::Routes));
    }
    Outcome::Used
}

/// The floor below the marker or the surface that the mouse is on.
fn floor_under_mouse(context: &ToolContext, pins: &Pins) -> Option<Vec3> {
    let document = &context.document;
    let mouse = context.pointer.position;
    let point = match pins.under(mouse).next() {
        Some(marker) => {
            let position = marker.transform(document.level()).translation;
            SurfacePoint::on_floor(position.into())
        }
        None => context.pick(mouse)?.into(),
    };
    let profile = document.profile();
    start_near(point.position, point.normal, profile, document.world())
}
