//! What other threads work out from the document: the tints, the routes and problems, the proof, and exports.

mod analysis;
mod export;
mod proof;
mod tints;

pub(crate) use analysis::{Analysis, REACH_SHADES};
use bevy::prelude::{App, IntoScheduleConfigs, Update};
pub(crate) use export::{Export, Exporting, narrowed};
pub(crate) use proof::{MEND_IMPORT, Proof, SAMPLES, describe};
pub(crate) use tints::{Tints, keep_current as keep_tints_current};

use crate::document::DocumentSystems;
use crate::job::JobError;

pub(crate) fn plugin(app: &mut App) {
    let systems = (
        tints::keep_current,
        analysis::keep_current,
        proof::keep_going,
    );
    app.add_message::<JobError>();
    app.add_systems(Update, systems.chain().after(DocumentSystems));
}
