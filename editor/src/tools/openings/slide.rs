//! Sliding an opening along its wall, and on to other walls.

use bevy::prelude::*;
use parapet_runtime::level::{Object, ObjectId, Shape};
use parapet_runtime::math::TOLERANCE;

use super::aim::{refusal, surface_at};
use super::fit::{Fit, Sill, WallPoint, Wanted, fit};
use super::floors::{CLEARANCE, Extent};
use super::marks::paint_measures;
use crate::document::Document;
use crate::tools::context::ToolContext;
use crate::tools::cut_outlines::selected_cut_at;
use crate::tools::snap::Snap;
use crate::tools::tool::Gesture;

/// The face of a wall may be this many metres outside a cut that is taken to be in it.
const FACE_SLACK: f32 = 0.3;
/// A cut is in a wall if its axis is within this cosine of the wall's normal, about 25°.
const SQUARE_COSINE: f32 = 0.9;
/// The mouse may stray this many metres under the floor, and still be on the wall.
const FLOOR_SLACK: f32 = 0.3;

/// A cut that is to be fitted into walls.
#[derive(Clone)]
pub(super) struct Insert {
    pub cut: Object,
    /// The cut's own axis that faces out of the wall.
    pub outward: Vec3,
    pub wanted: Wanted,
}

pub(in crate::tools) struct Slide {
    /// The level without the cut, in which its wall is whole.
    walls: Document,
    /// A cut that is being put in has no id yet.
    id: Option<ObjectId>,
    insert: Insert,
    fit: Fit,
    /// From the point that the mouse holds to the middle of the sill: along the wall, and up.
    grip: Vec2,
    is_previewed: bool,
}

impl Insert {
    /// An upright box or arch, with this axis of its own through the wall.
    pub fn of(cut: &Object, outward: Vec3) -> Option<Self> {
        let block = cut.as_block().filter(|block| block.is_cut())?;
        let is_upright = cut.placement.turn.xz() == Vec2::ZERO && cut.placement.scale.y > 0.0;
        if !is_upright || !matches!(block.shape, Shape::Box | Shape::Arch) {
            return None;
        }
        let size = block.size * cut.placement.scale.abs();
        Some(Self {
            cut: cut.clone(),
            outward,
            wanted: Wanted {
                width: size.dot(outward.zyx().abs()),
                height: size.y,
                sill: Sill::Near(cut.placement.at.y),
                is_new: false,
            },
        })
    }

    /// The cut as it is in a wall.
    pub fn cut_in(&self, fit: &Fit) -> Object {
        let mut cut = self.cut.clone();
        fit.place(&mut cut, self.outward);
        cut
    }

    /// Finds the wall that a cut is in, among walls that it has not cut. Of the wall's two faces, it
    /// takes the one that is seen along `sight`.
    pub fn in_wall(walls: &Document, cut: &Object, sight: Vec3) -> Option<(Self, Fit)> {
        let block = cut.as_block()?;
        let to_world = cut.placement.transform();
        let center = to_world.transform_point3(Vec3::Y * block.size.y / 2.0);
        for axis in [Vec3::Z, Vec3::X] {
            let facing = -to_world.transform_vector3(axis).dot(sight).signum();
            for outward in [axis * facing, -axis * facing] {
                let to_face = to_world.transform_vector3(outward * block.size / 2.0);
                if let Some(wall) = wall_within(walls, center, to_face)
                    && let Some(mut insert) = Self::of(cut, outward)
                    && let Some(fit) = fit(walls, wall, 0.0, insert.wanted, &Snap::OFF)
                {
                    if fit.sill() < CLEARANCE {
                        insert.wanted.sill = Sill::AboveFloor(0.0);
                    }
                    return Some((insert, fit));
                }
            }
        }
        None
    }
}

