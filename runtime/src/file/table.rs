//! A forgiving reader of TOML tables whose every complaint carries a line.

use std::fmt::Display;
use std::ops::RangeInclusive;

use glam::Vec3;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{FileError, same_name, unknown_name};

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
        if text.trim().is_empty() {
            return Err(FileError::new(name, "the file is empty").at("line 1"));
        }
        let table =
            DeTable::parse(text).map_err(|error| FileError::from_toml(name, text, &error))?;
        Ok(Self {
            name,
            text,
            root: Spanned::new(table.span(), DeValue::Table(table.into_inner())),
        })
    }

    pub fn root(&'a self) -> Entry<'a> {
        Entry {
            file: self,
            key: "the file",
            value: &self.root,
        }
    }
}

impl<'a> Entry<'a> {
    pub fn error(self, cause: impl Display) -> FileError {
        FileError::new(self.file.name, cause).at_offset(self.file.text, self.value.span().start)
    }

    fn expected(self, what: &str) -> FileError {
        let found = self
            .file
            .text
            .get(self.value.span())
            .and_then(|text| text.lines().next());
        self.error(format_args!(
            "`{}` must be {what}, not {}",
            self.key,
            found.unwrap_or("that")
        ))
    }

    /// The entries of this table, whose keys are the user's own names.
    pub fn exact_entries(self) -> Result<Vec<Entry<'a>>, FileError> {
        let DeValue::Table(table) = self.value.get_ref() else {
            return Err(self.expected("a table"));
        };
        Ok(table
            .iter()
            .map(|(key, value)| Entry {
                file: self.file,
                key: key.get_ref(),
                value,
            })
            .collect())
    }

    /// The entries of this table. Two spellings of one key are refused.
    pub fn entries(self) -> Result<Vec<Entry<'a>>, FileError> {
        let entries = self.exact_entries()?;
        for (index, entry) in entries.iter().enumerate() {
            if let Some(twin) = entries[..index.min(64)]
                .iter()
                .find(|other| same_name(other.key, entry.key))
            {
                return Err(entry.error(format_args!(
                    "`{}` and `{}` are the same key",
                    twin.key, entry.key
                )));
            }
        }
        Ok(entries)
    }

    /// This table, to take keys from.
    pub fn table(self) -> Result<Table<'a>, FileError> {
        Ok(Table {
            whole: self,
            entries: self.entries()?,
            taken: Vec::new(),
        })
    }

    /// Refuses a file whose `version` this release does not know. No version means the first.
    pub fn check_version(self, newest: u32) -> Result<(), FileError> {
        let Some(entry) = self
            .entries()?
            .into_iter()
            .find(|entry| same_name(entry.key, "version"))
        else {
            return Ok(());
        };
        match entry.number()? {
            version if version.fract() != 0.0 || version < 1.0 => {
                Err(entry.expected("a whole number from 1"))
            }
            version => FileError::check_version(self.file.name, version as u64, newest)
                .map_err(|error| entry.error(error.cause)),
        }
    }

    pub fn items(self) -> Result<Vec<Entry<'a>>, FileError> {
        match self.value.get_ref() {
            DeValue::Array(items) => {
                Ok(items.iter().map(|value| Entry { value, ..self }).collect())
            }
            _ => Err(self.expected("a list")),
        }
    }

    pub fn number(self) -> Result<f32, FileError> {
        let number = match self.value.get_ref() {
            DeValue::Integer(whole) => i64::from_str_radix(whole.as_str(), whole.radix())
                .ok()
                .map(|n| n as f32),
            DeValue::Float(float) => float.as_str().parse().ok(),
            _ => None,
        };
        number
            .filter(|number| number.is_finite())
            .ok_or_else(|| self.expected("a number"))
    }

    pub fn number_in(self, range: &RangeInclusive<f32>, unit: &str) -> Result<f32, FileError> {
        let number = self.number()?;
        let allowed = || format!("from {} to {} {unit}", range.start(), range.end());
        if range.contains(&number) {
            Ok(number)
        } else {
            Err(self.expected(allowed().trim_end()))
        }
    }

    pub fn whole(self) -> Result<u32, FileError> {
        let exact = self
            .value
            .get_ref()
            .as_integer()
            .and_then(|it| u32::from_str_radix(it.as_str(), it.radix()).ok());
        let typed = || {
            self.number()
                .ok()
                .filter(|number| number.fract() == 0.0 && *number >= 0.0)
                .map(|it| it as u32)
        };
        exact
            .or_else(typed)
            .ok_or_else(|| self.expected("a whole number"))
    }

    pub fn numbers<const N: usize>(
        self,
        range: &RangeInclusive<f32>,
        unit: &str,
    ) -> Result<[f32; N], FileError> {
        let what = if N == 2 {
            "two numbers, as in [1, 2.5]"
        } else {
            "three numbers, as in [1, 0, 2.5]"
        };
        let items = self
            .items()
            .ok()
            .filter(|items| items.len() == N)
            .ok_or_else(|| self.expected(what))?;
        let mut numbers = [0.0; N];
        for (number, item) in numbers.iter_mut().zip(items) {
            *number = item.number_in(range, unit)?;
        }
        Ok(numbers)
    }

    pub fn vector(self, range: &RangeInclusive<f32>) -> Result<Vec3, FileError> {
        self.numbers(range, "m").map(Vec3::from)
    }

    pub fn switch(self) -> Result<bool, FileError> {
        self.value
            .get_ref()
            .as_bool()
            .ok_or_else(|| self.expected("true or false"))
    }

    pub fn text(self) -> Result<&'a str, FileError> {
        self.value
            .get_ref()
            .as_str()
            .ok_or_else(|| self.expected("text in quotes"))
    }
}

