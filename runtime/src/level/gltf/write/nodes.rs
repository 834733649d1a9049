//! The node tree: one top node for each object, with its model's nodes below it.

use std::collections::HashMap;

use glam::{Affine3A, Mat3, Quat};
use serde_json::{Value, json};

use super::Writer;
use crate::level::gltf::{hints, notes};
use crate::level::placement::decomposed;
use crate::level::{Kind, Level, Marker, Material, Object, PlacedNode, Tag, TagSwitches, Tags};

pub(super) const LIGHTS: &str = "KHR_lights_punctual";

/// A node that has been written.
#[derive(Clone, Copy)]
struct Written {
    index: usize,
    /// From its space to the world.
    transform: Affine3A,
    tags: Tags,
}

impl Writer {
    /// Returns the top nodes. The starts come first.
    pub(super) fn level(&mut self, level: &Level) -> Vec<usize> {
        let mut tops = self.starts(level);
        for (id, object) in &level.objects {
            if !object.hidden && object.kind != Kind::Marker(Marker::Start) {
                tops.push(self.object(object, &level.placed_nodes_of(*id)));
            }
        }
        tops
    }

    /// They are numbered as Blender numbers copies. If there are several, notes bring each back as a marker.
    fn starts(&mut self, level: &Level) -> Vec<usize> {
        let starts = Vec::from_iter(level.starts());
        let markers = level
            .markers()
            .filter(|(_, marker, _)| *marker == Marker::Start);
        let mut names = markers.map(|(id, ..)| level.objects[&id].name.as_str());
        let mut nodes = Vec::new();
        for (number, start) in starts.iter().enumerate() {
            let name = match number {
                0 => hints::START.into(),
                _ => format!("{}.{number:03}", hints::START),
            };
            let turn = Quat::from_rotation_y(start.yaw.to_radians());
            let (mut json, _) = node(
                &name,
                Affine3A::from_rotation_translation(turn, start.position),
            );
            if starts.len() > 1 {
                notes::write_start(names.next().unwrap_or(&name), &mut json);
            }
            nodes.push(self.add("nodes", json));
        }
        nodes
    }

    fn object(&mut self, object: &Object, placed: &[PlacedNode]) -> usize {
        let transform = object.placement.transform();
        let (mut json, _) = node(&object.name, transform);
        let is_review = object.kind == Kind::Code && object.name == hints::REVIEW_NAME;
        if !is_review {
            keep_name_plain(&object.name, &mut json);
        }
        if let Kind::Marker(Marker::Light {
            color,
            lumens,
            range,
        }) = object.kind
        {
            let candela = lumens / (4.0 * std::f32::consts::PI);
            let light = json!({"type": "point", "color": Material::block(color).color[..3], "intensity": candela, "range": range});
            let light = self.add("lights", light);
            self.extend(&mut json, LIGHTS, json!({"light": light}));
        }
        notes::write_object(object, &mut json);
        if let (Kind::Block(_), [only]) = (&object.kind, placed) {
            self.fill(&mut json, only, Tags::default(), None);
            return self.add("nodes", json);
        }
        let top = Written {
            index: self.add("nodes", json),
            transform,
            tags: Tags::default(),
        };
        let mut written: HashMap<usize, Written> = HashMap::new();
        // The start and the markers are written from the level, which has the last word on them.
        let is_stale = |it: &PlacedNode| {
            it.node.mesh.is_none() && (it.node.is_start || object.model.notes.is_marker(it.id.node))
        };
        for placed in placed.iter().filter(|placed| !is_stale(placed)) {
            let parent = placed
                .node
                .parent
                .and_then(|parent| written.get(&parent))
                .copied()
                .unwrap_or(top);
            let own = object
                .node_transform(placed.id.node)
                .filter(|own| parent.transform * *own == placed.transform);
            let local = own.unwrap_or_else(|| parent.transform.inverse() * placed.transform);
            let (mut json, baked) = node(placed.name(), local);
            keep_name_plain(placed.name(), &mut json);
            let tags = self.fill(&mut json, placed, parent.tags, baked);
            let transform = baked.map_or(placed.transform, |_| {
                parent.transform * Affine3A::from_translation(local.translation.into())
            });
            let index = self.add("nodes", json);
            written.insert(
                placed.id.node,
                Written {
                    index,
                    transform,
                    tags,
                },
            );
            match &mut self.lists.entry("nodes").or_default()[parent.index]["children"] {
                Value::Array(children) => children.push(index.into()),
                none => *none = json!([index]),
            }
        }
        top.index
    }

    /// Gives a node its mesh, and the tags that all of that has. Returns those.
    fn fill(
        &mut self,
        json: &mut Value,
        placed: &PlacedNode,
        inherited: Tags,
        baked: Option<Mat3>,
    ) -> Tags {
        let (parts, mut common) = (
            Vec::from_iter(placed.primitive_tags()),
            TagSwitches::default(),
        );
        for tag in Tag::all() {
            let has = if parts.is_empty() {
                placed.tags().has(tag)
            } else {
                parts.iter().all(|part| part.has(tag))
            };
            common.set(tag, has);
            if has || inherited.has(tag) {
                json["extras"][tag.name()] = has.into();
            }
        }
        self.mesh(placed, common.tags(), baked)
            .into_iter()
            .for_each(|mesh| json["mesh"] = mesh.into());
        common.tags()
    }
}

/// What a name has meant is spelled out in tags by now, so it must not be read as a hint again.
fn keep_name_plain(name: &str, node: &mut Value) {
    if hints::looks_like_one(name) {
        node["extras"][hints::PLAIN_NAME] = true.into();
    }
}

/// glTF allows no shear, so a transform with any comes back as a matrix to bake into the mesh.
fn node(name: &str, transform: Affine3A) -> (Value, Option<Mat3>) {
    let mut json = json!({"name": name, "translation": transform.translation});
    let Some((scale, rotation)) = decomposed(transform) else {
        return (json, Some(transform.matrix3.into()));
    };
    (json["rotation"], json["scale"]) = (
        json!(rotation.to_array().map(|part| part.clamp(-1.0, 1.0))),
        json!(scale),
    );
    (json, None)
}