/// The face of a wall that looks the same way as a face of a cut, and is about within that cut.
fn wall_within(walls: &Document, center: Vec3, to_face: Vec3) -> Option<WallPoint> {
    let (outward, half_depth) = to_face.normalize_and_length();
    // From farther out, a ray could meet what stands against the wall, so that is tried second.
    [TOLERANCE, FACE_SLACK].into_iter().find_map(|slack| {
        let origin = center + outward * (half_depth + slack);
        let hit = walls.world().pick(origin, -outward)?;
        let wall = WallPoint::of(&hit).filter(|_| refusal(walls, &hit).is_none())?;
        let is_within = hit.distance <= slack + 2.0 * half_depth;
        (is_within && wall.normal.dot(outward) > SQUARE_COSINE).then_some(wall)
    })
}

/// Whether a cut reaches through its wall. One that doesn't is a niche, and keeps its depth.
fn goes_through(insert: &Insert, fit: &Fit) -> bool {
    let size = insert.cut.as_block().map(|block| block.size);
    let size = size.unwrap_or_default() * insert.cut.placement.scale.abs();
    size.dot(insert.outward.abs()) >= fit.size.z - CLEARANCE
}

impl Slide {
    /// Takes hold of the selected cut at a pixel, if it alone is selected and it is in a wall.
    pub fn of_selected(context: &ToolContext, pixel: Vec2) -> Option<Self> {
        let id = context.document.selected()?.object;
        Self::of_cut(context, id, selected_cut_at(context, pixel)?, pixel)
    }

    pub(super) fn of_cut(
        context: &ToolContext,
        id: ObjectId,
        held: Vec3,
        pixel: Vec2,
    ) -> Option<Self> {
        let cut = context.document.level().objects.get(&id)?;
        if cut.locked {
            return None;
        }
        let walls = context.document.without([id]);
        let sight = context.mouse_camera().direction_to(held);
        let (insert, fit) = Insert::in_wall(&walls, cut, sight)?;
        let is_through = goes_through(&insert, &fit);
        is_through.then(|| Self::new(context, walls, Some(id), insert, fit, pixel))
    }

    /// `walls` is the level without the cut.
    pub(super) fn new(
        context: &ToolContext,
        walls: Document,
        id: Option<ObjectId>,
        mut insert: Insert,
        fit: Fit,
        pixel: Vec2,
    ) -> Self {
        let center = fit.wall.position + Vec3::Y * fit.size.y / 2.0;
        let held = point_on_plane(context, &fit, pixel).unwrap_or(center);
        let to_sill = fit.wall.position - held;
        if fit.sill() >= CLEARANCE {
            insert.wanted.sill = Sill::Near(fit.wall.position.y);
        }
        let mut along = to_sill.dot(fit.wall.along());
        if id.is_none() {
            // A new one was only snapped away from the mouse.
            along = 0.0;
        }
        Self {
            walls,
            id,
            insert,
            grip: Vec2::new(along, to_sill.y),
            fit,
            is_previewed: false,
        }
    }

    /// The point of a wall that the mouse is on. It stays on the same wall for as long as it is over
    /// that, even if the wall is hidden or has another opening there.
    fn pointed_wall(&self, context: &ToolContext) -> Option<WallPoint> {
        let mouse = context.pointer.position;
        let on_plane = point_on_plane(context, &self.fit, mouse);
        if let Some(point) = on_plane {
            let is_over_opening = context.document.cuts().any(|(id, shape)| {
                let is_own = context.document.selection().contains(&id.into());
                !is_own && shape.bounds.grown(Vec3::splat(CLEARANCE)).contains(point)
            });
            if is_over_opening && self.fit.margins.is_some() {
                return Some(WallPoint {
                    position: point,
                    ..self.fit.wall
                });
            }
            let kept = self.kept_on_wall(point);
            let off_wall = kept.map(|kept| kept.position.distance(point));
            if off_wall.is_some_and(|off| off <= FLOOR_SLACK)
                && self.is_between_ends(context, point)
            {
                return kept;
            }
        }
        let hit = surface_at(context, &self.walls, mouse);
        let cuttable = hit.filter(|hit| refusal(&self.walls, hit).is_none());
        let pointed = cuttable.as_ref().and_then(WallPoint::of);
        pointed.or_else(|| self.kept_on_wall(on_plane?))
    }

