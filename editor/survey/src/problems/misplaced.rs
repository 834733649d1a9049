//! A start or a checkpoint at which the character can't appear.

use glam::Vec3;
use parapet_runtime::level::{Marker, Object, ObjectId};
use parapet_runtime::movement::nearest_floor;

use super::{Check, Problem, Scene, Severity};

const IN_WALL: Check = Check {
    name: "spawn-in-wall",
    title: "Starts and checkpoints in a wall",
};
const OVER_VOID: Check = Check {
    name: "spawn-over-void",
    title: "Starts and checkpoints over a void or a hazard",
};

pub(super) fn find(scene: &Scene) -> Vec<Problem> {
    let markers = scene
        .level
        .markers()
        .filter(|(_, marker, _)| matches!(marker, Marker::Start | Marker::Checkpoint { .. }));
    let mut problems = Vec::from_iter(markers.filter_map(|(id, _, transform)| {
        let (check, reason) = fault(scene, transform.translation.into())?;
        Some(
            scene
                .about(
                    id,
                    check,
                    Severity::Error,
                    transform.translation.into(),
                    reason,
                )
                .fixed_by(moved(scene, id)),
        )
    }));
    let has_marker = scene
        .level
        .markers()
        .any(|(_, marker, _)| marker == Marker::Start);
    let node = (!has_marker)
        .then(|| {
            scene
                .level
                .placed_nodes()
                .into_iter()
                .find(|placed| placed.node.is_start)
        })
        .flatten();
    problems.extend(node.and_then(|placed| {
        let (check, reason) = fault(scene, placed.transform.translation.into())?;
        Some(scene.about_node(
            placed.id,
            check,
            Severity::Error,
            placed.transform.translation.into(),
            reason,
        ))
    }));
    problems
}

fn fault(scene: &Scene, feet: Vec3) -> Option<(Check, &'static str)> {
    let (world, body) = (scene.rules.world, &scene.rules.profile.body);
    let lifted = [0.01, body.step_height].map(|lift| feet + Vec3::Y * lift);
    if !lifted
        .into_iter()
        .any(|feet| world.has_room(feet, body, true))
    {
        return Some((IN_WALL, "is in a wall: the body has no room there."));
    }
    match world.ray_among(lifted[1], Vec3::NEG_Y, |_| true) {
        None => Some((
            OVER_VOID,
            "has no floor under it, so the character would fall.",
        )),
        Some(floor)
            if floor.tags.has(parapet_runtime::level::Tag::Hazard)
                || world.is_in_hazard(floor.point, body) =>
        {
            Some((
                OVER_VOID,
                "is over a hazard, so the character would respawn for ever.",
            ))
        }
        Some(_) => None,
    }
}

fn moved(scene: &Scene, id: ObjectId) -> Option<(String, Object)> {
    let mut object = scene.level.objects[&id].clone();
    let floor = nearest_floor(object.placement.at, scene.rules.profile, scene.rules.world)?;
    // To the millimetre, for the level file's sake.
    object.placement.at = (floor * 1000.0).round() / 1000.0;
    Some(("Move it to the nearest floor".into(), object))
}
