//! What a `.game.toml` defines.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use glam::Vec3;

use super::{FieldValue, Link};
use crate::file::{same_name, unknown_name};
use crate::level::Object;

/// A game's classes.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Definitions {
    /// In the order of the file.
    pub classes: Vec<Class>,
}

/// One kind of entity.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Class {
    /// Its name in files.
    pub name: String,
    /// What it does, for the designer.
    pub about: String,
    /// The file that the editor shows for it.
    pub model: Option<PathBuf>,
    /// The box that the editor shows for it otherwise, in metres.
    pub size: Option<Vec3>,
    /// The colour of that box and of its label, in sRGB.
    pub color: Option<[u8; 3]>,
    /// Whether the editor places it as a volume.
    pub is_volume: bool,
    /// The type path of its Bevy component.
    pub component: Option<String>,
    /// In the order of the file.
    pub fields: Vec<Field>,
}

/// One property of a class.
#[derive(Debug, Clone, PartialEq)]
pub struct Field {
    /// Its name in files.
    pub name: String,
    /// What it does, for the designer.
    pub about: String,
    /// The values that it takes.
    pub field_type: FieldType,
    /// Its value where a level gives none. A link has none.
    pub default: Option<FieldValue>,
}

/// The values that a field takes.
#[derive(Debug, Clone, PartialEq)]
pub enum FieldType {
    /// `true` or `false`.
    Bool,
    /// A whole number, perhaps within a range.
    Int(Option<RangeInclusive<f64>>),
    /// Any number, perhaps within a range.
    Float(Option<RangeInclusive<f64>>),
    /// Any text.
    Text,
    /// One of these names.
    Choice(Vec<String>),
    /// An sRGB colour.
    Color,
    /// Three numbers.
    Vec3,
    /// A path from the folder of the definitions.
    File,
    /// Another object, perhaps only of this class.
    Link(Option<String>),
}

impl Definitions {
    /// A class, whatever the letter case of its name.
    pub fn class(&self, name: &str) -> Option<&Class> {
        self.classes.iter().find(|it| same_name(&it.name, name))
    }

    /// An object's class, if it has one that is defined.
    pub fn class_of(&self, object: &Object) -> Option<&Class> {
        self.class(object.class.as_deref()?)
    }
}

impl Class {
    /// The box of a class that gives no size, in metres.
    pub const USUAL_SIZE: Vec3 = Vec3::splat(0.5);

    /// A field, whatever the letter case of its name.
    pub fn field(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|it| same_name(&it.name, name))
    }

    /// A new entity of this class, at the origin.
    pub fn instance(&self) -> Object {
        let mut object = Object::entity(Self::label_for(&self.name), &self.name);
        if self.is_volume {
            object.set_volume(Some(self.size.unwrap_or(Self::USUAL_SIZE)));
        }
        object
    }

    /// The name of a class or a field as the editor shows it: `max_health` is "Max health".
    pub fn label_for(name: &str) -> String {
        let mut label = name.replace('_', " ");
        if let Some(first) = label.get_mut(..1) {
            first.make_ascii_uppercase();
        }
        label
    }
}

impl Field {
    /// An object's value for it or, if it has none that will do, the default.
    pub fn value_in(&self, object: &Object) -> Option<FieldValue> {
        let given = object.field(&self.name);
        let accepted = given.and_then(|value| self.field_type.accept(value).ok());
        accepted.or_else(|| self.default.clone())
    }
}

impl FieldType {
    /// Its name in files.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Bool => "bool",
            Self::Int(_) => "int",
            Self::Float(_) => "float",
            Self::Text => "text",
            Self::Choice(_) => "choice",
            Self::Color => "color",
            Self::Vec3 => "vec3",
            Self::File => "file",
            Self::Link(_) => "link",
        }
    }

    /// A value in its usual spelling, or why it won't do.
    pub fn accept(&self, value: &FieldValue) -> Result<FieldValue, String> {
        let accepted = match (self, value) {
            (Self::Bool, FieldValue::Bool(_))
            | (Self::Int(_), FieldValue::Int(_))
            | (Self::Text | Self::File, FieldValue::Text(_)) => Some(value.clone()),
            (Self::Int(_), &FieldValue::Float(number)) => {
                let whole = number as i64;
                (whole as f64 == number).then_some(FieldValue::Int(whole))
            }
            (Self::Float(_), _) => value.as_number().map(FieldValue::Float),
            (Self::Choice(names), FieldValue::Text(typed)) => {
                let name = names.iter().find(|name| same_name(name, typed));
                let known = names.iter().map(String::as_str);
                let name = name.ok_or_else(|| unknown_name("choice", typed, known))?;
                Some(FieldValue::Text(name.clone()))
            }
            (Self::Color, _) => value.as_color().map(FieldValue::color),
            (Self::Vec3, _) => value.as_vec3().map(FieldValue::from),
            (Self::Link(_), _) => Link::of(value).map(FieldValue::from),
            _ => None,
        };
        let accepted =
            accepted.ok_or_else(|| format!("it must be {}, not {value}", self.form()))?;
        if let Some(range) = self.range()
            && let Some(number) = accepted.as_number()
            && !range.contains(&number)
        {
            let least = range.start();
            let most = range.end();
            return Err(format!("it must be from {least} to {most}, not {value}"));
        }
        Ok(accepted)
    }

    /// The range of a number, if it has one.
    pub fn range(&self) -> Option<&RangeInclusive<f64>> {
        match self {
            Self::Int(range) | Self::Float(range) => range.as_ref(),
            _ => None,
        }
    }

    /// The default of a field that states none.
    pub(crate) fn zero(&self) -> Option<FieldValue> {
        let nearest = self
            .range()
            .map_or(0.0, |range| range.start().max(range.end().min(0.0)));
        Some(match self {
            Self::Bool => FieldValue::Bool(false),
            Self::Int(_) => FieldValue::Int(nearest as i64),
            Self::Float(_) => FieldValue::Float(nearest),
            Self::Text | Self::File => FieldValue::Text(String::new()),
            Self::Choice(names) => FieldValue::Text(names.first()?.clone()),
            Self::Color => FieldValue::color([u8::MAX; 3]),
            Self::Vec3 => Vec3::ZERO.into(),
            Self::Link(_) => return None,
        })
    }

    /// What its values look like, for a message.
    fn form(&self) -> &'static str {
        match self {
            Self::Bool => "true or false",
            Self::Int(_) => "a whole number",
            Self::Float(_) => "a number",
            Self::Text | Self::Choice(_) | Self::File => "text in quotes",
            Self::Color => "a colour, as in \"#c8c6c0\"",
            Self::Vec3 => "three numbers, as in [1, 0, 2.5]",
            Self::Link(_) => "the id of an object",
        }
    }
}
