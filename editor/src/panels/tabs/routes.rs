//! The Routes panel, and the route in the viewport.

use bevy_egui::egui::{self, Color32, Ui};
use parapet_runtime::movement::TICK_RATE;
use parapet_runtime::profile::Ability;

use crate::model::Model;
use crate::palette::sentence;
use crate::panels::buttons::button;
use crate::play::{mode_color, trail};
use crate::viewport::Canvas;
use crate::widgets::theme;

/// The ghost rests at the goal for this many ticks before it starts again.
const REST: usize = 30;

pub(in crate::panels) fn show(ui: &mut Ui, model: &mut Model) {
    ui.horizontal_wrapped(|ui| match &model.analysis.route {
        Some(Ok(route)) => {
            ui.strong(format!("{:.1} s:", route.seconds()));
            for mode in route.modes() {
                ui.colored_label(
                    mode_color(mode),
                    if mode == "fall" {
                        "Jump or fall".into()
                    } else {
                        sentence(mode)
                    },
                );
            }
        }
        Some(Err(why)) => {
            _ = ui.colored_label(theme::WARNING, format!("{}.", sentence(&why.to_string())))
        }
        None if model.analysis.wants_route() => _ = ui.weak("Searching…"),
        None => {
            _ = ui.weak(
                "With the route tool, click a start and then a goal. Or go round the whole course.",
            )
        }
    });
    ui.horizontal_wrapped(|ui| {
        button(ui, model, "Route round the whole course", "Whole course");
        button(ui, model, "Play the route as a ghost", "Ghost");
        button(ui, model, "Clear the route and trails", "Clear");
    });
    ui.separator();
    ui.weak("The character may use");
    ui.horizontal_wrapped(|ui| {
        for ability in Ability::all() {
            let (without, profile) = (&mut model.analysis.without, model.document.profile());
            let has = Ability::remove([ability], profile) != **profile;
            let switch = egui::Button::selectable(
                has && !without.contains(&ability),
                sentence(ability.name()),
            )
            .frame_when_inactive(true);
            if ui
                .add_enabled(has, switch)
                .on_disabled_hover_text("The profile doesn't have it.")
                .clicked()
            {
                _ = without.remove(&ability) || without.insert(ability);
            }
        }
    });
}

pub(in crate::panels) fn paint(canvas: &Canvas, model: &mut Model, seconds: f32) {
    if let Some(Ok(route)) = &model.analysis.route {
        trail(canvas, model.document.world(), &route.states, 3.0);
        if let Some(time) = &mut model.session.ghost {
            *time += seconds;
            let tick = (*time * TICK_RATE as f32) as usize % (route.states.len() + REST);
            model.phantom.0 = route.states.get(tick).or(route.states.last()).copied();
        }
    }
    for (end, name) in model.analysis.ends.iter().zip(["From", "To"]) {
        canvas.dot(*end, 5.0, Color32::WHITE);
        // A marker has a label of its own.
        if model
            .document
            .level()
            .markers()
            .all(|(.., place)| end.distance(place.translation.into()) > 1.0)
        {
            canvas.label(*end, egui::vec2(0.0, -20.0), name);
        }
    }
}
