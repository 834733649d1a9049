//! Moving, turning, scaling and mirroring.
//!
//! Scaling a block or a marker changes its size and leaves its scale at 1, so the numbers in the
//! Inspector and the file stay in metres.

use bevy::math::{Affine3A, Mat3A, Quat, Vec2, Vec2Swizzles, Vec3, Vec3A, Vec3Swizzles};
use parapet_runtime::level::{Block, Kind, Marker, Motion, NodeOverride, Object, Shape, limits};

use super::curved_wall::{curved_wall_spanning, span_of};
use super::own_cuts::cuts_going_with;
use super::rounding::{round_off, round_to_six_figures, rounded_placement};
use super::stretched_wall::stretch_wall;
use super::target::{Target, movable};
use super::{Document, Edit};

impl Edit<'_> {
    /// Applies a world-space transform to the selection.
    pub fn transform(&mut self, by: Affine3A) {
        if by == Affine3A::IDENTITY {
            return;
        }
        let mut targets = movable(self.selection, self.level());
        // A door keeps its size when its room is stretched, so it follows once the edit is done.
        if is_rigid(by) {
            // What has just been pasted still has the faces that its original's cuts made.
            let hosts = targets.iter().filter(|it| !self.has_added(it.object));
            let cuts = cuts_going_with(self.level(), hosts);
            targets.extend(cuts.into_iter().map(Target::from));
        }
        for target in targets {
            self.transform_target(target, by);
        }
        if let Some(pivot) = self.pivot() {
            self.set_pivot(Some(by.transform_point3(pivot)));
        }
    }

    /// Applies a world-space transform to one target.
    pub(super) fn transform_target(&mut self, target: Target, by: Affine3A) {
        let parent = target.parent(self.level());
        let parent_to_world = parent.map(|parent| parent.transform(self.level()));
        let Some(object) = self.object(target.object) else {
            return;
        };
        if let Some(node) = target.node
            && let Some(parent_to_world) = parent_to_world
            && let Some(node_to_parent) = object.node_transform(node)
        {
            let node = object.overrides.entry(node).or_default();
            transform_node(node, node_to_parent, parent_to_world, by);
        } else {
            transform_object(object, by);
        }
    }
}

impl Document {
    /// Applies a world-space transform to the selection, as an undo step.
    pub fn transform(&mut self, name: &'static str, by: Affine3A) {
        self.commit();
        self.preview(name, |edit| edit.transform(by));
        self.commit_transform(by);
    }

    /// Commits a preview that amounts to this transform, so that Repeat can make it again.
    pub fn commit_transform(&mut self, by: Affine3A) {
        self.commit();
        if let Some(so_far) = self.repeat {
            self.repeat = Some(by * so_far);
        }
    }

    /// Turns the selection about the vertical through its pivot.
    pub fn turn(&mut self, degrees: f32) {
        let rotation = Quat::from_rotation_y(degrees.to_radians());
        self.transform_about_pivot("turning", Mat3A::from_quat(rotation));
    }

    /// Mirrors the selection along a horizontal axis, through its pivot.
    pub fn mirror(&mut self, axis: Vec3) {
        let scale = Vec3::ONE - 2.0 * axis;
        self.transform_about_pivot("mirroring", Mat3A::from_diagonal(scale));
    }

    fn transform_about_pivot(&mut self, name: &'static str, matrix3: Mat3A) {
        let Some(pivot) = self.pivot().map(Vec3A::from) else {
            return;
        };
        let by = Affine3A {
            matrix3,
            translation: pivot - matrix3 * pivot,
        };
        self.transform(name, by);
    }
}

fn is_translation(transform: Affine3A) -> bool {
    transform.matrix3 == Mat3A::IDENTITY
}

/// Whether a transform keeps lengths, as a move, a turn and a mirror do.
fn is_rigid(transform: Affine3A) -> bool {
    /// Far above the rounding of a rotation, and far below a stretch that can be seen.
    const ROUNDING: f32 = 1e-5;
    let matrix = transform.matrix3;
    (matrix.transpose() * matrix).abs_diff_eq(Mat3A::IDENTITY, ROUNDING)
}

