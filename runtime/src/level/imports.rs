//! Imports, and the designer's changes to their nodes, which go by name so that they survive a re-export.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::node_names::NodeName;
use super::{Kind, Model, NodeOverride, Object, gltf};
use crate::file::{FileError, nearest_name};

/// The file that an object's model comes from.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Import {
    /// The file, as an absolute path.
    pub path: PathBuf,
    /// Changes to nodes that the file doesn't have at present.
    pub(super) unmatched: Vec<(NodeName, NodeOverride)>,
}

impl Model {
    /// Reads a `.glb` or a `.gltf`. What is wrong with it but doesn't stop that is added to `warnings`.
    pub fn import(
        path: impl AsRef<Path>,
        warnings: &mut Vec<FileError>,
    ) -> Result<Self, FileError> {
        gltf::import(&super::files::Disk, path.as_ref(), warnings)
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

    /// A warning for each node that the designer has changed and the file no longer has. Those changes are kept.
    #[doc(hidden)]
    pub fn lost_nodes(&self) -> Vec<FileError> {
        let Some(import) = self.as_import().filter(|_| self.unread_import().is_none()) else {
            return Vec::new();
        };
        let warn = |(name, _): &(NodeName, NodeOverride)| {
            let path = name.path.join(" / ");
            let cause = format!("it has no node {path:?} now, so the changes to that do nothing");
            FileError::new(import.path.display(), cause)
        };
        import.unmatched.iter().map(warn).collect()
    }

    /// The same for each material of an import, or face of a block.
    #[doc(hidden)]
    pub fn lost_parts(&self) -> Vec<String> {
        if self.parts.is_empty() || self.model.nodes.is_empty() {
            return Vec::new();
        }
        let meshes = self
            .model
            .nodes
            .iter()
            .filter_map(|node| node.mesh.as_ref());
        let primitives = meshes.flat_map(|mesh| &mesh.primitives);
        let known: BTreeSet<&str> = primitives.map(|part| part.material.name.as_str()).collect();
        let describe = |name: &String| {
            let lack = match (&self.kind, nearest_name(name, known.iter().copied())) {
                (Kind::Block(_), _) => format!("face `{name}`"),
                (_, Some(nearest)) => format!("material {name:?} (the nearest is {nearest:?})"),
                (_, None) => format!("material {name:?}"),
            };
            format!(
                "{:?} has no {lack}, so the changes to that do nothing",
                self.name
            )
        };
        let lost = self
            .parts
            .keys()
            .filter(|name| !known.contains(name.as_str()));
        lost.map(describe).collect()
    }

    /// In the order of their names, which a re-export doesn't change.
    pub(super) fn named_overrides(&self) -> Vec<(NodeName, NodeOverride)> {
        let overrides = self.overrides.iter();
        let matched =
            overrides.filter_map(|(node, change)| Some((self.model.name_of(*node)?, *change)));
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
        let node_of = |name: &NodeName| self.model.node_named(name);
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
