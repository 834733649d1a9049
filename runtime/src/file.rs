//! Reading the files that people hand us, and saying exactly what is wrong with them.

use std::fmt::Display;
use std::path::Path;

/// The largest text file that is read, in bytes.
pub(crate) const MAX_TEXT_BYTES: u64 = 256 << 20;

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
        Self { file: file.to_string(), place: None, cause: cause.to_string() }
    }

    /// Names the place in the file.
    #[must_use]
    pub fn at(self, place: impl Display) -> Self {
        Self { place: Some(place.to_string()), ..self }
    }

    /// Names the line of `text` that holds the byte `offset`.
    pub(crate) fn at_offset(self, text: &str, offset: usize) -> Self {
        let breaks = text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        self.at(format_args!("line {}", breaks + 1))
    }

    /// An error from parsing `text` as TOML.
    #[doc(hidden)]
    pub fn from_toml(file: &str, text: &str, error: &toml::de::Error) -> Self {
        let line = error.span().and_then(|span| {
            text.lines()
                .nth(text.as_bytes()[..span.start.min(text.len())].iter().filter(|byte| **byte == b'\n').count())
        });
        let whole = match line.filter(|line| line.contains(['\u{a0}', '“', '”'])) {
            Some(_) => Self::new(
                file,
                format_args!("{}; the line has a no-break space or curly quotes, so type those again", error.message()),
            ),
            None => Self::new(file, error.message()),
        };
        match error.span() {
            Some(span) => whole.at_offset(text, span.start),
            None => whole,
        }
    }

    /// An error from parsing JSON that starts on line `first_line` of `file`, counted from 1.
    pub fn from_json(file: impl Display, first_line: usize, error: &serde_json::Error) -> Self {
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
        let cause = match cause {
            "expected value" => "expected a JSON value; comments, NaN and other text can't be in JSON",
            "EOF while parsing a value" => "it ends where a JSON value should be",
            other => other,
        };
        let line = first_line + error.line().saturating_sub(1);
        Self::new(file, cause).at(format_args!("line {line}, column {}", error.column()))
    }
}

/// Reads a whole file of at most `limit` bytes. The error is a cause, without the file's name.
pub(crate) fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>, String> {
    let describe = |error: std::io::Error| match error.kind() {
        std::io::ErrorKind::NotFound => "no such file".to_owned(),
        _ => error.to_string(),
    };
    let metadata = std::fs::metadata(path).map_err(describe)?;
    if metadata.is_dir() {
        return Err("this is a folder, not a file".into());
    }
    let too_large = || format!("larger than the limit of {} MiB", limit >> 20);
    if metadata.len() > limit {
        return Err(too_large());
    }
    // A pipe or a device reports no length, so the read itself is bounded too.
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    let mut bounded = std::io::Read::take(std::fs::File::open(path).map_err(describe)?, limit + 1);
    std::io::Read::read_to_end(&mut bounded, &mut bytes).map_err(describe)?;
    if bytes.len() as u64 > limit { Err(too_large()) } else { Ok(bytes) }
}

/// Reads a text file in UTF-8 or UTF-16, with or without a byte-order mark, with any line ends.
pub fn read_text(path: &Path) -> Result<String, FileError> {
    read_bytes(path, MAX_TEXT_BYTES)
        .and_then(|bytes| decode_text(&bytes))
        .map_err(|cause| FileError::new(path.display(), cause))
}

pub(crate) fn decode_text(bytes: &[u8]) -> Result<String, String> {
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(unit).collect();
        String::from_utf16(&units).map_err(|_| "not valid UTF-16 text".to_owned())
    };
    let text = match bytes {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => utf16(u16::from_le_bytes)?,
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => utf16(u16::from_be_bytes)?,
        _ => String::from_utf8(bytes.to_vec()).map_err(|error| {
            let valid = &bytes[..error.utf8_error().valid_up_to()];
            let line = valid.split(|&byte| byte == b'\n').count();
            format!("line {line} is not UTF-8 text; save the file as UTF-8")
        })?,
    };
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"))
}

/// Whether two names are the same apart from letter case, `_`, `-` and spaces.
pub(crate) fn same_name(a: &str, b: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = char> {
        name.chars().filter(|c| !matches!(c, '_' | '-' | ' ')).map(|c| c.to_ascii_lowercase())
    }
    letters(a).eq(letters(b))
}

/// Says that `typed` is no known `kind` of thing, and names the nearest one that is.
pub(crate) fn unknown_name<'a>(kind: &str, typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let lowercase = typed.to_lowercase();
    let likeness = |name: &&str| strsim::jaro_winkler(&lowercase, &name.to_lowercase());
    match known.into_iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        Some(nearest) => format!("there is no {kind} `{typed}`; the nearest is `{nearest}`"),
        None => format!("there is no {kind} `{typed}`"),
    }
}

/// Finds the value that `typed` names in `known`.
pub(crate) fn lookup<T: Copy>(kind: &str, typed: &str, known: &[(&str, T)]) -> Result<T, String> {
    let found = known.iter().find(|(name, _)| same_name(name, typed));
    found.map(|(_, value)| *value).ok_or_else(|| unknown_name(kind, typed, known.iter().map(|(name, _)| *name)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_reads_the_same_in_every_common_encoding() {
        let windows = "\u{feff}a = \"é\"\r\nb = 2\r\n";
        let little: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = windows.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [windows.as_bytes(), &little, &big, &little[2..]] {
            assert_eq!(decode_text(bytes).unwrap(), "a = \"é\"\nb = 2\n");
        }
    }

    #[test]
    fn a_legacy_encoding_is_refused_with_its_line() {
        assert!(decode_text(b"a\nb\xe9\n").unwrap_err().starts_with("line 2 "));
    }
}
