//! Turning the selection by a ring.

use std::f32::consts::TAU;

use bevy::math::Affine3A;
use bevy::prelude::*;
use bevy_egui::egui::{Color32, Key, Stroke};

use super::context::ToolContext;
use super::handles::{axis_stroke, nearest_in_reach};
use super::labels::BELOW;
use super::tool::{Gesture, Outcome, Tool, ToolMenu};
use crate::colors::AXIS_COLORS;
use crate::icons;
use crate::one_shot::run;

pub(super) static TOOL: Tool = Tool {
    name: "Rotate tool",
    label: "Rotate",
    icon: icons::ARROWS_CLOCKWISE,
    key: Some(Key::E),
    menu: Some(ToolMenu::Arrange),
    hint: "Drag a ring to turn the selection  ·  T turns it by 90°",
    update: |world| run(world, update),
    ..Tool::BLANK
};

/// The radius of each axis's ring, in points. The vertical's is larger, since it is wanted most.
const RADII: Vec3 = Vec3::new(58.0, 78.0, 58.0);
/// A ring is edge-on if the line of sight is within this sine of its plane.
const EDGE_ON_SINE: f32 = 0.15;
/// The mouse is measured against a ring of this many straight pieces.
const PIECES: u32 = 24;

#[derive(Clone, Copy)]
struct Ring {
    axis: usize,
    center: Vec3,
    /// In metres.
    radius: f32,
}

struct Rotation {
    ring: Ring,
    /// From the ring's centre to where it was grabbed.
    spoke: Vec3,
    /// A ring that is edge-on rolls like a wheel. This is how far along its rim the mouse began.
    rolled_from: Option<f32>,
    degrees: f32,
}

fn update(context: ToolContext) -> Outcome {
    if let Some(pixel) = context.pointer.drag_start
        && let Some(rotation) = Rotation::begin(&context, pixel)
    {
        return Outcome::began(rotation);
    }
    let hovered = ring_at(&context, context.pointer.position).filter(|_| context.pointer.is_over);
    let hovered_axis = hovered.map(|ring| ring.axis);
    for ring in rings(&context) {
        let stroke = axis_stroke(ring.axis, hovered_axis);
        ring.paint(&context, ring.first_spoke(), stroke);
    }
    Outcome::used_if(hovered.is_some())
}

fn rings(context: &ToolContext) -> Vec<Ring> {
    let Some(center) = context.editable_pivot() else {
        return Vec::new();
    };
    let radii = RADII * context.camera().scale_at(center);
    let rings = (0..3).map(|axis| Ring {
        axis,
        center,
        radius: radii[axis],
    });
    rings.collect()
}

fn ring_at(context: &ToolContext, pixel: Vec2) -> Option<Ring> {
    let rings = rings(context).into_iter();
    nearest_in_reach(rings.map(|ring| (ring, ring.distance_to(context, pixel))))
}

impl Ring {
    fn normal(&self) -> Vec3 {
        Vec3::AXES[self.axis]
    }

    fn first_spoke(&self) -> Vec3 {
        Vec3::AXES[(self.axis + 1) % 3] * self.radius
    }

    /// Where a piece of the ring begins.
    fn point(&self, piece: u32) -> Vec3 {
        let turn = Quat::from_axis_angle(self.normal(), TAU * piece as f32 / PIECES as f32);
        self.center + turn * self.first_spoke()
    }

    /// In points.
    fn distance_to(&self, context: &ToolContext, pixel: Vec2) -> f32 {
        (0..PIECES)
            .map(|piece| context.distance_to_line(pixel, self.point(piece), self.point(piece + 1)))
            .fold(f32::MAX, f32::min)
    }

    fn paint(&self, context: &ToolContext, spoke: Vec3, stroke: Stroke) {
        let radii = [spoke, self.normal().cross(spoke)];
        context.canvas.ring(self.center, radii, stroke);
    }

    /// How many metres the mouse is along the tangent at the end of a spoke.
    fn along_rim(&self, context: &ToolContext, spoke: Vec3, pixel: Vec2) -> Option<f32> {
        let tangent = self.normal().cross(spoke).normalize();
        context.along_axis(pixel, self.center, tangent)
    }
}

impl Rotation {
    fn begin(context: &ToolContext, pixel: Vec2) -> Option<Self> {
        let ring = ring_at(context, pixel)?;
        let sight = context.camera().direction_to(ring.center);
        if sight.dot(ring.normal()).abs() > EDGE_ON_SINE {
            return Some(Self {
                ring,
                spoke: context.on_plane(pixel, ring.center, ring.normal())? - ring.center,
                rolled_from: None,
                degrees: 0.0,
            });
        }
        let toward_eye = -sight.reject_from_normalized(ring.normal()).normalize();
        let spoke = toward_eye * ring.radius;
        Some(Self {
            ring,
            spoke,
            rolled_from: Some(ring.along_rim(context, spoke, pixel)?),
            degrees: 0.0,
        })
    }

    /// The degrees that the mouse or the keys ask for.
    fn wanted_degrees(&self, context: &ToolContext) -> Option<f32> {
        if context.pointer.typed.is_some() {
            return context.pointer.typed;
        }
        let mouse = context.pointer.position;
        let ring = &self.ring;
        let radians = if let Some(from) = self.rolled_from {
            let rolled = ring.along_rim(context, self.spoke, mouse)? - from;
            rolled / self.spoke.length()
        } else {
            let to_mouse = context.on_plane(mouse, ring.center, ring.normal())? - ring.center;
            let sine = self.spoke.cross(to_mouse).dot(ring.normal());
            sine.atan2(self.spoke.dot(to_mouse))
        };
        Some(context.snap.degrees(radians.to_degrees()))
    }

    fn transform(&self) -> Affine3A {
        let center = self.ring.center;
        let turn = Affine3A::from_axis_angle(self.ring.normal(), self.degrees.to_radians());
        Affine3A::from_translation(center) * turn * Affine3A::from_translation(-center)
    }
}

impl Gesture for Rotation {
    fn update(&mut self, context: &mut ToolContext) -> bool {
        let degrees = self.wanted_degrees(context).unwrap_or(self.degrees);
        let document = &mut context.document;
        if degrees != self.degrees {
            self.degrees = degrees;
            document.preview("turning", |edit| edit.transform(self.transform()));
        }
        if !context.pointer.is_dragging {
            document.commit_transform(self.transform());
        }
        context.pointer.is_dragging
    }

    fn paint(&self, context: &ToolContext) {
        let ring = &self.ring;
        ring.paint(context, self.spoke, axis_stroke(ring.axis, None));

        let canvas = &context.canvas;
        let grabbed = ring.center + self.spoke;
        let turned = self.transform().transform_point3(grabbed);
        let color = AXIS_COLORS[ring.axis];
        canvas.line(ring.center, grabbed, Stroke::new(1.0, color));
        canvas.line(ring.center, turned, Stroke::new(2.0, Color32::WHITE));
        // Adding zero turns -0 into 0.
        let rounded = (self.degrees * 10.0).round() / 10.0 + 0.0;
        canvas.label(ring.center, BELOW, &format!("{rounded}°"));
    }

    fn hint(&self) -> &'static str {
        "Ctrl ignores the snap  ·  Type an angle and Enter  ·  Esc cancels"
    }
}
