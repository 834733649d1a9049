//! The level's objects as avian3d bodies, so that the game's own bodies and rays meet them.
//! `mirror` is the other direction.

use avian3d::prelude::*;
use bevy::prelude::*;

use super::objects::{LocalObject, Platform};
use super::{ParapetSystems, Simulation};
use crate::level::{Motion, PlacedNode};

/// A body that stands for something that the collision world has already.
#[derive(Component)]
pub(super) struct ProxyBody;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(give_body)
        .add_systems(FixedUpdate, move_platforms.after(ParapetSystems::Step));
}

fn give_body(
    shaped: On<Insert, LocalObject>,
    mut commands: Commands,
    shapes: Query<(&LocalObject, Has<ProxyBody>)>,
) {
    let Ok((shape, had_body)) = shapes.get(shaped.entity) else {
        return;
    };
    let kind = match shape.object.motion {
        Motion::Fixed => RigidBody::Static,
        Motion::Shuttle(_) => RigidBody::Kinematic,
        // That is a real body, which `props` makes.
        Motion::Prop(_) => return,
    };
    let mut entity = commands.entity(shaped.entity);
    if let Some(collider) = trimesh_of(&shape.nodes()) {
        // The game may have made it kinematic, to move it.
        entity.insert_if_new(kind).insert((ProxyBody, collider));
    } else if had_body {
        entity.remove::<(ProxyBody, Collider)>();
    }
}

fn trimesh_of(nodes: &[PlacedNode]) -> Option<Collider> {
    let mut vertices = Vec::new();
    let mut triangles = Vec::new();
    for placed in nodes {
        for (primitive, _) in placed.colliding() {
            let first = vertices.len() as u32;
            for corners in &primitive.triangles {
                triangles.push(corners.map(|corner| first + corner));
            }
            for position in &primitive.positions {
                vertices.push(placed.transform.transform_point3(*position));
            }
        }
    }
    Collider::try_trimesh(vertices, triangles).ok()
}

/// Gives each platform the velocity that takes it along its path in this timestep.
fn move_platforms(
    simulation: Res<Simulation>,
    time: Res<Time<Fixed>>,
    mut platforms: Query<(&Platform, &mut Position, &mut LinearVelocity)>,
) {
    let timestep = time.timestep();
    let now = simulation.seconds();
    for (platform, mut position, mut velocity) in &mut platforms {
        position.0 = platform.position_at(now - timestep.as_secs_f64());
        velocity.0 = (platform.position_at(now) - position.0) / timestep.as_secs_f32();
    }
}
