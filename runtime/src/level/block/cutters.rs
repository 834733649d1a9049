//! Finding the rooms and cuts that overlap a block.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Mat3, Vec2, Vec3};
use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::partitioning::{Bvh, BvhBuildStrategy};

use super::plan::MITRE_LIMIT;
use super::{Block, Shape};
use crate::level::{Motion, Object, ObjectId};
use crate::math::TOLERANCE;

/// A level's rooms and cuts, as of when its blocks were last rebuilt. It is only a cache, so all are
/// equal.
#[derive(Clone, Default)]
pub(in crate::level) struct Cutters(Arc<Index>);

#[derive(Default)]
struct Index {
    boxes: BTreeMap<ObjectId, Aabb>,
    /// The leaves of `tree` are indices into this.
    ids: Vec<ObjectId>,
    tree: Bvh,
}

impl Cutters {
    pub(super) fn of(objects: &BTreeMap<ObjectId, Object>) -> Self {
        let boxes = objects
            .iter()
            .filter_map(|(id, object)| Some((*id, cutter_box(object)?)));
        Self::new(boxes.collect())
    }

    fn new(boxes: BTreeMap<ObjectId, Aabb>) -> Self {
        let leaves = boxes.values().copied().enumerate();
        Self(Arc::new(Index {
            tree: Bvh::from_iter(BvhBuildStrategy::Binned, leaves),
            ids: boxes.keys().copied().collect(),
            boxes,
        }))
    }

    /// Takes in changes to some objects. Returns the boxes of the cutters among them, as they were
    /// and as they are.
    pub(super) fn update(
        &mut self,
        objects: &BTreeMap<ObjectId, Object>,
        changed: &[ObjectId],
    ) -> Vec<Aabb> {
        let mut regions = Vec::new();
        let mut moved = Vec::new();
        for id in changed {
            let old = self.0.boxes.get(id).copied();
            let new = objects.get(id).and_then(cutter_box);
            regions.extend(old.into_iter().chain(new));
            if old != new {
                moved.push((*id, new));
            }
        }
        if !moved.is_empty() {
            let mut boxes = self.0.boxes.clone();
            for (id, new) in moved {
                boxes.remove(&id);
                boxes.extend(new.map(|new| (id, new)));
            }
            *self = Self::new(boxes);
        }
        regions
    }

    /// The cutters whose boxes overlap that of a block. One that only touches it takes nothing away.
    pub(super) fn overlapping(&self, object: &Object, block: &Block) -> Vec<ObjectId> {
        if self.0.ids.is_empty() {
            return Vec::new();
        }
        let mut region = world_box(object, block);
        let margin = (region.half_extents() / 2.0).min(Vec3::splat(TOLERANCE));
        region.mins += margin;
        region.maxs -= margin;
        let leaves = self.0.tree.intersect_aabb(&region);
        leaves.map(|leaf| self.0.ids[leaf as usize]).collect()
    }
}

impl PartialEq for Cutters {
    fn eq(&self, _other: &Self) -> bool {
        true
    }
}

impl std::fmt::Debug for Cutters {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Cutters").finish_non_exhaustive()
    }
}

/// Whether an object's shape is one that cuts, or can be cut. What moves in play does neither.
pub(super) fn takes_part(object: &Object) -> bool {
    let transform = object.placement.transform();
    let has_volume = transform.is_finite() && transform.matrix3.determinant().is_normal();
    !object.hidden && object.motion == Motion::Fixed && has_volume
}

fn cutter_box(object: &Object) -> Option<Aabb> {
    let block = object.as_block()?;
    let cuts = block.is_cut() || block.room().is_some();
    (cuts && takes_part(object) && object.shape_fault().is_none()).then(|| world_box(object, block))
}

/// Whether a block's box overlaps any of some regions.
pub(super) fn is_in_any(object: &Object, block: &Block, regions: &[Aabb]) -> bool {
    // This is asked of every block at each edit, so a cube that needs no rotation is tried first.
    let own = own_box(object, block);
    let farthest = own.mins.abs().max(own.maxs.abs()) * object.placement.scale;
    let around = Aabb::from_half_extents(object.placement.at, Vec3::splat(farthest.length()));
    let mut near = regions.iter().filter(|region| region.intersects(&around));
    near.any(|region| region.intersects(&world_box(object, block)))
}

fn world_box(object: &Object, block: &Block) -> Aabb {
    let own = own_box(object, block);
    let transform = object.placement.transform();
    let center = transform.transform_point3(own.center());
    Aabb::from_half_extents(
        center,
        Mat3::from(transform.matrix3).abs() * own.half_extents(),
    )
}

/// A box that holds all of a block and its walls, in its own space.
fn own_box(object: &Object, block: &Block) -> Aabb {
    let half = Vec2::new(block.size.x, block.size.z) / 2.0;
    let mitre = MITRE_LIMIT as f32;
    let walls = block.room().map_or(0.0, |room| room.walls);
    let ([min, max], margin) = match block.shape {
        Shape::Wall { thickness, .. } => (object.form.bounds(), mitre * (thickness / 2.0 + walls)),
        Shape::Prism => (object.form.bounds(), mitre * walls),
        shape if shape.info().fills_size => ([-half, half], walls),
        // However it bends, a curved wall stays within its length and thickness of its origin.
        _ => ([Vec2::ZERO; 2], block.size.x + 2.0 * block.size.z),
    };
    Aabb::new(
        Vec3::new(min.x - margin, -walls, min.y - margin),
        Vec3::new(max.x + margin, block.size.y + walls, max.y + margin),
    )
}
