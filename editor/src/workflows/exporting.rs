//! Starting an export, and telling the user how it went.

use std::path::PathBuf;

use bevy::prelude::*;

use crate::background::{Export, Exporting, Tints};
use crate::dialogs::Dialogs;
use crate::disk::check_not_a_source;
use crate::document::Document;
use crate::notices::Notices;
use crate::settings::Settings;

pub(super) fn start(
    (In(path), In(with_tints)): (In<PathBuf>, In<bool>),
    document: Res<Document>,
    tints: Res<Tints>,
    settings: Res<Settings>,
    mut exporting: ResMut<Exporting>,
    mut dialogs: ResMut<Dialogs>,
    mut notices: ResMut<Notices>,
) {
    let level = document.level();
    let only_reached = settings.overlays.only_reached;
    let reached_by = only_reached.then(|| document.stepper().clone());
    let allowed = check_not_a_source(&path, level, document.profile_source());
    match allowed.and_then(|()| Export::new(&path, level, with_tints, reached_by)) {
        Ok(export) => {
            exporting.start(export, &document, &tints);
            notices.show_remark("Exporting…");
            dialogs.exported = Some(path);
        }
        Err(error) => notices.show_error(error),
    }
}

pub(super) fn report_outcome(
    settings: Res<Settings>,
    mut exporting: ResMut<Exporting>,
    mut notices: ResMut<Notices>,
) {
    match exporting.finished() {
        Some(Ok(path)) => {
            let mut remark = format!("Exported {}", path.display());
            if settings.overlays.only_reached {
                remark += ", with only the tints that are reached";
            }
            notices.show_remark(remark);
        }
        Some(Err(error)) => {
            notices.remark = None;
            notices.show_error(error);
        }
        None => {}
    }
}
