//! One frame of the mouse over the viewport: the camera first, then the gesture or the tool.

use bevy::prelude::*;
use bevy_egui::egui;

use super::context::{ToolCanvas, ToolContext};
use super::cursor::Cursor;
use super::magnet::Magnet;
use super::navigate::navigate;
use super::pointer::{PointerState, type_number};
use super::scale::Resize;
use super::select::{Marquee, select_under_mouse};
use super::snap::Snap;
use super::tool::Outcome;
use super::toolbox::Toolbox;
use super::{ALL, outlines, pins, section};
use crate::document::Document;
use crate::one_shot::{run, run_with};
use crate::settings::Settings;
use crate::viewport::{Canvas, Orbit};

/// Handles a frame of the mouse, and paints the selection. `canvas` follows the camera's move.
pub(crate) fn interact(world: &mut World, viewport: &egui::Response, canvas: &mut Canvas) {
    let is_navigating: bool = run_with(world, navigate, (viewport, canvas.camera));
    canvas.camera = world.resource::<Orbit>().camera(canvas.camera.rect);
    gather_input(world, viewport, canvas, is_navigating);
    run(world, update_magnet);
    run(world, section::paint);

    let was_dragging = world.resource::<Toolbox>().is_dragging();
    run_with(world, find_cursor, viewport.contains_pointer());
    run(world, continue_gesture);
    run(world, pins::paint);
    run(world, outlines::paint);
    let is_mouse_used = was_dragging || use_tool(world);
    run(world, paint_gesture);
    for tool in ALL {
        (tool.every_frame)(world);
    }
    run_with(world, update_hover, is_mouse_used);
}

/// Gives the world what a [`ToolContext`] reads.
fn gather_input(
    world: &mut World,
    viewport: &egui::Response,
    canvas: &Canvas,
    is_navigating: bool,
) {
    let mut pointer = PointerState::read(viewport, is_navigating);
    let mut toolbox = world.resource_mut::<Toolbox>();
    pointer.is_first_frame = std::mem::take(&mut toolbox.is_newly_taken_up);
    if toolbox.is_dragging() {
        let digits = &mut toolbox.typed;
        pointer.typed = viewport.ctx.input(|input| type_number(input, digits));
    }
    let ignores_snap = viewport.ctx.input(|input| input.modifiers.command);
    let profile = world.resource::<Document>().profile();
    let snap = Snap::new(world.resource::<Settings>(), profile, ignores_snap);
    world.insert_resource(pointer);
    world.insert_resource(snap);
    world.insert_resource(ToolCanvas(Canvas {
        painter: canvas.painter.clone(),
        camera: canvas.camera,
    }));
}

fn update_magnet(document: Res<Document>, mut magnet: ResMut<Magnet>) {
    magnet.follow(&document);
}

fn find_cursor(In(is_over): In<bool>, context: ToolContext, mut cursor: ResMut<Cursor>) {
    cursor.point = None;
    if is_over {
        cursor.point = context.surface_or_grid(context.pointer.position);
    }
}

/// Gives the mouse to the tool in hand, and then to selection. Returns whether the tool used it.
fn use_tool(world: &mut World) -> bool {
    if world.resource::<PointerState>().drag_start.is_some() {
        // A change that a panel left open must not become part of the gesture.
        world.resource_mut::<Document>().commit();
    }
    let mut outcome: Outcome = run(world, pull_face);
    if matches!(outcome, Outcome::Ignored) {
        let tool = world.resource::<Toolbox>().in_hand();
        outcome = (tool.update)(world);
    }
    if let (Outcome::Ignored, Some(corner)) =
        (&outcome, world.resource::<PointerState>().drag_start)
    {
        outcome = Outcome::began(Marquee { corner });
    }
    match outcome {
        Outcome::Ignored => {
            run(world, select_under_mouse);
            return false;
        }
        Outcome::Used => {}
        Outcome::Finished => world.resource_mut::<Toolbox>().put_down(),
        Outcome::Began(gesture) => {
            let mut toolbox = world.resource_mut::<Toolbox>();
            toolbox.gesture = Some(gesture);
            toolbox.typed.clear();
            // On a slow frame, the whole drag may be over already.
            run(world, continue_gesture);
        }
    }
    true
}

/// With Shift, a drag pulls a selected face whatever the tool.
fn pull_face(context: ToolContext) -> Outcome {
    let start = context.pointer.drag_start.filter(|_| context.pointer.shift);
    match start.and_then(|pixel| Resize::by_face(&context, pixel)) {
        Some(resize) => Outcome::began(resize),
        None => Outcome::Ignored,
    }
}

fn continue_gesture(mut context: ToolContext, mut toolbox: ResMut<Toolbox>) {
    if context.pointer.escape {
        toolbox.abandon(&mut context.document);
    }
    if let Some(gesture) = &mut toolbox.gesture
        && !gesture.update(&mut context)
    {
        toolbox.gesture = None;
    }
}

fn paint_gesture(context: ToolContext, toolbox: Res<Toolbox>) {
    if let Some(gesture) = &toolbox.gesture {
        gesture.paint(&context);
    }
}

fn update_hover(In(is_mouse_used): In<bool>, context: ToolContext, mut cursor: ResMut<Cursor>) {
    let mut hit = None;
    if context.pointer.is_over && !is_mouse_used {
        hit = context.pick(context.pointer.position);
    }
    cursor.hover_over(hit, &context.document);
}
