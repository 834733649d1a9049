//! Where a level and its game's definitions disagree.

use super::{Class, Field, FieldType, FieldValue, Link};
use crate::file::{same_name, unknown_name};
use crate::level::{Level, Object, ObjectId};

/// One thing that is wrong with an object's class or fields.
#[derive(Debug, Clone, PartialEq)]
pub struct EntityFault {
    /// What is wrong.
    pub kind: FaultKind,
    /// The field that it is about, if any.
    pub field: Option<String>,
    /// The rest of a sentence that begins with the object's name.
    pub reason: String,
}

/// The kinds of [`EntityFault`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FaultKind {
    /// Its class is not defined.
    UnknownClass,
    /// A field is not defined, or its value won't do.
    BadField,
    /// A link leads to nothing, or to the wrong class.
    BrokenLink,
}

impl Level {
    /// What is wrong with an object's class and fields.
    #[doc(hidden)]
    pub fn entity_faults(&self, id: ObjectId) -> Vec<EntityFault> {
        let Some(object) = self.objects.get(&id) else {
            return Vec::new();
        };
        let mut faults = self.lost_overrides(id, object);
        match (&object.class, self.definitions().class_of(object)) {
            (_, Some(class)) => {
                let fields = object.fields.iter();
                faults.extend(fields.filter_map(|(name, it)| self.fault_in(id, class, name, it)));
            }
            (Some(name), None) => faults.push(EntityFault {
                kind: FaultKind::UnknownClass,
                field: None,
                reason: format!("has the class {name:?}, but {}.", self.why_unknown(name)),
            }),
            (None, None) if !object.fields.is_empty() => faults.push(EntityFault {
                kind: FaultKind::BadField,
                field: None,
                reason: "has fields but no class.".into(),
            }),
            (None, None) => {}
        }
        faults
    }

    fn why_unknown(&self, class: &str) -> String {
        let Some(game) = self.game() else {
            return "the level names no `game` file to define it".into();
        };
        if let Some(error) = game.error() {
            return format!("the definitions can't be read: {error}");
        }
        let known = game.definitions().classes.iter().map(|it| it.name.as_str());
        unknown_name("class", class, known)
    }

    fn fault_in(
        &self,
        id: ObjectId,
        class: &Class,
        name: &str,
        value: &FieldValue,
    ) -> Option<EntityFault> {
        let (kind, reason) = match class.field(name) {
            None => {
                let known = class.fields.iter().map(|field| field.name.as_str());
                let cause = unknown_name("field", name, known);
                (FaultKind::BadField, format!("has a stray field: {cause}."))
            }
            Some(field) => match field.field_type.accept(value) {
                Err(cause) => (FaultKind::BadField, format!("has a bad `{name}`: {cause}.")),
                Ok(_) => (FaultKind::BrokenLink, self.break_in(id, field, value)?),
            },
        };
        Some(EntityFault {
            kind,
            field: Some(name.into()),
            reason,
        })
    }

    /// Why a field is a broken link, if it is one.
    fn break_in(&self, id: ObjectId, field: &Field, value: &FieldValue) -> Option<String> {
        let FieldType::Link(wanted) = &field.field_type else {
            return None;
        };
        if Link::of(value)?.0.is_empty() {
            return None;
        }
        let name = &field.name;
        let Some(target) = self.linked(id, name) else {
            return Some(format!(
                "links its `{name}` to {value}, but no object has that id."
            ));
        };
        let target = &self.objects[&target];
        let cause = if !target.is_in_play() {
            "is not in play".into()
        } else if field.can_link_to(target) {
            return None;
        } else {
            format!("is not of the class {:?}", wanted.as_deref()?)
        };
        Some(format!(
            "links its `{name}` to {:?}, which {cause}.",
            target.name
        ))
    }

    /// A copy's overrides for objects that its prefab no longer has.
    fn lost_overrides(&self, id: ObjectId, copy: &Object) -> Vec<EntityFault> {
        let mut faults = Vec::new();
        // A file that can't be read has a problem of its own.
        if copy.unread_import().is_some() {
            return faults;
        }
        for inner in copy.member_overrides().keys() {
            let path = [self.path_to(id), inner.clone()].concat();
            if self.object_at(&path).is_none() {
                let inner = FieldValue::from(Link(inner.clone()));
                faults.push(EntityFault {
                    kind: FaultKind::BrokenLink,
                    field: Some(format!("override {inner}")),
                    reason: format!("overrides {inner}, but its file has no object with that id."),
                });
            }
        }
        faults
    }
}

impl Field {
    /// Whether it is a link that an object will do for.
    pub fn can_link_to(&self, target: &Object) -> bool {
        match (&self.field_type, &target.class) {
            (FieldType::Link(None), _) => true,
            (FieldType::Link(Some(wanted)), Some(class)) => same_name(wanted, class),
            _ => false,
        }
    }
}
