//! Links between objects.
//!
//! A link is an id in the file that states it, or a list of ids that leads into prefabs. It is
//! looked up from the copy that came from that file, so links within a prefab stay within each copy
//! though nothing is renumbered.

use super::{Definitions, FieldType, FieldValue, Fields};
use crate::level::{Level, Object, ObjectId};

/// The ids that lead to an object: one, or that of a copy and then those within its prefab. With
/// none, it links to nothing.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Link(pub Vec<u32>);

impl Link {
    /// The link that a value stands for, if it can stand for one.
    pub fn of(value: &FieldValue) -> Option<Self> {
        let items = match value {
            FieldValue::List(items) => items.as_slice(),
            single => std::slice::from_ref(single),
        };
        let ids = items.iter().map(|item| match item {
            FieldValue::Int(id) => u32::try_from(*id).ok(),
            _ => None,
        });
        ids.collect::<Option<_>>().map(Self)
    }
}

impl From<Link> for FieldValue {
    fn from(link: Link) -> Self {
        if let [id] = *link.0 {
            return Self::Int(id.into());
        }
        Self::List(link.0.into_iter().map(|id| Self::Int(id.into())).collect())
    }
}

impl Level {
    /// The object that a link field of another leads to, unless it is empty or broken.
    pub fn linked(&self, from: ObjectId, field: &str) -> Option<ObjectId> {
        let object = self.objects.get(&from)?;
        let Link(link) = Link::of(object.field(field)?)?;
        if link.is_empty() {
            return None;
        }
        self.object_at(&[object.scope_of(field), &link].concat())
    }

    /// The fields of an object that are links and lead somewhere, each with its target.
    #[doc(hidden)]
    pub fn links(&self, from: ObjectId) -> impl Iterator<Item = (&str, ObjectId)> {
        let object = self.objects.get(&from);
        let names = object.into_iter().flat_map(|object| {
            let names = object.fields.keys();
            names.filter(|name| object.is_link(name, self.definitions()))
        });
        names.filter_map(move |name| Some((name.as_str(), self.linked(from, name)?)))
    }
}

impl Object {
    /// Whether its class, or the file that it was imported from, says that a field is a link.
    #[doc(hidden)]
    pub fn is_link(&self, name: &str, definitions: &Definitions) -> bool {
        match definitions.class_of(self).and_then(|it| it.field(name)) {
            Some(field) => matches!(field.field_type, FieldType::Link(_)),
            None => self.imported_links.iter().any(|link| link == name),
        }
    }

    /// Whether it has a field that may be a link, though nothing says whether it is.
    #[doc(hidden)]
    pub fn has_doubtful_link(&self, definitions: &Definitions) -> bool {
        let mut values = self.fields.values();
        definitions.class_of(self).is_none() && values.any(|value| Link::of(value).is_some())
    }

    /// Replaces each link that its own table states, those among a copy's overrides too. One for
    /// which `change` gives nothing is removed. Returns whether any changed.
    #[doc(hidden)]
    pub fn change_links(
        &mut self,
        definitions: &Definitions,
        change: &impl Fn(&[u32]) -> Option<Vec<u32>>,
    ) -> bool {
        let mut has_changed = false;
        let is_own_link = |name: &str| self.is_link(name, definitions) && !self.is_overridden(name);
        if let Some(fields) = changed_links(&self.fields, is_own_link, change) {
            self.fields = fields;
            has_changed = true;
        }
        for (path, mut overridden) in self.member_overrides().clone() {
            if let Some(original) = self.original_at(&path)
                && let Some(fields) = changed_links(
                    &overridden.fields,
                    |it| original.is_link(it, definitions),
                    change,
                )
            {
                overridden.fields = fields;
                self.set_member_override(path, overridden);
                has_changed = true;
            }
        }
        has_changed
    }
}

/// Some fields with their links changed, if any would be.
fn changed_links(
    fields: &Fields,
    is_link: impl Fn(&str) -> bool,
    change: &impl Fn(&[u32]) -> Option<Vec<u32>>,
) -> Option<Fields> {
    let mut changed: Option<Fields> = None;
    for (name, value) in fields {
        let Some(Link(old)) = Link::of(value) else {
            continue;
        };
        if old.is_empty() || !is_link(name) {
            continue;
        }
        let new = change(&old);
        if new.as_ref() != Some(&old) {
            let changed = changed.get_or_insert_with(|| fields.clone());
            super::set_in(changed, name, new.map(|new| Link(new).into()));
        }
    }
    changed
}
