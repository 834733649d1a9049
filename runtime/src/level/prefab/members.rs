//! Making a level's members from its copies.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::file::same_name;
use crate::level::ids::member_id;
use crate::level::{Kind, Level, Marker, Motion, Object, ObjectId, Placement, Surface};

/// Where an object comes from, if that is a prefab or an import.
#[derive(Debug, Clone, PartialEq)]
pub struct Member {
    /// The id of the level's copy, then of any copies within that, and last its own in its file.
    path: Vec<u32>,
    /// Its place in that file.
    pub(in crate::level) original: Placement,
    /// Its overridden fields, each with the index in `path` of the copy that overrides it.
    pub(super) overridden: Vec<(String, usize)>,
}

/// The ids of a level's members, by their paths. It is only an index, so all are equal.
#[derive(Debug, Clone, Default)]
pub(in crate::level) struct MemberIds(BTreeMap<Vec<u32>, ObjectId>);

impl PartialEq for MemberIds {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Member {
    fn new(path: Vec<u32>, original: Placement) -> Self {
        Self {
            path,
            original,
            overridden: Vec::new(),
        }
    }

    /// The id of the level's copy, then of any copies within that, and last its own in its file.
    pub fn path(&self) -> &[u32] {
        &self.path
    }
}

impl Object {
    /// The level's own object that it follows from, if it is part of a prefab or of an import.
    /// Such an object is not saved, and changes to it last only until its copy is expanded again.
    pub fn copy(&self) -> Option<ObjectId> {
        Some(ObjectId(*self.member.as_ref()?.path.first()?))
    }

    /// Where it comes from, if it is part of a prefab or of an import.
    #[doc(hidden)]
    pub fn member(&self) -> Option<&Member> {
        self.member.as_deref()
    }

    /// Makes it an object of its own.
    #[doc(hidden)]
    pub fn leave_copy(&mut self) {
        self.member = None;
    }

    /// The path of the copy whose file states one of its fields. It is empty for the level's file.
    pub(in crate::level) fn scope_of(&self, field: &str) -> &[u32] {
        let Some(member) = &self.member else {
            return &[];
        };
        let mut overridden = member.overridden.iter().rev();
        let latest = overridden.find(|(name, _)| same_name(name, field));
        &member.path[..latest.map_or(member.path.len() - 1, |(_, depth)| *depth)]
    }

    /// Whether a copy that it is in overrides one of its fields.
    #[doc(hidden)]
    pub fn is_overridden(&self, field: &str) -> bool {
        let depth = self.member().map_or(0, |member| member.path.len() - 1);
        self.scope_of(field).len() < depth
    }

    /// Takes an object of this copy's prefab into the space that the copy is in.
    pub(super) fn bring_out(&self, inner: &mut Object) {
        inner.placement = self.placement.then(inner.placement);
        inner.carry_target(self.placement.transform());
        if let Motion::Shuttle(shuttle) = &mut inner.motion {
            shuttle.by = self.placement.transform().transform_vector3(shuttle.by);
        }
        inner.hidden |= self.hidden;
        if self.surface != Surface::default() {
            inner.surface = inner.surface.then(self.surface);
        }
    }

    /// Its members, if it has this id.
    fn members(&self, id: ObjectId) -> Vec<Object> {
        let mut members = Vec::new();
        if let Some(prefab) = self.prefab() {
            for (inner_id, inner) in &prefab.level().objects {
                let mut member = inner.clone();
                self.bring_out(&mut member);
                members.push(self.adopt(id, inner_id.0, inner.placement, member));
            }
        } else if self.brings_notes() {
            for noted in self.noted_objects().into_iter().filter(|it| it.is_brought) {
                members.push(self.adopt(id, noted.id, noted.object.placement, noted.object));
            }
        }
        members.retain(|member| member.kind != Kind::Marker(Marker::Start));
        members
    }

    /// Makes an object of this copy's file a member of the copy, with the copy's overrides.
    fn adopt(&self, id: ObjectId, inner_id: u32, original: Placement, mut object: Object) -> Self {
        let mut member = match object.member.take() {
            Some(nested) => Arc::unwrap_or_clone(nested),
            None => Member::new(vec![inner_id], original),
        };
        for (_, depth) in &mut member.overridden {
            *depth += 1;
        }
        if let Some(change) = self.member_overrides().get(&member.path) {
            change.apply_to(&mut object);
            let names = change.fields.keys();
            member.overridden.extend(names.map(|it| (it.clone(), 0)));
        }
        member.path.insert(0, id.0);
        object.member = Some(Arc::new(member));
        // The names of a prefab's groups would clash with the level's.
        object.set_group_path([""; 0]);
        object.locked = self.locked;
        object.dismissed.extend(self.dismissed.iter().cloned());
        object
    }
}

impl Level {
    /// The objects that its file holds, without those that follow from prefabs and imports.
    pub fn own_objects(&self) -> impl Iterator<Item = (ObjectId, &Object)> {
        let objects = self.objects.iter().map(|(id, object)| (*id, object));
        objects.filter(|(_, object)| object.member.is_none())
    }

