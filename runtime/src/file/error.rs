//! Saying exactly what is wrong with a file.

use std::fmt::Display;

/// Why a file could not be used.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub struct FileError {
    /// The file, as the user named it.
    pub file: String,
    /// Where in the file, such as `line 3` or `mesh 2 "Wall"`.
    pub place: Option<String>,
    /// What is wrong there.
    pub cause: String,
}

impl Display for FileError {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}: ", printable(&self.file))?;
        if let Some(place) = &self.place {
            write!(out, "{}: ", printable(place))?;
        }
        out.write_str(&printable(&self.cause))
    }
}

/// Text from a file with escapes for whatever a terminal would obey: control characters, and
/// changes of direction.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for letter in text.chars() {
        let changes_direction = matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if letter.is_control() || changes_direction {
            shown.extend(letter.escape_default());
        } else {
            shown.push(letter);
        }
    }
    shown
}

/// What to do about a backslash in TOML's double quotes.
pub(crate) const BACKSLASH_ADVICE: &str =
    "in double quotes a backslash starts an escape, so write a path with `/`, or in single quotes";

/// Describes the first merge conflict in a text, with its line.
pub(super) fn merge_conflict(text: &str) -> Option<String> {
    let mut lines = text.lines();
    let first = lines.position(|line| line.starts_with("<<<<<<<"))?;
    if !lines.any(|line| line.starts_with(">>>>>>>")) {
        return None;
    }
    Some(format!(
        "line {} starts a merge conflict; keep one side, \
         and delete the markers <<<<<<<, ======= and >>>>>>>",
        first + 1
    ))
}

impl FileError {
    /// The same error, about another file.
    pub(crate) fn in_file(self, file: impl std::fmt::Display) -> Self {
        Self {
            place: self.place,
            ..Self::new(file, self.cause)
        }
    }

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
        let cause = format!(
            "version {version} is from a newer Parapet; this one reads up to version {newest}"
        );
        Err(Self::new(file, cause))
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
        self.at(format_args!("line {}", lines_before(text, offset) + 1))
    }

    /// An error from parsing `text` as TOML.
    #[doc(hidden)]
    pub fn from_toml(file: &str, text: &str, error: &toml::de::Error) -> Self {
        let message = error.message();
        let Some(span) = error.span() else {
            return Self::new(file, message);
        };
        let line = text.lines().nth(lines_before(text, span.start));
        let line = line.unwrap_or_default();
        let cause = if let Some(conflict) = merge_conflict(text) {
            conflict
        } else if line.contains(['\u{a0}', '“', '”']) {
            format!("{message}; the line has a no-break space or curly quotes, so type those again")
        } else if line.contains('\\') && line.contains('"') {
            format!("{message}; {BACKSLASH_ADVICE}")
        } else {
            message.into()
        };
        Self::new(file, cause).at_offset(text, span.start)
    }

    /// An error from parsing JSON that starts on line `first_line` of `file`, counted from 1.
    #[doc(hidden)]
    pub fn from_json(file: impl Display, first_line: usize, error: &serde_json::Error) -> Self {
        let message = error.to_string();
        // serde_json appends the place to its message, and counts lines from the start of the JSON.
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

fn lines_before(text: &str, offset: usize) -> usize {
    let before = text.bytes().take(offset);
    before.filter(|byte| *byte == b'\n').count()
}
