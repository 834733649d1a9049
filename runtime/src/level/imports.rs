//! Imports, and the designer's changes to their nodes, which go by name so that they survive a re-export.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::{Kind, Model, NodeOverride, Object, gltf};
use crate::file::FileError;

/// The file that an object's model comes from.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Import {
    /// The file, as an absolute path.
    pub path: PathBuf,
    /// Changes to nodes that the file doesn't have at present.
    pub(super) unmatched: Vec<(NodeName, NodeOverride)>,
}

/// Names a node whatever its index.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct NodeName {
    /// The names from the top of the model down to the node.
    pub path: Vec<String>,
    /// Which of the nodes with that path it is, counted from 1.
    pub number: usize,
}

#[derive(Debug)]
struct Names {
    of_node: Vec<Arc<NodeName>>,
    nodes: HashMap<Arc<NodeName>, usize>,
}

/// A model's names, worked out when they are first needed.
#[derive(Debug, Default)]
pub(crate) struct KnownNames(OnceLock<Names>);

impl Clone for KnownNames {
    /// A copy of a model is made in order to change it, so it starts afresh.
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Import {
    /// A warning for each node that the designer has changed and the file no longer has. Those changes are kept.
    #[doc(hidden)]
    pub fn lost_nodes(&self) -> impl Iterator<Item = FileError> {
        let cause = |name: &NodeName| {
            format!(
                "it has no node {:?} now, so the changes to that do nothing",
                name.path.join(" / ")
            )
        };
        self.unmatched
            .iter()
            .map(move |(name, _)| FileError::new(self.path.display(), cause(name)))
    }
}

impl Model {
    /// Reads a `.glb` or a `.gltf`. What is wrong with it but doesn't stop that is added to `warnings`.
    pub fn import(
        path: impl AsRef<Path>,
        warnings: &mut Vec<FileError>,
    ) -> Result<Self, FileError> {
        gltf::import(&super::files::Disk, path.as_ref(), warnings)
    }

    /// For each of this model's nodes, the one that has its name in another export of the file.
    #[doc(hidden)]
    pub fn counterparts(&self, other: &Self) -> Vec<Option<usize>> {
        self.names()
            .of_node
            .iter()
            .map(|name| other.names().nodes.get(name).copied())
            .collect()
    }

    fn names(&self) -> &Names {
        let mut counts: HashMap<Vec<String>, usize> = HashMap::new();
        let name = |node: usize| {
            let mut path: Vec<String> = self
                .lineage(node)
                .map(|node| self.nodes[node].name.clone())
                .collect();
            path.reverse();
            Arc::new(NodeName {
                number: *counts
                    .entry(path.clone())
                    .and_modify(|count| *count += 1)
                    .or_insert(1),
                path,
            })
        };
        self.names.0.get_or_init(|| {
            let of_node: Vec<_> = (0..self.nodes.len()).map(name).collect();
            Names {
                nodes: of_node.iter().cloned().zip(0..).collect(),
                of_node,
            }
        })
    }
}

impl Object {
    /// Places the model of a file at the origin, under that file's name.
    pub fn import(path: impl AsRef<Path>, model: Arc<Model>) -> Self {
        let name = path
            .as_ref()
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy();
        let mut object = Self {
            name: name.trim_end_matches(".gltf").into(),
            ..Self::default()
        };
        object.relink(path, model);
        object
    }

    /// Gives it another export of its file, or another file. Changes to nodes follow their names.
    #[doc(hidden)]
    pub fn relink(&mut self, path: impl AsRef<Path>, model: Arc<Model>) {
        let changes = self.named_overrides();
        (self.model, self.kind) = (
            model,
            Kind::Import(Import {
                path: resolved(path.as_ref()),
                unmatched: Vec::new(),
            }),
        );
        self.set_named_overrides(changes);
    }

    /// In the order of their names, which a re-export doesn't change.
    pub(super) fn named_overrides(&self) -> Vec<(NodeName, NodeOverride)> {
        let matched = self.overrides.iter().filter_map(|(&node, change)| {
            Some((
                NodeName::clone(self.model.names().of_node.get(node)?),
                *change,
            ))
        });
        let mut changes: Vec<_> = matched
            .filter(|(_, change)| *change != NodeOverride::default())
            .collect();
        if let Kind::Import(import) = &self.kind {
            changes.extend(import.unmatched.iter().cloned());
        }
        changes.sort_by(|a, b| a.0.cmp(&b.0));
        changes
    }

    pub(super) fn set_named_overrides(&mut self, changes: Vec<(NodeName, NodeOverride)>) {
        let node_of = |name: &NodeName| self.model.names().nodes.get(name).copied();
        self.overrides = changes
            .iter()
            .filter_map(|(name, change)| Some((node_of(name)?, *change)))
            .collect();
        if let Kind::Import(import) = &mut self.kind {
            import.unmatched = changes
                .into_iter()
                .filter(|(name, _)| node_of(name).is_none())
                .collect();
        }
    }
}

/// An absolute path without `.` and `..`. Links stay as they are, so a linked folder of art is named the same everywhere.
pub(super) fn resolved(path: &Path) -> PathBuf {
    let path = if path.as_os_str().is_empty() {
        Path::new(".")
    } else {
        path
    };
    let whole = std::path::absolute(path).unwrap_or_else(|_| path.into());
    whole.components().fold(PathBuf::new(), |mut path, step| {
        if step != std::path::Component::ParentDir {
            path.push(step);
            return path;
        }
        // The system goes up from where a link leads, not from where it lies.
        path = path
            .is_symlink()
            .then(|| path.canonicalize().ok())
            .flatten()
            .unwrap_or(path);
        path.pop();
        path
    })
}
