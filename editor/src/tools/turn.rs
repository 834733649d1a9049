//! Turning the selection by a ring.

use bevy::math::Affine3A;
use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, Stroke};

use super::hand::{Gesture, Hand, gripped};
use crate::palette::AXIS_COLORS;

/// A ring's radius, in points. That for the vertical is larger, since it is wanted most.
const RADII: [f32; 3] = [58.0, 78.0, 58.0];
/// A ring is edge-on if the line of sight is within this sine of its plane.
const EDGE_ON: f32 = 0.15;

pub(super) struct Turn {
    pivot: Vec3,
    axis: usize,
    /// From the pivot to where the ring was grabbed.
    grabbed: Vec3,
    /// For a ring that is edge-on, which rolls like a wheel: how far along its rim the mouse began.
    rolled_from: Option<f32>,
    degrees: f32,
}

/// Each ring's axis, centre and two radii.
fn rings<'a>(hand: &'a Hand) -> impl Iterator<Item = (usize, Vec3, [Vec3; 2])> + 'a {
    let pivot = hand
        .document
        .frame()
        .filter(|_| hand.document.can_change())
        .map(|frame| frame.center());
    (0..3).filter_map(move |axis| {
        let pivot = pivot?;
        Some((
            axis,
            pivot,
            [1, 2].map(|next| {
                Vec3::AXES[(axis + next) % 3] * RADII[axis] * hand.canvas.lens.scale_at(pivot)
            }),
        ))
    })
}

fn ring_at(hand: &Hand, at: Vec2) -> Option<usize> {
    gripped(rings(hand).flat_map(|(axis, pivot, [radius, _])| {
        let point = move |piece: u32| {
            pivot
                + Quat::from_axis_angle(Vec3::AXES[axis], (piece as f32 * 15.0).to_radians())
                    * radius
        };
        (0..24).map(move |piece| (axis, hand.distance_to(at, point(piece), point(piece + 1))))
    }))
}

/// Returns whether the mouse is on a ring.
pub(super) fn show(hand: &Hand) -> bool {
    let hot = ring_at(hand, hand.mouse).filter(|_| hand.is_over);
    for (axis, pivot, radii) in rings(hand) {
        hand.canvas.ring(
            pivot,
            radii,
            Stroke::new(
                2.5,
                if hot == Some(axis) {
                    Color32::WHITE
                } else {
                    AXIS_COLORS[axis]
                },
            ),
        );
    }
    hot.is_some()
}

impl Turn {
    pub fn begin(hand: &Hand, at: Vec2) -> Option<Self> {
        let (axis, pivot) = (ring_at(hand, at)?, hand.document.frame()?.center());
        let (normal, sight) = (Vec3::AXES[axis], hand.canvas.lens.sight_of(pivot));
        if sight[axis].abs() > EDGE_ON {
            return Some(Self {
                pivot,
                axis,
                grabbed: hand.on_plane(at, pivot, normal)? - pivot,
                rolled_from: None,
                degrees: 0.0,
            });
        }
        let grabbed = -sight.reject_from_normalized(normal).normalize()
            * RADII[axis]
            * hand.canvas.lens.scale_at(pivot);
        let turn = Self {
            pivot,
            axis,
            grabbed,
            rolled_from: None,
            degrees: 0.0,
        };
        Some(Self {
            rolled_from: Some(turn.along_rim(hand, at)?),
            ..turn
        })
    }

    fn along_rim(&self, hand: &Hand, at: Vec2) -> Option<f32> {
        hand.along(
            at,
            self.pivot,
            Vec3::AXES[self.axis].cross(self.grabbed).normalize(),
        )
    }

    /// The radians that the mouse asks for.
    fn swept(&self, hand: &Hand) -> Option<f32> {
        if let Some(from) = self.rolled_from {
            return Some((self.along_rim(hand, hand.mouse)? - from) / self.grabbed.length());
        }
        let now = hand.on_plane(hand.mouse, self.pivot, Vec3::AXES[self.axis])? - self.pivot;
        Some(self.grabbed.cross(now)[self.axis].atan2(self.grabbed.dot(now)))
    }

    fn transform(&self) -> Affine3A {
        let turn = Affine3A::from_axis_angle(Vec3::AXES[self.axis], self.degrees.to_radians());
        Affine3A::from_translation(self.pivot) * turn * Affine3A::from_translation(-self.pivot)
    }
}

impl Gesture for Turn {
    fn go_on(&mut self, hand: &mut Hand) -> bool {
        let swept = self.swept(hand).map(f32::to_degrees);
        if let Some(degrees) = hand
            .typed
            .or(swept.map(|swept| hand.snap.degrees(swept)))
            .filter(|it| *it != self.degrees)
        {
            self.degrees = degrees;
            hand.document
                .preview("turning", |edit| edit.transform(self.transform()));
        }
        if !hand.holding {
            hand.document.commit_transform(self.transform());
        }
        hand.holding
    }

    fn show(&self, hand: &Hand) {
        let color = AXIS_COLORS[self.axis];
        hand.canvas.ring(
            self.pivot,
            [self.grabbed, Vec3::AXES[self.axis].cross(self.grabbed)],
            Stroke::new(2.5, color),
        );
        hand.canvas.line(
            self.pivot,
            self.pivot + self.grabbed,
            Stroke::new(1.0, color),
        );
        hand.canvas.line(
            self.pivot,
            self.transform().transform_point3(self.pivot + self.grabbed),
            Stroke::new(2.0, Color32::WHITE),
        );
        hand.canvas.label(
            self.pivot,
            egui::vec2(0.0, 26.0),
            &format!("{}°", (self.degrees * 10.0).round() / 10.0 + 0.0),
        );
    }

    fn hint(&self) -> &'static str {
        "Ctrl ignores the snap  ·  Type an angle and Enter  ·  Esc cancels"
    }
}
