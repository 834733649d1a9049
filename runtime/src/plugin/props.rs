//! The level's props as dynamic bodies.

use avian3d::prelude::*;
use bevy::prelude::*;

use super::{ActiveLevel, ParapetSystems, SurfaceTags};
use crate::level::{Motion, ObjectId, PlacedNode, Tag, TagSwitches};

/// A convex hull needs this many points to have a volume.
const MIN_HULL_POINTS: usize = 4;

/// The dynamic body of one of the level's props. It collides as the convex hull of the object.
#[derive(Component, Debug, Clone, Copy)]
#[non_exhaustive]
pub struct LevelProp {
    /// The object that it stands for.
    pub object: ObjectId,
    /// Where the body began, unturned. The object's meshes follow its movement from there.
    pub home: Vec3,
}

pub(super) fn plugin(app: &mut App) {
    let respawn = respawn
        .run_if(resource_changed::<ActiveLevel>)
        .before(ParapetSystems::BuildWorld);
    app.add_systems(FixedUpdate, respawn);
}

fn respawn(mut commands: Commands, level: Res<ActiveLevel>, old: Query<Entity, With<LevelProp>>) {
    for entity in &old {
        commands.entity(entity).despawn();
    }
    for (&id, object) in &level.0.objects {
        let Motion::Prop(mass) = object.motion else {
            continue;
        };
        let home = object.placement.at;
        let nodes = level.0.placed_nodes_of(id);
        let Some(collider) = convex_hull(&nodes, home) else {
            continue;
        };
        commands.spawn((
            Name::new(object.name.clone()),
            LevelProp { object: id, home },
            RigidBody::Dynamic,
            collider,
            Mass(mass),
            Position(home),
            Rotation::IDENTITY,
            SurfaceTags(all_tags(&nodes)),
            Transform::from_translation(home),
            TransformInterpolation,
        ));
    }
}

/// The hull of what collides in some nodes, relative to `origin`.
fn convex_hull(nodes: &[PlacedNode], origin: Vec3) -> Option<Collider> {
    let mut points = Vec::new();
    for placed in nodes {
        for (primitive, _) in placed.colliding() {
            for position in &primitive.positions {
                points.push(placed.transform.transform_point3(*position) - origin);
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
