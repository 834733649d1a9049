//! A whole level as one `.glb`, which reads back with the same geometry, tags and markers.

mod binary;
mod materials;
mod meshes;
mod nodes;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use serde_json::{Value, json};

use super::{GENERATOR, notes};
use crate::file::FileError;
use crate::level::Level;
use crate::level::limits::{FILE_BYTES, NESTING, NODES};

/// The file so far.
#[derive(Default)]
struct Writer {
    /// The file's top-level lists by name, and `lights`.
    lists: BTreeMap<&'static str, Vec<Value>>,
    extensions: BTreeSet<&'static str>,
    buffer: Vec<u8>,
    materials: materials::Known,
    meshes: meshes::Known,
}

impl Writer {
    /// Adds to one of the lists, and returns the new index.
    fn add(&mut self, list: &'static str, item: Value) -> usize {
        let list = self.lists.entry(list).or_default();
        list.push(item);
        list.len() - 1
    }

    fn extend(&mut self, item: &mut Value, extension: &'static str, fields: Value) {
        self.extensions.insert(extension);
        item["extensions"][extension] = fields;
    }
}

impl Level {
    /// The bytes of a `.glb` with all that is not hidden: geometry, materials, textures, tags and markers.
    ///
    /// `path` is the name that an error gives.
    pub fn to_glb(&self, path: &Path) -> Result<Vec<u8>, FileError> {
        let (mut writer, mut scene) = (Writer::default(), json!({}));
        let tops = writer.level(self);
        let nodes = writer.lists.get("nodes").map_or(0, Vec::len);
        if nodes >= NODES || self.deepest_nesting() >= NESTING {
            let cause = format!("it would pass the limit of {NODES} nodes, nested {NESTING} deep");
            return Err(FileError::new(path.display(), cause));
        }
        if !tops.is_empty() {
            scene["nodes"] = tops.into();
        }
        notes::write_level(self, &mut scene);
        let mut root = json!({"asset": {"version": "2.0", "generator": GENERATOR}, "scene": writer.add("scenes", scene)});
        if let Some(lights) = writer.lists.remove("lights") {
            writer.extend(&mut root, nodes::LIGHTS, json!({"lights": lights}));
        }
        if !writer.buffer.is_empty() {
            writer.add("buffers", json!({"byteLength": writer.buffer.len()}));
        }
        for &name in &writer.extensions.clone() {
            writer.add("extensionsUsed", name.into());
        }
        if writer.extensions.contains(super::material::WEBP) {
            writer.add("extensionsRequired", super::material::WEBP.into());
        }
        writer
            .lists
            .into_iter()
            .for_each(|(name, list)| root[name] = list.into());
        let json = root.to_string().into_bytes();
        if (json.len() + writer.buffer.len()) as u64 > FILE_BYTES {
            return Err(FileError::new(
                path.display(),
                format_args!("it would pass the limit of {} MiB", FILE_BYTES >> 20),
            ));
        }
        Ok(binary::glb(json, writer.buffer))
    }

    /// Of any model that is shown. Its object's own node comes on top of that.
    fn deepest_nesting(&self) -> usize {
        let shown = self.objects.values().filter(|object| !object.hidden);
        let models: BTreeMap<_, _> = shown
            .map(|object| (Arc::as_ptr(&object.model), &object.model))
            .collect();
        let mut deepest = 0;
        for model in models.into_values() {
            let mut depths: Vec<usize> = Vec::new();
            for node in &model.nodes {
                let above = node.parent.and_then(|parent| depths.get(parent));
                depths.push(above.map_or(1, |above| above + 1));
            }
            deepest = depths.into_iter().fold(deepest, usize::max);
        }
        deepest
    }
}
