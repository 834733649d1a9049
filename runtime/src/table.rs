//! A forgiving reader of TOML tables whose every complaint carries a line.

use std::fmt::Display;

use glam::Vec3;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::file::{FileError, same_name, unknown_name};

/// A parsed TOML file.
pub(crate) struct TomlFile<'a> {
    name: &'a str,
    text: &'a str,
    root: Spanned<DeValue<'a>>,
}

/// One value of a [`TomlFile`], with the key that holds it.
#[derive(Clone, Copy)]
pub(crate) struct Entry<'a> {
    file: &'a TomlFile<'a>,
    pub key: &'a str,
    value: &'a Spanned<DeValue<'a>>,
}

impl<'a> TomlFile<'a> {
    pub fn parse(name: &'a str, text: &'a str) -> Result<Self, FileError> {
        let table = DeTable::parse(text).map_err(|error| FileError::from_toml(name, text, &error))?;
        Ok(Self { name, text, root: Spanned::new(table.span(), DeValue::Table(table.into_inner())) })
    }

    pub fn root(&'a self) -> Entry<'a> {
        Entry { file: self, key: "the file", value: &self.root }
    }
}

impl<'a> Entry<'a> {
    pub fn error(self, cause: impl Display) -> FileError {
        FileError::new(self.file.name, cause).at_offset(self.file.text, self.value.span().start)
    }

    fn expected(self, what: &str) -> FileError {
        let found = self.file.text.get(self.value.span()).and_then(|text| text.lines().next());
        self.error(format_args!("`{}` must be {what}, not {}", self.key, found.unwrap_or("that")))
    }

    /// The entries of this table. Two spellings of one key are refused.
    pub fn entries(self) -> Result<Vec<Entry<'a>>, FileError> {
        let DeValue::Table(table) = self.value.get_ref() else {
            return Err(self.expected("a table"));
        };
        let mut entries: Vec<Entry> = Vec::new();
        for (key, value) in table {
            let entry = Entry { file: self.file, key: key.get_ref(), value };
            if let Some(twin) = entries.iter().take(64).find(|other| same_name(other.key, entry.key)) {
                return Err(entry.error(format_args!("`{}` and `{}` are the same key", twin.key, entry.key)));
            }
            entries.push(entry);
        }
        Ok(entries)
    }

    /// The entries of this table in the order of `keys`. Any other key is refused.
    pub fn keys<const N: usize>(self, keys: [&str; N]) -> Result<[Option<Entry<'a>>; N], FileError> {
        let mut found = [None; N];
        for entry in self.entries()? {
            let index = keys.iter().position(|key| same_name(key, entry.key));
            found[index.ok_or_else(|| entry.error(unknown_name("key", entry.key, keys)))?] = Some(entry);
        }
        Ok(found)
    }

    /// Refuses a file whose `version` this release does not know. No version means the first.
    pub fn check_version(self, newest: u32) -> Result<(), FileError> {
        let Some(entry) = self.entries()?.into_iter().find(|entry| same_name(entry.key, "version")) else {
            return Ok(());
        };
        match entry.number()? {
            version if version.fract() != 0.0 || version < 1.0 => Err(entry.expected("a whole number from 1")),
            version if version > newest as f32 => Err(entry.error(format_args!(
                "version {version} is from a newer Parapet; this one reads up to version {newest}"
            ))),
            _ => Ok(()),
        }
    }

    pub fn items(self) -> Result<Vec<Entry<'a>>, FileError> {
        match self.value.get_ref() {
            DeValue::Array(items) => Ok(items.iter().map(|value| Entry { value, ..self }).collect()),
            _ => Err(self.expected("a list")),
        }
    }

    pub fn number(self) -> Result<f32, FileError> {
        let number = match self.value.get_ref() {
            DeValue::Integer(whole) => i64::from_str_radix(whole.as_str(), whole.radix()).ok().map(|n| n as f32),
            DeValue::Float(float) => float.as_str().parse().ok(),
            _ => None,
        };
        number.filter(|number| number.is_finite()).ok_or_else(|| self.expected("a number"))
    }

    pub fn number_in(self, range: &std::ops::RangeInclusive<f32>, unit: &str) -> Result<f32, FileError> {
        let number = self.number()?;
        let allowed = format!("from {} to {} {unit}", range.start(), range.end());
        if range.contains(&number) { Ok(number) } else { Err(self.expected(allowed.trim_end())) }
    }

    pub fn vector(self, range: &std::ops::RangeInclusive<f32>) -> Result<Vec3, FileError> {
        match self.items().as_deref() {
            Ok(&[x, y, z]) => {
                Ok(Vec3::new(x.number_in(range, "m")?, y.number_in(range, "m")?, z.number_in(range, "m")?))
            }
            _ => Err(self.expected("three numbers, as in [1, 0, 2.5]")),
        }
    }

    pub fn switch(self) -> Result<bool, FileError> {
        self.value.get_ref().as_bool().ok_or_else(|| self.expected("true or false"))
    }

    pub fn text(self) -> Result<&'a str, FileError> {
        self.value.get_ref().as_str().ok_or_else(|| self.expected("text in quotes"))
    }
}
