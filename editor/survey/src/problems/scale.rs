//! Imports that seem not to be in metres.

use glam::Vec3;
use parapet_runtime::level::{Kind, MAX_COORDINATE};
use parapet_runtime::world::Bounds;

use super::{Check, Problem, Scene, Severity};

const CHECK: Check = Check {
    name: "suspicious-scale",
    title: "Imports that may not be in metres",
};
/// A model that is taller than this, or smaller all round than that, is probably not in metres.
const PLAUSIBLE: (f32, f32) = (80.0, 0.15);
const UNITS: [(&str, f32); 5] = [
    ("Centimetres", 0.01),
    ("Inches", 0.0254),
    ("Millimetres", 0.001),
    ("× 100", 100.0),
    ("× 1000", 1000.0),
];

/// The units that would give a model a likely size, each with its factor. There are none if it has one.
pub fn likely_units(size: Vec3) -> Vec<(&'static str, f32)> {
    let large = size.y > PLAUSIBLE.0 || size.max_element() > MAX_COORDINATE;
    let small = size.max_element() < PLAUSIBLE.1 && size != Vec3::ZERO;
    UNITS
        .into_iter()
        .filter(|(_, scale)| if *scale < 1.0 { large } else { small })
        .collect()
}

pub(super) fn find(scene: &Scene) -> Vec<Problem> {
    let imports = scene.level.objects.iter().filter(|(_, object)| {
        matches!(object.kind(), Kind::Import(_)) && object.overrides.values().all(|it| !it.only)
    });
    let problems = imports.filter_map(|(&id, object)| {
        let nodes = scene
            .level
            .placed_nodes_of(id)
            .into_iter()
            .filter_map(|placed| scene.rules.world.bounds_of(placed.id));
        let bounds = nodes.reduce(Bounds::union)?;
        let ((_, factor), mut scaled, size) = (
            *likely_units(bounds.size()).first()?,
            object.clone(),
            bounds.size(),
        );
        scaled.placement.scale *= factor;
        let reason = format!(
            "measures {:.2} × {:.2} × {:.2} m, so its file may not be in metres.",
            size.x, size.y, size.z
        );
        Some(
            scene
                .about(id, CHECK, Severity::Warning, bounds.center(), &reason)
                .fixed_by(Some((format!("Scale it by {factor}"), scaled))),
        )
    });
    problems.collect()
}
