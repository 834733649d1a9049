//! What glTF has no words for: markers, motion and the wall-run setting.
//!
//! They travel in `extras` under `parapet`, with the keys of a level file, and that file's reader checks them.

use gltf::json::Extras;
use serde_json::{Value, json};

use crate::file::FileError;
use crate::level::material::hexadecimal;
use crate::level::{Kind, Level, Marker, Motion, Object, ObjectId, Placement};

const KEY: &str = "parapet";

/// The notes of one model.
#[derive(Debug, Clone, Default)]
pub(crate) struct Notes {
    wall_run_opt_in: bool,
    /// By node, in order.
    nodes: Vec<(usize, Value)>,
}

pub(super) fn read<'a>(
    scenes: impl Iterator<Item = &'a Extras>,
    nodes: impl Iterator<Item = (usize, &'a Extras)>,
) -> Notes {
    let note = |extras: &Extras| {
        Some(
            serde_json::from_str::<Value>(extras.as_ref()?.get())
                .ok()?
                .get_mut(KEY)?
                .take(),
        )
    };
    Notes {
        wall_run_opt_in: scenes
            .filter_map(note)
            .any(|note| note["wall_run"] == "opt-in"),
        nodes: nodes
            .filter_map(|(node, extras)| Some((node, note(extras)?)))
            .collect(),
    }
}

impl Notes {
    /// Whether a node only stands for a marker.
    pub(super) fn is_marker(&self, node: usize) -> bool {
        self.nodes
            .binary_search_by_key(&node, |(node, _)| *node)
            .is_ok_and(|at| self.nodes[at].1["kind"].is_string())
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
    node["extras"][KEY] = match (object.kind(), object.motion) {
        (
            &Kind::Marker(Marker::Light {
                color,
                lumens,
                range,
            }),
            _,
        ) => {
            json!({"kind": "light", "color": hexadecimal(color), "lumens": lumens, "range": range})
        }
        (Kind::Marker(marker @ Marker::Checkpoint { order, size }), _) => {
            json!({"kind": marker.name(), "size": size, "order": order})
        }
        (Kind::Marker(marker), _) if marker.size().is_some() => {
            json!({"kind": marker.name(), "size": marker.size()})
        }
        (Kind::Marker(marker), _) => json!({"kind": marker.name()}),
        (_, Motion::Shuttle(way)) => {
            json!({"moves": {"by": way.by, "seconds": way.seconds, "wait": way.wait}})
        }
        (_, Motion::Prop(mass)) => json!({"mass": mass}),
        (_, Motion::Fixed) => return,
    };
}

impl Level {
    /// Makes what the notes of an import describe into parts of the level. Those that can't be read are warnings.
    pub(in crate::level) fn unpack_notes(&mut self, id: ObjectId, file: &str) -> Vec<FileError> {
        let (whole, mut warnings) = (self.objects[&id].clone(), Vec::new());
        let places: Vec<_> = self
            .placed_nodes_of(id)
            .into_iter()
            .map(|placed| placed.transform)
            .collect();
        self.wall_run_opt_in = whole.model.notes.wall_run_opt_in;
        for (node, note) in &whole.model.notes.nodes {
            let name = note["name"]
                .as_str()
                .unwrap_or(&whole.model.nodes[*node].name);
            let name = name.to_owned();
            match described(note) {
                Ok(
                    marker @ Object {
                        kind: Kind::Marker(_),
                        ..
                    },
                ) => {
                    self.add(Object {
                        name,
                        placement: Placement::from_transform(places[*node]),
                        ..marker
                    });
                }
                Ok(Object { motion, .. }) => {
                    let mut moving = Object {
                        name,
                        motion,
                        ..whole.clone()
                    };
                    moving.overrides.entry(*node).or_default().only = true;
                    self.add(moving);
                    self.objects
                        .entry(id)
                        .and_modify(|rest| rest.overrides.entry(*node).or_default().hidden = true);
                }
                Err(cause) => warnings.push(
                    FileError::new(file, format_args!("its `{KEY}` property: {cause}"))
                        .at(format_args!("node {name:?}")),
                ),
            }
        }
        warnings
    }
}

/// A marker, or a block that moves as the note says.
fn described(note: &Value) -> Result<Object, String> {
    let mut fields = note
        .as_object()
        .ok_or("it must be a table of keys")?
        .clone();
    let list = if fields.contains_key("kind") {
        "marker"
    } else {
        "block"
    };
    fields.extend((list == "block").then(|| ("size".into(), json!([1, 1, 1]))));
    let text = toml::to_string(&json!({list: [fields]})).map_err(|error| error.to_string())?;
    let level = Level::from_toml("", &text).map_err(|error| error.cause)?;
    Ok(level.objects.into_values().next().unwrap_or_default())
}
