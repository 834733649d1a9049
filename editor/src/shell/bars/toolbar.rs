//! The top bar. Its first row has the menus and the tints' legend, and its second is the toolbar.

use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, Ui};

use super::{menus, tints};
use crate::actions::{ActionId, Actions};
use crate::icons;
use crate::one_shot::run_with;
use crate::settings::Settings;
use crate::shell::buttons::Buttons;
use crate::shell::panels::cameras;
use crate::tools::ToolMenu;
use crate::viewport::Orbit;
use crate::widgets::mark;

const PLAY_COLOR: Color32 = Color32::from_rgb(38, 130, 78);
const STOP_COLOR: Color32 = Color32::from_rgb(170, 62, 56);
/// In points.
const PLAY_SIZE: egui::Vec2 = egui::vec2(84.0, 26.0);
const MARK_SIZE: f32 = 16.0;
const WITHOUT_SNAP: &str = "Hold Ctrl, or set 0, to go without.";

pub(in crate::shell) fn show(ui: &mut Ui, world: &mut World) {
    ui.horizontal_wrapped(|ui| {
        mark::show(ui, MARK_SIZE);
        ui.scope(|ui| run_with(world, menus::show, ui));
        ui.separator();
        run_with(world, tints::show, &mut *ui);
    });
    ui.horizontal_wrapped(|ui| run_with(world, show_tools, ui));
}

fn show_tools(
    InMut(ui): InMut<Ui>,
    mut buttons: Buttons,
    mut settings: ResMut<Settings>,
    mut orbit: ResMut<Orbit>,
) {
    let actions = Res::clone(&buttons.actions);
    let Actions {
        edit,
        arrange,
        view,
        analyse,
        ..
    } = &*actions;
    ui.spacing_mut().item_spacing.x = 2.0;
    ui.spacing_mut().button_padding.x = 4.0;
    show_icons(ui, &mut buttons, &[edit.undo, edit.redo]);
    for menu in [ToolMenu::Arrange, ToolMenu::Add, ToolMenu::Analyse] {
        show_icons(ui, &mut buttons, &actions.toolbar_tools(menu));
    }
    show_snap(ui, &mut settings);
    show_icons(
        ui,
        &mut buttons,
        &[arrange.snap_to_surfaces, arrange.snap_to_vertices],
    );
    let [.., section] = view.views;
    buttons.show_icon(ui, section.action);
    cameras::show_section(ui, &mut orbit);
    show_icons(ui, &mut buttons, &[view.cutaway, view.split]);
    show_icons(ui, &mut buttons, &[view.mute, view.cover_marks, view.lit]);
    let shades = [
        analyse.reach,
        analyse.exposure,
        analyse.sight,
        analyse.timing,
    ];
    show_icons(ui, &mut buttons, &shades);
    for action in [analyse.verify, analyse.skirmish, actions.play.opponents] {
        buttons.show_icon(ui, action);
    }
    show_play(ui, &mut buttons);
}

/// One group of the toolbar, and the line after it.
fn show_icons(ui: &mut Ui, buttons: &mut Buttons, actions: &[ActionId]) {
    for action in actions {
        buttons.show_icon(ui, *action);
    }
    ui.add(egui::Separator::default().spacing(12.0).shrink(3.0));
}

fn show_play(ui: &mut Ui, buttons: &mut Buttons) {
    let play = &buttons.actions.play;
    let (action, label, color) = if buttons.state(play.stop).is_possible {
        (play.stop, "Stop", STOP_COLOR)
    } else {
        (play.start, "Play", PLAY_COLOR)
    };
    ui.add_space((ui.available_size_before_wrap().x - PLAY_SIZE.x - 1.0).max(0.0));
    let text = format!("{}  {label}", buttons.actions.get(action).icon);
    let text = egui::RichText::new(text).size(14.0).color(Color32::WHITE);
    let centred = (egui::Atom::grow(), text, egui::Atom::grow());
    ui.visuals_mut().widgets.inactive.weak_bg_fill = color;
    buttons.show_styled(ui, action, egui::Button::new(centred).min_size(PLAY_SIZE));
}

fn show_snap(ui: &mut Ui, settings: &mut Settings) {
    let grid = egui::DragValue::new(&mut settings.snap)
        .range(0.0..=100.0)
        .speed(0.01)
        .prefix(format!("{} ", icons::GRID_FOUR))
        .suffix(" m");
    ui.add(grid).on_hover_text(format!(
        "The grid. Moves and sizes go in steps of this. [ and ] change it. {WITHOUT_SNAP}"
    ));
    let angle = egui::DragValue::new(&mut settings.snap_angle)
        .range(0.0..=90.0)
        .max_decimals(1)
        .prefix(format!("{} ", icons::ANGLE))
        .suffix("°");
    ui.add(angle)
        .on_hover_text(format!("Turns go in steps of this. {WITHOUT_SNAP}"));
}
