//! The Edit menu: history, copies, selection and surfaces.

use bevy::prelude::*;
use bevy_egui::egui::{Key, Modifiers};
use parapet_runtime::level::{Preset, Tag};

use super::action::{SHIFT_COMMAND, editing, on_selection, on_unlocked};
use super::menu::{ActionId, KeysColumn, MenuBuilder};
use crate::document::{Document, Selection};
use crate::icons;
use crate::notices::Notices;
use crate::text::words;
use crate::tools::{Cursor, Toolbox};
use crate::viewport::Orbit;
use crate::workflows::clipboard;

pub(crate) struct EditActions {
    pub undo: ActionId,
    pub redo: ActionId,
    pub select_parent: ActionId,
}

pub(super) fn declare(menu: &mut MenuBuilder) -> EditActions {
    menu.begin("Edit", KeysColumn::Editing);
    let undo = menu.add(
        editing("Undo", undo)
            .icon(icons::ARROW_U_UP_LEFT)
            .chord(Modifiers::COMMAND, Key::Z)
            .only_if(|document: &Document| document.undoable().is_some()),
    );
    let redo = menu.add(
        editing("Redo", redo)
            .icon(icons::ARROW_U_UP_RIGHT)
            .chord(SHIFT_COMMAND, Key::Z)
            .only_if(|document: &Document| document.redoable().is_some()),
    );

    menu.separator();
    declare_copies(menu);
    menu.add(
        on_unlocked("Delete", on_document(Document::delete))
            .icon(icons::TRASH)
            .in_context_menu()
            .key(Key::Delete),
    );

    menu.separator();
    menu.add(
        editing("Put the tool down", put_tool_down)
            .key(Key::Escape)
            .only_if(|toolbox: &Toolbox| toolbox.in_hand().is_temporary),
    );
    menu.add(
        editing("Select all", select_all)
            .icon(icons::SELECTION_ALL)
            .chord(Modifiers::COMMAND, Key::A),
    );
    let select_parent = menu.add(on_selection("Select the parent", select_parent).key(Key::PageUp));
    let select_nothing = on_document(|document| document.select([]));
    menu.add(on_selection("Select nothing", select_nothing).key(Key::Escape));

    menu.separator();
    declare_surfaces(menu);
    EditActions {
        undo,
        redo,
        select_parent,
    }
}

fn declare_copies(menu: &mut MenuBuilder) {
    menu.add(
        on_unlocked("Cut", cut)
            .icon(icons::SCISSORS)
            .in_context_menu()
            .chord(Modifiers::COMMAND, Key::X),
    );
    menu.add(
        on_selection("Copy", clipboard::copy)
            .icon(icons::COPY)
            .in_context_menu()
            .chord(Modifiers::COMMAND, Key::C),
    );
    menu.add(
        editing("Paste at the cursor", paste_at_cursor)
            .icon(icons::CLIPBOARD)
            .in_context_menu()
            .chord(Modifiers::COMMAND, Key::V),
    );
    menu.add(editing("Paste in place", paste_in_place).chord(SHIFT_COMMAND, Key::V));
    menu.add(
        on_selection("Duplicate", duplicate)
            .icon(icons::COPY_SIMPLE)
            .in_context_menu()
            .chord(Modifiers::COMMAND, Key::D),
    );
    menu.add(
        editing("Repeat the duplicate", on_document(Document::repeat))
            .chord(Modifiers::COMMAND, Key::R)
            .only_if(Document::can_repeat),
    );
}

fn declare_surfaces(menu: &mut MenuBuilder) {
    menu.add(on_selection("Preset: plain", set_preset(None)));
    for preset in Preset::all() {
        // In a menu there is no tooltip to say what it does.
        let name = match preset {
            Preset::Blocker => "Preset: invisible blocker".into(),
            _ => format!("Preset: {}", words(preset.name())),
        };
        menu.add(on_selection(name, set_preset(Some(preset))));
    }
    menu.add(on_selection("Switch NoWallRun", switch_no_wall_run).key(Key::N));
    menu.add(
        editing("Wall-running is opt-in", switch_opt_in)
            .on_if(|document: &Document| document.level().wall_run_opt_in),
    );
}

/// A system that does one thing to the document.
pub(super) fn on_document(change: fn(&mut Document)) -> impl Fn(ResMut<Document>) {
    move |mut document| change(&mut document)
}

fn set_preset(preset: Option<Preset>) -> impl Fn(ResMut<Document>) {
    move |mut document| document.set_preset(None, preset)
}

fn undo(mut document: ResMut<Document>, mut notices: ResMut<Notices>) {
    document.commit();
    let step = document.undoable().unwrap_or_default();
    notices.show_remark(format!("Undid {step}"));
    document.undo();
}

fn redo(mut document: ResMut<Document>, mut notices: ResMut<Notices>) {
    let step = document.redoable().unwrap_or_default();
    notices.show_remark(format!("Redid {step}"));
    document.redo();
}

fn cut(mut commands: Commands) {
    commands.run_system_cached(clipboard::copy);
    commands.run_system_cached(|mut document: ResMut<Document>| document.delete());
}

fn paste_at_cursor(mut commands: Commands, cursor: Res<Cursor>) {
    commands.run_system_cached_with(clipboard::paste, cursor.point);
}

fn paste_in_place(mut commands: Commands) {
    commands.run_system_cached_with(clipboard::paste, None);
}

fn duplicate(mut document: ResMut<Document>, orbit: Res<Orbit>) {
    document.duplicate(*orbit.transform().right());
}

fn put_tool_down(mut toolbox: ResMut<Toolbox>) {
    toolbox.put_down();
}

fn select_all(mut document: ResMut<Document>) {
    let mut all = Selection::new();
    for (id, object) in document.scope().objects(document.level()) {
        if !object.hidden && !object.locked {
            all.insert(id.into());
        }
    }
    document.select(all);
}

/// From a node to its parent, and from an object or a group to the group round it.
fn select_parent(mut document: ResMut<Document>) {
    let parents = document.selection_parents();
    document.select(parents);
}

fn switch_no_wall_run(mut document: ResMut<Document>) {
    let is_on_everywhere = document.surfaces(None).has(Tag::NoWallRun) == Some(true);
    document.set_tag(None, Tag::NoWallRun, !is_on_everywhere);
}

fn switch_opt_in(mut document: ResMut<Document>) {
    let opt_in = !document.level().wall_run_opt_in;
    document.apply("the wall-run setting", |edit| {
        edit.set_wall_run_opt_in(opt_in)
    });
}
