//! Walls that look runnable, and are a little too short.

use glam::Vec3;
use parapet_runtime::level::{Kind, NodeId};
use parapet_runtime::rules::{CoverClass, Refusal};
use parapet_runtime::world::Hit;

use super::{Check, Problem, Scene, Severity};
use crate::tints::Class;

const CHECK: Check = Check {
    name: "short-wall",
    title: "Walls just too short to run",
};
/// A wall is just too short from this share of the least length.
const NEARLY: f32 = 0.8;

pub(super) fn find(scene: &Scene) -> Vec<Problem> {
    let needs = scene.rules.profile.wall_run.min_length;
    let is_short = |length: f32| (NEARLY * needs..needs).contains(&length);
    let standing = scene
        .strips
        .iter()
        .filter(|strip| strip.class == Class::Cover(CoverClass::Full) && is_short(strip.length()));
    // A wall over a pit is no cover, so blocks are asked about directly.
    let sides = scene.level.objects.iter().flat_map(|(&object, own)| {
        let size = if let Kind::Block(block) = own.kind() {
            block.size
        } else {
            Vec3::ZERO
        };
        let (to_world, ways) = (
            own.placement.transform(),
            [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z],
        );
        let short = ways.into_iter().filter(move |way| {
            is_short(
                to_world
                    .transform_vector3(Vec3::Y.cross(*way) * size)
                    .length(),
            )
        });
        short.filter_map(move |way| {
            let middle = to_world.transform_point3((way + Vec3::Y * 1.4) * size / 2.0);
            scene
                .survey
                .surface_at(middle, to_world.transform_vector3(way).normalize_or_zero())
                .filter(|hit| hit.node == NodeId { object, node: 0 })
        })
    });
    standing
        .filter_map(|strip| scene.wall_of(strip, 0.8))
        .chain(sides)
        .filter_map(|hit| judge(scene, &hit))
        .collect()
}

fn judge(scene: &Scene, hit: &Hit) -> Option<Problem> {
    let Err(Refusal::ShortWall { length, needs, .. }) = scene.rules.wall_run(hit) else {
        return None;
    };
    (length >= NEARLY * needs && scene.rules.bar_to_running(hit.tags).is_none()).then_some(())?;
    let longer = needs / NEARLY;
    let fix = scene
        .resized(hit.node.object, Vec3::Y.cross(hit.normal), longer - length)
        .map(|object| (format!("Make it {longer:.2} m long"), object));
    Some(
        scene
            .about_node(
                hit.node,
                CHECK,
                Severity::Hint,
                hit.point,
                &format!("has a wall that is {length:.2} m long, and a run needs {needs:.2} m."),
            )
            .fixed_by(fix),
    )
}