/// A table whose keys are taken one at a time. Any that is left at the end is a mistake.
pub(crate) struct Table<'a> {
    whole: Entry<'a>,
    entries: Vec<Entry<'a>>,
    taken: Vec<&'static str>,
}

impl<'a> Table<'a> {
    fn find(&self, key: &str) -> Option<Entry<'a>> {
        self.entries
            .iter()
            .find(|entry| same_name(entry.key, key))
            .copied()
    }

    pub fn has(&self, key: &str) -> bool {
        self.find(key).is_some()
    }

    pub fn take(&mut self, key: &'static str) -> Option<Entry<'a>> {
        self.taken.push(key);
        self.find(key)
    }

    /// A list that is empty if its key is missing.
    pub fn list(&mut self, key: &'static str) -> Result<Vec<Entry<'a>>, FileError> {
        self.take(key).map_or(Ok(Vec::new()), Entry::items)
    }

    /// Insists on a key of a `thing`. If it is missing, a misspelled key is the likelier mistake.
    pub fn need(
        &self,
        entry: Option<Entry<'a>>,
        thing: &str,
        key: &str,
    ) -> Result<Entry<'a>, FileError> {
        entry.ok_or_else(|| {
            self.finish().err().unwrap_or_else(|| {
                self.whole
                    .error(format_args!("this {thing} has no `{key}`"))
            })
        })
    }

    /// Refuses those of `keys` that have not been taken, since they belong to other kinds of thing.
    pub fn refuse(&self, keys: &[&str], kind: &str) -> Result<(), FileError> {
        let stray = keys
            .iter()
            .filter(|key| !self.taken.contains(key))
            .find_map(|key| self.find(key));
        stray.map_or(Ok(()), |entry| {
            Err(entry.error(format_args!("a {kind} has no `{}`", entry.key)))
        })
    }

    /// Refuses any key that has not been taken.
    pub fn finish(&self) -> Result<(), FileError> {
        let left = self
            .entries
            .iter()
            .find(|entry| !self.taken.iter().any(|key| same_name(key, entry.key)));
        left.map_or(Ok(()), |entry| {
            Err(entry.error(unknown_name("key", entry.key, self.taken.iter().copied())))
        })
    }
}
