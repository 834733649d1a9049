//! The markers, entities and moving parts that a model's file describes, as objects.

use std::collections::{BTreeMap, HashMap};

use glam::{Affine3A, Vec3};

use super::ids::named_id;
use super::{Kind, Model, NodeOverride, Object, Placement};
use crate::file::FileError;

/// What a file says about its nodes, beyond their geometry.
#[derive(Debug, Clone, Default)]
pub(crate) struct Notes {
    pub(super) wall_run_opt_in: bool,
    /// By node, each with its id. Links and overrides go by those.
    notes: BTreeMap<usize, (u32, Note)>,
    nodes_by_id: HashMap<u32, usize>,
}

/// What it says about one node.
#[derive(Debug, Clone)]
pub(super) struct Note {
    /// A marker or an entity. Any other kind stands for the node's own geometry.
    pub described: Result<Object, String>,
    /// The origin of that geometry, in the node's space.
    pub pivot: Vec3,
    /// Whether it becomes a member wherever the file is placed. The notes of the first release's
    /// exports don't, since levels that were saved from those hold their objects already.
    pub is_brought: bool,
}

/// The object that a note describes, where an import puts it.
pub(super) struct Noted {
    pub id: u32,
    pub object: Object,
    pub is_brought: bool,
    node: usize,
}

impl Note {
    fn has_geometry(&self) -> bool {
        let kind = self.described.as_ref().map(|object| &object.kind);
        kind.is_ok_and(|kind| !matches!(kind, Kind::Marker(_) | Kind::Entity { .. }))
    }
}

impl Notes {
    /// Adds a node's note, and returns its id. If the file states none that is free, the id comes
    /// from `name`, so that it survives changes to the rest of the file.
    pub(super) fn add(&mut self, node: usize, stated: Option<u32>, name: &str, note: Note) -> u32 {
        let mut id = stated.unwrap_or_else(|| named_id(name, 0));
        // Starting at the node keeps many nodes of one name from trying the same ids in turn.
        let mut attempt = node as u32;
        while self.nodes_by_id.contains_key(&id) {
            attempt += 1;
            id = named_id(name, attempt);
        }
        self.nodes_by_id.insert(id, node);
        self.notes.insert(node, (id, note));
        id
    }

    pub(super) fn count(&self) -> usize {
        self.notes.len()
    }

    /// The object of a note, with no place.
    pub(super) fn described(&self, id: u32) -> Option<&Object> {
        let (_, note) = &self.notes[self.nodes_by_id.get(&id)?];
        note.described.as_ref().ok()
    }

    /// All of those, to change.
    pub(super) fn described_mut(&mut self) -> impl Iterator<Item = &mut Object> {
        let notes = self.notes.values_mut();
        notes.filter_map(|(_, note)| note.described.as_mut().ok())
    }

    /// Whether a node only stands for a marker or an entity.
    pub(super) fn is_marker(&self, node: usize) -> bool {
        let note = self.notes.get(&node);
        note.is_some_and(|(_, note)| note.described.is_ok() && !note.has_geometry())
    }

    /// Whether a node's geometry is that of a member, wherever the file is placed.
    pub(super) fn is_brought_geometry(&self, node: usize) -> bool {
        let note = self.notes.get(&node);
        note.is_some_and(|(_, note)| note.is_brought && note.has_geometry())
    }

    fn any_is_brought(&self) -> bool {
        self.notes.values().any(|(_, note)| note.is_brought)
    }
}

impl Model {
    /// A warning for each note that can't be read, among those that are brought or those that are
    /// not.
    pub(super) fn note_warnings(&self, file: &str, is_brought: bool) -> Vec<FileError> {
        let mut warnings = Vec::new();
        for (&node, (_, note)) in &self.notes.notes {
            if let Err(cause) = &note.described
                && note.is_brought == is_brought
            {
                let name = &self.nodes[node].name;
                warnings.push(FileError::new(file, cause).at(format_args!("node {name:?}")));
            }
        }
        warnings
    }

