//! Walls that look runnable, and are a little too short.

use glam::Vec3;
use parapet_runtime::level::{Kind, NodeId, Object, ObjectId, Tag};
use parapet_runtime::rules::Refusal;
use parapet_runtime::world::Hit;

use super::{Check, Finder, Fix, Problem, Scene, Severity, Topic};
use crate::classes::Class;

pub(super) const FINDER: Finder = Finder {
    checks: &[SHORT_WALL],
    needs_routes: false,
    find,
};

const SHORT_WALL: Check = Check {
    name: "short-wall",
    title: "Walls just too short to run",
    severity: Severity::Hint,
    topic: Topic::Limits,
    is_shown_by_reach: false,
};

/// A wall is just too short from this share of the length that a run needs.
const NEARLY: f32 = 0.8;
/// A strip of cover is probed at this share of its height, since a run keeps clear of the floor.
const STRIP_PROBE_HEIGHT: f32 = 0.8;
/// The side of a block is probed at this share of its height.
const BLOCK_PROBE_HEIGHT: f32 = 0.7;
/// A block is a wall, and no crate or pillar, if it is thinner than this share of its length.
const MAX_THICKNESS: f32 = 0.5;
/// A drop is a pit from this many body heights. A stack of crates is lower.
const PIT_DEPTH: f32 = 4.0;

fn find(scene: &Scene) -> Vec<Problem> {
    let mut suspects = Vec::new();
    for strip in &scene.strips {
        if strip.class == Class::FullCover && is_just_short(scene, strip.length()) {
            suspects.extend(scene.wall_of(strip, STRIP_PROBE_HEIGHT));
        }
    }
    // A wall over a pit is no cover, so blocks are asked about directly.
    for (&id, object) in &scene.level.objects {
        for side in [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z] {
            suspects.extend(short_side(scene, id, object, side));
        }
    }
    let problems = suspects.iter().filter_map(|hit| problem_of(scene, hit));
    problems.collect()
}

fn is_just_short(scene: &Scene, length: f32) -> bool {
    let needs = scene.rules.profile.wall_run.min_length;
    (NEARLY * needs..needs).contains(&length)
}

/// The side of a block that faces along one of its own axes, if that is just too short.
fn short_side(scene: &Scene, id: ObjectId, object: &Object, side: Vec3) -> Option<Hit> {
    let Kind::Block(block) = object.kind() else {
        return None;
    };
    let to_world = object.placement.transform();
    let end_to_end = to_world.transform_vector3(Vec3::Y.cross(side) * block.size);
    if !is_just_short(scene, end_to_end.length()) {
        return None;
    }
    // A block's origin is at the middle of its base.
    let point = to_world.transform_point3((side / 2.0 + Vec3::Y * BLOCK_PROBE_HEIGHT) * block.size);
    let normal = to_world.transform_vector3(side).normalize_or_zero();
    let hit = scene.survey.surface_at(point, normal)?;
    let own_node = NodeId {
        object: id,
        node: 0,
    };
    (hit.node == own_node).then_some(hit)
}

fn problem_of(scene: &Scene, hit: &Hit) -> Option<Problem> {
    let Err(Refusal::ShortWall { length, needs, .. }) = scene.rules.wall_run(hit) else {
        return None;
    };
    if length < NEARLY * needs || scene.rules.wall_run_refusal(hit.tags).is_some() {
        return None;
    }
    if !is_run_meant(scene, hit, length) {
        return None;
    }
    let reason = format!("has a wall that is {length:.2} m long, and a run needs {needs:.2} m.");
    let mut problem = scene.node_problem(SHORT_WALL, hit.node, hit.point, &reason);
    let goal = needs / NEARLY;
    let along = Vec3::Y.cross(hit.normal);
    if let Some(longer) = scene.resized_block(hit.node.object, along, goal - length) {
        problem.fix = Some(Fix::new(format!("Make it {goal:.2} m long"), longer));
    }
    Some(problem)
}

/// Whether a wall is tagged for running, stands beside a pit, or is a block in the shape of one.
fn is_run_meant(scene: &Scene, hit: &Hit, length: f32) -> bool {
    let body = &scene.rules.profile.body;
    let beside = hit.point + hit.normal * 2.0 * body.radius;
    let floor = scene
        .rules
        .world
        .ray(beside, Vec3::NEG_Y, PIT_DEPTH * body.height);
    if hit.tags.has(Tag::WallRunnable) {
        return true;
    }
    let object = &scene.level.objects[&hit.node.object];
    let Kind::Block(block) = object.kind() else {
        return floor.is_none();
    };
    let size = block.size * object.placement.scale.abs();
    floor.is_none() || size.x.min(size.z) < MAX_THICKNESS * length
}
