//! The leaps from the edge or the wall under the mouse. One that is pinned stays, and follows
//! edits.

use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, Key, Stroke};
use parapet_survey::routes::{JumpArc, Takeoff};

use super::context::{ToolCanvas, ToolContext};
use super::tool::{Outcome, Tool, ToolMenu};
use crate::document::Document;
use crate::icons;
use crate::one_shot::run;
use crate::play::Trails;
use crate::viewport::Canvas;

pub(super) static TOOL: Tool = Tool {
    name: "Arc tool",
    label: "Arc",
    icon: icons::ARROW_ARC_RIGHT,
    key: Some(Key::J),
    menu: Some(ToolMenu::Analyse),
    hint: "Point at an edge or a runnable wall  ·  \
           Click to pin the arcs, so that they follow your edits  ·  Esc ends",
    is_temporary: true,
    update: |world| run(world, update),
    every_frame: |world| run(world, paint),
    reset: |world| world.insert_resource(Arcs::default()),
    ..Tool::BLANK
};

/// A leap with no landing is labelled where it has fallen this many metres, which is still in view.
const LABELLED_FALL: f32 = 1.0;

#[derive(Resource, Default)]
pub(crate) struct Arcs {
    pub shown: Vec<JumpArc>,
    /// The takeoff under the mouse in this frame.
    hovered: Option<Takeoff>,
    pinned: Option<Takeoff>,
    /// What `shown` was played for.
    played_from: Option<Takeoff>,
    played_revision: u64,
}

struct Label {
    position: egui::Pos2,
    text: String,
}

impl Arcs {
    pub fn is_pinned(&self) -> bool {
        self.pinned.is_some()
    }

    /// Plays the leaps again if the takeoff or the level has changed.
    fn refresh(&mut self, document: &Document) {
        let takeoff = self.hovered.take().or(self.pinned);
        if takeoff == self.played_from && document.revision() == self.played_revision {
            return;
        }
        self.played_from = takeoff;
        self.played_revision = document.revision();
        self.shown = match takeoff {
            Some(takeoff) => takeoff.arcs(document.rules()),
            None => Vec::new(),
        };
    }
}

/// A click pins the takeoff under the mouse or, where there is none, lets go of the pinned one.
fn update(context: ToolContext, mut arcs: ResMut<Arcs>) -> Outcome {
    if context.pointer.is_over
        && let Some(hit) = context.pick(context.pointer.position)
    {
        let sight = hit.point - context.mouse_camera().eye.translation;
        arcs.hovered = Takeoff::at(context.document.rules(), &hit, sight);
    }
    if context.pointer.clicked {
        arcs.pinned = arcs.hovered;
    }
    Outcome::Used
}

fn paint(
    canvas: Res<ToolCanvas>,
    document: Res<Document>,
    mut arcs: ResMut<Arcs>,
    mut trails: Local<Trails>,
) {
    arcs.refresh(&document);
    let paths = Vec::from_iter(arcs.shown.iter().map(|arc| arc.states.as_slice()));
    trails.draw(&canvas, &document, &paths, 3.0);
    let radius = document.profile().body.radius;
    let mut labels = Vec::new();
    for arc in &arcs.shown {
        if let Some(landing) = arc.states.last().filter(|_| arc.lands) {
            let radii = [Vec3::X * radius, Vec3::Z * radius];
            canvas.ring(landing.position, radii, Stroke::new(2.0, Color32::WHITE));
        }
        labels.extend(label_of(arc, &canvas));
    }
    paint_stacked(&canvas, labels);
}

fn label_of(arc: &JumpArc, canvas: &Canvas) -> Option<Label> {
    let takeoff = arc.states.first()?.position;
    if arc.lands {
        let landing = arc.states.last()?.position;
        let distance = (landing - takeoff).xz().length();
        return Some(Label {
            position: canvas.project(landing)?,
            text: format!("{}  {distance:.1} m", arc.name),
        });
    }
    let mut positions = arc.states.iter().map(|state| state.position);
    let falling = positions.rfind(|position| position.y >= takeoff.y - LABELLED_FALL)?;
    Some(Label {
        position: canvas.project(falling)?,
        text: format!("{}: no landing", arc.name),
    })
}

/// Puts each label below the one before, so that none hides another.
fn paint_stacked(canvas: &Canvas, mut labels: Vec<Label>) {
    labels.sort_by(|a, b| a.position.y.total_cmp(&b.position.y));
    let mut free_from = f32::MIN;
    for label in labels {
        let top = egui::pos2(label.position.x, free_from.max(label.position.y + 8.0));
        let anchor = egui::Align2::CENTER_TOP;
        let plate = canvas.plate(top, anchor, &label.text, 12.0, Color32::WHITE);
        free_from = plate.bottom() + 1.0;
    }
}