    /// The class of each entity that its file describes.
    #[doc(hidden)]
    pub fn noted_classes(&self) -> impl Iterator<Item = &str> {
        let notes = self.notes.notes.values();
        notes.filter_map(|(_, note)| note.described.as_ref().ok()?.class.as_deref())
    }
}

impl Object {
    /// Whether it is an import whose notes become members. One that shows only some nodes doesn't.
    #[doc(hidden)]
    pub fn brings_notes(&self) -> bool {
        self.as_import().is_some_and(|import| !import.is_unpacked)
            && !self.overrides.values().any(|change| change.only)
            && self.model.notes.any_is_brought()
    }

    /// Whether one of an import's nodes is described by a note, and so is an object of its own.
    #[doc(hidden)]
    pub fn has_object_for(&self, node: usize) -> bool {
        let note = self.model.notes.notes.get(&node);
        note.is_some_and(|(_, note)| note.is_brought && note.described.is_ok())
            && self.brings_notes()
    }

    /// The objects that the notes of an import describe. Hidden nodes give none.
    pub(super) fn noted_objects(&self) -> Vec<Noted> {
        let mut whole = self.as_unpacked();
        whole.hidden = false;
        let mut noted = Vec::new();
        for placed in whole.nodes_in_place() {
            let node = placed.id.node;
            let Some((id, note)) = self.model.notes.notes.get(&node) else {
                continue;
            };
            let Ok(described) = &note.described else {
                continue;
            };
            let mut object = if note.has_geometry() {
                whole.excerpt(node, note, described, placed.transform)
            } else {
                Object {
                    placement: Placement::from_transform(placed.transform),
                    ..described.clone()
                }
            };
            object.hidden = self.hidden;
            object.carry_target(self.placement.transform());
            if note.is_brought && (object.class.is_some() || !note.has_geometry()) {
                object.placement = object.placement.tidied();
            }
            noted.push(Noted {
                id: *id,
                object,
                is_brought: note.is_brought,
                node,
            });
        }
        noted
    }

    /// An import once its notes have become objects of their own.
    pub(super) fn without_notes(&self, noted: &[Noted]) -> Self {
        let mut rest = self.as_unpacked();
        for noted in noted.iter().filter(|it| it.object.as_import().is_some()) {
            rest.overrides.entry(noted.node).or_default().hidden = true;
        }
        rest
    }

    fn as_unpacked(&self) -> Self {
        let mut object = self.clone();
        if let Kind::Import(import) = &mut object.kind {
            import.is_unpacked |= self.model.notes.any_is_brought();
            import.overrides.clear();
        }
        object
    }

    /// Only whole objects move, or have a class. So a node that does becomes a copy of the import
    /// that shows nothing else. `transform` is from the node's space to the world.
    fn excerpt(&self, node: usize, note: &Note, described: &Object, transform: Affine3A) -> Self {
        let mut excerpt = Object {
            name: described.name.clone(),
            motion: described.motion,
            class: described.class.clone(),
            fields: described.fields.clone(),
            imported_links: described.imported_links.clone(),
            ..self.clone()
        };
        // Being limited to a node keeps it from bringing notes.
        if let Kind::Import(import) = &mut excerpt.kind {
            import.is_unpacked = false;
        }
        let below = self.model.subtree(node);
        for (&inner, (_, note)) in self.model.notes.notes.range(below).skip(1) {
            if note.has_geometry() {
                excerpt.overrides.entry(inner).or_default().hidden = true;
            }
        }
        let is_parent_at_origin = self.model.lineage(node).skip(1).all(|above| {
            self.model.nodes[above].transform == Affine3A::IDENTITY
                && !self.overrides.contains_key(&above)
        });
        let change = excerpt.overrides.entry(node).or_default();
        change.only = true;
        // A game turns a door about its entity's origin, so that must be the door's own.
        if described.class.is_some() && is_parent_at_origin {
            *change = NodeOverride {
                at: Some(-note.pivot),
                turn: Some(Vec3::ZERO),
                scale: Some(Vec3::ONE),
                ..*change
            };
            let at_pivot = transform * Affine3A::from_translation(note.pivot);
            excerpt.placement = Placement::from_transform(at_pivot);
        }
        excerpt
    }
}
