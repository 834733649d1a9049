//! The live entities, for looking into play.

use bevy::ecs::resource::IsResource;
use bevy::ecs::system::SystemIdMarker;
use bevy::prelude::{ChildOf, Without, World};
use bevy_egui::egui::Ui;
use bevy_inspector_egui::bevy_inspector::{Filter, ui_for_entities_filtered};

/// Leaves out resources and the systems behind panels and actions, which are entities too.
pub(super) type OrdinaryEntity = (Without<IsResource>, Without<SystemIdMarker>);

pub(super) fn show(ui: &mut Ui, world: &mut World) {
    let roots = Filter::<(Without<ChildOf>, OrdinaryEntity)>::from_ui_fuzzy(ui, "entities".into());
    let with_children = true;
    ui_for_entities_filtered(world, ui, with_children, &roots);
}
