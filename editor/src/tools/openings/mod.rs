//! The door, window and arch tools, which each put a cut into a wall with one click.

mod aim;
mod fit;
mod floors;
mod hatch;
mod marks;
mod section;
mod sizes;
mod slide;
#[cfg(test)]
mod tests;

use bevy::prelude::*;
use bevy_egui::egui::{self, Key};
use parapet_runtime::level::{Object, ObjectId};

use self::aim::{refusal, surface_at};
use self::fit::{Fit, Sill, WallPoint, fit};
use self::floors::CLEARANCE;
use self::hatch::hatch;
use self::marks::paint_measures;
use self::sizes::OpeningKind;
use self::slide::Insert;
pub(super) use self::slide::Slide;
use super::context::ToolContext;
use super::cursor::SurfacePoint;
use super::cut_outlines::{HOVERED, opening_at, paint_edges, paint_ghost};
use super::snap::Snap;
use super::tool::{Outcome, Shelf, Tool, ToolMenu};
use crate::colors::CUT;
use crate::document::{BlockShape, Document};
use crate::icons;
use crate::notices::Notices;
use crate::one_shot::run_with;
use crate::text::metres;

pub(crate) static DOOR: Tool = Tool {
    name: "Door tool",
    label: "Door",
    icon: icons::DOOR_OPEN,
    key: Some(Key::D),
    is_in_toolbar: true,
    hint: "Click a wall for a door, or a floor for a hatch  ·  Drag to slide it  ·  Esc ends",
    update: |world| run_with(world, update, OpeningKind::Door),
    ..OPENING_TOOL
};

pub(crate) static WINDOW: Tool = Tool {
    name: "Window tool",
    label: "Window",
    icon: icons::GRID_FOUR,
    key: Some(Key::I),
    hint: "Click a wall for a window over half cover  ·  Drag to slide it  ·  Esc ends",
    update: |world| run_with(world, update, OpeningKind::Window),
    ..OPENING_TOOL
};

pub(crate) static ARCH: Tool = Tool {
    name: "Arch tool",
    label: "Arch",
    icon: icons::RAINBOW,
    hint: "Click a wall for an archway  ·  Drag to slide it  ·  Esc ends",
    update: |world| run_with(world, update, OpeningKind::Arch),
    ..OPENING_TOOL
};

const OPENING_TOOL: Tool = Tool {
    menu: Some(ToolMenu::Add),
    is_in_toolbar: false,
    shelf: Some(Shelf::Openings),
    is_temporary: true,
    ..Tool::BLANK
};

/// The name of the undo step.
const ADDING: &str = "adding an opening";
/// Where a refusal is written from the mouse, in points.
const BELOW_MOUSE: egui::Vec2 = egui::vec2(0.0, 34.0);

/// What a click would do.
enum Aim {
    Nothing,
    /// Select the opening that is there, which is met at this point.
    Existing(ObjectId, Vec3),
    Wall(Insert, Fit),
    Hatch(Object),
    Refused(Vec3, String),
}

fn update(
    In(kind): In<OpeningKind>,
    mut context: ToolContext,
    mut notices: ResMut<Notices>,
) -> Outcome {
    let drag_start = context.pointer.drag_start;
    if !context.pointer.is_over && drag_start.is_none() {
        return Outcome::Used;
    }
    let pixel = drag_start.unwrap_or(context.pointer.position);
    let is_clicked = context.pointer.clicked;
    match Aim::at(&context, kind, pixel) {
        Aim::Nothing => {}
        Aim::Existing(id, held) if drag_start.is_some() => {
            return Slide::of_cut(&context, id, held, pixel).map_or(Outcome::Used, Outcome::began);
        }
        Aim::Existing(id, _) if is_clicked => context.document.select([id.into()]),
        Aim::Existing(id, _) => {
            if let Some(shape) = context.document.cut(id) {
                paint_edges(&context.canvas, shape, HOVERED);
            }
        }
        Aim::Wall(insert, fit) if drag_start.is_some() => {
            let walls = context.document.without([]);
            return Outcome::began(Slide::new(&context, walls, None, insert, fit, pixel));
        }
        Aim::Wall(insert, fit) if is_clicked => add(&mut context.document, insert.cut_in(&fit)),
        Aim::Wall(insert, fit) => {
            paint_ghost(&context.canvas, &BlockShape::of(&insert.cut_in(&fit)), CUT);
            paint_measures(&context, &fit);
        }
        Aim::Hatch(cut) if is_clicked || drag_start.is_some() => add(&mut context.document, cut),
        Aim::Hatch(cut) => paint_ghost(&context.canvas, &BlockShape::of(&cut), CUT),
        Aim::Refused(_, reason) if is_clicked => notices.show_remark(format!("{reason}.")),
        Aim::Refused(at, reason) => context.canvas.label(at, BELOW_MOUSE, &reason),
    }
    Outcome::Used
}

