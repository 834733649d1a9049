//! Clipping blocks by a plane through two or three points.

use bevy::prelude::*;
use bevy_egui::egui::{Color32, Key, Stroke};
use parapet_runtime::level::{Object, ObjectId};
use parapet_runtime::math::TOLERANCE;

use super::context::ToolContext;
use super::cut_outlines::{HOVERED, cut_at, paint_edges, paint_ghost};
use super::handles::nearest_in_reach;
use super::labels::BELOW;
use super::magnet::SnappedPoint;
use super::tool::{Gesture, Outcome, Shelf, Tool, ToolMenu};
use crate::document::{BlockShape, ClipPlane, Reach, Target};
use crate::icons;
use crate::one_shot::run;

pub(super) static TOOL: Tool = Tool {
    name: "Clip tool",
    label: "Clip",
    icon: icons::KNIFE,
    key: Some(Key::X),
    menu: Some(ToolMenu::Arrange),
    shelf: Some(Shelf::Openings),
    hint: "Click two points to clip the selected blocks, or else the block that is clicked  ·  \
           Esc ends",
    is_temporary: true,
    update: |world| run(world, update),
    ..Tool::BLANK
};

/// The name of the undo step.
const CLIPPING: &str = "clipping";
/// Of the part that is removed.
const GOING: Color32 = Color32::from_rgb(255, 70, 60);
/// The radius of a point, in points.
const DOT: f32 = 4.5;
/// Directions within this sine of each other, about 3°, give no steady plane.
const PARALLEL_SINE: f32 = 0.05;
/// No more blocks than this show a ghost, so that a large selection stays quick.
const MOST_GHOSTS: usize = 100;

/// A point of the plane, and the unit normal of the face or the view that it was put on.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Pin {
    position: Vec3,
    facing: Vec3,
}

struct Clipping {
    /// As they were before the gesture.
    blocks: Vec<(ObjectId, Object)>,
    pins: Vec<Pin>,
    /// The index of the pin that follows the mouse.
    held: Option<usize>,
    /// Where the mouse would put a pin.
    pointed: Option<SnappedPoint>,
    /// Whether the side that goes is settled. Until the second pin is down, the thinner side goes.
    is_side_chosen: bool,
    /// The plane that the document and `ghosts` show.
    plane: Option<ClipPlane>,
    ghosts: Vec<BlockShape>,
    /// Why that plane is refused.
    refusal: Option<&'static str>,
    is_previewed: bool,
}

fn update(mut context: ToolContext, mut hovered: Local<Option<Hovered>>) -> Outcome {
    let drag_start = context.pointer.drag_start;
    if !context.pointer.is_over && drag_start.is_none() {
        return Outcome::Used;
    }
    let pixel = drag_start.unwrap_or(context.pointer.position);
    let mut blocks = context.document.selected_blocks();
    if blocks.is_empty() {
        blocks.extend(block_at(&context, pixel));
        if let Some(&id) = blocks.first() {
            let shape = Hovered::shape(&mut hovered, &context, id);
            paint_edges(&context.canvas, shape, HOVERED);
        }
    }
    let Some(point) = context.snapped_point(pixel) else {
        return Outcome::Used;
    };
    point.paint(&context.canvas);
    paint_pin(&context, point.position, Color32::WHITE);
    if !context.pointer.clicked && drag_start.is_none() {
        return Outcome::Used;
    }
    if blocks.is_empty() {
        let reason = "Only blocks can be clipped. Select some, or click on one.";
        context.document.refusal = Some(reason.into());
        return Outcome::Used;
    }
    context.document.commit();
    Outcome::began(Clipping::new(&context, &blocks, Pin::at(&context, point)))
}

/// The outline of the block under the mouse, which is kept while neither changes.
struct Hovered {
    id: ObjectId,
    revision: u64,
    shape: BlockShape,
}

impl Hovered {
    fn shape<'a>(
        known: &'a mut Option<Self>,
        context: &ToolContext,
        id: ObjectId,
    ) -> &'a BlockShape {
        let revision = context.document.revision();
        known.take_if(|known| known.id != id || known.revision != revision);
        let hovered = known.get_or_insert_with(|| Self {
            id,
            revision,
            shape: BlockShape::of(&context.document.level().objects[&id]),
        });
        &hovered.shape
    }
}

/// The unlocked block at a pixel.
fn block_at(context: &ToolContext, pixel: Vec2) -> Option<ObjectId> {
    let document = &context.document;
    let target = match cut_at(context, pixel) {
        Some(cut) => Target::from(cut),
        None => document.target_at(&context.pick(pixel)?),
    };
    let object = document.level().objects.get(&target.object)?;
    (object.as_block().is_some() && !object.locked).then_some(target.object)
}

