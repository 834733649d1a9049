//! The panels that dock.

mod add;
mod add_classes;
pub(super) mod assets;
pub(super) mod cameras;
mod controls;
mod debug;
mod diagnostics;
mod entities;
mod figure;
mod folder_scan;
mod inspector;
pub(super) mod materials;
mod network;
mod outliner;
pub(super) mod problems;
mod profile;
mod routes;
mod skirmish;
mod spotlight;
mod verify;
pub(super) mod viewport;

use bevy::prelude::{App, Update, World};
use bevy_egui::egui::Ui;
use bevy_inspector_egui::bevy_inspector;

use crate::one_shot::run_with;
use crate::requests::Panel;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<assets::ModelBrowser>()
        .init_resource::<materials::MaterialBrowser>()
        .init_resource::<spotlight::Spotlight>()
        .init_resource::<viewport::sight::SightSource>()
        .init_resource::<viewport::start_screen::StartScreen>()
        .add_systems(Update, (assets::finish_scan, materials::finish_jobs));
}

pub(super) fn show(panel: Panel, ui: &mut Ui, world: &mut World) {
    match panel {
        Panel::Viewport => viewport::show(ui, world),
        Panel::Outliner => run_with(world, outliner::show, ui),
        Panel::Add => run_with(world, add::show, ui),
        Panel::Assets => run_with(world, assets::show, ui),
        Panel::Materials => run_with(world, materials::show, ui),
        Panel::Inspector => inspector::show(ui, world),
        Panel::Profile => run_with(world, profile::show, ui),
        Panel::Problems => run_with(world, problems::show, ui),
        Panel::Routes => run_with(world, routes::show, ui),
        Panel::Verify => run_with(world, verify::show, ui),
        Panel::Skirmish => run_with(world, skirmish::show, ui),
        Panel::Network => run_with(world, network::show, ui),
        Panel::Controls => run_with(world, controls::show, ui),
        Panel::Cameras => run_with(world, cameras::show, ui),
        Panel::Diagnostics => run_with(world, diagnostics::show, ui),
        Panel::Debug => run_with(world, debug::show, ui),
        Panel::Entities => entities::show(ui, world),
        Panel::Resources => bevy_inspector::ui_for_resources(world, ui),
    }
}

/// Whether a panel needs to scroll sideways.
pub(super) fn is_wide(panel: Panel) -> bool {
    matches!(panel, Panel::Entities | Panel::Resources)
}

/// Whether a panel sees to its own height, so that the dock must not scroll it.
pub(super) fn scrolls_itself(panel: Panel) -> bool {
    matches!(
        panel,
        Panel::Viewport | Panel::Outliner | Panel::Assets | Panel::Materials | Panel::Profile
    )
}
