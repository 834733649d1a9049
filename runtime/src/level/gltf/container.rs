//! From a path to parsed JSON and buffers: `.glb` or `.gltf`, compressed or not.

use std::borrow::Cow;
use std::path::Path;

use gltf::json::{Buffer, Root};
use serde_json::Value;

use super::uri::Location;
use super::{Source, compression};
use crate::file::{FileError, PADDING, decode_text};
use crate::level::limits::FILE_BYTES;

/// The magic `glTF`, the version and the file's length, each of four bytes.
const GLB_HEADER_BYTES: usize = 12;
const GLTF_1: &str = "this is glTF 1; export it again as glTF 2";
const NOT_GLTF: &str = "this is not a glTF file; export the level as .glb or .gltf";

pub(super) fn open(location: Location<'_>) -> Result<Source<'_>, FileError> {
    let path = location.path;
    let fail = |cause: String| FileError::new(path.display(), cause);
    let bytes = location.files.read(path, FILE_BYTES).map_err(fail)?;

    // The contents decide whether it is binary, not the extension.
    let (json, mut binary_chunk) = if bytes.starts_with(b"glTF") {
        let glb = split_glb(&bytes).map_err(fail)?;
        (glb.json, glb.bin)
    } else {
        (Cow::from(&bytes), None)
    };
    let root = parse(path, json_text(&json).map_err(fail)?.trim_matches(PADDING))?;

    let uris = root.buffers.iter().filter_map(|buffer| buffer.uri.as_ref());
    let buffer_files = uris.filter_map(|uri| location.file_named(uri)).collect();
    let mut source = Source {
        location,
        root,
        buffers: Vec::new(),
        buffer_files,
    };
    let mut allowance = FILE_BYTES;
    for (index, buffer) in source.root.buffers.iter().enumerate() {
        let data = read_buffer(location, buffer, &mut binary_chunk, allowance)
            .map_err(|cause| source.error("buffer", index, None, cause))?;
        allowance -= data.len() as u64;
        source.buffers.push(data);
    }
    compression::unpack(&mut source)?;
    Ok(source)
}

/// At most `allowance` bytes. The first buffer that has no URI takes the binary chunk of a `.glb`.
fn read_buffer(
    location: Location,
    buffer: &Buffer,
    binary_chunk: &mut Option<Cow<[u8]>>,
    allowance: u64,
) -> Result<Vec<u8>, String> {
    if compression::is_fallback(buffer) {
        return Ok(Vec::new());
    }
    let data = match &buffer.uri {
        Some(uri) => location.read(uri)?,
        None => binary_chunk.take().ok_or("it has no data")?.into_owned(),
    };
    let found = data.len() as u64;
    let stated = buffer.byte_length.0;
    if found < stated {
        return Err(format!("it is cut short: {found} of {stated} bytes"));
    }
    if found > allowance {
        let mebibytes = FILE_BYTES >> 20;
        return Err(format!(
            "with it the buffers pass the limit of {mebibytes} MiB"
        ));
    }
    Ok(data)
}

/// The text of what should be JSON, or else what it seems to be instead.
fn json_text(bytes: &[u8]) -> Result<String, String> {
    let text = match decode_text(bytes) {
        Ok(text) => text,
        // The cause helps only if this was meant as JSON, or starts with a merge conflict.
        Err(cause) if bytes.starts_with(b"{") || bytes.starts_with(b"<<<") => return Err(cause),
        Err(_) => return Err(NOT_GLTF.into()),
    };
    let content = text.trim_matches(PADDING);
    if content.is_empty() {
        Err("the file is empty".into())
    } else if content.starts_with("version https://git-lfs") {
        Err("this is a Git LFS pointer, not the model; run `git lfs pull`".into())
    } else if content.starts_with('{') {
        Ok(text)
    } else {
        Err(NOT_GLTF.into())
    }
}

fn parse(path: &Path, text: &str) -> Result<Root, FileError> {
    let root: Root = match serde_json::from_str(text) {
        Ok(root) => root,
        Err(error) => parse_leniently(path, text, &error)?,
    };
    check_version(path, &root.asset.version)?;
    Ok(root)
}

/// A slower second try, for a file that the `gltf` crate has refused with `first_error`.
fn parse_leniently(
    path: &Path,
    text: &str,
    first_error: &serde_json::Error,
) -> Result<Root, FileError> {
    let describe = |error: &serde_json::Error| FileError::from_json(path.display(), 1, error);
    let mut json: Value = serde_json::from_str(text).map_err(|error| describe(&error))?;
    check_version(path, json["asset"]["version"].as_str().unwrap_or_default())?;
    conform(&mut json);
    let remaining = match serde_json::from_str(&json.to_string()) {
        Ok(root) => return Ok(root),
        Err(error) => describe(&error),
    };
    // Only the first error has a place in the user's text.
    let first = describe(first_error);
    if remaining.cause == first.cause {
        Err(first)
    } else {
        Err(FileError::new(path.display(), remaining.cause))
    }
}

fn check_version(path: &Path, version: &str) -> Result<(), FileError> {
    if version.starts_with('1') {
        return Err(FileError::new(path.display(), GLTF_1));
    }
    Ok(())
}

/// Rewrites what glTF allows and the `gltf` crate does not.
fn conform(root: &mut Value) {
    // Extensions let these omit fields that the crate requires, and they aren't read anyway.
    if let Some(parts) = root.as_object_mut() {
        parts.retain(|name, _| !["animations", "cameras"].contains(&name.as_str()));
    }
    // A scene may have no `nodes`.
    let scenes = root.get_mut("scenes").and_then(Value::as_array_mut);
    for scene in scenes.into_iter().flatten() {
        if let Some(scene) = scene.as_object_mut() {
            scene.entry("nodes").or_insert(Value::Array(Vec::new()));
        }
    }
    spell_whole_numbers_plainly(root);
}

/// JSON has one kind of number, so an index or a count may be written `8.0` or `8e0`.
fn spell_whole_numbers_plainly(value: &mut Value) {
    match value {
        Value::Array(items) => {
            for item in items {
                spell_whole_numbers_plainly(item);
            }
        }
        Value::Object(fields) => {
            for field in fields.values_mut() {
                spell_whole_numbers_plainly(field);
            }
        }
        Value::Number(number) => {
            if let Some(float) = number.as_f64()
                && float as u32 as f64 == float
            {
                *value = Value::from(float as u32);
            }
        }
        _ => {}
    }
}

fn split_glb(bytes: &[u8]) -> Result<gltf::Glb<'_>, String> {
    let (words, _) = bytes.as_chunks::<4>();
    let word = |index: usize| {
        words
            .get(index)
            .map(|word| u32::from_le_bytes(*word) as usize)
    };
    let version = word(1);
    let stated = word(2).unwrap_or(0);
    let found = bytes.len();
    if version == Some(1) {
        return Err(GLTF_1.into());
    }
    if stated > found {
        return Err(format!("the file is cut short: {found} of {stated} bytes"));
    }
    if stated < GLB_HEADER_BYTES {
        return Err("the file's header is damaged or cut short".into());
    }
    gltf::Glb::from_slice(&bytes[..stated]).map_err(|error| format!("the file is damaged: {error}"))
}
