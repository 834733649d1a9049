//! A whole level as one `.glb`, which reads back with the same geometry, tags and markers.

mod binary;
mod blocks;
mod materials;
mod meshes;
mod nodes;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use serde_json::{Value, json};

use super::extensions::{LIGHTS, WEBP};
use super::{GENERATOR, extras, notes};
use crate::file::FileError;
use crate::level::limits::{FILE_BYTES, NESTING, NODES};
use crate::level::{Level, Model};

/// The file so far.
#[derive(Default)]
struct Writer {
    /// The file's top-level lists by name, and `lights`.
    lists: BTreeMap<&'static str, Vec<Value>>,
    extensions: BTreeSet<&'static str>,
    buffer: Vec<u8>,
    materials: materials::Written,
    meshes: meshes::Written,
}

impl Writer {
    /// Adds to one of the lists, and returns the new index.
    fn add(&mut self, list: &'static str, item: Value) -> usize {
        let list = self.lists.entry(list).or_default();
        list.push(item);
        list.len() - 1
    }

    /// Gives an item an extension, and notes that the file uses that.
    fn set_extension(&mut self, item: &mut Value, extension: &'static str, fields: Value) {
        self.extensions.insert(extension);
        item["extensions"][extension] = fields;
    }

    /// The file's JSON, with one scene, and its buffer.
    fn finish(mut self, scene: Value) -> (Value, Vec<u8>) {
        let mut root = json!({
            "asset": {"version": "2.0", "generator": GENERATOR},
            "scene": self.add("scenes", scene),
        });
        if let Some(lights) = self.lists.remove("lights") {
            self.set_extension(&mut root, LIGHTS, json!({"lights": lights}));
        }
        if !self.buffer.is_empty() {
            self.add("buffers", json!({"byteLength": self.buffer.len()}));
        }
        // A WebP texture has no fallback, so a reader must know that extension.
        if self.extensions.contains(WEBP) {
            self.add("extensionsRequired", WEBP.into());
        }
        for name in std::mem::take(&mut self.extensions) {
            self.add("extensionsUsed", name.into());
        }
        for (name, list) in self.lists {
            root[name] = list.into();
        }
        (root, self.buffer)
    }
}

impl Level {
    /// The bytes of a `.glb` with all that is not hidden: geometry, materials, textures, tags and
    /// markers. A level with a material whose picture could not be read is refused.
    ///
    /// `path` is the name that an error gives.
    pub fn to_glb(&self, path: &Path) -> Result<Vec<u8>, FileError> {
        self.check_paints_present(path.display())?;
        let mut writer = Writer::default();
        let tops = writer.level(self);
        let nodes = writer.lists.get("nodes").map_or(0, Vec::len);
        if nodes >= NODES || self.deepest_nesting() + self.deepest_grouping() >= NESTING {
            let cause = format!("it would pass the limit of {NODES} nodes, nested {NESTING} deep");
            return Err(FileError::new(path.display(), cause));
        }
        let mut scene = json!({});
        if !tops.is_empty() {
            scene["nodes"] = tops.into();
        }
        notes::write_level(self, &mut scene);
        for object in self.objects.values().filter(|object| object.is_in_play()) {
            extras::write_foreign(&object.model.extras, &mut scene);
        }
        let (root, buffer) = writer.finish(scene);
        let json = root.to_string().into_bytes();
        if (json.len() + buffer.len()) as u64 > FILE_BYTES {
            let cause = format!("it would pass the limit of {} MiB", FILE_BYTES >> 20);
            return Err(FileError::new(path.display(), cause));
        }
        Ok(binary::glb(json, buffer))
    }

    /// The most groups that any object is in. Each is a node above it.
    fn deepest_grouping(&self) -> usize {
        // The members of a copy are grouped under its name.
        let has_members = self.objects.values().any(|it| it.copy().is_some());
        let depths = self.objects.values().map(|it| it.group_path().count());
        depths.max().unwrap_or(0) + usize::from(has_members)
    }

    /// The most that the nodes of any shown model are nested. Its object's node comes on top of
    /// that.
    fn deepest_nesting(&self) -> usize {
        let shown = self.objects.values().filter(|object| !object.hidden);
        // Many objects may share a model, which is measured once.
        let models: BTreeMap<_, _> = shown
            .map(|object| (Arc::as_ptr(&object.model), &object.model))
            .collect();
        models
            .into_values()
            .map(|model| nesting(model))
            .max()
            .unwrap_or(0)
    }
}

fn nesting(model: &Model) -> usize {
    let mut depths: Vec<usize> = Vec::new();
    for node in &model.nodes {
        let above = node.parent.and_then(|parent| depths.get(parent));
        depths.push(above.map_or(1, |above| above + 1));
    }
    depths.into_iter().max().unwrap_or(0)
}
