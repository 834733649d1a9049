//! The offer of a scale for a model that seems not to be in metres.

use bevy::prelude::{Commands, InRef, Res, ResMut};
use bevy_egui::egui;

use crate::document::Document;
use crate::text::metres;
use crate::workflows::scale_offer::{PendingScaleOffer, accept};

/// A bar at the top of the viewport, which doesn't stop the work.
pub(super) fn show(
    InRef(viewport): InRef<egui::Response>,
    mut commands: Commands,
    document: Res<Document>,
    mut pending: ResMut<PendingScaleOffer>,
) {
    let Some(offer) = pending.0.take() else {
        return;
    };
    // The offer goes with its object.
    let Some(object) = document.level().objects.get(&offer.object) else {
        return;
    };
    let area = egui::Area::new("scale".into())
        .pivot(egui::Align2::CENTER_TOP)
        .fixed_pos(viewport.rect.center_top() + egui::vec2(0.0, 10.0));
    let mut is_answered = false;
    area.show(&viewport.ctx, |ui| {
        let frame = egui::Frame::popup(ui.style()).inner_margin(10);
        frame.show(ui, |ui| {
            let name = &object.name;
            let height = metres(offer.size.y);
            ui.label(format!(
                "{name} is {height} tall. Is its file in another unit?"
            ));
            ui.horizontal(|ui| {
                for unit in &offer.units {
                    let height = metres(offer.size.y * unit.scale);
                    if ui.button(format!("{}: {height}", unit.name)).clicked() {
                        commands.run_system_cached_with(accept, (offer.object, unit.scale));
                        is_answered = true;
                    }
                }
                is_answered |= ui.button("Keep it").clicked();
            });
        });
    });
    if !is_answered {
        pending.0 = Some(offer);
    }
}
