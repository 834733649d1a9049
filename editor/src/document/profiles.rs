//! Which profile the document has, and whether a file has it too.

use std::path::{Path, PathBuf};

use parapet_runtime::profile::Profile;

use super::Document;

/// A profile that is built in or in a file.
pub(super) struct NamedProfile {
    name_or_path: PathBuf,
    profile: Profile,
}

impl Document {
    /// Notes that the current profile can be loaded again by this name, or from this file.
    pub fn name_profile(&mut self, name_or_path: &Path) {
        self.named_profiles.push(NamedProfile {
            name_or_path: name_or_path.into(),
            profile: Profile::clone(&self.profile),
        });
    }

    /// Whether the profile has changes that no file has.
    pub fn has_unsaved_profile(&self) -> bool {
        !self.named_profiles.is_empty() && self.equal_named_profile().is_none()
    }

    /// The name of the profile, or of the one that it was changed from.
    pub fn profile_name(&self) -> String {
        let stem = self.profile_source().and_then(Path::file_stem);
        stem.unwrap_or_default().to_string_lossy().into_owned()
    }

    /// The file of that profile, or its name if it is built in.
    pub fn profile_source(&self) -> Option<&Path> {
        let latest = self.named_profiles.last();
        let named = self.equal_named_profile().or(latest)?;
        Some(&named.name_or_path)
    }

    /// The latest named profile that equals the current one. Undo can bring an older one back.
    fn equal_named_profile(&self) -> Option<&NamedProfile> {
        let mut named = self.named_profiles.iter();
        named.rfind(|named| named.profile == *self.profile)
    }
}
