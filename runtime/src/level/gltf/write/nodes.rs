//! The node tree: a node for each group and each object, with its model's nodes below that.

use std::collections::{HashMap, HashSet};

use glam::{Affine3A, Mat3};
use serde_json::{Value, json};

use super::Writer;
use crate::level::gltf::extensions::LIGHTS;
use crate::level::gltf::{extras, hints, notes};
use crate::level::material::srgb_to_linear;
use crate::level::placement::decomposed;
use crate::level::{
    Kind, Lamp, Level, Marker, Object, ObjectId, PlacedNode, Tag, TagSwitches, Tags,
};

/// A lamp shines in all directions, so its candelas are its lumens over this.
const STERADIANS_IN_A_SPHERE: f32 = 4.0 * std::f32::consts::PI;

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
        let ids = level.objects.keys();
        let links = ids.flat_map(|id| level.links(*id));
        let linked: HashSet<ObjectId> = links.map(|(_, target)| target).collect();
        // The node of each group, by the node of the group around it and by its name.
        let mut groups: HashMap<(Option<usize>, &str), usize> = HashMap::new();
        for (id, object) in level.own_objects().filter(|(_, object)| has_node(object)) {
            let mut parent = None;
            for name in object.group_path() {
                let group = groups.entry((parent, name));
                parent = Some(*group.or_insert_with(|| self.group(name, parent, &mut tops)));
            }
            let members = level.members_of(id);
            if !members.is_empty() {
                parent = Some(self.group(&object.name, parent, &mut tops));
            }
            for id in std::iter::once(id).chain(members) {
                let object = &level.objects[&id];
                let is_linked = linked.contains(&id);
                let is_bare_copy = object.prefab().is_some() && object.class.is_none();
                if has_node(object) && (is_linked || !is_bare_copy) {
                    let index = self.object(level, id, is_linked);
                    self.attach(index, parent, &mut tops);
                }
            }
        }
        tops
    }

    /// Writes a node that only holds others.
    fn group(&mut self, name: &str, parent: Option<usize>, tops: &mut Vec<usize>) -> usize {
        let mut json = json!({"name": name});
        keep_name_plain(name, &mut json);
        let index = self.add("nodes", json);
        self.attach(index, parent, tops);
        index
    }

    /// Puts a node below another or, with none, among the top nodes.
    fn attach(&mut self, node: usize, parent: Option<usize>, tops: &mut Vec<usize>) {
        match parent {
            Some(parent) => self.add_child(parent, node),
            None => tops.push(node),
        }
    }

    fn add_child(&mut self, parent: usize, child: usize) {
        let nodes = self.lists.entry("nodes").or_default();
        match &mut nodes[parent]["children"] {
            Value::Array(children) => children.push(child.into()),
            missing => *missing = json!([child]),
        }
    }

    /// Writes the starts, and returns their nodes. They are numbered as Blender numbers copies. If
    /// there are several, or one has a team, notes bring each back as a marker.
    fn starts(&mut self, level: &Level) -> Vec<usize> {
        let starts = Vec::from_iter(level.starts());
        let markers = level
            .markers()
            .filter(|(_, marker, _)| *marker == Marker::Start);
        let mut objects = markers.map(|(id, ..)| &level.objects[&id]);
        let mut nodes = Vec::new();
        for (number, start) in starts.iter().enumerate() {
            let name = match number {
                0 => hints::START.into(),
                _ => format!("{}.{number:03}", hints::START),
            };
            let transform = Affine3A::from_rotation_translation(start.rotation(), start.position);
            let (mut json, _) = node(&name, transform);
            if let Some(object) = objects.next()
                && (starts.len() > 1 || object.team.is_some())
            {
                notes::write_start(object, &mut json);
            }
            nodes.push(self.add("nodes", json));
        }
        nodes
    }

    /// Writes an object with its nodes, and returns its top node.
    fn object(&mut self, level: &Level, id: ObjectId, is_linked: bool) -> usize {
        let object = &level.objects[&id];
        let placed = level.placed_nodes_of(id);
        let transform = object.placement.transform();
        let (mut json, _) = node(&object.name, transform);
        let is_review = object.kind == Kind::Code && object.name == hints::REVIEW_NAME;
        if !is_review {
            keep_name_plain(&object.name, &mut json);
        }
        if let Kind::Marker(marker) = object.kind
            && let Some(lamp) = marker.lamp()
        {
            self.set_lamp(&mut json, lamp);
        }
        notes::write_object(level, id, is_linked, &mut json);

        // A block needs no node below its own.
        if let (Kind::Block(_), [only]) = (&object.kind, placed.as_slice()) {
            self.set_mesh_and_tags(&mut json, only, Tags::default(), None);
            if !level.may_be_taken_for_room(object) {
                json["extras"][hints::NEVER_ROOM] = true.into();
            }
            return self.add("nodes", json);
        }
        let top = Written {
            index: self.add("nodes", json),
            transform,
            tags: Tags::default(),
        };
        let mut written: HashMap<usize, Written> = HashMap::new();
        for placed in placed.iter().filter(|placed| !is_only_a_marker(placed)) {
            let parent = placed.node.parent.and_then(|parent| written.get(&parent));
            let child = self.child(placed, *parent.unwrap_or(&top));
            written.insert(placed.id.node, child);
        }
        top.index
    }

    /// Writes one node of a model below `parent`.
    fn child(&mut self, placed: &PlacedNode, parent: Written) -> Written {
        // The node's own transform is exact. It won't do if the parent's was baked or left out.
        let local = match placed.object.node_transform(placed.id.node) {
            Some(own) if parent.transform * own == placed.transform => own,
            _ => parent.transform.inverse() * placed.transform,
        };
        let (mut json, baked) = node(placed.name(), local);
        keep_name_plain(placed.name(), &mut json);
        let tags = self.set_mesh_and_tags(&mut json, placed, parent.tags, baked);
        if placed.node.is_never_room {
            json["extras"][hints::NEVER_ROOM] = true.into();
        }
        extras::write_foreign(&placed.node.extras, &mut json);
        let index = self.add("nodes", json);
        self.add_child(parent.index, index);

        // A node whose matrix is baked into its mesh keeps only its translation.
        let transform = match baked {
            Some(_) => parent.transform * Affine3A::from_translation(local.translation.into()),
            None => placed.transform,
        };
        Written {
            index,
            transform,
            tags,
        }
    }

    fn set_lamp(&mut self, node: &mut Value, lamp: Lamp) {
        let light = json!({
            "type": "point",
            "color": lamp.color.map(srgb_to_linear),
            "intensity": lamp.lumens / STERADIANS_IN_A_SPHERE,
            "range": lamp.range,
        });
        let index = self.add("lights", light);
        self.set_extension(node, LIGHTS, json!({"light": index}));
    }

    /// Gives a node its mesh, and the tags that all of its primitives have. Returns those tags.
    fn set_mesh_and_tags(
        &mut self,
        json: &mut Value,
        placed: &PlacedNode,
        inherited: Tags,
        baked: Option<Mat3>,
    ) -> Tags {
        let parts: Vec<Tags> = placed.primitive_tags().collect();
        let mut common = TagSwitches::default();
        for tag in Tag::all() {
            let is_on = if parts.is_empty() {
                placed.tags().has(tag)
            } else {
                parts.iter().all(|part| part.has(tag))
            };
            common.set(tag, is_on);
            // A tag that is off is written only where it would be inherited.
            if is_on || inherited.has(tag) {
                json["extras"][tag.name()] = is_on.into();
            }
        }
        if let Some(mesh) = self.mesh(placed, common.tags(), baked) {
            json["mesh"] = mesh.into();
        }
        common.tags()
    }
}

