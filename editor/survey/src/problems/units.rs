//! Guessing the unit of an import from its size.

use glam::Vec3;
use parapet_runtime::level::{Level, MAX_COORDINATE, Object, PlacedNode};
use parapet_runtime::world::Bounds;

/// A model that is taller than this many metres is in a smaller unit, unless it has parts of a
/// person's size.
const TALL: f32 = 80.0;
/// From this height, which is that of a room in centimetres, small parts are more likely screws
/// than crates.
const TOO_TALL: f32 = 240.0;
/// A model that is smaller than this many metres all round is probably in a larger unit.
const TINY: f32 = 0.15;
/// A crate, a door or a step is at most this many metres long.
const PERSON_SIZE: f32 = 4.0;
/// Of the parts of a tall model in metres, at least this share is that small.
const SMALL_SHARE: f32 = 0.1;

/// A unit that a file may be in.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Unit {
    /// What a button calls it.
    pub name: &'static str,
    /// How many metres it is.
    pub scale: f32,
}

const SMALLER_UNITS: [Unit; 3] = [
    Unit {
        name: "Centimetres",
        scale: 0.01,
    },
    Unit {
        name: "Inches",
        scale: 0.0254,
    },
    Unit {
        name: "Millimetres",
        scale: 0.001,
    },
];
const LARGER_UNITS: [Unit; 2] = [
    Unit {
        name: "× 100",
        scale: 100.0,
    },
    Unit {
        name: "× 1000",
        scale: 1000.0,
    },
];

/// The units that would make an import of this size a likely one. There are none if it is likely as
/// it is.
pub fn likely_units(import: &Object, size: Vec3) -> Vec<Unit> {
    let is_huge = size.y > TOO_TALL || size.max_element() > MAX_COORDINATE;
    if is_huge || (size.y > TALL && !has_parts_of_a_persons_size(import)) {
        SMALLER_UNITS.into()
    } else if size.max_element() < TINY && size != Vec3::ZERO {
        LARGER_UNITS.into()
    } else {
        Vec::new()
    }
}

fn has_parts_of_a_persons_size(import: &Object) -> bool {
    let mut level = Level::default();
    level.add(import.clone());
    let nodes = level.placed_nodes();
    let lengths: Vec<f32> = nodes.iter().filter_map(length_of).collect();
    let small = lengths.iter().filter(|length| **length <= PERSON_SIZE);
    small.count() as f32 > SMALL_SHARE * lengths.len() as f32
}

/// The longest side of the box round a node's mesh, if it has one.
fn length_of(node: &PlacedNode) -> Option<f32> {
    let vertices = node.primitives().iter().flat_map(|part| &part.positions);
    let bounds = Bounds::around(vertices.map(|vertex| node.transform.transform_point3(*vertex)));
    (!bounds.is_empty()).then(|| bounds.size().max_element())
}
