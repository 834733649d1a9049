//! Tags that promise what the geometry can't deliver.

use glam::Vec3;
use parapet_runtime::level::{Kind, Motion, Object, PlacedNode, Surface, Tag};
use parapet_runtime::world::Bounds;

use super::{Check, Finder, Fix, Problem, Scene, Severity, Topic};
use crate::classes::Overlay;

pub(super) const FINDER: Finder = Finder {
    checks: &[IDLE_TAG],
    needs_routes: false,
    find,
};

const IDLE_TAG: Check = Check {
    name: "idle-tag",
    title: "Tags that the geometry can't honour",
    severity: Severity::Warning,
    topic: Topic::Markup,
    is_shown_by_reach: false,
};

fn find(scene: &Scene) -> Vec<Problem> {
    let profile = scene.rules.profile;
    let mut problems = Vec::new();
    for (&id, object) in &scene.level.objects {
        let nodes = scene.level.placed_nodes_of(id);
        if profile.wall_run.enabled {
            problems.extend(problems_of(scene, object, &nodes, Tag::WallRunnable));
        }
        if profile.grapple.enabled {
            problems.extend(problems_of(scene, object, &nodes, Tag::Grapple));
        }
    }
    problems
}

/// The nodes of one object that have a tag in vain.
fn problems_of(scene: &Scene, object: &Object, nodes: &[PlacedNode], tag: Tag) -> Vec<Problem> {
    // A tag on a whole import is meant for whichever of its parts can honour it. So it is a problem
    // only if none can, and then it is a single one.
    let is_on_whole = gives_tag(object.surface, tag);
    let mut problems = Vec::new();
    for placed in nodes {
        if !placed.primitive_tags().any(|tags| tags.has(tag)) {
            continue;
        }
        let Some(bounds) = scene.rules.world.bounds_of(placed.id) else {
            continue;
        };
        let Some(fault) = why_idle(scene, placed, tag, bounds) else {
            if is_on_whole {
                return Vec::new();
            }
            continue;
        };
        if is_on_whole && !problems.is_empty() {
            continue;
        }
        let reason = format!("is tagged {}, but {fault}.", tag.name());
        let mut problem = scene.node_problem(IDLE_TAG, placed.id, bounds.center(), &reason);
        problem.fix = Some(Fix::new("Remove the tag", untagged(placed, tag)));
        problems.push(problem);
    }
    problems
}

/// Whether a surface has a tag, by its own switch or by its preset.
fn gives_tag(surface: Surface, tag: Tag) -> bool {
    let by_preset = surface.preset.is_some_and(|it| it.tags().contains(&tag));
    by_preset || surface.tags.get(tag) == Some(true)
}

fn why_idle(scene: &Scene, placed: &PlacedNode, tag: Tag, bounds: Bounds) -> Option<&'static str> {
    if placed.object.motion != Motion::Fixed {
        return Some("it moves");
    }
    // What lies on the node's surface may be just outside its box.
    let around = bounds.grown(Vec3::splat(scene.rules.profile.wall.slit));
    if tag == Tag::Grapple && !holds_the_hook(scene, placed, around) {
        return Some("it neither collides nor is slim enough for an anchor");
    }
    if tag == Tag::WallRunnable && !has_runnable_tint(scene, placed, around) {
        return Some("none of it can be run on; point at it to see why");
    }
    None
}

fn holds_the_hook(scene: &Scene, placed: &PlacedNode, around: Bounds) -> bool {
    let mut primitives = placed.primitive_tags();
    if primitives.any(|tags| tags.has(Tag::Grapple) && !tags.has(Tag::NoCollision)) {
        return true;
    }
    let anchors = scene.rules.world.hook_points();
    anchors.iter().any(|point| around.contains(*point))
}

fn has_runnable_tint(scene: &Scene, placed: &PlacedNode, around: Bounds) -> bool {
    for (key, tile) in scene.survey.tiles_near(around) {
        for tint in tile.tints().filter(|tint| tint.offers(Overlay::WallRun)) {
            let center = tint.outline().center() + key.origin();
            if around.contains(center)
                && let Some(hit) = scene.survey.surface_at(center, tint.normal)
                && hit.node == placed.id
            {
                return true;
            }
        }
    }
    false
}

/// A node's object, with the tag taken off wherever the node gets it from.
fn untagged(placed: &PlacedNode, tag: Tag) -> Object {
    let mut object = placed.object.clone();
    let is_on_whole = gives_tag(object.surface, tag);
    if is_on_whole || object.model().nodes.len() == 1 {
        object.surface = without_tag(object.surface, tag);
        for (name, surface) in placed.object.parts() {
            object.set_part(name, without_tag(*surface, tag));
        }
    }
    // The tag may be in the imported file, which can only be overruled.
    if !is_on_whole && !matches!(object.kind(), Kind::Block(_)) {
        let surface = &mut object.overrides.entry(placed.id.node).or_default().surface;
        *surface = without_tag(*surface, tag);
        surface.tags.set(tag, false);
    }
    object
}

fn without_tag(mut surface: Surface, tag: Tag) -> Surface {
    if surface.preset.is_some_and(|it| it.tags().contains(&tag)) {
        surface.preset = None;
    }
    surface.tags.unset(tag);
    surface
}
