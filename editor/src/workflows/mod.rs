//! What the user does with files, where that takes more than the document: opening, saving,
//! exporting, importing and pasting.
//!
//! Each step is a system, which an action or a panel runs through `Commands`.

pub(crate) mod clipboard;
pub(crate) mod exporting;
pub(crate) mod files;
mod game;
pub(crate) mod importing;
pub(crate) mod leaving;
pub(crate) mod pictures;
pub(crate) mod profiles;
pub(crate) mod reloading;
pub(crate) mod saving;
pub(crate) mod scale_offer;

use bevy::prelude::*;

use crate::dialogs::Dialogs;
use crate::document::DocumentSystems;
use crate::notices::Notices;

pub(crate) fn plugin(app: &mut App) {
    let each_frame = (
        files::use_chosen_file,
        files::use_dropped_files,
        leaving::hear_close_button,
        game::follow_definitions,
        reloading::take_imported_files,
        pictures::take_read_pictures,
        exporting::report_outcome,
    );
    app.init_resource::<Dialogs>()
        .init_resource::<Notices>()
        .init_resource::<clipboard::Copied>()
        .init_resource::<importing::ImportRequests>()
        .init_resource::<leaving::Leaving>()
        .init_resource::<profiles::ProfileDraft>()
        .init_resource::<saving::SaveConflict>()
        .init_resource::<scale_offer::PendingScaleOffer>()
        .add_systems(Update, each_frame.chain().before(DocumentSystems));
}