fn paint_pin(context: &ToolContext, position: Vec3, color: Color32) {
    context.canvas.dot(position, DOT + 1.5, Color32::BLACK);
    context.canvas.dot(position, DOT, color);
}

impl Pin {
    fn at(context: &ToolContext, point: SnappedPoint) -> Self {
        Self {
            position: point.position,
            facing: if context.is_view_flat() {
                context.grid_normal()
            } else {
                point.normal
            },
        }
    }
}

/// The plane through three pins, or through two and square to the face that they are on. Its normal
/// may point either way.
fn plane_through(pins: &[Pin]) -> Option<ClipPlane> {
    let [first, second, rest @ ..] = pins else {
        return None;
    };
    let line = second.position - first.position;
    if line.length() < TOLERANCE {
        return None;
    }
    let line = line.normalize();
    // A face that holds both pins is square to the line between them.
    let mut facings = [first.facing, second.facing];
    facings.sort_by(|a, b| a.dot(line).abs().total_cmp(&b.dot(line).abs()));
    let to_third = rest.iter().map(|third| third.position - first.position);
    let normal = to_third
        .chain(facings)
        .map(|across| line.cross(across.normalize_or_zero()))
        .find(|normal| normal.length() > PARALLEL_SINE)?;
    Some(ClipPlane {
        at: first.position,
        normal: normal.normalize(),
    })
}

impl Clipping {
    fn new(context: &ToolContext, blocks: &[ObjectId], first: Pin) -> Self {
        let objects = &context.document.level().objects;
        Self {
            blocks: blocks.iter().map(|id| (*id, objects[id].clone())).collect(),
            pins: vec![first; 2],
            held: Some(1),
            pointed: None,
            is_side_chosen: false,
            plane: None,
            ghosts: Vec::new(),
            refusal: None,
            is_previewed: false,
        }
    }

    fn pin_at(&self, context: &ToolContext, pixel: Vec2) -> Option<usize> {
        let pins = self.pins.iter().enumerate();
        nearest_in_reach(pins.filter_map(|(index, pin)| {
            let drawn_at = context.mouse_camera().project(pin.position)?;
            Some((index, drawn_at.distance(pixel)))
        }))
    }

    fn follow_mouse(&mut self, context: &ToolContext) {
        let pointer = &context.pointer;
        self.pointed = context
            .snapped_point(pointer.position)
            .filter(|_| pointer.is_over);
        let pointed = self.pointed.map(|point| Pin::at(context, point));
        let pressed_at = pointer
            .drag_start
            .or(pointer.clicked.then_some(pointer.position));
        if self.held.is_none()
            && let Some(pixel) = pressed_at
        {
            self.held = self.pin_at(context, pixel).filter(|_| !pointer.clicked);
            if let Some(pin) = pointed
                && self.pin_at(context, pixel).is_none()
                && self.pins.len() == 2
            {
                self.pins.push(pin);
                self.held = Some(2);
            }
        }
        if let (Some(index), Some(pin)) = (self.held, pointed) {
            self.pins[index] = pin;
        }
        // The click that put the first pin down leaves the second in hand.
        if pointer.released && plane_through(&self.pins).is_some() {
            self.held = None;
        }
    }

    /// The plane of the pins, turned so that the same side goes as before.
    fn wanted_plane(&self) -> Option<ClipPlane> {
        let plane = plane_through(&self.pins)?;
        let is_right_way = match self.plane {
            Some(shown) if self.is_side_chosen => shown.normal.dot(plane.normal) >= 0.0,
            _ => {
                let reaches = self.blocks.iter().map(|(_, block)| plane.reach_of(block));
                reaches.map(|it| it.behind - it.in_front).sum::<f32>() >= 0.0
            }
        };
        Some(if is_right_way { plane } else { plane.flipped() })
    }

    fn show(&mut self, context: &mut ToolContext, plane: ClipPlane, keeps_both: bool) {
        self.plane = Some(plane);
        self.ghosts.clear();
        let mut reaches: Vec<Reach> = Vec::new();
        for (_, block) in &self.blocks {
            let reach = plane.reach_of(block);
            if reach.is_divided() && self.ghosts.len() < MOST_GHOSTS {
                self.ghosts
                    .push(BlockShape::of(&plane.flipped().clipped(block)));
            }
            reaches.push(reach);
        }
        self.refusal = refusal(&reaches);
        let ids: Vec<ObjectId> = self.blocks.iter().map(|(id, _)| *id).collect();
        let document = &mut context.document;
        document.preview(CLIPPING, |edit| edit.clip(&ids, plane, keeps_both));
        self.is_previewed = document.is_previewing();
    }
}

