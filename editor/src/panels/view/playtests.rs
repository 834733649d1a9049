//! The last play in the viewport: its trail, its falls and deaths, and a bar to scrub it.

use bevy_egui::egui::{self, Align2, Stroke, Ui};
use parapet_runtime::movement::TICK_RATE;

use crate::model::Model;
use crate::panels::buttons::button;
use crate::play::trail;
use crate::viewport::Canvas;
use crate::widgets::theme;

pub(super) fn paint(ui: &Ui, canvas: &Canvas, model: &mut Model) {
    let Some(((playtest, mut tick), (mut index, _))) =
        model.playtests.current().zip(model.playtests.shown)
    else {
        return;
    };
    playtest
        .lives()
        .for_each(|life| trail(canvas, model.document.world(), life, 2.0));
    for at in playtest
        .falls
        .iter()
        .filter_map(|tick| canvas.project(playtest.states[*tick].position))
    {
        let corners =
            [(-6.0, -10.0), (6.0, -10.0), (0.0, 0.0)].map(|offset| at + egui::Vec2::from(offset));
        canvas.painter.add(egui::Shape::convex_polygon(
            corners.into(),
            theme::WARNING,
            Stroke::new(1.0, theme::BAR),
        ));
    }
    // Where it last stood says more than where the abyss took it.
    let last_stand = |tick: &usize| {
        playtest.states[..=*tick]
            .iter()
            .rfind(|it| it.is_grounded())
            .unwrap_or(&playtest.states[*tick])
            .position
    };
    for at in playtest
        .deaths
        .iter()
        .filter_map(|tick| canvas.project(last_stand(tick)))
    {
        canvas
            .painter
            .circle(at, 8.0, theme::ERROR, Stroke::new(1.0, theme::BAR));
        canvas.painter.text(
            at,
            Align2::CENTER_CENTER,
            "×",
            egui::FontId::proportional(15.0),
            theme::BAR,
        );
    }
    model.phantom.0 = model.phantom.0.or(Some(playtest.states[tick]));
    let (last, count, viewport) = (
        playtest.states.len() - 1,
        model.playtests.all.len(),
        canvas.painter.clip_rect(),
    );
    let tally = format!(
        "Hard landings: {}. Respawns: {}.",
        playtest.falls.len(),
        playtest.deaths.len()
    );
    let area = egui::Area::new("playtests".into())
        .fade_in(false)
        .pivot(Align2::CENTER_BOTTOM)
        .constrain_to(viewport);
    area.fixed_pos(viewport.center_bottom() - egui::vec2(0.0, 8.0))
        .show(ui.ctx(), |ui| {
            theme::bar().corner_radius(5).show(ui, |ui| {
                ui.horizontal(|ui| {
                    ui.menu_button(format!("Play {}", index + 1), |ui| {
                        (0..count).for_each(|it| {
                            _ = ui.selectable_value(&mut index, it, format!("Play {}", it + 1))
                        })
                    });
                    ui.spacing_mut().slider_width = viewport.width() / 3.0;
                    ui.add(
                        egui::Slider::new(&mut tick, 0..=last)
                            .show_value(false)
                            .smart_aim(false),
                    )
                    .on_hover_text(tally);
                    ui.monospace(format!("{:5.1} s", tick as f32 / TICK_RATE as f32));
                    model.playtests.shown = Some((index, tick));
                    button(ui, model, "Resume the playtest from here", "Resume here");
                    if ui.button("×").on_hover_text("Hide the trail").clicked() {
                        model.playtests.shown = None;
                    }
                });
            });
        });
}