    /// From the top, the mouse must be on the wall itself, or it could never leave for another.
    fn is_between_ends(&self, context: &ToolContext, point: Vec3) -> bool {
        let along = self.fit.wall.flatten(point).x;
        let is_between = self
            .ends()
            .is_some_and(|[left, right]| (left..=right).contains(&along));
        is_between && !is_seen_edge_on(context, &self.fit)
    }

    /// How many metres along from the opening's middle its straight wall ends.
    fn ends(&self) -> Option<[f32; 2]> {
        let [left, right] = self.fit.margins?;
        let half = self.fit.size.x / 2.0;
        Some([-half - left, half + right])
    }

    /// The nearest point of the straight wall that the opening is in, within its storey.
    fn kept_on_wall(&self, point: Vec3) -> Option<WallPoint> {
        let wall = self.fit.wall;
        let [left, right] = self.ends()?;
        let along = wall.flatten(point).x.max(left).min(right);
        let headroom = self.fit.headroom;
        let top = headroom.ceiling.min(Extent::of(&self.walls, wall).top);
        let height = point.y.min(top - CLEARANCE).max(headroom.floor + CLEARANCE);
        Some(WallPoint {
            position: wall.point(along, 0.0).with_y(height),
            ..wall
        })
    }

    fn wanted_fit(&self, context: &ToolContext) -> Option<Fit> {
        let wall = self.pointed_wall(context)?;
        let mut wanted = self.insert.wanted;
        if let Sill::Near(_) = wanted.sill {
            wanted.sill = if is_seen_edge_on(context, &self.fit) {
                Sill::AboveFloor(self.fit.sill())
            } else {
                Sill::Near(wall.position.y + self.grip.y)
            };
        }
        fit(&self.walls, wall, self.grip.x, wanted, &context.snap)
    }
}

/// Whether the view is from the top, where the mouse gives no height.
fn is_seen_edge_on(context: &ToolContext, fit: &Fit) -> bool {
    context.is_view_flat() && context.is_end_on(fit.wall.position, Vec3::Y)
}

/// Where the mouse is on the plane of an opening's wall. From the top, that is half-way up it.
fn point_on_plane(context: &ToolContext, fit: &Fit, pixel: Vec2) -> Option<Vec3> {
    let wall = fit.wall;
    if !is_seen_edge_on(context, fit) {
        return context.on_plane(pixel, wall.position, wall.normal);
    }
    let along = context.along_axis(pixel, wall.position, wall.along())?;
    Some(wall.point(along, 0.0) + Vec3::Y * fit.size.y / 2.0)
}

impl Gesture for Slide {
    fn update(&mut self, context: &mut ToolContext) -> bool {
        let fit = self.wanted_fit(context).unwrap_or_else(|| self.fit.clone());
        let cut = self.insert.cut_in(&fit);
        let old = self.insert.cut_in(&self.fit);
        self.fit = fit;
        if !self.is_previewed || cut.placement != old.placement || cut.kind() != old.kind() {
            self.is_previewed = true;
            let document = &mut context.document;
            match self.id {
                Some(id) => document.preview("sliding an opening", |edit| {
                    edit.put(id, Some(cut));
                    *edit.selection = [id.into()].into();
                }),
                None => document.preview(super::ADDING, |edit| edit.insert_selected(cut)),
            }
        }
        if !context.pointer.is_dragging {
            context.document.commit();
        }
        context.pointer.is_dragging
    }

    fn paint(&self, context: &ToolContext) {
        paint_measures(context, &self.fit);
    }

    fn hint(&self) -> &'static str {
        "Slides along the wall, or on to another  ·  Ctrl ignores the snap  ·  Esc cancels"
    }
}
