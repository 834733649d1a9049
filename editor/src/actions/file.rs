//! The File menu.

use std::path::PathBuf;

use bevy::prelude::*;
use bevy_egui::egui::{Key, Modifiers};

use super::action::{SHIFT_COMMAND, always, editing};
use super::menu::{ActionId, KeysColumn, MenuBuilder, MenuEntry};
use crate::background::Exporting;
use crate::dialogs::{Dialogs, Purpose};
use crate::document::{Document, Opening};
use crate::icons;
use crate::levels;
use crate::requests::{ShellRequest, ask_shell};
use crate::workflows::importing::ImportRequests;
use crate::workflows::leaving::Leaving;
use crate::workflows::saving;

pub(crate) struct FileActions {
    pub new: ActionId,
    pub open: ActionId,
    pub save: ActionId,
    pub save_as: ActionId,
    pub import: ActionId,
    pub relink: ActionId,
    pub swap: ActionId,
    pub add_folder: ActionId,
    pub open_profile: ActionId,
    pub save_profile: ActionId,
    pub quit: ActionId,
}

pub(super) fn declare(menu: &mut MenuBuilder) -> FileActions {
    menu.begin("File", KeysColumn::Files);
    let new = menu.add(editing("New", new_level).chord(Modifiers::COMMAND, Key::N));
    let open = menu.add(
        editing("Open…", ask_for(Purpose::OpenLevel))
            .icon(icons::FOLDER_OPEN)
            .chord(Modifiers::COMMAND, Key::O),
    );
    menu.add_entry(MenuEntry::RecentFiles);
    let show_start_screen = ask_shell(ShellRequest::ShowStartScreen);
    menu.add(editing("Start screen", show_start_screen));
    declare_built_in_levels(menu);

    menu.separator();
    let save = menu.add(
        always("Save", saving::save)
            .icon(icons::FLOPPY_DISK)
            .chord(Modifiers::COMMAND, Key::S),
    );
    let save_as =
        menu.add(always("Save as…", ask_for(Purpose::SaveLevel)).chord(SHIFT_COMMAND, Key::S));
    declare_exports(menu);

    menu.separator();
    let import = menu.add(
        editing("Import a model…", ask_for(Purpose::Import)).chord(Modifiers::COMMAND, Key::I),
    );
    let relink = menu.add(
        editing("Relink the import…", ask_to_relink)
            .only_if(|document: &Document| selected_file(document).is_some()),
    );
    let swap = menu.add(
        editing("Swap the model…", ask_for(Purpose::Swap))
            .only_if(|document: &Document| document.swappable().next().is_some()),
    );
    let ask_for_folder = ask_for(Purpose::AssetFolder);
    let add_folder = menu.add(editing("Add a folder of models…", ask_for_folder));

    menu.separator();
    let open_profile = menu.add(always("Open a profile…", ask_for(Purpose::OpenProfile)));
    let ask_for_profile = ask_for(Purpose::SaveProfile);
    let save_profile = menu.add(always("Save the profile as…", ask_for_profile));

    menu.separator();
    let quit = menu.add(always("Quit", quit).chord(Modifiers::COMMAND, Key::Q));
    FileActions {
        new,
        open,
        save,
        save_as,
        import,
        relink,
        swap,
        add_folder,
        open_profile,
        save_profile,
        quit,
    }
}

fn declare_built_in_levels(menu: &mut MenuBuilder) {
    let levels = [
        ("Open the sample", &levels::SAMPLE),
        ("Open the tutorial", &levels::TUTORIAL),
        ("Open the parkour course", &levels::PARKOUR),
        ("Open the cover arena", &levels::ARENA),
        ("Open the outpost", &levels::OUTPOST),
        ("Open a gym for this profile", &levels::GYM),
    ];
    for (name, level) in levels {
        menu.add(editing(name, move |mut leaving: ResMut<Leaving>| {
            *leaving = Leaving::Open(Opening::BuiltIn(level));
        }));
    }
}

fn declare_exports(menu: &mut MenuBuilder) {
    let plain = Purpose::Export { with_tints: false };
    let tinted = Purpose::Export { with_tints: true };
    menu.add(
        editing("Export…", ask_for(plain))
            .chord(Modifiers::COMMAND, Key::E)
            .only_if(Exporting::is_idle),
    );
    menu.add(editing("Export with the tints…", ask_for(tinted)).only_if(Exporting::is_idle));
}

/// A system that opens the file dialog.
pub(super) fn ask_for(purpose: Purpose) -> impl Fn(ResMut<Dialogs>) {
    move |mut dialogs| dialogs.ask(purpose)
}

fn new_level(mut leaving: ResMut<Leaving>) {
    *leaving = Leaving::Open(Opening::New);
}

fn quit(mut leaving: ResMut<Leaving>) {
    *leaving = Leaving::Quit;
}

fn ask_to_relink(
    document: Res<Document>,
    mut requests: ResMut<ImportRequests>,
    mut dialogs: ResMut<Dialogs>,
) {
    requests.relinking = selected_file(&document);
    dialogs.ask(Purpose::Relink);
}

/// The file of the selected import.
fn selected_file(document: &Document) -> Option<PathBuf> {
    let target = document.selected()?;
    let object = document.level().objects.get(&target.object)?;
    Some(object.as_import()?.path.clone())
}
