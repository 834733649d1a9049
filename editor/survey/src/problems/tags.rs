//! Tags that promise what the geometry can't deliver.

use glam::Vec3;
use parapet_runtime::level::{Motion, PlacedNode, Preset, Surface, Tag};
use parapet_runtime::world::Bounds;

use super::{Check, Problem, Scene, Severity};
use crate::tints::{Class, TileKey};

const CHECK: Check = Check {
    name: "idle-tag",
    title: "Tags that the geometry can't honour",
};

pub(super) fn find(scene: &Scene) -> Vec<Problem> {
    let profile = scene.rules.profile;
    let tagged = [
        (Tag::WallRunnable, profile.wall_run.enabled),
        (Tag::Grapple, profile.grapple.enabled),
    ];
    let mut problems = Vec::new();
    for (&id, object) in &scene.level.objects {
        let nodes = scene.level.placed_nodes_of(id);
        for (tag, _) in tagged.into_iter().filter(|(_, enabled)| *enabled) {
            let own = nodes
                .iter()
                .filter(|placed| placed.primitive_tags().any(|tags| tags.has(tag)));
            let verdicts = Vec::from_iter(
                own.filter_map(|placed| Some((placed, scene.rules.world.bounds_of(placed.id)?)))
                    .map(|(placed, bounds)| (placed, bounds, fault(scene, placed, tag, bounds))),
            );
            // A tag on a whole import is meant for whichever of its parts can honour it.
            let is_blanket = has(object.surface, tag);
            if is_blanket && verdicts.iter().any(|(.., fault)| fault.is_none()) {
                continue;
            }
            for (placed, bounds, fault) in
                verdicts
                    .into_iter()
                    .take(if is_blanket { 1 } else { usize::MAX })
            {
                let reason = fault.map(|fault| format!("is tagged {}, but {fault}.", tag.name()));
                let problem = reason.map(|reason| {
                    scene.about_node(
                        placed.id,
                        CHECK,
                        Severity::Warning,
                        bounds.center(),
                        &reason,
                    )
                });
                problems.extend(problem.map(|problem| {
                    problem.fixed_by(Some(("Remove the tag".into(), untagged(placed, tag))))
                }));
            }
        }
    }
    problems
}

fn has(surface: Surface, tag: Tag) -> bool {
    surface.tags.get(tag) == Some(true)
        || surface
            .preset
            .is_some_and(|preset: Preset| preset.tags().contains(&tag))
}

fn fault(scene: &Scene, placed: &PlacedNode, tag: Tag, bounds: Bounds) -> Option<&'static str> {
    if placed.object.motion != Motion::Fixed {
        return Some("it moves");
    }
    let bounds = bounds.grown(Vec3::splat(scene.rules.profile.wall.slit));
    let mut tiles = TileKey::rows(bounds).flat_map(|row| scene.survey.tiles.range(row));
    if tag == Tag::Grapple {
        let holds = placed
            .primitive_tags()
            .any(|tags| tags.has(tag) && !tags.has(Tag::NoCollision));
        return (!holds
            && !scene
                .rules
                .world
                .hook_points()
                .iter()
                .any(|point| bounds.contains(*point)))
        .then_some("it neither collides nor is slim enough for an anchor");
    }
    let is_own = |point: Vec3, normal: Vec3| {
        bounds.contains(point)
            && scene
                .survey
                .surface_at(point, normal)
                .is_some_and(|hit| hit.node == placed.id)
    };
    let runs = tiles.any(|(key, tile)| {
        tile.tints().any(|tint| {
            tint.class == Class::WallRun
                && !tint.barred
                && is_own(tint.outline().center() + key.origin(), tint.normal)
        })
    });
    (!runs).then_some("none of it can be run on; point at it to see why")
}

fn untagged(placed: &PlacedNode, tag: Tag) -> parapet_runtime::level::Object {
    let mut object = placed.object.clone();
    let cleared = |mut surface: Surface| {
        surface
            .preset
            .take_if(|preset| preset.tags().contains(&tag));
        surface.tags.unset(tag);
        surface
    };
    if has(object.surface, tag) || object.model().nodes.len() == 1 {
        object.surface = cleared(object.surface);
        object
            .parts()
            .clone()
            .into_iter()
            .for_each(|(name, surface)| object.set_part(&name, cleared(surface)));
    }
    if !has(placed.object.surface, tag)
        && !matches!(object.kind(), parapet_runtime::level::Kind::Block(_))
    {
        let own = &mut object.overrides.entry(placed.id.node).or_default().surface;
        *own = cleared(*own);
        own.tags.set(tag, false);
    }
    object
}
