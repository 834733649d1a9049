//! Pushing and pulling a side of the selection's box. That resizes a block, and scales anything else.

use bevy::math::Affine3A;
use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, Stroke};
use parapet_runtime::world::Bounds;

use super::hand::{Gesture, Hand, gripped, metres};
use crate::document::Frame;
use crate::palette::AXIS_COLORS;

/// A side that is shorter than this many metres can't be scaled.
const THIN: f32 = 5e-4;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Handle {
    /// An axis, and whether it is the side at its high end.
    Side(usize, bool),
    /// The top corner, which scales all sides about the middle of the base.
    Corner,
}

pub(super) struct Pull {
    frame: Frame,
    handle: Handle,
    grabbed: Vec3,
    length: f32,
}

impl Handle {
    /// The point that stays and the one that is dragged, in the frame's space.
    fn ends(self, bounds: Bounds) -> [Vec3; 2] {
        let Self::Side(axis, high) = self else {
            return [bounds.center().with_y(bounds.min.y), bounds.max];
        };
        let half = Vec3::AXES[axis] * bounds.size() / if high { 2.0 } else { -2.0 };
        [bounds.center() - half, bounds.center() + half]
    }

    fn ends_in(self, frame: Frame) -> [Vec3; 2] {
        self.ends(frame.bounds)
            .map(|end| frame.space.transform_point3(end))
    }
}

/// Each handle, where it is, and whether it faces the eye.
fn handles<'a>(hand: &'a Hand) -> impl Iterator<Item = (Handle, Vec3, bool)> + 'a {
    let frame = hand.document.frame().filter(|_| hand.document.can_change());
    (0..6)
        .map(|side| Handle::Side(side / 2, side % 2 == 1))
        .chain([Handle::Corner])
        .filter_map(move |handle| {
            let [fixed, at] = handle.ends_in(frame?);
            let out = (at - fixed).normalize_or_zero();
            (at.distance(fixed) > THIN && !hand.is_end_on(at, out))
                .then(|| (handle, at, hand.canvas.lens.sight_of(at).dot(out) < 0.01))
        })
}

fn handle_at(hand: &Hand, at: Vec2) -> Option<Handle> {
    gripped(handles(hand).filter_map(|(handle, place, _)| {
        Some((handle, hand.canvas.lens.project(place)?.distance(at)))
    }))
}

/// Returns whether the mouse is on a handle.
pub(super) fn show(hand: &Hand) -> bool {
    let hot = handle_at(hand, hand.mouse).filter(|_| hand.is_over);
    for (handle, at, facing) in handles(hand) {
        let (color, rounding, side) = match handle {
            Handle::Side(axis, _) => (AXIS_COLORS[axis], 1.0, if facing { 10.0 } else { 7.0 }),
            Handle::Corner => (Color32::from_gray(215), 6.0, 10.0),
        };
        let (color, edge) = (
            if hot == Some(handle) {
                Color32::WHITE
            } else {
                color
            },
            Stroke::new(1.0, Color32::BLACK),
        );
        for at in hand
            .canvas
            .project(at)
            .into_iter()
            .map(|at| egui::Rect::from_center_size(at, egui::Vec2::splat(side)))
        {
            hand.canvas
                .painter
                .rect(at, rounding, color, edge, egui::StrokeKind::Outside);
        }
    }
    hot.is_some()
}

/// Writes a box's three lengths on the edges that meet at its nearest lower corner.
pub(super) fn show_size(hand: &Hand, frame: Frame) {
    let (corners, size) = (frame.corners(), frame.bounds.size());
    let nearness = |index: &usize| corners[*index].dot(hand.canvas.lens.sight_of(frame.center()));
    let near = [0, 1, 4, 5]
        .into_iter()
        .min_by(|a, b| nearness(a).total_cmp(&nearness(b)))
        .unwrap_or(0);
    // The height goes on an edge at the side, where it hides neither the others nor the faces.
    for (axis, from) in [(0, near), (2, near), (1, near ^ 1)]
        .into_iter()
        .filter(|(axis, _)| size[*axis] > THIN)
    {
        let (middle, along) = (
            corners[from].midpoint(corners[from ^ (1 << axis)]),
            frame.space.transform_vector3(Vec3::AXES[axis]),
        );
        let class = hand
            .snap
            .name_of(size.y)
            .filter(|_| axis == 1)
            .map(|name| format!(", {name}"))
            .unwrap_or_default();
        let away = hand
            .canvas
            .project(middle)
            .zip(hand.canvas.project(frame.center()))
            .map(|(a, b)| (a - b).normalized());
        if !hand.is_end_on(middle, along) {
            let text = metres(size[axis]) + &class;
            hand.canvas.label(
                middle,
                away.unwrap_or_default() * egui::vec2(14.0 + 3.2 * text.len() as f32, 20.0),
                &text,
            );
        }
    }
}

