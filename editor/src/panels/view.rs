//! The viewport's panel: the picture, and what is painted over it.

use bevy::ecs::system::SystemParam;
use bevy::prelude::Res;
use bevy_egui::EguiUserTextures;
use bevy_egui::egui::{self, Color32, Stroke, Ui};
use parapet_runtime::rules::Refusal;
use parapet_survey::Class;

use super::{theme, toolbar, window};
use crate::model::Model;
use crate::palette::{SWATCHES, Swatch};
use crate::play::Stage;
use crate::settings::Overlay;
use crate::tools::{Hover, Tool};
use crate::viewport::Canvas;

/// What panels read beyond the model.
#[derive(SystemParam)]
pub(super) struct Scene<'w, 's> {
    pub presses: Res<'w, super::shortcuts::Presses>,
    textures: Res<'w, EguiUserTextures>,
    pub stage: Stage<'w, 's>,
}

pub(super) fn show(ui: &mut Ui, model: &mut Model, scene: &Scene) {
    let (painter, area) = window::picture(ui, &mut model.viewport, &scene.textures);
    let rect = egui::Rect::from_min_max(egui::pos2(area.min.x, area.min.y), egui::pos2(area.max.x, area.max.y));
    let response = ui.allocate_rect(rect, egui::Sense::CLICK | egui::Sense::DRAG);
    let lens = scene.stage.lens(area).filter(|_| model.viewport.playing).unwrap_or_else(|| model.orbit.lens(area));
    model.tools.lens = Some(lens);
    if model.viewport.playing {
        (model.tools.hover, model.session.start_screen) = (None, false);
        model.play.mouse_free &= !response.clicked();
        return scene.stage.paint(painter, area, &model.play, &model.settings.play);
    }
    super::start::show(ui.ctx(), model, rect);
    let mut canvas = Canvas { painter, lens };
    model.tools.interact(&response, &mut canvas, &mut model.document, &mut model.orbit, &model.settings);
    if let Some(end) = model.tools.route_end {
        let ends = &mut model.analysis.ends;
        *ends = ends.first().filter(|_| ends.len() == 1).copied().into_iter().chain([end]).collect();
        (model.session.ghost, model.session.reveal) = (None, Some("Routes"));
    }
    super::routes::paint(&canvas, model, ui.input(|input| input.stable_dt));
    super::problems::paint(&canvas, model);
    super::playtests::paint(ui, &canvas, model);
    super::legend::show(ui, model, rect);
    super::proof::markers(ui, &canvas, model);
    super::questions::offer_scale(ui.ctx(), model, rect);
    if let Some((hover, mouse)) = model
        .tools
        .hover
        .as_ref()
        .zip(response.hover_pos())
        .filter(|_| matches!(model.tools.tool, Tool::Select | Tool::Move))
    {
        reasons(ui, model, hover, mouse, rect);
    }
}

/// Beside the mouse: a line for each overlay that is shown, unless the surface is no wall at all.
fn reasons(ui: &Ui, model: &Model, hover: &Hover, mouse: egui::Pos2, viewport: egui::Rect) {
    let answers = &hover.assessment;
    let classes = [
        answers.cover.as_ref().ok().map(|spot| Class::Cover(spot.class)),
        answers.wall_run.as_ref().ok().map(|_| Class::WallRun),
        answers.ledge.as_ref().ok().map(|_| Class::Ledge),
    ];
    let shown = Overlay::ALL.map(|overlay| model.settings.overlays.shows(overlay));
    let lines: Vec<_> = answers
        .reasons()
        .into_iter()
        .zip(classes)
        .zip(shown)
        .filter_map(|(line, shown)| shown.then_some(line))
        .collect();
    let is_ground = hover.hit.normal.y.abs() > 0.9 && !matches!(answers.cover, Err(Refusal::InsideSolid { .. }));
    if lines.is_empty() || is_ground {
        return;
    }
    // Away from the ghost, which stands under the mouse, and toward the side that has room.
    let leftward = mouse.x > viewport.center().x;
    let (pivot, aside) = if leftward { (egui::Align2::RIGHT_BOTTOM, -34.0) } else { (egui::Align2::LEFT_BOTTOM, 34.0) };
    let area = egui::Area::new("reasons".into())
        .order(egui::Order::Tooltip)
        .interactable(false)
        .fade_in(false)
        .constrain_to(viewport);
    area.pivot(pivot).fixed_pos(mouse + egui::vec2(aside, -18.0)).show(ui.ctx(), |ui| {
        egui::Frame::new().fill(theme::BAR).corner_radius(5).inner_margin(7).show(ui, |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            ui.spacing_mut().interact_size.y = 14.0;
            ui.weak(
                model
                    .document
                    .target_of(hover.hit.node)
                    .name(model.document.level())
                    .chars()
                    .take(60)
                    .collect::<String>(),
            );
            for (reason, class) in lines {
                ui.horizontal(|ui| {
                    let (_, chip) = ui.allocate_space(egui::Vec2::splat(11.0));
                    match class.and_then(Swatch::index_of) {
                        Some(index) => toolbar::paint_swatch(
                            ui.painter(),
                            chip,
                            &SWATCHES[index],
                            model.settings.overlays.colour_blind,
                            1.0,
                        ),
                        None => {
                            _ = ui.painter().rect_stroke(
                                chip,
                                2.0,
                                Stroke::new(1.0, Color32::from_gray(90)),
                                egui::StrokeKind::Inside,
                            )
                        }
                    }
                    ui.colored_label(Color32::from_gray(if class.is_some() { 250 } else { 175 }), reason);
                });
            }
        });
    });
}
