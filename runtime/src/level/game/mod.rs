//! A game's own entities: the classes that it defines, and the fields that a level gives them.
//!
//! A level keeps fields just as its file has them, so it loses nothing if the definitions are
//! missing or change. The definitions only say how to show, check and export them.

mod definitions;
mod faults;
mod json;
mod links;
mod named;
mod read;
#[cfg(test)]
pub(super) mod tests;
mod value;
mod write;

pub use definitions::{Class, Definitions, Field, FieldType};
pub use faults::{EntityFault, FaultKind};
pub use links::Link;
pub use named::NamedGame;
pub use value::FieldValue;
pub(super) use value::{Fields, fields_from_json, fields_text, read_fields, set_in};

use super::{Kind, Object};
use crate::file::same_name;

impl Object {
    /// Places an entity of one of the game's classes at the origin.
    pub fn entity(name: impl Into<String>, class: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            class: Some(class.into()),
            kind: Kind::Entity { size: None },
            ..Self::default()
        }
    }

    /// The size of its box in metres, if it is an entity that is a volume. The origin is the middle
    /// of the box's base.
    pub fn volume(&self) -> Option<glam::Vec3> {
        match self.kind {
            Kind::Entity { size } => size,
            _ => None,
        }
    }

    /// Makes it a volume or a point, if it is an entity.
    pub fn set_volume(&mut self, volume: Option<glam::Vec3>) {
        if let Kind::Entity { size } = &mut self.kind {
            *size = volume;
        }
    }

    /// The value that the level gives a field, whatever the letter case of its name.
    pub fn field(&self, name: &str) -> Option<&FieldValue> {
        let exact = self.fields.get(name);
        exact.or_else(|| {
            let mut fields = self.fields.iter();
            fields.find_map(|(key, value)| same_name(key, name).then_some(value))
        })
    }

    /// Sets a field or, given `None`, leaves it to its default.
    pub fn set_field(&mut self, name: &str, value: Option<FieldValue>) {
        set_in(&mut self.fields, name, value);
    }
}