/// Overrides a node's placement in its parent, which is in the file's own unit.
fn transform_node(
    node: &mut NodeOverride,
    node_to_parent: Affine3A,
    parent_to_world: Affine3A,
    by: Affine3A,
) {
    // A node that is only moved keeps following its file's rotation and scale.
    if is_translation(by) {
        let offset = parent_to_world.matrix3.inverse() * by.translation;
        let at = node_to_parent.translation + offset;
        node.at = Some(round_to_six_figures(at.into()));
        return;
    }
    let by_in_parent = parent_to_world.inverse() * by * parent_to_world;
    let placement = rounded_placement(by_in_parent * node_to_parent);
    node.at = Some(round_to_six_figures(placement.at));
    node.turn = Some(placement.turn);
    node.scale = Some(placement.scale);
}

pub(super) fn transform_object(object: &mut Object, by: Affine3A) {
    let at = round_off(by.transform_point3(object.placement.at));
    object.carry_target(by);
    // An object that is only moved keeps its angles exactly as they were typed.
    if is_translation(by) {
        object.placement.at = at;
        return;
    }
    object.placement = rounded_placement(by * object.placement.transform());
    object.placement.at = at;
    match *object.kind() {
        Kind::Block(block) => bake_block_scale(object, block),
        Kind::Marker(marker) => bake_marker_scale(object, marker),
        Kind::Entity {
            size: Some(size), ..
        } => {
            let scale = std::mem::replace(&mut object.placement.scale, Vec3::ONE);
            object.set_volume(Some(scaled_size(size, scale)));
        }
        _ => {}
    }
    // A platform's path turns with it, and keeps its length.
    if let Motion::Shuttle(shuttle) = &mut object.motion {
        let direction = by.transform_vector3(shuttle.by).normalize_or_zero();
        shuttle.by = round_off(direction * shuttle.by.length());
    }
}

/// Moves a block's scale into its size.
fn bake_block_scale(object: &mut Object, mut block: Block) {
    let mut scale = object.placement.scale;
    let plan_scale = scale.xz().abs();
    if matches!(block.shape, Shape::Wall { .. }) && plan_scale != Vec2::ONE {
        stretch_wall(object, plan_scale);
        block = object.as_block().copied().unwrap_or(block);
        // Only its height is left to scale.
        scale = scale.signum().with_y(scale.y);
    }
    if let Shape::CurvedWall(degrees) = block.shape
        && plan_scale != Vec2::ONE
    {
        // A stretched arc is no longer part of a circle, so take the arc with the same span.
        let (shape, length) = curved_wall_spanning(span_of(degrees, block.size.x) * plan_scale);
        block.shape = shape;
        // These divisions cancel the scaling below, which leaves that length and the old thickness.
        block.size.x = length / scale.x.abs();
        block.size.z /= scale.z.abs();
    }
    block.size = scaled_size(block.size, scale);
    object.set_block(block);

    // A mirror shows as a negative scale along X. It is kept only if left and right may differ.
    let has_open_face = block.room().is_some_and(|room| room.open.contains(&true));
    let is_painted = |face| object.paint(Some(face)).is_some();
    let is_symmetric = block.shape.info().is_symmetric
        && object.parts().is_empty()
        && object.clips().is_empty()
        && !has_open_face
        && !Block::FACES.into_iter().any(is_painted);
    object.placement.scale = if is_symmetric {
        Vec3::ONE
    } else {
        scale.signum()
    };
}

/// Moves a marker's scale into its size, if it has one.
fn bake_marker_scale(object: &mut Object, mut marker: Marker) {
    let scale = std::mem::replace(&mut object.placement.scale, Vec3::ONE);
    if let Some(size) = marker.size_mut() {
        *size = scaled_size(*size, scale);
    } else if let Marker::Image { size, .. } = &mut marker {
        *size = scaled_size(size.xyy(), scale).xz();
        // A mirrored picture differs from the original.
        object.placement.scale = scale.signum();
    }
    object.set_marker(marker);
    // The character is always upright, so a spawn point keeps only its yaw.
    if marker.info().stays_upright {
        object.placement.turn *= Vec3::Y;
    }
}

fn scaled_size(size: Vec3, scale: Vec3) -> Vec3 {
    let scaled = round_off(size * scale.abs());
    scaled.map(|side| side.clamp(*limits::SIZE.start(), *limits::SIZE.end()))
}
