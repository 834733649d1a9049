//! The Prefab menu.

use bevy::prelude::*;
use bevy_egui::egui::{Key, Modifiers};

use super::action::{editing, on_unlocked};
use super::edit::on_document;
use super::file::ask_for;
use super::menu::{ActionId, KeysColumn, MenuBuilder};
use crate::dialogs::{Dialogs, Purpose};
use crate::document::Document;
use crate::icons;

pub(crate) struct PrefabActions {
    pub edit: ActionId,
    pub finish: ActionId,
    pub revert: ActionId,
    pub unpack: ActionId,
}

pub(super) fn declare(menu: &mut MenuBuilder) -> PrefabActions {
    menu.begin("Prefab", KeysColumn::Files);
    menu.add(
        on_unlocked("Make a prefab…", ask_for_file)
            .icon(icons::STACK_PLUS)
            .in_context_menu()
            .chord(Modifiers::COMMAND, Key::M),
    );
    menu.add(editing("Place a prefab…", ask_for(Purpose::Import)));
    menu.separator();
    let edit = menu.add(
        editing("Edit the prefab", on_document(Document::enter_prefab))
            .icon(icons::PENCIL_SIMPLE)
            .in_context_menu()
            .only_if(|document: &Document| document.selected_copy().is_some()),
    );
    let finish = menu.add(
        editing("Finish the prefab", on_document(Document::leave_prefab))
            .icon(icons::CHECK)
            .in_context_menu()
            .key(Key::Escape)
            .only_if(|document: &Document| !document.scope().is_level()),
    );
    menu.separator();
    let revert = menu.add(
        editing("Revert to the prefab", on_document(Document::revert))
            .only_if(Document::can_revert),
    );
    let unpack = menu.add(
        editing("Unpack", on_document(Document::unpack))
            .icon(icons::STACK_MINUS)
            .in_context_menu()
            .only_if(|document: &Document| !document.unpackable().is_empty()),
    );
    PrefabActions {
        edit,
        finish,
        revert,
        unpack,
    }
}

/// Suggests a file beside the level, named after what is selected.
fn ask_for_file(document: Res<Document>, mut dialogs: ResMut<Dialogs>) {
    let group = document.selected_group().and_then(|mut path| path.pop());
    let first = document.selection().first();
    let name = group.or(first.map(|target| target.name(document.level()).into()));
    let words = name.unwrap_or_default().to_lowercase();
    dialogs.prefab_name = words.replace(|letter: char| !letter.is_alphanumeric(), "-");
    dialogs.ask(Purpose::MakePrefab);
}
