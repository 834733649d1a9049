//! The glTF extensions that are read or written.

use std::collections::BTreeSet;

use super::{Source, compression};
use crate::file::FileError;

pub(super) const WEBP: &str = "EXT_texture_webp";
pub(super) const UNLIT: &str = "KHR_materials_unlit";
pub(super) const EMISSIVE_STRENGTH: &str = "KHR_materials_emissive_strength";
pub(super) const TEXTURE_TRANSFORM: &str = "KHR_texture_transform";
pub(super) const GPU_INSTANCING: &str = "EXT_mesh_gpu_instancing";
pub(super) const NODE_VISIBILITY: &str = "KHR_node_visibility";
/// Only written. Our own lights come back from their notes.
pub(super) const LIGHTS: &str = "KHR_lights_punctual";

/// Those that are read, apart from compression.
const READ: [&str; 8] = [
    WEBP,
    UNLIT,
    EMISSIVE_STRENGTH,
    TEXTURE_TRANSFORM,
    GPU_INSTANCING,
    NODE_VISIBILITY,
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_mesh_quantization",
];

/// Warns of each extension that is not read, and that a material uses or the file requires.
pub(super) fn warn_of_unread(source: &Source, warnings: &mut Vec<FileError>) {
    let mut used = BTreeSet::from_iter(&source.root.extensions_required);
    for material in &source.root.materials {
        if let Some(extensions) = &material.extensions {
            used.extend(extensions.others.keys());
        }
    }
    for name in used.into_iter().map(String::as_str) {
        if !READ.contains(&name) && !compression::EXTENSIONS.contains(&name) {
            let cause = format!("the extension {name:?} is not read, so it may look plainer");
            warnings.push(source.file_error(cause));
        }
    }
}
