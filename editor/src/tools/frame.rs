//! One frame of the mouse over the viewport: the camera first, then the gesture or the tool.

use bevy::prelude::*;
use bevy_egui::egui;

use super::context::{ToolCanvas, ToolContext};
use super::cursor::Cursor;
use super::magnet::Magnet;
use super::navigate::{Flight, navigate};
use super::pointer::{PointerState, type_number};
use super::scale::Resize;
use super::select::{Marquee, select_for_menu, select_under_mouse};
use super::snap::Snap;
use super::tool::Outcome;
use super::toolbox::Toolbox;
use super::{ALL, cut_outlines, height_gauge, outlines, pins, section, targets};
use crate::document::Document;
use crate::one_shot::{run, run_with};
use crate::settings::Settings;
use crate::viewport::{Canvas, Pane, ViewCamera, Views};

/// One pane of the viewport in one frame.
pub(crate) struct PaneView {
    pub pane: Pane,
    pub response: egui::Response,
    pub canvas: Canvas,
}

/// Handles a frame of the mouse in the active pane, and paints the selection and the tools in both.
/// The active pane's canvas follows the camera's move.
pub(crate) fn interact(world: &mut World, active: &mut PaneView, other: Option<&PaneView>) {
    let is_navigating: bool = run_with(world, navigate, &*active);
    run_with(world, follow_camera, &mut *active);
    use_mouse(world, active, is_navigating);
    if let Some(other) = other {
        paint_without_mouse(world, other, active.canvas.camera);
    }
}

fn follow_camera(InMut(view): InMut<PaneView>, views: Views) {
    view.canvas.camera = views.camera(view.pane, view.canvas.camera.rect);
}

/// Has everything paint itself once more. The tool sees a mouse that does nothing, and so only
/// paints its handles and its preview.
fn paint_without_mouse(world: &mut World, view: &PaneView, mouse_camera: ViewCamera) {
    let pointer = world.resource::<PointerState>().at_rest_in(mouse_camera);
    world.insert_resource(pointer);
    lend_canvas(world, &view.canvas);
    run_with(world, section::paint, view.pane);
    run(world, pins::paint);
    run(world, cut_outlines::paint);
    run(world, outlines::paint);
    run(world, targets::paint);
    let toolbox = world.resource::<Toolbox>();
    // A tool that has just been taken up may still have its state from the last time.
    if !toolbox.is_dragging() && !toolbox.is_newly_taken_up {
        (toolbox.in_hand().update)(world);
    }
    run(world, paint_gesture);
    for tool in ALL {
        (tool.every_frame)(world);
    }
}

fn use_mouse(world: &mut World, view: &PaneView, is_navigating: bool) {
    let viewport = &view.response;
    let canvas = &view.canvas;
    gather_input(world, viewport, canvas, is_navigating);
    run(world, update_magnet);
    run_with(world, section::paint, view.pane);

    let was_dragging = world.resource::<Toolbox>().is_dragging();
    run_with(world, find_cursor, viewport.contains_pointer());
    run(world, continue_gesture);
    run(world, pins::paint);
    run(world, cut_outlines::paint);
    run(world, outlines::paint);
    run(world, targets::paint);
    let is_mouse_used = was_dragging || use_tool(world);
    if viewport.secondary_clicked() && !was_dragging && !world.resource::<Flight>().has_flown {
        run(world, select_for_menu);
    }
    run(world, paint_gesture);
    if was_dragging {
        run(world, height_gauge::paint);
    }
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
    lend_canvas(world, canvas);
}

fn lend_canvas(world: &mut World, canvas: &Canvas) {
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
        outcome = run(world, targets::grab);
    }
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