fn add(document: &mut Document, cut: Object) {
    document.apply(ADDING, |edit| edit.insert_selected(cut));
}

impl Aim {
    fn at(context: &ToolContext, kind: OpeningKind, pixel: Vec2) -> Self {
        if let Some((id, point)) = opening_at(context, pixel) {
            return Self::Existing(id, point);
        }
        let document = &context.document;
        let Some(hit) = surface_at(context, document, pixel) else {
            return Self::Nothing;
        };
        if let Some(reason) = refusal(document, &hit) {
            return Self::Refused(hit.point, reason.into());
        }
        let wanted = kind.wanted(document.profile());
        let Some(wall) = WallPoint::of(&hit) else {
            let hatch = hatch(document, &hit, wanted.width, &context.snap);
            let hatch = hatch.filter(|_| kind == OpeningKind::Door);
            return hatch.map_or(Self::Nothing, Self::Hatch);
        };
        let Some(fit) = fit(document, wall, 0.0, wanted, &context.snap) else {
            let width = metres(wanted.width);
            return Self::Refused(hit.point, format!("This needs {width} of clear wall"));
        };
        let insert = Insert {
            cut: fit.to_cut(kind.name(), kind.shape()),
            outward: Vec3::Z,
            wanted,
        };
        Self::Wall(insert, fit)
    }
}

/// A copied opening as it is when it is pasted on a wall. It stands on the floor there, unless it
/// is too low to walk through, and then its sill is that of a window.
pub(super) fn pasted_into_wall(
    document: &Document,
    cut: &Object,
    surface: SurfacePoint,
    grid: f32,
) -> Option<Object> {
    let origin = surface.position + surface.normal * CLEARANCE;
    let hit = document.world().pick(origin, -surface.normal)?;
    let wall = WallPoint::of(&hit).filter(|_| refusal(document, &hit).is_none())?;
    let size = cut.as_block()?.size;
    let mut insert = Insert::of(cut, if size.x < size.z { Vec3::X } else { Vec3::Z })?;
    let profile = document.profile();
    insert.wanted.sill = if insert.wanted.height < profile.body.height {
        OpeningKind::Window.wanted(profile).sill
    } else {
        Sill::AboveFloor(0.0)
    };
    let fit = fit(document, wall, 0.0, insert.wanted, &Snap::to_grid(grid))?;
    Some(insert.cut_in(&fit))
}

/// Makes each selected cut exactly as deep as the wall that it is in. Returns how many are in walls.
pub(crate) fn cut_through_walls(document: &mut Document) -> usize {
    let mut cuts = document.selected_blocks();
    cuts.retain(|id| document.cut(*id).is_some());
    let walls = document.without(cuts.iter().copied());
    let mut fitted = Vec::new();
    for id in cuts {
        let cut = &document.level().objects[&id];
        let forward = cut.placement.transform().transform_vector3(Vec3::NEG_Z);
        if let Some((insert, fit)) = Insert::in_wall(&walls, cut, forward) {
            fitted.push((id, insert.cut_in(&fit)));
        }
    }
    let count = fitted.len();
    document.apply("cutting through the wall", |edit| {
        for (id, cut) in fitted {
            edit.put(id, Some(cut));
        }
    });
    count
}
