//! Imports in a level file, and the designer's changes to their nodes, which go by name so that they survive a re-export.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::Vec3;

use super::file::{placement, read_tags};
use super::{MAX_COORDINATE, Model, NodeOverride, Object, Source, TagSwitches, gltf};
use crate::file::FileError;
use crate::table::Entry;

/// A node's own place may be in any unit, so its limit is far wider than the world's.
const LOCAL_LIMIT: f32 = 1e6 * MAX_COORDINATE;

/// A change to one node, as a file has it.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct NamedOverride {
    /// The names from the top of the model down to the node.
    pub path: Vec<String>,
    /// Which of the nodes with that path it is, counted from 1.
    pub number: usize,
    /// Its place relative to its parent.
    pub at: Option<Vec3>,
    pub tags: TagSwitches,
}

/// Reads imports, each file once however often it is placed.
pub(super) struct Imports<'a> {
    pub folder: &'a Path,
    pub warnings: &'a mut Vec<FileError>,
    pub models: HashMap<PathBuf, Arc<Model>>,
}

impl Model {
    pub(super) fn path_of(&self, node: usize) -> Vec<String> {
        let upward = std::iter::successors(self.nodes.get(node), |node| self.nodes.get(node.parent?));
        let mut path: Vec<String> = upward.map(|node| node.name.clone()).collect();
        path.reverse();
        path
    }

    /// The nodes that have a path, in order.
    pub(super) fn nodes_at(&self, path: &[String]) -> impl Iterator<Item = usize> {
        (0..self.nodes.len())
            .filter(move |&node| path.last() == Some(&self.nodes[node].name) && self.path_of(node) == path)
    }
}

impl Imports<'_> {
    /// A file that can't be read is a warning, and its place and changes are kept for when it can.
    pub fn read(&mut self, import: Entry) -> Result<Object, FileError> {
        let [name, file, at, yaw, scale, tags, not_tags, nodes] =
            import.keys(["name", "file", "at", "yaw", "scale", "tags", "not_tags", "node"])?;
        let file = file.ok_or_else(|| import.error("this import has no `file`"))?;
        let path = self.folder.join(file.text()?.replace('\\', "/"));
        let warnings = &mut *self.warnings;
        let model = self.models.entry(path.clone()).or_insert_with(|| {
            Arc::new(
                gltf::import(&path, warnings).map_err(|error| warnings.push(file.error(error))).unwrap_or_default(),
            )
        });
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let mut object = Object::new(name.map_or(Ok(&*stem), Entry::text)?, model.clone());
        (object.transform, object.tags) = (placement(at, yaw, scale)?, read_tags(tags, not_tags)?);
        let mut unmatched = Vec::new();
        for entry in nodes.map(Entry::items).transpose()?.unwrap_or_default() {
            let change = read_override(entry)?;
            let Some(node) = model.nodes_at(&change.path).nth(change.number - 1) else {
                let name = change.path.join(" / ");
                warnings.extend((!model.nodes.is_empty()).then(|| {
                    entry.error(format_args!("the import has no node {name:?} now, so this change does nothing"))
                }));
                unmatched.push(change);
                continue;
            };
            let transform =
                change.at.map(|at| glam::Affine3A { translation: at.into(), ..model.nodes[node].transform });
            object.overrides.insert(node, NodeOverride { transform, tags: change.tags });
        }
        object.source = Source::Import { path: std::path::absolute(&path).unwrap_or(path), unmatched };
        Ok(object)
    }
}

fn read_override(entry: Entry) -> Result<NamedOverride, FileError> {
    let [path, number, at, tags, not_tags] = entry.keys(["path", "number", "at", "tags", "not_tags"])?;
    let names = path.ok_or_else(|| entry.error("this node has no `path`"))?.items()?;
    Ok(NamedOverride {
        path: names.into_iter().map(|name| name.text().map(str::to_owned)).collect::<Result<_, _>>()?,
        number: number.map_or(Ok(1.0), |number| number.number_in(&(1.0..=1e7), ""))? as usize,
        at: at.map(|at| at.vector(&(-LOCAL_LIMIT..=LOCAL_LIMIT))).transpose()?,
        tags: read_tags(tags, not_tags)?,
    })
}
