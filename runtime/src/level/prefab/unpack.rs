//! Turning a copy's members into objects of their own.

use std::collections::BTreeMap;

use crate::file::FileError;
use crate::level::{Definitions, Kind, Level, Marker, Object, ObjectId};

/// What takes the place of a copy.
#[derive(Debug)]
pub struct Unpacked {
    /// What is left of an import. Of a prefab's copy that is an entity, if it has a class.
    pub rest: Option<Object>,
    /// Each with its id in the copy's file. Their links still lead through the copy, until
    /// [`Unpacked::redirected`] has been applied to them.
    pub objects: Vec<(u32, Object)>,
}

impl Unpacked {
    /// A link, once the objects of `copy` have been given `new_ids`.
    pub fn redirected(link: &[u32], copy: u32, new_ids: &BTreeMap<u32, u32>) -> Vec<u32> {
        if let [first, inner, deeper @ ..] = link
            && *first == copy
            && let Some(new) = new_ids.get(inner)
        {
            return [&[*new], deeper].concat();
        }
        link.to_vec()
    }
}

impl Object {
    /// Takes a copy apart by one step: prefabs within it stay copies. `id` is its id in its file.
    #[doc(hidden)]
    pub fn unpacked(&self, id: u32, definitions: &Definitions) -> Unpacked {
        let mut unpacked = self.contents();
        for (inner_id, object) in &mut unpacked.objects {
            object.change_links(definitions, &|link| Some([&[id], link].concat()));
            self.hand_overrides_to(*inner_id, object);
        }
        unpacked
    }

    fn contents(&self) -> Unpacked {
        let Some(prefab) = self.prefab() else {
            let noted = self.noted_objects();
            return Unpacked {
                rest: Some(self.without_notes(&noted)),
                objects: noted.into_iter().map(|it| (it.id, it.object)).collect(),
            };
        };
        let mut objects = Vec::new();
        for (id, inner) in prefab.level().own_objects() {
            if inner.kind != Kind::Marker(Marker::Start) {
                let mut object = inner.clone();
                self.bring_out(&mut object);
                objects.push((id.0, object));
            }
        }
        let rest = self.class.as_ref().map(|class| Object {
            placement: self.placement,
            fields: self.fields.clone(),
            team: self.team.clone(),
            member: self.member.clone(),
            ..Object::entity(&self.name, class)
        });
        Unpacked { rest, objects }
    }

    fn hand_overrides_to(&self, inner_id: u32, object: &mut Object) {
        let later = self.member_overrides().range(vec![inner_id]..);
        for (path, change) in later.take_while(|(path, _)| path[0] == inner_id) {
            let deeper = &path[1..];
            if deeper.is_empty() {
                change.apply_to(object);
            } else {
                let mut merged = object.member_override(deeper);
                change.apply(&mut merged.fields, &mut merged.surface);
                object.set_member_override(deeper.to_vec(), merged);
            }
        }
    }
}

impl Level {
    /// Makes what the notes of its only import describe into objects of the level. Returns a
    /// warning for each note that can't be read, unless importing has given one.
    pub(in crate::level) fn unpack_notes(&mut self, id: ObjectId, file: &str) -> Vec<FileError> {
        let import = self.objects[&id].clone();
        self.wall_run_opt_in = import.model.notes.wall_run_opt_in;
        let definitions = Definitions::default();
        let unpacked = import.unpacked(id.0, &definitions);
        self.objects.extend(unpacked.rest.map(|rest| (id, rest)));
        let mut new_ids = BTreeMap::new();
        for (inner_id, object) in unpacked.objects {
            new_ids.insert(inner_id, self.add(object).0);
        }
        let redirect = |link: &[u32]| Some(Unpacked::redirected(link, id.0, &new_ids));
        for object in self.objects.values_mut() {
            object.change_links(&definitions, &redirect);
        }
        import.model.note_warnings(file, false)
    }
}
