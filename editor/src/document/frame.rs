//! Bounding boxes of targets, and the oriented box around the selection that the gizmo sits on.

use bevy::math::{Affine3A, Vec3};
use parapet_runtime::level::{Kind, Level, NodeId, Object, Placement};
use parapet_runtime::world::Bounds;

use super::Document;
use super::target::{Selection, Target};

/// How far outside its box an origin may be and still serve as a pivot, as a share of the box's
/// size. An origin is often on a face of the box, where rounding could put it on either side.
const PIVOT_MARGIN: f32 = 0.01;

/// Whether an origin lies within its object's box, and so will do as a pivot.
pub(crate) fn is_pivot(origin: Vec3, bounds: Bounds) -> bool {
    let margin = bounds.size() * PIVOT_MARGIN;
    bounds.grown(margin).contains(origin)
}

/// An oriented bounding box.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Frame {
    /// From the box's space to the world. It doesn't scale.
    pub space: Affine3A,
    /// The box in that space, in metres.
    pub bounds: Bounds,
}

impl Frame {
    fn axis_aligned(bounds: Bounds) -> Self {
        Self {
            space: Affine3A::IDENTITY,
            bounds,
        }
    }

    /// Its centre, in the world.
    pub fn center(&self) -> Vec3 {
        self.space.transform_point3(self.bounds.center())
    }

    /// Its corners, in the world.
    pub fn corners(&self) -> [Vec3; 8] {
        transformed_corners(self.bounds, self.space)
    }

    /// The axis-aligned box around it.
    pub fn aabb(&self) -> Bounds {
        Bounds::around(self.corners())
    }
}

impl Document {
    /// The box around the selection. A single target's is turned as that target is.
    pub fn frame(&self) -> Option<Frame> {
        self.frame
    }

    /// The centre of the selected target in its own space, if its origin lies outside its box and
    /// so is a poor pivot.
    pub fn center_if_origin_outside(&self) -> Option<Vec3> {
        let frame = self.frame?;
        let target = self.selected()?;
        // A single target's frame has that target's origin as its own.
        if is_pivot(Vec3::ZERO, frame.bounds) {
            return None;
        }
        let from_world = target.transform(&self.level).inverse();
        let center = from_world.transform_point3(frame.center());
        center.is_finite().then_some(center)
    }

    /// The axis-aligned box around a target's geometry or, if it has none, around its frame.
    /// That of a room is around its inside, since its walls may be in the models of its neighbours.
    pub fn bounds_of(&self, target: Target) -> Bounds {
        if target.room(&self.level).is_some() {
            return self.own_frame(target).aabb();
        }
        let nodes = target.node_ids(&self.level);
        let boxes = nodes.filter_map(|node| self.world.bounds_of(node));
        let members = self
            .shown_members(target)
            .map(|member| self.bounds_of(member));
        let geometry = boxes.chain(members).reduce(Bounds::union);
        geometry.unwrap_or_else(|| self.own_frame(target).aabb())
    }

    /// The box around one target, turned as that is.
    pub fn own_frame(&self, target: Target) -> Frame {
        let placement = Placement::from_transform(target.transform(&self.level));
        let unscaled = Placement {
            scale: Vec3::ONE,
            ..placement
        };
        let space = unscaled.transform();
        let object = target.object_in(&self.level);
        let bounds = if let Some(size) = object.and_then(declared_size) {
            standing_on_origin(size * placement.scale.abs())
        } else if let Some(entity) = object.filter(|it| matches!(it.kind(), Kind::Entity { .. })) {
            let corners = self.entity_bounds(entity).corners();
            Bounds::around(corners.map(|corner| corner * placement.scale))
        } else if let Some(corners) = object.and_then(Object::shape_bounds) {
            Bounds::around(corners.map(|corner| corner * placement.scale))
        } else {
            self.geometry_bounds_in(space, target)
        };
        Frame { space, bounds }
    }

    /// The box around the objects of another level, such as one that is about to be pasted.
    pub fn frame_around(&self, level: &Level) -> Frame {
        let mut other = Self {
            world: self.world.updated(level, &self.profile),
            level: level.clone(),
            stand_ins: self.stand_ins.clone(),
            ..Self::default()
        };
        if let Some(game) = self.level.game() {
            other.level.name_game(Some(game.clone()));
        } else {
            other.make_stand_ins();
        }
        let everything = level.own_objects().map(|(id, _)| id.into()).collect();
        let point_at_origin = Frame::axis_aligned(Bounds::around([Vec3::ZERO]));
        other.frame_of(&everything).unwrap_or(point_at_origin)
    }

    pub(super) fn frame_of(&self, selection: &Selection) -> Option<Frame> {
        if selection.len() == 1 {
            return selection.first().map(|target| self.own_frame(*target));
        }
        let boxes = selection.iter().map(|target| self.bounds_of(*target));
        boxes.reduce(Bounds::union).map(Frame::axis_aligned)
    }

    /// The box around a target's meshes, measured in `space`. With no meshes it is that origin.
    fn geometry_bounds_in(&self, space: Affine3A, target: Target) -> Bounds {
        let from_world = space.inverse();
        let nodes = target.node_ids(&self.level);
        let boxes = nodes.filter_map(|node| self.mesh_bounds_in(from_world, node));
        let members = self.shown_members(target).map(|member| {
            let frame = self.own_frame(member);
            Bounds::around(transformed_corners(frame.bounds, from_world * frame.space))
        });
        let geometry = boxes.chain(members).reduce(Bounds::union);
        geometry.unwrap_or(standing_on_origin(Vec3::ZERO))
    }

    /// The members of a whole copy that take up room.
    fn shown_members(&self, target: Target) -> impl Iterator<Item = Target> {
        let is_import = |it: &Object| it.as_import().is_some() && target.node.is_none();
        let is_copy = target.object_in(&self.level).is_some_and(is_import);
        let members = is_copy.then(|| self.level.members_of(target.object));
        let shown = members.into_iter().flatten().filter(|id| {
            let member = &self.level.objects[id];
            !member.hidden && member.prefab().is_none()
        });
        shown.map(Target::from)
    }

    /// The box around one node's mesh, in the space that `from_world` leads to.
    fn mesh_bounds_in(&self, from_world: Affine3A, node: NodeId) -> Option<Bounds> {
        let bounds = self.world.mesh_bounds_of(node)?;
        let from_mesh = from_world * Target::from(node).transform(&self.level);
        Some(Bounds::around(transformed_corners(bounds, from_mesh)))
    }
}

/// The size of an object's box, if its own numbers give that. Otherwise it has to be measured.
fn declared_size(object: &Object) -> Option<Vec3> {
    match object.kind() {
        // A curved wall's size is its length along the curve and its thickness, which are no box.
        Kind::Block(block) if !block.shape.info().fills_size => None,
        Kind::Block(block) => Some(block.size),
        Kind::Marker(marker) => Some(marker.size().unwrap_or_default()),
        _ => None,
    }
}

/// A box with the centre of its base at the origin, as blocks and markers have.
pub(super) fn standing_on_origin(size: Vec3) -> Bounds {
    Bounds {
        min: size.with_y(0.0) / -2.0,
        max: size * Vec3::new(0.5, 1.0, 0.5),
    }
}

fn transformed_corners(bounds: Bounds, transform: Affine3A) -> [Vec3; 8] {
    let corners = bounds.corners();
    corners.map(|corner| transform.transform_point3(corner))
}
