//! The viewport's panel: the picture, and what is painted over it.

mod legend;
mod playtests;
mod reasons;
mod scale;
mod start;

use bevy::ecs::system::SystemParam;
use bevy::prelude::Res;
use bevy_egui::EguiUserTextures;
use bevy_egui::egui::{self, Ui};

use crate::model::Model;
use crate::play::Stage;
use crate::tools::Tool;
use crate::viewport::Canvas;
use crate::widgets::window;

/// What panels read beyond the model.
#[derive(SystemParam)]
pub(super) struct Scene<'w, 's> {
    pub presses: Res<'w, crate::panels::shortcuts::Presses>,
    textures: Res<'w, EguiUserTextures>,
    pub stage: Stage<'w, 's>,
}

pub(super) fn show(ui: &mut Ui, model: &mut Model, scene: &Scene) {
    let (painter, area) = window::picture(ui, &mut model.viewport, &scene.textures);
    let rect = egui::Rect::from_min_max(
        egui::pos2(area.min.x, area.min.y),
        egui::pos2(area.max.x, area.max.y),
    );
    let response = ui.allocate_rect(rect, egui::Sense::CLICK | egui::Sense::DRAG);
    let lens = scene
        .stage
        .lens(area)
        .filter(|_| model.viewport.playing)
        .unwrap_or_else(|| model.orbit.lens(area));
    model.tools.lens = Some(lens);
    if model.viewport.playing {
        (model.tools.hover, model.session.start_screen) = (None, false);
        model.play.mouse_free &= !response.clicked();
        return scene
            .stage
            .paint(painter, area, &model.play, &model.settings.play);
    }
    start::show(ui.ctx(), model, rect);
    let mut canvas = Canvas { painter, lens };
    model.tools.interact(
        &response,
        &mut canvas,
        &mut model.document,
        &mut model.orbit,
        &model.settings,
    );
    if let Some(end) = model.tools.route_end {
        model.analysis.add_end(end);
        (model.session.ghost, model.session.reveal) = (None, Some("Routes"));
    }
    crate::panels::tabs::routes::paint(&canvas, model, ui.input(|input| input.stable_dt));
    crate::panels::tabs::problems::paint(&canvas, model);
    playtests::paint(ui, &canvas, model);
    legend::show(ui, model, rect);
    crate::panels::tabs::proof::markers(ui, &canvas, model);
    scale::offer(ui.ctx(), model, rect);
    if let Some((hover, mouse)) = model
        .tools
        .hover
        .as_ref()
        .zip(response.hover_pos())
        .filter(|_| matches!(model.tools.tool, Tool::Select | Tool::Move))
    {
        reasons::show(ui, model, hover, mouse, rect);
    }
}
