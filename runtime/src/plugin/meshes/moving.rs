//! The meshes of platforms and props go where those are.

use bevy::prelude::*;

use crate::level::{Motion, ObjectId};
use crate::plugin::{LevelProp, Simulation};

/// A mesh that moves in play.
#[derive(Component)]
pub struct Moving {
    /// What it is part of.
    pub object: ObjectId,
    /// How that moves.
    pub motion: Motion,
    /// Where it is when nothing has moved it.
    pub home: Transform,
}

/// Places each for this frame.
pub fn follow(
    simulation: Res<Simulation>,
    time: Res<Time<Fixed>>,
    props: Query<(&LevelProp, &Transform), Without<Moving>>,
    mut parts: Query<(&Moving, &mut Transform)>,
) {
    for (part, mut transform) in &mut parts {
        let shuttled = part
            .motion
            .shuttle()
            .map(|way| Transform::from_translation(way.offset_at(simulation.seconds_shown(&time))));
        let pushed = || {
            let (prop, body) = props.iter().find(|(prop, _)| prop.object == part.object)?;
            Some(*body * Transform::from_translation(-prop.home))
        };
        transform.set_if_neq(
            shuttled
                .or_else(pushed)
                .map_or(part.home, |moved| moved * part.home),
        );
    }
}
