//! The selection's numbers. With nothing selected, the level's own.

mod align;
mod class;
mod field_controls;
mod field_row;
mod lists;
mod node;
mod object;
mod paints;
mod parameters;
mod prefab;
mod purpose;
mod rows;
mod several;
mod surfaces;

use bevy::prelude::{In, InMut, ResMut, World};
use bevy_egui::egui::Ui;

use crate::document::{Document, Target};
use crate::one_shot::run_with;
use crate::play::Play;
use crate::shell::buttons::Buttons;
use crate::tools::Toolbox;
use crate::widgets::fields::row;

pub(super) fn show(ui: &mut Ui, world: &mut World) {
    if world.resource::<Play>().is_on() || world.resource::<Toolbox>().is_dragging() {
        ui.disable();
    }
    let document = world.resource::<Document>();
    let first = document.selection().first().copied();
    let only = document.selected();
    // A number that is still being typed must not land in the next thing to be selected.
    ui.push_id(first, |ui| match only {
        Some(target) => run_with(world, show_one, (ui, target)),
        None if first.is_some() => run_with(world, several::show, ui),
        None => run_with(world, show_level, ui),
    });
    ui.push_id(("class", first), |ui| run_with(world, class::show, ui));
    run_with(world, surfaces::show, ui);
}

fn show_level(InMut(ui): InMut<Ui>, mut buttons: Buttons, mut document: ResMut<Document>) {
    rows::show_title(ui, &document.name);
    let mut opt_in = document.level().wall_run_opt_in;
    ui.label("The character can wall-run on");
    ui.radio_value(&mut opt_in, false, "any wall that is not ruled out");
    ui.radio_value(&mut opt_in, true, "only walls that are set runnable");
    if opt_in != document.level().wall_run_opt_in {
        document.apply("the wall-run setting", |edit| {
            edit.set_wall_run_opt_in(opt_in)
        });
    }
    let game = document.level().game().map(|game| game.path().file_name());
    let name = game.flatten().map(|name| name.to_string_lossy());
    row(ui, "Game", |ui| {
        buttons.show(
            ui,
            buttons.actions.add.game,
            name.as_deref().unwrap_or("Choose…"),
        );
    });
    ui.separator();
    ui.weak(
        "Point at a surface to see what it is, and why.\n\n\
         Click it to move it or tag it. Press B and drag to draw a block, or V for a room.\n\n\
         Right-click it for more. F5 plays the level.",
    );
}

/// The fields work on a copy of the object, which replaces it if anything changed.
fn show_one(
    (InMut(ui), In(target)): (InMut<Ui>, In<Target>),
    mut buttons: Buttons,
    mut document: ResMut<Document>,
) {
    let Some(original) = document.level().objects.get(&target.object) else {
        return;
    };
    if !document.scope().owns(original) {
        prefab::show_member(ui, &mut buttons, &document, target);
        return;
    }
    let mut copy = original.clone();
    if original.locked {
        ui.checkbox(&mut copy.locked, "Locked");
    }
    ui.add_enabled_ui(!original.locked, |ui| match target.node {
        Some(index) => node::show(ui, &mut buttons, &document, &mut copy, index),
        None => object::show(ui, &mut buttons, &document, &mut copy),
    });
    if copy != *original {
        document.preview("the inspector's change", |edit| {
            edit.put(target.object, Some(copy));
        });
    }
}
