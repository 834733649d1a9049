//! The viewport's panel: the picture, and what is painted over it.

mod axis_gizmo;
mod cover_glyphs;
mod legend;
mod open_prefab;
mod panes;
mod playtests;
mod reasons;
mod right_click;
mod round;
mod scale_offer;
pub(super) mod sight;
pub(in crate::shell) mod start_screen;
mod storey_slider;
mod tour;

use bevy::prelude::*;
use bevy_egui::egui::{self, Ui};
use panes::Panes;
use start_screen::StartScreen;

use super::{routes, spotlight, verify};
use crate::one_shot::{run, run_with};
use crate::play::{Combat, Play, PlayView};
use crate::settings::Settings;
use crate::tools::{self, Cursor};
use crate::viewport::{Pane, Viewport};
use crate::widgets::window;

pub(super) fn show(ui: &mut Ui, world: &mut World) {
    let rect = ui.available_rect_before_wrap();
    if world.resource::<Viewport>().playing {
        let area: Rect = run_with(world, show_play, &mut *ui);
        run_with(world, tour::show, (ui.ctx(), rect));
        run_with(world, leave_editing, area);
        return;
    }
    let whole = ui.allocate_rect(rect, egui::Sense::hover());
    let Some(mut panes) = Panes::show(ui, rect, world) else {
        return;
    };
    run_with(world, start_screen::show, &whole);
    run(world, start_screen::close_once_chosen);
    tools::interact(world, &mut panes.active, panes.other.as_ref());
    run_with(world, note_cameras, &panes);
    run_with(world, routes::move_ghost, ui.ctx());
    run(world, sight::follow_source);
    for view in panes.iter() {
        run_with(world, cover_glyphs::paint, view);
        run_with(world, routes::paint, &view.canvas);
        run_with(world, spotlight::paint, &view.canvas);
        run_with(world, playtests::paint, &view.canvas);
        run_with(world, sight::paint, &view.canvas);
        run_with(world, round::paint, &view.canvas);
        run_with(world, verify::paint_markers, (&*ui, view));
    }
    run_with(world, playtests::show_bar, &panes.main().canvas);
    run_with(world, round::show_bar, &panes.main().canvas);
    let below_axes = rect.with_min_y(rect.top() + axis_gizmo::SIZE);
    run_with(world, axis_gizmo::show, &whole);
    run_with(world, storey_slider::show, (&*ui, &below_axes));
    run_with(world, tour::show, (ui.ctx(), rect));
    run_with(world, right_click::show, &panes.active.response);
    if world.resource::<Combat>().watching.is_none() {
        run_with(world, legend::show, &whole);
    }
    run_with(world, open_prefab::show, &whole);
    run_with(world, scale_offer::show, &whole);
    run_with(world, reasons::show, &panes.active.response);
}

fn note_cameras(InRef(panes): InRef<Panes>, mut cursor: ResMut<Cursor>) {
    let plan = panes.iter().find(|view| view.pane == Pane::Plan);
    cursor.pane = panes.active.pane;
    cursor.camera = Some(panes.main().canvas.camera);
    cursor.plan_camera = plan.map(|view| view.canvas.camera);
}

/// Fills the panel with the picture, paints the HUD, and returns where. A click gives the mouse
/// back to the character.
fn show_play(
    InMut(ui): InMut<Ui>,
    play_view: PlayView,
    settings: Res<Settings>,
    mut viewport: ResMut<Viewport>,
    mut play: ResMut<Play>,
) -> Rect {
    let (painter, area) = window::picture(ui, &mut viewport);
    let response = ui.allocate_rect(painter.clip_rect(), egui::Sense::CLICK | egui::Sense::DRAG);
    if response.clicked() {
        play.mouse_free = false;
    }
    play_view.paint(painter, area, &play, &settings.play);
    area
}

/// Puts away what only editing shows, and notes play's camera.
fn leave_editing(
    In(area): In<Rect>,
    play_view: PlayView,
    mut cursor: ResMut<Cursor>,
    mut start_screen: ResMut<StartScreen>,
) {
    cursor.camera = play_view.camera(area).or(cursor.camera);
    cursor.plan_camera = None;
    cursor.hover = None;
    start_screen.is_open = false;
}
