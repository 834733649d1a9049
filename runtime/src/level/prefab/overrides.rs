//! What one copy changes of the objects in its prefab.

use std::collections::BTreeMap;

use crate::file::FileError;
use crate::file::table::Entry;
use crate::level::{FieldValue, Kind, Object, Surface, game};

/// By the ids that lead to the object, from the copy's prefab inward.
pub(in crate::level) type MemberOverrides = BTreeMap<Vec<u32>, MemberOverride>;

/// Stands between the ids of a path in a level file.
const SEPARATOR: &str = "/";

static NO_OVERRIDES: MemberOverrides = MemberOverrides::new();

/// What a copy changes of one object.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct MemberOverride {
    /// A link among these is an id in the file that the copy is in.
    pub fields: BTreeMap<String, FieldValue>,
    /// The preset and tags, which overrule the object's own.
    pub surface: Surface,
}

impl MemberOverride {
    /// Overrides a field or, given `None`, reverts it.
    pub fn set_field(&mut self, name: &str, value: Option<FieldValue>) {
        game::set_in(&mut self.fields, name, value);
    }

    /// Whether it overrides a field.
    pub fn has_field(&self, name: &str) -> bool {
        let mut names = self.fields.keys();
        names.any(|known| crate::file::same_name(known, name))
    }

    pub(super) fn apply_to(&self, object: &mut Object) {
        self.apply(&mut object.fields, &mut object.surface);
    }

    pub(super) fn apply(&self, fields: &mut game::Fields, surface: &mut Surface) {
        for (name, value) in &self.fields {
            game::set_in(fields, name, Some(value.clone()));
        }
        if self.surface != Surface::default() {
            *surface = surface.then(self.surface);
        }
    }
}

impl Object {
    /// What it changes of its members, if it is a copy.
    #[doc(hidden)]
    pub fn member_overrides(&self) -> &BTreeMap<Vec<u32>, MemberOverride> {
        self.as_import().map_or(&NO_OVERRIDES, |it| &it.overrides)
    }

    /// What it changes of one member.
    #[doc(hidden)]
    pub fn member_override(&self, path: &[u32]) -> MemberOverride {
        let change = self.member_overrides().get(path);
        change.cloned().unwrap_or_default()
    }

    /// Replaces that.
    #[doc(hidden)]
    pub fn set_member_override(&mut self, path: Vec<u32>, change: MemberOverride) {
        let Kind::Import(import) = &mut self.kind else {
            return;
        };
        if change == MemberOverride::default() {
            import.overrides.remove(&path);
        } else {
            import.overrides.insert(path, change);
        }
    }

    /// An object of a copy's file, without the copy's overrides.
    #[doc(hidden)]
    pub fn original_at(&self, path: &[u32]) -> Option<&Object> {
        let Some(prefab) = self.prefab() else {
            return self.model.notes.described(*path.first()?);
        };
        let level = prefab.level();
        level.objects.get(&level.object_at(path)?)
    }
}

/// The key of an override in a level file.
pub(in crate::level) fn path_key(path: &[u32]) -> String {
    Vec::from_iter(path.iter().map(u32::to_string)).join(SEPARATOR)
}

pub(in crate::level) fn read_path_key(entry: Entry) -> Result<Vec<u32>, FileError> {
    let ids = entry.key.split(SEPARATOR).map(|id| id.trim().parse());
    ids.collect::<Result<_, _>>().map_err(|_| {
        entry.error(format_args!(
            "an override goes by an id, as in `override.3`, or by ids that lead into a nested \
             prefab, as in `override.\"3{SEPARATOR}1\"`, and not by `{}`",
            entry.key
        ))
    })
}