/// Starts are written by themselves.
fn has_node(object: &Object) -> bool {
    object.is_in_play() && object.kind != Kind::Marker(Marker::Start)
}

/// Whether a node of an import only stands for a start or a marker. Those are written from the
/// level instead, where the designer may have changed them. One with custom properties is kept for
/// those.
fn is_only_a_marker(placed: &PlacedNode) -> bool {
    let is_marker = placed.node.is_start || placed.object.model.notes.is_marker(placed.id.node);
    is_marker && placed.node.mesh.is_none() && placed.node.extras.is_none()
}

/// What a name has meant is spelled out in tags by now, so it must not be read as a hint again.
fn keep_name_plain(name: &str, node: &mut Value) {
    if hints::looks_like_a_hint(name) {
        node["extras"][hints::PLAIN_NAME] = true.into();
    }
}

/// glTF allows no shear, so a transform with any comes back as a matrix to bake into the mesh.
fn node(name: &str, transform: Affine3A) -> (Value, Option<Mat3>) {
    let mut json = json!({"name": name, "translation": transform.translation});
    let Some((scale, rotation)) = decomposed(transform) else {
        return (json, Some(transform.matrix3.into()));
    };
    // Rounding can take a part of a unit quaternion just past 1, which glTF doesn't allow.
    json["rotation"] = json!(rotation.to_array().map(|part| part.clamp(-1.0, 1.0)));
    json["scale"] = json!(scale);
    (json, None)
}
