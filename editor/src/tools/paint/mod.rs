//! Painting the faces of blocks, by clicking or dragging over them.

mod highlight;

use std::collections::BTreeSet;

use bevy::prelude::*;
use bevy_egui::egui::{self, Key};
use highlight::Highlight;
use parapet_runtime::level::{Paint, Side};
use parapet_runtime::world::Hit;

use super::context::ToolContext;
use super::tool::{Gesture, Outcome, Tool, ToolMenu};
use crate::document::{Document, PaintTarget, PointOnPrimitive};
use crate::icons;
use crate::one_shot::run;
use crate::requests::{Panel, ShellRequest};

pub(crate) static TOOL: Tool = Tool {
    name: "Paint tool",
    label: "Paint",
    icon: icons::PAINT_ROLLER,
    key: Some(Key::P),
    menu: Some(ToolMenu::Add),
    hint: "Click or drag over faces to paint them  ·  Shift paints whole blocks  ·  \
           Ctrl-click picks a material up  ·  Esc ends",
    is_temporary: true,
    update: |world| run(world, update),
    reset: |world| world.insert_resource(HeldPaint::default()),
    ..Tool::BLANK
};

/// A quick drag is followed in steps of this many points, so that it skips no face.
const STROKE_STEP: f32 = 4.0;
/// Two faces within this many metres of each other along the line of sight are in one plane.
const FLUSH: f32 = 0.002;
/// Where the label is from the mouse, in points.
const LABEL_OFFSET: egui::Vec2 = egui::vec2(0.0, 36.0);

/// What the tool paints with.
#[derive(Resource)]
pub(crate) struct HeldPaint {
    /// `None` takes paint off.
    material: Option<Paint>,
    /// Until something is chosen, the tool begins with the first built-in material.
    is_chosen: bool,
    /// The metres that one repeat covers.
    pub size: f32,
}

/// A drag, which paints each face that it passes.
struct Stroke {
    paint: Option<Paint>,
    targets: BTreeSet<PaintTarget>,
    /// Where the mouse was on the last frame.
    pixel: Vec2,
}

impl Default for HeldPaint {
    fn default() -> Self {
        Self {
            material: None,
            is_chosen: false,
            size: Paint::DEFAULT_SIZE,
        }
    }
}

impl HeldPaint {
    /// The material at the chosen size.
    pub fn paint(&self) -> Option<Paint> {
        Some(self.material.clone()?.with_size(self.size))
    }

    pub fn is_chosen(&self) -> bool {
        self.is_chosen
    }

    /// The size stays as it is.
    pub fn choose(&mut self, material: Option<Paint>) {
        self.material = material;
        self.is_chosen = true;
    }

    /// Takes in a file's new picture, if it holds that.
    pub fn reload(&mut self, fresh: &Paint) {
        if let Some(material) = &mut self.material {
            material.reload(fresh);
        }
    }
}

fn update(
    mut context: ToolContext,
    mut held: ResMut<HeldPaint>,
    mut shell: MessageWriter<ShellRequest>,
    mut highlight: Local<Highlight>,
) -> Outcome {
    if context.pointer.is_first_frame {
        shell.write(ShellRequest::Reveal(Panel::Materials));
    }
    if !held.is_chosen {
        held.choose(Paint::built_in_names().find_map(Paint::built_in));
    }
    let is_picking_up = context
        .canvas
        .painter
        .ctx()
        .input(|input| input.modifiers.command);
    if let Some(pixel) = context.pointer.drag_start.filter(|_| !is_picking_up) {
        return Outcome::began(Stroke {
            paint: held.paint(),
            targets: BTreeSet::new(),
            pixel,
        });
    }
    let pointed = point_under(&context, context.pointer.position);
    let Some(at) = pointed.filter(|_| context.pointer.is_over) else {
        return Outcome::Used;
    };
    let Some(target) = target_at(&context, at) else {
        let text = "Only blocks can be painted";
        context.canvas.label(at.point, LABEL_OFFSET, text);
        return Outcome::Used;
    };

    highlight.paint(&context, target, at.node.object);
    if is_picking_up {
        pick_up(&context, at, &mut held);
        return Outcome::Used;
    }
    let paint = held.paint();
    let text = describe(&context.document, target, paint.as_ref());
    context.canvas.label(at.point, LABEL_OFFSET, &text);
    if context.pointer.clicked {
        let document = &mut context.document;
        document.apply("painting", |edit| edit.paint(target, paint.as_ref()));
    }
    Outcome::Used
}

/// On a click, takes the material at a point with its size.
fn pick_up(context: &ToolContext, at: PointOnPrimitive, held: &mut HeldPaint) {
    let paint = context.document.paint_at(at);
    let text = format!("Pick up {}", name_of(paint));
    context.canvas.label(at.point, LABEL_OFFSET, &text);
    if context.pointer.clicked {
        held.size = paint.map_or(held.size, |paint| paint.size);
        held.choose(paint.cloned());
    }
}

/// The surface at a pixel. Of two in one plane it is the one that is drawn in front.
fn point_under(context: &ToolContext, pixel: Vec2) -> Option<PointOnPrimitive> {
    let document = &context.document;
    let first = context.pick(pixel)?;
    let just_outside = first.point + first.normal * FLUSH;
    let is_other = |node| node != first.node;
    let behind = document
        .world()
        .pick_among(just_outside, -first.normal, is_other);
    let is_flush_and_in_front = |hit: &Hit| {
        let face = document.block_face(hit.node, hit.primitive);
        face.is_some_and(|face| face.side != Side::Outside)
            && hit.point.distance(first.point) < FLUSH
    };
    Some(behind.filter(is_flush_and_in_front).unwrap_or(first).into())
}

/// The face at a point or, with Shift, its whole block.
fn target_at(context: &ToolContext, at: PointOnPrimitive) -> Option<PaintTarget> {
    let target = context.document.paint_target_at(at)?;
    if context.pointer.shift {
        Some(PaintTarget::whole(target.block))
    } else {
        Some(target)
    }
}

fn describe(document: &Document, target: PaintTarget, paint: Option<&Paint>) -> String {
    let Some(block) = document.level().objects.get(&target.block) else {
        return String::new();
    };
    let name = &block.name;
    match target.face {
        _ if block.locked => format!("{name} is locked"),
        Some(face) => format!("{name}, {face}: {}", name_of(paint)),
        None => format!("All of {name}: {}", name_of(paint)),
    }
}

fn name_of(paint: Option<&Paint>) -> String {
    paint.map_or("no material".into(), |paint| paint.source.to_string())
}

impl Gesture for Stroke {
    fn update(&mut self, context: &mut ToolContext) -> bool {
        let from = std::mem::replace(&mut self.pixel, context.pointer.position);
        let steps = (from.distance(self.pixel) / STROKE_STEP).ceil().max(1.0);
        let count = self.targets.len();
        for step in 0..=steps as u32 {
            let pixel = from.lerp(self.pixel, step as f32 / steps);
            if context.camera().rect.contains(pixel)
                && let Some(at) = point_under(context, pixel)
            {
                self.targets.extend(target_at(context, at));
            }
        }
        if self.targets.len() > count {
            context.document.preview("painting", |edit| {
                for target in &self.targets {
                    edit.paint(*target, self.paint.as_ref());
                }
            });
        }
        if !context.pointer.is_dragging {
            context.document.commit();
        }
        context.pointer.is_dragging
    }

    fn paint(&self, _: &ToolContext) {}

    fn hint(&self) -> &'static str {
        "Paints each face that the mouse passes  ·  Shift paints whole blocks  ·  Esc cancels"
    }
}
