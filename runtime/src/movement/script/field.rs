//! Reading the values of a script, with errors that say where they are.

use serde_json::Value;

use crate::file::{FileError, lookup};

/// An error quotes at most this many characters of a wrong value.
const LONGEST_QUOTE: usize = 60;

/// A JSON value, with where it is in its file.
#[derive(Clone, Copy)]
pub(super) struct Field<'a> {
    file: &'a str,
    /// The step that it is in, counted from 1.
    step: Option<usize>,
    key: &'a str,
    value: &'a Value,
}

impl<'a> Field<'a> {
    pub fn root(file: &'a str, value: &'a Value) -> Self {
        Self {
            file,
            step: None,
            key: "the script",
            value,
        }
    }

    /// The same value, as the step with this number.
    pub fn as_step(self, number: usize) -> Self {
        Self {
            step: Some(number),
            key: "a step",
            ..self
        }
    }

    pub fn error(self, cause: impl std::fmt::Display) -> FileError {
        let error = FileError::new(self.file, cause);
        match self.step {
            Some(step) => error.at(format_args!("step {step}")),
            None => error,
        }
    }

    fn expected(self, what: &str) -> FileError {
        let found: String = self.value.to_string().chars().take(LONGEST_QUOTE).collect();
        self.error(format_args!("`{}` must be {what}, not {found}", self.key))
    }

    /// The fields of this object in the order of `keys`. Any other key is refused, and a `null`
    /// counts as absent.
    pub fn keys<const N: usize>(
        self,
        keys: [&'static str; N],
    ) -> Result<[Option<Self>; N], FileError> {
        let Some(object) = self.value.as_object() else {
            return Err(self.expected("an object in braces"));
        };
        let known: [(&str, usize); N] = std::array::from_fn(|index| (keys[index], index));
        let mut found: [Option<Self>; N] = [None; N];
        for (key, value) in object {
            let index = lookup("key", key, &known).map_err(|cause| self.error(cause))?;
            // Two spellings may name one key.
            if found[index].is_some() {
                return Err(self.error(format_args!("`{}` is given twice", keys[index])));
            }
            found[index] = Some(Self { key, value, ..self });
        }
        Ok(found.map(|field| field.filter(|field| !field.value.is_null())))
    }

    pub fn items(self) -> Result<impl Iterator<Item = Self>, FileError> {
        let Some(items) = self.value.as_array() else {
            return Err(self.expected("a list"));
        };
        Ok(items.iter().map(move |value| Self { value, ..self }))
    }

    /// In degrees, less any whole turns.
    pub fn angle(self) -> Result<f32, FileError> {
        match self.value.as_f64() {
            Some(degrees) => Ok((degrees % 360.0) as f32),
            None => Err(self.expected("a number of degrees")),
        }
    }

    pub fn switch(self) -> Result<bool, FileError> {
        self.value
            .as_bool()
            .ok_or_else(|| self.expected("true or false"))
    }

    /// In seconds.
    pub fn duration(self) -> Result<f64, FileError> {
        match self.value.as_f64() {
            Some(seconds) if seconds >= 0.0 => Ok(seconds),
            _ => Err(self.expected("a number from 0")),
        }
    }

    /// A list of `N` numbers, each within `limit` of 0.
    pub fn numbers<const N: usize>(self, limit: f32) -> Result<[f32; N], FileError> {
        let Some(numbers) = as_numbers(self.value) else {
            return Err(self.expected(&format!("a list of {N} numbers")));
        };
        if numbers.iter().any(|number| number.abs() > limit) {
            return Err(self.expected(&format!("within ±{limit}")));
        }
        Ok(numbers)
    }

    /// One name, or a list of them.
    pub fn names<T>(self, parse: fn(&str) -> Result<T, String>) -> Result<Vec<T>, FileError> {
        let values = match self.value {
            Value::String(_) => std::slice::from_ref(self.value),
            Value::Array(items) => items,
            _ => return Err(self.expected("a list")),
        };
        let mut parsed = Vec::new();
        for value in values {
            let Some(name) = value.as_str() else {
                return Err(self.expected("a list of names"));
            };
            parsed.push(parse(name).map_err(|cause| self.error(cause))?);
        }
        Ok(parsed)
    }
}

fn as_numbers<const N: usize>(value: &Value) -> Option<[f32; N]> {
    let items = value.as_array().filter(|items| items.len() == N)?;
    let mut numbers = [0.0; N];
    for (number, item) in numbers.iter_mut().zip(items) {
        *number = item.as_f64()? as f32;
    }
    Some(numbers)
}