/// Why a plane that reaches so far into some blocks clips none of them.
fn refusal(reaches: &[Reach]) -> Option<&'static str> {
    if reaches.iter().any(|reach| reach.is_divided()) {
        None
    } else if reaches.iter().all(|reach| reach.removes_everything()) {
        Some("This plane would remove everything")
    } else {
        Some("This plane passes through no block, so it removes nothing")
    }
}

impl Gesture for Clipping {
    fn update(&mut self, context: &mut ToolContext) -> bool {
        // Something else has made an edit, and with that has kept the clip as it was.
        if self.is_previewed && !context.document.is_previewing() {
            return false;
        }
        let window = context.canvas.painter.ctx().clone();
        self.follow_mouse(context);
        if window.input(|input| input.key_pressed(Key::Backspace)) {
            self.pins.truncate(2);
            self.held = self.held.filter(|index| *index < 2);
        }
        let mut plane = self.wanted_plane();
        self.is_side_chosen |= self.held.is_none();
        if window.input(|input| input.key_pressed(Key::Tab)) {
            plane = plane.map(ClipPlane::flipped);
            self.is_side_chosen = true;
        }
        if let Some(plane) = plane.filter(|_| plane != self.plane) {
            self.show(context, plane, false);
        }
        let Some(plane) = plane.filter(|_| context.pointer.enter) else {
            return true;
        };
        if let Some(refusal) = self.refusal {
            context.document.refusal = Some(format!("{refusal}."));
            return true;
        }
        if context.pointer.shift {
            self.show(context, plane, true);
        }
        context.document.commit();
        false
    }

    fn paint(&self, context: &ToolContext) {
        let canvas = &context.canvas;
        for ghost in &self.ghosts {
            paint_ghost(canvas, ghost, GOING);
        }
        for (index, pin) in self.pins.iter().enumerate() {
            let next = self.pins[(index + 1) % self.pins.len()];
            canvas.line(
                pin.position,
                next.position,
                Stroke::new(1.5, Color32::WHITE),
            );
        }
        let hovered = self
            .held
            .or_else(|| self.pin_at(context, context.pointer.position));
        let would_add = hovered.is_none() && self.pins.len() == 2;
        let would_pin = self.held.is_some() || would_add;
        if let Some(point) = self.pointed.filter(|_| would_pin) {
            point.paint(canvas);
        }
        for (index, pin) in self.pins.iter().enumerate() {
            let is_hovered = hovered == Some(index);
            let color = if is_hovered { HOVERED } else { GOING };
            paint_pin(context, pin.position, color);
        }
        if let (Some(refusal), Some(last)) = (self.refusal, self.pins.last()) {
            canvas.label(last.position, BELOW, refusal);
        }
    }

    fn hint(&self) -> &'static str {
        if self.is_side_chosen {
            "Enter removes the red part  ·  Tab flips  ·  Shift+Enter keeps both  ·  \
             A third point tilts  ·  Esc cancels"
        } else {
            "Click the second point  ·  Ctrl ignores the snap  ·  Esc cancels"
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pin(position: [f32; 3], facing: Vec3) -> Pin {
        Pin {
            position: position.into(),
            facing,
        }
    }

    fn is_square_to(plane: ClipPlane, directions: [Vec3; 2]) -> bool {
        directions
            .iter()
            .all(|it| it.dot(plane.normal).abs() < 1e-5)
    }

    #[test]
    fn two_pins_give_a_plane_square_to_the_face_that_holds_both_and_a_third_tilts_it() {
        // The first is on the edge of the top, and the pointer was over the front.
        let mut pins = vec![pin([0.0, 2.0, 1.0], Vec3::Z), pin([1.0, 2.0, 0.0], Vec3::Y)];
        let line = Vec3::new(1.0, 0.0, -1.0);
        assert!(is_square_to(plane_through(&pins).unwrap(), [line, Vec3::Y]));
        pins.push(pin([1.0, 1.0, 1.0], Vec3::Z));
        let to_third = Vec3::new(1.0, -1.0, 0.0);
        assert!(is_square_to(
            plane_through(&pins).unwrap(),
            [line, to_third]
        ));
    }

    #[test]
    fn pins_in_one_place_give_no_plane_and_a_third_in_line_changes_nothing() {
        let [a, b, c] = [0.0, 1.0, 2.0].map(|x| pin([x, 0.0, 0.0], Vec3::Y));
        assert_eq!(plane_through(&[a, a]), None);
        assert_eq!(plane_through(&[a, b, c]), plane_through(&[a, b]));
    }
}
