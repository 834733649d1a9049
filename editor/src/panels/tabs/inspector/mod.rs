//! The selection's numbers. With nothing selected, the level's own.

mod object;
mod surfaces;

use bevy::prelude::Vec3;
use bevy_egui::egui::{self, Ui};
use parapet_runtime::level::{Kind, Object, Placement, limits};

use crate::document::{Selection, Target};
use crate::model::Model;
use crate::panels::buttons::button;
use crate::widgets::fields::{numbers, row, vector};

#[derive(Default)]
pub(in crate::panels) struct Inspector {
    /// The face or material that presets and tags go to, and the selection that it was chosen for.
    part: Option<String>,
    chosen_for: Selection,
    known: Option<surfaces::Known>,
    /// The middle of several things, before the change that is under way.
    middle: Vec3,
}

impl Inspector {
    pub fn show(&mut self, ui: &mut Ui, model: &mut Model) {
        if model.play.is_on() || model.tools.is_dragging() {
            ui.disable();
        }
        if self.chosen_for != *model.document.selection() {
            (self.part, self.known, self.chosen_for) =
                (None, None, model.document.selection().clone());
        }
        // A number that is still being typed must not land in the next thing to be selected.
        ui.push_id(self.chosen_for.first(), |ui| {
            match (model.document.selected(), self.chosen_for.len()) {
                (Some(target), _) => single(ui, model, target),
                (None, 0) => level(ui, model),
                (None, count) => several(ui, model, count, &mut self.middle),
            }
        });
        surfaces::show(ui, model, &mut self.part, &mut self.known);
    }
}

fn level(ui: &mut Ui, model: &mut Model) {
    ui.add(
        egui::Label::new(
            egui::RichText::new(&model.document.name)
                .strong()
                .size(15.0),
        )
        .truncate(),
    );
    let mut opt_in = model.document.level().wall_run_opt_in;
    ui.label("The character can wall-run on");
    let changed = ui.radio_value(&mut opt_in, false, "any wall that is not ruled out")
        | ui.radio_value(&mut opt_in, true, "only walls that are set runnable");
    if changed.changed() {
        model
            .document
            .apply("the wall-run setting", |edit| edit.set_opt_in(opt_in));
    }
    ui.separator();
    ui.weak("Point at a surface to see what it is, and why.\n\nClick it to move it or tag it. Press B and drag to draw a block.\n\nIf the level's own colours look like tints, press K to grey it.");
}

fn several(ui: &mut Ui, model: &mut Model, count: usize, first_middle: &mut Vec3) {
    let document = &mut *model.document;
    let objects = || {
        document
            .selection()
            .iter()
            .filter_map(|target| document.level().objects.get(&target.object))
    };
    let group = objects()
        .next()
        .and_then(|first| first.group.clone())
        .filter(|name| objects().all(|it| it.group.as_ref() == Some(name)));
    let color = objects().find_map(|object| {
        if let Kind::Block(block) = object.kind() {
            Some(block.color)
        } else {
            None
        }
    });
    let size = document
        .frame()
        .map_or(Vec3::ZERO, |frame| frame.bounds.size());
    if let Some(mut name) = group
        && ui
            .add(egui::TextEdit::singleline(&mut name).desired_width(f32::INFINITY))
            .changed()
    {
        document.preview("renaming the group", |edit| {
            edit.each_object(|object| object.group = Some(name.clone()))
        });
    }
    ui.label(format!(
        "{count} things, {:.2} × {:.2} × {:.2} m",
        size.x, size.y, size.z
    ));
    let before = document
        .frame()
        .map_or(Vec3::ZERO, |frame| crate::document::tidy(frame.center()));
    let mut middle = before;
    *first_middle = if document.is_previewing() {
        *first_middle
    } else {
        before
    };
    vector(ui, "Middle", &mut middle, limits::PLACE, 0.02);
    if middle != before {
        document.preview("moving", |edit| {
            edit.transform(bevy::math::Affine3A::from_translation(
                middle - *first_middle,
            ))
        });
    }
    if let Some(mut color) = color
        && row(ui, "Colour", |ui| {
            ui.color_edit_button_srgb(&mut color).changed()
        })
    {
        let paint = |object: &mut Object| {
            if let Kind::Block(mut block) = *object.kind() {
                block.color = color;
                object.set_block(block);
            }
        };
        document.preview("colouring", |edit| edit.each_object(paint));
    }
}

