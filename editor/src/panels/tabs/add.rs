//! Buttons for all that can be drawn or placed.

use bevy_egui::egui::{self, Ui};

use crate::actions;
use crate::model::Model;
use crate::palette::sentence;
use crate::tools::Tool;

pub(in crate::panels) fn show(ui: &mut Ui, model: &mut Model) {
    ui.spacing_mut().item_spacing = egui::vec2(3.0, 3.0);
    for (verb, title) in [("Draw ", "Drag to draw"), ("Place ", "Click to place")] {
        ui.weak(title);
        let things = actions::all().filter_map(|action| {
            Some((
                action,
                action.name.strip_prefix(verb).filter(|it| *it != "tool")?,
            ))
        });
        let things: Vec<_> = things
            .map(|(action, name)| {
                (
                    action,
                    name.trim_start_matches("a ").trim_start_matches("the "),
                )
            })
            .collect();
        let width = (ui.available_width() - 3.0) / 2.0;
        for row in things.chunks(2) {
            ui.horizontal(|ui| {
                for (action, name) in row {
                    let label = sentence(
                        name.trim_start_matches("moving ")
                            .trim_start_matches("grapple "),
                    );
                    let stamp = model
                        .tools
                        .stamp
                        .as_ref()
                        .filter(|_| model.tools.tool == Tool::Place);
                    let held = stamp.is_some_and(|stamp| {
                        stamp.name().to_lowercase().ends_with(&label.to_lowercase())
                    });
                    let on = action.is_on.map_or(held, |is_on| is_on(model));
                    let button = egui::Button::new(label)
                        .selected(on)
                        .truncate()
                        .min_size(egui::vec2(width, 0.0));
                    if ui
                        .add_enabled(action.is_possible(model), button)
                        .on_hover_text(action.name)
                        .clicked()
                    {
                        action.take(model);
                    }
                }
            });
        }
    }
}
