//! Moving the selection: along an arrow, or by dragging the thing itself.

use bevy::math::Affine3A;
use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, Stroke};

use super::hand::{GRIP, Gesture, Hand, gripped, metres};
use super::place::rest_on;
use crate::document::Frame;
use crate::palette::AXIS_COLORS;

/// An arrow's length, in points.
const LENGTH: f32 = 80.0;

pub(super) struct Slide {
    frame: Frame,
    /// The arrow, or `None` for the thing itself.
    axis: Option<usize>,
    grabbed: Vec3,
    moved: Vec3,
}

/// Each arrow's axis and ends.
fn arrows<'a>(hand: &'a Hand) -> impl Iterator<Item = (usize, Vec3, Vec3)> + 'a {
    let pivot = hand
        .document
        .frame()
        .filter(|_| hand.document.can_change())
        .map(|frame| frame.center());
    let arrow = move |axis: usize| {
        let pivot = pivot.filter(|pivot| !hand.is_end_on(*pivot, Vec3::AXES[axis]))?;
        let way = Vec3::AXES[axis] * hand.canvas.lens.scale_at(pivot);
        Some((axis, pivot + way * 2.0 * GRIP, pivot + way * LENGTH))
    };
    (0..3).filter_map(arrow)
}

fn arrow_at(hand: &Hand, at: Vec2) -> Option<usize> {
    gripped(arrows(hand).map(|(axis, from, to)| (axis, hand.distance_to(at, from, to))))
}

fn paint(hand: &Hand, hot: Option<usize>) {
    for (axis, from, to) in arrows(hand) {
        hand.canvas.arrow(
            from,
            to,
            Stroke::new(
                2.5,
                if hot == Some(axis) {
                    Color32::WHITE
                } else {
                    AXIS_COLORS[axis]
                },
            ),
        );
        hand.document
            .frame()
            .into_iter()
            .for_each(|frame| hand.canvas.dot(frame.center(), 3.5, Color32::WHITE));
    }
}

/// Returns whether the mouse is on an arrow.
pub(super) fn show(hand: &Hand) -> bool {
    let hot = arrow_at(hand, hand.mouse).filter(|_| hand.is_over);
    paint(hand, hot);
    hot.is_some()
}

impl Slide {
    pub fn begin(hand: &Hand, at: Vec2) -> Option<Self> {
        let frame = hand
            .document
            .frame()
            .filter(|_| hand.document.can_change())?;
        let (pivot, axis) = (frame.center(), arrow_at(hand, at));
        let grabbed = match axis {
            Some(axis) => pivot + Vec3::AXES[axis] * hand.along(at, pivot, Vec3::AXES[axis])?,
            None if hand.distance_to(at, pivot, pivot + Vec3::Y * 1e-3) <= GRIP => {
                hand.on_plane(at, pivot, hand.grid_normal())?
            }
            None => {
                hand.pick(at)
                    .filter(|hit| hand.document.is_selected(hit.node))?
                    .point
            }
        };
        Some(Self {
            frame,
            axis,
            grabbed,
            moved: Vec3::ZERO,
        })
    }

    fn wanted(&self, hand: &Hand) -> Option<Vec3> {
        if let Some(axis) = self.axis.map(|axis| Vec3::AXES[axis]) {
            return Some(
                axis * hand.typed.or_else(|| {
                    Some(
                        hand.snap
                            .length(hand.along(hand.mouse, self.grabbed, axis)?),
                    )
                })?,
            );
        }
        let ray = hand.canvas.lens.ray(hand.mouse);
        let surface = hand.snap.surface.then(|| {
            hand.document
                .world()
                .pick_among(ray.origin, *ray.direction, |node| {
                    !hand.document.is_selected(node)
                })
        });
        match surface.flatten() {
            Some(hit) => Some(rest_on(self.frame, (hit.point, hit.normal), hand.snap.grid)),
            None => Some(hand.snap.vector(
                hand.on_plane(hand.mouse, self.grabbed, hand.grid_normal())? - self.grabbed,
            )),
        }
    }
}

impl Gesture for Slide {
    fn go_on(&mut self, hand: &mut Hand) -> bool {
        if let Some(by) = self.wanted(hand).filter(|by| *by != self.moved) {
            self.moved = by;
            hand.document.preview("moving", |edit| {
                edit.transform(Affine3A::from_translation(by))
            });
        }
        if !hand.holding {
            hand.document
                .commit_transform(Affine3A::from_translation(self.moved));
        }
        hand.holding
    }

    fn show(&self, hand: &Hand) {
        paint(hand, self.axis);
        let (from, parts) = (
            self.frame.center(),
            ["X", "Y", "Z"].into_iter().zip(self.moved.to_array()),
        );
        let moved: Vec<String> = parts
            .filter(|(_, by)| by.abs() > 5e-4)
            .map(|(axis, by)| format!("{axis} {}", metres(by)))
            .collect();
        hand.canvas
            .line(from, from + self.moved, Stroke::new(1.0, Color32::WHITE));
        if !moved.is_empty() {
            hand.canvas
                .label(from + self.moved, egui::vec2(0.0, 26.0), &moved.join("   "));
        }
    }

    fn hint(&self) -> &'static str {
        "Ctrl ignores the snap  ·  On an arrow, type a distance and Enter  ·  Esc cancels"
    }
}
