//! The meshes of platforms and props go where those are.

use bevy::prelude::*;
use parapet_runtime::level::{Motion, ObjectId};
use parapet_runtime::plugin::{LevelProp, Simulation};

/// A mesh that moves in play.
#[derive(Component)]
pub(crate) struct Moving {
    /// What it is part of.
    pub object: ObjectId,
    /// How that moves.
    pub motion: Motion,
    /// Where it is when nothing has moved it.
    pub home: Transform,
}

/// Places each moving mesh for this frame.
pub(crate) fn follow(
    simulation: Res<Simulation>,
    time: Res<Time<Fixed>>,
    props: Query<(&LevelProp, &Transform), Without<Moving>>,
    mut parts: Query<(&Moving, &mut Transform)>,
) {
    for (part, mut transform) in &mut parts {
        let placed = if let Some(shuttle) = part.motion.shuttle() {
            let offset = shuttle.offset_at(simulation.seconds_shown(&time));
            Transform::from_translation(offset) * part.home
        } else if let Some((prop, body)) = props.iter().find(|(prop, _)| prop.object == part.object)
        {
            // The mesh moves as the prop's body has since it was at home.
            *body * Transform::from_translation(-prop.home) * part.home
        } else {
            part.home
        };
        transform.set_if_neq(placed);
    }
}
