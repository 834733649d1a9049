//! The viewport's panel: the picture, and what is painted over it.

mod legend;
mod playtests;
mod reasons;
mod scale_offer;
pub(in crate::shell) mod start_screen;

use bevy::prelude::*;
use bevy_egui::EguiUserTextures;
use bevy_egui::egui::{self, Ui};
use start_screen::StartScreen;

use super::{routes, spotlight, verify};
use crate::one_shot::{run, run_with};
use crate::play::{Play, PlayView};
use crate::settings::Settings;
use crate::tools::{self, Cursor};
use crate::viewport::{Canvas, Orbit, Viewport, position};
use crate::widgets::window;

pub(super) fn show(ui: &mut Ui, world: &mut World) {
    let canvas: Option<Canvas> = run_with(world, show_picture, &*ui);
    let Some(mut canvas) = canvas else {
        return;
    };
    let area = canvas.camera.rect;
    let rect = egui::Rect::from_min_max(position(area.min), position(area.max));
    let response = ui.allocate_rect(rect, egui::Sense::CLICK | egui::Sense::DRAG);
    if world.resource::<Viewport>().playing {
        run_with(world, show_play, (&canvas, response.clicked()));
        return;
    }
    run_with(world, start_screen::show, &response);
    run(world, start_screen::close_once_chosen);
    tools::interact(world, &response, &mut canvas);
    run_with(world, routes::paint, &canvas);
    run_with(world, spotlight::paint, &canvas);
    run_with(world, playtests::show, &canvas);
    run_with(world, legend::show, &response);
    run_with(world, verify::paint_markers, (&*ui, &canvas));
    run_with(world, scale_offer::show, &response);
    run_with(world, reasons::show, &response);
}

/// Fills the panel with the picture, and returns a canvas over it.
fn show_picture(
    InRef(ui): InRef<Ui>,
    textures: Res<EguiUserTextures>,
    play_view: PlayView,
    orbit: Res<Orbit>,
    mut viewport: ResMut<Viewport>,
    mut cursor: ResMut<Cursor>,
) -> Option<Canvas> {
    let (painter, area) = window::picture(ui, &mut viewport, &textures);
    let in_play = play_view.camera(area).filter(|_| viewport.playing);
    let camera = in_play.unwrap_or_else(|| orbit.camera(area));
    cursor.camera = Some(camera);
    Some(Canvas { painter, camera })
}

/// Paints the HUD. A click gives the mouse back to the character.
fn show_play(
    (InRef(canvas), In(is_clicked)): (InRef<Canvas>, In<bool>),
    play_view: PlayView,
    settings: Res<Settings>,
    mut play: ResMut<Play>,
    mut cursor: ResMut<Cursor>,
    mut start_screen: ResMut<StartScreen>,
) {
    cursor.hover = None;
    start_screen.is_open = false;
    if is_clicked {
        play.mouse_free = false;
    }
    let painter = canvas.painter.clone();
    play_view.paint(painter, canvas.camera.rect, &play, &settings.play);
}
