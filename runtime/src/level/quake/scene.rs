//! The model of a map: a node for each entity, layer and group.

use std::collections::BTreeMap;

use glam::{Affine3A, DVec3, Vec3};

use super::contents::Contents;
use super::meshes::{Materials, MeshBuilder};
use super::outline::{Item, MAIN_START, name_of};
use super::parse::Entity;
use super::solid::{REACH, Solid};
use super::{Fault, to_metres};
use crate::level::{Model, Node};
use crate::math::facing;

const STARTS: [&str; 2] = [MAIN_START, "info_player_deathmatch"];
/// How far a start's origin is above the feet, in map units.
const START_HEIGHT: f64 = 24.0;
/// A map's angle for north, which is our yaw of 0, in degrees. Both turn counter-clockwise.
const NORTH: f64 = 90.0;

pub(super) fn build(outline: &[Item], warnings: &mut Vec<Fault>) -> Model {
    let mut materials = Materials::default();
    let mut nodes = Vec::new();
    let mut node_of_item = Vec::new();
    for item in outline {
        let entity = item.entity;
        let index = nodes.len();
        node_of_item.push(index);
        let mut node = node_for(entity, warnings);
        node.parent = item.parent.map(|parent| node_of_item[parent]);
        nodes.push(node);

        let Some(usual) = Contents::of_class(&entity.class()) else {
            continue;
        };
        // Each kind of contents has a mesh of its own. In one mesh a pool's water would join the
        // shell of its walls, and the world takes a shell that is partly passable to be hollow.
        for (contents, builder) in brushes_by_contents(entity, usual, warnings) {
            let mesh = Some(builder.finish(contents, &mut materials));
            if contents == usual {
                nodes[index].mesh = mesh;
            } else {
                nodes.push(Node {
                    name: contents.node_name().into(),
                    parent: Some(index),
                    mesh,
                    ..Node::default()
                });
            }
        }
    }
    let mut model = Model {
        nodes,
        ..Model::default()
    };
    let entities = outline.iter().map(|item| item.entity);
    let with_nodes = Vec::from_iter(node_of_item.into_iter().zip(entities));
    model.notes = super::entities::notes(&model, &with_nodes);
    model
}

/// An entity's node, as yet without a parent or a mesh.
fn node_for(entity: &Entity, warnings: &mut Vec<Fault>) -> Node {
    let mut node = Node {
        name: name_of(entity),
        ..Node::default()
    };
    // Brushes are in the map's own space, whatever the `origin` of their entity, or of its group.
    if !entity.brushes.is_empty() || entity.get("_tb_type").is_some() {
        return node;
    }
    let is_start = STARTS.contains(&entity.class().as_str());
    let mut origin = match numbers(entity, "origin") {
        Ok(origin) => DVec3::from(origin.unwrap_or_default()),
        Err(fault) => {
            warnings.push(fault);
            return node;
        }
    };
    if is_start {
        origin.z -= START_HEIGHT;
    }
    let angle = angle_of(entity).unwrap_or_else(|fault| {
        warnings.push(fault);
        0.0
    });
    let back = -facing((angle - NORTH) as f32);
    let right = Vec3::Y.cross(back);
    let position = to_metres(origin);
    node.transform =
        Affine3A::from_cols(right.into(), Vec3::Y.into(), back.into(), position.into());
    node.is_start = is_start;
    node
}

/// Which way an entity faces, in degrees counter-clockwise from +X.
fn angle_of(entity: &Entity) -> Result<f64, Fault> {
    if let Some([_pitch, yaw, _roll]) = numbers(entity, "angles")?
        && yaw != 0.0
    {
        return Ok(yaw);
    }
    // Editors write `angles` of zero as a default, also beside an `angle`.
    let [angle] = numbers(entity, "angle")?.unwrap_or_default();
    Ok(angle)
}

/// The value of a key that holds `N` numbers, if the entity has that key.
fn numbers<const N: usize>(entity: &Entity, key: &str) -> Result<Option<[f64; N]>, Fault> {
    let Some(value) = entity.get(key) else {
        return Ok(None);
    };
    let parsed: Result<Vec<f64>, _> = value.split_whitespace().map(str::parse).collect();
    if let Ok(parsed) = parsed
        && let Ok(numbers) = <[f64; N]>::try_from(parsed)
        && numbers.iter().all(|number| number.abs() <= REACH)
    {
        return Ok(Some(numbers));
    }
    let wanted = if N == 1 { "a number" } else { "three numbers" };
    Err(entity.place.fault(format_args!(
        "its `{key}` is ignored: it must be {wanted} from -{REACH} to {REACH}, not {value:.40}"
    )))
}

fn brushes_by_contents(
    entity: &Entity,
    usual: Contents,
    warnings: &mut Vec<Fault>,
) -> BTreeMap<Contents, MeshBuilder> {
    if let Some(first) = entity.patches.first() {
        let count = entity.patches.len();
        warnings.push(first.fault(format_args!(
            "curved patches (`patchDef`) are left out, and this entity has {count}"
        )));
    }
    let mut builders: BTreeMap<Contents, MeshBuilder> = BTreeMap::new();
    for brush in &entity.brushes {
        let Some(contents) = Contents::of_brush(brush, usual) else {
            continue;
        };
        match Solid::behind(&brush.faces) {
            Ok(solid) => builders.entry(contents).or_default().add(brush, &solid),
            Err(flaw) => {
                let cause = format!("the brush is left out, since {flaw}");
                warnings.push(brush.place.fault(cause));
            }
        }
    }
    builders
}