/// Works on a copy of the object, which replaces it if anything changed.
fn single(ui: &mut Ui, model: &mut Model, target: Target) {
    let Some(before) = model.document.level().objects.get(&target.object).cloned() else {
        return;
    };
    let mut object = before.clone();
    if object.locked {
        ui.checkbox(&mut object.locked, "Locked");
    }
    ui.add_enabled_ui(!before.locked, |ui| match target.node {
        Some(index) => node(ui, model, &mut object, index),
        None => object::show(ui, model, &mut object),
    });
    if object != before {
        model.document.preview("the inspector's change", |edit| {
            edit.put(target.object, Some(object))
        });
    }
}

fn placement(
    ui: &mut Ui,
    place: &mut Placement,
    within: std::ops::RangeInclusive<f32>,
    scales: bool,
) {
    vector(ui, "Position", &mut place.at, within, 0.02);
    numbers(
        ui,
        "Rotation",
        place.turn.as_mut(),
        -360.0..=360.0,
        0.5,
        "°",
    );
    if scales || place.scale != Vec3::ONE {
        vector(
            ui,
            "Scale",
            &mut place.scale,
            -limits::SCALE.end()..=*limits::SCALE.end(),
            0.005,
        );
    }
}

fn node(ui: &mut Ui, model: &mut Model, object: &mut Object, index: usize) {
    let Some((name, transform)) = object
        .model()
        .nodes
        .get(index)
        .map(|node| node.name.clone())
        .zip(object.node_transform(index))
    else {
        return;
    };
    ui.horizontal(|ui| {
        button(ui, model, "Select the parent", "⬆");
        ui.add(egui::Label::new(egui::RichText::new(name).strong().size(15.0)).truncate());
    });
    show_size(ui, model);
    let (old, own) = (
        object.overrides.get(&index).copied().unwrap_or_default(),
        Placement::from_transform(transform),
    );
    let before = Placement {
        at: own.at,
        turn: old.turn.unwrap_or(own.turn),
        scale: old.scale.unwrap_or(own.scale),
    };
    let (mut after, mut change) = (before, old);
    placement(ui, &mut after, limits::LOCAL_PLACE, true);
    if let Some(middle) = model
        .document
        .stray_middle()
        .filter(|_| (after.turn, after.scale) != (before.turn, before.scale))
    {
        after.at += before.transform().transform_vector3(middle)
            - after.transform().transform_vector3(middle);
    }
    let changed =
        |now: Vec3, was: Vec3, kept: Option<Vec3>| if now == was { kept } else { Some(now) };
    (change.at, change.turn, change.scale) = (
        changed(after.at, before.at, old.at),
        changed(after.turn, before.turn, old.turn),
        changed(after.scale, before.scale, old.scale),
    );
    if old.at.or(old.turn).or(old.scale).is_some()
        && row(ui, "", |ui| ui.button("Put back as in the file").clicked())
    {
        (change.at, change.turn, change.scale) = (None, None, None);
    }
    if change != old {
        object.overrides.insert(index, change);
    }
}

fn show_size(ui: &mut Ui, model: &Model) {
    let size = model
        .document
        .frame()
        .map_or(Vec3::ZERO, |frame| frame.bounds.size());
    row(ui, "Size", |ui| {
        ui.weak(format!("{:.2} × {:.2} × {:.2} m", size.x, size.y, size.z))
    });
}
