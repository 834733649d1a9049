//! What the surface under the mouse is, and why.

use crate::model::Model;
use crate::palette::{SWATCHES, Swatch};
use crate::settings::Overlay;
use crate::tools::Hover;
use crate::widgets::swatch::paint_swatch;
use crate::widgets::theme;
use bevy::math::Vec3;
use bevy_egui::egui::{self, Color32, Stroke, Ui};
use parapet_runtime::rules::Refusal;
use parapet_survey::Class;

/// The least and the most that a line is given before it wraps, in points.
const WIDTHS: (f32, f32) = (220.0, 480.0);

/// Beside the mouse: a line for each overlay that is shown, unless the surface is no wall at all.
pub(super) fn show(ui: &Ui, model: &Model, hover: &Hover, mouse: egui::Pos2, viewport: egui::Rect) {
    let answers = &hover.assessment;
    let classes = [
        answers
            .cover
            .as_ref()
            .ok()
            .map(|spot| Class::Cover(spot.class)),
        answers.wall_run.as_ref().ok().map(|_| Class::WallRun),
        answers.ledge.as_ref().ok().map(|_| Class::Ledge),
    ];
    let shown = Overlay::ALL.map(|overlay| model.settings.overlays.shows(overlay));
    let mut lines = Vec::from_iter(
        answers
            .reasons()
            .into_iter()
            .zip(classes)
            .zip(shown)
            .filter_map(|(line, shown)| shown.then_some(line)),
    );
    if let (Err(cover), Err(run), Err(ledge)) = (&answers.cover, &answers.wall_run, &answers.ledge)
        && cover == run
        && run == ledge
        && !lines.is_empty()
    {
        lines = vec![(format!("No cover, run or ledge: {cover}"), None)];
    }
    let fade = model.settings.overlays.fade_height;
    let beside = hover.hit.point + hover.hit.normal * model.document.profile().body.radius;
    let fades = lines
        .iter()
        .any(|(_, class)| matches!(class, Some(Class::WallRun | Class::Ledge)));
    let is_faint = fades
        && model
            .document
            .world()
            .ray(beside, Vec3::NEG_Y, fade)
            .is_none();
    let is_ground = hover.hit.normal.y.abs() > 0.9
        && !matches!(answers.cover, Err(Refusal::InsideSolid { .. }));
    if lines.is_empty() || is_ground {
        return;
    }
    // Away from the ghost, which stands under the mouse, and toward the side that has room.
    let leftward = mouse.x > viewport.center().x;
    let (pivot, aside) = if leftward {
        (egui::Align2::RIGHT_BOTTOM, -34.0)
    } else {
        (egui::Align2::LEFT_BOTTOM, 34.0)
    };
    let room = if leftward {
        mouse.x - viewport.left()
    } else {
        viewport.right() - mouse.x
    } - 50.0;
    let area = egui::Area::new("reasons".into())
        .order(egui::Order::Tooltip)
        .interactable(false)
        .fade_in(false)
        .constrain_to(viewport);
    area.pivot(pivot).fixed_pos(mouse + egui::vec2(aside, -18.0)).show(ui.ctx(), |ui| {
        egui::Frame::new().fill(theme::BAR).corner_radius(5).inner_margin(7).show(ui, |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Wrap);
            ui.set_max_width(room.clamp(WIDTHS.0, WIDTHS.1));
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
                        Some(index) => paint_swatch(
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
            if is_faint {
                ui.weak(format!("The tint is faint over {fade:.0} m above a floor. The Tints menu sets that."));
            }
        });
    });
}
