//! Links between objects: drawing them as arrows, and picking their targets by clicking.

use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, Stroke};
use parapet_runtime::level::{Class, Field, FieldType, ObjectId};

use super::context::{ToolCanvas, ToolContext};
use super::pins::Pins;
use super::select::under_mouse;
use super::tool::{Outcome, Tool};
use super::toolbox::Toolbox;
use crate::colors::SELECTED;
use crate::document::{Document, Target};
use crate::one_shot::run;
use crate::viewport::Canvas;

pub(crate) static TOOL: Tool = Tool {
    name: "Link tool",
    hint: "Click the object to link to, here or in the outliner  ·  Esc cancels",
    is_temporary: true,
    update: |world| run(world, pick),
    every_frame: |world| run(world, paint_arrows),
    reset: |world| world.insert_resource(Linking::default()),
    ..Tool::BLANK
};

/// Besides those of the selection, only this many arrows are drawn, the nearest first.
const MOST_ARROWS: usize = 300;
/// An arrow stops this many points short of its target's dot.
const DOT_CLEARANCE: f32 = 7.0;

/// The field that the tool sets.
#[derive(Resource, Default)]
pub(crate) struct Linking {
    pub from: Vec<ObjectId>,
    pub field: Option<Field>,
    /// That of the document when picking began.
    revision: u64,
}

struct Arrow {
    ends: [ObjectId; 2],
    points: [Vec3; 2],
    label: String,
    color: Color32,
}

/// The arrows of one revision of the level.
#[derive(Default)]
struct Arrows {
    revision: u64,
    arrows: Vec<Arrow>,
}

/// Takes the tool up, so that the next click sets a field of these objects.
pub(crate) fn begin(
    (In(from), In(field)): (In<Vec<ObjectId>>, In<Field>),
    document: Res<Document>,
    mut linking: ResMut<Linking>,
    mut toolbox: ResMut<Toolbox>,
) {
    *linking = Linking {
        from,
        field: Some(field),
        revision: document.revision(),
    };
    toolbox.interrupt_with(&TOOL);
}

fn pick(mut context: ToolContext, pins: Res<Pins>, linking: Res<Linking>) -> Outcome {
    let Some(field) = &linking.field else {
        return Outcome::Finished;
    };
    // After an undo or a reload, the objects may be gone.
    if linking.revision != context.document.revision() {
        return Outcome::Finished;
    }
    if linking.from != context.document.selected_whole() {
        link_to_selected(&mut context.document, &linking.from, field);
        return Outcome::Finished;
    }
    if !context.pointer.is_over {
        return Outcome::Used;
    }
    // What will do is picked through what won't, as a door is through the lintel above it.
    let will_do = |target: Target| objection(&context.document, field, target.object).is_none();
    let wanted = under_mouse(&context, &pins, will_do).0;
    let pointed = wanted.or_else(|| under_mouse(&context, &pins, |_| true).0);
    let Some(id) = pointed.map(|it| it.object) else {
        return Outcome::Used;
    };
    let document = &context.document;
    let objection = objection(document, field, id);
    let to = middle_of(document, id);
    let color = objection.as_ref().map_or(SELECTED, |_| Color32::GRAY);
    for from in &linking.from {
        paint_arrow(&context.canvas, [middle_of(document, *from), to], color);
    }
    let name = Target::from(id).name(document.level());
    let text = objection.clone().unwrap_or(format!("Link to {name}"));
    context.canvas.label(to, egui::vec2(0.0, -24.0), &text);

    if context.pointer.clicked && objection.is_none() {
        context.document.link(&linking.from, &field.name, Some(id));
        return Outcome::Finished;
    }
    Outcome::Used
}

/// A click in the outliner selects its row, which then counts as picking that.
fn link_to_selected(document: &mut Document, from: &[ObjectId], field: &Field) {
    let Some(target) = document.selected() else {
        return;
    };
    if objection(document, field, target.object).is_none() {
        document.select(from.iter().copied().map(Target::from));
        document.link(from, &field.name, Some(target.object));
    }
}

/// Why a field can't link to an object, if it can't.
fn objection(document: &Document, field: &Field, id: ObjectId) -> Option<String> {
    let level = document.level();
    if !document.scope().contains(level, id) {
        return Some("Outside the prefab".into());
    }
    match &field.field_type {
        FieldType::Link(Some(class)) if !field.can_link_to(&level.objects[&id]) => {
            Some(format!("Its class is not {}", Class::label_for(class)))
        }
        _ => None,
    }
}

fn middle_of(document: &Document, id: ObjectId) -> Vec3 {
    document.own_frame(id.into()).center()
}

fn paint_arrows(canvas: Res<ToolCanvas>, document: Res<Document>, mut known: Local<Arrows>) {
    if known.revision != document.revision() {
        known.revision = document.revision();
        known.arrows = arrows_of(&document);
    }
    let is_selected = |arrow: &&Arrow| {
        let mut ends = arrow.ends.iter();
        ends.any(|id| document.selection().contains(&Target::from(*id)))
    };
    let (selected, mut others): (Vec<&Arrow>, Vec<&Arrow>) =
        known.arrows.iter().partition(is_selected);
    let eye = canvas.camera.eye.translation;
    // Floats that are not negative sort as their bits do.
    others.sort_by_cached_key(|arrow| arrow.points[0].distance(eye).to_bits());
    for arrow in others.into_iter().take(MOST_ARROWS) {
        let mut points = arrow.points.iter();
        if points.any(|point| canvas.camera.sees(document.world(), *point)) {
            paint_arrow(&canvas, arrow.points, arrow.color);
        }
    }
    for arrow in selected.into_iter().take(MOST_ARROWS) {
        paint_arrow(&canvas, arrow.points, SELECTED);
        // Off the middle, so that the labels of two objects which link to each other are apart.
        let [from, to] = arrow.points;
        canvas.label(from.lerp(to, 0.4), egui::Vec2::ZERO, &arrow.label);
    }
}

fn arrows_of(document: &Document) -> Vec<Arrow> {
    let level = document.level();
    let mut arrows = Vec::new();
    for (&from, object) in level.objects.iter().filter(|(_, it)| !it.hidden) {
        for (field, to) in level.links(from) {
            let [red, green, blue] = document.class_color(object);
            arrows.push(Arrow {
                ends: [from, to],
                points: [from, to].map(|id| middle_of(document, id)),
                label: Class::label_for(field),
                color: Color32::from_rgb(red, green, blue),
            });
        }
    }
    arrows
}

fn paint_arrow(canvas: &Canvas, [from, to]: [Vec3; 2], color: Color32) {
    let tip = to.move_towards(from, DOT_CLEARANCE * canvas.camera.scale_at(to));
    canvas.line(from, tip, Stroke::new(4.0, Color32::from_black_alpha(90)));
    canvas.arrow(from, tip, Stroke::new(2.0, color));
}
