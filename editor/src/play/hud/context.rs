//! What each part of the HUD reads, and the layout that they share.

use bevy::prelude::Vec3;
use bevy_egui::egui::{Align2, Color32, Pos2, Rect};
use parapet_runtime::movement::{Posture, State};
use parapet_runtime::plugin::Character;
use parapet_runtime::plugin::figures::hands_of;
use parapet_runtime::profile::Profile;
use parapet_runtime::world::World;

use crate::play::combat::Combat;
use crate::play::keys::KeyNames;
use crate::play::state::Play;
use crate::viewport::Canvas;

/// Between the HUD and the edge of the picture, in points.
const MARGIN: f32 = 10.0;
/// Between two plates of a column, in points.
const ROW_GAP: f32 = 4.0;
/// Name tags are attached at this share of the body's height.
const OVERHEAD: f32 = 1.05;

pub(in crate::play) struct Hud<'a> {
    pub canvas: Canvas,
    pub play: &'a Play,
    pub combat: &'a Combat,
    pub character: &'a Character,
    /// The character's state as it is drawn on this frame, between two ticks.
    pub state: State,
    pub world: &'a World,
    pub keys: KeyNames<'a>,
}

impl Hud<'_> {
    pub(super) fn profile(&self) -> &Profile {
        &self.character.profile
    }

    /// The picture, less its margin.
    pub(super) fn area(&self) -> Rect {
        self.canvas.painter.clip_rect().shrink(MARGIN)
    }

    /// The hand that holds the rope of a character who is on one.
    pub(super) fn rope_hand(&self, posture: &Posture) -> Vec3 {
        let [_, right] = hands_of(posture, self.profile().body.height, None);
        right.unwrap_or(posture.position)
    }

    /// What the character's eye is aimed at, or else the point `range` metres along its view. That
    /// need not be the picture's middle, since the camera is elsewhere.
    pub(super) fn aimed_at(&self, range: f32) -> Vec3 {
        let eye = self.state.eye(self.profile());
        let look = self.character.input.look();
        let hit = self.world.ray(eye, look, range);
        hit.map_or(eye + look * range, |hit| hit.point)
    }

    /// The point just above the head of a character that stands at `feet`.
    pub(super) fn overhead(&self, feet: Vec3) -> Vec3 {
        feet + Vec3::Y * self.profile().body.height * OVERHEAD
    }
}

/// Plates of text, one under another.
pub(super) struct Column<'a> {
    canvas: &'a Canvas,
    /// The corner of the next plate.
    corner: Pos2,
    anchor: Align2,
}

impl<'a> Column<'a> {
    /// A column that runs down from a place on the rim of the HUD.
    pub fn new(hud: &'a Hud, anchor: Align2) -> Self {
        Self {
            canvas: &hud.canvas,
            corner: anchor.pos_in_rect(&hud.area()),
            anchor,
        }
    }

    /// Paints the next plate, and returns its rectangle.
    pub fn add(&mut self, text: &str, size: f32, color: Color32) -> Rect {
        let plate = self
            .canvas
            .plate(self.corner, self.anchor, text, size, color);
        self.corner.y = plate.bottom() + ROW_GAP;
        plate
    }
}
