//! The point of view: sides, the section cut, and where the camera is.

use bevy::prelude::{InMut, ResMut, Vec3};
use bevy_egui::egui::{self, Ui};
use parapet_runtime::level::limits;

use crate::settings::Settings;
use crate::shell::buttons::Buttons;
use crate::viewport::Orbit;
use crate::widgets::fields;

/// Metres for each point that a field is dragged.
const DRAG_STEP: f32 = 0.05;
/// An eye within this many metres of its target has no direction to look in.
const LEAST_DISTANCE: f32 = 0.01;

/// Where the section cut is, if there is one. The toolbar has it too.
pub(in crate::shell) fn show_section(ui: &mut Ui, orbit: &mut Orbit) {
    let axis = orbit.section_axis();
    if let Some(section) = &mut orbit.section {
        let offset = egui::DragValue::new(&mut section[axis])
            .speed(DRAG_STEP)
            .max_decimals(2)
            .range(limits::PLACE)
            .prefix(["at X ", "at height ", "at Z "][axis])
            .suffix(" m");
        ui.add(offset)
            .on_hover_text("Drag to move the cut. What is above it, or before it, is not drawn.");
    }
}

pub(super) fn show(
    InMut(ui): InMut<Ui>,
    mut buttons: Buttons,
    mut orbit: ResMut<Orbit>,
    mut settings: ResMut<Settings>,
) {
    ui.horizontal_wrapped(|ui| {
        let views = buttons.actions.view.views;
        buttons.show_each(ui, &views);
        show_section(ui, &mut orbit);
        buttons.show(ui, buttons.actions.view.frame, "Frame");
    });

    let old_eye = orbit.transform().translation;
    let mut eye = old_eye;
    let mut target = orbit.focus;
    fields::vector(ui, "Eye", &mut eye, limits::PLACE, DRAG_STEP);
    fields::vector(ui, "Target", &mut target, limits::PLACE, DRAG_STEP);
    let has_moved = eye != old_eye || target != orbit.focus;
    if has_moved && eye.distance(target) > LEAST_DISTANCE {
        let old = std::mem::replace(&mut *orbit, Orbit::looking(eye, target));
        orbit.section = old.section;
        orbit.storey = old.storey;
    }

    let copy = ui
        .button("Copy for the command line")
        .on_hover_text("The --eye and --target of this view");
    if copy.clicked() {
        let flags = format!("--eye {} --target {}", as_flag(eye), as_flag(target));
        ui.ctx().copy_text(flags);
    }
    ui.separator();
    ui.checkbox(&mut settings.play.first_person, "Play in first person");
}

fn as_flag(point: Vec3) -> String {
    format!("{:.2},{:.2},{:.2}", point.x, point.y, point.z)
}
