//! Imports, and the designer's changes to their nodes, which go by name so that they survive a
//! re-export.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::files::Disk;
use super::node_names::NodeName;
use super::object::stem_of;
use super::prefab::{MemberOverrides, Reading};
use super::{Files, Kind, Model, NodeOverride, Object, Primitive, gltf, quake};
use crate::file::{FileError, nearest_name, resolved};

/// The file that an object's model comes from.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Import {
    /// The file, as an absolute path.
    pub path: PathBuf,
    /// Changes to nodes that the file doesn't have at present.
    pub(super) unmatched: Vec<(NodeName, NodeOverride)>,
    /// What it changes of its members.
    pub(super) overrides: MemberOverrides,
    /// Whether the markers and entities of its file have become objects of the level.
    pub(super) is_unpacked: bool,
}

impl Model {
    /// Reads a `.glb`, a `.gltf`, a Quake `.map`, or a `.level.toml` as a prefab. What is wrong with
    /// it but doesn't stop that is added to `warnings`.
    pub fn import(
        path: impl AsRef<Path>,
        warnings: &mut Vec<FileError>,
    ) -> Result<Self, FileError> {
        let mut reading = Reading::new(&Disk);
        let model = reading.read(path.as_ref());
        warnings.append(&mut reading.warnings);
        model
    }

    /// Chooses the importer by the file's ending. glTF is known by its contents, so it takes all
    /// other endings.
    pub(super) fn import_from(
        files: &dyn Files,
        path: &Path,
        warnings: &mut Vec<FileError>,
    ) -> Result<Self, FileError> {
        if is_map(path) {
            quake::import(files, path, warnings)
        } else {
            gltf::import(files, path, warnings)
        }
    }
}

/// Whether a file is read as a Quake map.
pub(super) fn is_map(path: &Path) -> bool {
    let ending = path.extension().unwrap_or_default();
    ending.eq_ignore_ascii_case("map")
}

/// What an import of a file is called until the designer names it.
fn name_after(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let stem = stem.trim_end_matches(".gltf");
    stem.trim_end_matches(".level").into()
}

impl Object {
    /// Places the model of a file at the origin, under that file's name.
    pub fn import(path: impl AsRef<Path>, model: Arc<Model>) -> Self {
        let mut object = Self {
            name: name_after(path.as_ref()),
            ..Self::default()
        };
        object.relink(path, model);
        object
    }

    /// Gives it another export of its file, or another file. Changes to nodes follow their names.
    #[doc(hidden)]
    pub fn relink(&mut self, path: impl AsRef<Path>, model: Arc<Model>) {
        let changes = self.named_overrides();
        let overrides = self.member_overrides().clone();
        let is_unpacked = self.as_import().is_some_and(|import| import.is_unpacked);
        self.forget_block();
        self.model = model;
        self.kind = Kind::Import(Import {
            path: resolved(path.as_ref()),
            unmatched: Vec::new(),
            overrides,
            is_unpacked,
        });
        self.set_named_overrides(changes);
    }

    /// Gives an import another model altogether. Unlike [`Object::relink`], this drops the changes
    /// to nodes and materials that the new one lacks. A name that came from the file follows it,
    /// even if it has been numbered.
    #[doc(hidden)]
    pub fn swap_model(&mut self, path: &Path, model: Arc<Model>) {
        let Some(old) = self.as_import() else {
            return;
        };
        let from_file = name_after(&old.path);
        let is_from_file = |name: &str| name.eq_ignore_ascii_case(&from_file);
        if is_from_file(&self.name) || is_from_file(stem_of(&self.name)) {
            self.name = name_after(path);
        }
        self.relink(path, model.clone());
        if let Kind::Import(import) = &mut self.kind {
            import.unmatched.clear();
            import.overrides.clear();
            import.is_unpacked = false;
        }
        self.parts
            .retain(|name, _| model.primitives().any(|part| part.material.name == *name));
    }

    /// A warning for each node that the designer has changed and the file no longer has. Those
    /// changes are kept.
    #[doc(hidden)]
    pub fn lost_nodes(&self) -> Vec<FileError> {
        let Some(import) = self.as_import() else {
            return Vec::new();
        };
        // A file that can't be read has a warning of its own.
        if self.unread_import().is_some() {
            return Vec::new();
        }
        let mut warnings = Vec::new();
        for (name, _) in &import.unmatched {
            let path = name.joined();
            let cause = format!("it has no node {path:?} now, so the changes to that do nothing");
            warnings.push(FileError::new(import.path.display(), cause));
        }
        warnings
    }

    /// A warning for each material of an import, or face of a block, that the designer has changed
    /// and the model doesn't have.
    #[doc(hidden)]
    pub fn lost_parts(&self) -> Vec<String> {
        // A face that has been cut away comes back when the cut moves.
        if self.parts.is_empty() || self.model.nodes.is_empty() || self.built.is_some() {
            return Vec::new();
        }
        let primitives = self.model.primitives();
        let known: BTreeSet<&str> = primitives.map(Primitive::part_name).collect();
        let mut warnings = Vec::new();
        for name in self.parts.keys() {
            if known.contains(name.as_str()) {
                continue;
            }
            let part = if matches!(self.kind, Kind::Block(_)) {
                format!("face `{name}`")
            } else if let Some(nearest) = nearest_name(name, known.iter().copied()) {
                format!("material {name:?} (the nearest is {nearest:?})")
            } else {
                format!("material {name:?}")
            };
            let object = &self.name;
            warnings.push(format!(
                "{object:?} has no {part}, so the changes to that do nothing"
            ));
        }
        warnings
    }

    /// The changes to its nodes, in the order of their names, which a re-export doesn't change.
    pub(super) fn named_overrides(&self) -> Vec<(NodeName, NodeOverride)> {
        let mut changes = Vec::new();
        for (&node, &change) in &self.overrides {
            if change != NodeOverride::default()
                && let Some(name) = self.model.name_of(node)
            {
                changes.push((name, change));
            }
        }
        if let Kind::Import(import) = &self.kind {
            changes.extend(import.unmatched.iter().cloned());
        }
        changes.sort_by(|(a, _), (b, _)| a.cmp(b));
        changes
    }

    /// Replaces the changes to its nodes. An import keeps those that name no node, for later.
    pub(super) fn set_named_overrides(&mut self, changes: Vec<(NodeName, NodeOverride)>) {
        self.overrides.clear();
        let mut unmatched = Vec::new();
        for (name, change) in changes {
            if let Some(node) = self.model.node_named(&name) {
                self.overrides.insert(node, change);
            } else {
                unmatched.push((name, change));
            }
        }
        if let Kind::Import(import) = &mut self.kind {
            import.unmatched = unmatched;
        }
    }
}
