//! A round of a skirmish that is being watched, and its bar.

use bevy::prelude::{InRef, Res, ResMut};
use bevy_egui::egui::{self, Align2};

use crate::document::Document;
use crate::icons;
use crate::play::Combat;
use crate::viewport::Canvas;
use crate::widgets::theme;

const SPEEDS: [f32; 3] = [0.25, 1.0, 4.0];
/// The bar is this many points above the bottom, clear of a playtest's.
const RISE: f32 = 46.0;

pub(super) fn paint(InRef(canvas): InRef<Canvas>, combat: Res<Combat>, document: Res<Document>) {
    if let Some((bout, watching)) = combat.bout().zip(combat.watching.as_ref()) {
        bout.paint(canvas, document.world(), watching.shows_reasons);
    }
}

pub(super) fn show_bar(InRef(canvas): InRef<Canvas>, mut combat: ResMut<Combat>) {
    let Some(watching) = &mut combat.watching else {
        return;
    };
    let viewport = canvas.painter.clip_rect();
    let area = egui::Area::new("round".into())
        .fade_in(false)
        .pivot(Align2::CENTER_BOTTOM)
        .constrain_to(viewport)
        .fixed_pos(viewport.center_bottom() - egui::vec2(0.0, RISE));
    let mut is_closed = false;
    area.show(canvas.painter.ctx(), |ui| {
        theme::bar().corner_radius(5).show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.label(format!("Round {}", watching.round + 1));
                let icon = if watching.is_moving() {
                    icons::PAUSE
                } else {
                    icons::PLAY
                };
                if ui.button(icon).clicked() {
                    watching.pause_or_go_on();
                }
                ui.spacing_mut().slider_width = viewport.width() / 4.0;
                let slider = egui::Slider::new(&mut watching.seconds, 0.0..=watching.length);
                ui.add(slider.show_value(false).smart_aim(false));
                ui.monospace(format!("{:5.1} s", watching.seconds));
                for speed in SPEEDS {
                    ui.selectable_value(&mut watching.speed, speed, format!("{speed}×"));
                }
                ui.toggle_value(&mut watching.shows_reasons, "Why")
                    .on_hover_text("Shows why the bot nearest to the middle chose its spot.");
                is_closed = ui.button("×").on_hover_text("Stop watching").clicked();
            });
        });
    });
    if is_closed {
        combat.watching = None;
    }
}
