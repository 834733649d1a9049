//! Reading a file whole, and text however it was saved.

use std::path::Path;

use super::FileError;
use super::error::merge_conflict;

/// The largest text file that is read, in bytes.
pub(crate) const MAX_TEXT_BYTES: u64 = 256 << 20;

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
    if bytes.len() as u64 > limit {
        Err(too_large())
    } else {
        Ok(bytes)
    }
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
    let text = text
        .trim_start_matches('\u{feff}')
        .replace("\r\n", "\n")
        .replace('\r', "\n");
    merge_conflict(&text).map_or(Ok(text), Err)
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
        assert!(
            decode_text(b"a\nb\xe9\n")
                .unwrap_err()
                .starts_with("line 2 ")
        );
    }
}
