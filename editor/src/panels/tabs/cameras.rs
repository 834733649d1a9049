//! The point of view: sides, the section cut, and where the camera is.

use bevy_egui::egui::{self, Ui};

use crate::model::Model;
use crate::panels::buttons::button;
use crate::viewport::Orbit;
use crate::widgets::fields;

/// The buttons that the top bar has too.
pub(in crate::panels) fn views(ui: &mut Ui, model: &mut Model) {
    for (name, label) in [
        ("Top view", "Top"),
        ("Front view", "Front"),
        ("Side view", "Side"),
        ("Section cut", "Section"),
    ] {
        button(ui, model, name, label);
    }
    let axis = model.orbit.section_axis();
    if let Some(section) = &mut model.orbit.section {
        let place = egui::DragValue::new(&mut section[axis])
            .speed(0.05)
            .max_decimals(2)
            .range(parapet_runtime::level::limits::PLACE);
        let place = place
            .prefix(["at X ", "at height ", "at Z "][axis])
            .suffix(" m");
        ui.add(place)
            .on_hover_text("Drag to move the cut. What is between it and the eye is not drawn.");
    }
}

pub(in crate::panels) fn show(ui: &mut Ui, model: &mut Model) {
    ui.horizontal_wrapped(|ui| {
        views(ui, model);
        button(ui, model, "Frame the selection", "Frame");
    });
    let before @ (mut eye, mut focus) = (model.orbit.transform().translation, model.orbit.focus);
    fields::vector(
        ui,
        "Eye",
        &mut eye,
        parapet_runtime::level::limits::PLACE,
        0.05,
    );
    fields::vector(
        ui,
        "Target",
        &mut focus,
        parapet_runtime::level::limits::PLACE,
        0.05,
    );
    if (eye, focus) != before && eye.distance(focus) > 0.01 {
        let section = model.orbit.section;
        *model.orbit = Orbit::looking(eye, focus);
        model.orbit.section = section;
    }
    if ui
        .button("Copy for the command line")
        .on_hover_text("The --eye and --target of this view")
        .clicked()
    {
        let text =
            |point: bevy::math::Vec3| format!("{:.2},{:.2},{:.2}", point.x, point.y, point.z);
        ui.ctx()
            .copy_text(format!("--eye {} --target {}", text(eye), text(focus)));
    }
    ui.separator();
    ui.checkbox(
        &mut model.settings.play.first_person,
        "Play in first person",
    );
}
