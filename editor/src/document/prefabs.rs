//! Making prefabs, editing them in place, and reverting and unpacking their copies.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use bevy::math::{Affine3A, Vec3};
use parapet_runtime::FileError;
use parapet_runtime::level::{
    Class, Kind, Level, Marker, MemberOverride, Object, ObjectId, Prefab, Unpacked,
};

use super::groups::path_of;
use super::names::Namer;
use super::rounding::round_off;
use super::scope::Scope;
use super::transform::transform_object;
use super::{Document, Edit, Selection, as_imported};
use crate::disk::{check_not_a_source, write_atomically};

/// A new prefab's origin is on a grid of this many metres, so that its copies snap as its parts did.
const ORIGIN_GRID: f32 = 0.5;

const DOUBTFUL_LINKS: &str = "Without the definitions of its classes there is no telling which \
                              fields are links, and this would break those.";

impl Document {
    /// Which file edits go to.
    pub fn scope(&self) -> &Scope {
        &self.scope
    }

    /// The copy of a prefab that the selection is, or is the nearest member of.
    pub fn selected_copy(&self) -> Option<ObjectId> {
        let mut path = self.level.path_to(self.selected()?.object);
        while self.scope.link_along(&path).is_some() {
            let id = self.level.object_at(&path)?;
            if self.level.objects[&id].prefab().is_some() {
                return Some(id);
            }
            path.pop();
        }
        None
    }

    /// Edits the prefab of the selected copy in place.
    pub fn enter_prefab(&mut self) {
        let Some(copy) = self.selected_copy() else {
            return;
        };
        if self.selected() == Some(copy.into()) {
            self.select([]);
        }
        self.commit();
        self.scope = Scope::inside(&self.level, copy);
    }

    /// Goes back to what the open prefab is in, and selects its copy.
    pub fn leave_prefab(&mut self) {
        self.commit();
        let copy = self.scope.copy(&self.level);
        self.scope = self.scope.outer();
        self.select(copy.map(Into::into));
    }

    /// Leaves prefabs whose copies an undo or a reload has taken away.
    pub(super) fn leave_lost_prefabs(&mut self) {
        while !self.scope.is_level() {
            let copy = self.scope.copy(&self.level);
            if copy.is_some_and(|id| self.level.objects[&id].prefab().is_some()) {
                return;
            }
            self.scope = self.scope.outer();
        }
    }

    /// Saves the selection as a prefab, and puts a copy of that in its place. Links into and out of
    /// the selection are kept.
    pub fn make_prefab(&mut self, path: &Path) -> Result<(), FileError> {
        check_not_a_source(path, &self.level, self.path())?;
        let Some(frame) = self.frame else {
            return Ok(());
        };
        if self.may_break_links() {
            return Err(FileError::new(path.display(), DOUBTFUL_LINKS));
        }
        // A prefab's starts are ignored, so they stay in the level.
        let mut taken = self.objects_to_copy();
        taken.retain(|id| !is_start(&self.level.objects[id]));
        if taken.is_empty() {
            return Ok(());
        }
        if self.selection.iter().any(|target| target.node.is_some()) {
            let cause = "select whole objects: a prefab can't take nodes out of an import";
            return Err(FileError::new(path.display(), cause));
        }
        let bounds = frame.aabb();
        let middle = (bounds.center() / ORIGIN_GRID).round() * ORIGIN_GRID;
        let origin = round_off(middle.with_y(bounds.min.y));

        let mut level = self.copied();
        level.objects.retain(|_, object| !is_start(object));
        let inside: BTreeSet<u32> = level.own_objects().map(|(id, _)| id.number()).collect();
        let outward = move_to_origin_and_cut_links(&mut level, origin, &inside);
        let text = level.to_toml(path)?;
        if let Some(folder) = path.parent() {
            // If this fails, so does the write, which says why.
            let _ = std::fs::create_dir_all(folder);
        }
        write_atomically(path, &text)?;
        self.prefab_texts.remove(&as_imported(path));

        let mut copy = Object::import(path, Prefab::new(level, text.into()).into_model());
        copy.name = Class::label_for(&copy.name);
        copy.placement.at = origin;
        copy.set_group_path(self.group_round_selection());
        for (path, overridden) in outward {
            copy.set_member_override(path, overridden);
        }
        self.apply("making a prefab", |edit| {
            let id = edit.add(copy);
            for id in taken {
                edit.put(id, None);
            }
            let number = edit.scope().number_of(edit.level(), id);
            edit.change_links(|link| {
                let through_copy = inside.contains(&link[0]).then_some(number);
                Some(through_copy.into_iter().chain(link.to_vec()).collect())
            });
            *edit.selection = Selection::from([id.into()]);
        });
        Ok(())
    }

    /// The selected copies and imports that have members, and can be changed.
    pub fn unpackable(&self) -> Vec<ObjectId> {
        let mut ids = self.selected_whole();
        ids.retain(|id| {
            let object = &self.level.objects[id];
            self.scope.owns(object) && (object.prefab().is_some() || object.brings_notes())
        });
        ids
    }

