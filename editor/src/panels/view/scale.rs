//! The offer of a scale for a model that seems not to be in metres.

use crate::model::Model;
use bevy_egui::egui::{self, Context};

/// A bar at the top of the viewport, which doesn't stop the work.
pub(super) fn offer(context: &Context, model: &mut Model, viewport: egui::Rect) {
    let Some(offer) = model
        .session
        .scale_offer
        .take()
        .filter(|it| model.document.level().objects.contains_key(&it.object))
    else {
        return;
    };
    let height = |scale: f32| {
        format!("{:.3}", offer.size.y * scale)
            .trim_end_matches('0')
            .trim_end_matches('.')
            .to_owned()
    };
    let area = egui::Area::new("scale".into())
        .pivot(egui::Align2::CENTER_TOP)
        .fixed_pos(viewport.center_top() + egui::vec2(0.0, 10.0));
    let mut answer = None;
    area.show(context, |ui| {
        egui::Frame::popup(ui.style())
            .inner_margin(10)
            .show(ui, |ui| {
                let name = &model.document.level().objects[&offer.object].name;
                ui.label(format!(
                    "{name} is {} m tall. Is its file in another unit?",
                    height(1.0)
                ));
                ui.horizontal(|ui| {
                    for unit in &offer.units {
                        let label = format!("{}: {} m", unit.name, height(unit.scale));
                        if ui.button(label).clicked() {
                            answer = Some(Some(unit.scale));
                        }
                    }
                    answer = answer.or(ui.button("Keep it").clicked().then_some(None));
                });
            });
    });
    match answer {
        Some(Some(scale)) => model.accept_scale(offer, scale),
        Some(None) => {}
        None => model.session.scale_offer = Some(offer),
    }
}
