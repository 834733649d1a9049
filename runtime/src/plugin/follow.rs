//! A camera that follows a character.

use avian3d::prelude::CollisionLayers;
use bevy::prelude::*;
use bevy_camera::{Camera3d, Projection};

use super::{Character, Simulation};
use crate::camera::CameraRig;

/// Gives its entity the position, rotation and field of view of a character's camera.
#[derive(Component, Reflect, Debug, Clone, Copy)]
#[reflect(Component, Clone)]
#[require(Camera3d)]
#[non_exhaustive]
pub struct FollowCamera {
    /// The entity with the [`Character`].
    pub character: Entity,
    /// First or third person, and the smoothing so far.
    #[reflect(ignore)]
    pub rig: CameraRig,
}

impl FollowCamera {
    /// Follows a character in third person.
    pub fn new(character: Entity) -> Self {
        Self {
            character,
            rig: CameraRig::default(),
        }
    }
}

pub(super) fn follow(
    time: Res<Time<Real>>,
    fixed: Res<Time<Fixed>>,
    simulation: Res<Simulation>,
    characters: Query<(&Character, Option<&CollisionLayers>)>,
    mut cameras: Query<(&mut FollowCamera, &mut Transform, &mut Projection)>,
) {
    for (mut camera, mut transform, mut projection) in &mut cameras {
        let Ok((character, layers)) = characters.get(camera.character) else {
            continue;
        };
        let state = character.state_shown(&fixed);
        let view = camera.rig.update(
            &state,
            &character.input,
            &character.profile,
            simulation.world_for(layers),
            time.delta_secs(),
        );
        transform.translation = view.eye;
        transform.rotation = view.rotation;
        if let Projection::Perspective(perspective) = &mut *projection {
            perspective.fov = view.field_of_view.to_radians();
        }
    }
}
