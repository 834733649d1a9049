//! A start or a checkpoint at which the character can't appear.

use glam::{Quat, Vec3};
use parapet_runtime::level::{Marker, ObjectId};

use super::{Check, Problem, Scene, Severity};

const IN_WALL: Check = Check {
    name: "spawn-in-wall",
    title: "Starts and checkpoints in a wall",
};
const OVER_VOID: Check = Check {
    name: "spawn-over-void",
    title: "Starts and checkpoints over a void or a hazard",
};
/// A better place is looked for in rings this many metres apart, up to that many metres away.
const SEARCH: (f32, f32) = (0.5, 12.0);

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

fn moved(scene: &Scene, id: ObjectId) -> Option<(String, parapet_runtime::level::Object)> {
    let (mut object, body) = (scene.level.objects[&id].clone(), &scene.rules.profile.body);
    let rings = (0..=(SEARCH.1 / SEARCH.0) as u32).map(|ring| ring as f32 * SEARCH.0);
    let around = rings.flat_map(|radius| {
        (0..16).map(move |turn| {
            Quat::from_rotation_y(turn as f32 * std::f32::consts::FRAC_PI_8) * Vec3::X * radius
        })
    });
    let floor = |offset: Vec3| {
        let hit = scene.rules.world.ray(
            object.placement.at + offset + Vec3::Y * body.crouch_height,
            Vec3::NEG_Y,
            SEARCH.1,
        )?;
        let is_firm = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z]
            .into_iter()
            .all(|way| fault(scene, hit.point + way * body.radius).is_none());
        (body.is_floor(hit.normal.y) && is_firm).then_some((hit.point * 100.0).round() / 100.0)
    };
    object.placement.at = { around }.find_map(floor)?;
    Some(("Move it to the nearest floor".into(), object))
}
