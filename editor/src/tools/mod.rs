//! What the mouse does in the viewport: look around, ask about a surface, select, and move.

mod ghost;
mod gizmo;
mod navigate;

use bevy::prelude::*;
use bevy_egui::egui::{self, PointerButton};
use parapet_runtime::rules::Assessment;
use parapet_runtime::world::Hit;

use crate::document::Document;
use crate::settings::Settings;
use crate::viewport::{Canvas, Lens, Orbit};

pub(crate) const SELECTED: egui::Color32 = egui::Color32::from_rgb(255, 160, 50);

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Tool {
    Select,
    #[default]
    Move,
}

/// The surface under the mouse.
pub(crate) struct Hover {
    pub hit: Hit,
    pub assessment: Assessment,
    revision: u64,
}

#[derive(Resource, Default)]
pub(crate) struct Tools {
    pub tool: Tool,
    pub hover: Option<Hover>,
    /// The viewport's camera and place in the window, as last drawn.
    pub lens: Option<Lens>,
    /// Whether the keys are flying the camera, and so are no shortcuts.
    pub flying: bool,
    drag: Option<gizmo::Drag>,
}

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Tools>().add_systems(Update, ghost::show);
}

impl Tools {
    pub fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    /// Handles a frame of the mouse over the viewport, and draws the selection.
    pub fn interact(
        &mut self,
        response: &egui::Response,
        canvas: &mut Canvas,
        document: &mut Document,
        orbit: &mut Orbit,
        settings: &Settings,
    ) {
        let lens = canvas.lens;
        let pick = |document: &Document, at: egui::Pos2| {
            let ray = lens.ray(Vec2::new(at.x, at.y));
            document.world().pick(ray.origin, *ray.direction)
        };
        let under = response.hover_pos().and_then(|at| pick(document, at));
        self.flying =
            response.is_pointer_button_down_on() && response.ctx.input(|input| input.pointer.secondary_down());
        let navigating = navigate::update(response, &canvas.lens, orbit, under.map(|hit| hit.point), self.flying);
        canvas.lens.eye = orbit.transform();
        let on_gizmo = self.tool == Tool::Move
            && !navigating
            && gizmo::update(response, canvas, document, &mut self.drag, settings.snap);
        if response.clicked_by(PointerButton::Primary) && !navigating && !on_gizmo {
            let clicked = response.interact_pointer_pos().and_then(|at| pick(document, at));
            document.selection = clicked.map(|hit| document.target_of(hit.node));
        }
        if let Some(target) = document.selection {
            canvas.outline(document.bounds_of(target), egui::Stroke::new(1.2, SELECTED));
        }
        let (wanted, revision) = (under.filter(|_| !navigating && !on_gizmo), document.revision());
        if self.hover.as_ref().map(|hover| (hover.hit, hover.revision)) != wanted.map(|hit| (hit, revision)) {
            self.hover = wanted.map(|hit| Hover { hit, assessment: document.rules().assess(&hit), revision });
        }
    }
}
