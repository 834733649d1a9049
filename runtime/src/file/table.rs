//! A forgiving reader of TOML tables whose every complaint carries a line.

use std::fmt::Display;
use std::ops::RangeInclusive;

use glam::Vec3;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{FileError, same_name, unknown_name};

/// A key is compared with only this many before it, so that a huge table can't take quadratic time.
/// No table of ours has as many keys, so such a table is refused anyway.
const MAX_KEYS_COMPARED: usize = 64;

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
    /// An error at this value's line.
    pub fn error(self, cause: impl Display) -> FileError {
        FileError::new(self.file.name, cause).at_offset(self.file.text, self.value.span().start)
    }

    /// Where in the file it begins, in bytes.
    pub fn offset(self) -> usize {
        self.value.span().start
    }

    /// The value, whatever its type.
    pub fn raw(self) -> &'a DeValue<'a> {
        self.value.get_ref()
    }

    /// An error that says what this value should have been.
    pub fn expected(self, what: &str) -> FileError {
        let written = self.file.text.get(self.value.span());
        let found = written
            .and_then(|text| text.lines().next())
            .unwrap_or("that");
        self.error(format_args!("`{}` must be {what}, not {found}", self.key))
    }

    /// The entries of this table, whose keys are the user's own names.
    pub fn exact_entries(self) -> Result<Vec<Entry<'a>>, FileError> {
        let DeValue::Table(table) = self.value.get_ref() else {
            return Err(self.expected("a table"));
        };
        let entries = table.iter().map(|(key, value)| Entry {
            file: self.file,
            key: key.get_ref(),
            value,
        });
        Ok(entries.collect())
    }

    /// The entries of this table. Two spellings of one key are refused.
    pub fn entries(self) -> Result<Vec<Entry<'a>>, FileError> {
        let entries = self.exact_entries()?;
        for (index, entry) in entries.iter().enumerate() {
            let mut earlier = entries[..index.min(MAX_KEYS_COMPARED)].iter();
            if let Some(twin) = earlier.find(|other| same_name(other.key, entry.key)) {
                let cause = format!("`{}` and `{}` are the same key", twin.key, entry.key);
                return Err(entry.error(cause));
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
        let entries = self.entries()?;
        let Some(entry) = entries.iter().find(|entry| same_name(entry.key, "version")) else {
            return Ok(());
        };
        let version = entry.number()?;
        if version.fract() != 0.0 || version < 1.0 {
            return Err(entry.expected("a whole number from 1"));
        }
        FileError::check_version(self.file.name, version as u64, newest)
            .map_err(|error| entry.error(error.cause))
    }

    pub fn is_list(self) -> bool {
        matches!(self.value.get_ref(), DeValue::Array(_))
    }

    /// The items of this list.
    pub fn items(self) -> Result<Vec<Entry<'a>>, FileError> {
        match self.value.get_ref() {
            DeValue::Array(items) => {
                Ok(items.iter().map(|value| Entry { value, ..self }).collect())
            }
            _ => Err(self.expected("a list")),
        }
    }

    /// A finite number, written with a point or without.
    pub fn number(self) -> Result<f32, FileError> {
        let number = match self.value.get_ref() {
            // A huge number is saved with no point, and has too many digits for an integer.
            DeValue::Integer(whole) if whole.radix() == 10 => {
                // Adding zero turns -0 into 0, as an integer has it.
                whole.as_str().parse().ok().map(|number: f32| number + 0.0)
            }
            DeValue::Integer(whole) => {
                let whole = i64::from_str_radix(whole.as_str(), whole.radix());
                whole.ok().map(|whole| whole as f32)
            }
            DeValue::Float(float) => float.as_str().parse().ok(),
            _ => None,
        };
        match number {
            Some(number) if number.is_finite() => Ok(number),
            _ => Err(self.expected("a number")),
        }
    }

    pub fn number_in(self, range: &RangeInclusive<f32>, unit: &str) -> Result<f32, FileError> {
        let number = self.number()?;
        if range.contains(&number) {
            return Ok(number);
        }
        let allowed = format!("from {} to {} {unit}", range.start(), range.end());
        Err(self.expected(allowed.trim_end()))
    }

    /// A whole number, which may be written `3.0`.
    pub fn whole(self) -> Result<u32, FileError> {
        // An integer is read as one, since `f32` would round those above 2²⁴.
        if let Some(integer) = self.value.get_ref().as_integer()
            && let Ok(whole) = u32::from_str_radix(integer.as_str(), integer.radix())
        {
            return Ok(whole);
        }
        match self.number() {
            Ok(number) if number.fract() == 0.0 && number >= 0.0 => Ok(number as u32),
            _ => Err(self.expected("a whole number")),
        }
    }

    /// A list of two or three numbers, each in `range`.
    pub fn numbers<const N: usize>(
        self,
        range: &RangeInclusive<f32>,
        unit: &str,
    ) -> Result<[f32; N], FileError> {
        let items = match self.items() {
            Ok(items) if items.len() == N => items,
            _ if N == 2 => return Err(self.expected("two numbers, as in [1, 2.5]")),
            _ => return Err(self.expected("three numbers, as in [1, 0, 2.5]")),
        };
        let mut numbers = [0.0; N];
        for (number, item) in numbers.iter_mut().zip(items) {
            *number = item.number_in(range, unit)?;
        }
        Ok(numbers)
    }

    /// Three lengths, in metres.
    pub fn vector(self, range: &RangeInclusive<f32>) -> Result<Vec3, FileError> {
        self.numbers(range, "m").map(Vec3::from)
    }

    /// A list of texts.
    pub fn texts<C: FromIterator<String>>(self) -> Result<C, FileError> {
        let items = self.items()?.into_iter();
        items.map(|item| item.text().map(str::to_owned)).collect()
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

    /// The entry of a key, if there is one. Either way the key is now known.
    pub fn take(&mut self, key: &'static str) -> Option<Entry<'a>> {
        self.taken.push(key);
        self.find(key)
    }

    /// Takes a key and reads its value, if there is one.
    pub fn read<T>(
        &mut self,
        key: &'static str,
        read: impl FnOnce(Entry<'a>) -> Result<T, FileError>,
    ) -> Result<Option<T>, FileError> {
        self.take(key).map(read).transpose()
    }

    /// A list that is empty if its key is missing.
    pub fn list(&mut self, key: &'static str) -> Result<Vec<Entry<'a>>, FileError> {
        Ok(self.read(key, Entry::items)?.unwrap_or_default())
    }

    /// Takes a key that every `thing` must have. Take it after the keys that don't depend on it: if
    /// it is missing, any key that is left is reported instead, as the likely misspelling.
    pub fn take_required(
        &mut self,
        thing: &str,
        key: &'static str,
    ) -> Result<Entry<'a>, FileError> {
        if let Some(entry) = self.take(key) {
            return Ok(entry);
        }
        self.finish()?;
        Err(self
            .whole
            .error(format_args!("this {thing} has no `{key}`")))
    }

    /// Refuses those of `keys` that have not been taken, since they belong to other kinds of thing.
    pub fn refuse(&self, keys: &[&str], kind: &str) -> Result<(), FileError> {
        for key in keys {
            if !self.taken.contains(key)
                && let Some(entry) = self.find(key)
            {
                return Err(entry.error(format_args!("a {kind} has no `{}`", entry.key)));
            }
        }
        Ok(())
    }

    /// Refuses any key that has not been taken.
    pub fn finish(&self) -> Result<(), FileError> {
        for entry in &self.entries {
            if !self.taken.iter().any(|key| same_name(key, entry.key)) {
                let cause = unknown_name("key", entry.key, self.taken.iter().copied());
                return Err(entry.error(cause));
            }
        }
        Ok(())
    }
}
