//! Reading a file whole, and text however it was saved.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::FileError;
use super::error::merge_conflict;

/// The largest text file that is read, in bytes.
pub(crate) const MAX_TEXT_BYTES: u64 = 256 << 20;

/// What may surround a file's text. Some exporters pad the JSON of a `.glb` with zeros.
pub(crate) const PADDING: [char; 4] = ['\0', ' ', '\n', '\t'];

/// Reads a whole file of at most `limit` bytes. The error is a cause, without the file's name.
pub(crate) fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>, String> {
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
    let file = File::open(path).map_err(describe)?;
    file.take(limit + 1)
        .read_to_end(&mut bytes)
        .map_err(describe)?;
    if bytes.len() as u64 > limit {
        return Err(too_large());
    }
    Ok(bytes)
}

fn describe(error: io::Error) -> String {
    match error.kind() {
        io::ErrorKind::NotFound => "no such file".to_owned(),
        _ => error.to_string(),
    }
}

/// Reads a text file in UTF-8, or in UTF-16 with a byte-order mark, with any line ends.
pub fn read_text(path: &Path) -> Result<String, FileError> {
    let fail = |cause| FileError::new(path.display(), cause);
    let bytes = read_bytes(path, MAX_TEXT_BYTES).map_err(fail)?;
    decode_text(&bytes).map_err(fail)
}

/// The text of a file, with `\n` for each line end. The error is a cause, without the file's name.
pub(crate) fn decode_text(bytes: &[u8]) -> Result<String, String> {
    decode(bytes, Malformed::Refuse)
}

/// Like [`decode_text`], but bytes that are not Unicode become replacement characters.
pub(crate) fn decode_text_lossy(bytes: &[u8]) -> Result<String, String> {
    decode(bytes, Malformed::Replace)
}

/// What to do about bytes that are not Unicode.
#[derive(PartialEq)]
enum Malformed {
    Refuse,
    Replace,
}

fn decode(bytes: &[u8], malformed: Malformed) -> Result<String, String> {
    // A byte-order mark overrules UTF-8, and is left out of the text.
    let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");

    if text.trim_matches(PADDING).contains('\0') {
        return Err(
            "it has zero bytes, so it is not text, or is UTF-16 without a byte-order mark; \
                    save the file as UTF-8"
                .into(),
        );
    }
    if is_malformed && malformed == Malformed::Refuse {
        let before = text.split(char::REPLACEMENT_CHARACTER).next();
        let line = before.unwrap_or_default().split('\n').count();
        let encoding = encoding.name();
        return Err(format!(
            "line {line} is not {encoding} text; save the file as UTF-8"
        ));
    }
    match merge_conflict(&text) {
        Some(conflict) => Err(conflict),
        None => Ok(text),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_reads_the_same_in_every_common_encoding() {
        let windows = "\u{feff}a = \"é\"\r\nb = 2\r\n";
        let little: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = windows.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [windows.as_bytes(), &little, &big] {
            assert_eq!(decode_text(bytes).unwrap(), "a = \"é\"\nb = 2\n");
        }
        for unmarked in [&little[2..], &big[2..]] {
            let cause = decode_text(unmarked).unwrap_err();
            assert!(
                cause.contains("UTF-16 without a byte-order mark"),
                "{cause}"
            );
        }
    }

    #[test]
    fn a_legacy_encoding_is_refused_with_its_line() {
        let cause = decode_text(b"a\nb\xe9\n").unwrap_err();
        assert!(cause.starts_with("line 2 is not UTF-8"), "{cause}");
    }

    #[test]
    fn half_a_surrogate_pair_is_refused_with_its_line() {
        let cause = decode_text(b"\xff\xfea\0\n\0\x00\xd8b\0").unwrap_err();
        assert!(cause.starts_with("line 2 is not UTF-16"), "{cause}");
    }
}
