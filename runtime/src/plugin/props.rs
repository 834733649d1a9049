//! The level's props as dynamic bodies.

use avian3d::prelude::*;
use bevy::prelude::*;

use super::SurfaceTags;
use super::objects::LocalObject;
use crate::level::{Motion, ObjectId, PlacedNode, Tag, TagSwitches};

/// A convex hull needs this many points to have a volume.
const MIN_HULL_POINTS: usize = 4;

/// The dynamic body of one of the level's props. It collides as the convex hull of the object.
#[derive(Component, Reflect, Debug, Clone, Copy)]
#[reflect(Component)]
#[non_exhaustive]
pub struct LevelProp {
    /// The object that it stands for.
    pub object: ObjectId,
    /// Where the body began, unturned. The object's meshes follow its movement from there.
    pub home: Vec3,
}

pub(super) fn give_body(
    shaped: On<Insert, LocalObject>,
    mut commands: Commands,
    shapes: Query<(&LocalObject, &Transform)>,
) {
    let Ok((shape, transform)) = shapes.get(shaped.entity) else {
        return;
    };
    let Motion::Prop(mass) = shape.object.motion else {
        return;
    };
    let nodes = shape.nodes();
    let Some(collider) = convex_hull(&nodes) else {
        return;
    };
    let home = transform.translation;
    commands.entity(shaped.entity).insert((
        LevelProp {
            object: shape.id,
            home,
        },
        RigidBody::Dynamic,
        collider,
        Mass(mass),
        Position(home),
        Rotation::IDENTITY,
        SurfaceTags(all_tags(&nodes)),
        TransformInterpolation,
    ));
}

/// The hull of what collides in some nodes.
fn convex_hull(nodes: &[PlacedNode]) -> Option<Collider> {
    let mut points = Vec::new();
    for placed in nodes {
        for (primitive, _) in placed.colliding() {
            for position in &primitive.positions {
                points.push(placed.transform.transform_point3(*position));
            }
        }
    }
    if points.len() < MIN_HULL_POINTS {
        return None;
    }
    Collider::convex_hull(points)
}

/// A hull is one surface, so it gets each tag that any colliding part has.
fn all_tags(nodes: &[PlacedNode]) -> TagSwitches {
    let mut all = TagSwitches::default();
    for placed in nodes {
        for (_, tags) in placed.colliding() {
            for tag in Tag::all().filter(|tag| tags.has(*tag)) {
                all.set(tag, true);
            }
        }
    }
    all
}
