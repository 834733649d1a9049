//! What other threads work out from the document: tints, routes, problems, proofs, tactics,
//! storeys and exports.

mod analysis;
mod cover_marks;
mod export;
mod route_query;
mod storeys;
mod tactical_views;
mod tactics;
mod tints;
mod verification;

pub(crate) use analysis::Analysis;
use bevy::prelude::{App, IntoScheduleConfigs, Update};
pub(crate) use cover_marks::{CoverMarks, MARKED_WITHIN};
pub(crate) use export::{Export, Exporting, narrowed};
pub(crate) use route_query::RouteQuery;
pub(crate) use storeys::{SECTION_SHARE, Storey, Storeys};
pub(crate) use tactical_views::{Findings, TacticalViews, ViewQuestion, Viewer, timing_teams};
pub(crate) use tactics::{LiveTactics, keep_current as keep_tactics_current};
pub(crate) use tints::{Tints, keep_current as keep_tints_current};
pub(crate) use verification::{MEND_IMPORT, SAMPLES, Verification};

use crate::document::DocumentSystems;
use crate::job::JobError;

pub(crate) fn plugin(app: &mut App) {
    let systems = (
        tints::keep_current,
        analysis::keep_current,
        tactics::keep_current,
        tactical_views::keep_current,
        verification::keep_going,
        storeys::keep_current,
        cover_marks::keep_current,
    );
    app.add_message::<JobError>()
        .init_resource::<Analysis>()
        .init_resource::<CoverMarks>()
        .init_resource::<Exporting>()
        .init_resource::<Verification>()
        .init_resource::<RouteQuery>()
        .init_resource::<Storeys>()
        .init_resource::<LiveTactics>()
        .init_resource::<TacticalViews>()
        .init_resource::<Tints>()
        .add_systems(Update, systems.chain().after(DocumentSystems));
}
