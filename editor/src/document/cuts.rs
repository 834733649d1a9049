//! Cuts, which have no mesh: the shapes that are drawn and picked in its place.

use std::collections::BTreeMap;

use bevy::math::{Ray3d, Vec3};
use parapet_runtime::level::{
    Block, Level, Motion, Object, ObjectId, Purpose, Side, edges_between_faces,
};
use parapet_runtime::math::TOLERANCE;
use parapet_runtime::world::{Bounds, Hit, ray_hits};

use super::Document;
use super::target::{Target, movable};

/// A cut that is at most this many metres through is an opening, such as a door or a hatch. A larger
/// one is a space, whose sides are walls and floors in their own right.
const THICKEST_OPENING: f32 = 1.0;
/// A point this many metres outside a cut counts as in it, since flush faces are moved to meet.
pub(super) const REVEAL_MARGIN: f32 = 3.0 * TOLERANCE;

/// A block's own shape less its clips, in the world.
pub(crate) struct BlockShape {
    pub edges: Vec<[Vec3; 2]>,
    pub triangles: Vec<[Vec3; 3]>,
    pub bounds: Bounds,
}

/// The shapes of the cuts that are not hidden.
#[derive(Default)]
pub(super) struct CutShapes(BTreeMap<ObjectId, BlockShape>);

impl BlockShape {
    pub fn of(object: &Object) -> Self {
        let transform = object.placement.transform();
        let to_world = |point| transform.transform_point3(point);
        let shape = object.shape_triangles();
        let edges = edges_between_faces(&shape).into_iter();
        let triangles: Vec<[Vec3; 3]> = shape.iter().map(|it| it.map(to_world)).collect();
        Self {
            edges: edges.map(|edge| edge.map(to_world)).collect(),
            bounds: Bounds::around(triangles.iter().flatten().copied()),
            triangles,
        }
    }

    /// Whether a line comes within `reach` metres of the ball around it.
    pub fn is_near(&self, ray: Ray3d, reach: f32) -> bool {
        let to_center = self.bounds.center() - ray.origin;
        let miss = to_center.reject_from_normalized(*ray.direction).length();
        miss <= self.bounds.size().length() / 2.0 + reach
    }

    /// How many metres along a ray it is entered. A ray that starts inside never enters.
    pub fn entry(&self, ray: Ray3d) -> Option<f32> {
        if !self.is_near(ray, 0.0) {
            return None;
        }
        let distance_to = |corners: &[Vec3; 3]| ray_hits(*corners, ray.origin, *ray.direction);
        let distances: Vec<f32> = self.triangles.iter().filter_map(distance_to).collect();
        let first = distances.iter().copied().reduce(f32::min)?;
        let leaves_again = distances.iter().any(|it| *it > first + TOLERANCE);
        leaves_again.then_some(first)
    }
}

impl CutShapes {
    pub fn of(level: &Level) -> Self {
        let mut shapes = Self::default();
        shapes.update(level, &Vec::from_iter(level.objects.keys().copied()));
        shapes
    }

    pub fn update(&mut self, level: &Level, changed: &[ObjectId]) {
        for id in changed {
            match level.objects.get(id) {
                Some(object) if is_cut(object) && !object.hidden => {
                    self.0.insert(*id, BlockShape::of(object))
                }
                _ => self.0.remove(id),
            };
        }
    }
}

pub(super) fn is_cut(object: &Object) -> bool {
    object.as_block().is_some_and(Block::is_cut)
}

/// Gives an object another block. A name that only says what it is goes on doing so.
pub(crate) fn replace_block(object: &mut Object, block: Block) {
    let old_label = object.as_block().map(Block::label);
    if old_label == Some(object.name.as_str()) {
        object.name = block.label().into();
    }
    // What moves in play cuts nothing.
    if block.is_cut() && !is_cut(object) {
        object.motion = Motion::Fixed;
    }
    object.set_block(block);
}

impl Document {
    /// The cuts that are not hidden.
    pub fn cuts(&self) -> impl Iterator<Item = (ObjectId, &BlockShape)> {
        self.cut_shapes.0.iter().map(|(id, shape)| (*id, shape))
    }

    /// The shape of an object, if it is such a cut.
    pub fn cut(&self, id: ObjectId) -> Option<&BlockShape> {
        self.cut_shapes.0.get(&id)
    }

    /// Whether a cut is thin, as a door is, and not a space of its own.
    pub fn is_opening(&self, cut: ObjectId) -> bool {
        self.own_frame(cut.into()).bounds.size().min_element() <= THICKEST_OPENING
    }

    /// The smallest cut whose box holds a point.
    pub(super) fn cut_around(&self, point: Vec3) -> Option<ObjectId> {
        let margin = Vec3::splat(REVEAL_MARGIN);
        let mut smallest = None;
        let mut least_volume = f32::MAX;
        for (id, shape) in self.cuts() {
            if !shape.bounds.grown(margin).contains(point) {
                continue;
            }
            let frame = self.own_frame(id.into());
            let local = frame.space.inverse().transform_point3(point);
            let volume = frame.bounds.size().element_product();
            if frame.bounds.grown(margin).contains(local) && volume < least_volume {
                smallest = Some(id);
                least_volume = volume;
            }
        }
        smallest
    }

    /// The cut that made the face which a ray has hit.
    pub fn cut_that_made(&self, hit: &Hit) -> Option<ObjectId> {
        let face = self.block_face(hit.node, hit.primitive)?;
        if face.side != Side::Reveal {
            return None;
        }
        let owner = self.level.objects.get(&hit.node.object)?.owner_of(face);
        owner.or_else(|| self.cut_around(hit.point))
    }

    /// The level as it would be without some objects, to be looked at and not edited.
    pub fn without(&self, objects: impl IntoIterator<Item = ObjectId>) -> Self {
        let mut level = self.level.clone();
        let mut changed = Vec::from_iter(objects);
        for id in &changed {
            level.objects.remove(id);
        }
        // Fewer objects break no limit.
        let rebuilt = level.rebuild_blocks_near(&changed);
        changed.extend(rebuilt.unwrap_or_default());
        Self {
            world: self.world.edited(&level, &self.profile, &changed),
            level,
            profile: self.profile.clone(),
            ..Self::default()
        }
    }

    /// The selected blocks that are not locked.
    pub fn selected_blocks(&self) -> Vec<ObjectId> {
        let is_block = |it: &Target| {
            it.object_in(&self.level)
                .and_then(Object::as_block)
                .is_some()
        };
        let targets = movable(&self.selection, &self.level).into_iter();
        targets.filter(is_block).map(|it| it.object).collect()
    }

    /// Makes the selected blocks cuts or, if they all are, makes them solid.
    pub fn switch_cut(&mut self) {
        let blocks = self.selected_blocks();
        let are_all_cuts = blocks.iter().all(|id| is_cut(&self.level.objects[id]));
        let purpose = if are_all_cuts {
            Purpose::Solid
        } else {
            Purpose::Cut
        };
        self.apply("switching a cut", |edit| {
            for id in blocks {
                let Some(object) = edit.object(id) else {
                    continue;
                };
                let Some(mut block) = object.as_block().copied() else {
                    continue;
                };
                block.purpose = purpose;
                replace_block(object, block);
            }
        });
    }
}
