//! What glTF has no words for: markers, entities, motion and the wall-run setting.
//!
//! They travel in `extras` under `parapet`, with the keys of a level file, and that file's reader
//! checks them.

use gltf::json::Extras;
use serde_json::{Value, json};

use super::extras::properties;
use crate::file::same_name;
use crate::level::game::fields_from_json;
use crate::level::material::hexadecimal;
use crate::level::notes::{Note, Notes};
use crate::level::{Kind, Level, Marker, Model, Motion, Object, ObjectId, ParameterValue};

pub(super) const KEY: &str = "parapet";
/// Where `bevy_skein` looks for components.
pub(super) const SKEIN_KEY: &str = "skein";
/// The keys of a marker or a block under which a file can be named.
const FILE_KEYS: [&str; 3] = ["file", "material", "face"];
/// Keys that are read from the JSON itself.
const JSON_KEYS: [&str; 3] = ["id", "fields", "links"];

/// Reads the notes of a file's scenes, and of nodes that are given with their indices in the model.
pub(super) fn read<'a>(
    model: &Model,
    scenes: impl Iterator<Item = &'a Extras>,
    nodes: impl Iterator<Item = (usize, &'a Extras)>,
) -> Notes {
    let mut notes = Notes::default();
    notes.wall_run_opt_in = scenes
        .filter_map(note_in)
        .any(|note| note["wall_run"] == "opt-in");
    for (node, extras) in nodes {
        let Some(json) = note_in(extras) else {
            continue;
        };
        let name = json["name"].as_str().unwrap_or(&model.nodes[node].name);
        let mut below = model.nodes[model.subtree(node)].iter();
        let has_mesh = below.any(|node| node.mesh.is_some());
        let id = json["id"].as_u64().and_then(|id| u32::try_from(id).ok());
        let described = read_note(&json, name, has_mesh);
        let note = Note {
            described: described.map_err(|cause| format!("its `{KEY}` property: {cause}")),
            pivot: glam::Vec3::ZERO,
            is_brought: id.is_some() || json["class"].is_string(),
        };
        notes.add(node, id, name, note);
    }
    notes
}

fn note_in(extras: &Extras) -> Option<Value> {
    properties(extras)?.remove(KEY)
}

/// Adds the level's note to its scene.
pub(super) fn write_level(level: &Level, scene: &mut Value) {
    if level.wall_run_opt_in {
        scene["extras"][KEY] = json!({"wall_run": "opt-in"});
    }
}

/// Adds a start's note to its node, which has a name that other programs know.
pub(super) fn write_start(start: &Object, node: &mut Value) {
    node["extras"][KEY] = json!({"kind": Marker::Start.name(), "name": start.name});
    if let Some(team) = &start.team {
        node["extras"][KEY]["team"] = json!(team);
    }
}

/// Adds an object's note to its node, if it has anything to say or a link leads to it.
pub(super) fn write_object(level: &Level, id: ObjectId, is_linked: bool, node: &mut Value) {
    let object = &level.objects[&id];
    let own = match object.kind {
        Kind::Marker(marker) => Some(marker_note(marker)),
        Kind::Entity { size } => size.map(|size| json!({"size": size})),
        _ => motion_note(object.motion),
    };
    if own.is_none() && object.class.is_none() && object.team.is_none() && !is_linked {
        return;
    }
    let mut note = own.unwrap_or_default();
    note["id"] = id.number().into();
    if let Some(team) = &object.team {
        note["team"] = json!(team);
    }
    if let Some(class) = level.class_name_of(object) {
        note["class"] = class.into();
        let fields = level.fields_as_json(id);
        let names = fields.keys().map(String::as_str);
        let links = Vec::from_iter(names.filter(|it| object.is_link(it, level.definitions())));
        if !links.is_empty() {
            note["links"] = json!(links);
        }
        note["fields"] = fields.into();
    }
    node["extras"][KEY] = note;

    let class = level.definitions().class_of(object);
    if let Some(component) = class.and_then(|class| class.skein_component(object)) {
        node["extras"][SKEIN_KEY] = json!([component]);
    }
}

fn marker_note(mut marker: Marker) -> Value {
    let mut note = json!({"kind": marker.name()});
    for (parameter, value) in marker.parameters() {
        note[parameter.key] = match value {
            ParameterValue::Number(number) => json!(number),
            ParameterValue::Whole(whole) => json!(whole),
            ParameterValue::Pair(pair) => json!(pair),
            ParameterValue::Vector(vector) => json!(vector),
            ParameterValue::Switch(is_on) => json!(is_on),
            ParameterValue::Color(color) => json!(hexadecimal(*color)),
        };
    }
    note
}

fn motion_note(motion: Motion) -> Option<Value> {
    match motion {
        Motion::Fixed => None,
        Motion::Shuttle(shuttle) => {
            let moves = json!({"by": shuttle.by, "seconds": shuttle.seconds, "wait": shuttle.wait});
            Some(json!({"moves": moves}))
        }
        Motion::Prop(mass) => Some(json!({"mass": mass})),
    }
}

/// Reads a note as a level file of one object: a marker, an entity, or a block that stands for the
/// node's geometry.
fn read_note(note: &Value, name: &str, has_mesh: bool) -> Result<Object, String> {
    let mut keys = note
        .as_object()
        .ok_or("it must be a table of keys")?
        .clone();
    // A note must not make a model's reader open other files.
    keys.retain(|key, _| !FILE_KEYS.iter().any(|it| same_name(it, key)));
    keys.retain(|key, _| !JSON_KEYS.contains(&key.as_str()));
    let level = if keys.contains_key("kind") {
        json!({"marker": [keys]})
    } else if keys.contains_key("class") && !has_mesh {
        json!({"entity": [keys]})
    } else {
        // A block needs a size, though that is not used.
        keys.insert("size".into(), json!([1, 1, 1]));
        json!({"block": [keys]})
    };
    let text = toml::to_string(&level).map_err(|error| error.to_string())?;
    let level = Level::from_toml("", &text).map_err(|error| error.cause)?;
    let links = note["links"].as_array().into_iter().flatten();
    Ok(Object {
        name: name.into(),
        fields: fields_from_json(&note["fields"]),
        imported_links: links.filter_map(Value::as_str).map(Into::into).collect(),
        ..level.objects.into_values().next().unwrap_or_default()
    })
}
