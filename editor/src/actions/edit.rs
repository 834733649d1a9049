//! The Edit menu: history, copies, selection and surfaces.

use bevy_egui::egui::{Key, Modifiers};
use parapet_runtime::level::{Preset, Tag};

use super::{Action, SHIFT_COMMAND, editing, selected, unlocked};
use crate::document::Target;
use crate::model::Model;
use crate::tools::Tool;

pub(super) static ACTIONS: &[Action] = &[
    editing("Undo", undo)
        .with(Modifiers::COMMAND, Key::Z)
        .only_if(|model| model.document.undoable().is_some()),
    editing("Redo", redo)
        .with(SHIFT_COMMAND, Key::Z)
        .only_if(|model| model.document.redoable().is_some()),
    unlocked("Cut", cut)
        .with(Modifiers::COMMAND, Key::X)
        .apart(),
    selected("Copy", |model| model.copy()).with(Modifiers::COMMAND, Key::C),
    editing("Paste at the cursor", |model| model.paste(model.tools.spot))
        .with(Modifiers::COMMAND, Key::V),
    editing("Paste in place", |model| model.paste(None)).with(SHIFT_COMMAND, Key::V),
    selected("Duplicate", |model| {
        model.document.duplicate(*model.orbit.transform().right())
    })
    .with(Modifiers::COMMAND, Key::D),
    editing("Repeat the duplicate", |model| model.document.repeat())
        .with(Modifiers::COMMAND, Key::R)
        .only_if(|model| model.document.can_repeat()),
    unlocked("Delete", |model| model.document.delete()).on(Key::Delete),
    editing("Put the tool down", |model| model.tools.tool = Tool::Move)
        .on(Key::Escape)
        .only_if(|model| {
            matches!(
                model.tools.tool,
                Tool::Draw(_) | Tool::Place | Tool::Ruler | Tool::Route | Tool::Arc
            )
        })
        .apart(),
    editing("Select all", select_all).with(Modifiers::COMMAND, Key::A),
    selected("Select the parent", select_parent).on(Key::PageUp),
    selected("Select nothing", |model| model.document.select([])).on(Key::Escape),
    selected("Preset: plain", |model| {
        model.document.set_preset(None, None)
    })
    .apart(),
    preset::<0>("Preset: runnable"),
    preset::<1>("Preset: no wall-run"),
    preset::<2>("Preset: grapple"),
    preset::<3>("Preset: hazard"),
    preset::<4>("Preset: decoration"),
    preset::<5>("Preset: invisible blocker"),
    selected("Switch NoWallRun", switch_no_wall_run).on(Key::N),
    editing("Wall-running is opt-in", switch_opt_in)
        .showing(|model| model.document.level().wall_run_opt_in),
];

const fn preset<const INDEX: usize>(name: &'static str) -> Action {
    selected(name, |model| {
        model.document.set_preset(None, Preset::all().nth(INDEX))
    })
}

fn undo(model: &mut Model) {
    model.document.commit();
    model.session.notice = format!("Undid {}", model.document.undoable().unwrap_or_default());
    model.document.undo();
}

fn redo(model: &mut Model) {
    model.session.notice = format!("Redid {}", model.document.redoable().unwrap_or_default());
    model.document.redo();
}

fn cut(model: &mut Model) {
    model.copy();
    model.document.delete();
}

fn select_all(model: &mut Model) {
    let free = model
        .document
        .level()
        .objects
        .iter()
        .filter(|(_, object)| !object.hidden && !object.locked);
    let all: Vec<Target> = free.map(|(id, _)| (*id).into()).collect();
    model.document.select(all);
}

/// From a node to its parent, and from an object to its group.
fn select_parent(model: &mut Model) {
    let document = &mut *model.document;
    let parents = document
        .selection()
        .iter()
        .filter_map(|target| target.parent(document.level()));
    let parents =
        Some(parents.collect()).filter(|found: &crate::document::Selection| !found.is_empty());
    document.select(parents.unwrap_or_else(|| document.with_groups(document.selection().clone())));
}

fn switch_no_wall_run(model: &mut Model) {
    let on = model.document.surfaces(None).has(Tag::NoWallRun) != Some(true);
    model.document.set_tag(None, Tag::NoWallRun, on);
}

fn switch_opt_in(model: &mut Model) {
    model.document.apply("the wall-run setting", |edit| {
        edit.set_opt_in(!edit.level().wall_run_opt_in)
    });
}
