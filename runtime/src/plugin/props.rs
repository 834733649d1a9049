//! The level's props as dynamic bodies.

use avian3d::prelude::*;
use bevy::prelude::*;

use super::{ActiveLevel, ParapetSystems, SurfaceTags};
use crate::level::{Motion, ObjectId, Tag, TagSwitches};

/// The dynamic body of one of the level's props. It collides as the convex hull of the object.
#[derive(Component, Debug, Clone, Copy)]
#[non_exhaustive]
pub struct LevelProp {
    /// The object that it stands for.
    pub object: ObjectId,
    /// Where the body began, unturned. The object's meshes go with its move from there.
    pub home: Vec3,
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        FixedUpdate,
        spawn
            .run_if(resource_changed::<ActiveLevel>)
            .before(ParapetSystems::BuildWorld),
    );
}

fn spawn(mut commands: Commands, level: Res<ActiveLevel>, old: Query<Entity, With<LevelProp>>) {
    old.iter()
        .for_each(|entity| commands.entity(entity).despawn());
    for (&id, object) in &level.0.objects {
        let Motion::Prop(mass) = object.motion else {
            continue;
        };
        let (home, mut points, mut tags) =
            (object.placement.at, Vec::new(), TagSwitches::default());
        for placed in level.0.placed_nodes_of(id) {
            for (primitive, own) in placed.colliding() {
                points.extend(
                    primitive
                        .positions
                        .iter()
                        .map(|at| placed.transform.transform_point3(*at) - home),
                );
                Tag::all()
                    .filter(|tag| own.has(*tag))
                    .for_each(|tag| tags.set(tag, true));
            }
        }
        if let Some(collider) = (points.len() > 3)
            .then(|| Collider::convex_hull(points))
            .flatten()
        {
            let body = (
                RigidBody::Dynamic,
                collider,
                Mass(mass),
                Position(home),
                Rotation::IDENTITY,
                SurfaceTags(tags),
            );
            let place = (Transform::from_translation(home), TransformInterpolation);
            commands.spawn((
                Name::new(object.name.clone()),
                LevelProp { object: id, home },
                body,
                place,
            ));
        }
    }
}
