//! Measuring between two points.

use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, Key, Stroke};

use super::context::ToolContext;
use super::tool::{Outcome, Tool, ToolMenu};
use crate::icons;
use crate::one_shot::run;
use crate::text::metres;
use crate::viewport::Canvas;

pub(super) static TOOL: Tool = Tool {
    name: "Ruler",
    label: "Ruler",
    icon: icons::RULER,
    key: Some(Key::M),
    menu: Some(ToolMenu::Arrange),
    hint: "Drag from one point to another  ·  The ends cling to corners and edges, \
           unless Ctrl is held  ·  Esc ends",
    is_temporary: true,
    update: |world| run(world, update),
    ..Tool::BLANK
};

/// A line that is level or upright within this many metres is not split into its two parts.
const STRAIGHT: f32 = 0.005;

struct Measurement {
    from: Vec3,
    to: Vec3,
    /// Whether `to` still follows the mouse.
    is_dragged: bool,
}

fn update(context: ToolContext, mut measurement: Local<Option<Measurement>>) -> Outcome {
    let pointer = &context.pointer;
    if pointer.is_first_frame {
        *measurement = None;
    }
    if let Some(pixel) = pointer.drag_start {
        *measurement = end_at(&context, pixel).map(|from| Measurement {
            from,
            to: from,
            is_dragged: true,
        });
    }
    let is_dragged = measurement.as_ref().is_some_and(|it| it.is_dragged);
    let mut pointed = None;
    if is_dragged || pointer.is_over {
        pointed = end_at(&context, pointer.position);
    }
    let Some(measurement) = measurement.as_mut() else {
        return Outcome::Used;
    };
    if is_dragged && let Some(end) = pointed {
        measurement.to = end;
    }
    measurement.is_dragged &= pointer.is_dragging;
    measurement.paint(&context.canvas);
    Outcome::Used
}

/// The point at a pixel, or a vertex or an edge near it, which is marked. A measurement is not
/// rounded to the grid, and clings to the level whether or not snapping to vertices is on.
fn end_at(context: &ToolContext, pixel: Vec2) -> Option<Vec3> {
    if !context.snap.is_ignored
        && let Some(snapped) = context
            .magnet
            .snap(context.mouse_camera(), pixel, 0.0, |_| true)
    {
        if snapped.is_on_vertex_or_edge() {
            snapped.paint(&context.canvas);
        }
        return Some(snapped.position);
    }
    Some(context.surface_or_grid(pixel)?.position)
}

impl Measurement {
    fn paint(&self, canvas: &Canvas) {
        let Self { from, to, .. } = *self;
        let rise = (to.y - from.y).abs();
        let run = (to - from).xz().length();
        let mut text = metres(from.distance(to));
        if rise.min(run) > STRAIGHT {
            let below_the_higher = if from.y < to.y {
                to.with_y(from.y)
            } else {
                from.with_y(to.y)
            };
            let faint = Stroke::new(1.0, Color32::from_gray(200));
            canvas.line(from, below_the_higher, faint);
            canvas.line(to, below_the_higher, faint);
            text += &format!("   ({} across, {} up)", metres(run), metres(rise));
        }
        canvas.line(from, to, Stroke::new(4.0, Color32::from_black_alpha(140)));
        canvas.line(from, to, Stroke::new(2.0, Color32::WHITE));
        canvas.dot(from, 4.0, Color32::WHITE);
        canvas.dot(to, 4.0, Color32::WHITE);
        canvas.label(from.midpoint(to), egui::vec2(0.0, -28.0), &text);
    }
}
