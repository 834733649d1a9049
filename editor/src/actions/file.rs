//! The File menu.

use bevy_egui::egui::{Key, Modifiers};

use super::{Action, SHIFT_COMMAND, always, editing};
use crate::dialogs::Purpose;
use crate::document::Opening;
use crate::levels;
use crate::model::Leaving;

pub(super) static ACTIONS: &[Action] = &[
    editing("New", |model| {
        model.session.leaving = Some(Leaving::Open(Opening::New))
    })
    .with(Modifiers::COMMAND, Key::N),
    editing("Open…", |model| model.dialogs.ask(Purpose::OpenLevel))
        .with(Modifiers::COMMAND, Key::O),
    editing("Start screen", |model| model.session.start_screen = true),
    editing("Open the sample", |model| {
        model.open_built_in(&levels::SAMPLE)
    }),
    editing("Open the tutorial", |model| {
        model.open_built_in(&levels::TUTORIAL)
    }),
    editing("Open the parkour course", |model| {
        model.open_built_in(&levels::PARKOUR)
    }),
    editing("Open the cover arena", |model| {
        model.open_built_in(&levels::ARENA)
    }),
    editing("Open a gym for this profile", |model| {
        model.open_built_in(&levels::GYM)
    }),
    always("Save", |model| model.save())
        .with(Modifiers::COMMAND, Key::S)
        .apart(),
    always("Save as…", |model| model.dialogs.ask(Purpose::SaveLevel)).with(SHIFT_COMMAND, Key::S),
    editing("Export…", |model| {
        model.dialogs.ask(Purpose::Export(false))
    })
    .with(Modifiers::COMMAND, Key::E)
    .only_if(|model| !model.exporting.is_busy()),
    editing("Export with the tints…", |model| {
        model.dialogs.ask(Purpose::Export(true))
    })
    .only_if(|model| !model.exporting.is_busy()),
    editing("Import a model…", |model| {
        model.dialogs.ask(Purpose::Import)
    })
    .with(Modifiers::COMMAND, Key::I)
    .apart(),
    editing("Relink the import…", |model| {
        model.session.relinking = model.selected_file();
        model.dialogs.ask(Purpose::Relink);
    })
    .only_if(|model| model.selected_file().is_some()),
    editing("Add a folder of models…", |model| {
        model.dialogs.ask(Purpose::AssetFolder)
    }),
    always("Open a profile…", |model| {
        model.dialogs.ask(Purpose::OpenProfile)
    })
    .apart(),
    always("Save the profile as…", |model| {
        model.dialogs.ask(Purpose::SaveProfile)
    }),
    always("Quit", |model| model.session.leaving = Some(Leaving::Quit))
        .with(Modifiers::COMMAND, Key::Q)
        .apart(),
];
