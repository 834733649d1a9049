//! What a URI in a glTF names: embedded data, or a file. Never the network.

use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use crate::level::Files;
use crate::level::limits::FILE_BYTES;

/// The file that is being imported, and where its companions come from.
#[derive(Clone, Copy)]
pub(super) struct Location<'a> {
    pub path: &'a Path,
    pub files: &'a dyn Files,
}

impl Location<'_> {
    /// The bytes that a URI names.
    pub fn read(self, uri: &str) -> Result<Vec<u8>, String> {
        if let Some(data) = uri.strip_prefix("data:") {
            let (_, encoded) = data
                .split_once(";base64,")
                .ok_or("its data URI is not base64")?;
            return STANDARD_NO_PAD
                .decode(encoded.trim_end_matches('='))
                .map_err(|error| format!("its data URI: {error}"));
        }
        let Some(name) = local_name(uri) else {
            return Err(format!(
                "{uri:?} is not a file beside the model, and nothing is fetched from a network"
            ));
        };
        let path = self
            .find(&name, uri)
            .ok_or_else(|| format!("{name:?} is missing"))?;
        self.files
            .read(&path, FILE_BYTES)
            .map_err(|cause| format!("{name:?}: {cause}"))
    }

    /// The file that a URI names, whether it is there or not.
    pub fn file_named(self, uri: &str) -> Option<PathBuf> {
        let name = local_name(uri)?;
        let found = self.find(&name, uri);
        Some(found.unwrap_or_else(|| self.folder().join(name)))
    }

    /// Some exporters don't escape names, so a literal `%20` may really be in one.
    fn find(self, name: &str, uri: &str) -> Option<PathBuf> {
        let unescaped = self.files.find(self.folder(), name);
        unescaped.or_else(|| self.files.find(self.folder(), uri))
    }

    fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }
}

/// The path that a URI stands for, unless it is embedded data or on a network.
fn local_name(uri: &str) -> Option<String> {
    if uri.starts_with("data:") {
        return None;
    }
    let unescaped = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
    let name = unescaped.replace('\\', "/");
    let is_remote = name.contains("://") || name.starts_with("//");
    if is_remote { None } else { Some(name) }
}
