//! Draco and meshopt: a file that uses either is rewritten as a plain `.glb`.

use draco_gltf::{
    DecodeLimits, Error, GltfError, ImportOptions, OutputFormat, ResourceLimits, ResourceResolver,
};
use gltf::json::Root;

use super::uri::Home;
use crate::level::limits::{FILE_BYTES, TRIANGLES};

pub(super) const EXTENSIONS: [&str; 3] = [
    "KHR_draco_mesh_compression",
    "EXT_meshopt_compression",
    "KHR_meshopt_compression",
];

/// Nothing real unpacks to more than this many times its size, so a damaged count is refused before it is allocated.
const MOST_GROWTH: u64 = 2000;

impl ResourceResolver for Home<'_> {
    fn resolve(&self, uri: &str) -> Result<Vec<u8>, GltfError> {
        self.read(uri).map_err(GltfError::InvalidGltf)
    }
}

pub(super) fn is_used(root: &Root) -> bool {
    root.extensions_used
        .iter()
        .chain(&root.extensions_required)
        .any(|name| EXTENSIONS.contains(&name.as_str()))
}

pub(super) fn unpack(home: Home, root: &Root, bytes: &[u8]) -> Result<Vec<u8>, String> {
    let beside = root
        .buffers
        .iter()
        .filter_map(|buffer| Some(home.read(buffer.uri.as_ref()?).ok()?.len()));
    let most = ((bytes.len() + beside.sum::<usize>()) as u64 * MOST_GROWTH).min(FILE_BYTES);
    let options = ImportOptions {
        resolver: Some(&home),
        limits: ResourceLimits {
            max_total_buffer_bytes: usize::try_from(most).ok(),
            ..ResourceLimits::default()
        },
        draco_decode_limits: DecodeLimits::default()
            .with_max_faces(most.min(TRIANGLES as u64))
            .with_max_points(most)
            .with_max_decoded_bytes(most),
        ..ImportOptions::default()
    };
    let unpacked = draco_gltf::import_slice_with_options(
        bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes),
        &options,
    )
    .and_then(|mut import| {
        import
            .decompress_in_place()
            .and_then(|()| import.to_bytes(OutputFormat::GlbV2))
    });
    unpacked.map_err(|error| match error {
        Error::Container(GltfError::InvalidGltf(cause)) => cause,
        Error::Validation(causes) => causes.join("; "),
        other => other.to_string(),
    })
}
