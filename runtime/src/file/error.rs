//! Saying exactly what is wrong with a file.

use std::fmt::Display;

/// Why a file could not be used.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{file}: {}{cause}", place.as_ref().map(|place| format!("{place}: ")).unwrap_or_default())]
#[non_exhaustive]
pub struct FileError {
    /// The file, as the user named it.
    pub file: String,
    /// Where in the file, such as `line 3` or `mesh 2 "Wall"`.
    pub place: Option<String>,
    /// What is wrong there.
    pub cause: String,
}

impl FileError {
    /// An error about a file as a whole.
    pub fn new(file: impl Display, cause: impl Display) -> Self {
        Self {
            file: file.to_string(),
            place: None,
            cause: cause.to_string(),
        }
    }

    /// Refuses a `version` of a format that is later than the `newest` that this release reads.
    #[doc(hidden)]
    pub fn check_version(file: impl Display, version: u64, newest: u32) -> Result<(), Self> {
        if version <= u64::from(newest) {
            return Ok(());
        }
        Err(Self::new(
            file,
            format_args!(
                "version {version} is from a newer Parapet; this one reads up to version {newest}"
            ),
        ))
    }

    /// Names the place in the file.
    #[must_use]
    pub fn at(self, place: impl Display) -> Self {
        Self {
            place: Some(place.to_string()),
            ..self
        }
    }

    /// Names the line of `text` that holds the byte `offset`.
    pub(crate) fn at_offset(self, text: &str, offset: usize) -> Self {
        let breaks = text
            .bytes()
            .take(offset)
            .filter(|&byte| byte == b'\n')
            .count();
        self.at(format_args!("line {}", breaks + 1))
    }

    /// An error from parsing `text` as TOML.
    #[doc(hidden)]
    pub fn from_toml(file: &str, text: &str, error: &toml::de::Error) -> Self {
        let line = error.span().and_then(|span| {
            text.lines().nth(
                text.as_bytes()[..span.start.min(text.len())]
                    .iter()
                    .filter(|byte| **byte == b'\n')
                    .count(),
            )
        });
        let whole = match line.filter(|line| line.contains(['\u{a0}', '“', '”'])) {
            Some(_) => Self::new(
                file,
                format_args!(
                    "{}; the line has a no-break space or curly quotes, so type those again",
                    error.message()
                ),
            ),
            None => Self::new(file, error.message()),
        };
        match error.span() {
            Some(span) => whole.at_offset(text, span.start),
            None => whole,
        }
    }

    /// An error from parsing JSON that starts on line `first_line` of `file`, counted from 1.
    #[doc(hidden)]
    pub fn from_json(file: impl Display, first_line: usize, error: &serde_json::Error) -> Self {
        let message = error.to_string();
        let cause = message
            .rsplit_once(" at line ")
            .map_or(message.as_str(), |(cause, _)| cause);
        let cause = match cause {
            "expected value" => {
                "expected a JSON value; comments, NaN and other text can't be in JSON"
            }
            "EOF while parsing a value" => "it ends where a JSON value should be",
            other => other,
        };
        let line = first_line + error.line().saturating_sub(1);
        Self::new(file, cause).at(format_args!("line {line}, column {}", error.column()))
    }
}
