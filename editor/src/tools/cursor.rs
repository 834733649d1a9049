//! What the mouse is over in the viewport.

use bevy::prelude::*;
use parapet_runtime::rules::Assessment;
use parapet_runtime::world::Hit;
use parapet_survey::moves::{self, Remark};

use crate::document::Document;
use crate::viewport::{Pane, ViewCamera};

/// A surface whose normal rises less than this, so that it is steeper than 60°, is a wall to tools.
const WALL_NORMAL_RISE: f32 = 0.5;

#[derive(Resource, Default)]
pub(crate) struct Cursor {
    /// Whether a right click has asked for the menu, which has not opened yet.
    pub asks_for_menu: bool,
    /// Whether something else under the mouse has been explained in this frame, such as a glyph.
    pub is_explained: bool,
    /// The main pane's camera and its place in the window, as last drawn.
    pub camera: Option<ViewCamera>,
    /// The same for the plan, in a split view.
    pub plan_camera: Option<ViewCamera>,
    /// The pane that has the mouse, or that had it last.
    pub pane: Pane,
    /// The point under the mouse, on a surface or else on the grid.
    pub point: Option<SurfacePoint>,
    /// The surface under the mouse, unless a tool has a use for the mouse.
    pub hover: Option<Hover>,
    /// The face or material that was last clicked.
    pub clicked_part: Option<String>,
}

/// A point on a surface, with the surface's unit normal.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct SurfacePoint {
    pub position: Vec3,
    pub normal: Vec3,
}

/// A surface, and what the rules say of it.
pub(crate) struct Hover {
    pub hit: Hit,
    pub assessment: Assessment,
    /// What the moves that have no class of wall say of it.
    pub remarks: Vec<Remark>,
    /// The document's revision that was assessed.
    revision: u64,
}

impl SurfacePoint {
    /// A point on a level floor.
    pub fn on_floor(position: Vec3) -> Self {
        Self {
            position,
            normal: Vec3::Y,
        }
    }

    /// Whether things are drawn on it and put against it as on a wall.
    pub(super) fn is_wall(&self) -> bool {
        self.normal.y.abs() < WALL_NORMAL_RISE
    }

    /// The normal made level for a wall, and upright for anything else.
    pub(super) fn squared_normal(&self) -> Vec3 {
        if self.is_wall() {
            self.normal.with_y(0.0).normalize_or(Vec3::Y)
        } else {
            Vec3::Y * self.normal.y.signum()
        }
    }
}

impl From<Hit> for SurfacePoint {
    fn from(hit: Hit) -> Self {
        Self {
            position: hit.point,
            normal: hit.normal,
        }
    }
}

impl Cursor {
    /// The camera of the pane that has the mouse, or that had it last.
    pub fn active_camera(&self) -> Option<ViewCamera> {
        let plan = self.plan_camera.filter(|_| self.pane == Pane::Plan);
        plan.or(self.camera)
    }

    /// The point under the mouse or, if the mouse is elsewhere, in the middle of the view.
    pub fn point_or_middle(&self, document: &Document) -> Option<SurfacePoint> {
        if self.point.is_some() {
            return self.point;
        }
        let camera = self.active_camera()?;
        let ahead = camera.pick(document.world(), camera.rect.center())?;
        Some(ahead.into())
    }

    /// Assesses a surface, unless neither it nor the level has changed since the last frame.
    pub(super) fn hover_over(&mut self, hit: Option<Hit>, document: &Document) {
        let Some(hit) = hit else {
            self.hover = None;
            return;
        };
        let revision = document.revision();
        let known = self.hover.as_ref();
        if known.is_some_and(|hover| hover.hit == hit && hover.revision == revision) {
            return;
        }
        self.hover = Some(Hover {
            hit,
            assessment: document.rules().assess(&hit),
            remarks: moves::explain(document.rules(), &hit),
            revision,
        });
    }

    pub(super) fn forget_level(&mut self) {
        *self = Self {
            camera: self.camera,
            plan_camera: self.plan_camera,
            pane: self.pane,
            ..default()
        };
    }
}
