//! What a game does to the entities of the level's objects: moving them, and letting characters
//! through.
//!
//! An object is a moving platform while its `Transform` changes, so it carries characters, and the
//! walls that they have met stay classified. At rest it is fixed again, and can be cover.

use avian3d::prelude::*;
use bevy::prelude::*;

use super::bodies::ProxyBody;
use super::live::{DrivenObject, LiveLevel};
use super::objects::LocalObject;
use super::track::Track;
use super::{LevelObject, Simulation};
use crate::level::{Motion, Placement, Shuttle};

pub(super) fn follow_transforms(
    simulation: Res<Simulation>,
    mut live: ResMut<LiveLevel>,
    mut objects: Query<(&LocalObject, Ref<Transform>, &mut Track)>,
) {
    live.driven.clear();
    for (shape, transform, mut track) in &mut objects {
        // A platform's path places it, and physics places a prop.
        let is_free = shape.object.motion == Motion::Fixed;
        if !is_free || !(transform.is_changed() || track.is_moving()) {
            continue;
        }
        let has_changed = track.follow(*transform, simulation.pace.ticks_due);
        if has_changed && let Some(object) = live.object_mut(shape.id) {
            let placed = track.pose.compute_affine() * shape.object.placement.transform();
            object.carry_target(placed * object.placement.transform().inverse());
            object.placement = Placement::from_transform(placed);
            object.motion = Motion::Fixed;
            if track.is_moving() {
                object.motion = Motion::Shuttle(Shuttle::NOWHERE);
            }
        }
        if track.is_moving() {
            live.driven.push(DrivenObject {
                id: shape.id,
                origin: track.pose.translation,
                velocity: track.velocity,
            });
        }
    }
}

/// An object in the default layers blocks all characters, so that none falls through the level
/// because of the layers that it was given for being hit.
pub(super) fn follow_layers(
    mut live: ResMut<LiveLevel>,
    bodies: Query<
        (
            &LevelObject,
            &CollisionLayers,
            Has<Sensor>,
            Has<ColliderDisabled>,
        ),
        With<ProxyBody>,
    >,
) {
    live.layered.clear();
    for (object, layers, is_sensor, is_disabled) in &bodies {
        if is_sensor || is_disabled {
            live.layered.push((object.id, CollisionLayers::NONE));
        } else if *layers != CollisionLayers::default() {
            live.layered.push((object.id, *layers));
        }
    }
}
