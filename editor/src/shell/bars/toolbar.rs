//! The top bar. Its first row has the menus, the tints and Play, and its second the tools.

use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, Ui};

use super::{menus, tints};
use crate::one_shot::run_with;
use crate::settings::Settings;
use crate::shell::buttons::Buttons;
use crate::shell::panels::cameras;
use crate::viewport::Orbit;

const PLAY_COLOR: Color32 = Color32::from_rgb(38, 130, 78);
const STOP_COLOR: Color32 = Color32::from_rgb(170, 62, 56);
/// The room that Play is given at the right end, in points.
const PLAY_WIDTH: f32 = 66.0;
const WITHOUT_SNAP: &str = "Hold Ctrl, or set 0, to go without.";

pub(in crate::shell) fn show(ui: &mut Ui, world: &mut World) {
    ui.horizontal_wrapped(|ui| {
        ui.scope(|ui| run_with(world, menus::show, ui));
        ui.separator();
        run_with(world, tints::show, &mut *ui);
        ui.separator();
        run_with(world, show_play, ui);
    });
    ui.horizontal_wrapped(|ui| run_with(world, show_tools, ui));
}

fn show_play(InMut(ui): InMut<Ui>, mut buttons: Buttons) {
    let actions = Res::clone(&buttons.actions);
    buttons.show(ui, actions.view.lit, "Lit");
    buttons.show(ui, actions.analyse.verify, "Verify");
    ui.add_space((ui.available_size_before_wrap().x - PLAY_WIDTH).max(0.0));
    if buttons.state(actions.play.stop).is_possible {
        ui.visuals_mut().widgets.inactive.weak_bg_fill = STOP_COLOR;
        buttons.show(ui, actions.play.stop, "⏹ Stop");
    } else {
        ui.visuals_mut().widgets.inactive.weak_bg_fill = PLAY_COLOR;
        buttons.show(ui, actions.play.start, "▶ Play");
    }
}

fn show_tools(
    InMut(ui): InMut<Ui>,
    mut buttons: Buttons,
    mut settings: ResMut<Settings>,
    mut orbit: ResMut<Orbit>,
) {
    let actions = Res::clone(&buttons.actions);
    buttons.show_each(ui, &actions.toolbar_tools());
    ui.separator();
    show_snap(ui, &mut settings);
    buttons.show(ui, actions.arrange.snap_to_surfaces, "Surfaces");
    buttons.show(ui, actions.arrange.snap_to_vertices, "Vertices");
    ui.separator();
    cameras::show_views(ui, &mut buttons, &mut orbit);
    ui.separator();
    buttons.show_named(ui, actions.analyse.reach);
    buttons.show_named(ui, actions.analyse.exposure);
}

fn show_snap(ui: &mut Ui, settings: &mut Settings) {
    let grid = egui::DragValue::new(&mut settings.snap)
        .range(0.0..=100.0)
        .speed(0.01)
        .prefix("Grid ")
        .suffix(" m");
    ui.add(grid).on_hover_text(format!(
        "Moves and sizes go in steps of this. [ and ] change it. {WITHOUT_SNAP}"
    ));
    let angle = egui::DragValue::new(&mut settings.snap_angle)
        .range(0.0..=90.0)
        .max_decimals(1)
        .prefix("Angle ")
        .suffix("°");
    ui.add(angle)
        .on_hover_text(format!("Turns go in steps of this. {WITHOUT_SNAP}"));
}
