//! Which file edits go to: the level's own, or that of the prefab which is being edited in place.

use parapet_runtime::level::{Level, Link, Object, ObjectId};

/// The ids that lead to the copy whose prefab is being edited. With none, it is the level.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Scope(Vec<u32>);

impl Scope {
    /// That of the prefab of a copy.
    pub fn inside(level: &Level, copy: ObjectId) -> Self {
        Self(level.path_to(copy))
    }

    pub fn is_level(&self) -> bool {
        self.0.is_empty()
    }

    /// The copy whose prefab is being edited.
    pub fn copy(&self, level: &Level) -> Option<ObjectId> {
        level.object_at(&self.0)
    }

    /// The scope that this one's copy is in.
    pub(super) fn outer(&self) -> Self {
        Self(self.0[..self.0.len().saturating_sub(1)].to_vec())
    }

    /// The ids that lead from here to an object, if it is inside.
    pub fn link_to(&self, level: &Level, id: ObjectId) -> Option<Link> {
        self.link_along(&level.path_to(id))
    }

    pub(super) fn link_along(&self, path: &[u32]) -> Option<Link> {
        let rest = path.strip_prefix(self.0.as_slice())?;
        (!rest.is_empty()).then(|| Link(rest.to_vec()))
    }

    /// Whether an object is in this file, or in a prefab within it.
    pub fn contains(&self, level: &Level, id: ObjectId) -> bool {
        self.is_level() || self.link_to(level, id).is_some()
    }

    /// Whether an object is in this file itself, so that all of it can be changed.
    pub fn owns(&self, object: &Object) -> bool {
        match object.member() {
            None => self.is_level(),
            Some(member) => member.path().split_last().map(|(_, copy)| copy) == Some(&self.0),
        }
    }

    /// All such objects.
    pub fn objects<'a>(&self, level: &'a Level) -> impl Iterator<Item = (ObjectId, &'a Object)> {
        let objects = level.objects.iter().map(|(id, object)| (*id, object));
        objects.filter(|(_, object)| self.owns(object))
    }

    /// The object of this file that another is, or is a member of.
    pub fn holder(&self, level: &Level, id: ObjectId) -> Option<ObjectId> {
        let (holder, _) = self.split(level, &level.path_to(id))?;
        Some(holder)
    }

    /// That object for a path, with the ids that lead on from it. If it is the object itself, there
    /// are none.
    pub(super) fn split(&self, level: &Level, path: &[u32]) -> Option<(ObjectId, Vec<u32>)> {
        let (number, inner) = path.strip_prefix(self.0.as_slice())?.split_first()?;
        Some((level.object_at(&self.path_of(*number))?, inner.to_vec()))
    }

    /// The id that one of its own objects has in this file.
    pub(super) fn number_of(&self, level: &Level, id: ObjectId) -> u32 {
        level.path_to(id).pop().unwrap_or_default()
    }

    /// The path of the object with an id in this file.
    pub(super) fn path_of(&self, number: u32) -> Vec<u32> {
        [self.0.as_slice(), &[number]].concat()
    }
}
