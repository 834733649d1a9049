//! From a path to parsed JSON and buffers: `.glb` or `.gltf`, compressed or not.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use gltf::json::Root;

use super::Source;
use crate::file::{FileError, decode_text, read_bytes};

/// The largest file that is read, in bytes.
const MAX_FILE_BYTES: u64 = 2 << 30;
const GLB_HEADER_BYTES: usize = 12;
const COMPRESSIONS: [&str; 3] = ["KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_meshopt_compression"];

pub(super) fn open(path: &Path) -> Result<Source<'_>, FileError> {
    let fail = |cause: String| FileError::new(path.display(), cause);
    let mut bytes = read_bytes(path, MAX_FILE_BYTES).map_err(fail)?;
    let (mut root, mut chunk) = parse(path, &bytes)?;
    if root.extensions_used.iter().chain(&root.extensions_required).any(|name| COMPRESSIONS.contains(&name.as_str())) {
        bytes = decompress(path, &bytes)
            .map_err(|error| fail(format!("its compressed geometry is unreadable: {error}")))?;
        (root, chunk) = parse(path, &bytes)?;
    }
    let mut source = Source { path, root, buffers: Vec::new() };
    for (index, buffer) in source.root.buffers.iter().enumerate() {
        let data = match &buffer.uri {
            Some(uri) => read_uri(path, uri),
            None => chunk.take().map(Cow::into_owned).ok_or_else(|| "it has no data".into()),
        };
        let data = data.and_then(|data| match (data.len() as u64, buffer.byte_length.0) {
            (found, stated) if found < stated => Err(format!("it is cut short: {found} of {stated} bytes")),
            _ => Ok(data),
        });
        let data = data.map_err(|cause| source.error("buffer", index, None, cause))?;
        source.buffers.push(data);
    }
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
    let text = match text.as_deref().map(|text| text.trim_matches(['\0', ' ', '\n', '\t'])) {
        Ok("") => return Err(fail("the file is empty")),
        Ok(text) if text.starts_with("version https://git-lfs") => {
            return Err(fail("this is a Git LFS pointer, not the model; run `git lfs pull`"));
        }
        Ok(text) if text.starts_with('{') => text,
        Err(cause) if json.starts_with(b"{") => return Err(fail(cause)),
        _ => return Err(fail("this is not a glTF file; export the level as .glb or .gltf")),
    };
    let root = serde_json::from_str(text).or_else(|error| {
        let mut loose: serde_json::Value =
            serde_json::from_str(text).map_err(|error| FileError::from_json(path.display(), 1, &error))?;
        if loose["asset"]["version"].as_str().is_some_and(|version| version.starts_with('1')) {
            return Err(fail(GLTF_1));
        }
        // Extensions bend the shape of parts that aren't read anyway.
        if let Some(parts) = loose.as_object_mut() {
            parts.retain(|name, _| !["animations", "cameras", "skins"].contains(&name.as_str()));
        }
        // glTF allows a scene with no list of nodes, which the `gltf` crate does not.
        let scenes = loose.get_mut("scenes").and_then(|scenes| scenes.as_array_mut());
        for scene in scenes.into_iter().flatten().filter_map(|scene| scene.as_object_mut()) {
            scene.entry("nodes").or_insert(serde_json::json!([]));
        }
        serde_json::from_str(&loose.to_string()).map_err(|_| FileError::from_json(path.display(), 1, &error))
    })?;
    Ok((root, chunk))
}

const GLTF_1: &str = "this is glTF 1; export it again as glTF 2";

fn split_glb(bytes: &[u8]) -> Result<gltf::Glb<'_>, String> {
    let word = |index: usize| bytes.as_chunks().0.get(index).map(|word| u32::from_le_bytes(*word) as usize);
    match (word(1), word(2)) {
        (Some(1), _) => Err(GLTF_1.into()),
        (_, Some(stated)) if stated > bytes.len() => {
            Err(format!("the file is cut short: {} of {stated} bytes", bytes.len()))
        }
        (_, Some(stated)) if stated >= GLB_HEADER_BYTES => {
            gltf::Glb::from_slice(&bytes[..stated]).map_err(|error| format!("the file is damaged: {error}"))
        }
        _ => Err("the file's header is damaged or cut short".into()),
    }
}

/// Rewrites a file that uses Draco or meshopt as a plain `.glb`.
fn decompress(path: &Path, bytes: &[u8]) -> Result<Vec<u8>, draco_gltf::Error> {
    let mut import = draco_gltf::import_slice(bytes, Some(&folder_of(path)))?;
    import.decompress_in_place()?;
    import.to_bytes(draco_gltf::OutputFormat::GlbV2)
}

fn folder_of(path: &Path) -> PathBuf {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new(".")).to_owned()
}

/// Reads what a URI in the file at `gltf` names: embedded data, or a file on disk. Never the network.
pub(super) fn read_uri(gltf: &Path, uri: &str) -> Result<Vec<u8>, String> {
    if let Some(data) = uri.strip_prefix("data:") {
        let (_, encoded) = data.split_once(";base64,").ok_or("its data URI is not base64")?;
        return STANDARD_NO_PAD.decode(encoded.trim_end_matches('=')).map_err(|error| format!("its data URI: {error}"));
    }
    let Some(path) = file_named(gltf, uri) else {
        return Err(format!("{uri:?} is not a file beside the model, and nothing is fetched from a network"));
    };
    match path.is_file() {
        true => read_bytes(&path, MAX_FILE_BYTES).map_err(|cause| format!("{:?}: {cause}", decoded(uri))),
        false => Err(format!("{:?} is missing", decoded(uri))),
    }
}

fn decoded(uri: &str) -> String {
    percent_encoding::percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/")
}

/// The file on disk that a URI names, whether it is there or not.
pub(super) fn file_named(gltf: &Path, uri: &str) -> Option<PathBuf> {
    let name = (!uri.starts_with("data:")).then(|| decoded(uri));
    let (name, folder) = (name.filter(|name| !name.contains("://") && !name.starts_with("//"))?, folder_of(gltf));
    // Some exporters don't escape names, so a literal `%20` may really be in one.
    [&name, uri].into_iter().find_map(|name| find_ignoring_case(&folder, name)).or_else(|| Some(folder.join(&name)))
}

/// Finds a file whose name may have been written on a system that ignores letter case.
fn find_ignoring_case(folder: &Path, relative: &str) -> Option<PathBuf> {
    Path::new(relative).iter().try_fold(folder.to_owned(), |path, name| {
        let exact = path.join(name);
        if exact.exists() {
            return Some(exact);
        }
        let wanted = name.to_string_lossy().to_lowercase();
        let entries = std::fs::read_dir(path).ok()?.flatten();
        entries.filter(|entry| entry.file_name().to_string_lossy().to_lowercase() == wanted).map(|it| it.path()).min()
    })
}
