//! A square hole in a floor or a ceiling.

use bevy::math::Vec3;
use parapet_runtime::level::{Block, NodeId, Object, Purpose, Shape, limits};
use parapet_runtime::world::Hit;

use super::floors::CLEARANCE;
use super::section::cuttable;
use crate::document::{Document, Target, round_off};
use crate::tools::snap::Snap;

/// A block that is thicker than this many metres is no floor to put a hatch in.
const THICKEST_FLOOR: f32 = 1.0;
/// A surface whose normal is within this cosine of upright, under 1°, is level.
const LEVEL_COSINE: f32 = 0.9999;

/// A cut of this width through the level surface that was hit, and through any slabs that touch it.
pub(super) fn hatch(document: &Document, hit: &Hit, width: f32, snap: &Snap) -> Option<Object> {
    if hit.normal.y.abs() < LEVEL_COSINE {
        return None;
    }
    let inward = Vec3::NEG_Y * hit.normal.y.signum();
    let world = document.world();
    let is_cuttable = |node: NodeId| {
        let object = document.level().objects.get(&node.object);
        object.and_then(cuttable).is_some()
    };
    let mut far_side = hit.point;
    let mut slab = Some(hit.node);
    while let Some(node) = slab {
        let inside = far_side + inward * CLEARANCE;
        far_side = world.ray_among(inside, inward, |it| it == node)?.point;
        if far_side.distance(hit.point) > THICKEST_FLOOR {
            return None;
        }
        let is_another_room = |it: NodeId| {
            it != node && is_cuttable(it) && Target::from(it).room(document.level()).is_some()
        };
        let next = world.pick_among(far_side - inward * CLEARANCE, inward, is_another_room);
        slab = next
            .filter(|it| it.distance < 2.0 * CLEARANCE)
            .map(|it| it.node);
    }

    let thickness = far_side.distance(hit.point).max(*limits::SIZE.start());
    let mut block = Block::new(Shape::Box, round_off(Vec3::new(width, thickness, width)));
    block.purpose = Purpose::Cut;
    let mut cut = Object::block("Hatch", block);
    let corner = snap.vector(hit.point - width / 2.0);
    let bottom = hit.point.y.min(far_side.y);
    cut.placement.at = round_off((corner + width / 2.0).with_y(bottom));
    Some(cut)
}