    /// Replaces those with their members, as objects of their own.
    pub fn unpack(&mut self) {
        let copies = self.unpackable();
        let definitions = self.level.definitions();
        let mut prefabs = copies
            .iter()
            .filter_map(|id| self.level.objects[id].prefab());
        if self.may_break_links()
            || prefabs.any(|prefab| {
                let mut objects = prefab.level().objects.values();
                objects.any(|object| object.has_doubtful_link(definitions))
            })
        {
            self.refusal = Some(DOUBTFUL_LINKS.into());
            return;
        }
        self.apply("unpacking", |edit| {
            edit.selection.clear();
            let mut namer = Namer::of_groups(edit.level());
            let mut new_numbers = BTreeMap::new();
            for id in copies {
                let number = edit.scope().number_of(edit.level(), id);
                new_numbers.insert(number, edit.unpack(id, &mut namer));
            }
            edit.change_links(|link| match new_numbers.get(&link[0]) {
                Some(numbers) => Some(Unpacked::redirected(link, link[0], numbers)),
                None => Some(link.to_vec()),
            });
        });
    }

    /// Whether the game's definitions are lacking, and with them what says which fields are links.
    fn may_break_links(&self) -> bool {
        let definitions = self.level.definitions();
        let mut objects = self.scope.objects(&self.level);
        self.level.game().is_some_and(|game| game.error().is_some())
            && objects.any(|(_, object)| object.has_doubtful_link(definitions))
    }

    /// What its copy overrides of a member, in the file that is being edited.
    pub fn override_of(&self, id: ObjectId) -> Option<MemberOverride> {
        let (holder, inner) = self.scope.split(&self.level, &self.level.path_to(id))?;
        (holder != id).then(|| self.level.objects[&holder].member_override(&inner))
    }

    /// Whether the selection is, or has members that are, overridden.
    pub fn can_revert(&self) -> bool {
        self.selected_whole().into_iter().any(|id| {
            let of_member = self.override_of(id);
            let has_any = !self.level.objects[&id].member_overrides().is_empty();
            of_member.map_or(has_any, |it| it != MemberOverride::default())
        })
    }

    /// Drops the overrides of the selected members, and all those of the selected copies.
    pub fn revert(&mut self) {
        let selected = self.selected_whole();
        self.apply("reverting", |edit| {
            for id in selected {
                edit.revert(id);
            }
        });
    }
}

impl Edit<'_> {
    /// Drops the overrides of an object, and of all within it.
    fn revert(&mut self, id: ObjectId) {
        let Some((copy, inner)) = self.holder_along(&self.level().path_to(id)) else {
            return;
        };
        let mut paths = Vec::from_iter(copy.member_overrides().keys().cloned());
        paths.retain(|path| path.starts_with(&inner));
        for path in paths {
            copy.set_member_override(path, MemberOverride::default());
        }
    }

    /// Returns the new id of each member, by its id in the copy's file. Links are left as they were.
    fn unpack(&mut self, id: ObjectId, namer: &mut Namer) -> BTreeMap<u32, u32> {
        let copy = self.level().objects[&id].clone();
        let number = self.scope().number_of(self.level(), id);
        let Unpacked { rest, objects } = copy.unpacked(number, self.level().definitions());
        let mut group = path_of(&copy);
        group.push(namer.unused_like(&copy.name));
        let mut new_numbers = BTreeMap::new();
        for (inner, mut object) in objects {
            let own_groups = path_of(&object);
            if copy.prefab().is_some() {
                object.set_group_path(group.iter().cloned().chain(own_groups));
            }
            let added = self.add(object);
            new_numbers.insert(inner, self.scope().number_of(self.level(), added));
            self.selection.insert(added.into());
        }
        self.put(id, rest);
        new_numbers
    }
}

fn is_start(object: &Object) -> bool {
    *object.kind() == Kind::Marker(Marker::Start)
}

/// Readies the objects of a new prefab. Returns overrides that give its first copy the links which
/// led to objects that are not `inside`.
fn move_to_origin_and_cut_links(
    level: &mut Level,
    origin: Vec3,
    inside: &BTreeSet<u32>,
) -> BTreeMap<Vec<u32>, MemberOverride> {
    let definitions = level.definitions().clone();
    let mut outward: BTreeMap<Vec<u32>, MemberOverride> = BTreeMap::new();
    for (id, object) in &mut level.objects {
        transform_object(object, Affine3A::from_translation(-origin));
        let before = object.clone();
        object.change_links(&definitions, &|link| {
            inside.contains(&link[0]).then(|| link.to_vec())
        });
        let mut tables = vec![(Vec::new(), before.fields.clone(), object.fields.clone())];
        for (inner, overridden) in before.member_overrides() {
            let kept = object.member_override(inner).fields;
            tables.push((inner.clone(), overridden.fields.clone(), kept));
        }
        for (inner, mut cut, kept) in tables {
            cut.retain(|name, _| !kept.contains_key(name));
            let path = [vec![id.number()], inner].concat();
            outward.entry(path).or_default().fields = cut;
        }
    }
    outward
}
