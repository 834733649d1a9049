//! The leaps from the edge or the wall under the mouse. One that is pinned stays, and follows edits.

use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, Stroke};
use parapet_runtime::rules::Rules;
use parapet_runtime::world::Hit;
use parapet_survey::routes::{JumpArc, Takeoff};

use crate::play::trail;
use crate::viewport::Canvas;

#[derive(Default)]
pub(crate) struct Arcs {
    pinned: Option<Takeoff>,
    /// What is shown, and the takeoff and the revision that it was played for.
    pub shown: Vec<JumpArc>,
    played: Option<(Takeoff, u64)>,
}

impl Arcs {
    /// `pointed` is the surface under the mouse while the tool is in hand. A click pins its takeoff, or lets go.
    pub(super) fn update(
        &mut self,
        canvas: &Canvas,
        (rules, revision): (Rules, u64),
        pointed: Option<Hit>,
        clicked: bool,
    ) {
        let hovered = pointed
            .and_then(|hit| Takeoff::at(rules, &hit, hit.point - canvas.lens.eye.translation));
        if clicked {
            self.pinned = hovered;
        }
        let wanted = hovered.or(self.pinned).map(|takeoff| (takeoff, revision));
        if std::mem::replace(&mut self.played, wanted) != wanted {
            self.shown = wanted
                .map(|(takeoff, _)| takeoff.arcs(rules))
                .unwrap_or_default();
        }
        self.shown
            .iter()
            .for_each(|arc| trail(canvas, rules.world, &arc.states, 3.0));
        let mut labels = Vec::from_iter(
            self.shown
                .iter()
                .filter_map(|arc| landing(canvas, arc, rules.profile.body.radius)),
        );
        labels.sort_by(|a, b| a.0.y.total_cmp(&b.0.y));
        // Each goes below the one before, so that none hides another.
        labels.into_iter().fold(f32::MIN, |free, (at, text)| {
            canvas
                .plate(
                    egui::pos2(at.x, free.max(at.y + 8.0)),
                    egui::Align2::CENTER_TOP,
                    &text,
                    12.0,
                    Color32::WHITE,
                )
                .bottom()
                + 1.0
        });
    }

    pub fn is_pinned(&self) -> bool {
        self.pinned.is_some()
    }
}

/// Rings an arc's landing. Returns its label, and where in the window that belongs.
fn landing(canvas: &Canvas, arc: &JumpArc, radius: f32) -> Option<(egui::Pos2, String)> {
    let (first, last) = arc.states.first().zip(arc.states.last())?;
    if !arc.lands {
        let level = arc
            .states
            .iter()
            .rfind(|state| state.position.y >= first.position.y - 1.0)?;
        return Some((
            canvas.project(level.position)?,
            format!("{}: no landing", arc.name),
        ));
    }
    canvas.ring(
        last.position,
        [Vec3::X * radius, Vec3::Z * radius],
        Stroke::new(2.0, Color32::WHITE),
    );
    Some((
        canvas.project(last.position)?,
        format!(
            "{}  {:.1} m",
            arc.name,
            (last.position - first.position).xz().length()
        ),
    ))
}