impl Pull {
    fn new(hand: &Hand, at: Vec2, handle: Handle, through: Option<Vec3>) -> Option<Self> {
        let frame = hand
            .document
            .frame()
            .filter(|_| hand.document.can_change())?;
        let [fixed, dragged] = handle.ends_in(frame);
        let (through, (out, length)) = (
            through.unwrap_or(dragged),
            (dragged - fixed).normalize_and_length(),
        );
        (length > THIN).then_some(Self {
            frame,
            handle,
            grabbed: through + out * hand.along(at, through, out)?,
            length,
        })
    }

    pub fn by_handle(hand: &Hand, at: Vec2) -> Option<Self> {
        Self::new(hand, at, handle_at(hand, at)?, None)
    }

    /// By the side that the selected surface under the mouse faces.
    pub fn by_face(hand: &Hand, at: Vec2) -> Option<Self> {
        let hit = hand
            .pick(at)
            .filter(|hit| hand.document.is_selected(hit.node))?;
        let normal = hand
            .document
            .frame()?
            .space
            .inverse()
            .transform_vector3(hit.normal);
        let axis = normal.abs().max_position();
        Self::new(
            hand,
            at,
            Handle::Side(axis, normal[axis] > 0.0),
            Some(hit.point),
        )
    }

    /// The distance between the handle's ends that the mouse or the keys ask for.
    fn wanted(&self, hand: &Hand) -> Option<f32> {
        let [fixed, dragged] = self.handle.ends_in(self.frame);
        let ((out, first), snap) = ((dragged - fixed).normalize_and_length(), &hand.snap);
        if let Some(typed) = hand.typed.filter(|typed| *typed > 0.0) {
            return Some(if self.handle == Handle::Corner {
                first * typed
            } else {
                typed
            });
        }
        let free = first + hand.along(hand.mouse, self.grabbed, out)?;
        // A side that is square to the grid lands on it. Any other gets a round length.
        let base = if out.abs().max_element() > 0.9999 {
            fixed.dot(out)
        } else {
            0.0
        };
        let on_grid = snap.length(base + free) - base;
        let length = match self.handle {
            Handle::Corner if snap.grid > 0.0 => {
                first * (free / first * 20.0).round().max(1.0) / 20.0
            }
            _ if out.y.abs() > 0.9999 => snap.height(free, on_grid),
            _ => on_grid,
        };
        Some(length.max(snap.least().min(first)))
    }

    fn transform(&self) -> Affine3A {
        let [fixed, dragged] = self.handle.ends(self.frame.bounds);
        let along = if let Handle::Side(axis, _) = self.handle {
            Vec3::AXES[axis]
        } else {
            Vec3::ONE
        };
        let (space, factor) = (
            self.frame.space * Affine3A::from_translation(fixed),
            self.length / fixed.distance(dragged),
        );
        space * Affine3A::from_scale(Vec3::ONE + along * (factor - 1.0)) * space.inverse()
    }
}

impl Gesture for Pull {
    fn go_on(&mut self, hand: &mut Hand) -> bool {
        if let Some(length) = self.wanted(hand).filter(|length| *length != self.length) {
            self.length = length;
            hand.document
                .preview("resizing", |edit| edit.transform(self.transform()));
        }
        if !hand.holding {
            hand.document.commit_transform(self.transform());
        }
        hand.holding
    }

    fn show(&self, hand: &Hand) {
        hand.document
            .frame()
            .into_iter()
            .for_each(|frame| show_size(hand, frame));
    }

    fn hint(&self) -> &'static str {
        match self.handle {
            Handle::Corner => "Ctrl ignores the snap  ·  Type a factor and Enter  ·  Esc cancels",
            Handle::Side(..) => "Ctrl ignores the snap  ·  Type a size and Enter  ·  Esc cancels",
        }
    }
}
