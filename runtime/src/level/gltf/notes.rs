//! What glTF has no words for: markers, motion and the wall-run setting.
//!
//! They travel in `extras` under `parapet`, with the keys of a level file, and that file's reader
//! checks them.

use std::collections::BTreeMap;

use gltf::json::Extras;
use serde_json::{Value, json};

use super::extras::properties;
use crate::file::{FileError, same_name};
use crate::level::material::hexadecimal;
use crate::level::{Kind, Level, Marker, Motion, Object, ObjectId, ParameterValue, Placement};

const KEY: &str = "parapet";
/// The keys of a marker or a block under which a file can be named.
const FILE_KEYS: [&str; 3] = ["file", "material", "face"];

/// The notes of one model.
#[derive(Debug, Clone, Default)]
pub(crate) struct Notes {
    wall_run_opt_in: bool,
    nodes: BTreeMap<usize, Value>,
}

/// Reads the notes of a file's scenes, and of nodes that are given with their indices in the model.
pub(super) fn read<'a>(
    scenes: impl Iterator<Item = &'a Extras>,
    nodes: impl Iterator<Item = (usize, &'a Extras)>,
) -> Notes {
    let mut scene_notes = scenes.filter_map(note_in);
    let node_notes = nodes.filter_map(|(node, extras)| Some((node, note_in(extras)?)));
    Notes {
        wall_run_opt_in: scene_notes.any(|note| note["wall_run"] == "opt-in"),
        nodes: node_notes.collect(),
    }
}

fn note_in(extras: &Extras) -> Option<Value> {
    properties(extras)?.remove(KEY)
}

impl Notes {
    /// Whether a node only stands for a marker.
    pub(super) fn is_marker(&self, node: usize) -> bool {
        self.nodes
            .get(&node)
            .is_some_and(|note| note["kind"].is_string())
    }
}

/// Adds the level's note to its scene.
pub(super) fn write_level(level: &Level, scene: &mut Value) {
    if level.wall_run_opt_in {
        scene["extras"][KEY] = json!({"wall_run": "opt-in"});
    }
}

/// Adds a start's note to its node, which has a name that other programs know.
pub(super) fn write_start(name: &str, node: &mut Value) {
    node["extras"][KEY] = json!({"kind": Marker::Start.name(), "name": name});
}

/// Adds an object's note, if it needs one, to its node.
pub(super) fn write_object(object: &Object, node: &mut Value) {
    let note = match object.kind {
        Kind::Marker(marker) => Some(marker_note(marker)),
        _ => motion_note(object.motion),
    };
    if let Some(note) = note {
        node["extras"][KEY] = note;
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

impl Level {
    /// Makes what the notes of an import describe into objects of the level. Returns a warning for
    /// each note that can't be read.
    pub(in crate::level) fn unpack_notes(&mut self, id: ObjectId, file: &str) -> Vec<FileError> {
        let import = self.objects[&id].clone();
        let placed = self.placed_nodes_of(id);
        let transforms: Vec<_> = placed.iter().map(|placed| placed.transform).collect();
        self.wall_run_opt_in = import.model.notes.wall_run_opt_in;

        let mut warnings = Vec::new();
        for (&node, note) in &import.model.notes.nodes {
            let node_name = &import.model.nodes[node].name;
            let name = note["name"].as_str().unwrap_or(node_name).to_owned();
            let described = match read_note(note) {
                Ok(described) => described,
                Err(cause) => {
                    let warning =
                        FileError::new(file, format_args!("its `{KEY}` property: {cause}"));
                    warnings.push(warning.at(format_args!("node {name:?}")));
                    continue;
                }
            };
            if matches!(described.kind, Kind::Marker(_)) {
                let placement = Placement::from_transform(transforms[node]);
                self.add(Object {
                    name,
                    placement,
                    ..described
                });
                continue;
            }
            // Only whole objects move. So a node that does becomes a copy of the import that shows
            // nothing else, and the import itself hides it.
            let mut moving = Object {
                name,
                motion: described.motion,
                ..import.clone()
            };
            moving.overrides.entry(node).or_default().only = true;
            self.add(moving);
            if let Some(rest) = self.objects.get_mut(&id) {
                rest.overrides.entry(node).or_default().hidden = true;
            }
        }
        warnings
    }
}

/// Reads a note as a level file of one object: a marker, or a block that moves as the note says.
fn read_note(note: &Value) -> Result<Object, String> {
    let mut fields = note
        .as_object()
        .ok_or("it must be a table of keys")?
        .clone();
    // A note must not make a model's reader open other files.
    fields.retain(|key, _| !FILE_KEYS.iter().any(|it| same_name(it, key)));
    let level = if fields.contains_key("kind") {
        json!({"marker": [fields]})
    } else {
        // A block needs a size, though only its motion is used.
        fields.insert("size".into(), json!([1, 1, 1]));
        json!({"block": [fields]})
    };
    let text = toml::to_string(&level).map_err(|error| error.to_string())?;
    let level = Level::from_toml("", &text).map_err(|error| error.cause)?;
    Ok(level.objects.into_values().next().unwrap_or_default())
}
