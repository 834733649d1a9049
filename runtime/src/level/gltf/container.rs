//! From a path to parsed JSON and buffers: `.glb` or `.gltf`, compressed or not.

use std::borrow::Cow;
use std::path::Path;

use gltf::json::Root;
use serde_json::Value;

use super::uri::Home;
use super::{Source, compression};
use crate::file::{FileError, decode_text};
use crate::level::limits::FILE_BYTES;

const GLB_HEADER_BYTES: usize = 12;

pub(super) fn open(home: Home<'_>) -> Result<Source<'_>, FileError> {
    let path = home.path;
    let fail = |cause: String| FileError::new(path.display(), cause);
    let bytes = home.files.read(path, FILE_BYTES).map_err(fail)?;
    let (root, mut chunk) = parse(path, &bytes)?;
    let buffer_files = root
        .buffers
        .iter()
        .filter_map(|buffer| home.file_named(buffer.uri.as_ref()?))
        .collect();
    let mut source = Source {
        home,
        root,
        buffers: Vec::new(),
        buffer_files,
    };
    let mut total = 0;
    for (index, buffer) in source.root.buffers.iter().enumerate() {
        if compression::is_fallback(buffer) {
            source.buffers.push(Vec::new());
            continue;
        }
        let data = match &buffer.uri {
            Some(uri) => home.read(uri),
            None => chunk
                .take()
                .map(Cow::into_owned)
                .ok_or_else(|| "it has no data".into()),
        };
        let data = data.and_then(|data| match (data.len() as u64, buffer.byte_length.0) {
            (found, stated) if found < stated => {
                Err(format!("it is cut short: {found} of {stated} bytes"))
            }
            (found, _) if total + found > FILE_BYTES => Err(format!(
                "with it the buffers pass the limit of {} MiB",
                FILE_BYTES >> 20
            )),
            _ => Ok(data),
        });
        let data = data.map_err(|cause| source.error("buffer", index, None, cause))?;
        total += data.len() as u64;
        source.buffers.push(data);
    }
    compression::unpack(&mut source)?;
    Ok(source)
}

/// Parses the JSON, and returns it with the binary chunk of a `.glb`. The contents decide, not the extension.
fn parse<'a>(path: &Path, bytes: &'a [u8]) -> Result<(Root, Option<Cow<'a, [u8]>>), FileError> {
    let fail = |cause: &str| FileError::new(path.display(), cause);
    let (json, chunk) = if bytes.starts_with(b"glTF") {
        let glb = split_glb(bytes).map_err(|cause| fail(&cause))?;
        (glb.json, glb.bin)
    } else {
        (bytes.into(), None)
    };
    let text = decode_text(&json);
    let text = match text
        .as_deref()
        .map(|text| text.trim_matches(['\0', ' ', '\n', '\t']))
    {
        Ok("") => return Err(fail("the file is empty")),
        Ok(text) if text.starts_with("version https://git-lfs") => {
            return Err(fail(
                "this is a Git LFS pointer, not the model; run `git lfs pull`",
            ));
        }
        Ok(text) if text.starts_with('{') => text,
        Err(cause) if json.starts_with(b"{") || json.starts_with(b"<<<") => {
            return Err(fail(cause));
        }
        _ => {
            return Err(fail(
                "this is not a glTF file; export the level as .glb or .gltf",
            ));
        }
    };
    let check_version = |version: &str| {
        if version.starts_with('1') {
            Err(fail(GLTF_1))
        } else {
            Ok(())
        }
    };
    let root: Root = serde_json::from_str(text).or_else(|error| {
        let mut loose: Value = serde_json::from_str(text)
            .map_err(|error| FileError::from_json(path.display(), 1, &error))?;
        check_version(loose["asset"]["version"].as_str().unwrap_or_default())?;
        conform(&mut loose);
        serde_json::from_str(&loose.to_string()).map_err(|remaining| {
            let first = FileError::from_json(path.display(), 1, &error);
            let remaining = FileError::from_json(path.display(), 1, &remaining);
            // Only the first error has a place in the user's text.
            if remaining.cause == first.cause {
                first
            } else {
                fail(&remaining.cause)
            }
        })
    })?;
    check_version(&root.asset.version).map(|()| (root, chunk))
}

/// Rewrites what glTF allows and the `gltf` crate does not.
fn conform(root: &mut Value) {
    // Extensions bend the shape of parts that aren't read anyway.
    if let Some(parts) = root.as_object_mut() {
        parts.retain(|name, _| !["animations", "cameras"].contains(&name.as_str()));
    }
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
        Value::Array(items) => items.iter_mut().for_each(spell_whole_numbers_plainly),
        Value::Object(fields) => fields.values_mut().for_each(spell_whole_numbers_plainly),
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

const GLTF_1: &str = "this is glTF 1; export it again as glTF 2";

fn split_glb(bytes: &[u8]) -> Result<gltf::Glb<'_>, String> {
    let word = |index: usize| {
        bytes
            .as_chunks()
            .0
            .get(index)
            .map(|word| u32::from_le_bytes(*word) as usize)
    };
    match (word(1), word(2)) {
        (Some(1), _) => Err(GLTF_1.into()),
        (_, Some(stated)) if stated > bytes.len() => Err(format!(
            "the file is cut short: {} of {stated} bytes",
            bytes.len()
        )),
        (_, Some(stated)) if stated >= GLB_HEADER_BYTES => gltf::Glb::from_slice(&bytes[..stated])
            .map_err(|error| format!("the file is damaged: {error}")),
        _ => Err("the file's header is damaged or cut short".into()),
    }
}
