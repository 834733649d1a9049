//! The values of fields, in TOML and in JSON.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use serde_json::Value as Json;
use toml::de::DeValue;

use crate::file::table::Entry;
use crate::file::{FileError, same_name};

pub(in crate::level) type Fields = BTreeMap<String, FieldValue>;

/// The value of an entity's field, as a level file has it. What it means depends on the field's
/// type: a whole number may be a link, and text may be a choice, a colour or a file.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum FieldValue {
    /// `true` or `false`.
    Bool(bool),
    /// A whole number.
    Int(i64),
    /// A finite number.
    Float(f64),
    /// Text.
    Text(String),
    /// A list, such as the three numbers of a vector.
    List(Vec<FieldValue>),
    /// A table. No type of field takes one, but a level keeps it.
    Table(BTreeMap<String, FieldValue>),
}

impl FieldValue {
    /// Its number, whether whole or not.
    pub fn as_number(&self) -> Option<f64> {
        match *self {
            Self::Int(whole) => Some(whole as f64),
            Self::Float(number) => Some(number),
            _ => None,
        }
    }

    /// Its text, if it is any.
    pub fn as_text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    /// Its numbers, if it is a list of three.
    pub fn as_vec3(&self) -> Option<glam::Vec3> {
        let Self::List(items) = self else {
            return None;
        };
        let [x, y, z] = items.as_slice() else {
            return None;
        };
        let vector = glam::DVec3::new(x.as_number()?, y.as_number()?, z.as_number()?);
        Some(vector.as_vec3()).filter(|vector| vector.is_finite())
    }

    /// Its sRGB colour, if it is text such as `#c8c6c0`.
    pub fn as_color(&self) -> Option<[u8; 3]> {
        crate::level::material::from_hexadecimal(self.as_text()?)
    }

    /// An sRGB colour.
    pub fn color(color: [u8; 3]) -> Self {
        Self::Text(crate::level::material::hexadecimal(color))
    }

    pub(in crate::level) fn read(entry: Entry) -> Result<Self, FileError> {
        let value = match entry.raw() {
            DeValue::Boolean(is_on) => Some(Self::Bool(*is_on)),
            DeValue::String(text) => Some(Self::Text(text.to_string())),
            DeValue::Integer(whole) => {
                let whole = i64::from_str_radix(whole.as_str(), whole.radix());
                whole.ok().map(Self::Int)
            }
            DeValue::Float(number) => {
                let number = number.as_str().parse().ok();
                number.filter(|it: &f64| it.is_finite()).map(Self::Float)
            }
            DeValue::Array(_) => {
                let items = entry.items()?.into_iter().map(Self::read);
                Some(Self::List(items.collect::<Result<_, _>>()?))
            }
            DeValue::Table(_) => Some(Self::Table(read_fields(entry)?)),
            DeValue::Datetime(_) => None,
        };
        value.ok_or_else(|| entry.expected("a number, text in quotes, true, false or a list"))
    }

    /// JSON's `null` stands for no value.
    fn from_json(json: &Json) -> Option<Self> {
        Some(match json {
            Json::Null => return None,
            Json::Bool(is_on) => Self::Bool(*is_on),
            Json::Number(number) => match number.as_i64() {
                Some(whole) => Self::Int(whole),
                None => Self::Float(number.as_f64()?),
            },
            Json::String(text) => Self::Text(text.clone()),
            Json::Array(items) => Self::List(items.iter().filter_map(Self::from_json).collect()),
            Json::Object(_) => Self::Table(fields_from_json(json)),
        })
    }

    pub(super) fn to_json(&self) -> Json {
        match self {
            Self::Bool(is_on) => (*is_on).into(),
            Self::Int(whole) => (*whole).into(),
            Self::Float(number) => (*number).into(),
            Self::Text(text) => text.as_str().into(),
            Self::List(items) => items.iter().map(Self::to_json).collect(),
            Self::Table(fields) => {
                let pairs = fields.iter();
                pairs.map(|(key, it)| (key.clone(), it.to_json())).collect()
            }
        }
    }

    fn to_toml(&self) -> toml_edit::Value {
        match self {
            Self::Bool(is_on) => (*is_on).into(),
            Self::Int(whole) => (*whole).into(),
            Self::Float(number) => (*number).into(),
            Self::Text(text) => text.into(),
            Self::List(items) => items.iter().map(Self::to_toml).collect(),
            Self::Table(fields) => inline_table(fields),
        }
    }
}

impl From<f32> for FieldValue {
    /// By way of its shortest digits, so that 0.1 doesn't become 0.10000000149.
    fn from(number: f32) -> Self {
        Self::Float(number.to_string().parse().unwrap_or_default())
    }
}

impl From<glam::Vec3> for FieldValue {
    fn from(vector: glam::Vec3) -> Self {
        Self::List(vector.to_array().map(Self::from).into())
    }
}

impl Display for FieldValue {
    /// As a level file has it.
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_toml().fmt(out)
    }
}

fn inline_table(fields: &Fields) -> toml_edit::Value {
    let pairs = fields.iter();
    pairs
        .map(|(key, it)| (key.as_str(), it.to_toml()))
        .collect()
}

/// As an inline table.
pub(in crate::level) fn fields_text(fields: &Fields) -> String {
    inline_table(fields).to_string()
}

pub(in crate::level) fn read_fields(table: Entry) -> Result<Fields, FileError> {
    let mut fields = Fields::new();
    for entry in table.exact_entries()? {
        fields.insert(entry.key.into(), FieldValue::read(entry)?);
    }
    Ok(fields)
}

pub(in crate::level) fn fields_from_json(json: &Json) -> Fields {
    let mut fields = Fields::new();
    for (key, value) in json.as_object().into_iter().flatten() {
        fields.extend(FieldValue::from_json(value).map(|value| (key.clone(), value)));
    }
    fields
}

/// Sets or removes a field, however its name was spelled before.
pub(in crate::level) fn set_in(fields: &mut Fields, name: &str, value: Option<FieldValue>) {
    fields.retain(|key, _| !same_name(key, name));
    fields.extend(value.map(|value| (name.to_owned(), value)));
}