    /// Brings the objects that follow from prefabs and imports up to date with their copies.
    ///
    /// Opening a level does this. After adding, changing or removing a copy, call it before
    /// [`Level::rebuild_blocks`]. It returns the objects that have come, gone or changed.
    pub fn expand_prefabs(&mut self) -> Vec<ObjectId> {
        let mut copies: Vec<ObjectId> = self.own_objects().map(|(id, _)| id).collect();
        copies.extend(self.objects.values().filter_map(Object::copy));
        copies.sort_unstable();
        copies.dedup();
        self.expand_copies(&copies)
    }

    /// Makes only the members of copies that have been added. Changes to other members stay.
    #[cfg(feature = "plugin")]
    pub(crate) fn expand_new_copies(&mut self) {
        let new = self.own_objects().filter(|(_, object)| !object.is_expanded);
        self.expand_copies(&Vec::from_iter(new.map(|(id, _)| id)));
    }

    /// Like [`Level::expand_prefabs`], if only some objects have come, gone or changed.
    #[doc(hidden)]
    pub fn expand_copies(&mut self, ids: &[ObjectId]) -> Vec<ObjectId> {
        let mut changed = Vec::new();
        for &id in ids.iter().filter(|id| id.is_own()) {
            self.expand(id, &mut changed);
        }
        changed
    }

    fn expand(&mut self, copy: ObjectId, changed: &mut Vec<ObjectId>) {
        let members = self.objects.get_mut(&copy).map(|object| {
            object.is_expanded = true;
            object.members(copy)
        });
        let path = [copy.0];
        let old = self.indexed_below(&path);
        let mut gone: BTreeMap<ObjectId, Vec<u32>> =
            old.map(|(path, id)| (id, path.to_vec())).collect();
        for member in members.unwrap_or_default() {
            let id = self.id_for(member.member().map_or(&[], Member::path));
            gone.remove(&id);
            // One that is as it was keeps the model that the level's own cuts have given it.
            if self.objects.get(&id) != Some(&member) {
                self.objects.insert(id, member);
                changed.push(id);
            }
        }
        for (id, path) in gone {
            self.member_ids.0.remove(&path);
            self.objects.remove(&id);
            changed.push(id);
        }
    }

    /// The id of a member. It depends only on the path, but for the rare one that is taken.
    fn id_for(&mut self, path: &[u32]) -> ObjectId {
        if let Some(known) = self.member_ids.0.get(path) {
            return *known;
        }
        let mut attempt = 0;
        while self.objects.contains_key(&member_id(path, attempt)) {
            attempt += 1;
        }
        let id = member_id(path, attempt);
        self.member_ids.0.insert(path.to_vec(), id);
        id
    }

    fn indexed_below(&self, path: &[u32]) -> impl Iterator<Item = (&[u32], ObjectId)> {
        let later = self.member_ids.0.range([path, &[0]].concat()..);
        let below = later.take_while(move |(other, _)| other.starts_with(path));
        below.map(|(path, id)| (path.as_slice(), *id))
    }

    /// The members of a copy, with theirs, each after the copy that it is in.
    #[doc(hidden)]
    pub fn members_of(&self, copy: ObjectId) -> Vec<ObjectId> {
        let path = self.path_to(copy);
        let ids = self.indexed_below(&path).map(|(_, id)| id);
        ids.filter(|id| self.objects.contains_key(id)).collect()
    }

    /// The ids that lead to an object: only its own, unless it is a member.
    #[doc(hidden)]
    pub fn path_to(&self, id: ObjectId) -> Vec<u32> {
        let member = self.objects.get(&id).and_then(Object::member);
        member.map_or_else(|| vec![id.0], |member| member.path.clone())
    }

    /// The object that those lead to.
    #[doc(hidden)]
    pub fn object_at(&self, path: &[u32]) -> Option<ObjectId> {
        let id = match *path {
            [own] => Some(ObjectId(own)).filter(|id| id.is_own())?,
            _ => *self.member_ids.0.get(path)?,
        };
        self.objects.contains_key(&id).then_some(id)
    }

    /// Adds a member that its prefab doesn't have yet. It lasts until its copy is expanded again.
    #[doc(hidden)]
    pub fn add_member(&mut self, path: Vec<u32>, mut object: Object) -> ObjectId {
        let id = self.id_for(&path);
        object.member = Some(Arc::new(Member::new(path, object.placement)));
        self.objects.insert(id, object);
        id
    }
}
