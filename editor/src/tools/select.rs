//! Selecting by a click or by a box, and showing what is selected.

use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, Stroke};
use parapet_runtime::level::NodeId;

use super::hand::{Gesture, Hand, SELECTED};
use super::pins::Pin;
use crate::document::{Selection, Target};
use crate::viewport::position;

/// No more things than this get a box of their own.
const OUTLINED: usize = 300;

/// A box that is being dragged from this corner.
pub(super) struct Marquee(pub Vec2);

/// Selects what is under the mouse, and returns the face or material there.
pub(super) fn click(hand: &mut Hand, pins: &[Pin]) -> Option<String> {
    let (document, ray) = (&mut *hand.document, hand.canvas.lens.ray(hand.mouse));
    let unlocked = |node: NodeId| !Target::from(node).is_locked(document.level());
    let hit = document
        .world()
        .pick_among(ray.origin, *ray.direction, unlocked);
    let pin = pins
        .iter()
        .rfind(|pin| pin.is_under(hand.mouse) && !pin.target.is_locked(document.level()));
    let target = pin
        .map(|pin| pin.target)
        .or(hit.map(|hit| document.target_of(hit.node)));
    let picked = |target: Target| {
        if hand.double_clicked && !hand.shift {
            [target].into()
        } else {
            document.picked_with(target)
        }
    };
    let picked = target.map(picked).unwrap_or_default();
    if hand.shift {
        document.toggle(picked)
    } else {
        document.select(picked)
    }
    document.part_at(&hit.filter(|_| pin.is_none())?)
}

/// Outlines the selection and, with `all`, every object.
pub(super) fn outline(hand: &Hand, all: bool) {
    let (document, canvas) = (&*hand.document, hand.canvas);
    for id in document
        .level()
        .objects
        .keys()
        .take(if all { OUTLINED } else { 0 })
    {
        canvas.outline(
            document.own_frame((*id).into()).corners(),
            Stroke::new(1.0, Color32::from_white_alpha(110)),
        );
    }
    let (several, color) = (
        document.selection().len() > 1,
        if document.can_change() {
            SELECTED
        } else {
            Color32::GRAY
        },
    );
    for frame in document.frame().into_iter() {
        canvas.outline(
            frame.corners(),
            Stroke::new(1.2, color.gamma_multiply(if several { 0.4 } else { 1.0 })),
        );
    }
    for target in document.selection().iter().take(OUTLINED) {
        let frame = document
            .frame()
            .filter(|_| !several)
            .unwrap_or_else(|| document.own_frame(*target));
        if several {
            canvas.outline(frame.corners(), Stroke::new(1.2, color));
        }
        if let Some(way) = document
            .level()
            .objects
            .get(&target.object)
            .and_then(|object| object.motion.shuttle())
        {
            canvas.outline(
                frame.corners().map(|corner| corner + way.by),
                Stroke::new(1.0, Color32::WHITE),
            );
            canvas.arrow(
                frame.center(),
                frame.center() + way.by,
                Stroke::new(1.5, Color32::WHITE),
            );
        }
    }
}

impl Marquee {
    /// What lies wholly within the box, so that the floor behind it is left alone.
    fn within(&self, hand: &Hand) -> Selection {
        let (document, area) = (&*hand.document, Rect::from_corners(self.0, hand.mouse));
        let is_within = |target: &Target| {
            let corners = document.own_frame(*target).corners();
            corners.into_iter().all(|corner| {
                hand.canvas
                    .lens
                    .project(corner)
                    .is_some_and(|at| area.contains(at))
            })
        };
        let mut found = Selection::new();
        for (&id, _) in document
            .level()
            .objects
            .iter()
            .filter(|(_, object)| !object.hidden && !object.locked)
        {
            if is_within(&id.into()) {
                found.insert(id.into());
            } else if document.is_scenery(id.into()) {
                let nodes = document
                    .level()
                    .placed_nodes_of(id)
                    .into_iter()
                    .filter(|placed| placed.node.mesh.is_some());
                found.extend(
                    nodes
                        .map(|placed| Target::from(placed.id))
                        .filter(is_within),
                );
            }
        }
        document.with_groups(found)
    }
}

impl Gesture for Marquee {
    fn go_on(&mut self, hand: &mut Hand) -> bool {
        if !hand.holding {
            let found = self.within(hand);
            hand.document.select(if hand.shift {
                hand.document.selection() | &found
            } else {
                found
            });
        }
        hand.holding
    }

    fn show(&self, hand: &Hand) {
        let area = egui::Rect::from_two_pos(position(self.0), position(hand.mouse));
        hand.canvas.painter.rect(
            area,
            0.0,
            SELECTED.gamma_multiply(0.12),
            Stroke::new(1.0, SELECTED),
            egui::StrokeKind::Inside,
        );
    }

    fn hint(&self) -> &'static str {
        "Selects what is wholly inside  ·  Shift adds  ·  Esc cancels"
    }
}
